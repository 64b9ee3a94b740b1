"""The chapters that make up a course."""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from cardbook.base.errors import CardbookError
from cardbook.course.chapters import Chapter


@cache
def chapters_folder() -> Path:
    """Where our own chapters are: inside the installed package, or in the checkout."""
    package = Path(__file__).resolve().parent.parent
    bundled = package / "bundled" / "chapters"
    return bundled if bundled.is_dir() else package.parent / "chapters"


@cache
def _chapter_at(folder: Path) -> Chapter:
    return Chapter(folder)


class Book:
    """Our chapters and an instructor's own, which replace any of ours that have the same name."""

    def __init__(self, extra: Iterable[Path] = ()) -> None:
        ours = [path.parent for path in chapters_folder().glob("*/chapter.toml")]
        ours = [folder for folder in ours if (folder / f"{folder.name}.ipynb").is_file()]
        self.extra = tuple(folder.resolve() for folder in extra)
        by_number: dict[int, Chapter] = {}
        for chapter in map(_chapter_at, [*ours, *self.extra]):
            other, by_number[chapter.number] = by_number.get(chapter.number, chapter), chapter
            if other.name != chapter.name:
                raise CardbookError(
                    f"{chapter.folder}: number {chapter.number} is taken by {other.name}; "
                    "number your own chapters from 20"
                )
        self.chapters = [by_number[number] for number in sorted(by_number)]

    def chapter(self, key: int | str | Path) -> Chapter:
        """The chapter with this number, name or folder."""
        for chapter in self.chapters:
            if key in (chapter.number, chapter.name, chapter.folder):
                return chapter
        numbers = ", ".join(str(chapter.number) for chapter in self.chapters)
        raise CardbookError(f"there is no chapter {key}; the chapters are {numbers}")

    def select(self, numbers: str | None) -> list[Chapter]:
        """The chapters that text such as "1-5,7" names; for None, all of them."""
        if numbers is None:
            return list(self.chapters)
        chosen: set[Chapter] = set()
        for part in numbers.split(","):
            span = re.fullmatch(r"\s*(\d+)\s*(?:[-–]\s*(\d+)\s*)?", part)
            if not span or int(span[1]) > int(span[2] or span[1]):
                raise CardbookError(f"cannot read chapters {numbers!r}; write them like 1-5,7")
            first, last = self.chapter(int(span[1])), self.chapter(int(span[2] or span[1]))
            chosen.update(c for c in self.chapters if first.number <= c.number <= last.number)
        return [chapter for chapter in self.chapters if chapter in chosen]

    def owners(self, last: Chapter) -> dict[str, Chapter]:
        """The exercises that `last` has or may build on, in order, each with its chapter."""
        return {
            name: chapter
            for chapter in self.chapters
            if chapter.number <= last.number and chapter.library == last.library
            for name in chapter.lesson.names
        }
