"""Hands that each show one scoring mistake, and how to try them on a rule or on `score`."""

import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from itertools import combinations, islice

from cardbook.authoring import Probe
from cardgames import cribbage
from cardgames.cribbage import Card, Deck, powerset, read_name

_DECK: list[Card] = Deck()


@dataclass(frozen=True)
class Show:
    """Five cards, the starter last, and the causes of scoring them too low and too high."""

    names: str
    low: str | None = None
    high: str | None = None
    crib: bool = False


# Each list goes from the plainest hand to the subtlest, so the first to fail names the mistake.
SHOWS = {
    "near run": [Show("3♣ 4♢ 7♡ 9♠ K♣", high="run-of-two")],
    "pair": [
        Show("2♣ 2♢ 6♡ 8♠ Q♣", "pair-points", "pair-points"),
        Show("2♣ 6♢ 2♡ 8♠ Q♣", "pairs-apart"),
        Show("2♣ 8♢ 6♡ Q♠ 2♡", "starter-left-out"),
        Show("K♢ 10♡ 4♣ 6♠ 8♢", high="pairs-by-pips"),
        Show("K♢ Q♡ 4♣ 6♠ 8♢", high="pairs-by-pips"),
        Show("K♣ K♢ 4♡ 6♠ 8♣", "pair-points", "pair-points"),
        Show("2♣ 2♢ 6♡ 6♠ Q♣", "every-pair", "every-pair"),
        Show("2♣ 2♢ 2♡ 8♠ Q♣", "every-pair", "every-pair"),
        Show("2♣ 2♢ 2♡ Q♠ 2♠", "every-pair", "every-pair"),
    ],
    "fifteen": [
        Show("2♣ 4♢ 6♡ 8♠ Q♣", high="fifteen-points"),
        Show("6♣ 9♢ A♡ A♠ 3♣", "fifteen-points", "fifteen-points"),
        Show("6♣ 3♢ A♡ A♠ 9♣", "starter-left-out"),
        Show("2♣ 4♢ 6♡ 8♠ K♣", high="fifteens-by-rank"),
        Show("5♣ Q♢ 2♡ 7♠ 9♣", "fifteens-by-rank"),
        Show("2♣ 4♢ 9♡ 7♠ Q♣", "fifteen-sizes"),
        Show("2♣ 2♢ 4♡ 7♠ Q♣", "fifteen-sizes"),
        Show("A♣ A♢ 3♡ 3♠ 7♣", "fifteen-sizes"),
        Show("5♣ 10♢ 10♡ 2♠ 7♣", "every-fifteen", "every-fifteen"),
    ],
    "nobs": [
        Show("2♣ 4♢ 6♡ 8♠ J♣", high="starter-is-nobs"),
        Show("2♣ 4♢ 6♡ J♠ 8♡", high="nobs-any-suit"),
        Show("2♣ 4♢ 6♡ J♠ 8♠", "nobs-points", "nobs-points"),
        Show("J♢ 2♣ 4♠ 6♡ 8♢", "nobs-points", "nobs-points", crib=True),
        Show("2♣ 4♢ 6♡ Q♠ 8♠", high="nobs-points"),
    ],
    "run": [
        Show("2♣ 3♢ 4♡ 7♠ Q♣", "run-points", "run-points"),
        Show("4♣ 2♢ Q♡ 3♠ 7♣", "run-unsorted"),
        Show("2♣ 3♢ 7♡ Q♠ 4♣", "starter-left-out"),
        Show("2♣ 6♢ 7♡ 8♠ Q♣", "run-from-lowest"),
        Show("2♣ 9♢ 10♡ 8♠ 4♣", "run-from-lowest", "run-with-gap"),
        Show("2♣ 6♢ Q♡ K♠ J♣", "runs-by-pips"),
        Show("2♣ 4♢ 8♡ 9♠ K♣", high="runs-by-pips"),
        Show("Q♣ K♢ A♡ 6♠ 8♣", high="ace-is-low"),
        Show("K♣ A♢ 2♡ 6♠ 9♣", high="ace-is-low"),
        Show("A♣ 2♢ 3♡ 7♠ 9♣", "ace-is-low"),
        Show("2♣ 3♢ 4♡ 5♠ 9♣", "long-run", "runs-inside-runs"),
        Show("2♣ 3♢ 4♡ 5♠ 6♣", "long-run", "runs-inside-runs"),
        Show("2♣ 6♢ 7♡ 8♠ 9♣", "run-from-lowest", "runs-inside-runs"),
        Show("A♣ 2♢ 7♡ 8♠ 9♣", "run-from-lowest", "run-with-gap"),
        Show("2♣ 3♢ 4♡ 8♠ 9♣", "run-forgotten", "run-with-gap"),
        Show("2♣ 2♢ 4♡ 8♠ Q♣", high="run-with-gap"),
    ],
    "double run": [
        Show(names, "double-run", "double-run")
        for names in [
            "3♣ 4♢ 4♡ 5♠ K♣",
            "2♣ 2♢ 3♡ 4♠ 9♣",
            "2♣ 3♢ 4♡ 4♠ 9♣",
            "A♣ 2♢ 2♡ 3♠ 4♣",
            "A♣ 2♢ 2♡ 2♠ 3♣",
            "A♣ A♢ 2♡ 3♠ 3♣",
        ]
    ],
    "flush": [
        Show("2♡ 4♡ 6♡ 8♠ Q♣", high="flush-of-three"),
        Show("2♠ 4♡ 6♡ 8♡ Q♣", high="flush-of-three"),
        Show("2♡ 4♠ 6♣ 8♡ Q♢", high="flush-of-three"),
        Show("2♡ 4♡ 6♡ 8♡ Q♠", "flush-of-four", "flush-of-four"),
        Show("2♣ 4♣ 6♣ 8♣ Q♢", "flush-of-four", "flush-of-four"),
        Show("2♡ 4♡ 6♡ 8♡ Q♡", "flush-of-five", "flush-of-five"),
        Show("2♡ 4♡ 6♡ 8♠ Q♡", high="flush-uses-starter"),
        Show("2♠ 4♡ 6♡ 8♡ Q♡", high="flush-uses-starter"),
    ],
    "crib": [
        Show("2♡ 4♡ 6♡ 8♡ Q♠", high="crib-flush", crib=True),
        Show("2♢ 4♢ 6♢ 8♢ Q♢", "crib-flush", "crib-flush", crib=True),
        Show("2♡ 4♡ 6♡ 8♠ Q♡", high="flush-uses-starter", crib=True),
    ],
}


@dataclass(frozen=True)
class Scorer:
    """How to call an answer for a hand and for a crib, and what it should count."""

    call: str
    topics: Sequence[str]
    name: str | None = None
    """The one kind of combination that it counts, or None for all of them."""
    crib_call: str = ""

    def try_topic(self, probe: Probe, topic: str) -> None:
        self.try_shows(probe, SHOWS[topic], topic)

    def try_shows(self, probe: Probe, shows: Sequence[Show], topic: str | None = None) -> None:
        """Expect the right points for each show."""
        lend_cards(probe)
        for show in shows:
            probe.start(f"*hand, starter = named({show.names!r})")
            call = self.crib_call if show.crib else self.call
            probe.equal(call, self._points(show), self._blame(probe, show, topic))

    def _points(self, show: Show) -> int:
        return sum(found.points for found in found_in(show) if self.name in (None, found.name))

    def _own_cause(self, show: Show, got: int) -> str | None:
        wanted = self._points(show)
        return None if got == wanted else show.low if got < wanted else show.high

    def _blame(self, probe: Probe, show: Show, topic: str | None) -> Callable[[int], str | None]:
        """A mistake in an earlier topic that touches these cards, or else the show's own."""

        def causes(got: int) -> Iterator[str | None]:
            earlier = self.topics[: self.topics.index(topic) if topic else None]
            for plain in (s for t in earlier if t in _touched(show) for s in SHOWS[t]):
                probe.attempt(f"*hand, starter = named({plain.names!r})")
                points = probe.attempt(self.crib_call if plain.crib else self.call)
                yield self._own_cause(plain, points) if isinstance(points, int) else None
            yield self._own_cause(show, got)

        return lambda got: next(filter(None, causes(got)), None)


def lend_cards(probe: Probe) -> None:
    """Define `named`. It uses the student's cards if it can, for answers that test their class."""
    cards: dict[object, Card] = {(card.rank, card.suit): card for card in _DECK}
    with suppress(Exception):
        theirs = {(card.rank, card.suit): card for card in islice(_their_cards(probe), 53)}
        if theirs.keys() == cards.keys():
            cards.update(theirs.items())
    probe.let(named=lambda names: [cards[read_name(name)] for name in names.split()])


def _their_cards(probe: Probe) -> Iterable[Card]:
    """The student's deck or, if they have skipped that exercise, cards of the classes in scope."""
    deck: Callable[[], Iterable[Card]] = probe["Deck"]
    if deck.__module__ == probe.answer.__module__:
        return deck()
    scope = getattr(probe.answer, "find", probe.answer).__globals__
    return [scope.get(type(card).__name__, type(card))(card.rank, card.suit) for card in _DECK]


@cache
def found_in(show: Show) -> list[cribbage.Combination]:
    """The combinations that the reference finds."""
    *hand, starter = Deck.from_names(show.names)
    return list(cribbage.score(hand, starter, crib=show.crib))


@cache
def mixed_shows() -> list[Show]:
    """Some famous hands, and seeded ones from packs small enough that they score often."""
    rng = random.Random(11)
    packs = [_DECK, _DECK[:26], [card for card in _DECK if 3 <= card.rank <= 8]]
    packs.append([card for card in _DECK if card.rank in (5, 9, 10, 11, 12, 13)])
    names = ["5♡ K♢ Q♡ 2♣ 4♠", "5♣ 5♢ 5♡ J♠ 5♠", "5♣ 5♢ 5♡ 5♠ J♠", "9♡ 10♡ J♡ Q♡ K♡"]
    names += [" ".join(map(str, rng.sample(pack, 5))) for pack in packs for _ in range(25)]
    return [Show(each, crib=crib) for each in names for crib in (False, True)]


def _touched(show: Show) -> set[str]:
    """The topics in which a mistake could change this show's score."""
    cards = Deck.from_names(show.names)
    pairs, groups = list(combinations(cards, 2)), list(powerset(cards))
    in_a_row = any(abs(a.rank - b.rank) == 1 for a, b in pairs)
    one_suit = sum(a.suit == b.suit for a, b in pairs) >= 3
    touches = {
        "pair": any(a.pips == b.pips for a, b in pairs),
        "fifteen": any(15 in (sum(c.pips for c in g), sum(c.rank for c in g)) for g in groups),
        "near run": in_a_row,
        "run": in_a_row,
        "double run": in_a_row,
        "flush": one_suit,
        "crib": one_suit and show.crib,
        "nobs": any(card.rank == 11 for card in cards),
    }
    return {topic for topic, touched in touches.items() if touched}
