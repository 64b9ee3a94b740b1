"""The causes that belong to a first class, whichever step they show up in."""

import re

from cardbook.authoring import Cause, Probe


def not_ordered(probe: Probe) -> Cause | None:
    """The class has no method for a comparison, nor for its mirror image."""
    found = re.match("'([<>]=?)' not supported between instances", str(probe.error))
    pair = ("__le__", "__ge__") if found and "=" in found[1] else ("__lt__", "__gt__")
    lacks = not any(name in vars(probe.answer) for name in pair)
    return Cause("no-ordering", sign=found[1]) if found and lacks else None


def copied_too_much(probe: Probe) -> Cause | None:
    """A dataclass has kept something that suits only the hand-written class."""
    for name, field in vars(probe.answer).get("__dataclass_fields__", {}).items():
        if isinstance(field.default, property):
            return Cause("field-is-property", name=name)
        if name not in ("rank", "suit") and f"{name}=" in probe.failure.gave:
            return Cause("extra-fields")
    return None
