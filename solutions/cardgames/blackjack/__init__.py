"""Blackjack, from one card to a whole table.

The class progression and the names `hardValue`, `softValue` and `stopDeal` follow Steven F.
Lott's *Building Skills in Object-Oriented Design*, so that its readers' code works here.
"""

from cardgames.blackjack.cards import AceCard, Card, FaceCard, card_factory
from cardgames.blackjack.data_cards import DataAceCard, DataCard, DataFaceCard, data_card_factory
from cardgames.blackjack.data_decks import DataDeck, DataShoe
from cardgames.blackjack.decks import Deck, Shoe

__all__ = [
    "AceCard",
    "Card",
    "DataAceCard",
    "DataCard",
    "DataDeck",
    "DataFaceCard",
    "DataShoe",
    "Deck",
    "FaceCard",
    "Shoe",
    "card_factory",
    "data_card_factory",
]
