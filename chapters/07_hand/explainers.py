"""The causes that belong to a class which holds cards, whichever step they show up in."""

from cardbook.authoring import Probe


def cards_kept_wrongly(probe: Probe) -> str | None:
    """The cards that come through `*cards` do not end up in a list of the object's own."""
    if probe.attempt("Hand().cards is Hand().cards != ()") is True:
        return "shared-cards"
    if isinstance(probe.error, TypeError) and probe.attempt("Hand([]).cards") == []:
        return "takes-a-list" if "positional" in str(probe.error) else None
    if isinstance(probe.error, AttributeError) and isinstance(probe.error.obj, tuple):
        return "cards-are-a-tuple" if probe.attempt("Hand().cards") == () else None
    return None
