"""Cards drawn as cards, for notebooks and web pages."""

from collections.abc import Iterable
from dataclasses import dataclass
from html import escape

__all__ = ["Picture", "draw"]

_SUITS = {"♣": "clubs", "♦": "diamonds", "♥": "hearts", "♠": "spades"}
_SPELLINGS = str.maketrans("♢♡cdhs", "♦♥♣♦♥♠", " \ufe0e\ufe0f")
_RANKS = {"1": "A", "T": "10", "11": "J", "12": "Q", "13": "K"}
_WORDS = {"A": "ace", "J": "jack", "Q": "queen", "K": "king"}
# A card is white in every theme, so that its red and black are always readable.
_CARD = (
    "display:inline-block;box-sizing:border-box;width:50px;height:74px;margin:2px;padding:3px 5px;"
    "border:1px solid #777;border-radius:6px;font-family:Arial,sans-serif;line-height:1.15;"
    "vertical-align:top;text-align:left;"
)


@dataclass(frozen=True, repr=False)
class Picture:
    """Rows of cards. A notebook draws it when it is the last value of a cell."""

    rows: tuple[tuple[str, tuple[str, ...]], ...]

    def __repr__(self) -> str:
        return "\n".join(
            (f"{label}: " if label else "") + " ".join(faces) for label, faces in self.rows
        )

    def _repr_html_(self) -> str:
        return "".join(
            (f"<div>{escape(label)}</div>" if label else "")
            + f'<div role="img" aria-label="{escape(", ".join(map(_spoken, faces)) or "none")}">'
            + "".join(map(_drawn, faces))
            + "</div>"
            for label, faces in self.rows
        )


def draw(*rows: Iterable[object] | dict[str, Iterable[object]]) -> Picture:
    """Draw each group of cards as a row; a dict gives rows their labels.

    A card is anything whose `str` is a rank and then a suit, or "Joker". None is face down.

    >>> draw({"Dealer": ["Kd", None]}, ["10♡", "1♠"])
    Dealer: K♦ ??
    10♥ A♠
    """
    labelled: list[tuple[str, Iterable[object]]] = []
    for row in rows:
        labelled += row.items() if isinstance(row, dict) else [("", row)]
    return Picture(tuple((str(label), tuple(map(_face, cards))) for label, cards in labelled))


def _face(card: object) -> str:
    text = "??" if card is None else str(card).strip()
    short = text.translate(_SPELLINGS)
    if len(short) > 3 or short[-1:] not in _SUITS:
        return text
    return _RANKS.get(short[:-1], short[:-1]) + short[-1]


def _spoken(face: str) -> str:
    if face[-1:] in _SUITS:
        return f"{_WORDS.get(face[:-1], face[:-1])} of {_SUITS[face[-1]]}"
    return "a card face down" if face == "??" else face


def _drawn(face: str) -> str:
    if face == "??":
        return f'<span style="{_CARD}background:#2b579a"></span>'
    if face[-1:] in _SUITS:
        corner, size, pip = face[:-1], 20, f"{face[-1]}\ufe0e"  # U+FE0E: text, not an emoji
    else:
        corner, size, pip = face[:5], 13, "★"
    color = "#c1121f" if face[-1:] in "♦♥" else "#111"
    return (
        f'<span style="{_CARD}background:#fff;color:{color}">'
        f'<b style="display:block;font-size:{size}px">{escape(corner)}</b>'
        f'<span style="display:block;font-size:36px;text-align:center">{pip}</span></span>'
    )
