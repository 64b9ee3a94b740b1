"""Whose file is whose, in a folder or in a course system's download."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path

from cardbook.base.errors import CardbookError
from cardbook.course.book import Book
from cardbook.grading.seating import read_sheet, seated, sheet_beside
from cardbook.grading.systems import SYSTEMS
from cardbook.grading.systems.model import Seat, Sheet, Submission, System, file_safe
from cardbook.grading.systems.plain import NOT_WORK, students_in, unwrapped, with_sections_opened
from cardbook.marking.entries import Entry, file_entry, folder_entries, zip_entries

__all__ = ["GOING_IN", "Intake", "Submission", "seat", "take_in", "tell_namesakes_apart", "timing"]

GOING_IN = "The grades go in"


@dataclass
class Intake:
    """A class's submissions, the system that they came from, and the files that are nobody's."""

    system: str
    submissions: list[Submission]
    left_out: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    sheet: Sheet | None = None
    named: list[Entry] = field(default_factory=list)
    """The files that the system named."""

    @property
    def times_known(self) -> bool:
        """Whether the download or the sheet says when work was handed in."""
        return any(submission.handed_in for submission in self.submissions)

    @property
    def says_late(self) -> bool:
        """Whether the system itself says which work is late."""
        return self.system == "Canvas" or (self.system == "Moodle" and self.sheet is not None)

    def sorted_with(self, seats: Mapping[str, Seat]) -> list[Submission]:
        """The submissions again, now that a sheet can settle unclear names."""
        if not self.named:
            return self.submissions
        named = {entry.name for entry in self.named}
        by_hand = [s for s in self.submissions if not s.id and s.entries[0].name not in named]
        return [*SYSTEMS[self.system].submissions(self.named, seats), *by_hand]


def take_in(source: Path, book: Book, *, skip: Path | None = None) -> Intake:
    """Sort a folder, a zip or one file into submissions. `skip` is a folder to pass over."""
    if not source.exists():
        raise CardbookError(f"{source}: no such file or folder")
    entries = _entries(source, skip, book)
    try:
        intake = _sorted(source, entries, book)
    except CardbookError as error:
        raise CardbookError(f"{source}: {error}") from None
    if not intake.submissions:
        raise CardbookError(f"{source}: there are no submissions in it")
    if strays := [name for name in intake.left_out if not name.endswith((".csv", ".toml"))]:
        intake.warnings.append(f"Not taken as anyone's work: {', '.join(strays[:10])}")
    return intake


def seat(
    intake: Intake,
    source: Path,
    path: Path | None,
    column: str | None,
    *,
    out: Path,
    known: Sheet | None = None,
) -> None:
    """Match the submissions with a sheet, and add the students on it who handed nothing in.

    The sheet is the one at `path`; or else one that lies beside the download; or else `known`,
    which an earlier run of the same assignment had.
    """
    sheet = read_sheet(path, column, known) if path else None
    if not sheet and intake.system in SYSTEMS:
        try:
            sheet = sheet_beside(source, out, intake.system, intake.sorted_with, column, known)
        except CardbookError as error:  # nobody asked for this file, so it must not stop grading
            if not known:
                intake.warnings.append(f"No sheet was filled in: {error}.")
        else:
            intake.warnings.append(f'{GOING_IN} "{sheet.title}", from {sheet.source}.')
    if sheet := sheet or known:
        if intake.system not in ("plain", sheet.system):
            why = f"it is a {sheet.system} sheet, and the download is from {intake.system}"
            raise CardbookError(f"{sheet.source}: {why}")
        found = intake.sorted_with(sheet.seats)
        intake.sheet, intake.submissions = seated(found, sheet, intake.warnings, sheet is not known)
    tell_namesakes_apart(intake.submissions)


def timing(submission: Submission, counted: Iterable[str]) -> tuple[bool, datetime | None]:
    """Whether the files that counted were late, and when the last of them was handed in."""
    names = [f"{name}/" for name in counted]
    stamps = [
        stamp
        for file, stamp in submission.stamps.items()
        if any(name.startswith(f"{file}/") for name in names)
    ]
    if not stamps:
        return submission.late, submission.handed_in
    return any(late for late, _ in stamps), max((t for _, t in stamps if t), default=None)


def tell_namesakes_apart(submissions: Sequence[Submission]) -> None:
    """Add the id to each name that two students share."""
    counts = Counter(submission.student for submission in submissions)
    for submission in submissions:
        if counts[submission.student] > 1 and submission.id:
            submission.student += f" ({submission.id})"


def _entries(source: Path, skip: Path | None, book: Book) -> list[Entry]:
    if not source.is_dir():
        file = file_entry(source, source.name)
        if source.suffix.lower() != ".zip":
            return [file]
        inner = zip_entries(source, str(source))
        notebooks = [entry for entry in inner if entry.path.suffix == ".ipynb"]
        is_one = len(notebooks) == 1 or _is_one_workbook(unwrapped(inner), book)
        is_one = is_one and not _system_of(notebooks, book)
        return [file] if is_one and _system_of([file], book) else inner  # one student's late zip
    entries = list(folder_entries(source, skip=skip))
    match [entry for entry in entries if entry.path.suffix not in NOT_WORK]:
        case [only] if only.path.suffix == ".zip":
            try:  # a folder that holds nothing but the download
                inner = zip_entries(source / only.name, only.name)
            except CardbookError:
                return entries
            if _system_of(inner, book) or _system_of(unwrapped(inner), book):
                return inner
    return entries


def _sorted(source: Path, entries: list[Entry], book: Book) -> Intake:
    inside = unwrapped(entries)
    for candidate in (entries, inside):
        if system := _system_of(candidate, book):
            named = [entry for entry in candidate if system.file_names.fullmatch(entry.name)]
            rest = [entry for entry in candidate if not system.file_names.fullmatch(entry.name)]
            by_hand, left_out = students_in(rest, book)
            by_hand = [replace(submission, address="") for submission in by_hand]
            found = system.submissions(named, {})
            return Intake(system.name, [*found, *by_hand], left_out, named=named)
    if _is_one_workbook(entries, book):
        name = source.resolve().name if source.is_dir() else source.stem
        only = Submission(name, entries=entries, address=f"{file_safe(name)}.html")
        return Intake("plain", [only])
    several = len({e.path.parts[0] for e in inside}) > 1 and not _is_one_workbook(inside, book)
    tops, left_out = students_in(inside if several and source.is_file() else entries, book)
    warnings: list[str] = []
    return Intake("plain", with_sections_opened(tops, book, warnings), left_out, warnings)


def _system_of(entries: Sequence[Entry], book: Book) -> System | None:
    """The system that named most of what is at the top."""
    tops = {e.path.parts[0]: e for e in entries if e.path.suffix not in NOT_WORK}
    for system in SYSTEMS.values():
        named = [entry.name for entry in tops.values() if system.file_names.fullmatch(entry.name)]
        if len(named) * 2 > len(tops) and system.could_have_named(named, book):
            return system
    return None


def _is_one_workbook(entries: Sequence[Entry], book: Book) -> bool:
    """Whether the notebooks lie flat and bear the chapters' own names, and so no student's."""
    names = [e.name for e in entries if e.path.suffix in (".ipynb", ".zip")]
    ours = {f"{chapter.name}.ipynb" for chapter in book.chapters}
    rest = [name for name in names if name not in ours and not name.startswith("Untitled")]
    return len(names) > len(rest) == 0
