"""What the steps use to set a scene, and to recognize an error."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from decimal import Decimal
from itertools import islice
from typing import Any

from cardbook.authoring import Probe
from cardgames.blackjack import Card, Display, Hand, Wager, parse_cards


def faces(cards: Iterable[Any]) -> str:
    return " ".join(str(card).strip() for card in islice(cards, 30))


def hand_of(text: str) -> Hand:
    return Hand(*parse_cards(text))


def wager_on(text: str, bet: int = 10, **flags: bool) -> Wager:
    return Wager(hand_of(text), Decimal(bet), **flags)


def dealing(text: str) -> Callable[[], Card]:
    return iter(parse_cards(text)).__next__


def by_error(signs: Mapping[str, str]) -> Callable[[Probe], str | None]:
    """An explainer. `signs` maps a pattern in the text of a failure to its cause."""
    return lambda probe: next(
        (cause for sign, cause in signs.items() if re.search(sign, probe.evidence)), None
    )


class Log(Display):
    """The events of a game, as words."""

    def __init__(self) -> None:
        self.events: list[str] = []
        self.dealer_cards = 0

    def dealt(self, up: Card, players: Sequence[Any]) -> None:
        self.events.append("deal")

    def insured(self, player: Any, gain: Decimal) -> None:
        self.events.append("insurance")

    def moved(self, player: Any, wager: Wager, move: str) -> None:
        self.events.append(move)

    def revealed(self, dealer: Any) -> None:
        self.events.append("reveal")
        self.dealer_cards = len(dealer.hand)

    def paid(self, player: Any, wager: Wager, gain: Decimal) -> None:
        self.events.append("pay")


GIVEN = {each.__name__: each for each in (Decimal, Log, dealing, faces, hand_of, wager_on)}
