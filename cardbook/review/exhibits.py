"""What the marking page shows of an answer, and of its question's rubric and progress."""

import re
from dataclasses import dataclass
from typing import Any

from cardbook.charts import Chart
from cardbook.diagrams import source_diagram
from cardbook.grading.store.assignments import RubricItem
from cardbook.grading.store.marks import Mark
from cardbook.grading.store.rubrics import rubric_of
from cardbook.grading.tables import figure
from cardbook.results.exercises import ExerciseResult
from cardbook.review.desk import Desk
from cardbook.review.piles import Answer, Pile

_CLASS = re.compile(r"^class\s+(\w+)", re.MULTILINE)
_NAMED = 5


@dataclass(frozen=True)
class Exhibit:
    """One student's answer. Beside prose stands the `code` of its chapter, which it may discuss."""

    prose: str
    code: list[tuple[str, ExerciseResult]]
    diagram: Chart | None


def exhibit(desk: Desk, pile: Pile, answer: Answer) -> Exhibit:
    """The work of the first student who gave an answer."""
    student, question = answer.students[0][0], pile.question
    marked, code = desk.term.work(student), []
    for result in pile.assignment.results(marked):
        key = f"{result.chapter}.{result.exercise}"
        is_beside = question.written and result.chapter == question.chapter
        if key in student.answers and (key == question.key or is_beside):
            code.append((marked.answers.get(key, ""), result))
    set_names = {each.title for each in pile.assignment.questions}
    designs = [source for source, _ in code if set(_CLASS.findall(source)) - set_names]
    diagram = source_diagram(max(designs, key=len)) if designs else None
    return Exhibit(marked.written.get(question.key, ""), code, diagram)


def answer_facts(desk: Desk, answer: Answer) -> dict[str, Any]:
    """Whose an answer is, and the marks that stand on it."""
    names = [desk.name(student) for student, _ in answer.students[:_NAMED]]
    return {
        "id": answer.id,
        "names": names,
        "students": len(answer.students),
        "state": answer.state,
        "marks": [_mark_facts(mark) for mark in answer.marks],
        "seen": answer.seen,
    }


def pile_facts(desk: Desk, pile: Pile) -> dict[str, Any]:
    """The state of every answer, the rubric, and the comments that can be used again."""
    rubric, key, ticks = (
        rubric_of(pile.assignment, desk.term.marks),
        pile.question.key,
        pile.ticks(),
    )
    items = [
        _item_facts(item)
        | {
            "id": id,
            "students": ticks[id],
            "seen": rubric.seen.get((key, id), ()),
            "wishes": [
                {"who": who} | _item_facts(wish)
                for who, wish in rubric.conflicts.get((key, id), ())
            ],
        }
        for id, item in rubric.items.get(key, {}).items()
    ]
    return {
        "answers": [{"id": answer.id, "state": answer.state} for answer in pile.answers.values()],
        "rubric": items,
        "comments": pile.comments(),
        "behind": desk.is_behind,
        "faults": desk.term.marks.faults,
    }


def _item_facts(item: RubricItem | None) -> dict[str, Any]:
    return {"text": item.text, "points": item.points} if item else {"remove": True}


def _mark_facts(mark: Mark) -> dict[str, Any]:
    given = {name: getattr(mark, name) for name in ("who", "when", "ticks", "comment", "withdrawn")}
    return given | {"points": figure(mark.points or None)}
