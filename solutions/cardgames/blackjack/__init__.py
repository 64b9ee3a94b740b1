"""Blackjack, from one card to a whole table.

The class progression and the names `hardValue`, `softValue` and `stopDeal` follow Steven F.
Lott's *Building Skills in Object-Oriented Design*, so that its readers' code works here.
"""

from cardgames.blackjack.cards import AceCard, Card, FaceCard, card_factory
from cardgames.blackjack.data_cards import DataAceCard, DataCard, DataFaceCard, data_card_factory
from cardgames.blackjack.data_decks import DataDeck, DataShoe
from cardgames.blackjack.decks import Deck, Shoe
from cardgames.blackjack.game import Game
from cardgames.blackjack.hands import Hand, parse_cards
from cardgames.blackjack.money import Money
from cardgames.blackjack.piles import DrawPile, Pile, Scorer, card_color
from cardgames.blackjack.players import Dealer, Player
from cardgames.blackjack.rules import Rules, Wager, settle
from cardgames.blackjack.simulation import Tally, expected_gain, play_rounds
from cardgames.blackjack.strategies import (
    HARD_CHART,
    PAIR_CHART,
    SOFT_CHART,
    BasicStrategy,
    CopyDealer,
    HiLo,
    Scripted,
    Strategy,
)
from cardgames.blackjack.suits import Suit
from cardgames.blackjack.supply import StackedShoe
from cardgames.blackjack.table import Display, Table

__all__ = [
    "HARD_CHART",
    "PAIR_CHART",
    "SOFT_CHART",
    "AceCard",
    "BasicStrategy",
    "Card",
    "CopyDealer",
    "DataAceCard",
    "DataCard",
    "DataDeck",
    "DataFaceCard",
    "DataShoe",
    "Dealer",
    "Deck",
    "Display",
    "DrawPile",
    "FaceCard",
    "Game",
    "Hand",
    "HiLo",
    "Money",
    "Pile",
    "Player",
    "Rules",
    "Scorer",
    "Scripted",
    "Shoe",
    "StackedShoe",
    "Strategy",
    "Suit",
    "Table",
    "Tally",
    "Wager",
    "card_color",
    "card_factory",
    "data_card_factory",
    "expected_gain",
    "parse_cards",
    "play_rounds",
    "settle",
]
