"""The causes that belong to a first class, whichever step they show up in."""

import re
import traceback
from types import FunctionType

from cardbook.authoring import Cause, Probe


def stored_wrongly(probe: Probe) -> Cause | None:
    """A value is read from `self`, though the line that should store it has not done so."""
    error = probe.error
    if not isinstance(error, AttributeError) or not isinstance(error.obj, probe.answer):
        return None
    name, value = error.name, str(error.name).lstrip("_")
    if probe.failure.line == f"{value} = self.{name}":
        return Cause("assignment-backwards", name=name, value=value)
    running = [frame.f_code.co_name for frame, _ in traceback.walk_tb(error.__traceback__)]
    too_soon = "__init__" in running and f"self.{name} = " in probe.source
    return Cause("not-stored-yet", name=name) if too_soon else None


def left_as_a_method(probe: Probe) -> Cause | None:
    """A property that the other methods read has no `@property`."""
    compared = isinstance(probe.error, TypeError) and "'method'" in str(probe.error)
    for name in ["amount", "rank", "suit", *["order"] * compared]:
        if isinstance(vars(probe.answer).get(name), FunctionType):
            return Cause("method-for-property", name=name)
    return None


def not_ordered(probe: Probe) -> Cause | None:
    """The class has no method for a comparison, nor for its mirror image."""
    found = re.match("'([<>]=?)' not supported between instances", str(probe.error))
    pair = ("__le__", "__ge__") if found and "=" in found[1] else ("__lt__", "__gt__")
    lacks = not any(name in vars(probe.answer) for name in pair)
    return Cause("no-ordering", sign=found[1]) if found and lacks else None


def copied_too_much(probe: Probe) -> Cause | str | None:
    """A dataclass has kept something that suits only the hand-written class."""
    for name, field in vars(probe.answer).get("__dataclass_fields__", {}).items():
        if isinstance(field.default, property):
            return Cause("field-is-property", name=name)
        if name not in ("rank", "suit") and f"{name}=" in probe.failure.gave:
            return "extra-fields"
    compares = re.search(" [=!<>]=? ", probe.failure.call)
    old_class = re.search(r"isinstance\(\w+, Card\)", probe.source)
    return "tests-the-old-class" if compares and old_class else None
