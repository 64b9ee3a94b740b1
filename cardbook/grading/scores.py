"""From the checks' points and the hand marks to a student's grade, or to why it must be blank."""

from dataclasses import dataclass, field

from cardbook.grading.lateness import has_time_left, lateness
from cardbook.grading.store.assignments import NO_ANSWERS, Assignment, Student
from cardbook.grading.store.marks import Mark, Marks, Standing
from cardbook.grading.store.rubrics import Rubric, rubric_of
from cardbook.grading.tables import figure, tidy
from cardbook.marking.weights import worth

OWN_COLUMN = "column "
"""What starts the item of a value in a column that the instructor added to grades.csv."""


@dataclass(frozen=True)
class Query:
    """Something to settle. If it `holds`, the grade is blank until then.

    `item` is the hand mark that the instructor can confirm, if that would settle it.
    """

    text: str
    holds: bool = True
    item: str = ""


@dataclass
class Score:
    """One student's line in the gradebook. `points` is None, never 0, for what was not graded."""

    student: Student
    marks: dict[str, Standing]
    max_points: float
    max_by_chapter: dict[int, float]
    points: float | None = None
    by_chapter: dict[int, float] = field(default_factory=dict)
    late: bool = False
    days_late: float | None = None
    penalty: float = 0
    queries: list[Query] = field(default_factory=list)
    page: str = ""

    def mark(self, item: str) -> Mark | None:
        """The hand mark that counts for an item."""
        return self.marks[item].mark if item in self.marks else None

    def number(self, item: str) -> float | None:
        """What was typed for an item such as "override"."""
        return tidy(mark.points) if (mark := self.mark(item)) and mark.points is not None else None

    @property
    def comment(self) -> str:
        """The instructor's comment on the whole."""
        return mark.comment if (mark := self.mark("comment")) else ""

    @property
    def is_held(self) -> bool:
        """Whether the grade waits for the instructor."""
        return any(query.holds for query in self.queries)

    @property
    def remark(self) -> str:
        """A few words for the student."""
        reason = "it is waiting for your instructor" if self.is_held else self.student.reason
        total = f"{figure(self.points)} of {figure(self.max_points)} points."
        late = (
            f"Late penalty: {figure(self.penalty)}."
            if self.penalty and self.number("override") is None
            else ""
        )
        outcome = [f"Not graded: {reason}."] if self.points is None else [total, late]
        return " ".join(filter(None, [*outcome, self.comment]))


def scores_of(assignment: Assignment, marks: Marks) -> list[Score]:
    """A score for everyone who is in the class, or has hand marks."""
    rubric, most = rubric_of(assignment, marks), dict.fromkeys(assignment.chapters, 0.0)
    for result in assignment.absent:
        most[result.chapter] += worth(result, assignment.weights).max_points
    for question in assignment.questions:
        most[question.chapter] += rubric.most(question.key)
    scores = []
    for student in assignment.students:
        standing = marks.of(assignment.id, student.key)
        if student.listed or any(s.mark or s.conflict for s in standing.values()):
            scores.append(score := Score(student, standing, tidy(sum(most.values())), most))
            _add_up(score, assignment, rubric)
    return scores


def shown(mark: Mark) -> str:
    """A mark's value in a few words."""
    parts = [figure(mark.points), ", ".join(mark.ticks), mark.comment]
    return "nothing" if mark.withdrawn else " ".join(filter(None, parts)) or "no item"


def _add_up(score: Score, assignment: Assignment, rubric: Rubric) -> None:
    student, is_set = score.student, score.number("override") is not None
    for item in score.marks:
        if not item[0].isdigit():
            _query_typed(score, item)
    typed = {n: p for n in assignment.chapters if (p := score.number(f"chapter_{n}")) is not None}
    waits: list[Query] = []
    by_hand = _by_hand(score, assignment, rubric, set(typed), waits)
    if student.status == "graded":
        score.by_chapter = {n: student.earned.get(n, 0) + by_hand[n] for n in assignment.chapters}
    elif typed:
        score.by_chapter = {n: points + by_hand[n] for n, points in student.earned.items()}
    score.by_chapter |= typed
    lacking = [f"chapter_{n}" for n in assignment.chapters if n not in score.by_chapter]
    if typed and lacking:
        waits.append(Query(f"has no mark for {', '.join(lacking)}; type that too"))
    if student.earned and student.checks != assignment.checks:
        advice = "grade the download again" + ", and add their file again" * bool(student.replaced)
        waits.append(Query(f"was graded with other chapters or checks; {advice}"))
    timing = lateness(student, assignment.late, score.mark("late"))
    score.late, score.days_late = timing.late, timing.days
    adjustment = score.number("adjustment") or 0
    if score.by_chapter and not lacking:
        if timing.doubt:
            waits.append(Query(f"{timing.doubt}; type days_late, or 0 if on time"))
        earned = max(0, sum(score.by_chapter.values()))
        score.penalty = tidy(earned * timing.share(assignment.late))
        score.points = tidy(max(0, earned * (1 - timing.share(assignment.late)) + adjustment))
    elif (assignment.missing_asked or assignment.missing) == "zero" and student.status == "missing":
        is_due = not (student.doubt or has_time_left(student, assignment.late))
        score.points = tidy(max(0, adjustment)) if is_due else None
    if is_set:
        score.points = score.number("override")
        beside = ["adjustment"] * bool(adjustment) + [f"chapter_{n}" for n in typed]
        if beside:
            text = f"the override is the whole mark, so {' and '.join(beside)} changes nothing"
            score.queries.append(Query(f"{text}; delete one", holds=False))
    else:
        score.queries += dict.fromkeys(waits)
        if adjustment and score.points is None and not waits:
            text = "has no mark for the adjustment to be added to; type an override"
            score.queries.append(Query(text, holds=False))
    if score.mark("late") and timing.late and not (timing.share(assignment.late) or timing.doubt):
        score.queries.append(Query("is late, but the settings have no late penalty", holds=False))
    if score.is_held:
        score.points = None


def _by_hand(
    score: Score, assignment: Assignment, rubric: Rubric, settled: set[int], waits: list[Query]
) -> dict[int, float]:
    """The rubric's points for each chapter. `waits` gains what keeps them from being final."""
    points, unmarked = dict.fromkeys(assignment.chapters, 0.0), []
    for question in assignment.questions:
        key, answer = question.key, score.student.answers.get(question.key, "")
        if question.chapter in settled or not (key in score.marks or key in rubric.items):
            continue
        standing = score.marks.get(key, Standing())
        if standing.conflict:
            waits.append(Query(f"{_dispute(key, standing)}; settle it in cardbook review"))
        elif mark := standing.mark:
            points[question.chapter] += rubric.points(mark)
            if standing.is_stale(answer):
                text = f"{key} has changed since it was marked, and needs another look"
                counts = bool(rubric.points(mark) or rubric.most(key))
                waits.append(Query(text, holds=counts))
            known = {*rubric.items.get(key, ()), *(id for q, id in rubric.removed if q == key)}
            if lost := ", ".join(sorted(set(mark.ticks) - known)):
                waits.append(Query(f"{key} was given {lost}, which the rubric no longer has"))
        elif rubric.most(key) and score.student.earned and not score.student.version:
            waits.append(Query("has no stored answers to mark; grade the download again"))
        elif answer and rubric.most(key):
            unmarked.append(key)
        if score.student.earned and any(q == key for q, _ in rubric.conflicts):
            waits.append(Query(f"markers disagree on the rubric of {key}; see cardbook review"))
    if unmarked:
        waits.append(Query(f"{', '.join(unmarked)} still to be marked, with cardbook review"))
    return points


def _query_typed(score: Score, item: str) -> None:
    """Ask about a value from grades.csv that is disputed, unlikely, or was for other work."""
    standing, version = score.marks[item], score.student.version
    is_text = item in ("comment", "why") or item.startswith(OWN_COLUMN)
    if standing.conflict:
        text = f"{_dispute(item.removeprefix(OWN_COLUMN), standing)}; type the one that counts"
        score.queries.append(Query(text, holds=not is_text))
    if not (mark := standing.mark) or (is_text and item != "comment"):
        return
    most, doubts = most_for(score, item), []
    given = "the comment" if is_text else f"{item} {shown(mark)}"
    if mark.points is not None and not any(entry.confirmed for entry in standing.entries):
        if most is not None and not 0 <= mark.points <= most:
            doubts.append((f"{given} is not between 0 and {figure(most)}", True))
        elif item == "adjustment" and abs(mark.points) > score.max_points:
            doubts.append((f"{given} is more than all {figure(score.max_points)} points", True))
    if most is not None and all(entry.out_of not in (None, most) for entry in standing.entries):
        doubts.append((f"{given} was out of {figure(mark.out_of)}, not {figure(most)}", True))
    if mark.answer and version not in ("", NO_ANSWERS) and standing.is_stale(version):
        hides_work = most is not None and mark.answer == NO_ANSWERS
        doubts.append((f"{given} is older than the work that was graded", hides_work))
    for text, holds in doubts:
        score.queries.append(
            Query(f"{text}; change it, or type ok in the query column", holds, item)
        )


def most_for(score: Score, item: str) -> float | None:
    """The maximum, for an item that replaces the checks' points."""
    maxima = {f"chapter_{n}": tidy(most) for n, most in score.max_by_chapter.items()}
    return (maxima | {"override": score.max_points}).get(item)


def _dispute(item: str, standing: Standing) -> str:
    return f"for {item}, " + " but ".join(f"{e.who} gave {shown(e)}" for e in standing.entries)
