"""Which assignment a download is for, and whether it is the whole of it or an addition."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count, groupby

from cardbook.base.errors import CardbookError
from cardbook.grading.batch import begun, files_digest
from cardbook.grading.intake import Submission
from cardbook.grading.policy import Policies
from cardbook.grading.store.assignments import Assignment
from cardbook.grading.store.folder import Term
from cardbook.marking.attempts import choose
from cardbook.marking.settings import Settings

_SAMPLE = 40


@dataclass(frozen=True)
class Place:
    """`earlier` is the assignment as last graded. A new one with no `name` gets its chapters'."""

    earlier: Assignment | None = None
    name: str = ""
    adds: bool = False


@dataclass
class Download:
    """What can be told of some submissions without running them, from a sample if they are many."""

    name: str
    submissions: Sequence[Submission]
    settings: Settings

    @cached_property
    def _handed_in(self) -> list[Submission]:
        return [submission for submission in self.submissions if submission.entries]

    @cached_property
    def _sample(self) -> list[Submission]:
        return self._handed_in[:: len(self._handed_in) // _SAMPLE or 1]

    @cached_property
    def core(self) -> list[int]:
        """The chapters that were asked for, or else those that were commonly handed in."""
        return [chapter.number for chapter in self.settings.chapters or ()] or self.common

    @cached_property
    def common(self) -> list[int]:
        """The chapters that were commonly handed in."""
        book, limits = self.settings.book, self.settings.limits
        return core_of([begun(choose(s.entries, book, None, limits)) for s in self._sample])

    @cached_property
    def _digests(self) -> list[str]:
        return [files_digest(submission, self.settings.limits) for submission in self._sample]

    def repeats(self, assignment: Assignment) -> bool:
        """Whether most of it is the very files that the assignment was graded from."""
        known = {student.handed for student in assignment.students}
        return 2 * sum(each in known for each in self._digests) > len(self._digests)

    def is_part_of(self, assignment: Assignment) -> bool:
        """Whether it is too small to be the whole class again, or was an addition before."""
        before = sum(s.listed and s.status != "missing" for s in assignment.students)
        added = {s.key for s in assignment.students if s.added_over is not None}
        size, is_other = len(self._handed_in), self.name != assignment.source
        was_added = 2 * sum(submission.key in added for submission in self._handed_in) > size
        return 2 * size < before + is_other or (is_other and (size == 1 or was_added))


def core_of(students: Sequence[Mapping[int, bool]]) -> list[int]:
    """The chapters that more than half as many have begun as have begun the commonest.

    A blank notebook that comes along in a workbook says nothing of what was set, unless all are.
    """
    counts = Counter(number for its in students for number in its if its[number])
    counts = counts or Counter(number for its in students for number in its)
    return sorted(number for number in counts if 2 * counts[number] > max(counts.values()))


def place(
    download: Download, term: Term, policies: Policies, name: str | None, add: bool | None
) -> Place:
    """Go by the name, if one was given, and otherwise by the chapters. In doubt, refuse."""
    is_told = name is not None or add is not None
    if name is None and (term.assignments or policies.declared):
        name = _name_by_chapters(download, term, policies, add)
    name = name and (policies.of(name).name or name.strip())
    earlier = (term.named(name) or renamed(name, term, policies, download)) if name else None
    if add and not earlier:
        there = ", ".join(a.name for a in term.assignments.values())
        advice = f"name one of {there} with --assignment" if there else "grade the class first"
        raise CardbookError(f"there is no assignment in {term.folder} to add this to; {advice}")
    adds = bool(earlier and (download.is_part_of(earlier) if add is None else add))
    if earlier and not (adds or is_told) and _is_other_work(download, earlier):
        raise CardbookError(
            f"{download.name} is {in_words(download.common)}, but the chapters that are set are "
            f"those of {earlier.name}, which it would replace; change them, or give --replace"
        )
    return Place(earlier, name or "", adds)


def _is_other_work(download: Download, earlier: Assignment) -> bool:
    """Whether last week's `chapters` has been left in place for this week's download."""
    if not download.settings.chapters or download.repeats(earlier):
        return False
    has_work = any(student.earned for student in earlier.students)
    return has_work and bool(download.common) and set(download.common).isdisjoint(download.core)


def in_words(numbers: Sequence[int]) -> str:
    """Chapters as a sentence names them, such as "chapters 1-3"."""
    return chapters_name(numbers).replace("-", " ", 1)


def _name_by_chapters(
    download: Download, term: Term, policies: Policies, add: bool | None
) -> str | None:
    """The one assignment that fits; None for a new one."""
    core, stored = download.core, list(term.assignments.values())
    declared = {p.name: [c.number for c in p.chapters or ()] for p in policies.declared}
    others = [a for a in stored if not policies.of(a.name).name]
    fits = [name for name, chapters in declared.items() if chapters == core]
    fits = fits or [a.name for a in others if core in (a.core, a.chapters)]
    if not download.settings.chapters:
        wider = [a for a in stored if set(core) <= set(a.chapters)]
        parts = [a.name for a in wider if add or (add is None and download.is_part_of(a))]
        if not fits or set(parts) & set(fits):  # a few files may be for any of them
            fits = parts or fits
        fits = fits or [name for name, its in declared.items() if core and set(core) <= set(its)]
    # The same files with more chapters, or fewer, are a correction and not a new assignment.
    nested = [a for a in others if set(core) <= set(a.chapters) or set(core) >= set(a.chapters)]
    fits = fits or [a.name for a in nested if download.repeats(a)]
    is_unknown = not core and not add and not any(download.repeats(a) for a in stored)
    if len(fits) > 1 or is_unknown or (declared and not fits):
        names = ", ".join(fits or [*declared, *(a.name for a in others)])
        found = f"is {in_words(core)}" if core else "has no known chapter"
        raise CardbookError(f"{download.name} {found}; name its --assignment: {names}, or another")
    return fits[0] if fits else None


def renamed(
    name: str, term: Term, policies: Policies, download: Download | None = None
) -> Assignment | None:
    """An assignment that was graded before the settings gave it this name.

    If the settings have two with its chapters, only its own download can tell which it is.
    """
    chapters = [chapter.number for chapter in policies.of(name).chapters or ()]
    found = [a for a in term.assignments.values() if chapters and chapters in (a.core, a.chapters)]
    found = [a for a in found if not policies.of(a.name).name]
    is_alone = sum(p.chapters == policies.of(name).chapters for p in policies.declared) == 1
    found = [a for a in found if is_alone or (download and download.repeats(a))]
    return found[0] if len(found) == 1 else None


def chapters_name(numbers: Sequence[int]) -> str:
    """A name for an assignment that has none.

    >>> chapters_name([3]), chapters_name([1, 2, 3, 7])
    ('chapter-3', 'chapters-1-3,7')
    """
    runs = [[n for _, n in run] for _, run in groupby(enumerate(numbers), lambda p: p[1] - p[0])]
    spans = ",".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)
    return f"chapter{'s' * (len(numbers) > 1)}-{spans}" if numbers else "unrecognised"


def new_assignment(name: str, others: Collection[Assignment]) -> Assignment:
    """An empty assignment, with a name and an id that no other has."""
    stem = re.sub(r"[^\w-]+", "_", name.casefold()).strip("_")[:40] or "assignment"
    stem += "_" * bool(re.fullmatch(r"con|prn|aux|nul|com\d|lpt\d", stem))  # Windows' devices
    return Assignment(_free(stem, (a.id for a in others)), _free(name, (a.name for a in others)))


def _free(name: str, taken: Iterable[str]) -> str:
    folded = {each.casefold() for each in taken}
    names = (f"{name}_{number}" if number > 1 else name for number in count(1))
    return next(each for each in names if each.casefold() not in folded)
