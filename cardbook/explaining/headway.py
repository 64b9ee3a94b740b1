"""Whether a change that is not yet a mend is a step towards one."""

from cardbook.checking.probe import NOTHING, Mismatch
from cardbook.checking.values import same, show
from cardbook.explaining.meters import Exhausted
from cardbook.explaining.trials import Outcome
from cardbook.running.tracebacks import describe

_SURE = 1.2  # an edit that costs less is likely to be needed, though it gains nothing that shows
_NO_END = (Exhausted, RecursionError)  # which comes first depends on how deep the caller's stack is


def is_headway(before: Outcome, after: Outcome, cost: float) -> bool:
    """Whether a step gets further, or past the error that stopped it, or nearer to its result."""
    old, new = before.run.error, after.run.error
    if old is None or new is None or isinstance(new, _NO_END) or after.progress < before.progress:
        return False
    if after.progress > before.progress:
        return after.run.mismatch.call != before.run.mismatch.call
    if isinstance(old, Mismatch):
        if not isinstance(new, Mismatch):
            return False
        gain = nearness(new) - nearness(old)
        return gain > 0 or (gain == 0 and cost < _SURE and show(new.got) != show(old.got))
    if isinstance(new, Mismatch):
        return True
    return describe(new) != describe(old) and (
        isinstance(old, _NO_END) or after.depth > before.depth
    )


def only_alters(before: Outcome, after: Outcome) -> bool:
    """Whether a step fails at the same call as before, with another result of the right type."""
    old, new = before.run.error, after.run.error
    if not isinstance(old, Mismatch) or not isinstance(new, Mismatch):
        return False
    is_at_that_call = after.progress == before.progress
    return is_at_that_call and type(new.got) is type(new.wanted) and show(new.got) != show(old.got)


def nearness(mismatch: Mismatch) -> float:
    """How like the right one a result is, from 0 to 1: at most, it is only backwards."""
    got, wanted = mismatch.got, mismatch.wanted
    if got is NOTHING or type(got) is not type(wanted):
        return 0
    if type(wanted) in (int, float) and same(got, -wanted):
        return 1
    if type(wanted) not in (list, tuple, str):
        return 0.25
    if len(got) != len(wanted):
        return 0.25 * bool(got)
    if same(got, wanted[::-1]):
        return 1
    return 0.5 if sorted(map(show, got)) == sorted(map(show, wanted)) else 0.3
