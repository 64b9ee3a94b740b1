"""cardbook export."""

import json

import pytest

from support import BOOK, answer, assert_refused, cardbook, checked, edited, notebook, python, write

GAMES = ["blackjack", "solitaire", "cribbage", "canasta", "poker"]


def test_a_solved_workbook_gives_modules_that_pass_and_play(tmp_path):
    cardbook("solve", tmp_path)
    done = cardbook("export", tmp_path)
    assert done.returncode == 0
    assert "reference's" not in done.stdout and "Not passing" not in done.stdout
    assert python("-c", f"import {', '.join(GAMES)}", cwd=tmp_path).returncode == 0
    for runner in ("pytest", "unittest"):
        run = python("-m", runner, cwd=tmp_path)
        assert run.returncode == 0 and "Ran 0" not in run.stderr
    for game in GAMES[:2]:
        command = ("simulate", game, "--rounds", 2000, "--seed", 1, "--json")
        mine = cardbook(*command, "--module", tmp_path / f"{game}.py")
        ours = cardbook(*command)
        assert mine.returncode == 0, mine.stderr
        key = "house_edge" if game == "blackjack" else "wins"
        assert json.loads(mine.stdout)[key] == json.loads(ours.stdout)[key]


def test_the_reference_fills_the_gaps_and_builds_on_the_students_parts(tmp_path):
    cardbook("start", tmp_path, "--no-open")
    mine = edited("Card", "    Ace, Jack", "    mine = True\n    Ace, Jack")
    write(tmp_path / "01_card.ipynb", notebook(Card=mine))
    lines = cardbook("export", tmp_path).stdout.splitlines()
    assert "Card" in lines[1].split(", ") and lines[1].startswith("  Yours")
    assert lines[2].startswith("  Still the reference's: FaceCard")
    script = "from blackjack import Shoe; print(all(card.mine for card in Shoe(2)))"
    assert python("-c", script, cwd=tmp_path).stdout == "True\n"
    assert checked(tmp_path, "--chapters", "2")["FaceCard"]["points"] == 0
    assert not (tmp_path / "poker.py").exists()


def test_helpers_come_along_even_when_their_names_clash(tmp_path):
    face = "TEN = 10\n" + edited("FaceCard", "return 10", "return TEN", 2)
    factory = "TEN = [10]\n" + edited(
        "card_factory", "    if rank == ", "    TEN[0]\n    if rank == ", 3
    )
    write(tmp_path / "two.ipynb", notebook(2, FaceCard=face, last=["print('noise'); input()"]))
    write(tmp_path / "three.ipynb", notebook(3, card_factory=factory))
    cardbook("export", tmp_path)
    script = "from blackjack import *; print(card_factory(13, Card.Clubs).hardValue)"
    assert python("-c", script, cwd=tmp_path).stdout == "10\n"


def test_the_exported_tests_test_the_students_classes(tmp_path):
    write(
        tmp_path / "two.ipynb", notebook(2, AceCard=edited("AceCard", "return 11", "return 12", 2))
    )
    assert "Not passing there yet" in cardbook("export", tmp_path).stdout
    assert (
        "FAILED test_blackjack.py::test_ace_points" in python("-m", "pytest", cwd=tmp_path).stdout
    )


def test_export_follows_the_notebook_but_overwrites_no_edit(tmp_path):
    write(tmp_path / "one.ipynb", notebook())
    cardbook("export", tmp_path)
    write(tmp_path / "one.ipynb", notebook(Chip=answer("Chip") + "  # second thoughts"))
    assert cardbook("export", tmp_path).returncode == 0
    module = tmp_path / "blackjack.py"
    text = module.read_text(encoding="utf-8")
    assert "# second thoughts" in text
    write(module, text + "# an edit\n")
    done = cardbook("export", tmp_path)
    assert (done.returncode, module.read_text(encoding="utf-8")) == (1, text + "# an edit\n")
    assert "because you have edited it" in done.stdout


def test_an_unreadable_notebook_stops_the_export(tmp_path):
    assert_refused(cardbook("export", tmp_path), "no notebook")
    write(tmp_path / "one.ipynb", notebook())
    write(tmp_path / "two.ipynb", '{"cells": [')
    assert_refused(cardbook("export", tmp_path), "cut short")


def test_a_chapter_that_builds_on_blackjack_can_be_exported_without_it(tmp_path):
    write(tmp_path / "a.ipynb", notebook(14))
    cardbook("export", tmp_path)
    assert not (tmp_path / "blackjack.py").exists()
    assert python("-c", "import refactoring", cwd=tmp_path).returncode == 0


@pytest.mark.parametrize(
    "helpers",
    [
        "WORTH = {}\ndef worth(): return WORTH",
        "WORTH = dict()\nWORTH[1] = {}\ndef worth(): return WORTH[1]",
        "WORTH = {}\ndef worth(WORTH=WORTH): return WORTH",
        "WORTH = {}\ndef worth(): return [WORTH for WORTH in [WORTH]][0]",
        "WORTH = 0\ndef worth():\n    global WORTH\n    WORTH = {}\n    return WORTH",
        "WORTH = {}\nclass Table:\n    WORTH = WORTH\ndef worth(): return Table.WORTH",
    ],
)
def test_each_answer_keeps_its_own_helpers_where_they_share_a_name(tmp_path, helpers):
    face = helpers.format(10) + "\n" + edited("FaceCard", "return 10", "return worth()", 2)
    ace = helpers.format(11) + "\n" + edited("AceCard", "return 11", "return worth()", 2)
    write(tmp_path / "a.ipynb", notebook(2, FaceCard=face, AceCard=ace))
    assert "Not passing" not in cardbook("export", tmp_path).stdout
    code = "from blackjack import *; print(FaceCard(12, '♣').hardValue, AceCard(1, '♣').softValue)"
    assert python("-c", code, cwd=tmp_path).stdout == "10 11\n"


@pytest.mark.parametrize(
    "fixture",
    [
        "@pytest.fixture\ndef size(): return {0}",
        "@pytest.fixture(name='size{0}')\ndef made_{0}(): return {0}",
    ],
)
def test_each_class_of_tests_keeps_its_fixtures(tmp_path, fixture):
    def tests(name, size):
        asked = f"size{size}" if "name=" in fixture else "size"
        test = f"def test_size(self, {asked}): assert {asked} == {size}"
        return f"{fixture.format(size)}\n{answer(name, 6)}\n    {test}"

    answers = {"TestDeck": tests("TestDeck", 52), "TestShoe": tests("TestShoe", 156)}
    write(tmp_path / "a.ipynb", notebook(6, **answers))
    cardbook("export", tmp_path)
    assert "2 passed" in python("-m", "pytest", "-k", "test_size", cwd=tmp_path).stdout


@pytest.mark.parametrize(
    "helpers",
    [
        "class Suit: ten = 10\ndef worth(): return Suit.ten",
        "def settle(): return 10\nworth = settle",
        "asked = 0\ndef worth():\n    global asked\n    asked += 1\n    return 10",
        "def build():\n    global TEN\n    TEN = 10\nbuild()\ndef worth(): return TEN",
        "from string import digits\ndigits = list(digits)\ndef worth(): return len(digits)",
        "max = 10\ndef worth(): return max",
        "TEN = []\nfor n in [10]: TEN.append(n)\nfor n in 'ab': print(n)\nworth = lambda: TEN[0]",
        "L = []\ndef note(f): L.append(f)\n@note\ndef ten(): return 10\nworth = lambda: L[0]()",
        "class Way: pass\nclass Ten(Way): n = 10\nworth = lambda: Way.__subclasses__()[0].n",
        "ALL = []\nclass Way:\n    def __init_subclass__(cls): ALL.append(cls)\n"
        "class Ten(Way): n = 10\nworth = lambda: ALL[0].n",
        "import functools\n@functools.singledispatch\ndef of(x): return 0\n"
        "@of.register\ndef _(x: str): return 10\nfor _ in 'a': print()\nworth = lambda: of('')",
    ],
)
def test_an_export_has_all_that_a_helper_needs_and_no_more(tmp_path, helpers):
    face = f"{helpers}\n{edited('FaceCard', 'return 10', 'return worth()', 2)}"
    write(tmp_path / "a.ipynb", notebook(2, FaceCard=face))
    assert "Not passing" not in cardbook("export", tmp_path).stdout
    code = "import blackjack as b; print(b.FaceCard(12, '♣').hardValue, 'max' in vars(b))"
    assert python("-c", code, cwd=tmp_path).stdout == "10 False\n"


def test_what_is_filled_in_builds_on_the_modules_own_classes(tmp_path):
    stubs = {name: stub.source for name, stub in BOOK.chapter(12).lesson.stubs.items()}
    write(tmp_path / "a.ipynb", notebook(12, **stubs | {"Deck": answer("Deck", 12)}))
    assert "Not passing" not in cardbook("export", tmp_path).stdout
