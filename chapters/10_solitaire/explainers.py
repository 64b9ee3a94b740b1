"""The causes that belong to a subclass of list, whichever step they show up in."""

from cardbook.authoring import Probe


def wrapped_list_sought(probe: Probe) -> str | None:
    """Printing looks for the cards in an attribute."""
    lacking = isinstance(probe.error, AttributeError) and isinstance(probe.error.obj, probe.answer)
    printing = probe.failure.place.endswith(("__repr__", "__str__"))
    return "self-is-the-list" if lacking and printing else None
