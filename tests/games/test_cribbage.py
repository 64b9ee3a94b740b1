"""Cribbage: the cards, the show, the play, the discard, and the table of all hands."""

import random
from collections import Counter
from itertools import combinations

import pytest

from cardgames.cribbage import (
    Card,
    Deck,
    FaceCard,
    RankCard,
    Rule,
    best_discard,
    distinct_shows,
    his_heels,
    play_points,
    score,
    score_table,
)

named = Deck.from_names

# Steven Lumetta's table.
# fmt: off
PUBLISHED = {
    0: 1009008, 1: 99792, 2: 2813796, 3: 505008, 4: 2855676, 5: 697508, 6: 1800268, 7: 751324,
    8: 1137236, 9: 361224, 10: 388740, 11: 51680, 12: 317340, 13: 19656, 14: 90100, 15: 9168,
    16: 58248, 17: 11196, 18: 2708, 20: 8068, 21: 2496, 22: 444, 23: 356, 24: 3680, 28: 76, 29: 4,
}
# fmt: on


def test_the_table_of_all_hands():
    assert score_table() == PUBLISHED


def test_the_table_of_all_cribs():
    table = score_table(crib=True)
    assert (table[0], sum(table.values())) == (1_022_208, 12_994_800)


def test_counting_equivalent_shows_once_agrees_with_dealing_them_all():
    ranks = {5, 10, 11}
    cards = [card for card in Deck() if card.rank in ranks]
    dealt = Counter(
        score(hand, starter).total
        for hand in combinations(cards, 4)
        for starter in cards
        if starter not in hand
    )
    counted = Counter()
    for hand, starter, count in distinct_shows(Deck()):
        if {card.rank for card in [*hand, starter]} <= ranks:
            counted[score(hand, starter).total] += count
    assert counted == dealt


def test_the_deck_has_both_kinds_of_card():
    deck = Deck()
    assert len(set(deck)) == 52
    assert Counter(map(type, deck)) == {RankCard: 40, FaceCard: 12}
    assert [card.pips for card in deck[:13]] == [*range(1, 11), 10, 10, 10]
    assert named(" ".join(map(str, deck))) == deck
    assert Deck([]) == []


def test_abstract_classes_cannot_be_made():
    with pytest.raises(TypeError, match="pips"):
        Card(5, "♣")
    with pytest.raises(TypeError, match="find"):
        Rule()


@pytest.mark.parametrize(
    ("names", "as_hand", "as_crib"),
    [
        ("5♡ K♢ Q♡ 2♣ 4♠", 4, 4),
        ("2♣ 4♢ 6♡ 8♠ J♣", 0, 0),
        ("2♣ 4♢ 6♡ J♠ 8♠", 1, 1),
        ("2♡ 4♡ 6♡ 8♠ Q♡", 0, 0),
        ("2♡ 4♡ 6♡ 8♡ Q♠", 4, 0),
        ("2♡ 4♡ 6♡ 8♡ Q♡", 5, 5),
        ("2♣ 9♢ 10♡ 8♠ 4♣", 5, 5),
        ("3♣ 4♢ 4♡ 5♠ K♣", 10, 10),
        ("Q♣ K♢ A♡ 2♠ 7♣", 0, 0),
        ("5♣ 5♢ 5♡ J♠ 5♠", 29, 29),
    ],
)
def test_a_show_scores_the_same_in_any_order(names, as_hand, as_crib):
    *hand, starter = named(names)
    random.Random(1).shuffle(hand)
    assert score(hand, starter).total == as_hand
    assert score(hand, starter, crib=True).total == as_crib


def test_a_score_lists_each_combination():
    *hand, starter = named("5♣ 5♢ 5♡ J♠ 5♠")
    result = score(hand, starter)
    assert Counter(found.name for found in result) == {"fifteen": 8, "pair": 6, "nobs": 1}
    assert len(result) == 15


@pytest.mark.parametrize(
    ("names", "last", "points"),
    [
        ("7♣", False, 0),
        ("7♣ 8♢", False, 2),
        ("7♣ 8♢", True, 3),
        ("K♣ Q♢", False, 0),
        ("4♣ 4♢", False, 2),
        ("5♣ 5♢ 5♡", False, 8),
        ("2♣ 2♢ 2♡ 2♠", False, 12),
        ("4♣ 9♢ 4♡", False, 0),
        ("2♣ 5♢ 3♡ 4♠", False, 4),
        ("2♣ 3♢ 3♡ 4♠", False, 0),
        ("4♣ 2♢ 3♡ 4♠", False, 3),
        ("Q♣ K♢ A♡", False, 0),
        ("A♣ 7♢ 2♡ 6♠ 3♣ 5♢ 4♡", False, 7),
        ("K♣ Q♢ 9♡ 2♠", True, 2),
    ],
)
def test_points_in_the_play(names, last, points):
    assert play_points(named(names), last=last) == points


def test_his_heels():
    assert [his_heels(card) for card in named("J♣ Q♣ 10♢ J♡")] == [2, 0, 0, 2]


def test_the_best_discard_allows_for_the_starter():
    six = named("2♣ 3♢ 4♡ 4♠ 9♣ K♢")
    best = best_discard(six)
    starters = [card for card in Deck() if card not in six]
    sums = [sum(score(keep, cut).total for cut in starters) for keep in combinations(six, 4)]
    assert best.average == pytest.approx(max(sums) / 46)
    assert (list(best.keep), list(best.throw)) == (six[:4], six[4:])


@pytest.mark.parametrize(
    ("attempt", "words"),
    [
        (lambda: RankCard(11, "♣"), "1 to 10"),
        (lambda: RankCard(5, "♥"), "♥"),
        (lambda: FaceCard(10, "♣"), "11 to 13"),
        (lambda: Deck.make_card(14, "♣"), "14"),
        (lambda: named("1♣"), "1♣"),
        (lambda: score([], RankCard(5, "♣")), "four cards"),
        (lambda: score(named("A♣ 2♣ 3♣ 4♣ 6♣"), RankCard(5, "♣")), "four cards"),
        (lambda: score(named("A♣ 2♣ 3♣ 5♣"), RankCard(5, "♣")), "different"),
        (lambda: play_points([]), "1 to 31"),
        (lambda: play_points(named("K♣ Q♣ J♣ 2♣")), "32"),
        (lambda: best_discard(named("A♣ 2♣ 3♣ 4♣ 5♣")), "six"),
        (lambda: best_discard(named("A♣ 2♣ 3♣ 4♣ 5♣ 5♣")), "different"),
        (lambda: next(distinct_shows(Deck()[1:])), "52"),
    ],
)
def test_bad_input_is_refused(attempt, words):
    with pytest.raises(ValueError, match=words):
        attempt()
