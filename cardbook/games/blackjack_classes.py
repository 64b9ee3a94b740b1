"""Which classes a game of blackjack runs on: the reference's, a student's, or some of each."""

import sys
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from cardbook.base.errors import CardbookError
from cardbook.games.modules import blaming, load_rules
from cardbook.running.linking import Linker, built
from cardgames import blackjack
from cardgames.blackjack.quick import QuickCard, QuickHand


@cache
def classes_for(path: Path | None) -> Any:
    """Every name of `cardgames.blackjack`, taken from the file where it has them."""
    if path is None:
        return blackjack
    names = _names_in(path)
    with blaming(path):
        return assemble(names)


@cache
def quick_classes() -> Any:
    """The reference's rules on cards and hands that are built for speed, and cannot be shown."""
    return assemble({"card_factory": QuickCard, "Hand": QuickHand})


def provenance(path: Path | None) -> str:
    """A sentence on which names the file supplies, unless that is all of them."""
    if path is None or len(names := _names_in(path)) == len(blackjack.__all__):
        return ""
    return f"using {', '.join(names)} from {path.name}, and the reference for the rest"


def assemble(given: Mapping[str, Any]) -> Any:
    """The reference library with `given` in it, and whatever depends on those defined again."""
    linker = Linker({}, {}, blackjack.__name__)
    pieces = (linker.from_module(blackjack.__name__, name) for name in blackjack.__all__)
    return SimpleNamespace(**built([piece for piece in pieces if piece], given))


def _names_in(path: Path) -> dict[str, Any]:
    if (folder := str(path.resolve().parent)) not in sys.path:
        sys.path.append(folder)  # a file that was written by hand may import its neighbours
    theirs = vars(load_rules(path, blackjack.__name__))
    names = {name: theirs[name] for name in blackjack.__all__ if name in theirs}
    if not names:
        raise CardbookError(f"{path} has none of the game's classes, such as Card, Shoe or Hand")
    return names
