"""The causes that belong to a first class, whichever step they show up in."""

import re
from types import FunctionType

from cardbook.authoring import Cause, Probe
from cardbook.checking.anatomy import functions_of


def stored_wrongly(probe: Probe) -> Cause | None:
    """A value is read from `self`, though the line that should store it has not done so."""
    if not (found := re.search(r"object has no attribute '(\w+)'", probe.evidence)):
        return None
    name = found[1]
    if re.search(rf"^ *{name.lstrip('_')} = self\.{name}$", probe.evidence, re.MULTILINE):
        return Cause("assignment-backwards", name=name, value=name.lstrip("_"))
    for function in functions_of(probe.answer):
        if f"self.{name}(" in probe.evidence and callable(function.__globals__.get(name)):
            return Cause("function-not-method", name=name)
    stores = getattr(getattr(probe.answer.__init__, "__code__", None), "co_names", ())
    if name in stores and f"return self.{name}" in probe.evidence:
        return Cause("not-stored-yet", name=name)
    return None


def property_mixed_up(probe: Probe) -> Cause | None:
    """A property is called, or one that the other methods read is left as a method."""
    members = vars(probe.answer)
    if "is not callable" in probe.evidence:
        for name in re.findall(r"\.(\w+)\(\)", probe.evidence):
            if isinstance(members.get(name), property):
                return Cause("property-called", name=name)
    for name in ("amount", "rank", "suit"):
        if isinstance(members.get(name), FunctionType):
            return Cause("method-for-property", name=name)
    if "'method'" in probe.evidence and isinstance(members.get("order"), FunctionType):
        return Cause("method-for-property", name="order")
    return None


def suit_comes_first(probe: Probe) -> Cause | None:
    """The card can be made only with its arguments the other way round."""
    refused = isinstance(probe.attempt("Card(7, '♣')"), Exception)
    if refused and probe.attempt("Card('♣', 7).rank == 7") is True:
        return Cause("parameter-order", found="suit, rank", wanted="rank, suit")
    return None


def copied_too_much(probe: Probe) -> Cause | str | None:
    """A dataclass has kept something that suits only the hand-written class."""
    members = vars(probe.answer)
    fields = members.get("__dataclass_fields__", {})
    for name, field in fields.items():
        if isinstance(field.default, property):
            return Cause("field-is-property", name=name)
        if name not in ("rank", "suit") and f"{name}=" in probe.evidence:
            return "extra-fields"
    if re.search(r" [=!<>]=? ", probe.evidence):
        for function in functions_of(probe.answer):
            if {"Card", "NotImplemented"} <= set(function.__code__.co_names):
                return "tests-the-old-class"
    return None
