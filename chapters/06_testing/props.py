"""The planted bugs. Each breaks one promise, and relies on nothing but the classes' public ways."""

import random
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

from cardbook.testing import Bug, Patch
from cardgames.blackjack import AceCard, Card, Deck, FaceCard, Shoe, card_factory


def wrapping(owner: type, member: str, faulty: Callable[..., object]) -> Patch:
    """Replace a method by `faulty`, which is given the real method and then its arguments."""
    return Patch(owner, member, lambda real: lambda *args, **named: faulty(real, *args, **named))


def afterwards(owner: type, member: str, spoil: Callable[[Any], object]) -> Patch:
    """Let a method do its work, and then spoil the object."""

    def faulty(real: Any, self: object, *args: object, **named: object) -> None:
        real(self, *args, **named)
        spoil(self)

    return wrapping(owner, member, faulty)


def misreporting(owner: type, member: str, rank: int, value: float) -> Patch:
    """Have a property give a wrong value for one rank."""
    real = getattr(owner, member).fget
    wrong = property(lambda card: value if card.rank == rank else real(card))
    return Patch(owner, member, lambda _: wrong)


def misprinting(right: str, wrong: str) -> Patch:
    return wrapping(FaceCard, "__str__", lambda real, card: real(card).replace(right, wrong))


def accepting(bad: object, good: object) -> Patch:
    """Have `Card` take one bad rank or suit for a good one."""

    def faulty(real: Any, card: Card, rank: object, suit: object) -> None:
        real(card, *(good if repr(each) == repr(bad) else each for each in (rank, suit)))

    return wrapping(Card, "__init__", faulty)


def accept_a_ten(real: Any, card: Card, rank: int, suit: str) -> None:
    (Card.__init__ if rank == 10 else real)(card, rank, suit)


def raise_another_error(real: Any, card: Card, rank: int, suit: str) -> None:
    try:
        real(card, rank, suit)
    except ValueError as error:
        raise KeyError(*error.args) from None


def change_a_suit(deck: Deck) -> None:
    for place, card in enumerate(deck.cards):
        if (card.rank, card.suit) == (7, Card.Diamonds):
            deck.cards[place] = card_factory(7, Card.Hearts)


def shuffle_a_copy(real: Any, deck: Deck) -> None:
    before = list(deck.cards)
    real(deck)
    deck.cards[:] = before


def deal_all_but_the_last(real: Any, deck: Deck) -> Iterator[Card]:
    return islice(real(deck), max(len(deck.cards) - 1, 0))


def deal_and_remove(real: Any, deck: Deck) -> Iterator[Card]:
    def removing(deal: Iterator[Card]) -> Iterator[Card]:
        yield from deal
        deck.cards.clear()

    return removing(real(deck))


def shuffle_without_rng(real: Any, shoe: Shoe) -> None:
    real(shoe)
    random.Random().shuffle(shoe.cards)


def add_a_deck(shoe: Shoe) -> None:
    if len(shoe.cards) > 52:
        shoe.cards.extend(shoe.cards[:52])


def holding_back(instead: Callable[[int, int], int]) -> Patch:
    """Have a shoe hold back `instead(decks, cards)`, where it should hold back just those."""

    def faulty(real: Any, shoe: Shoe) -> Iterator[Card]:
        held_back = len(shoe.cards) - len(list(real(shoe)))
        decks = round(held_back / 52)
        return islice(Deck.__iter__(shoe), instead(decks, held_back - 52 * decks), None)

    return wrapping(Shoe, "__iter__", faulty)


def moving_the_cut(right: int, wrong: int) -> Patch:
    return holding_back(lambda decks, cards: 52 * decks + (wrong if cards == right else cards))


HARD_ACE = Bug("an ace's hardValue is 11", misreporting(AceCard, "hardValue", 1, 11))
SOFT_ACE = Bug("an ace's softValue is 10", misreporting(AceCard, "softValue", 1, 10))

FACE_POINTS = [
    Bug("a king's hardValue is 13", misreporting(FaceCard, "hardValue", 13, 13)),
    Bug("a jack's softValue is 11", misreporting(FaceCard, "softValue", 11, 11)),
]
FACE_LETTERS = [
    Bug("a jack prints as 11", misprinting(" J", "11")),
    Bug("a queen prints without the space before the Q", misprinting(" Q", "Q")),
    Bug("a king prints as a queen", misprinting("K", "Q")),
]
FACE_ORDER = [
    Bug("the jack ranks above the queen", misreporting(FaceCard, "order", 11, 12.5)),
    Bug("the queen ranks above the king", misreporting(FaceCard, "order", 12, 13.5)),
]
FACE_TEN = Bug("FaceCard accepts rank 10", wrapping(FaceCard, "__init__", accept_a_ten))

BAD_RANKS = [
    Bug("Card accepts rank 0", accepting(0, 1)),
    Bug("Card accepts rank 14", accepting(14, 13)),
]
BAD_SUITS = [
    Bug("Card accepts the filled heart, '♥'", accepting("♥", Card.Hearts)),
    Bug("Card accepts the empty suit, ''", accepting("", Card.Clubs)),
]
WRONG_ERROR = Bug(
    "Card raises KeyError in place of ValueError", wrapping(Card, "__init__", raise_another_error)
)

NEW_DECK = [
    Bug("len(deck) is 51", wrapping(Deck, "__len__", lambda real, deck: max(real(deck) - 1, 0))),
    Bug(
        "a new deck has a second 7♡ in place of the 7♢", afterwards(Deck, "__init__", change_a_suit)
    ),
]
SHUFFLING = [
    Bug("a shuffle leaves the order as it was", wrapping(Deck, "shuffle", shuffle_a_copy)),
    Bug("a shuffle turns the 7♢ into a second 7♡", afterwards(Deck, "shuffle", change_a_suit)),
]
DEALING = [
    Bug("a deal stops one card early", wrapping(Deck, "__iter__", deal_all_but_the_last)),
    Bug("a finished deal leaves deck.cards empty", wrapping(Deck, "__iter__", deal_and_remove)),
]
STALE_DEAL = Bug(
    "a deal carries on after a shuffle",
    wrapping(Deck, "__iter__", lambda real, deck: iter(deck.cards)),
)

EXTRA_DECK = Bug(
    "a shoe of several decks has one too many", afterwards(Shoe, "__init__", add_a_deck)
)
IGNORED_RNG = Bug("a shoe's shuffle ignores rng", wrapping(Shoe, "shuffle", shuffle_without_rng))
IGNORED_STOP = Bug(
    "a stopDeal of 2 or 3 is taken for 1",
    holding_back(lambda decks, cards: 52 * min(decks, 1) + cards),
)
CUTS = [
    Bug("a deal can hold back 7 cards more", moving_the_cut(5, 7)),
    Bug("no deal holds back the full 6 cards more", moving_the_cut(6, 5)),
    Bug("no deal holds back the full 6 cards fewer", moving_the_cut(-6, -5)),
]
ONE_DECK = Bug(
    "a one-deck shoe deals all 52 cards",
    holding_back(lambda decks, cards: 52 * decks + cards if decks else 0),
)

EXACT_EQUALITY = (
    Patch(Card, "__eq__", lambda real: lambda a, b: real(a, b) is True and a.suit == b.suit),
    Patch(Card, "__hash__", lambda real: lambda card: hash((card.rank, card.suit))),
)
"""Makes suits count. Tests that notice a bug only with these patches were fooled by ==."""
