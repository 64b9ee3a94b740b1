"""The cards of chapters 1 to 3. Every test runs on the hand-rolled and the dataclass family."""

import dataclasses
import operator
import unicodedata
from collections import Counter
from collections.abc import Callable
from itertools import product
from typing import NamedTuple

import pytest

from cardgames import blackjack
from cardgames.studies import factories
from cardgames.studies.subclasses import HoleCard, OneEyedJack

SUITS = "♣♢♡♠"
LOW_TO_HIGH = [*range(2, 14), 1]
ORDERINGS = [operator.lt, operator.le, operator.gt, operator.ge]


class Family(NamedTuple):
    card: type
    face: type
    ace: type
    factory: Callable


BY_HAND = Family(blackjack.Card, blackjack.FaceCard, blackjack.AceCard, blackjack.card_factory)
DATACLASS = Family(
    blackjack.DataCard, blackjack.DataFaceCard, blackjack.DataAceCard, blackjack.data_card_factory
)


@pytest.fixture(params=[BY_HAND, DATACLASS], ids=["by hand", "dataclass"])
def family(request):
    return request.param


@pytest.fixture
def pack(family):
    return [family.factory(rank, suit) for suit in SUITS for rank in range(1, 14)]


def test_constants(family):
    card = family.card
    suits = (card.Clubs, card.Diamonds, card.Hearts, card.Spades)
    assert suits == ("\u2663", "\u2662", "\u2661", "\u2660")
    assert (card.Ace, card.Jack, card.Queen, card.King) == (1, 11, 12, 13)


@pytest.mark.parametrize(
    ("maker", "ranks"),
    [("card", range(1, 14)), ("face", (11, 12, 13)), ("ace", (1,)), ("factory", range(1, 14))],
)
def test_only_its_own_ranks_are_accepted(family, maker, ranks):
    make = getattr(family, maker)
    for rank in [*range(-1, 16), 2.5, "7", None]:
        if rank in ranks:
            card = make(rank=rank, suit="♡")
            assert (card.rank, card.suit) == (rank, "♡")
        else:
            with pytest.raises(ValueError, match="rank"):
                make(rank, "♡")


@pytest.mark.parametrize("suit", ["", "X", "clubs", "♥", "♦", "♣♢", "♢\ufe0e", None])
def test_an_unknown_suit_is_refused(family, suit):
    for make, rank in [(family.card, 7), (family.face, 12), (family.ace, 1), (family.factory, 7)]:
        with pytest.raises(ValueError, match="suit"):
            make(rank, suit)


@pytest.mark.parametrize("name", ["rank", "suit", "hardValue", "softValue", "image", "order"])
def test_cards_are_immutable(family, name):
    for card in (family.factory(rank, "♣") for rank in (1, 7, 12)):
        with pytest.raises(AttributeError):
            setattr(card, name, getattr(card, name))
        with pytest.raises(AttributeError):
            delattr(card, name)


def test_a_plain_card_is_worth_its_rank(family):
    for rank in range(1, 14):
        card = family.card(rank, "♠")
        assert (card.hardValue, card.softValue) == (rank, rank)


def test_blackjack_values(pack):
    assert [card.hardValue for card in pack] == [1, *range(2, 11), 10, 10, 10] * 4
    assert [card.softValue for card in pack] == [11, *range(2, 11), 10, 10, 10] * 4


def test_str(pack):
    names = [" A", " 2", " 3", " 4", " 5", " 6", " 7", " 8", " 9", "10", " J", " Q", " K"]
    assert [str(card) for card in pack] == [name + suit for suit in SUITS for name in names]


def test_repr_names_the_real_class(family):
    for cls, rank in [(family.card, 2), (family.face, 12), (family.ace, 1)]:
        assert repr(cls(rank, "♣")) == f"{cls.__name__}(rank={rank}, suit='♣')"


def test_every_image_is_the_card_that_unicode_says(pack):
    ranks = ["ACE", "TWO", "THREE", "FOUR", "FIVE", "SIX", "SEVEN", "EIGHT", "NINE", "TEN"]
    ranks += ["JACK", "QUEEN", "KING"]
    suits = ["CLUBS", "DIAMONDS", "HEARTS", "SPADES"]
    wanted = [f"PLAYING CARD {rank} OF {suit}" for suit in suits for rank in ranks]
    assert [unicodedata.name(card.image) for card in pack] == wanted


@pytest.mark.parametrize("compare", [operator.eq, operator.ne, *ORDERINGS])
def test_every_pair_compares_by_rank_with_aces_high(pack, compare):
    for a, b in product(pack, repeat=2):
        assert compare(a, b) is compare(LOW_TO_HIGH.index(a.rank), LOW_TO_HIGH.index(b.rank))


@pytest.mark.parametrize("other", [None, 7, "7♣", (7, "♣")])
def test_other_things_are_not_compared(family, other):
    for card in (family.factory(rank, "♣") for rank in (1, 7, 12)):
        assert card != other
        for compare in (operator.eq, operator.ne, *ORDERINGS):
            assert getattr(card, f"__{compare.__name__}__")(other) is NotImplemented


def test_equal_cards_hash_alike(family, pack):
    assert len(set(pack)) == 13
    assert len({(card.rank, card.suit) for card in pack}) == 52
    assert len({family.card(12, "♣"), family.face(12, "♠")}) == 1


def test_the_factory_picks_the_class(family, pack):
    assert [type(card) for card in pack[:13]] == [
        family.ace,
        *[family.card] * 9,
        *[family.face] * 3,
    ]
    assert Counter(map(type, pack)) == {family.ace: 4, family.card: 36, family.face: 12}
    assert all(isinstance(card, family.card) for card in pack)


def test_a_subclass_moves_by_overriding_order(family, pack):
    class Trump(family.card):
        order = 99

    trump = Trump(2, "♠")
    assert all(card < trump and trump > card for card in pack if card != trump)


def test_replace_keeps_a_dataclass_cards_class_and_rules():
    king = blackjack.DataFaceCard(13, "♠")
    assert repr(dataclasses.replace(king, rank=12)) == "DataFaceCard(rank=12, suit='♠')"
    with pytest.raises(ValueError, match="11 to 13"):
        dataclasses.replace(king, rank=10)


def test_no_card_is_above_or_below_one_that_it_equals(family, pack):
    """A plain card can be made with an ace's rank, and then equals an ace."""
    plain = [family.card(rank, "♣") for rank in range(1, 14)]
    for left, right in product([*plain, *pack[:13]], repeat=2):
        assert [left < right, left == right, left > right].count(True) == 1
        assert (left <= right, left >= right) == (not left > right, not left < right)
    assert family.card(1, "♣") == family.ace(1, "♣")


def test_no_kind_of_card_takes_a_stray_attribute():
    kinds = [HoleCard(7, "♣"), OneEyedJack("♠"), factories.HouseCard(7, "♣")]
    for card in [*blackjack.Deck(), *kinds]:
        with pytest.raises(AttributeError):
            card.rnak = 5


def test_decks_hold_each_member_of_suit_as_a_plain_string():
    assert factories.Suit is blackjack.Suit
    for deck in (blackjack.Deck(), blackjack.DataDeck()):
        assert [card.suit for card in deck][::13] == list(blackjack.Suit)
        assert {type(card.suit) for card in deck} == {str}
