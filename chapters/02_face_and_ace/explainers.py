"""The causes that belong to subclasses, whichever step they show up in."""

import re
from typing import Any

from cardbook.authoring import Cause, Probe

COMPARISONS = {"__lt__", "__le__", "__gt__", "__ge__"}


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
        return skips_parent(probe) or ("read-too-early" if "self." in probe.evidence else None)
    if "'method'" in probe.evidence and callable(vars(probe.answer).get("order")):
        return Cause("method-for-property", name="order")
    return None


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
