"""The instructor's one settings file."""

import dataclasses
import difflib
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import Any

from cardbook.base.errors import CardbookError
from cardbook.base.text import read_text
from cardbook.course.book import Book
from cardbook.course.chapters import Chapter, read_toml
from cardbook.running.guard import Limits

DEFAULT_NAME = "cardbook.toml"
PRIVATE = "private checks"
NUMBER = (int, float)
CHAPTERS = (str, int, list)
_GRADING = {"late": dict, "assignment": list, "rubric": list, "missing": str}


@dataclass(frozen=True)
class Private:
    """A pytest file that students never see. Each of its tests is worth `points`."""

    path: Path
    source: str
    chapter: Chapter
    points: int


@dataclass(frozen=True)
class Settings:
    """How to grade. With no `chapters`, whichever chapters were handed in are graded."""

    book: Book
    chapters: list[Chapter] | None = None
    weights: Mapping[str, float] = field(default_factory=dict)
    limits: Limits = Limits()
    private: tuple[Private, ...] = ()
    path: Path | None = None
    grading: Mapping[str, Any] = field(default_factory=dict)
    """The parts of the file that only `grade` reads, as they are written."""


def load_settings(path: Path | None, chapters: str | None) -> Settings:
    """Read `path`, or cardbook.toml if there is one here. `chapters` overrides the file's."""
    path = path or next(Path().glob(DEFAULT_NAME), None)
    table = read_toml(path) if path else {}
    try:
        return _settings(table, path, chapters)
    except CardbookError as error:
        raise CardbookError(f"{path}: {error}" if path else str(error)) from None


def _settings(table: dict[str, Any], path: Path | None, chapters: str | None) -> Settings:
    kinds = {"chapters": CHAPTERS, "extra_chapters": list, "private": list}
    require(table, kinds | {"weights": dict, "limits": dict} | _GRADING, "")
    here = path.parent if path else Path()
    book = Book([here / str(folder) for folder in table.get("extra_chapters", [])])
    named = table.get("chapters") if chapters is None else chapters
    limits = table.get("limits", {})
    fields = dataclasses.fields(Limits)
    require(limits, {f.name: NUMBER if f.type is float else int for f in fields}, "limits.")
    if zero := [name for name, value in limits.items() if not value]:
        raise CardbookError(f"limits.{zero[0]} must be more than 0")
    return Settings(
        book,
        None if named is None else chapters_named(named, book),
        _weights(table.get("weights", {}), book),
        Limits(**limits),
        tuple(_private(entry, here, book) for entry in table.get("private", [])),
        path,
        {key: table[key] for key in _GRADING if key in table},
    )


def chapters_named(named: object, book: Book) -> list[Chapter]:
    """The chapters of a setting such as 1, "1-5" or [1, 3]."""
    return book.select(",".join(map(str, named)) if isinstance(named, list) else str(named))


def require(table: Any, kinds: Mapping[str, Any], prefix: str) -> None:
    """Refuse a key that is unknown or has the wrong kind of value. A typo must not cost marks."""
    if not isinstance(table, dict):
        raise CardbookError(f"{prefix.rstrip('.')} must be a table")
    for key, value in table.items():
        if key not in kinds:
            close = difflib.get_close_matches(key, kinds, n=1)
            advice = f"did you mean {close[0]}?" if close else f"there are {', '.join(kinds)}"
            raise CardbookError(f"unknown setting {prefix}{key}; {advice}")
        if kinds[key] is object:
            continue
        if isinstance(value, bool) or not isinstance(value, kinds[key]):
            words = {int: "a whole number", NUMBER: "a number", list: "a list", dict: "a table"}
            wanted = {**words, date: "a date and time, without quotes"}.get(kinds[key], "text")
            if kinds[key] is list and isinstance(value, dict):
                raise CardbookError(f"write [[{prefix}{key}]], with two brackets, above each one")
            raise CardbookError(f"{prefix}{key} must be {wanted}, not {value!r}")
        if isinstance(value, NUMBER) and not 0 <= value < float("inf"):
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
    require(flat, dict.fromkeys(known, NUMBER), "weights.")
    return flat


def _private(table: Any, here: Path, book: Book) -> Private:
    require(table, {"file": str, "chapter": int, "points": int}, "private.")
    if missing := {"file", "chapter"} - table.keys():
        raise CardbookError(f"each [[private]] needs a {min(missing)}")
    path = (here / table["file"]).resolve()
    if any(path.is_relative_to(chapter.folder) for chapter in book.chapters):
        raise CardbookError(
            f"{table['file']} is in a chapter's folder, which students get; move it"
        )
    return Private(path, read_text(path), book.chapter(table["chapter"]), table.get("points", 1))
