"""The causes that belong to a subclass of int, whichever step they show up in."""

from cardbook.authoring import Probe


def made_wrongly(probe: Probe) -> str | None:
    """The card's value is left for `__init__` to set, as if an int could be changed."""
    unread = "invalid literal for int" in str(probe.error)
    return "init-too-late" if unread and "__new__" not in vars(probe.answer) else None
