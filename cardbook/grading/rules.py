"""Copying into a stored assignment what was set, and the settings that it is scored by."""

from collections.abc import Sequence
from dataclasses import replace

from cardbook.course.chapters import Chapter
from cardbook.grading.enrolment import earned
from cardbook.grading.policy import Policy
from cardbook.grading.store.assignments import Assignment, Question, digest
from cardbook.grading.store.folder import Term
from cardbook.isolation.sandbox import protection
from cardbook.marking.marker import Marked, Marker
from cardbook.marking.settings import PRIVATE, Settings


def describe(assignment: Assignment, chapters: Sequence[Chapter], marker: Marker) -> None:
    """Store what was set, so that nobody needs the chapters in order to mark it."""
    assignment.titles = {chapter.number: chapter.lesson.title for chapter in chapters}
    most = {(r.chapter, r.exercise): r.max_points for r in assignment.absent}
    assignment.absent = marker.results_for(Marked(), chapters)
    assignment.checks, assignment.protection = _checks(assignment, marker.settings), protection()
    if most == {(r.chapter, r.exercise): r.max_points for r in assignment.absent}:
        for student in assignment.students:  # format 1 did not say what they were checked with
            student.checks = student.checks or assignment.checks
    assignment.questions = []
    for chapter in chapters:
        number, written = chapter.number, chapter.lesson.questions.values()
        assignment.questions += [Question(f"{number}.{name}", name) for name in chapter.exercises]
        assignment.questions += [
            Question(f"{number}.{q.id}", q.title, True, q.prompt) for q in written
        ]


def _checks(assignment: Assignment, settings: Settings) -> str:
    private = [(check.chapter.number, check.source, check.points) for check in settings.private]
    own = [c for c in settings.book.chapters if c.folder in settings.book.extra]
    private = [each for each in private if each[0] in assignment.titles]
    editions = [_edition(chapter) for chapter in own if chapter.number in assignment.titles]
    return digest(assignment.chapters, private, *editions)


def _edition(chapter: Chapter) -> str:
    """What decides the marks in an instructor's chapter: its code, and not its prose."""
    code = [path.read_bytes().split() for path in sorted(chapter.folder.glob("*.py"))]
    return digest(code, [statement.source for statement in chapter.lesson.given])


def apply(assignment: Assignment, policy: Policy, settings: Settings) -> None:
    """Give it the weights, late rules and rubric."""
    assignment.weights, assignment.late = dict(settings.weights), policy.late
    asked = {question.key for question in assignment.questions}
    assignment.rubric = [item for item in policy.rubric if item.question in asked]
    assignment.settings = settings.path.name if settings.path else ""
    assignment.declared, assignment.missing = bool(policy.name), policy.missing


def apply_to_stored(
    term: Term, assignment: Assignment, policy: Policy, settings: Settings
) -> list[str]:
    """Apply the settings that need no submissions. Returns a warning if others have changed."""
    numbers = [chapter.number for chapter in policy.chapters or settings.chapters or ()]
    advice = f"grade the download of {assignment.name} again to apply them"
    if not assignment.checks or numbers not in ([], assignment.chapters):
        return [f"The settings were left aside; {advice}."]
    weights = assignment.weights
    apply(assignment, policy, settings)
    for student in assignment.students if weights != assignment.weights else ():
        student.earned = earned(assignment, term.work(student))
    is_same = assignment.checks == _checks(assignment, settings)
    return [] if is_same else [f"Your chapters or {PRIVATE} have changed; {advice}."]


def would_change(assignment: Assignment, policy: Policy, settings: Settings) -> bool:
    """Whether the settings would score it otherwise than it has been."""
    apply(other := replace(assignment), policy, settings)
    return other != assignment


def rename(assignment: Assignment, name: str) -> str:
    """Give it another name. Returns what to say of that."""
    old, assignment.name = assignment.name, name
    return f"{old} is now called {name}, and keeps its hand marks."


def is_newest(assignment: Assignment, term: Term) -> bool:
    """Settings outside any [[assignment]] are this week's, and do not reach back."""
    return assignment.id == next(reversed(term.assignments), assignment.id)
