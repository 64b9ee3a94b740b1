"""The settings that only `grade` reads: assignments, lateness, missing work and rubrics."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import date, datetime, time
from pathlib import Path
from typing import Any

from cardbook.base.errors import CardbookError
from cardbook.course.book import Book
from cardbook.course.chapters import Chapter, read_toml
from cardbook.grading.store.assignments import Late, RubricItem
from cardbook.marking.settings import CHAPTERS, NUMBER, Settings, chapters_named, require

_COSTS = {"penalty": NUMBER, "per_day": NUMBER, "grace_minutes": NUMBER}
_DATES = {"due": date, "students": list, "extensions": dict}
_MISSING = ("blank", "zero")


@dataclass(frozen=True)
class Policy:
    """How one assignment is graded. One with no `name` is for any that the settings do not name."""

    name: str = ""
    chapters: list[Chapter] | None = None
    column: str | None = None
    late: Late = field(default_factory=Late)
    missing: str = ""
    rubric: tuple[RubricItem, ...] = ()


@dataclass(frozen=True)
class Policies:
    """The policy of each assignment that the settings name, and the one for all others."""

    other: Policy
    declared: tuple[Policy, ...] = ()

    def of(self, name: str) -> Policy:
        """The policy for the assignment of that name, in any capitals."""
        return next((p for p in self.declared if p.name.casefold() == name.casefold()), self.other)


def read_policies(settings: Settings) -> Policies:
    """Read and check them."""
    try:
        return _policies(settings)
    except CardbookError as error:
        raise CardbookError(f"{settings.path}: {error}") from None


def _policies(settings: Settings) -> Policies:
    table, book = settings.grading, settings.book
    late, entries = table.get("late", {}), table.get("assignment", [])
    rubric = _rubric(table.get("rubric", []), book)
    other = Policy(late=_late(late), missing=_missing(table, ""), rubric=rubric)
    if entries and (dated := [key for key in _DATES if late.get(key)]):
        raise CardbookError(f"late.{dated[0]} cannot be for every assignment; move it into one")
    here = settings.path.parent if settings.path else Path()
    declared = tuple(_assignment(entry, other, late, book, here) for entry in entries)
    names = [policy.name.casefold() for policy in declared]
    if twice := [policy.name for policy in declared if names.count(policy.name.casefold()) > 1]:
        raise CardbookError(f"two assignments are called {twice[0]}")
    return Policies(other, declared)


def _assignment(table: Any, other: Policy, late: dict[str, Any], book: Book, here: Path) -> Policy:
    kinds = {"name": str, "chapters": CHAPTERS, "column": str, "rubric": object, "missing": str}
    require(table, kinds | {"due": date, "extensions": dict, "late": dict}, "assignment.")
    if lacking := [key for key in ("name", "chapters") if not str(table.get(key, "")).strip()]:
        raise CardbookError(f"each [[assignment]] needs its {lacking[0]}")
    name = table["name"].strip()
    try:
        chapters = chapters_named(table["chapters"], book)
        dates = {key: table[key] for key in ("due", "extensions") if key in table}
        rubric = _unique([*other.rubric, *_rubric_files(table.get("rubric"), chapters, book, here)])
        its_late = _late(late | table.get("late", {}) | dates)
        missing = _missing(table, other.missing)
    except CardbookError as error:
        raise CardbookError(f"assignment {name}: {error}") from None
    return Policy(name, chapters, table.get("column"), its_late, missing, rubric)


def _missing(table: Any, default: str) -> str:
    if table.get("missing", "blank") not in _MISSING:
        raise CardbookError(f'missing must be "blank" or "zero", not {table["missing"]!r}')
    return str(table.get("missing", default))


def _late(table: dict[str, Any]) -> Late:
    require(table, _COSTS | _DATES | {"excused": list}, "late.")
    if large := [key for key in ("penalty", "per_day") if table.get(key, 0) > 1]:
        raise CardbookError(f"late.{large[0]} is the share that is taken off: write 0.1 for 10%")
    extensions = _flat(table.get("extensions", {}))
    require(extensions, dict.fromkeys(extensions, date), "extensions.")
    return Late(
        **{key: table.get(key, 0) for key in _COSTS},
        due=_moment(table["due"]) if "due" in table else "",
        students=tuple(str(name).strip() for name in table.get("students", [])),
        excused=tuple(str(name).strip() for name in table.get("excused", [])),
        extensions={name.strip(): _moment(until) for name, until in extensions.items()},
    )


def _flat(table: dict[str, Any]) -> dict[str, Any]:
    """Without quotes, TOML reads the user name j.doe as a table in a table."""
    flat: dict[str, Any] = {}
    for key, value in table.items():
        inner = _flat(value).items() if isinstance(value, dict) else [("", value)]
        flat |= {f"{key}.{name}" if name else key: each for name, each in inner}
    return flat


def _moment(when: date) -> str:
    """A day alone means its end. A download's times have no zone, so neither has this."""
    moment = when if isinstance(when, datetime) else datetime.combine(when, time.max)
    return moment.replace(tzinfo=None).isoformat()


def _rubric_files(
    asked: object, chapters: Sequence[Chapter], book: Book, here: Path
) -> list[RubricItem]:
    if asked is True:
        paths = [path for c in chapters if (path := c.folder / "rubric.toml").is_file()]
        if not paths:
            raise CardbookError("rubric = true, but none of its chapters has a rubric.toml")
    elif isinstance(asked, str):
        paths = [here / asked]
    elif asked is None or asked is False:
        paths = []
    else:
        raise CardbookError("rubric must be true, or the name of a file")
    items: list[RubricItem] = []
    for path in paths:
        table = read_toml(path)
        try:
            require(table, {"rubric": list}, "")
            items += _rubric(table.get("rubric", []), book)
        except CardbookError as error:
            raise CardbookError(f"{path}: {error}") from None
    if paths and not {str(c.number) for c in chapters} & {i.question.split(".")[0] for i in items}:
        raise CardbookError(f"{paths[0]} has no item for its chapters")
    return items


def _rubric(tables: list[Any], book: Book) -> tuple[RubricItem, ...]:
    items = []
    for table in tables:
        kinds = {"question": str, "id": str, "text": str, "points": object}
        require(table, kinds, "rubric.")
        if lacking := [key for key in kinds if key not in table]:
            raise CardbookError(f"each [[rubric]] needs its {lacking[0]}")
        item = RubricItem(**table)
        if type(item.points) not in NUMBER or not math.isfinite(item.points):
            raise CardbookError(f"rubric.points must be a number, not {item.points!r}")
        if not (parts := re.fullmatch(r"(\d+)\.(\w+)", item.question)):
            raise CardbookError(f'rubric: write a question like "1.Card", not "{item.question}"')
        lesson = book.chapter(int(parts[1])).lesson
        if parts[2] not in (known := [*lesson.names, *lesson.questions]):
            there = f"chapter {parts[1]} has {', '.join(known)}"
            raise CardbookError(f"rubric: there is no question {item.question}; {there}")
        items.append(item)
    return _unique(items)


def _unique(items: Sequence[RubricItem]) -> tuple[RubricItem, ...]:
    found: dict[tuple[str, str], RubricItem] = {}
    for item in items:
        if (item.question, item.id) in found:
            raise CardbookError(f"rubric: {item.question} has two items with the id {item.id}")
        found[item.question, item.id] = replace(item, points=float(item.points))
    return tuple(found.values())
