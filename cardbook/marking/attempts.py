"""Which of one student's files counts for each chapter."""

import re
import threading
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from cardbook.base.errors import UnreadableError
from cardbook.course.book import Book
from cardbook.course.chapters import Chapter
from cardbook.course.recognition import Recognition, recognise
from cardbook.marking.companions import companions
from cardbook.marking.entries import (
    ARCHIVES,
    EXPORTS,
    MAYBE_A_NOTEBOOK,
    OTHER_FORMATS,
    WORK,
    Entry,
    opened,
)
from cardbook.running.guard import Limits
from cardbook.running.shadows import shadow_warnings
from cardbook.source.cells import Cell, parse_cells

PASSED_OVER = "cannot be read, and may be a later attempt"
"""In the note on a file whose loss the instructor should hear of."""
_EARLIER = {"backup", "bak", "old", "draft", "orig", "original", "checkpoint", "wip"}
_LATER = {"final", "finished", "done", "fixed", "new", "latest"}
VERSION_WORDS = _EARLIER | _LATER | {"copy", "attempt", "version", "first", "second", "last"}
_SAME_MOMENT = 2  # a zip keeps times to two seconds, and copying a folder spreads them a little
_COPY = re.compile(r"(?: ?\((\d+)\)|-(\d+))$")
_BESIDE_THE_POINT = ("unrecognised", "wrong_chapter")
_WHERE_CHAPTERS_ARE = {
    True: "keep the folder of that name beside the notebook",
    False: "if it is yours, list its folder under extra_chapters in cardbook.toml",
}
_one_at_a_time = threading.Lock()  # a large notebook takes many times its size to parse


@dataclass(frozen=True, eq=False)
class Attempt:
    """A file that is work on some chapters."""

    entry: Entry
    cells: list[Cell]
    found: Recognition

    def answers(self, chapter: Chapter) -> int:
        """How many of a chapter's exercises it has something written for."""
        return len(self.found.written & {name.lower() for name in chapter.lesson.names})

    @property
    def standing(self) -> int:
        """1 if its name calls it the finished one, -1 if a draft or a backup, and otherwise 0."""
        words = set(re.findall(r"[a-z]+", str(self.entry.own_path).lower()))
        return bool(words & _LATER) - bool(words & _EARLIER)

    @property
    def copy(self) -> tuple[str, int]:
        """Its name without the number that a second upload or download gets, and that number."""
        stem = str(self.entry.own_path.with_suffix(""))
        found = _COPY.search(stem)
        return _COPY.sub("", stem), int(found[1] or found[2]) if found else 0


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
        strangers = sorted(self.strangers, key=lambda error: error.status != "refused")
        nothing = UnreadableError("missing", "nothing was handed in")
        return [*self.faults, *strangers, nothing][0]


def choose(
    entries: Sequence[Entry],
    book: Book,
    wanted: Sequence[Chapter] | None,
    limits: Limits,
    *,
    at_home: bool = False,
) -> Choice:
    """Read a student's files. With `wanted`, other chapters are passed over.

    `at_home` says that they are the student's own folder, which may hold anything else too, and
    not what they chose to hand in.
    """
    choice, attempts, lost = Choice(), [], []
    looked_at, beside = list[Entry](), list[Entry]()
    for entry in entries:
        is_stray = at_home and entry.listed and entry.path.suffix.lower() not in WORK
        (beside if is_stray else looked_at).append(entry)
    try:
        files = opened(looked_at, limits)
    except UnreadableError as refusal:
        return Choice(faults=[refusal])
    for entry in files:
        try:
            with _one_at_a_time:
                attempts.append(_read(entry, book, wanted, at_home))
        except UnreadableError as error:
            matters = _may_be_work(entry, error, book, at_home)
            (choice.faults if matters else choice.strangers).append(error)
            lost += [entry] * matters
    for chapter in wanted or book.chapters:
        rivals = [attempt for attempt in attempts if chapter in attempt.found.chapters]
        if wanted and not rivals:  # a module is asked for all of its library, to say what it lacks
            modules = [attempt for attempt in attempts if not attempt.found.from_lesson]
            rivals = [a for a in modules if a.found.chapters[0].library == chapter.library]
        if rivals:
            best = choice.files[chapter] = _best(rivals, chapter)
            used = f"Chapter {chapter.number}: used {best.entry.name}"
            if others := ", ".join(a.entry.name for a in rivals if _is_rival(a, best)):
                choice.notes.append(f"{used}, not {others}")
            for entry in lost:
                if _may_replace(entry, best.entry, [c for c in book.chapters if c != chapter]):
                    choice.notes.append(f"{used}, since {entry.name} {PASSED_OVER}")
    if homes := [attempt.entry for attempt in choice.files.values()]:
        choice.modules = companions(files + beside, homes, limits)
    choice.notes += shadow_warnings(entry.own_path for entry in files)
    return choice


def _best(rivals: list[Attempt], chapter: Chapter) -> Attempt:
    """Work before a blank, a notebook before a module, then the latest, then the most finished."""
    answers = {attempt: attempt.answers(chapter) for attempt in rivals}

    def outdoes(one: Attempt, other: Attempt) -> bool:
        if one.copy[0] == other.copy[0]:
            return one.entry.when > other.entry.when
        # A backup is often saved last, and Canvas numbers the files of one attempt in any order.
        enough = answers[other] + (other.standing >= 0)
        return one.standing > other.standing and answers[one] >= enough

    kind = max((answers[a] > 0, a.found.from_lesson) for a in rivals)
    rivals = [a for a in rivals if (answers[a] > 0, a.found.from_lesson) == kind]
    rivals = [a for a in rivals if not any(outdoes(other, a) for other in rivals)]
    latest = max(attempt.entry.when for attempt in rivals)
    rivals = [attempt for attempt in rivals if not _is_before(attempt.entry.when, latest)]
    return max(
        rivals, key=lambda a: (answers[a], a.standing, a.copy[1], a.entry.when, a.entry.name)
    )


def _is_before(one: tuple[float, ...], other: tuple[float, ...]) -> bool:
    apart = (b - a for a, b in zip(one, other, strict=False) if abs(b - a) > _SAME_MOMENT)
    return next(apart, 0) > 0


def _is_rival(attempt: Attempt, best: Attempt) -> bool:
    """Whether a file is worth a mention for not counting. A module beside its notebook is not."""
    return attempt is not best and (attempt.found.from_lesson or not best.found.from_lesson)


def _may_replace(lost: Entry, used: Entry, other_chapters: Sequence[Chapter]) -> bool:
    """Whether a file that cannot be read could be a newer copy of one that counted."""
    holds_code = lost.path.suffix.lower() in WORK + ARCHIVES
    is_another = any(chapter.name in lost.own_path.name for chapter in other_chapters)
    return holds_code and not is_another and not _is_before(lost.when, used.when)


def _may_be_work(entry: Entry, error: UnreadableError, book: Book, at_home: bool) -> bool:
    """Whether a file that cannot be read might have been a chapter. If so, it is a fault."""
    path = entry.own_path
    suffix = path.suffix.lower()
    if error.status in _BESIDE_THE_POINT:
        return False
    modules = {f"{chapter.library.rpartition('.')[2]}.py" for chapter in book.chapters}
    if path.name in modules or any(chapter.name in path.name for chapter in book.chapters):
        return not at_home or suffix in WORK
    if error.status == "empty":  # as JupyterLab makes them
        return not at_home and suffix in (".ipynb", ".zip") and "untitled" not in path.stem.lower()
    if suffix == ".py" and entry.read:
        with suppress(UnreadableError):
            defined = set(re.findall(rb"(?:class|def) +(\w+)", entry.read()))
            return any(n.encode() in defined for c in book.chapters for n in c.lesson.names)
    if at_home:
        return suffix in (".ipynb", ".py")
    return suffix in WORK + OTHER_FORMATS


def _read(entry: Entry, book: Book, wanted: Sequence[Chapter] | None, at_home: bool) -> Attempt:
    suffix = entry.path.suffix.lower()
    if entry.read is None or suffix not in WORK + MAYBE_A_NOTEBOOK + EXPORTS:
        advice = "; hand in the .ipynb file, or a .zip" * (suffix in OTHER_FORMATS)
        why = f"not a notebook or a Python file{advice}"
        raise UnreadableError("wrong_format", f"{entry.name}: {why}")
    cells = parse_cells(entry.read(), entry.name)
    if cells[0].label == entry.path.name:  # a module, which goes by its name
        cells = [cells[0]._replace(label=entry.own_path.name)]
    found = recognise(cells, book, wanted or book.chapters)
    if found.unknown:
        why = f"it is chapter {found.unknown}, which is not here; {_WHERE_CHAPTERS_ARE[at_home]}"
        raise UnreadableError("unrecognised", f"{entry.name}: {why}")
    if not found.chapters:
        why = "it defines none of the workbook's exercises, so it may be another course's"
        raise UnreadableError("unrecognised", f"{entry.name}: {why}")
    if wanted and found.from_lesson and not set(wanted) & set(found.chapters):
        why = f"it is chapter {found.chapters[0].number}, which was not asked for"
        raise UnreadableError("wrong_chapter", f"{entry.name}: {why}")
    return Attempt(entry, cells, found)
