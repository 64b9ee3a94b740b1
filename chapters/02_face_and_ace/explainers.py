"""The causes that belong to subclasses, whichever step they show up in."""

import re
import traceback
from collections.abc import Callable
from typing import Any

from cardbook.authoring import Cause, Probe

COMPARISONS = {"__lt__", "__le__", "__gt__", "__ge__"}
INHERITED = COMPARISONS | {"__eq__", "__ne__", "__hash__", "__repr__", "__setattr__"}
INHERITED |= {"rank", "suit", "image"}


def lacks_parent(parent: str, probe: Probe) -> Cause | None:
    """The answer does not extend `parent`."""
    answer = probe.answer
    if isinstance(answer, type) and issubclass(answer, probe[parent]):
        return None
    return Cause("no-parent", child=answer.__name__, parent=probe.name(parent))


def skips_parent(probe: Probe) -> Cause | None:
    """The answer overrides the method that sets a card up, and never calls the parent's."""
    for name in ("__post_init__", "__init__"):
        code = getattr(vars(probe.answer).get(name), "__code__", None)
        if code and not _generated(probe.answer, name) and name not in code.co_names:
            return Cause("parent-not-initialised", name=name)
    return None


def misused_property(probe: Probe) -> Cause | str | None:
    """An inherited property is assigned to, read before it is set, or replaced by a method."""
    if found := re.search(r"property '(\w+)'.* no setter", probe.evidence):
        stored = found[1] in ("rank", "suit")
        return (skips_parent(probe) if stored else None) or "assigned-not-overridden"
    if re.search(
        rf"'{probe.answer.__name__}' object has no attribute '_*(rank|suit)'", probe.evidence
    ):
        too_early = isinstance(probe.attempt(_example(probe)), AttributeError)
        return skips_parent(probe) or ("read-too-early" if too_early else "parent-not-reached")
    if "'method'" in probe.evidence and callable(vars(probe.answer).get("order")):
        return Cause("method-for-property", name="order")
    return None


def misplaced_arguments(probe: Probe) -> Cause | None:
    """The parent was handed a suit for its rank, and failed on a line of its own."""
    error = probe.attempt(_example(probe))
    if isinstance(error, Exception):
        for frame, _ in traceback.walk_tb(error.__traceback__):
            if frame.f_code.co_name == "__init__" and isinstance(frame.f_locals.get("rank"), str):
                return Cause("super-arguments", signature="(rank, suit)")
    return None


def _example(probe: Probe) -> str:
    """A call that should make one of the answer's cards."""
    name = probe.answer.__name__
    ranks = {"HoleCard": "7, ", "OneEyedJack": "", "AceCard": "1, ", "DataAceCard": "1, "}
    return f"{name}({ranks.get(name, '12, ')}'♠')"


def parent_refuses_kin(probe: Probe) -> str | None:
    """The parent compares its own cards, but not those of two classes that extend it."""
    if not re.search(r" [=!<>]=? ", probe.evidence):
        return None
    probe.let(Plain=type("Plain", (probe["Card"],), {}), Kin=type("Kin", (probe["Card"],), {}))
    both = "{0}(7, '♣') == {1}(7, '♣') < {0}(8, '♣')"
    alone, mixed = (probe.attempt(both.format("Plain", other)) for other in ("Plain", "Kin"))
    return "parent-refuses-kin" if alone is True and mixed is not True else None


def is_the_parents_fault(probe: Probe, experiment: Callable[[str], None]) -> bool:
    """Whether an experiment tries only inherited code, and fails on the student's own Card too.

    That has cost points in chapter 1. The reference Card is no fair stand-in for it, since an ace
    may depend on its own parent's way of putting it on top.
    """
    answer, parent = probe.answer, probe["Card"]
    if parent.__module__ != answer.__module__ or parent not in answer.__mro__:
        return False
    if any(INHERITED & vars(cls).keys() for cls in answer.__mro__ if cls not in parent.__mro__):
        return False
    slip = probe.slip
    try:
        experiment("Card")
    except Exception:
        return True
    else:
        return probe.slip is not slip
    finally:
        probe.slip = slip


def decorated_again(probe: Probe) -> str | None:
    """A `@dataclass` line on the subclass has replaced what it inherited."""
    answer, evidence = probe.answer, probe.evidence
    if _generated(answer, "__lt__") and re.search(r" [=!<>]=? ", evidence):
        return "order-true"
    if _generated(answer, "__eq__") and re.search(r" [=!<>]= ", evidence):
        return "decorated-again"
    if _generated(answer, "__hash__") and "hash(" in evidence:
        return "decorated-again"
    if _generated(answer, "__repr__") and re.search(r"suit='.', \w+=", evidence):
        return "new-field"
    return None


def _generated(cls: Any, name: str) -> bool:
    method = vars(cls).get(name)
    code = getattr(getattr(method, "__wrapped__", method), "__code__", None)
    return "__dataclass_params__" in vars(cls) and getattr(code, "co_filename", "") == "<string>"


def why_the_ace_is_low(probe: Probe, sign: str, got: object) -> Cause | str | None:
    """The cause of a wrong comparison between an ace and a lower card."""
    if not isinstance(got, bool):
        return None
    if COMPARISONS & vars(probe.answer).keys():
        return "own-comparisons"
    if probe.attempt("AceCard(1, '♣').order > 13") is True:
        return Cause("order-ignored", sign=sign)
    return "ace-sorts-low"
