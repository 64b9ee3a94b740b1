"""One question across the class, as a pile of distinct answers in a stable shuffled order."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from cardbook.grading.store.assignments import Assignment, Question, Student, digest
from cardbook.grading.store.marks import Mark, Marks, Standing

State = Literal["unmarked", "marked", "stale", "conflict"]


@dataclass
class Answer:
    """An answer, with everyone who gave it. It is marked once for them all.

    Its `digest` is empty for students who have a mark, and whose latest file has no answer.
    """

    id: str
    digest: str
    students: list[tuple[Student, Standing]] = field(default_factory=list)

    @cached_property
    def marks(self) -> list[Mark]:
        """The marks that differ. One that was for an earlier answer yields to one for this."""
        current, earlier = list[Mark](), list[Mark]()
        for _, standing in self.students:
            if standing.conflict or standing.mark:
                (earlier if standing.is_stale(self.digest) else current).extend(standing.entries)
        return list({mark.value: mark for mark in current or earlier}.values())

    @cached_property
    def state(self) -> State:
        """It is "marked" only when all of its students have the same mark, for this answer."""
        if len(self.marks) > 1:
            return "conflict"
        if any(standing.is_stale(self.digest) for _, standing in self.students):
            return "stale"
        return "marked" if all(standing.mark for _, standing in self.students) else "unmarked"

    @property
    def seen(self) -> list[str]:
        """The entries that a marker replaces, if this is what they were shown."""
        return [id for _, standing in self.students for id in standing.ids]


class Pile:
    """The answers to a question. The order is the same for every marker, and on every day."""

    def __init__(self, assignment: Assignment, question: Question, marks: Marks) -> None:
        self.assignment, self.question = assignment, question
        found: dict[str, Answer] = {}
        for student in assignment.students:
            given = student.answers.get(question.key, "")
            standing = marks.standing(assignment.id, student.key, question.key)
            if given or standing.mark or standing.conflict:
                if given not in found:
                    found[given] = Answer(digest(assignment.id, question.key, given), given)
                found[given].students.append((student, standing))
        self.answers = {each.id: each for each in sorted(found.values(), key=lambda a: a.id)}

    def count(self, state: State) -> int:
        """How many of the answers are in a state."""
        return sum(answer.state == state for answer in self.answers.values())

    @property
    def students(self) -> int:
        """How many students the answers come from."""
        return sum(len(answer.students) for answer in self.answers.values())

    def comments(self) -> list[str]:
        """Each line of the comments that stand, commonest first."""
        marks = (mark for answer in self.answers.values() for mark in answer.marks)
        lines = Counter(line.strip() for mark in marks for line in mark.comment.splitlines())
        return [line for line, _ in lines.most_common() if line]

    def ticks(self) -> Counter[str]:
        """How many students have each rubric item."""
        marks = (s.mark for answer in self.answers.values() for _, s in answer.students)
        return Counter(id for mark in marks if mark for id in mark.ticks)
