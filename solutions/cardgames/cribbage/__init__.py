"""Cribbage, where a card's meaning comes from the cards around it (chapter 11).

The model of the cards follows the essay *OO Design and Card Games*.
"""

from cardgames.cribbage.cards import Card, Deck, FaceCard, RankCard, read_name
from cardgames.cribbage.census import distinct_shows, score_table
from cardgames.cribbage.discarding import Discard, best_discard
from cardgames.cribbage.pegging import his_heels, play_points
from cardgames.cribbage.rules import Combination, Fifteens, Flush, Nobs, Pairs, Rule, Runs, powerset
from cardgames.cribbage.scoring import Score, score

__all__ = [
    "Card",
    "Combination",
    "Deck",
    "Discard",
    "FaceCard",
    "Fifteens",
    "Flush",
    "Nobs",
    "Pairs",
    "RankCard",
    "Rule",
    "Runs",
    "Score",
    "best_discard",
    "distinct_shows",
    "his_heels",
    "play_points",
    "powerset",
    "read_name",
    "score",
    "score_table",
]
