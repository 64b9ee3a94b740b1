"""A terminal that shows cards and asks questions, with or without colour and Unicode."""

import os
import sys
import time
from collections.abc import Iterable
from typing import Any

import typer

from cardbook.base.text import for_console

_RANKS = {1: "A", 11: "J", 12: "Q", 13: "K"}
_PIPS = str.maketrans("♢♡", "♦♥")
_ASCII = str.maketrans("┌┐└┘─│░♣♦♥♠", "++++-|#CDHS")
_WIDTH = 8


def _rank(card: Any) -> str:
    return _RANKS.get(card.rank, str(card.rank))


class Leaving(Exception):
    """The person at the keyboard has finished."""


class Screen:
    """Standard output as it is now, and standard input. `pause` is in seconds."""

    def __init__(self, *, pause: float = 0, plain: bool = False) -> None:
        self._out = sys.stdout
        self._live = self._out.isatty()
        self._pause = pause if self._live else 0
        self._styled = self._live and not plain and os.environ.get("TERM") != "dumb"
        self._color = self._styled and not os.environ.get("NO_COLOR")
        drawing = "".join(map(chr, _ASCII))
        self._ascii = plain or for_console(drawing, self._out.encoding) != drawing

    def say(self, text: str = "", color: str | None = None, *, end: str = "\n") -> None:
        """Print a line."""
        text = for_console(text.translate(_ASCII) if self._ascii else text, self._out.encoding)
        typer.echo(self._painted(text, color) + end, self._out, nl=False)

    def heading(self, title: str) -> None:
        """Print a title in a rule."""
        self.say(f"\n{f'── {title} ':─<{min(self._columns() - 1, 60)}}", "cyan")

    def wait(self) -> None:
        """Leave time to take in what has happened."""
        time.sleep(self._pause)

    def ask(self, question: str) -> str:
        """An answer, in lower case. Raises `Leaving` for "quit", and when input ends."""
        self.say(f"{question} ", "yellow", end="")
        line = sys.stdin.buffer.readline().decode("ascii", "replace") if sys.stdin else ""
        answer = line.strip().lower()
        if not (line and self._live and sys.stdin.isatty()):  # the terminal has not shown it
            self.say(answer if answer.isprintable() else "")
        if not line or answer in ("q", "quit", "exit"):
            raise Leaving
        return answer

    def can_redraw(self, count: int) -> bool:
        """Whether a picture of so many cards can be drawn over."""
        return self._styled and count <= self._across()

    def name(self, card: Any) -> str:
        """A card in a line of text."""
        return f"{_rank(card)}{card.suit.translate(_PIPS)}"

    def cards(self, title: str, cards: Iterable[Any], *, again: bool = False) -> None:
        """Draw cards under a title; None is face down. `again` draws over the last picture."""
        faces = [self._face(card) for card in cards]
        across = self._across()
        if again:
            self.say("\x1b[6A\x1b[J", end="")
        self.say(title)
        for start in range(0, len(faces), across):
            for parts in zip(*faces[start : start + across], strict=True):
                self.say("  " + " ".join(parts))

    def _face(self, card: Any) -> list[str]:
        color: str | None = "blue"
        inside = ["░" * 5] * 3
        if card is not None:
            rank, pip = _rank(card), card.suit.translate(_PIPS)
            inside = [f"{rank:<5}", f"{pip:^5}", f"{rank:>5}"]
            color = "red" if pip in "♦♥" else None
        return ["┌─────┐", *(f"│{self._painted(line, color)}│" for line in inside), "└─────┘"]

    def _painted(self, text: str, color: str | None) -> str:
        return typer.style(text, fg=color) if color and self._color else text

    def _across(self) -> int:
        return max(1, (self._columns() - 2) // _WIDTH)

    def _columns(self) -> int:
        return (os.get_terminal_size(self._out.fileno()).columns if self._live else 0) or 80
