"""A class with no course system: a folder, a zip or a file for each student."""

import io
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from cardbook.base.errors import CardbookError
from cardbook.course.book import Book
from cardbook.grading.systems import SYSTEMS
from cardbook.grading.systems.model import Submission, file_safe, words
from cardbook.marking.attempts import VERSION_WORDS, choose
from cardbook.marking.entries import Entry, zip_entries
from cardbook.running.guard import Limits

NOT_WORK = (".csv", ".tsv", ".xlsx", ".xls", ".toml", ".md", ".txt", ".ini", ".xml", ".log")
_COLLECTIVE = re.compile(
    r"(?:section|sec|lab|class|tutorial|hw|homework|week|assignment|chapter|ch|submissions?)"
    r"(?:[ _-]*\d+[a-z]?|[ _-]+[a-z]\d*)?",
    re.IGNORECASE,
)
_NO_PERSON = VERSION_WORDS | {"workbook", "work", "src", "notebooks", "untitled", "of", "v"}
_LARGEST_ZIP = 200 * 2**20
_A_CROWD = 4


def students_in(entries: Sequence[Entry], book: Book) -> tuple[list[Submission], list[str]]:
    """A submission for each name at the top, and the names of the files that are nobody's."""
    by_name: dict[str, Submission] = {}
    left_out = []
    for entry in entries:
        top, *rest = [part for part in entry.path.parts if part not in ("/", "..")] or [entry.name]
        is_file = not rest and entry.read
        if is_file and entry.path.suffix.lower() in NOT_WORK and ".ipynb" not in top:
            left_out.append(entry.name)
            continue
        name = PurePosixPath(top).stem.removesuffix(".ipynb") if is_file else top
        by_name.setdefault(name, Submission(name)).entries.append(entry)
    groups: dict[str, list[Submission]] = {}
    for name, submission in by_name.items():
        groups.setdefault(owner_of(name, book), []).append(submission)
    joined = [
        Submission(owner, entries=[e for s in group for e in s.entries]) if group[1:] else group[0]
        for owner, group in groups.items()
    ]
    for submission in joined:
        submission.address = f"{file_safe(submission.student)}.html"
    return joined, left_out


def owner_of(name: str, book: Book) -> str:
    """Pat, for "pat_01_card" and for "pat (1)", which is a second download of "pat"."""
    chapters = "|".join(chapter.name for chapter in book.chapters)
    return re.sub(rf"(?<=.)(?:[ _-]+(?:{chapters}))?(?: ?\(\d+\))?$", "", name)


def with_sections_opened(
    tops: list[Submission], book: Book, warnings: list[str]
) -> list[Submission]:
    """Where a folder or zip holds several people's work, those people in its place."""
    crowds = {top.student: people for top in tops if (people := _people_in(top, book))}
    usual = sum(len(people) > 1 for people in crowds.values()) * 2 > len(tops)
    students, homes = [], dict[str, str]()
    for top in tops:
        people, name = crowds.get(top.student, []), top.student
        if not (people and (usual or _COLLECTIVE.fullmatch(name))):
            if people:
                listed = " and ".join(person.student for person in people)
                warnings.append(f"{name} is taken as one student. Are {listed} in it students?")
            inside = [top]
        else:
            inside = students_in(_inside(top), book)[0]
            inside = with_sections_opened(inside, book, warnings)
            warnings.append(f"{name} is taken as {len(inside)} students, and not as one.")
        for student in inside:
            if (home := homes.setdefault(student.student, name)) != name:
                raise CardbookError(
                    f"{student.student} is in both {home} and {name}. If those are assignments,"
                    " grade one at a time; if they are two students, rename one"
                )
        students += inside
    if len(students) > 1 and all(_COLLECTIVE.fullmatch(s.student) for s in students):
        raise CardbookError(
            f"are {students[0].student} and {students[1].student} students? If they are"
            " assignments or sections, grade one at a time; if they are students, rename them"
        )
    return students


def _inside(top: Submission) -> list[Entry]:
    """What is in a folder or a zip, without the one folder that a zip may wrap it in."""
    match top.entries:
        case [Entry(read=read) as only] if read and "/" not in only.name:
            if only.path.suffix.lower() != ".zip" or only.size > _LARGEST_ZIP:
                return []
            try:
                inner = zip_entries(io.BytesIO(read()), only.name)
            except CardbookError:
                return []
            bare = unwrapped(inner)
            return bare if any("/" in entry.name for entry in bare) else inner
    return [replace(e, name=e.name.partition("/")[2]) for e in top.entries if "/" in e.name]


def unwrapped(entries: list[Entry]) -> list[Entry]:
    """What is inside, if everything is in one folder."""
    if len({entry.path.parts[0] for entry in entries}) != 1:
        return entries
    inside = [replace(e, name=e.name.partition("/")[2]) for e in entries if "/" in e.name]
    return inside or entries


def _people_in(top: Submission, book: Book) -> list[Submission]:
    """The things in a folder that are named as people are, and are work on the same chapter."""
    inside, collective = _inside(top), _COLLECTIVE.fullmatch(top.student)
    if any(entry.refusal for entry in inside):
        return []
    for system in SYSTEMS.values():
        named = [e for e in inside if e.read and system.file_names.fullmatch(e.name)]
        if named and (collective or len(named) >= _A_CROWD or system.name != "Canvas"):
            raise CardbookError(
                f"{top.student} looks like a {system.name} download, and not a student;"
                " grade each download on its own"
            )
    people = [each for each in students_in(inside, book)[0] if _is_person(each, book)]
    if not collective:  # cards_v1 and cards_final are one person's
        people = list({_gist(person.student, book): person for person in people}.values())
    if not collective and len(people) < _A_CROWD:  # a few loose files are one student's attempts
        people = [p for p in people if any("/" in e.name or ".zip" in e.name for e in p.entries)]
    if len(people) < (1 if collective else 2):
        return []
    work = [(p, choose(p.entries, book, None, Limits()).files) for p in people[: 2 * _A_CROWD]]
    counts = Counter(chapter for _, files in work for chapter in files)
    alike = [p for p, files in work if counts and counts.most_common(1)[0][0] in files]
    return alike if collective or len(alike) > 1 else []


def _is_person(submission: Submission, book: Book) -> bool:
    """Whether it has work in it, and a name that is more than a chapter's or a version's."""
    suffixes = {entry.path.suffix.lower() for entry in submission.entries}
    in_folder = any("/" in entry.name for entry in submission.entries)
    has_work = bool(suffixes & {".ipynb", ".zip"}) or (in_folder and ".py" in suffixes)
    is_named = bool(_gist(submission.student, book))
    return is_named and has_work and not _COLLECTIVE.fullmatch(submission.student)


def _gist(name: str, book: Book) -> frozenset[str]:
    """The words of a name that are not a chapter's or a version's. A long number may be an id."""
    if re.fullmatch(r"[^\W\d_]*\d{3,}", name):
        return frozenset([name])
    name = re.sub("|".join(chapter.name for chapter in book.chapters), " ", name)
    return frozenset(re.sub(r"\d", "", word) for word in words(name)) - _NO_PERSON - {""}
