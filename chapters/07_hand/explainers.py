"""The causes that belong to a class which holds cards, whichever step they show up in."""

from cardbook.authoring import Probe


def cards_kept_wrongly(probe: Probe) -> str | None:
    """The cards that come through `*cards` do not end up in a list of the object's own."""
    if probe.attempt("Hand().cards is Hand().cards != ()") is True:
        return "shared-cards"
    one_list = isinstance(probe.error, TypeError) and "positional" in str(probe.error)
    return "takes-a-list" if one_list and probe.attempt("Hand([]).cards") == [] else None
