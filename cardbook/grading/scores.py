"""From step results to a student's mark: weights, the late penalty, and the instructor's word."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from cardbook.grading.intake import Submission
from cardbook.grading.tables import figure
from cardbook.marking.settings import Settings
from cardbook.results.exercises import ExerciseResult


@dataclass(frozen=True)
class Manual:
    """What the instructor typed into grades.csv."""

    adjustment: float | None = None
    override: float | None = None
    comment: str = ""


@dataclass
class Score:
    """One student's line in the gradebook. `points` is None, never 0, for what was not graded."""

    student: str
    id: str
    status: str
    reason: str
    points: float | None
    max_points: float
    by_chapter: dict[int, float]
    late: bool
    penalty: float
    manual: Manual
    flags: list[str] = field(default_factory=list)
    page: str = ""

    @property
    def remark(self) -> str:
        """A few words for the student."""
        total = f"{figure(self.points)} of {figure(self.max_points)} points."
        late = f"Late penalty: {figure(self.penalty)}." if self.penalty else ""
        outcome = f"Not graded: {self.reason}." if self.points is None else total
        return " ".join(filter(None, [outcome, late, self.manual.comment]))


def is_late(submission: Submission, settings: Settings) -> bool:
    """Whether the course system, the time of handing in, or the settings say so."""
    late, names = settings.late, {submission.student, submission.id}
    overdue = late.due and submission.handed_in and submission.handed_in > late.due
    called_late = submission.late or overdue or names & set(late.students)
    return bool(called_late) and not names & set(late.excused)


def score_of(
    submission: Submission,
    status: tuple[str, str],
    results: Sequence[ExerciseResult],
    settings: Settings,
    manual: Manual,
) -> Score:
    """Weigh the points, take off the penalty, and then apply what the instructor typed."""
    by_chapter, most = dict[int, float](), 0.0
    for result in results:
        weight = settings.weight(result.chapter, result.exercise)
        by_chapter[result.chapter] = by_chapter.get(result.chapter, 0) + weight * result.points
        most += weight * result.max_points
    earned, late, graded = sum(by_chapter.values()), is_late(submission, settings), not status[1]
    penalty = earned * settings.late.penalty if late and graded else 0
    points = max(0, earned - penalty + (manual.adjustment or 0)) if graded else None
    points = points if manual.override is None else manual.override
    return Score(
        submission.student,
        submission.id,
        *status,
        points=None if points is None else tidy(points),
        max_points=tidy(most),
        by_chapter=by_chapter,
        late=late,
        penalty=tidy(penalty),
        manual=manual,
    )


def tidy(number: float) -> float:
    """Rounded to hundredths, and an int if it is whole."""
    rounded = round(number, 2)
    return int(rounded) if rounded == int(rounded) else rounded
