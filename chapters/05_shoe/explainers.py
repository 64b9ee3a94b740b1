"""The causes that belong to a dataclass with a parent, whichever step they show up in."""

from cardbook.authoring import Probe


def fields_missing(probe: Probe) -> str | None:
    """A field has no type."""
    own = vars(probe.answer)
    fields = own.get("__dataclass_fields__", own)
    return "field-without-type" if "stopDeal" in own and "stopDeal" not in fields else None
