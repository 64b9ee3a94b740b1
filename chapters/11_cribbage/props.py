"""Hands that each try one rule of scoring, and how to try them on a rule or on `score`."""

import random
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice

from cardbook.authoring import Probe
from cardgames.cribbage import Card, Deck, read_name

Show = str | tuple[str, int, str]
"""Five cards, the starter last; perhaps with what a known mistake adds, and its cause."""

_DECK: list[Card] = Deck()
PAIRS: list[Show] = [
    *("2♣ 2♢ 6♡ 8♠ Q♣", "2♣ 6♢ 2♡ 8♠ Q♣", "2♣ 8♢ 6♡ Q♠ 2♡", "K♣ K♢ 4♡ 6♠ 8♣"),
    ("K♢ 10♡ 4♣ 6♠ 8♢", 2, "pairs-by-pips"),
    *("K♢ Q♡ 4♣ 6♠ 8♢", "2♣ 2♢ 6♡ 6♠ Q♣", "2♣ 2♢ 2♡ 8♠ Q♣", "2♣ 2♢ 2♡ Q♠ 2♠"),
]
FIFTEENS: list[Show] = [
    *("2♣ 4♢ 6♡ 8♠ Q♣", "6♣ 9♢ A♡ A♠ 3♣", "6♣ 3♢ A♡ A♠ 9♣"),
    ("2♣ 4♢ 6♡ 8♠ K♣", 2, "fifteens-by-rank"),
    *("5♣ Q♢ 2♡ 7♠ 9♣", "2♣ 4♢ 9♡ 7♠ Q♣", "2♣ 2♢ 4♡ 7♠ Q♣", "A♣ A♢ 3♡ 3♠ 7♣"),
    ("5♣ 10♢ 10♡ 2♠ 7♣", -2, "every-fifteen"),
]
NOBS = ["2♣ 4♢ 6♡ 8♠ J♣", "2♣ 4♢ 6♡ J♠ 8♡", "2♣ 4♢ 6♡ J♠ 8♠", "2♣ 4♢ 6♡ Q♠ 8♠"]
RUNS: list[Show] = [
    ("3♣ 4♢ 7♡ 9♠ K♣", 2, "run-of-two"),
    "2♣ 3♢ 4♡ 7♠ Q♣",
    ("4♣ 2♢ Q♡ 3♠ 7♣", -3, "run-unsorted"),
    *("2♣ 3♢ 7♡ Q♠ 4♣", "2♣ 6♢ 7♡ 8♠ Q♣", "2♣ 9♢ 10♡ 8♠ 4♣"),
    ("2♣ 6♢ Q♡ K♠ J♣", -3, "runs-by-pips"),
    ("Q♣ K♢ A♡ 6♠ 8♣", 3, "ace-is-low"),
    *("2♣ 4♢ 8♡ 9♠ K♣", "K♣ A♢ 2♡ 6♠ 9♣", "A♣ 2♢ 3♡ 7♠ 9♣"),
    ("2♣ 3♢ 4♡ 5♠ 9♣", 6, "runs-inside-runs"),
    *("2♣ 3♢ 4♡ 5♠ 6♣", "2♣ 6♢ 7♡ 8♠ 9♣", "A♣ 2♢ 7♡ 8♠ 9♣", "2♣ 3♢ 4♡ 8♠ 9♣", "2♣ 2♢ 4♡ 8♠ Q♣"),
]
DOUBLE_RUNS: list[Show] = [
    ("3♣ 4♢ 4♡ 5♠ K♣", -3, "double-run"),
    *("2♣ 2♢ 3♡ 4♠ 9♣", "2♣ 3♢ 4♡ 4♠ 9♣", "A♣ 2♢ 2♡ 3♠ 4♣", "A♣ 2♢ 2♡ 2♠ 3♣", "A♣ A♢ 2♡ 3♠ 3♣"),
]
FLUSHES: list[Show] = [
    *("2♡ 4♡ 6♡ 8♠ Q♣", "2♠ 4♡ 6♡ 8♡ Q♣", "2♡ 4♠ 6♣ 8♡ Q♢"),
    ("2♡ 4♡ 6♡ 8♡ Q♠", -4, "flush-of-four"),
    ("2♡ 4♡ 6♡ 8♡ Q♡", 4, "flush-of-five"),
    ("2♡ 4♡ 6♡ 8♠ Q♡", 4, "flush-uses-starter"),
    *("2♣ 4♣ 6♣ 8♣ Q♢", "2♠ 4♡ 6♡ 8♡ Q♡"),
]
CRIBS: list[Show] = [("2♡ 4♡ 6♡ 8♡ Q♠", 4, "crib-flush"), "2♢ 4♢ 6♢ 8♢ Q♢", "2♡ 4♡ 6♡ 8♠ Q♡"]

# Some famous hands, and seeded ones from packs small enough that they score often.
_rng = random.Random(11)
_packs = [_DECK, _DECK[:26], [card for card in _DECK if 3 <= card.rank <= 8]]
_packs.append([card for card in _DECK if card.rank in (5, 9, 10, 11, 12, 13)])
MIXED = ["5♡ K♢ Q♡ 2♣ 4♠", "5♣ 5♢ 5♡ J♠ 5♠", "5♣ 5♢ 5♡ 5♠ J♠", "9♡ 10♡ J♡ Q♡ K♡"]
MIXED += [" ".join(map(str, _rng.sample(pack, 5))) for pack in _packs for _ in range(25)]


def expect_shows(probe: Probe, call: str, shows: Sequence[Show]) -> None:
    """Expect a call on `hand` and `starter` to give what the reference gives, for each show."""

    def cause(extra: int, id: str, got: int) -> str | None:
        return id if got - extra == int(probe.failure.expected) else None

    lend_cards(probe)
    lines = f"*hand, starter = named({{}})\n{call}"
    for show in shows:
        names, extra, id = (show, 0, "") if isinstance(show, str) else show
        probe.agrees(lines, [names], partial(cause, extra, id))


def lend_cards(probe: Probe) -> None:
    """Begin afresh. `named` gives the student's cards if it can: answers may test their class."""
    cards: dict[object, Card] = {(card.rank, card.suit): card for card in _DECK}
    with suppress(Exception):
        theirs = {(card.rank, card.suit): card for card in _their_cards(probe)}
        if theirs.keys() == cards.keys():
            cards.update(theirs.items())
    probe.let(named=lambda names: [cards[read_name(name)] for name in names.split()])
    probe.start("")


def _their_cards(probe: Probe) -> Iterable[Card]:
    """The student's deck or, if they have skipped that exercise, cards of the classes in scope."""
    if probe["Deck"].__module__ == probe.answer.__module__:
        return list(islice(probe["Deck"](), 53))
    scope = getattr(probe.answer, "find", probe.answer).__globals__
    return [scope.get(type(card).__name__, type(card))(card.rank, card.suit) for card in _DECK]
