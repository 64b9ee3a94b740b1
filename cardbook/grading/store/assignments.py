"""An assignment as it is stored: enough to score it without the submissions or the settings."""

import hashlib
from dataclasses import dataclass, field

from cardbook.marking.marker import Marked
from cardbook.results.exercises import ExerciseResult

NO_ANSWERS = "none"


def digest(*facts: object) -> str:
    """A short name for plain data."""
    return hashlib.sha256(ascii(facts).encode("ascii")).hexdigest()[:16]


def answer_digests(marked: Marked) -> dict[str, str]:
    """A digest of each answer that was given. Blank lines and trailing spaces play no part."""
    untried = {f"{r.chapter}.{r.exercise}" for r in marked.results if r.status == "not_attempted"}
    return {
        key: digest([line.rstrip() for line in text.splitlines() if line.strip()])
        for key, text in (marked.answers | marked.written).items()
        if key not in untried
    }


@dataclass(frozen=True)
class RubricItem:
    """Something that a marker can tick. With negative `points` it is a deduction."""

    question: str
    id: str
    text: str
    points: float


@dataclass(frozen=True)
class Question:
    """An exercise, or a question that is answered in prose. Its `key` is like "1.Card"."""

    key: str
    title: str
    written: bool = False
    prompt: str = ""

    @property
    def chapter(self) -> int:
        """The number of its chapter."""
        return int(self.key.partition(".")[0])


@dataclass(frozen=True)
class Late:
    """Who is late, and what it costs. Times are local, in ISO form; costs are shares."""

    penalty: float = 0
    per_day: float = 0
    grace_minutes: float = 0
    due: str = ""
    students: tuple[str, ...] = ()
    excused: tuple[str, ...] = ()
    extensions: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Stamp:
    """Whether a file is late, and when it came. A guess is that of the file that it replaced."""

    late: bool = False
    time: str = ""
    is_guess: bool = False


@dataclass
class Student:
    """One student's part in one assignment. Their results are in a file of their own, `work`."""

    key: str
    """What marks call them: their id or else their name, as it first was."""
    name: str
    id: str = ""
    status: str = "missing"
    reason: str = "nothing was handed in"
    work: str = ""
    earned: dict[int, float] = field(default_factory=dict)
    """The checks' points, after weights, for each chapter that they handed in."""
    answers: dict[str, str] = field(default_factory=dict)
    """The digest of each answer, by question. The same answers have the same digest."""
    late: bool = False
    """Whether the course system says so."""
    handed_in: str = ""
    stamps: dict[str, Stamp] = field(default_factory=dict)
    """The same two, for each chapter."""
    extension: str = ""
    """Their own due time, if the course system's sheet gives one."""
    address: str = ""
    """Where their page goes in feedback.zip."""
    owner: str = ""
    """For a name that came from a file, such as "pat_01_card": whose it is from week to week."""
    group: str = ""
    doubt: str = ""
    """Why, though they have no files, they are not to be given 0."""
    flags: list[str] = field(default_factory=list)
    listed: bool = True
    """Whether the last download or sheet had them. If not, only their marks keep them here."""
    handed: str = ""
    """A digest of the files that were checked."""
    added_over: list[str] | None = None
    """For work that was added on its own: `handed` of each submission that it replaced."""
    replaced: dict[str, list[str]] = field(default_factory=dict)
    """For each chapter whose file was added, a digest of each version that it replaced."""
    checks: str = ""
    """A digest of the chapters and private checks that their work was given."""
    older_checks: dict[str, str] = field(default_factory=dict)
    """If their chapters were not all given the same: that digest, for each chapter."""

    @property
    def version(self) -> str:
        """A digest of all their answers, which a mark on the whole assignment records."""
        if self.work and not self.handed and self.status != "missing":
            return ""  # format 1 did not keep the answers
        return digest(sorted(self.answers.items())) if self.answers else NO_ANSWERS


@dataclass(frozen=True)
class Match:
    """Two students, by key, whose work is unusually alike; or one whose work is like the reference.

    `answers` are those that are alike, weightiest first, each with how many others share as much.
    """

    students: tuple[str, ...]
    weight: int = 0
    answers: dict[str, int] = field(default_factory=dict)


@dataclass
class Assignment:
    """What was set, by which rules, and who handed in what.

    Marks name it by `id`, which never changes and is safe as a folder's name. `name` is what
    people call it: the same, until the settings give it another.
    """

    id: str
    name: str
    titles: dict[int, str] = field(default_factory=dict)
    """The title of each chapter that counts, by number."""
    core: list[int] = field(default_factory=list)
    """The chapters by which its next download is known: those that are not a few students'."""
    system: str = "plain"
    source: str = ""
    """The name of the last whole download."""
    students: list[Student] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)
    absent: list[ExerciseResult] = field(default_factory=list)
    """The results of a student who hands in nothing."""
    weights: dict[str, float] = field(default_factory=dict)
    late: Late = field(default_factory=Late)
    missing: str = ""
    """The settings' grade for no work: "zero", or else a blank."""
    missing_asked: str = ""
    """The same from the command line, which comes first."""
    rubric: list[RubricItem] = field(default_factory=list)
    """The rubric as the settings have it. `rubrics.rubric_of` adds the markers' changes."""
    settings: str = ""
    """The name of the settings file, if there was one."""
    declared: bool = False
    """Whether that file has an [[assignment]] for it."""
    checks: str = ""
    protection: str = ""
    matches: list[Match] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    @property
    def chapters(self) -> list[int]:
        """The numbers of its chapters."""
        return sorted(self.titles)

    def results(self, marked: Marked) -> list[ExerciseResult]:
        """A result for every exercise that was set, whether it was handed in or not."""
        found = {(result.chapter, result.exercise): result for result in marked.results}
        return [found.get((blank.chapter, blank.exercise), blank) for blank in self.absent]
