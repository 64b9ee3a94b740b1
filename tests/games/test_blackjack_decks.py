"""One set of tests for the hand-written deck and shoe and for their dataclass twins."""

import random
from collections import Counter

import pytest

from cardgames.blackjack import DataDeck, DataShoe, Deck, Shoe

PACK = [(rank, suit) for suit in "♣♢♡♠" for rank in range(1, 14)]


def faces(cards):
    return [(card.rank, card.suit) for card in cards]


@pytest.fixture(params=[Deck, DataDeck])
def deck_class(request):
    return request.param


@pytest.fixture(params=[Shoe, DataShoe])
def shoe_class(request):
    return request.param


@pytest.fixture(params=[(Deck,), (DataDeck,), (Shoe, 1), (DataShoe, 1), (Shoe, 6), (DataShoe, 6)])
def make(request):
    kind, *arguments = request.param
    return lambda **options: kind(*arguments, **options)


def test_a_new_deck_is_the_52_in_order(deck_class):
    deck = deck_class()
    assert faces(deck) == faces(deck.cards) == PACK
    assert len(deck) == 52
    assert sum(card.hardValue for card in deck) == 340


def test_rng_is_given_by_name_only(deck_class, shoe_class):
    with pytest.raises(TypeError):
        deck_class(random.Random())
    with pytest.raises(TypeError):
        shoe_class(2, 1, random.Random())


def test_each_has_its_own_rng_unless_given_one(make):
    rng = random.Random()
    assert make(rng=rng).rng is rng
    assert make().rng is not make().rng
    assert isinstance(make(rng=None).rng, random.Random)


def test_a_shuffle_is_in_place_and_repeatable(make):
    deck, twin = make(rng=random.Random(1)), make(rng=random.Random(1))
    cards, before = deck.cards, faces(deck.cards)
    deck.shuffle()
    twin.shuffle()
    assert deck.cards is cards
    assert faces(cards) == faces(twin.cards) != before
    assert sorted(faces(cards)) == sorted(before)


def test_iterators_are_independent(deck_class):
    deck = deck_class()
    first, second = iter(deck), iter(deck)
    assert faces([next(first), next(first), next(second)]) == [PACK[0], PACK[1], PACK[0]]


@pytest.mark.parametrize("dealt", [0, 1, 51])
def test_a_shuffle_ends_earlier_deals_only(make, dealt):
    deck = make()
    old = iter(deck)
    for _ in range(dealt):
        next(old)
    deck.shuffle()
    assert list(deck)[-1] is deck.cards[-1]
    with pytest.raises(RuntimeError, match="shuffled"):
        next(old)


@pytest.mark.parametrize("decks", range(-1, 10))
def test_which_shoes_exist(shoe_class, decks):
    for stop in range(5):
        if 1 <= decks <= 8 and 1 <= stop <= 3 and (decks == 1 or stop < decks):
            assert Counter(faces(shoe_class(decks, stop).cards)) == dict.fromkeys(PACK, decks)
        else:
            with pytest.raises(ValueError):
                shoe_class(decks, stop)


@pytest.mark.parametrize("arguments", [(2.0,), (2.5,), ("2",), (None,), (6, 1.0), (6, "1")])
def test_a_shoe_takes_whole_numbers_only(shoe_class, arguments):
    with pytest.raises(ValueError):
        shoe_class(*arguments)


@pytest.mark.parametrize("stop", [1, 2, 3])
def test_a_shoe_holds_back_its_front(shoe_class, stop):
    shoe = shoe_class(4, stop, rng=random.Random(1))
    shoe.shuffle()
    cards, deals = faces(shoe.cards), [faces(shoe) for _ in range(150)]
    assert {208 - len(deal) - 52 * stop for deal in deals} == set(range(-6, 7))
    assert all(deal == cards[-len(deal) :] for deal in deals)


@pytest.mark.parametrize("stop", [1, 2, 3])
def test_one_deck_holds_back_one_card(shoe_class, stop):
    assert faces(shoe_class(1, stop)) == PACK[1:]
