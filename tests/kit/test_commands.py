"""start, solve and check."""

import json

import pytest

from cardbook.course.recognition import recognise
from cardbook.source.cells import Cell
from support import (
    BOOK,
    answer,
    as_bytes,
    assert_refused,
    cardbook,
    checked,
    edited,
    notebook,
    write,
)

BOOK_READERS_MODULE = '''
"""Cards, as someone who has not seen the workbook might write them."""
import functools
import random
from typing import Any

@functools.total_ordering
class Card:
    Clubs, Diamonds, Hearts, Spades = "\\u2663", "\\u2662", "\\u2661", "\\u2660"
    Jack, Queen, King, Ace = 11, 12, 13, 1

    def __init__(self, rank: int, suit: str) -> None:
        if not 1 <= rank <= 13 or suit not in BASE:
            raise ValueError(rank, suit)
        self.__dict__.update(rank=rank, suit=suit)

    def __setattr__(self, name, value): raise AttributeError(name)
    def _height(self): return self.rank
    hardValue = softValue = property(lambda self: self.rank)
    image = property(lambda self: chr(BASE[self.suit] + self.rank + (self.rank > 11)))
    def __str__(self): return f"{self.rank:2d}{self.suit}"
    def __repr__(self): return f"{self.__class__.__name__}(rank={self.rank!r}, suit={self.suit!r})"
    def __hash__(self): return self.rank
    def __eq__(self, other: Any):
        return self.rank == other.rank if isinstance(other, Card) else NotImplemented
    def __lt__(self, other: Any):
        return self._height() < other._height() if isinstance(other, Card) else NotImplemented

BASE = {Card.Spades: 0x1F0A0, Card.Hearts: 0x1F0B0, Card.Diamonds: 0x1F0C0, Card.Clubs: 0x1F0D0}

class FaceCard(Card):
    def __init__(self, rank, suit):
        if rank < 11: raise ValueError(rank)
        Card.__init__(self, rank, suit)
    hardValue = softValue = property(lambda self: 10)
    def __str__(self): return " " + {11: "J", 12: "Q", 13: "K"}[self.rank] + self.suit

class AceCard(Card):
    def __init__(self, rank, suit):
        if rank != 1: raise ValueError(rank)
        super().__init__(rank, suit)
    def _height(self): return 14
    softValue = property(lambda self: 11)
    def __str__(self): return " A" + self.suit

KINDS = {1: AceCard, **dict.fromkeys((11, 12, 13), FaceCard)}

def card_factory(rank, suit):
    return KINDS.get(rank, Card)(rank, suit)

class Deck:
    def __init__(self, *, rng=None):
        self.rng, self.turn = rng or random.Random(), 0
        self.cards = [card_factory(r, s) for r in range(1, 14) for s in BASE]
    def __len__(self): return len(self.cards)
    def shuffle(self):
        self.turn += 1
        self.cards.sort(key=lambda card: self.rng.random())
    def __iter__(self): return Dealing(self, 0)

class Dealing:
    def __init__(self, deck, at): self.deck, self.at, self.turn = deck, at, deck.turn
    def __iter__(self): return self
    def __next__(self):
        if self.turn != self.deck.turn: raise RuntimeError("shuffled")
        if self.at >= len(self.deck.cards): raise StopIteration
        self.at += 1
        return self.deck.cards[self.at - 1]

class Shoe(Deck):
    def __init__(self, decks, stopDeal=1, *, rng=None):
        if not (1 <= decks <= 8 and 1 <= stopDeal <= 3) or 1 < decks <= stopDeal:
            raise ValueError(decks, stopDeal)
        super().__init__(rng=rng)
        self.cards = [card for _ in range(decks) for card in Deck().cards]
        self._held = stopDeal * 52 if decks > 1 else None
    def __iter__(self):
        return Dealing(self, self._held + self.rng.choice(range(-6, 7)) if self._held else 1)

if __name__ == "__main__":
    input("Deal? ")
'''
SIX = ["Card", "FaceCard", "AceCard", "card_factory", "Deck", "Shoe"]


def test_start_twice_changes_nothing_that_a_student_wrote(tmp_path):
    assert (
        f"{len(BOOK.chapters)} notebooks added"
        in cardbook("start", "--no-open", cwd=tmp_path).stdout
    )
    mine = write(tmp_path / "workbook" / "01_card.ipynb", "my work")
    (tmp_path / "workbook" / "02_face_and_ace.ipynb").unlink()
    assert "1 notebooks added" in cardbook("start", "--no-open", cwd=tmp_path).stdout
    cardbook("solve", "workbook", cwd=tmp_path)
    assert mine.read_text(encoding="utf-8") == "my work"
    assert len(list(mine.parent.glob("*.ipynb"))) == len(BOOK.chapters)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.ipynb", None, "no such file"),
        ("a.ipynb", "", "empty"),
        ("a.py", "\n", "empty"),
        ("a.ipynb", as_bytes(notebook())[:5000], "cut short"),
        ("a.ipynb", as_bytes(notebook())[:-2], "cut short"),
        ("a.py", answer("Card")[:500], "cut short"),
        ("a.ipynb", "[1, 2]", "not a notebook"),
        ("a.ipynb", '{"cells": 5}', "not a notebook"),
        ("a.ipynb", "%PDF-1.7", "PDF"),
        ("a.py", "print('hello')\n", "none of the workbook's exercises"),
    ],
    ids=range(10),
)
def test_an_unreadable_file_gets_one_line_and_exit_2(tmp_path, name, content, cause):
    if content is not None:
        write(tmp_path / name, content)
    assert_refused(cardbook("check", tmp_path / name), cause)


@pytest.mark.parametrize("chapters", ["5-1", "x", "99", ""])
def test_bad_chapters_are_refused(tmp_path, chapters):
    path = write(tmp_path / "a.ipynb", notebook())
    assert_refused(cardbook("check", path, "--chapters", chapters), "chapter")


def test_json_has_the_fixed_keys(tmp_path):
    path = write(tmp_path / "a.ipynb", notebook(Chip=edited("Chip", "* count", "+ count")))
    done = cardbook("check", path, "--json")
    report = json.loads(done.stdout)
    assert (done.returncode, report["max_points"] - report["points"]) == (1, 1)
    chip = report["exercises"][0]
    assert [chip[key] for key in ("chapter", "exercise", "status", "points", "max_points")] == [
        1, "Chip", "failed", 2, 3,
    ]  # fmt: skip
    assert "expected  15" in chip["messages"][0]


def test_a_book_readers_module_passes(tmp_path):
    found = checked(write(tmp_path / "blackjack.py", BOOK_READERS_MODULE))
    assert [name for name, each in found.items() if each["status"] == "passed"] == SIX
    assert {each["status"] for name, each in found.items() if name not in SIX} == {"not_attempted"}


@pytest.mark.parametrize(
    ("old", "new", "broken"),
    [
        ("def __init__(self, rank: int", "def __innit__(self, rank: int", "Card"),
        ("class FaceCard(Card):", "class FaceCard(Card)", "FaceCard"),
        ("KINDS.get(rank, Card)(rank, suit)", "KINDS.get(rank, Card)", "card_factory"),
        ("for r in range(1, 14)", "for r in range(1, 13)", "Deck"),
    ],
)
def test_one_broken_class_costs_only_itself(tmp_path, old, new, broken):
    # Without its private links to the broken class, what builds on it can use the reference.
    module = BOOK_READERS_MODULE.replace(
        "def _height(self): return 14", "order = 14; _height = lambda s: 14"
    )
    module = module.replace("deck.turn", "getattr(deck, 'turn', 0)").replace(
        "self.getattr(deck", "getattr(self.deck"
    )
    found = checked(write(tmp_path / "blackjack.py", module.replace(old, new)))
    assert [name for name in SIX if found[name]["status"] != "passed"] == [broken]


@pytest.mark.parametrize(
    ("name", "source", "chapters"),
    [
        ("a.py", "class Card: pass", [1]),
        ("a.py", "class Card: pass\nclass Deck: pass\nclass Hand: pass", [1, 4, 7]),
        ("blackjack.py", "class Card: pass\nclass Deck: pass\ndef play(): pass", [1, 4]),
        ("a.py", "class Card: pass\nclass Hand(list): pass\ndef play(): pass", [10]),
        ("a.py", "class Card:\n    def pips(self): pass", [11]),
        ("a.py", "class Card(int): pass", [13]),
        ("poker.py", "class Card: pass", [13]),
    ],
)
def test_a_module_goes_to_the_game_that_it_fits(name, source, chapters):
    found = recognise([Cell(name, source)], BOOK, BOOK.chapters)
    assert [chapter.number for chapter in found.chapters] == chapters


def test_a_module_may_import_the_one_beside_it(tmp_path):
    write(tmp_path / "cards.py", answer("Card"))
    path = write(tmp_path / "blackjack.py", f"from cards import Card\n{answer('FaceCard', 2)}\n")
    assert checked(path)["FaceCard"]["status"] == checked(path)["Card"]["status"] == "passed"


def test_a_module_that_only_imports_the_reference_earns_nothing(tmp_path):
    found = checked(write(tmp_path / "blackjack.py", "from cardgames.blackjack import *\n"))
    assert sum(each["points"] for each in found.values()) == 0
    assert {cause for name in SIX for cause in found[name]["causes"]} == {"borrowed"}


def test_a_students_random_py_is_named_and_does_no_harm(tmp_path):
    write(tmp_path / "random.py", "raise SystemExit")
    write(tmp_path / "04.ipynb", notebook(4))
    done = cardbook("check", "04.ipynb", cwd=tmp_path)
    assert done.returncode == 0
    assert "random.py is in the way" in done.stdout


def test_a_console_without_unicode_still_gets_the_report(tmp_path):
    path = write(tmp_path / "a.ipynb", notebook(Card=edited("Card", " + knight", "")))
    done = cardbook("check", path, env={"PYTHONUTF8": "0", "PYTHONIOENCODING": "cp1252"})
    assert (done.returncode, done.stderr) == (1, "")
    assert "x has a Unicode image" in done.stdout
