"""Whose file is whose, in a folder or in a course system's download."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path

from cardbook.base.errors import CardbookError
from cardbook.course.book import Book
from cardbook.marking.entries import Entry, file_entry, folder_entries, zip_entries

_SYSTEMS = {
    "Moodle": re.compile(r"(?P<name>[^/]*?)_(?P<id>\d+)_assignsubmission_[a-z]+_?(?:/.*|[^/]*)"),
    "Blackboard": re.compile(r"(?P<head>[^/]+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?P<rest>.*)"),
    "Canvas": re.compile(
        r"(?:(?P<anon>(?:LATE_)?anon)|(?P<name>[^/]*?)(?P<late>_LATE|_late)?)"
        r"_(?P<id>(?(anon)[^\W_]+|\d+))_(?P<order>\d+|text|link)(?:_.+|\.html)"
    ),
}
_NOT_WORK = (".csv", ".tsv", ".xlsx", ".toml", ".md", ".txt", ".ini", ".xml", ".log")


@dataclass
class Submission:
    """All that one student handed in. `id` is the course system's, and empty if there is none."""

    student: str
    id: str = ""
    entries: list[Entry] = field(default_factory=list)
    late: bool = False
    handed_in: datetime | None = None

    @property
    def key(self) -> str:
        """What identifies the student from one run to the next."""
        return self.id or self.student


@dataclass(frozen=True)
class Intake:
    """A class's submissions, the system that they came from, and the files that are nobody's."""

    system: str
    submissions: list[Submission]
    left_out: list[str]


def take_in(source: Path, book: Book, *, skip: Path | None = None) -> Intake:
    """Sort a folder, a zip or one file into submissions. `skip` is a folder to pass over."""
    if not source.exists():
        raise CardbookError(f"{source}: no such file or folder")
    entries = _entries(source, skip)
    inside = _unwrapped(entries)
    for candidate in (entries, inside):
        for system, pattern in _SYSTEMS.items():
            tops = {e.path.parts[0]: e for e in candidate if e.path.suffix not in _NOT_WORK}
            if sum(bool(pattern.fullmatch(e.name)) for e in tops.values()) * 2 > len(tops):
                return _from_system(system, candidate, book)
    if _is_one_workbook(entries, book):
        name = source.resolve().name if source.is_dir() else source.stem
        return Intake("plain", [Submission(name, entries=entries)], [])
    several = len({e.path.parts[0] for e in inside}) > 1 and not _is_one_workbook(inside, book)
    intake = _plain(inside if several and source.is_file() else entries, book)
    if not intake.submissions:
        raise CardbookError(f"{source}: there are no submissions in it")
    return intake


def _entries(source: Path, skip: Path | None) -> list[Entry]:
    if not source.is_dir():
        is_zip = source.suffix.lower() == ".zip"
        return zip_entries(source, str(source)) if is_zip else [file_entry(source, source.name)]
    entries = list(folder_entries(source, skip=skip))
    match [entry for entry in entries if entry.path.suffix not in _NOT_WORK]:
        case [only] if only.path.suffix == ".zip" and not _SYSTEMS["Canvas"].fullmatch(only.name):
            try:  # a folder that holds nothing but the download
                inner = zip_entries(source / only.name, only.name)
            except CardbookError:
                return entries
            if any(p.fullmatch(entry.name) for p in _SYSTEMS.values() for entry in inner):
                return inner
    return entries


def _unwrapped(entries: list[Entry]) -> list[Entry]:
    """What is inside, if everything is in one folder."""
    if len({entry.path.parts[0] for entry in entries}) != 1:
        return entries
    inside = [replace(e, name=e.name.partition("/")[2]) for e in entries if "/" in e.name]
    return inside or entries


def _is_one_workbook(entries: Sequence[Entry], book: Book) -> bool:
    """Whether the notebooks lie flat and bear the chapters' own names, and so no student's."""
    names = [e.name for e in entries if e.path.suffix in (".ipynb", ".zip")]
    ours = {f"{chapter.name}.ipynb" for chapter in book.chapters}
    rest = [name for name in names if name not in ours and not name.startswith("Untitled")]
    return len(names) > len(rest) == 0


def _plain(entries: Sequence[Entry], book: Book) -> Intake:
    by_name: dict[str, Submission] = {}
    left_out = []
    for entry in entries:
        top, *rest = [part for part in entry.path.parts if part not in ("/", "..")] or [entry.name]
        is_file = not rest and entry.read
        if is_file and entry.path.suffix.lower() in _NOT_WORK and ".ipynb" not in top:
            left_out.append(entry.name)
            continue
        name = Path(top).stem.removesuffix(".ipynb") if is_file else top
        by_name.setdefault(name, Submission(name)).entries.append(entry)
    # "pat (1)" is a second download of "pat"; "pat_01_card" and "pat_02_face_and_ace" are one Pat.
    chapters = "|".join(chapter.name for chapter in book.chapters)
    groups: dict[str, list[Submission]] = {}
    for name, submission in by_name.items():
        owner = re.sub(rf"(?<=.)(?:[ _-]+(?:{chapters}))?(?: ?\(\d+\))?$", "", name)
        groups.setdefault(owner, []).append(submission)
    joined = [
        Submission(owner, entries=[e for s in group for e in s.entries]) if group[1:] else group[0]
        for owner, group in groups.items()
    ]
    return Intake("plain", joined, left_out)


def _from_system(system: str, entries: Sequence[Entry], book: Book) -> Intake:
    matches = [(entry, _SYSTEMS[system].fullmatch(entry.name)) for entry in entries]
    found = [(entry, match.groupdict()) for entry, match in matches if match]
    title = _shared_title([parts["head"] for _, parts in found if "head" in parts])
    by_id: dict[str, Submission] = {}
    for entry, parts in found:
        id = parts.get("id") or parts["head"].removeprefix(title)
        name = f"anon {id}" if parts.get("anon") else parts.get("name") or id
        submission = by_id.setdefault(id, Submission(name, id))
        submission.late |= bool(parts.get("late")) or "LATE" in (parts.get("anon") or "")
        if order := re.sub(r"\D", "", parts.get("order") or parts.get("time") or ""):
            entry = replace(entry, when=(float(order),))
        if parts.get("time"):
            when = datetime.strptime(parts["time"], "%Y-%m-%d-%H-%M-%S")
            submission.handed_in = max(when, submission.handed_in or when)
        if parts.get("rest") != ".txt":  # Blackboard's receipt for the attempt
            submission.entries.append(entry)
    others = _plain([entry for entry, match in matches if not match], book)  # added by hand
    return Intake(system, [*by_id.values(), *others.submissions], others.left_out)


def _shared_title(heads: Sequence[str]) -> str:
    """Blackboard's `<assignment>_`. Both it and a user's name may hold underscores."""
    splits = [head.split("_")[:-1] for head in heads]
    shared = []
    for words in zip(*splits, strict=False):
        if len(set(words)) > 1:
            break
        shared.append(f"{words[0]}_")
    return "".join(shared)


def tell_namesakes_apart(submissions: Sequence[Submission]) -> None:
    """Add the id to each name that two students share."""
    counts = Counter(submission.student for submission in submissions)
    for submission in submissions:
        if counts[submission.student] > 1 and submission.id:
            submission.student += f" ({submission.id})"
