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
from gradebooks import type_into
from support import graded, write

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


def verdict(course, saved, name="bonus"):
    book, guard = Book([course.folder]), Guard()
    chapter = book.chapter(21)
    cells = parse_cells(json.dumps(saved).encode(), "saved.ipynb")
    script = Script(cells, book.owners(chapter), [chapter])
    return Judge(script, load(script, guard), guard, Explainer()).verdict(name)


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


@pytest.mark.parametrize(
    "given", ["Rule.points = {}", "TABLE = {{}}\nTABLE['x'] = {}\nEXTRA = TABLE['x']"]
)
def test_a_correction_may_be_of_a_line_that_only_changes_something(new_course, given):
    old, new = ([*OLD[1:], *OLD[:1] * ("EXTRA" not in given), given.format(n)] for n in (5, 6))
    saved = notebook(giving(new_course("old"), old))
    assert verdict(giving(new_course("new"), new), saved).status == "passed"


def test_an_old_copy_that_an_update_kept_below_the_correction_costs_nothing(course):
    saved = notebook(giving(course, CORRECTIONS["a constant"]))
    at = [cell.source for cell in saved.cells].index("EXTRA = 2")
    saved.cells.insert(at + 1, nbformat.v4.new_code_cell(OLD[0]))
    assert verdict(course, saved).status == "passed"


def test_a_helper_in_a_given_class_outlives_the_correction_of_a_constant(new_course):
    given = [OLD[0], f"{OLD[1]}\n    def worth(self):\n        return self.points", OLD[2]]
    saved = notebook(giving(new_course("old"), given), BONUS.replace(".points", ".worth()"))
    assert verdict(giving(new_course("new"), CORRECTIONS["a constant"]), saved).status == "passed"


def test_a_given_class_that_is_pasted_below_its_subclass_costs_nothing(course):
    given = ["EXTRA = 1", OLD[1]]
    nobs = "class Nobs(Rule):\n    def __init__(self):\n        self.points = 1"
    course.cells += [*given, "class Nobs(Rule):\n    raise NotImplementedError", 'check("Nobs")']
    course.append("answers.py", "\n".join([*given, nobs]))
    course.append("checks.py", 'nobs = Exercise("Nobs")\n@nobs.step("is one")\ndef test_it(probe):')
    course.append("checks.py", '    probe.agrees("Nobs().points, isinstance(Nobs(), Rule)")')
    saved = notebook(giving(course, []), f"{OLD[1]}\n{BONUS}")
    assert verdict(course, saved, "Nobs").status == "passed"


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


@pytest.fixture
def a_class_graded(course, tmp_path):
    """Grades some files into a folder that has three right hand-ins."""
    saved = notebook(giving(course, OLD))
    for name in ("ann", "bob", "cy"):
        write(tmp_path / "class" / name / "a.ipynb", saved)

    def grade(source="class", *options):
        return graded(
            tmp_path / source, tmp_path / "marks", "--settings", course.settings, *options
        )

    grade()
    return grade


def test_old_points_are_not_set_beside_those_of_corrected_checks(course, a_class_graded):
    course.replace("checks.py", "points=2", "points=12")
    marks = a_class_graded("class/ann/a.ipynb", "--student", "ann")
    assert [each["points"] for each in marks.values()] == [15, None, None]
    assert "grade the download again" in marks["bob"]["queries"][0]
    assert [each["points"] for each in a_class_graded().values()] == [15, 15, 15]


def test_a_correction_of_the_prose_needs_no_regrade(course, a_class_graded):
    course.cells[0] += " Ranks are numbers."
    course.save()
    marks = a_class_graded("class/ann/a.ipynb", "--student", "ann")
    assert [each["points"] for each in marks.values()] == [5, 5, 5]


def test_a_correction_does_not_make_hand_marks_look_old(course, a_class_graded, tmp_path):
    type_into(tmp_path / "marks" / "grades.csv", ann={"adjustment": "-1"})
    a_class_graded()
    course.cells[course.cells.index(OLD[0])] = "EXTRA = 2"
    course.save()
    course.replace("answers.py", OLD[0], "EXTRA = 2")
    ann = a_class_graded()["ann"]
    assert (ann["points"], ann["queries"]) == (4, [])
