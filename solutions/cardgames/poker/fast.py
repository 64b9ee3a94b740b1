"""The fast evaluator: add up a weight for each card, and look up the sum.

This module is not for study: it gives up clarity for speed. Learn from `plain.py`, which gives the
same answers, and which the tests hold this one equal to.

Fetching a weight proves that the number is a card's. The weights are made of fields, which one
addition fills in together. Five cards have narrow weights, since Python adds numbers below 2**30
fastest:

    bits 0 to 7      a digit in base 6 for each suit but the first: how many cards of it
    bits 8 to 26     a step for the rank, such that no two sets of five ranks have the same sum

Six or seven cards have wide ones:

    bits 0 to 30     a digit in base 5 for each rank: how many cards of it
    bits 31 to 46    four bits for each suit: how many cards of it
    bits 47 to 202   three bits for each card, suit by suit: how many times it is in the hand

Five of a suit among seven cards leave too few for a full house or four of a kind. So a hand with a
flush is settled by that suit's cards alone, and any other hand by its counts of ranks alone.
"""

from collections.abc import Sequence
from functools import wraps

from cardgames.poker import plain
from cardgames.poker.cards import RANKS, SUITS, Card, prime_product_from_hand
from cardgames.poker.census import distinct_hands, ranking
from cardgames.poker.hands import is_flush, strength

# Sums of rank steps are the idea of Kenneth Shackleton's SKPokerEval.
_RANK_STEPS = (0, 1, 5, 22, 94, 312, 992, 2422, 5624, 12522, 19998, 43258, 79415)
_SUIT_STEPS = (0, 1, 6, 36)

_SUITS_AT, _CARDS_AT, _SUIT_WIDTH = 31, 47, 3 * 13
_RANK_COUNTS, _ONE_SUIT = (1 << _SUITS_AT) - 1, (1 << _SUIT_WIDTH) - 1
# Each suit's count starts at 3, so that its top bit comes on with the fifth card.
_START, _FLUSH = 0x3333 << _SUITS_AT, 0x8888 << _SUITS_AT
_REPEAT = int("110" * 52, 2) << _CARDS_AT
_UNUSUAL = _FLUSH | _REPEAT
_TWICE = "a card is in the hand twice"

# These stay empty until the first hand is evaluated.
_narrow: dict[int, int] = {}
_wide: dict[int, int] = {}
_fives: list[dict[int, int]] = []  # by the sum of the suit steps, then by that of the rank steps
_by_ranks: dict[int, int] = {}
_by_suit: dict[int, int] = {}


@wraps(plain.evaluate, assigned=())  # so that inspect.unwrap leads to the one that is taught
def evaluate(cards: Sequence[int]) -> int:
    """The place of the best five of 5 to 7 cards, from 1 (a royal flush) to 7462.

    Any other number of cards, a repeated card, or a number that is no card's is a `ValueError`.

    >>> evaluate([Card(name) for name in "8c 8d 8h 5s 5c 5d 2h".split()])
    247
    """
    # Everything is written out, since a loop or a set would take as long as all the rest.
    if not _narrow:
        _build_tables()
    size = len(cards)
    try:
        if size == 5:
            a, b, c, d, e = cards
            a = _narrow[a]
            b = _narrow[b]
            c = _narrow[c]
            d = _narrow[d]
            e = _narrow[e]
            # One card fetches the same object each time.
            if a is b or a is c or a is d or a is e or b is c:
                raise ValueError(_TWICE)
            if b is d or b is e or c is d or c is e or d is e:
                raise ValueError(_TWICE)
            total = a + b + c + d + e
            return _fives[total & 255][total >> 8]
        w = _wide
        if size == 7:
            a, b, c, d, e, f, g = cards
            total = _START + w[a] + w[b] + w[c] + w[d] + w[e] + w[f] + w[g]
        elif size == 6:
            a, b, c, d, e, f = cards
            total = _START + w[a] + w[b] + w[c] + w[d] + w[e] + w[f]
        else:
            raise ValueError(f"a hand is 5 to 7 cards, not {size}")
    except KeyError as error:
        raise ValueError(f"{error} is no card's number") from None
    if not total & _UNUSUAL:
        return _by_ranks[total & _RANK_COUNTS]
    if total & _REPEAT:
        raise ValueError(_TWICE)
    suit = ((total & _FLUSH).bit_length() - 1 - _SUITS_AT) // 4
    return _by_suit[(total >> (_CARDS_AT + _SUIT_WIDTH * suit)) & _ONE_SUIT]


def _build_tables() -> None:
    """Fill the tables from the plain evaluator's."""
    global _narrow, _wide, _fives, _by_ranks, _by_suit
    places = ranking(strength)
    flushes: dict[tuple[int, ...], int] = {}
    others: dict[tuple[int, ...], int] = {}
    for hand, _ in distinct_hands():
        flush, ranks = is_flush(hand), tuple(card.rank for card in hand)
        (flushes if flush else others)[ranks] = places[flush, prime_product_from_hand(hand)]

    fives = [_keyed(others, _RANK_STEPS)] * 256
    for step in _SUIT_STEPS:
        fives[5 * step] = _keyed(flushes, _RANK_STEPS)
    _fives = fives
    _by_ranks = _up_to_seven(others, base=5, most=4)
    _by_suit = _up_to_seven(flushes, base=8, most=1)

    narrow, wide = _roomy(), _roomy()
    for suit, name in enumerate(SUITS):
        for rank, letter in enumerate(RANKS):
            card = int(Card(letter + name))
            narrow[card] = (_RANK_STEPS[rank] << 8) + _SUIT_STEPS[suit]
            one_card = 8**rank << (_CARDS_AT + _SUIT_WIDTH * suit)
            wide[card] = 5**rank + (1 << (_SUITS_AT + 4 * suit)) + one_card
    _wide = wide
    _narrow = narrow  # last, since another thread takes it to mean that all are ready


def _keyed(places: dict[tuple[int, ...], int], steps: Sequence[int]) -> dict[int, int]:
    """The same places, under the sum of a step for each rank."""
    return {sum(steps[rank] for rank in ranks): place for ranks, place in places.items()}


def _up_to_seven(places: dict[tuple[int, ...], int], *, base: int, most: int) -> dict[int, int]:
    """The places of five, six and seven ranks. A key has a digit for each rank, up to `most`."""
    ones = [base**rank for rank in range(len(RANKS))]

    def grown(table: dict[int, int]) -> dict[int, int]:
        # Worst first, so that the best hand inside each larger one is the last to be written.
        worst_first = sorted(table.items(), key=lambda entry: entry[1], reverse=True)
        return {
            key + one: place
            for key, place in worst_first
            for one in ones
            if key // one % base < most
        }

    fives = _keyed(places, ones)
    sixes = grown(fives)
    return fives | sixes | grown(sixes)


def _roomy() -> dict[int, int]:
    """An empty dict with 65,536 slots, since CPython keeps the room that a dict once needed.

    A dict places an int by its low bits, and the four cards of a rank agree in their lowest
    twelve. In a small dict they collide, which makes each fetch slower, though no less right.
    """
    table = dict.fromkeys(range(30_000), 0)
    for key in range(30_000):
        del table[key]
    return table
