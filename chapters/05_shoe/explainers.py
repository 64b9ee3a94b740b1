"""The causes that belong to a dataclass with a parent, whichever step they show up in."""

from cardbook.authoring import Probe


def fields_missing(probe: Probe) -> str | None:
    """The subclass has no decorator of its own, or a field has no type."""
    own = vars(probe.answer)
    if "__init__" not in own:
        return "not-a-dataclass" if isinstance(probe.error, TypeError) else None
    fields = own.get("__dataclass_fields__", own)
    return "field-without-type" if "stopDeal" in own and "stopDeal" not in fields else None
