"""A student who has not taken in a correction of what the lesson gives is not marked down."""

import json

import nbformat
import pytest

from cardbook.checking.judge import Judge
from cardbook.course import editions
from cardbook.course.book import Book
from cardbook.explaining import Explainer
from cardbook.running.guard import Guard
from cardbook.running.loading import load
from cardbook.running.script import Script
from cardbook.source.cells import parse_cells
from support import graded

OLD = ["EXTRA = 1", "class Rule:\n    points = 0", "class Nobs(Rule):\n    points = 1"]
CORRECTIONS = {
    "a constant": ["EXTRA = 2", *OLD[1:]],
    "a parent": [OLD[0], "class Rule:\n    points = 3", OLD[2]],
    "a class that only the steps use": [*OLD[:2], "class Nobs(Rule):\n    points = 4"],
    "by way of a new name": ["BASE = 2\nEXTRA = BASE + 1", *OLD[1:]],
    "all of them": [
        "EXTRA = 2",
        "class Rule:\n    points = 3",
        "class Nobs(Rule):\n    points = 4",
    ],
}
BONUS = """def bonus(rules):
    return EXTRA + sum(rule.points for rule in rules if isinstance(rule, Rule))
"""
STEPS = """bonus = Exercise("bonus")
@bonus.step("adds up the rules")
def test_sum(probe):
    probe.agrees("bonus([Nobs(), Nobs(), Rule(), 3])")
"""


def giving(course, given):
    course.cells += [*given, "def bonus(rules):\n    raise NotImplementedError", 'check("bonus")']
    course.save()
    course.append("answers.py", "\n".join([*given, BONUS]))
    course.append("checks.py", STEPS)
    return course


def notebook(course, code=BONUS):
    return editions.solved(Book([course.folder]).chapter(21), {"bonus": code})


def verdict(course, saved):
    book, guard = Book([course.folder]), Guard()
    chapter = book.chapter(21)
    cells = parse_cells(json.dumps(saved).encode(), "saved.ipynb")
    script = Script(cells, book.owners(chapter), [chapter])
    return Judge(script, load(script, guard), guard, Explainer()).verdict("bonus")


@pytest.mark.parametrize("corrected", CORRECTIONS.values(), ids=CORRECTIONS)
def test_a_right_answer_passes_beside_the_old_copy(new_course, corrected):
    saved = notebook(giving(new_course("old"), OLD))
    result = verdict(giving(new_course("new"), corrected), saved)
    assert result.status == "passed"
    assert "checked with the lesson's version" in result.notes[0]


def test_a_wrong_answer_is_shown_its_own_line(new_course):
    saved = notebook(giving(new_course("old"), OLD), BONUS.replace("EXTRA +", "EXTRA -"))
    result = verdict(giving(new_course("new"), CORRECTIONS["a constant"]), saved)
    assert (result.status, result.mended) == ("failed", BONUS.strip())


def test_what_an_answers_own_cell_sets_is_the_students(course):
    saved = notebook(giving(course, OLD), f"EXTRA = 5\n{BONUS}")
    saved.cells = [cell for cell in saved.cells if cell.source != OLD[0]]
    result = verdict(course, saved)
    assert result.status == "failed" and "EXTRA = 5" in result.lines


def test_an_experiment_is_left_out_without_losing_the_given_classes(course):
    saved = notebook(giving(course, OLD))
    saved.cells.append(nbformat.v4.new_code_cell("EXTRA = 9"))
    result = verdict(course, saved)
    assert result.status == "passed" and "`EXTRA = 9`" in result.notes[0]


def test_grading_gives_full_marks(new_course, tmp_path):
    nbformat.write(notebook(giving(new_course("old"), OLD)), tmp_path / "sam.ipynb")
    new = giving(new_course("new"), CORRECTIONS["all of them"])
    marks = graded(tmp_path / "sam.ipynb", tmp_path / "marks", "--settings", new.settings)
    assert [(each["points"], each["max_points"]) for each in marks.values()] == [(5, 5)]
