"""Where several changes would pass, the failure is about the fault itself.

The mistakes are those of a model-written set.
"""

import pytest

from cardbook.proving.verify import judge_of
from cardbook.rendering.report import evidence, message
from cardbook.results.exercises import Failure, Quote
from mistakes import Answers
from support import BOOK

RIGHT = Answers("tuning_10")
mistaken = RIGHT.mistaken
FACES = "11: DataFaceCard,\n        12: DataFaceCard,\n        13:"
BUST = "if wager.hand.busted()"


@pytest.mark.parametrize(
    ("chapter", "name", "old", "new", "said"),
    [
        (3, "Suit", "CLUBS =", "CLUBS:", "A colon after `CLUBS` only notes its type"),
        (4, "DataDeck", "field(default=None, kw_only=True)", "None", "only `field(...)` can"),
        (4, "DataDeck", "= random.Random()", "= random.Random", "`Random` is the class itself"),
        (5, "DataShoe", "start = 1", "start = self.stopDeal", "gives 3 here, where 1 is needed"),
        (7, "Hand", "list(cards)", "cards", "turned into something else"),
        (7, "card_color", "Card.Hearts", "Card.HEARTS", "`Card.HEARTS` is the wrong attribute"),
        (8, "settle", BUST, f"{BUST} and not dealer_hand.busted()", "is false in a case where"),
        (8, "Game", "up.rank ==", "up ==", "`up` is the whole object"),
        (10, "Deck", "super().__init__(cards)", "self.cards = cards", "the parent never looks"),
        (10, "Deck", "in RANKS", "in range(1, 14)", "`range(1, 14)` is a range here"),
        (10, "discard", "del hand[-3:-1]", "del hand[-3:-2]", "`-2` in `-3:-2` is off by one"),
        (11, "Card", "    suit: str\n", "", "which `@dataclass` writes from your fields"),
    ],
)
def test_the_cause_is_true_of_the_code(chapter, name, old, new, said):
    assert said in mistaken(chapter, name, old, new).failures[0].explanation


@pytest.mark.parametrize(
    ("chapter", "name", "old", "new", "lines"),
    [
        (1, "DataCard", "return NotImplemented", "raise NotImplementedError", None),
        (1, "card_image", "return chr(code)", "return hex(code)", None),
        (3, "data_card_factory", FACES, "(11, 12, 13):", ["(11, 12, 13): DataFaceCard,"]),
        (5, "Shoe", "super().__iter__()", "self", ["return burn(self, held_back)"]),
        (7, "Pile", "places.append(index)", "places.append(self.cards.index(card))", None),
        (8, "Game", "self.display.revealed(dealer)", "    self.display.revealed(dealer)", None),
        (11, "Card", "rank: int\n    suit: str", "rank = int\n    suit = str", None),
        (11, "Runs", "if found:\n", "    if found:\n    ", None),
        (
            11,
            "Runs",
            "ranks = sorted(card.rank for card in group)",
            "ranks = [card.rank for card in group]",
            None,
        ),
        (13, "bit_field", "mask = (1 << width) - 1", "mask = 0b1111_1111", None),
    ],
)
def test_only_the_faulty_lines_are_shown(chapter, name, old, new, lines):
    result = mistaken(chapter, name, old, new)
    assert list(result.lines) == (lines or [row.strip() for row in new.strip().split("\n")])
    assert judge_of(BOOK, BOOK.chapter(chapter), result.mended).mark(name).status == "passed"


@pytest.mark.parametrize(
    ("chapter", "name", "old", "new", "untrue"),
    [
        (2, "DataAceCard", "super().__post_init__()", "super().__post_init__", "throws it away"),
        (2, "DataAceCard", "raise ValueError", "return ValueError", "likely"),
        (4, "Packet", "list(cards)", "[cards]", "cards was []"),
        (5, "PiquetDeck", "super().__init__(rng=rng)", "super().__init__()", "could also go"),
        (9, "CopyDealer", "hand.value()", "up.softValue", "no part to play"),
        (9, "BasicStrategy", "hand.cards[0].hardValue", "hand.value()", "right question"),
        (9, "expected_gain", "/ len(gains)", "/ (len(dealt) // 5)", "off by one"),
        (13, "Card", "16, 13)", "16, 28 - 16)", "wrong operator"),
    ],
)
def test_a_right_part_of_the_code_is_not_blamed(chapter, name, old, new, untrue):
    result = mistaken(chapter, name, old, new)
    assert any(new in line for line in result.lines)
    assert untrue not in message(result.failures[0])


def test_lines_that_are_apart_do_not_look_as_if_one_followed_the_other():
    quote = Quote("Look:", ("if one:", "    a = 1", "    a = 2"), (3, 4, 6))
    assert evidence(Failure(quotes=(quote,))) == [
        "Look:",
        "    if one:",
        "        a = 1",
        "    ...",
        "        a = 2",
    ]


@pytest.mark.parametrize(
    ("chapter", "name", "old", "new", "untrue"),
    [
        (4, "Deck", "cards)\n        self._ticket =", "cards)\n        ticket =", "self.ticket"),
        (4, "Deck", "self._deal(self._ticket)", "self._deal(ticket)", "self.ticket"),
        (10, "Hand", "def __repr__(", "def __repr_(", "_Hand"),
    ],
)
def test_no_name_is_given_that_the_code_does_not_have(chapter, name, old, new, untrue):
    failure = mistaken(chapter, name, old, new).failures[0]
    assert failure.cause in ("variable-for-attribute", "misspelt-method")
    assert untrue not in failure.explanation
