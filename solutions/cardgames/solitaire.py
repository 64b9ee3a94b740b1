"""One-handed solitaire, played with classes that extend `list` (chapter 10).

Deal one card at a time into the hand. Compare the last card with the fourth from last: the same
rank removes all four, and the same suit removes the two between. An empty hand at the end wins.
"""

import random
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import product

__all__ = [
    "RANKS",
    "SUITS",
    "Card",
    "Deck",
    "Hand",
    "Move",
    "discard",
    "first_win",
    "play",
    "tally",
    "trace",
]

RANKS = "A23456789TJQK"
SUITS = "♠♥♦♣"


@dataclass(frozen=True)
class Card:
    """A card that equals another only if both rank and suit agree.

    >>> print(Card("T", "♥"), Card("T", "♥") == Card("T", "♠"))
    T♥ False
    """

    rank: str
    suit: str

    def __post_init__(self) -> None:
        if (self.rank, self.suit) not in product(RANKS, SUITS):
            raise ValueError(f"ranks are {RANKS} and suits {SUITS}, not {self!r}")

    def __str__(self) -> str:
        return f"{self.rank}{self.suit}"


class Hand(list[Card]):
    """The cards that are held, with the newest last.

    >>> Hand([Card("A", "♠"), Card("5", "♥")])
    A♠ 5♥
    """

    def __repr__(self) -> str:
        return " ".join(str(card) for card in self)


class Deck(list[Card]):
    """The 52 cards, unshuffled. It is a list, so `random.shuffle` shuffles it.

    >>> len(Deck()), str(Deck())[:8]
    (52, 'A♠ 2♠ 3♠')
    """

    def __init__(self) -> None:
        super().__init__(Card(rank, suit) for suit in SUITS for rank in RANKS)

    def __repr__(self) -> str:
        return " ".join(str(card) for card in self)


def discard(hand: Hand) -> list[Card]:
    """Make one move, if there is one, and return the cards that it takes from the hand.

    >>> hand = Hand(Card(*face) for face in "2♠ 9♥ K♦ 7♠".split())
    >>> Hand(discard(hand)), hand
    (9♥ K♦, 2♠ 7♠)
    """
    if len(hand) < 4:
        return []
    if hand[-1].rank == hand[-4].rank:
        going = slice(-4, None)
    elif hand[-1].suit == hand[-4].suit:
        going = slice(-3, -1)
    else:
        return []
    removed = hand[going]
    del hand[going]
    return removed


def play(cards: Iterable[Card]) -> Hand:
    """Deal the cards in the order given, and return the hand that is left.

    >>> play(Card(*face) for face in "7♣ 2♠ 9♥ K♦ 2♥ 8♦".split())
    7♣ 8♦
    """
    hand = Hand()
    for card in cards:
        hand.append(card)
        while discard(hand):
            pass  # one move may uncover another
    return hand


def tally(deals: int, rng: random.Random) -> Counter[int]:
    """Play shuffled decks, and count the games by the cards left. 0 is a win.

    >>> tally(100, random.Random(1)).total()
    100
    """
    deck = Deck()
    return Counter(len(play(rng.sample(deck, len(deck)))) for _ in range(deals))


@dataclass(frozen=True)
class Move:
    """A card dealt, or else cards removed, and the hand afterwards."""

    dealt: Card | None
    removed: Hand
    hand: Hand


def trace(cards: Iterable[Card]) -> Iterator[Move]:
    """The game that `play` plays, one move at a time.

    >>> *_, last = trace(Card(*face) for face in "2♠ 9♥ K♦ 7♠".split())
    >>> last
    Move(dealt=None, removed=9♥ K♦, hand=2♠ 7♠)
    """
    hand = Hand()
    for card in cards:
        hand.append(card)
        yield Move(card, Hand(), Hand(hand))
        while removed := discard(hand):
            yield Move(None, Hand(removed), Hand(hand))


def first_win(rng: random.Random, limit: int = 100_000) -> tuple[int, list[Card]]:
    """Shuffle and play until a game is won. Return that game's number, and its cards as dealt.

    Right rules win long before `limit` games; wrong ones may never, and get a `RuntimeError`.

    >>> games, cards = first_win(random.Random(1))
    >>> len(cards), len(play(cards))
    (52, 0)
    """
    deck = Deck()
    for games in range(1, limit + 1):
        cards = rng.sample(deck, len(deck))
        if not play(cards.copy()):
            return games, cards
    raise RuntimeError(f"no win in {limit:,} games")
