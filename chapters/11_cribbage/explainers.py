"""The causes that belong to abstract classes, factories and rules, in whichever step."""

import inspect

from cardbook.authoring import Cause, Probe


def other_gaps(probe: Probe) -> Cause | None:
    """Something other than `pips` is abstract."""
    gaps = sorted(set(getattr(probe.answer, "__abstractmethods__", ())) - {"pips"})
    return Cause("other-gap", name=gaps[0]) if gaps else None


def not_a_class_method(probe: Probe) -> Cause | None:
    """A factory method is called on the class, but is written for an object."""
    for name in ("make_card", "from_names"):
        plain = inspect.isfunction(inspect.getattr_static(probe.answer, name, None))
        if plain and f"{name}() missing" in str(probe.error):
            return Cause("no-classmethod", name=name)
    return None


def starter_ignored(probe: Probe) -> str | None:
    """A rule scores a hand rightly when the starter adds nothing, and no more when it does."""
    rule = f"{probe.answer.__name__}().points(named('6♣ 9♢ 7♡ 8♠'), starter)"
    points = probe.attempt(f"[{rule} for starter in named('K♣ 8♣ 5♣')]")
    return "starter-left-out" if points == [4, 4, 4] else None


def cards_compared(probe: Probe) -> str | None:
    """The cards themselves are sorted."""
    unordered = isinstance(probe.error, TypeError) and str(probe.error).endswith("Card'")
    return "no-sort-key" if unordered and "not supported between" in str(probe.error) else None
