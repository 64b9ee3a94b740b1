"""The causes that belong to a subclass of int, whichever step they show up in."""

from cardbook.authoring import Probe


def made_wrongly(probe: Probe) -> str | None:
    """The card is set up as if it could be changed after it is made."""
    error, members = probe.error, vars(probe.answer)
    if "__new__" not in members and "invalid literal for int" in str(error):
        return "init-too-late"
    stores = isinstance(error, AttributeError) and " = " in probe.failure.line
    if stores and members.get("__slots__") == () and probe.failure.place.endswith("__"):
        return "no-attributes"
    return "new-needs-cls" if "int.__new__(" in str(error) else None
