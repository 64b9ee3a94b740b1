"""The instructor's one settings file."""

import dataclasses
import difflib
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date, datetime, time
from pathlib import Path
from typing import Any

from cardbook.base.errors import CardbookError
from cardbook.base.text import read_text
from cardbook.course.book import Book
from cardbook.course.chapters import Chapter, read_toml
from cardbook.running.guard import Limits

DEFAULT_NAME = "cardbook.toml"
PRIVATE = "private checks"
_NUMBER = (int, float)


@dataclass(frozen=True)
class Private:
    """A pytest file that students never see. Each of its tests is worth `points`."""

    path: Path
    source: str
    chapter: Chapter
    points: int


@dataclass(frozen=True)
class Late:
    """Who is late, besides those whom the course system calls so, and what it costs."""

    penalty: float = 0
    due: datetime | None = None
    students: tuple[str, ...] = ()
    excused: tuple[str, ...] = ()


@dataclass(frozen=True)
class Settings:
    """How to grade. With no `chapters`, whichever chapters were handed in are graded."""

    book: Book
    chapters: list[Chapter] | None = None
    weights: Mapping[str, float] = field(default_factory=dict)
    limits: Limits = Limits()
    late: Late = Late()
    private: tuple[Private, ...] = ()
    path: Path | None = None

    def weight(self, chapter: int, exercise: str) -> float:
        """What each point of an exercise counts for."""
        return self.weights.get(str(chapter), 1) * self.weights.get(f"{chapter}.{exercise}", 1)


def load_settings(path: Path | None, chapters: str | None) -> Settings:
    """Read `path`, or cardbook.toml if there is one here. `chapters` overrides the file's."""
    path = path or next(Path().glob(DEFAULT_NAME), None)
    table = read_toml(path) if path else {}
    try:
        return _settings(table, path, chapters)
    except CardbookError as error:
        raise CardbookError(f"{path}: {error}" if path else str(error)) from None


def _settings(table: dict[str, Any], path: Path | None, chapters: str | None) -> Settings:
    kinds = {"chapters": (str, int, list), "extra_chapters": list, "private": list}
    _require(table, kinds | dict.fromkeys(("weights", "limits", "late"), dict), "")
    here = path.parent if path else Path()
    book = Book([here / str(folder) for folder in table.get("extra_chapters", [])])
    named = table.get("chapters") if chapters is None else chapters
    named = ",".join(map(str, named)) if isinstance(named, list) else named
    limits = table.get("limits", {})
    fields = dataclasses.fields(Limits)
    _require(limits, {f.name: _NUMBER if f.type is float else int for f in fields}, "limits.")
    if zero := [name for name, value in limits.items() if not value]:
        raise CardbookError(f"limits.{zero[0]} must be more than 0")
    return Settings(
        book,
        None if named is None else book.select(str(named)),
        _weights(table.get("weights", {}), book),
        Limits(**limits),
        _late(table.get("late", {})),
        tuple(_private(entry, here, book) for entry in table.get("private", [])),
        path,
    )


def _require(table: Any, kinds: Mapping[str, Any], prefix: str) -> None:
    """Refuse a key that is unknown or has the wrong kind of value. A typo must not cost marks."""
    if not isinstance(table, dict):
        raise CardbookError(f"{prefix.rstrip('.')} must be a table")
    for key, value in table.items():
        if key not in kinds:
            close = difflib.get_close_matches(key, kinds, n=1)
            advice = f"did you mean {close[0]}?" if close else f"there are {', '.join(kinds)}"
            raise CardbookError(f"unknown setting {prefix}{key}; {advice}")
        if isinstance(value, bool) or not isinstance(value, kinds[key]):
            words = {int: "a whole number", _NUMBER: "a number", list: "a list", dict: "a table"}
            wanted = {**words, date: "a date and time, without quotes"}.get(kinds[key], "text")
            raise CardbookError(f"{prefix}{key} must be {wanted}, not {value!r}")
        if isinstance(value, _NUMBER) and not 0 <= value < float("inf"):
            raise CardbookError(f"{prefix}{key} must not be negative or infinite")


def _weights(table: dict[str, Any], book: Book) -> dict[str, float]:
    flat = {}
    for key, value in table.items():  # without quotes, TOML reads 1.Card as a table in a table
        inner = value.items() if isinstance(value, dict) else [("", value)]
        flat.update({f"{key}.{name}".rstrip("."): weight for name, weight in inner})
    known = [str(c.number) for c in book.chapters]
    known += [f"{c.number}.{name}" for c in book.chapters for name in [*c.lesson.names, PRIVATE]]
    for key in flat.keys() - set(known):
        raise CardbookError(f'weights: {key} is no chapter or exercise; write "1" or "1.Card"')
    _require(flat, dict.fromkeys(known, _NUMBER), "weights.")
    return flat


def _late(table: dict[str, Any]) -> Late:
    _require(table, {"penalty": _NUMBER, "due": date, "students": list, "excused": list}, "late.")
    if table.get("penalty", 0) > 1:
        raise CardbookError("late.penalty is the share that is taken off: write 0.1 for 10%")
    due = table.get("due")
    if due and not isinstance(due, datetime):
        due = datetime.combine(due, time.max)
    names = (tuple(map(str, table.get(key, []))) for key in ("students", "excused"))
    return Late(table.get("penalty", 0), due and due.replace(tzinfo=None), *names)


def _private(table: Any, here: Path, book: Book) -> Private:
    _require(table, {"file": str, "chapter": int, "points": int}, "private.")
    if missing := {"file", "chapter"} - table.keys():
        raise CardbookError(f"each [[private]] needs a {min(missing)}")
    path = (here / table["file"]).resolve()
    if any(path.is_relative_to(chapter.folder) for chapter in book.chapters):
        raise CardbookError(
            f"{table['file']} is in a chapter's folder, which students get; move it"
        )
    return Private(path, read_text(path), book.chapter(table["chapter"]), table.get("points", 1))
