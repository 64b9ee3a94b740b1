"""Seeded cases for chapter 14, written as the text that `parse_cards` reads."""

from collections.abc import Iterator
from itertools import pairwise
from random import Random

SUITS = "♣♢♡♠"
RANKS = "A K Q J 10 9 8 7 6 5 4 3 2"
NAMES = ["Ann", "Bob", "Cy", "Di"]


def pack(ranks: str = RANKS) -> list[str]:
    """One card of each of these ranks in each suit."""
    return [rank + suit for rank in ranks.split() for suit in SUITS]


def hearts_deals(*special: str) -> Iterator[dict[str, str]]:
    """Three players' cards, with these special cards and no others that a request gives a rule."""
    rng = Random(14)
    plain = [card for card in pack("A Q J 10 5") if card not in ("J♢", "10♣", "Q♠")]
    for size in range(2, 17):
        cards = [*special, "Q♠", *rng.sample(plain, size)]
        owners = [rng.choice("abc") for _ in cards]
        yield {
            seat: " ".join(c for c, owner in zip(cards, owners, strict=True) if owner == seat)
            for seat in "abc"
        }


def knockout_games(ranks: str) -> Iterator[dict[str, object]]:
    """Games for two to four players, dealt from these ranks."""
    rng = Random(14)
    for size in range(4, 34):
        cards = rng.choices(ranks.split(), k=size)
        yield {"names": NAMES[: 2 + size % 3], "cards": " ".join(cards)}


def tricks(game: str, ranks: str) -> Iterator[dict[str, str]]:
    """Each rank against the next, in trumps and out of them, and then longer tricks."""
    rng = Random(14)
    for number, (high, low) in enumerate(pairwise(ranks.split())):
        trumps = SUITS[number % 4]
        for suit in (trumps, SUITS[number % 4 - 2]):
            yield {"game": game, "trumps": trumps, "cards": f"{low}{suit} {high}{suit}"}
            yield {"game": game, "trumps": trumps, "cards": f"{high}{suit} {low}{suit}"}
    for size in [1, *[3, 4, 5] * 5]:
        cards = " ".join(rng.sample(pack(ranks), size))
        yield {"game": game, "trumps": rng.choice(SUITS), "cards": cards}


def jack_tricks(game: str) -> Iterator[dict[str, str]]:
    """Tricks that are full of jacks, with each suit as trumps."""
    rng = Random(14)
    for trumps in SUITS:
        for size in (2, 2, 2, 2, 2, 3, 3, 3, 4, 4):
            cards = " ".join(rng.sample(pack("A J"), size))
            yield {"game": game, "trumps": trumps, "cards": cards}
