"""The causes that belong to a dataclass's fields, whichever step they show up in."""

from cardbook.authoring import Probe


def field_misdeclared(probe: Probe) -> str | None:
    """What `__post_init__` sets is asked of the caller."""
    lacking = str(probe.error).partition("required")[2]
    fields = getattr(probe.answer, "__dataclass_fields__", {}).keys() - {"rng"}
    return "field-is-a-parameter" if any(repr(name) in lacking for name in fields) else None
