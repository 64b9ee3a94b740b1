"""The cause of an undo that goes wrong far from the line that is to blame."""

from cardbook.authoring import Probe

from .props import stacks


def deck_used_up(probe: Probe) -> str | None:
    """An undo deals again from the list that the first deal emptied, and works once it is full."""
    if "'undo'" not in probe.failure.setup + probe.failure.call:
        return None
    record = stacks(probe, "undo")[0]
    deck = list(record.deck)
    game = probe.answer(deck, 2, 2, ["undo"])
    game.play(record.moments[1].move)
    if deck == record.deck:
        return None
    deck[:] = record.deck
    game.play("undo")
    dealt_again = deck != record.deck and game.view()["stock"] == record.moments[0].view["stock"]
    return "deck-used-up" if dealt_again else None
