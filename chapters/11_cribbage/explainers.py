"""The causes that belong to rules, whichever step they show up in."""

from cardbook.authoring import Probe


def starter_ignored(probe: Probe) -> str | None:
    """A rule scores a hand rightly when the starter adds nothing, and no more when it does."""
    rule = f"{probe.answer.__name__}().points(named('6♣ 9♢ 7♡ 8♠'), starter)"
    points = probe.attempt(f"[{rule} for starter in named('K♣ 8♣ 5♣')]")
    return "starter-left-out" if points == [4, 4, 4] else None
