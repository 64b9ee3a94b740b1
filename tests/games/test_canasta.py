"""The canasta library."""

from collections import Counter
from itertools import combinations, product
from math import comb

import pytest

from cardbook.diagrams import class_diagram
from cardgames import canasta
from cardgames.canasta import Deck, Deuce, Joker, Natural, Ranked, Trey, canasta_bonus, is_meld


def pick(text):
    return [next(card for card in Deck() if str(card) == name) for name in text.split()]


def test_the_deck_is_two_packs_and_four_jokers_each_an_object_of_its_own():
    deck = Deck()
    assert len(deck) == len(set(map(id, deck))) == 108
    faces = Counter(map(str, deck))
    assert faces.pop("Joker") == 4
    assert len(faces) == 52 and set(faces.values()) == {2}


def test_every_cards_class_and_points():
    expected = {None: ("Joker", 50), 1: ("Ace", 20), 2: ("Deuce", 20)}
    expected |= dict.fromkeys(range(4, 8), ("LowRank", 5))
    expected |= dict.fromkeys(range(8, 14), ("HighRank", 10))
    for card in Deck():
        three = ("Trey", 100 if str(card) in ("3♢", "3♡") else 5)
        wanted = expected.get(getattr(card, "rank", None), three)
        assert (type(card).__name__, card.points()) == wanted


def test_only_threes_are_replaced_or_safe():
    assert {str(card) for card in Deck() if card.replace_me()} == {"3♢", "3♡"}
    assert {str(card) for card in Deck() if card.safe_discard()} == {"3♣", "3♠"}


def test_every_pair_matches_by_rank_unless_one_is_wild():
    for a, b in product(Deck(), repeat=2):
        ranks = {getattr(card, "rank", 2) for card in (a, b)}
        assert a.matches(b) is (2 in ranks or len(ranks) == 1)
    assert Trey(3, "♠").matches("3♠") is False


def test_the_deuce_is_ranked_and_wild_and_the_joker_has_no_rank():
    assert issubclass(Deuce, Ranked) and not issubclass(Deuce, Natural)
    assert not hasattr(Joker(), "rank") and not hasattr(Joker(), "suit")
    assert "Deuce extends Ranked and Wild and Card." in class_diagram(Deuce).alt
    with pytest.raises(TypeError, match="abstract"):
        canasta.Card()


def test_a_repr_makes_the_card_again():
    for card in Deck():
        again = eval(repr(card), vars(canasta))
        assert (type(again), str(again)) == (type(card), str(card))


@pytest.mark.parametrize(
    ("name", "rank"),
    [("Ace", 14), ("Deuce", 3), ("Trey", 2), ("LowRank", 3), ("LowRank", 8), ("HighRank", 7)],
)
def test_a_class_refuses_another_rank(name, rank):
    with pytest.raises(ValueError, match=f"{name} cannot have rank {rank}"):
        getattr(canasta, name)(rank, "♠")


def test_an_invisible_character_in_a_suit_is_spelt_out():
    with pytest.raises(ValueError, match=r"\\ufe0e"):
        Trey(3, "♢\ufe0e")


@pytest.mark.parametrize(
    ("text", "usually", "going_out"),
    [
        ("", False, False),
        ("K♠ K♡", False, False),
        ("K♠ K♡ K♠", True, True),
        ("2♣ K♠ K♡", True, True),
        ("K♠ K♡ Joker Joker 2♠", True, True),
        ("K♠ K♡ K♢ K♣ K♠ Joker Joker 2♠ 2♡", False, False),
        ("K♠ Joker 2♠", False, False),
        ("2♣ 2♢ 2♠", False, False),
        ("K♠ K♡ Joker Q♠", False, False),
        ("3♠ 3♣ 3♠", False, True),
        ("3♠ 3♣ Joker", False, False),
        ("3♠ 3♣ 3♡", False, False),
        ("3♡ 3♢ 3♡", False, False),
    ],
)
def test_melds(text, usually, going_out):
    assert is_meld(pick(text)) is usually
    assert is_meld(pick(text), going_out=True) is going_out


def test_the_number_of_three_card_melds_is_as_calculated():
    found = sum(is_meld(cards, going_out=True) for cards in combinations(Deck(), 3))
    assert found == 11 * (comb(8, 3) + 12 * comb(8, 2)) + comb(4, 3)


@pytest.mark.parametrize(
    ("text", "bonus"),
    [
        ("9♣ 9♣ 9♢ 9♢ 9♡ 9♡", 0),
        ("9♣ 9♣ 9♢ 9♢ 9♡ 9♡ 9♠", 500),
        ("9♣ 9♣ 9♢ 9♢ 9♡ 9♡ 9♠ 2♠", 300),
        ("9♣ 9♣ 9♢ 9♢ Joker Joker 2♠", 300),
        ("9♣ 9♣ 9♢ Joker Joker 2♠ 2♡", 0),
        ("9♣ 9♣ 9♢ 9♢ 9♡ 9♡ 8♠", 0),
    ],
)
def test_the_canasta_bonus(text, bonus):
    assert canasta_bonus(pick(text)) == bonus
