"""Choosing the lines to show of a run that is too long to read."""

from collections import Counter
from collections.abc import Collection, Sequence
from itertools import groupby

from cardbook.results.replays import Moment

_FIRST_TURNS = 2


def abridged(
    moments: Sequence[Moment], unseen: int, most: int, quoted: Collection[str]
) -> tuple[Moment, ...]:
    """About `most` of the moments, with a gap for the others and for the `unseen` that follow."""
    ranks = _ranks(moments, quoted, is_whole=not unseen)
    kept = set(sorted(range(len(moments)), key=ranks.__getitem__)[:most])
    shown: list[Moment] = []
    for is_kept, group in groupby(range(len(moments) + bool(unseen)), kept.__contains__):
        places = list(group)
        count = len(places) + (unseen - 1) * (places[-1] == len(moments))
        if is_kept or (count == 1 and places[0] < len(moments)):  # a gap would take as much room
            shown += (moments[at] for at in places)
        else:
            shown.append(Moment(0, "", "", did=f"… {count:,} more lines …"))
    return tuple(shown)


def _ranks(
    moments: Sequence[Moment], quoted: Collection[str], *, is_whole: bool
) -> list[tuple[bool, ...]]:
    """The less a moment's rank, the more it tells.

    A line tells most on its first turns and its last. Of those, the quoted lines and the end of the
    run come first, and then the lines of the outermost call, and those that change something.
    """
    totals = Counter((each.function, each.line) for each in moments)
    turns, ranks = Counter[tuple[str, str]](), list[tuple[bool, ...]]()
    for at, moment in enumerate(moments):
        turns[key := (moment.function, moment.line)] += 1
        is_repeat = turns[key] > _FIRST_TURNS and not (is_whole and turns[key] == totals[key])
        is_wanted = moment.line in quoted or (is_whole and at == len(moments) - 1)
        rank = (False, not is_wanted, moment.depth > 0, " = " not in moment.did)
        ranks.append((True,) if is_repeat else rank)
    return ranks
