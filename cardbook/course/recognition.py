"""Which chapters a file is work on. Its text decides; a module's name only settles a close call."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from cardbook.course.book import Book
from cardbook.course.chapters import Chapter
from cardbook.source.cells import Cell
from cardbook.source.statements import DEFINITION

_HEADER = re.compile(r"^class (\w+\(\w+)", re.MULTILINE)
_BINDS = re.compile(r"^(?:(\w+)\s*=|from\s+([\w.]+)\s+import\s+(\([^)]*|.*))", re.MULTILINE)
_BEGIN = re.compile(r'begin\("(.*?)"\)')


@dataclass(frozen=True)
class Recognition:
    """The chapters. `from_lesson` says that the file began as their notebook."""

    chapters: list[Chapter]
    from_lesson: bool
    written: set[str]
    """The lower-cased names that it defines in cells which are not the lesson's."""
    unknown: str = ""
    """The chapter that it says it is, if the book has none of that number."""


def recognise(cells: Sequence[Cell], book: Book, wanted: Sequence[Chapter]) -> Recognition:
    """Go by the lesson's cells that are left; if none are, by the names that the file defines."""
    homes = _homes(tuple(book.chapters))
    code = "\n".join(cell.source for cell in cells if cell.is_code)
    changed = "\n".join(cell.source for cell in cells if cell.source not in homes)
    written = {name.lower() for name in DEFINITION.findall(changed)}
    votes = Counter(homes[c.source][0] for c in cells if len(homes.get(c.source, ())) == 1)
    begun = _BEGIN.findall(code)
    votes.update({chapter: 3 for chapter in book.chapters if chapter.name in begun})
    enough = max(3, max(votes.values(), default=0) / 3)
    if lessons := [chapter for chapter in book.chapters if votes[chapter] >= enough]:
        return Recognition(lessons, True, written)
    for name in begun:  # its Card may be like none of ours, so its names must not decide
        number = name.partition("_")[0]
        if number.isdecimal() and int(number) not in (c.number for c in book.chapters):
            return Recognition([], False, written, name)
    stem = cells[0].label.removesuffix(".py")
    return Recognition(_by_names(code, stem, written, book, wanted), False, written)


@cache
def _homes(chapters: tuple[Chapter, ...]) -> dict[str, list[Chapter]]:
    homes: dict[str, list[Chapter]] = {}
    for chapter in chapters:
        for source in {cell.source for cell in chapter.lesson.cells}:
            homes.setdefault(source, []).append(chapter)
    return homes


def _by_names(
    code: str, stem: str, written: set[str], book: Book, wanted: Sequence[Chapter]
) -> list[Chapter]:
    """Several games have a Card, so the file goes to the one library that it fits best."""
    bound, starred = {name.lower() for name in DEFINITION.findall(code)} | written, set()
    for assigned, module, imported in _BINDS.findall(code):
        bound.update(name.lower() for name in re.findall(r"\w+", imported))
        if any(assigned in chapter.lesson.names for chapter in book.chapters):
            bound.add(assigned.lower())
        if imported.startswith("*"):
            starred.add(module)
    libraries: dict[str, list[Chapter]] = {}
    for chapter in book.chapters:
        if chapter.library in starred or bound & {name.lower() for name in chapter.lesson.names}:
            libraries.setdefault(chapter.library, []).append(chapter)
    if len(libraries) <= 1:
        return next(iter(libraries.values()), [])
    marks = {library: _marks(chapters, written) for library, chapters in libraries.items()}
    shared = Counter(mark for each in marks.values() for mark in each)
    present = {*re.findall(r"\w+", code), *_HEADER.findall(code), *written}

    def fit(library: str) -> tuple[bool, int, bool, bool]:
        chapters, own = libraries[library], {mark for mark in marks[library] if shared[mark] == 1}
        is_wanted = any(chapter in wanted for chapter in chapters)
        named = library.endswith(f".{stem}")
        evidence = len(own & present) + 2 * named
        return bool(marks[library]), evidence, is_wanted, library in code

    return libraries[max(libraries, key=fit)]  # on a tie, the earliest


def _marks(chapters: Sequence[Chapter], written: set[str]) -> set[str]:
    """What would show that the written names are this library's: they, their bases and methods."""
    marks = set()
    for chapter in chapters:
        for name in chapter.lesson.names:
            if name.lower() in written:
                source = chapter.reference.statement(name).source
                members = re.findall(r"(?m)^    (?:def )?([a-z]\w*)[(:]|self\._?(\w+) =", source)
                marks |= {name.lower(), *_HEADER.findall(source), *map("".join, members)}
    return marks
