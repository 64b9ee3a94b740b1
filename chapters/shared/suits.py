"""The suit symbols, and the ways in which they get mistyped."""

from collections.abc import Mapping

from cardbook.authoring import Cause, Probe

SUITS = "♣♢♡♠"
_LOOK_ALIKES = {"♥": "♡", "♦": "♢", "♤": "♠", "♧": "♣", "❤": "♡", "◇": "♢", "◊": "♢", "◆": "♢"}


def mistyped_suit(probe: Probe, meant: Mapping[str, str] = _LOOK_ALIKES) -> Cause | None:
    """An explainer: a suit that the failure involves is a look-alike, or has an invisible mark."""
    failure = probe.failure
    involved = {*failure.setup, *failure.call, *failure.gave, *failure.raised, *failure.expected}
    for text in (text for text in probe.strings() if not any(map(str.isalpha, text))):
        for at, character in enumerate(text):
            before = meant.get(text[at - 1], text[at - 1])
            if character in "\ufe0e\ufe0f" and before in SUITS and before in involved:
                return Cause("invisible-character", found=f"U+{ord(character):04X}")
            right = meant.get(character)
            if right and right in involved and right not in text:
                found, wanted = (f"{c} (U+{ord(c):04X})" for c in (character, right))
                return Cause("look-alike", found=found, wanted=wanted)
    return None
