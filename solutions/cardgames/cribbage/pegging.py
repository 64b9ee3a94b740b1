"""The points that are scored before the show: at the cut, and in the play."""

from collections.abc import Sequence
from itertools import takewhile

from cardgames.cribbage.cards import JACK, Card


def his_heels(starter: Card) -> int:
    """The dealer's points for the cut: 2 if it is a jack."""
    return 2 if starter.rank == JACK else 0


def play_points(pile: Sequence[Card], *, last: bool = False) -> int:
    """The points for laying the final card of `pile`, the cards played since the count was 0.

    `last` says that nobody can follow it, which earns 1 for the go unless the count is 31.

    >>> from cardgames.cribbage import Deck
    >>> play_points(Deck.from_names("4♣ 6♢ 5♡"))  # fifteen, and a run of three
    5
    """
    count = sum(card.pips for card in pile)
    if not 0 < count <= 31:
        raise ValueError(f"the count in the play is 1 to 31, not {count}")
    ranks = [card.rank for card in reversed(pile)]
    alike = len(list(takewhile(lambda rank: rank == ranks[0], ranks)))
    run = max((n for n in range(3, len(ranks) + 1) if _is_run(ranks[:n])), default=0)
    go = 1 if last and count < 31 else 0
    return (2 if count in (15, 31) else 0) + alike * (alike - 1) + run + go


def _is_run(ranks: Sequence[int]) -> bool:
    return sorted(ranks) == list(range(min(ranks), min(ranks) + len(ranks)))
