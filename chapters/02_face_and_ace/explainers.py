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


def misused_parent(probe: Probe) -> Cause | str | None:
    """What is inherited is assigned to, or read before it is set."""
    error = probe.error
    if not isinstance(error, AttributeError):
        return None
    if found := re.search(r"property '(\w+)'.* no setter", str(error)):
        stored = found[1] in ("rank", "suit")
        return (skips_parent(probe) if stored else None) or "assigned-not-overridden"
    if isinstance(error.obj, probe.answer) and str(error.name).lstrip("_") in ("rank", "suit"):
        being_made = re.fullmatch(r"\w+ = \w+\([^()]*\)", probe.failure.call)
        return skips_parent(probe) or ("read-too-early" if being_made else "parent-not-reached")
    return None


def parent_refuses_kin(probe: Probe) -> str | None:
    """The parent compares its own cards, but not those of two classes that extend it."""
    if not re.search(" [=!<>]=? ", probe.failure.call):
        return None
    probe.attempt("class Plain(Card): pass\nclass Kin(Card): pass")
    both = "{0}(7, '♣') == {1}(7, '♣') < {0}(8, '♣')"
    alone, mixed = (probe.attempt(both.format("Plain", other)) for other in ("Plain", "Kin"))
    return "parent-refuses-kin" if alone is True and mixed is not True else None


def decorated_again(probe: Probe) -> str | None:
    """A `@dataclass` line on the subclass has replaced what it inherited."""
    answer, call = probe.answer, probe.failure.call
    if _generated(answer, "__lt__") and re.search(" [=!<>]=? ", call):
        return "order-true"
    if _generated(answer, "__eq__") and re.search(r" [=!<>]= |hash\(", call):
        return "decorated-again"
    longer = re.search(r"suit='.', \w+=", probe.failure.gave)
    return "new-field" if longer and _generated(answer, "__repr__") else None


def _generated(cls: Any, name: str) -> bool:
    method = vars(cls).get(name)
    code = getattr(getattr(method, "__wrapped__", method), "__code__", None)
    return "__dataclass_params__" in vars(cls) and getattr(code, "co_filename", "") == "<string>"


def why_the_ace_is_low(probe: Probe, got: object) -> str:
    """The cause of a wrong comparison between an ace and a lower card."""
    if COMPARISONS & vars(probe.answer).keys():
        return "own-comparisons"
    on_top = probe.attempt("AceCard(1, '♣').order > 13") is True
    return "order-ignored" if on_top else "ace-sorts-low"
