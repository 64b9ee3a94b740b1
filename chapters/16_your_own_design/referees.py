"""The rules of the two games, as the lesson numbers them. A view is all the state that they need.

A rule's name is the id of its cause in hints.toml. These referees share no code with the model
designs, so each is a test of the other.
"""

from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from typing import Any

View = dict[str, Any]

RANKS = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"]
SUITS = "cdhs"


class Referee(ABC):
    """What the games have in common: the deal, the stock and the order of turns."""

    name: str
    ending: str
    """The rule that says when the game is over, and who has won."""

    def __init__(self, house: Collection[str]) -> None:
        self.house = house

    def deal(self, deck: Sequence[str], players: int, hand_size: int) -> View:
        dealt = players * hand_size
        hands = [list(deck[seat:dealt:players]) for seat in range(players)]
        view = {"hands": hands, "stock": list(deck[dealt:])}
        self._set_out(view)
        view["turn"] = 0
        return self._settled(view)

    def after(self, before: View, move: str) -> tuple[View, str]:
        """The view to which an allowed move leads, and the rule that says so."""
        view = before | {"hands": [list(hand) for hand in before["hands"]]}
        rule = self._make(view, move)
        return self._settled(view), rule

    @abstractmethod
    def moves(self, view: View) -> list[str]:
        """The moves in a game that is not over, apart from undo."""

    @abstractmethod
    def rule_on(self, view: View, move: str) -> str:
        """The rule that allows this move, or forbids it."""

    @abstractmethod
    def _set_out(self, view: View) -> None: ...

    @abstractmethod
    def _make(self, view: View, move: str) -> str: ...

    @abstractmethod
    def _winners(self, view: View) -> list[int]: ...

    def _settled(self, view: View) -> View:
        winners = self._winners(view)
        return view | {"turn": None if winners else view["turn"], "winners": winners}

    def _draw(self, view: View, count: int) -> None:
        view["hands"][view["turn"]] += view["stock"][:count]
        view["stock"] = view["stock"][count:]

    def _pass_turn(self, view: View) -> None:
        view["turn"] = (view["turn"] + 1) % len(view["hands"])

    def _bite(self, view: View) -> str:
        self._pass_turn(view)
        self._draw(view, 2)
        self._pass_turn(view)
        return "twos"


def seats_with(score: int, scores: list[int]) -> list[int]:
    return [seat for seat, each in enumerate(scores) if each == score]


class CrazyEights(Referee):
    name, ending = "Crazy Eights", "eights-end"

    def moves(self, view: View) -> list[str]:
        return self._plays(view, view["turn"]) or ["draw" if view["stock"] else "pass"]

    def rule_on(self, view: View, move: str) -> str:
        if move in ("draw", "pass"):
            return f"eights-{move}"
        if move.startswith("8"):
            return "eights-wild"
        by_colour = move[-1:] != view["suit"] and move[-1:] in self._colour(view)
        only = by_colour and move[:-1] != view["top"][:-1] and move in view["hands"][view["turn"]]
        return "eights-underdog" if only and "underdog" in self.house else "eights-match"

    def _set_out(self, view: View) -> None:
        top = view["stock"].pop(0)
        view.update(top=top, suit=top[-1])

    def _make(self, view: View, move: str) -> str:
        if move == "draw":
            self._draw(view, 1)
            return "eights-draw"
        if move == "pass":
            self._pass_turn(view)
            return "eights-pass"
        view.update(top=move.split()[0], suit=move[-1])
        view["hands"][view["turn"]].remove(view["top"])
        if move.startswith("2") and "twos" in self.house:
            return self._bite(view)
        self._pass_turn(view)
        return "eights-wild" if move.startswith("8") else "eights-play"

    def _winners(self, view: View) -> list[int]:
        sizes = [len(hand) for hand in view["hands"]]
        can_go_on = view["stock"] or any(self._plays(view, seat) for seat in range(len(sizes)))
        return [] if all(sizes) and can_go_on else seats_with(min(sizes), sizes)

    def _plays(self, view: View, seat: int) -> list[str]:
        sizes = [len(hand) for hand in view["hands"]]
        is_underdog = "underdog" in self.house and seats_with(max(sizes), sizes) == [seat]
        suits = self._colour(view) if is_underdog else view["suit"]
        plays = []
        for card in view["hands"][seat]:
            if card.startswith("8"):
                plays += [f"{card} {suit}" for suit in SUITS]
            elif card[-1] in suits or card[:-1] == view["top"][:-1]:
                plays.append(card)
        return plays

    def _colour(self, view: View) -> str:
        return "dh" if view["suit"] in "dh" else "cs"


class GoFish(Referee):
    name, ending = "Go Fish", "fish-end"

    def moves(self, view: View) -> list[str]:
        ranks = {card[:-1] for card in view["hands"][view["turn"]]}
        counts = [len(books) for books in view["books"]]
        if "underdog" in self.house and seats_with(min(counts), counts) == [view["turn"]]:
            ranks = set(RANKS).difference(*view["books"])
        others = [seat for seat in range(len(counts)) if seat != view["turn"]]
        return [f"ask {seat} {rank}" for seat in others for rank in RANKS if rank in ranks]

    def rule_on(self, view: View, move: str) -> str:
        rank = move.rpartition(" ")[2]
        unheld = rank in RANKS and all(card[:-1] != rank for card in view["hands"][view["turn"]])
        return "fish-underdog" if unheld and "underdog" in self.house else "fish-ask"

    def _set_out(self, view: View) -> None:
        view["books"] = [[] for _ in view["hands"]]

    def _make(self, view: View, move: str) -> str:
        _, seat, rank = move.split()
        hands = view["hands"]
        if given := [card for card in hands[int(seat)] if card[:-1] == rank]:
            hands[int(seat)] = [card for card in hands[int(seat)] if card not in given]
            hands[view["turn"]] += given
            return "fish-give"
        fished = view["stock"][0][:-1]
        self._draw(view, 1)
        if fished == "2" and "twos" in self.house:
            return self._bite(view)
        if fished != rank:
            self._pass_turn(view)
        return "fish-draw"

    def _settled(self, view: View) -> View:
        view["books"] = list(view["books"])
        for seat, hand in enumerate(view["hands"]):
            ranks = [card[:-1] for card in hand]
            made = sorted(rank for rank in set(ranks) if ranks.count(rank) == len(SUITS))
            view["books"][seat] = view["books"][seat] + made
            hand[:] = [card for card in hand if card[:-1] not in made]
        return super()._settled(view)

    def _winners(self, view: View) -> list[int]:
        counts = [len(books) for books in view["books"]]
        return [] if view["stock"] and all(view["hands"]) else seats_with(max(counts), counts)


REFEREES: dict[str, type[Referee]] = {each.name: each for each in (CrazyEights, GoFish)}
