"""Playing either game, through `moves`, `play` and `view` alone."""

from collections.abc import Iterable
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

    It stops when it is your turn and the moves have run out, or the next one is not allowed.
    The robots choose at random, but always alike in the same position, and never undo. Your
    "undo" is repeated until it has taken back a move of your own.
    """
    waiting = list(your_moves)
    while (turn := game.view()["turn"]) is not None:
        allowed = sorted(game.moves())
        if turn != 0:
            rng = Random(str(sorted(game.view()["hands"][turn])))
            move = rng.choice([move for move in allowed if move != "undo"])
        elif waiting and waiting[0] in allowed:
            move = waiting.pop(0)
        else:
            refusal = f"{waiting[0]!r} is not allowed. " if waiting else ""
            print(f"{refusal}Your move. Choose from {allowed}.")
            break
        print(f"Player {turn}: {move}" if turn else f"You: {move}")
        game.play(move)
        while move == "undo" and game.view()["turn"] != 0:
            game.play(move)
    else:
        print(f"The game is over. Winners: {game.view()['winners']}. You are player 0.")
    return table_picture(game)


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
