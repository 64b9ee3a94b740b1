"""A class that the lesson gives is the student's copy, wherever a step's lines name it."""

import pytest

from cardbook.course.book import Book
from cardbook.proving.verify import judge_of, verify

pytestmark = pytest.mark.usefixtures("small_wheel")
GIVEN = [
    "class EmptyError(Exception):\n    pass",
    "class Rule:\n    points = 0",
    "class Nobs(Rule):\n    points = 1",
]
BONUS = """def bonus(rules):
    if not rules:
        raise EmptyError
    return sum(rule.points for rule in rules if isinstance(rule, Rule))
"""
STEPS = """bonus = Exercise("bonus")
@bonus.step("adds up the rules")
def test_sum(probe):
    probe.agrees("bonus([Nobs(), Nobs(), 3])")
@bonus.step("needs a rule")
def test_none(probe):
    probe.agrees("bonus([])")
"""


@pytest.fixture
def giving(course):
    course.cells += [*GIVEN, "def bonus(rules):\n    raise NotImplementedError", 'check("bonus")']
    course.save()
    course.append("answers.py", "\n".join([*GIVEN, BONUS]))
    course.append("checks.py", STEPS)
    return course


def verdict(folder, code):
    book = Book([folder])
    return judge_of(book, book.chapter(21), code).verdict("bonus")


def test_the_chapter_verifies(giving):
    book = Book([giving.folder])
    assert verify(book, book.chapter(21), "bonus", mutate=False).faults == []


def test_a_right_answer_passes_in_the_handout_too(giving, unzip, tmp_path):
    folder = unzip(giving.hand_out()[0], tmp_path / "mine") / "21_pairs"
    assert verdict(folder, BONUS).status == "passed"


def test_a_wrong_answer_is_mended_beside_those_classes(giving):
    result = verdict(giving.folder, BONUS.replace("not rules", "rules"))
    assert (result.lines, result.mended) == (("if rules:",), BONUS.strip())


def test_another_class_of_the_same_name_is_not_taken_for_the_references(giving):
    giving.replace("answers.py", "points = 1", "points = 2")
    assert Book([giving.folder]).chapter(21).given_classes == {"EmptyError", "Rule"}
