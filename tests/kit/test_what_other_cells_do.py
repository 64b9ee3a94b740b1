"""A cell elsewhere in a notebook may spoil an answer that was right when its own cell had run."""

import json
from decimal import localcontext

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
        ["ONE[0] = Two()", "class Two: pass"],
        ["ONE.insert(0, lambda: 2)"],
        ["taken = [ONE.pop() for _ in range(1)]"],
        ["Chip.worth = 0"],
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


@pytest.mark.parametrize(
    "cell",
    [
        "def one(): return 2",
        "Chip.worth = lambda self, count: 0",
        "def worth(self, count): return 0\nChip.worth = worth",
    ],
)
def test_a_lower_cell_that_rewrites_a_helper_or_a_method_counts_even_if_it_is_wrong(cell):
    chip = "def one(): return 1\n" + edited("Chip", "* count", "* count * one()")
    assert verdict("Chip", Chip=chip, last=[cell]).status == "failed"


@pytest.mark.parametrize("where", ["first", "last"])
def test_a_variable_that_hides_a_builtin_spoils_neither_the_mark_nor_the_export(tmp_path, where):
    chip = edited("Chip", "self.value * count", "sum([self.value] * count)")
    cells = {"Chip": chip, where: ["sum = 0\nfor i in range(3): sum += i"]}
    assert verdict("Chip", **cells).status == "passed"
    face = edited("FaceCard", "return 10", "return sum([4, 6])", 2)
    write(tmp_path / "two.ipynb", notebook(2, FaceCard=face, **{where: cells[where]}))
    cardbook("export", tmp_path)
    shown = python(
        "-c", "import blackjack as b; print(b.FaceCard(12, '♣').hardValue)", cwd=tmp_path
    )
    assert shown.stdout == "10\n"


def test_an_export_begins_its_variables_before_the_loop_that_fills_them(tmp_path):
    loop = "low = 0\nhigh = 0\nfor n in (1, 3):\n    low += n\n    high += n + 1\n"
    face = loop + edited("FaceCard", "return 10", "return low + high", 2)
    write(tmp_path / "two.ipynb", notebook(2, FaceCard=face))
    cardbook("export", tmp_path)
    shown = python(
        "-c", "import blackjack as b; print(b.FaceCard(12, '♣').hardValue)", cwd=tmp_path
    )
    assert shown.stdout == "10\n"


def test_the_command_shows_the_note_too(tmp_path):
    done = cardbook("check", write(tmp_path / "a.ipynb", notebook(Chip=CHIP, last=["ONE = [2]"])))
    assert done.returncode == 0 and "`ONE = [2]`" in done.stdout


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


@pytest.mark.parametrize(
    "cell",
    [
        "TEN = 20",
        "for TEN in (1, 2): print(TEN)",
        "FaceCard.hardValue = FaceCard.rank",
        "old = FaceCard.hardValue\nFaceCard.hardValue = 3\nFaceCard.hardValue = old",
        "prod = prod([1, 2])",
    ],
)
def test_an_export_has_an_answer_as_it_earned_its_marks(tmp_path, cell):
    face = edited("FaceCard", "return 10", "return prod([TEN])", 2)
    face = f"from math import prod\nTEN = 10\n{face}"
    write(tmp_path / "two.ipynb", notebook(2, FaceCard=face, last=[cell]))
    assert "Not passing" not in cardbook("export", tmp_path).stdout
    shown = python(
        "-c", "import blackjack as b; print(b.FaceCard(12, '♣').hardValue)", cwd=tmp_path
    )
    assert shown.stdout == "10\n"


def test_an_export_does_not_fault_what_it_filled_in(tmp_path):
    stub = BOOK.chapter(11).lesson.stubs["score"].source
    write(tmp_path / "a.ipynb", notebook(11, score=stub))
    assert "Not passing" not in cardbook("export", tmp_path).stdout
    assert "You defined Score" not in cardbook("check", tmp_path / "cribbage.py").stdout


def test_the_note_names_each_cell_that_was_left_out():
    cells = ["from itertools import *", "ONE = [2]", "ONE = [3]", "ONE = [4]"]
    note = verdict("Chip", Chip=CHIP, last=cells).notes[0]
    assert all(f"`{cell}`" in note for cell in cells[1:])


def test_a_line_that_changes_a_class_is_not_sent_into_it():
    result = verdict("Bet", Bet=f"{answer('Bet')}\n\n\nBet.Maximum = 1000")
    assert result.lines == ("Bet.Maximum = 1000",)
    assert result.failures[0].cause != "wrong-block"


@pytest.mark.parametrize(("cell", "status"), [("last", "passed"), ("Money", "failed")])
def test_only_an_answers_own_cell_can_lower_the_precision_of_decimals(cell, status):
    line = "import decimal\ndecimal.getcontext().prec = 2"
    with localcontext():
        code = [line] if cell == "last" else f"{line}\n{answer('Money', 8)}"
        assert verdict("Money", 8, **{cell: code}).status == status
