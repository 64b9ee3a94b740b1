"""Which of one student's files counts for each chapter."""

import re
import threading
from collections.abc import Sequence
from dataclasses import dataclass, field

from cardbook.base.errors import UnreadableError
from cardbook.course.book import Book
from cardbook.course.chapters import Chapter
from cardbook.course.recognition import Recognition, recognise
from cardbook.marking.entries import Entry, opened
from cardbook.running.guard import Limits
from cardbook.running.shadows import hides_a_module, shadow_warnings
from cardbook.source.cells import Cell, parse_cells

_WORK = (".ipynb", ".py", ".zip", ".pdf", ".html", ".htm")
_MAYBE_A_NOTEBOOK = ("", ".json", ".txt")
_BESIDE_THE_POINT = ("unrecognised", "wrong_chapter")
_one_at_a_time = threading.Lock()  # a large notebook takes many times its size to parse


@dataclass(frozen=True, eq=False)
class Attempt:
    """A file that is work on some chapters."""

    entry: Entry
    cells: list[Cell]
    found: Recognition

    def claim_on(self, chapter: Chapter) -> tuple[object, ...]:
        """The greatest claim counts: work before a blank, a notebook before a module, then time."""
        answers = len(self.found.written & {name.lower() for name in chapter.lesson.names})
        copy = re.search(r"(?:\((\d+)\)|-(\d+))$", self.entry.path.stem)
        number = int(copy[1] or copy[2]) if copy else 0
        return answers > 0, self.found.from_lesson, self.entry.when, number, self.entry.name


@dataclass
class Choice:
    """The file for each chapter, the files that could not be read, and what else there was."""

    files: dict[Chapter, Attempt] = field(default_factory=dict)
    faults: list[UnreadableError] = field(default_factory=list)
    strangers: list[UnreadableError] = field(default_factory=list)
    modules: dict[str, bytes] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def statuses(self) -> list[tuple[str, str]]:
        """A status and a message for each fault; or, if no file counts, for the cause of that."""
        faults = self.faults if self.files else [self.why_nothing]
        return [(fault.status, str(fault)) for fault in faults]

    @property
    def why_nothing(self) -> UnreadableError:
        """The cause, when no file counts for any chapter."""
        return [*self.faults, *self.strangers, UnreadableError("missing", "nothing was handed in")][
            0
        ]


def choose(
    entries: Sequence[Entry], book: Book, wanted: Sequence[Chapter] | None, limits: Limits
) -> Choice:
    """Read a student's files. With `wanted`, other chapters are passed over."""
    choice, attempts = Choice(), []
    try:
        files = opened(entries, limits)
    except UnreadableError as refusal:
        return Choice(faults=[refusal])
    for entry in files:
        try:
            with _one_at_a_time:
                attempts.append(_read(entry, book, wanted, choice.modules))
        except UnreadableError as error:
            matters = entry.path.suffix.lower() in _WORK and error.status not in _BESIDE_THE_POINT
            matters = matters and entry.path.name != "__init__.py"
            (choice.faults if matters else choice.strangers).append(error)
    for chapter in wanted or book.chapters:
        rivals = [attempt for attempt in attempts if chapter in attempt.found.chapters]
        if wanted and not rivals:  # a module is asked for all of its library, to say what it lacks
            modules = [attempt for attempt in attempts if not attempt.found.from_lesson]
            rivals = [a for a in modules if a.found.chapters[0].library == chapter.library]
        if rivals:
            best = choice.files[chapter] = max(rivals, key=lambda each: each.claim_on(chapter))
            if others := ", ".join(a.entry.name for a in rivals if _is_rival(a, best)):
                choice.notes.append(
                    f"Chapter {chapter.number}: used {best.entry.name}, not {others}"
                )
    choice.notes += shadow_warnings(entry.path for entry in files)
    return choice


def _is_rival(attempt: Attempt, best: Attempt) -> bool:
    """Whether a file is worth a mention for not counting. A module beside its notebook is not."""
    return attempt is not best and (attempt.found.from_lesson or not best.found.from_lesson)


def _read(
    entry: Entry, book: Book, wanted: Sequence[Chapter] | None, modules: dict[str, bytes]
) -> Attempt:
    suffix = entry.path.suffix.lower()
    if entry.read is None or suffix not in _WORK + _MAYBE_A_NOTEBOOK:
        raise UnreadableError("wrong_format", f"{entry.name}: not a notebook or a Python file")
    data = entry.read()
    if suffix == ".py" and entry.path.stem.isidentifier() and not hides_a_module(entry.path):
        modules[entry.path.name] = data
    cells = parse_cells(data, entry.name)
    found = recognise(cells, book, wanted or book.chapters)
    if not found.chapters:
        why = "it defines none of the workbook's exercises, so it may be another course's"
        raise UnreadableError("unrecognised", f"{entry.name}: {why}")
    if wanted and found.from_lesson and not set(wanted) & set(found.chapters):
        why = f"it is chapter {found.chapters[0].number}, which was not asked for"
        raise UnreadableError("wrong_chapter", f"{entry.name}: {why}")
    return Attempt(entry, cells, found)
