"""The fast evaluator: an addition for each card, and one look-up for the hand.

Each card has a weight with three fields, which the sum of a hand's weights fills in together:

    bits 55 to 106   a bit for each card, 13 to a suit: which cards the hand holds
    bits 39 to 54    four bits for each suit: how many cards of it
    bits 0 to 38     three bits for each rank: how many cards of it

Five of a suit among seven cards leave too few for a full house or four of a kind. So a hand with a
flush is settled by that suit's cards alone, and any other hand by its counts of ranks alone.
"""

from collections.abc import Sequence
from functools import cache, wraps

from cardgames.poker import plain
from cardgames.poker.cards import RANKS, SUITS, Card, prime_product_from_hand
from cardgames.poker.census import distinct_hands, ranking
from cardgames.poker.hands import is_flush, strength

_SUIT_COUNTS, _CARDS = 39, 55
_RANK_COUNTS = (1 << _SUIT_COUNTS) - 1
# Each suit's count starts at 3, so that its top bit comes on with the fifth card.
_START, _FIVE_OF_A_SUIT = 0x3333 << _SUIT_COUNTS, 0x8888 << _SUIT_COUNTS


@wraps(plain.evaluate)
def evaluate(cards: Sequence[int]) -> int:
    weights, by_ranks, by_suit = _tables()
    total = _START
    try:
        for card in cards:
            total += weights[card]
    except KeyError:
        raise ValueError(f"{card!r} is no card's number") from None
    size = len(cards)
    if not 5 <= size <= 7:
        raise ValueError(f"a hand is 5 to 7 cards, not {size}")
    held = total >> _CARDS
    if held.bit_count() != size:  # adding a bit to itself carries, and leaves fewer bits
        raise ValueError("a card is in the hand twice")
    if flush := total & _FIVE_OF_A_SUIT:
        suit = (flush.bit_length() - 1 - _SUIT_COUNTS) // 4
        return by_suit[(held >> 13 * suit) & 0x1FFF]
    return by_ranks[total & _RANK_COUNTS]


@cache
def _tables() -> tuple[dict[int, int], dict[int, int], dict[int, int]]:
    """Each card's weight, the places by counts of ranks, and the places by one suit's cards."""
    weights = {
        int(Card(letter + name)): (1 << (_CARDS + 13 * suit + rank))
        | (1 << (_SUIT_COUNTS + 4 * suit))
        | (1 << (3 * rank))
        for suit, name in enumerate(SUITS)
        for rank, letter in enumerate(RANKS)
    }
    places = ranking(strength)
    by_ranks, by_suit = {}, {}
    for hand, _ in distinct_hands():
        flush = is_flush(hand)
        place = places[flush, prime_product_from_hand(hand)]
        if flush:
            by_suit[sum(card.bitrank for card in hand)] = place
        else:
            by_ranks[sum(1 << (3 * card.rank) for card in hand)] = place
    return weights, _up_to_seven(by_ranks, width=3, most=4), _up_to_seven(by_suit, width=1, most=1)


def _up_to_seven(fives: dict[int, int], *, width: int, most: int) -> dict[int, int]:
    """A table of five cards, extended to six and seven. A key has `width` bits for each rank."""
    ones = [1 << (width * rank) for rank in range(13)]
    # `most` is a power of two, so one bit says that a rank has no room for another card.
    steps = [(one, one * most) for one in ones]

    def grown(table: dict[int, int]) -> dict[int, int]:
        # Worst first, so that the best hand inside each larger one is the last to be written.
        worst_first = sorted(table.items(), key=lambda entry: entry[1], reverse=True)
        return {
            key + one: place for key, place in worst_first for one, full in steps if not key & full
        }

    sixes = grown(fives)
    return fives | sixes | grown(sixes)
