"""results.json: all of one assignment, for programs. It is written a student at a time."""

import json
from collections.abc import Iterable, Iterator, Sequence

from cardbook.grading.scores import Score
from cardbook.grading.store.assignments import Assignment
from cardbook.grading.store.rubrics import Rubric
from cardbook.grading.tables import tidy
from cardbook.marking.marker import Marked
from cardbook.rendering.report import exercise_json
from cardbook.results.exercises import ExerciseResult

FORMAT = 1


def results_json(assignment: Assignment, students: Iterable[dict[str, object]]) -> Iterator[str]:
    """The file's text, in parts."""
    head = {"format": FORMAT, "assignment": assignment.name, "chapters": assignment.chapters}
    yield json.dumps(head | {"protection": assignment.protection})[:-1] + ', "students": ['
    for number, student in enumerate(students):
        yield ("," if number else "") + "\n" + json.dumps(student, ensure_ascii=False)
    yield "\n]}\n"


def student_json(
    score: Score, marked: Marked, results: Sequence[ExerciseResult], rubric: Rubric
) -> dict[str, object]:
    """One student."""
    student = score.student
    shown = [r for r in results if student.status == "graded" or str(r.chapter) in marked.files]
    marks = [mark for item in score.marks if item[0].isdigit() and (mark := score.mark(item))]
    return {
        "student": student.name,
        "id": student.id,
        "status": student.status,
        "reason": student.reason,
        "points": score.points,
        "max_points": score.max_points,
        "late": score.late,
        "days_late": None if score.days_late is None else tidy(score.days_late),
        "penalty": score.penalty,
        "adjustment": score.number("adjustment"),
        "override": score.number("override"),
        "comment": score.comment,
        "queries": [query.text for query in score.queries],
        "flags": student.flags,
        "files": marked.files,
        "feedback": f"feedback/{score.page}",
        "notes": marked.notes + [text for _, text in marked.faults],
        "written": marked.written,
        "rubric": {
            mark.item: {
                "points": tidy(rubric.points(mark)),
                "max_points": tidy(rubric.most(mark.item)),
                "items": [item.id for item in rubric.ticked(mark)],
                "comment": mark.comment,
            }
            for mark in marks
        },
        "exercises": [exercise_json(result) for result in shown],
    }
