"""The suit symbols, and the ways in which they get mistyped."""

from cardbook.authoring import Cause, Probe

SUITS = "♣♢♡♠"
_LOOK_ALIKES = {"♥": "♡", "♦": "♢", "♤": "♠", "♧": "♣", "❤": "♡", "◇": "♢", "◊": "♢", "◆": "♢"}


def mistyped_suit(probe: Probe) -> Cause | None:
    """An explainer: a suit in the answer is a look-alike, or has an invisible mark after it.

    It speaks only when the failure involves that suit.
    """
    symbols = [text for text in probe.strings() if not any(map(str.isalpha, text))]
    for text in symbols:
        for at, character in enumerate(text):
            before = _LOOK_ALIKES.get(text[at - 1], text[at - 1])
            if character in "\ufe0e\ufe0f" and before in SUITS and before in probe.evidence:
                return Cause("invisible-character", found=f"U+{ord(character):04X}")
            right = _LOOK_ALIKES.get(character)
            if right and right in probe.evidence and (right not in text or len(text) == 1):
                found, wanted = (f"{c} (U+{ord(c):04X})" for c in (character, right))
                return Cause("look-alike", found=found, wanted=wanted)
    return None
