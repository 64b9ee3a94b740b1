"""What one marker does to a graded folder: give marks, change the rubric, and publish."""

import math
import uuid
from dataclasses import dataclass, field
from pathlib import Path

from cardbook.base.errors import CardbookError
from cardbook.grading.outputs import PUBLISHED, Published, publish
from cardbook.grading.store.assignments import Assignment, RubricItem, Student, digest
from cardbook.grading.store.folder import Term
from cardbook.grading.store.marks import Mark
from cardbook.grading.store.rubrics import rubric_change, rubric_of
from cardbook.grading.tables import figure
from cardbook.marking.weights import worth
from cardbook.review.piles import Pile

_WHY = "marked on the review page"
_MOST_FOR_AN_ITEM = 1000


@dataclass(frozen=True)
class Verdict:
    """A marker's whole mark on an answer. `seen` has the entries that they were shown."""

    seen: list[str]
    ticks: list[str] = field(default_factory=list)
    comment: str = ""
    points: str = ""
    withdrawn: bool = False


@dataclass(frozen=True)
class ItemChange:
    """A rubric item as a marker wants it. A new one has no `id`."""

    text: str
    points: str
    id: str = ""
    seen: list[str] = field(default_factory=list)
    remove: bool = False


@dataclass
class Desk:
    """One marker's sitting. `warnings` are those of the last time that they published."""

    term: Term
    who: str
    hide_names: bool = False
    warnings: list[str] = field(default_factory=list)

    def name(self, student: Student) -> str:
        """What to call a student on the page."""
        return f"Student {digest(student.key)[:5]}" if self.hide_names else student.name

    def mark(self, pile: Pile, answer_id: str, verdict: Verdict) -> list[str]:
        """Mark everyone who gave an answer. Returns the entries that the next change replaces."""
        assignment, key, answer = pile.assignment, pile.question.key, pile.answers[answer_id]
        rubric, seen = rubric_of(assignment, self.term.marks), set(verdict.seen)
        checked = {
            f"{result.chapter}.{result.exercise}": worth(result, assignment.weights).max_points
            for result in assignment.absent
        }
        # A written question with no rubric has no worth of its own to hold a slip against.
        most = checked.get(key, 0) + rubric.most(key)
        most = most or sum(checked.values()) + sum(map(rubric.most, rubric.items))
        entries = [
            Mark(
                assignment.id,
                student.key,
                key,
                self.who,
                _WHY,
                points=_number(verdict.points, most) or None,
                comment=verdict.comment.strip(),
                ticks=tuple(id for id in rubric.items.get(key, ()) if id in verdict.ticks),
                withdrawn=verdict.withdrawn,
                answer=answer.digest,
                supersedes=tuple(id for id in standing.ids if id in seen),
            )
            for student, standing in answer.students
        ]
        self.term.marks.add(entries)
        return [entry.id for entry in entries]

    def change_item(self, pile: Pile, change: ItemChange) -> str:
        """Add, change or remove a rubric item, for everyone. Returns its id."""
        text, id = " ".join(change.text.split()), change.id or uuid.uuid4().hex[:8]
        if not (text or change.remove):
            raise CardbookError("An item needs some words, which students will read.")
        points = 0 if change.remove else _number(change.points, _MOST_FOR_AN_ITEM)
        item, seen = RubricItem(pile.question.key, id, text, points), tuple(change.seen)
        why = "rubric changed on the review page"
        self.term.marks.add(
            [rubric_change(pile.assignment, item, self.who, why, seen, remove=change.remove)]
        )
        return id

    @property
    def is_behind(self) -> bool:
        """Whether a mark is newer than the sheets and the feedback, or those are unfinished."""
        path = self.term.store / PUBLISHED
        last = self.term.read(path, Published) if path.exists() else Published()
        if self.term.assignments.keys() - last.stamps.keys():
            return True
        written = path.stat().st_mtime_ns
        return any(p.stat().st_mtime_ns > written for p in self.term.marks.folder.glob("*.jsonl*"))

    def publish(self) -> None:
        """Carry the marks into grades.csv, the upload and the feedback."""
        self.warnings = publish(self.term.folder, self.who, _WHY)

    def home(self, assignment: Assignment) -> Path:
        """The folder that has an assignment's sheets and feedback."""
        folder = self.term.folder
        return folder / (
            "" if assignment.id == self.term.current else f"assignments/{assignment.id}"
        )


def _number(typed: str, most: float) -> float:
    try:
        number = float(typed.strip().replace(",", ".").replace("−", "-") or 0)
    except ValueError:
        number = math.nan
    if not abs(number) <= most:
        limits = f"between -{figure(most)} and {figure(most)}"
        raise CardbookError(f'The points must be a number {limits}, and "{typed}" is not.')
    return number
