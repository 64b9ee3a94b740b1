"""A cell elsewhere in a notebook may spoil an answer that was right when its own cell had run."""

import json

import pytest

from cardbook.checking.judge import Judge
from cardbook.explaining import Explainer
from cardbook.running.guard import Guard
from cardbook.running.loading import load
from cardbook.running.script import Script
from cardbook.source.cells import parse_cells
from support import BOOK, answer, cardbook, edited, notebook, python, write

CHIP = "ONE = [1]\n" + edited("Chip", "* count", "* count * ONE[0]")
FACE = 'name = {11: "J", 12: "Q", 13: "K"}\n' + edited(
    "FaceCard", '"JQK"[self.rank - self.Jack]', "name[self.rank]", 2
)


def verdict(name, number=1, **cells):
    chapter, guard = BOOK.chapter(number), Guard()
    cells = parse_cells(json.dumps(notebook(number, **cells)).encode(), "saved.ipynb")
    script = Script(cells, BOOK.owners(chapter), [chapter])
    return Judge(script, load(script, guard), guard, Explainer()).verdict(name)


@pytest.mark.parametrize(
    "cells",
    [
        ["ONE = [2]"],
        ["def ONE(): pass"],
        ["ONE.clear()"],
        ["taken = [ONE.pop() for _ in range(1)]"],
        ["Chip.worth = lambda self, count: 0"],
        ["from string import digits as ONE"],
        ["ONE = [2]", "ONE = [3]", "ONE = [4]", "ONE = [5]"],
    ],
)
def test_an_experiment_in_a_lower_cell_costs_only_a_note(cells):
    result = verdict("Chip", Chip=CHIP, last=cells)
    assert result.status == "passed"
    assert f"`{cells[0]}`" in result.notes[0]


def test_a_lower_cell_that_finishes_an_answer_still_counts():
    chip = CHIP.replace("def worth", "def total")
    result = verdict("Chip", Chip=chip, last=["Chip.worth = Chip.total", "ONE = [2]"])
    assert result.status == "passed" and "`ONE = [2]`" in result.notes[0]


def test_a_slip_in_the_answers_own_cell_is_still_a_slip():
    assert verdict("Chip", Chip=f"{CHIP}\nONE = [2]", last=["ONE = [3]"]).status == "failed"


@pytest.mark.parametrize("name", ["FaceCard", "OneEyedJack"])
def test_the_lessons_own_variable_does_not_replace_the_students(name):
    assert verdict(name, 2, FaceCard=FACE).status == "passed"


def test_nor_does_it_in_an_export(tmp_path):
    write(tmp_path / "two.ipynb", notebook(2, FaceCard=FACE))
    assert "Not passing" not in cardbook("export", tmp_path).stdout
    shown = python("-c", "from blackjack import *; print(FaceCard(12, '♣'))", cwd=tmp_path)
    assert shown.stdout == " Q♣\n"


def test_nor_does_it_get_the_blame_for_a_slip():
    result = verdict("FaceCard", 2, FaceCard=FACE.replace('"Q"', '"D"'))
    assert result.lines == ('name = {11: "J", 12: "D", 13: "K"}',)


def test_a_module_that_a_cell_above_replaces_is_imported_again():
    deck = f"from random import random\n{answer('Deck', 4)}"
    assert verdict("Deck", 4, Deck=deck).status == "failed"
    assert verdict("DataDeck", 4, Deck=deck).status == "passed"


@pytest.mark.parametrize("member", ["softValue", "hardValue", "rank"])
def test_a_change_to_the_class_under_test_is_put_back(member):
    assert verdict("test_ace_points", 6, last=[f"AceCard.{member} = 5"]).status == "passed"
