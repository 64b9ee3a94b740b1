"""Playing either game, through `moves`, `play` and `view` alone."""

from collections.abc import Iterable
from copy import deepcopy
from random import Random
from typing import Any, Protocol

from cardgames.pictures import Picture, draw

_RANKS = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"]


class Playable(Protocol):
    """All that can be known of a game from outside."""

    def moves(self) -> list[str]: ...
    def play(self, move: str) -> None: ...
    def view(self) -> dict[str, Any]: ...


def shuffled_deck(seed: int) -> list[str]:
    """The names of the 52 cards, in an order that depends only on the seed.

    >>> sorted(shuffled_deck(1))[:5]
    ['10c', '10d', '10h', '10s', '2c']
    """
    deck = [rank + suit for rank in _RANKS for suit in "cdhs"]
    Random(seed).shuffle(deck)
    return deck


def against_robots(game: Playable, your_moves: Iterable[str]) -> Picture:
    """Make your moves as player 0, while robots take the other seats; then show what you can see.

    It stops when it is your turn and the moves have run out, or the next one is not allowed, and
    prints what has happened from your latest move on.
    The robots choose at random, but always alike in the same position, and never undo. Your
    "undo" is repeated until it has taken back a move of your own.
    """
    waiting = list(your_moves)
    news: list[str] = []
    while (turn := game.view()["turn"]) is not None:
        allowed = sorted(game.moves())
        if turn != 0:
            rng = Random(str(sorted(game.view()["hands"][turn])))
            move = rng.choice([move for move in allowed if move != "undo"])
        elif waiting and waiting[0] in allowed:
            move = waiting.pop(0)
            news.clear()
        else:
            refusal = f"{waiting[0]!r} is not allowed. " if waiting else ""
            news.append(f"{refusal}Your move. Choose from {allowed}.")
            break
        before = deepcopy(game.view())
        game.play(move)
        while move == "undo" and game.view()["turn"] != 0:
            game.play(move)
        news.append(_report(move, before, game.view()))
    else:
        news.append(f"The game is over. Winners: {game.view()['winners']}. You are player 0.")
    print(*news, sep="\n")
    return table_picture(game)


def _report(move: str, before: dict[str, Any], after: dict[str, Any]) -> str:
    """A move, and what player 0 saw come of it."""
    mover, had, has = before["turn"], set(before["hands"][0]), set(after["hands"][0])
    seen = []
    if (drawn := len(before["stock"]) - len(after["stock"])) > 0:
        seen.append(f"{drawn} from the stock")
    if has - had:
        seen.append(f"you get {' '.join(sorted(has - had))}")
    if mover and had - has:
        seen.append(f"you lose {' '.join(sorted(had - has))}")
    for old, new in zip(before.get("books", []), after.get("books", []), strict=True):
        seen += [f"a book of {rank}" for rank in new if rank not in old]
    who = f"Player {mover}" if mover else "You"
    return f"{who}: {move} ({'; '.join(seen)})" if seen else f"{who}: {move}"


def table_picture(game: Playable) -> Picture:
    """The table as player 0 sees it."""
    view = game.view()
    rows: dict[str, Iterable[object]] = {}
    for seat, hand in enumerate(view["hands"]):
        who = f"Player {seat}" if seat else "You"
        if books := view.get("books", {seat: []})[seat]:
            who += f", with books of {', '.join(books)}"
        rows[who] = [None] * len(hand) if seat else sorted(hand)
    if "top" in view:
        rows[f"The pile (suit to follow: {view['suit']})"] = [view["top"]]
    rows[f"The stock ({len(view['stock'])} left)"] = [None] if view["stock"] else []
    return draw(rows)
