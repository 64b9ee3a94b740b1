"""The causes that belong to a dataclass's fields, whichever step they show up in."""

import dataclasses

from cardbook.authoring import Probe


def field_misdeclared(probe: Probe) -> str | None:
    """A default is made too early, or what `__post_init__` sets is asked of the caller."""
    lacking = str(probe.error).partition("required")[2]
    for field in getattr(probe.answer, "__dataclass_fields__", {}).values():
        if field.default_factory is not dataclasses.MISSING and not callable(field.default_factory):
            return "factory-called"
        if field.name != "rng" and repr(field.name) in lacking:
            return "field-is-a-parameter"
    return None
