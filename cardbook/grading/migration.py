"""Opening a graded folder. One of format 1, which had no store, becomes one assignment."""

import json
import re
import shutil
from dataclasses import replace
from pathlib import Path
from typing import Any

from cardbook.base.errors import CardbookError
from cardbook.base.files import write_whole
from cardbook.base.text import read_text
from cardbook.course.book import Book
from cardbook.grading import gradebook
from cardbook.grading.edits import read_gradebook
from cardbook.grading.enrolment import earned
from cardbook.grading.kept_sheets import keep_sheet
from cardbook.grading.outputs import PUBLISHED, Published
from cardbook.grading.placing import chapters_name, new_assignment
from cardbook.grading.returns import UPLOAD_NAMES
from cardbook.grading.scores import scores_of
from cardbook.grading.seating import read_sheet
from cardbook.grading.store.assignments import Assignment, Late, Question, Student, digest
from cardbook.grading.store.folder import Term, locked
from cardbook.grading.store.marks import Mark
from cardbook.grading.tables import from_text
from cardbook.marking.marker import Marked
from cardbook.marking.settings import Settings
from cardbook.marking.weights import worth
from cardbook.results.codec import to_json
from cardbook.results.exercises import ExerciseResult, Failure, StepResult

_COPIED = ("grades.csv", "results.json", "report.html", *UPLOAD_NAMES)


def open_term(folder: Path, settings: Settings | None = None) -> Term:
    """A folder that `cardbook grade` has written, in any release."""
    if not any((folder / name).exists() for name in ("store/term.json", gradebook.NAME)):
        raise CardbookError(f"{folder}: nothing has been graded here; give the --out of a run")
    if (term := Term(folder)).assignments:
        return term
    with locked(folder):
        return migrated(folder, settings or Settings(Book()))


def migrated(folder: Path, settings: Settings) -> Term:
    """The term of a locked folder, which may be new. A kill part way through does no harm."""
    term, results = Term(folder), folder / "results.json"
    if term.assignments or not (folder / gradebook.NAME).exists():
        return term
    _, columns = read_gradebook(folder / gradebook.NAME)
    if "row" in columns:
        raise CardbookError(f"{term.store} is gone; restore it, or use another --out")
    numbers = [int(found[1]) for c in columns if (found := re.fullmatch(r"chapter_(\d+)", c))]
    try:
        old = json.loads(read_text(results)) if results.exists() else {}
        numbers = old.get("chapters", numbers)
        assignment = new_assignment(chapters_name(numbers), [])
        titles = {chapter.number: chapter.lesson.title for chapter in settings.book.chapters}
        assignment.titles = {n: titles.get(n, f"Chapter {n}") for n in numbers}
        assignment.core, assignment.protection = numbers, old.get("protection", "")
        marks, is_exact = _enrol(term, assignment, old.get("students", []), settings)
    except (ValueError, KeyError, TypeError, AttributeError):
        raise CardbookError(f"{results}: it is not cardbook's, or is damaged; move it") from None
    _keep_copies(folder, term.store / "format-1")
    term.marks.add(marks)
    edition = _as_written(term, assignment, is_exact)
    published = Published(assignment.id, {assignment.id: edition.keep(term)})
    for path in (folder / name for name in UPLOAD_NAMES if (folder / name).exists()):
        published.tables[path.name] = digest(path.read_bytes())
        _keep_sheet(term, assignment, path)
    write_whole(term.store / PUBLISHED, to_json(published))
    term.save(assignment, current=True)
    return term


def _keep_copies(folder: Path, copies: Path) -> None:
    for path in [*(folder / name for name in _COPIED), *folder.glob("feedback/*.html")]:
        if path.is_file():
            (copy := copies / path.relative_to(folder)).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, copy)


def _keep_sheet(term: Term, assignment: Assignment, path: Path) -> None:
    """The filled sheet serves as the sheet, if there is no doubt about its column."""
    try:
        sheet = read_sheet(path, None)
    except CardbookError:
        kept = term.store / "format-1" / path.name
        assignment.warnings.append(
            f"The sheet is now {kept}. To fill it again, regrade with --sheet."
        )
    else:
        assignment.system = sheet.system
        keep_sheet(term, assignment, sheet)


def _enrol(
    term: Term, assignment: Assignment, students: list[dict[str, Any]], settings: Settings
) -> tuple[list[Mark], bool]:
    """Read results.json. Returns its hand marks, and whether its weights were found."""
    works = [[_result(each) for each in old["exercises"]] for old in students]
    for result in max(works, key=len, default=[]):
        steps = tuple(replace(step, state="not_run", failure=None) for step in result.steps)
        assignment.absent.append(
            ExerciseResult(result.chapter, result.exercise, "not_attempted", steps)
        )
        assignment.questions.append(
            Question(f"{result.chapter}.{result.exercise}", result.exercise)
        )
    most = students[0]["max_points"] if students else 0
    marks, shares = [], {0.0: 0.0}
    is_exact = _find_weights(assignment, most, settings)
    for old, results in zip(students, works, strict=True):
        student = Student(old["id"] or old["student"], old["student"], old["id"], old["status"])
        student.reason, student.late, student.flags = old["reason"], old["late"], old["flags"]
        marked = Marked(results, old["files"], old["notes"])
        marked.faults = [(student.status, student.reason)] if student.reason else []
        marked.notes = [note for note in marked.notes if note != student.reason]
        student.work, student.earned = term.keep_work(marked), earned(assignment, marked)
        if not is_exact and old["points"] is not None and old["override"] is None:
            _scale(student, old["points"] + old["penalty"] - (old["adjustment"] or 0))
        if student.late and (total := sum(student.earned.values())):
            shares[total] = old["penalty"] / total
        assignment.students.append(student)
        for item in ("adjustment", "override", "comment"):
            if old[item] not in (None, ""):
                mark = Mark(assignment.id, student.key, item, "unknown", "typed before format 2")
                value = {"comment" if item == "comment" else "points": old[item]}
                out_of = most if item == "override" else None
                marks.append(replace(mark, id=digest(student.key, item), out_of=out_of, **value))
    assignment.late = Late(penalty=round(shares[max(shares)], 3))
    if assignment.weights or assignment.late.penalty:
        assignment.settings = "a settings file"
    return marks, is_exact


def _find_weights(assignment: Assignment, most: float, settings: Settings) -> bool:
    """Format 1 did not keep the weights. Returns whether the ones that give `most` were found."""
    for weights in (dict(settings.weights), {}):
        assignment.weights = weights
        total = sum(worth(result, weights).max_points for result in assignment.absent)
        if abs(total - most) < 0.01:
            return True
    assignment.weights = {str(n): most / total for n in assignment.chapters if total}
    return False


def _scale(student: Student, total: float) -> None:
    if before := sum(student.earned.values()):
        student.earned = {n: points * total / before for n, points in student.earned.items()}


def _result(old: dict[str, Any]) -> ExerciseResult:
    """An exercise of results.json, where each failure is one message, under its step's title."""
    steps, messages, causes = [], list(old["messages"]), list(old["causes"])
    for step in old["steps"]:
        failure = None
        if step["state"] == "failed" and messages and messages[0].startswith(step["title"]):
            text = messages.pop(0).removeprefix(step["title"]).strip("\n")
            failure = Failure(
                setup=text, cause=causes.pop(0) if len(causes) > len(messages) else ""
            )
        steps.append(
            StepResult(step["id"], step["title"], step["max_points"], step["state"], failure)
        )
    obstacle = None
    if messages and all(step.state == "not_run" for step in steps):
        obstacle = Failure(explanation=messages.pop(0), cause=causes[0] if causes else "")
    return ExerciseResult(
        old["chapter"], old["exercise"], old["status"], tuple(steps), obstacle, tuple(messages)
    )


def _as_written(term: Term, assignment: Assignment, is_exact: bool) -> gradebook.Edition:
    """grades.csv as format 1 wrote it, so that what has been typed since can be told."""
    edition = gradebook.edition_of(assignment, scores_of(assignment, term.marks))
    if not is_exact:  # so the file's own chapter marks are the only ones that there are
        table, columns = read_gradebook(term.folder / gradebook.NAME)
        lines = {from_text(line[columns["student"]]): line for line in table.rows}
        chapters = [title for title in columns if title.startswith("chapter_")]
        for row in edition.rows:
            if line := lines.get(row.cells["student"]):
                row.cells.update({title: line[columns[title]] for title in chapters})
    return edition
