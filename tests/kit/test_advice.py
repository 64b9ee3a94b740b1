"""Remarks on answers that pass. All of these answers are model-written."""

import zipfile

import pytest

from cardbook.advising import advised, adviser, models
from cardbook.course.book import Book
from cardbook.live.session import Session
from cardbook.proving.verify import judge_of
from support import BOOK, ROOT, answer, checked, edited, notebook, write


def advice(chapter, name, code, book=BOOK):
    judge = judge_of(book, book.chapter(chapter), code)
    assert judge.mark(name).status == "passed", judge.verdict(name).failures
    list(adviser.remarks_on(judge, name))  # which, unlike `advised`, lets a rule's error out
    return advised(judge, judge.mark(name)).advice


def plus(chapter, name, *methods):
    return answer(name, chapter) + "".join(f"\n\n    {method}" for method in methods)


def soft(body):
    return plus(7, "Hand", f"def soft(self):\n        return self.hard() + {body}")


PICTURES = {
    suit: [chr(base + n) for n in range(1, 15) if n != 12]
    for suit, base in zip("♠♡♢♣", range(0x1F0A0, 0x1F0E0, 16), strict=True)
}
CLASS_OF = "".join(f"    if rank == {n}:\n        return Card(rank, suit)\n" for n in range(2, 11))
TOTAL = "sum(card.hardValue for card in self.cards)"
BAD = [
    ("asks-class", "isinstance(c, AceCard)", 7, "Hand", soft("10 * any(isinstance(c, AceCard) for c in self)")),
    ("asks-class", "__name__", 7, "Hand", soft("10 * any(type(c).__name__ == 'AceCard' for c in self)")),
    ("asks-class", "get(type(c)", 7, "Hand", soft("max([{AceCard: 10}.get(type(c), 0) for c in self], default=0)")),
    ("false-is-a", "class Hand(Card)", 7, "Hand", edited("Hand", "class Hand:", "class Hand(Card):", 7)),
    ("extends-container", "class Pile(list)", 7, "Pile", edited("Pile", "class Pile:", "class Pile(list):", 7)),
    ("goes-round-super", "def __init__", 2, "FaceCard", edited("FaceCard", "super().__init__(rank, suit)", "Card(rank, suit)\n        self._rank, self._suit = rank, suit", 2)),
    ("names-parent", "Card.__init__", 2, "FaceCard", edited("FaceCard", "super().__init__(", "Card.__init__(self, ", 2)),
    ("repeats-parent", "def __repr__", 2, "AceCard", plus(2, "AceCard", "def __repr__(self):\n        return '%s(rank=%r, suit=%r)' % (type(self).__name__, self.rank, self.suit)")),
    ("global-state", "HELD[id(self)]", 1, "Bet", "HELD = {}\n" + answer("Bet").replace("self._amount", "HELD[id(self)]")),
    ("global-state", "global last", 1, "Chip", edited("Chip", "return self.value * count", "global last\n        last = self.value * count\n        return last")),
    ("class-state", "Bet.held[self]", 1, "Bet", answer("Bet").replace("self._amount", "Bet.held[self]") + "\n    held = {}"),
    ("reaches-in", "card._rank", 7, "Scorer", edited("Scorer", "card.rank", "card._rank", 7)),
    ("written-out", "TABLE = ", 1, "card_image", f"TABLE = {PICTURES}\ndef card_image(rank, suit):\n    return TABLE[suit][rank - 1]"),
    ("written-out", "if rank ==", 3, "card_factory", edited("card_factory", "    return Card(rank, suit)", f"{CLASS_OF}    raise ValueError(rank)", 3)),
    ("works-out-again", "min(card.rank, 10)", 7, "Hand", edited("Hand", "total += card.hardValue", "total += min(card.rank, 10)", 7).replace("card.softValue - card.hardValue", "10 * (card.rank == 1)")),
    ("works-out-again", "AceCard if", 4, "Deck", edited("Deck", "card_factory(", "(AceCard if rank == 1 else FaceCard if rank > 10 else Card)(", 4)),
    ("repeats-itself", TOTAL, 7, "Hand", plus(7, "Hand", f"def hard(self): return 0 + {TOTAL}", f"def busted(self): return {TOTAL} > 21", f"def value(self): return self.soft() if self.soft() <= 21 else {TOTAL}")),
    ("works-out-again", TOTAL, 7, "Hand", plus(7, "Hand", f"def hard(self): return {TOTAL}", f"def busted(self): return {TOTAL} > 21")),
    ("redoes-parent", "if suit not in", 2, "FaceCard", edited("FaceCard", "super().__init__(rank, suit)", "if suit not in (self.Clubs, self.Diamonds, self.Hearts, self.Spades):\n            raise ValueError(suit)\n        super().__init__(rank, suit)", 2)),
    ("names-parent", "super(FaceCard", 2, "OneEyedJack", edited("OneEyedJack", "super().__init__", "super(FaceCard, self).__init__", 2)),
    ("talks-as-it-works", "print(count)", 1, "Chip", edited("Chip", "return self.value * count", "print(count)\n        return self.value * count")),
    ("many-jobs", "class Hand", 7, "Hand", plus(7, "Hand", "def bet(self, n): self.stake = n", "def payout(self): return 2 * self.stake", "def advise(self): return 'hit' if self.value() < 17 else 'stand'")),
]  # fmt: skip


@pytest.mark.parametrize(("id", "line", "chapter", "name", "code"), BAD, ids=[b[0] for b in BAD])
def test_a_bad_design_gets_its_remark_and_its_line(id, line, chapter, name, code):
    remarks = advice(chapter, name, code)
    assert remarks[0].id == id and line in remarks[0].line
    assert "{" not in remarks[0].text and len(remarks) <= 2


@pytest.mark.parametrize("chapter", BOOK.chapters, ids=lambda chapter: chapter.name)
def test_no_reference_answer_gets_a_remark(chapter):
    for name in chapter.exercises:
        judge = judge_of(BOOK, chapter, chapter.answer(name))
        assert list(adviser.remarks_on(judge, name)) == []


@pytest.mark.parametrize(
    ("chapter", "name", "code"),
    [
        (7, "Hand", edited("Hand", "self.cards.append(card)", "if not isinstance(card, (Card, AceCard)):\n            raise TypeError\n        self.cards.append(card)", 7)),
        (1, "Card", answer("Card").replace("other.rank", "other._rank")),
        (1, "card_image", "SEEN = {}\n" + edited("card_image", "    return chr(base + rank + knight)", "    if (rank, suit) not in SEEN:\n        SEEN[rank, suit] = chr(base + rank + knight)\n    return SEEN[rank, suit]")),
        (1, "Chip", plus(1, "Chip", "def a(self): return 1", "def b(self): return 2", "def c(self): return 3")),
    ],
    ids=["a guard", "its own kind", "a cache", "not taught yet"],
)  # fmt: skip
def test_it_stays_quiet(chapter, name, code):
    assert advice(chapter, name, code) == ()


def test_every_remark_cites_a_section_that_the_book_has():
    for remark in adviser._book()["remarks"].values():
        number, heading = remark["see"]
        assert any(f"# {heading}\n" in f"{c.source}\n" for c in BOOK.chapter(number).lesson.cells)


def test_it_works_on_an_instructors_own_exercise(tmp_path):
    with zipfile.ZipFile(ROOT / "tests" / "released" / "format_1.zip") as archive:
        archive.extractall(tmp_path)
    book = Book([tmp_path / "author" / "20_dice"])
    assert advice(20, "Die", book.chapter(20).answer("Die"), book) == ()
    counting = (
        book.chapter(20)
        .answer("Die")
        .replace("        if top", "        MADE.append(self)\n        if top")
    )
    assert advice(20, "Die", f"MADE = []\n{counting}", book)[0].id == "global-state"


def test_it_costs_no_points_and_reaches_the_json(tmp_path):
    hand = checked(write(tmp_path / "a.ipynb", notebook(7, Hand=BAD[0][-1])))["Hand"]
    assert hand["points"] == hand["max_points"]
    assert [sorted(remark) for remark in hand["advice"]] == [["id", "line", "text"]]


def test_a_class_that_is_continued_in_a_second_cell_does_not_repeat_itself():
    first, sign, rest = answer("Hand", 7).partition("    def size(")
    assert advice(7, "Hand", f"{first}\nclass Hand(Hand):\n{sign}{rest}") == ()


def test_the_first_cell_reads_what_a_check_would_need_of_the_reference(monkeypatch):
    chapter = Session().begin(4)
    monkeypatch.setattr(models, "needed_for", None)
    assert all(models.model_of(chapter, name).codes for name in chapter.exercises)


def test_a_reference_with_no_source_does_not_stop_the_first_cell(tmp_path):
    with zipfile.ZipFile(ROOT / "tests" / "released" / "format_1.zip") as archive:
        archive.extractall(tmp_path)
    folder = tmp_path / "author" / "20_dice"
    write(folder / "answers.py", "Die = (1).__add__\n")
    assert Session().begin(folder).number == 20
