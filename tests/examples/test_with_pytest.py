"""Model tests in the style of pytest (chapter 6)."""

import random

import pytest

from cardgames.blackjack import AceCard, Card, Deck, Shoe

SEED = 2024
DEALS = 200


def test_ace_points():
    ace = AceCard(Card.Ace, Card.Spades)
    assert ace.hardValue == 1
    assert ace.softValue == 11


@pytest.mark.parametrize(
    "rank, symbol",
    [(0, Card.Clubs), (14, Card.Clubs), (Card.Ace, "♥"), (Card.Ace, "")],
)
def test_bad_cards(rank, symbol):
    with pytest.raises(ValueError):
        Card(rank, symbol)


class TestDeck:
    @pytest.fixture
    def deck(self):
        return Deck(rng=random.Random(SEED))

    def pairs(self, cards):
        """Cards are equal by rank alone, so compare these instead."""
        return [(card.rank, card.suit) for card in cards]

    def test_has_52_different_cards(self, deck):
        assert len(deck) == 52
        assert len(set(self.pairs(deck.cards))) == 52

    def test_a_shuffle_changes_the_order_and_nothing_else(self, deck):
        before = self.pairs(deck.cards)
        deck.shuffle()
        assert self.pairs(deck.cards) != before
        assert sorted(self.pairs(deck.cards)) == sorted(before)

    def test_a_deal_gives_every_card_and_removes_none(self, deck):
        before = self.pairs(deck.cards)
        assert self.pairs(deck) == before
        assert self.pairs(deck.cards) == before

    def test_a_shuffle_ends_a_deal(self, deck):
        deal = iter(deck)
        deck.shuffle()
        with pytest.raises(RuntimeError):
            next(deal)


class TestShoe:
    @pytest.fixture
    def shoe(self):
        return Shoe(3, stopDeal=2, rng=random.Random(SEED))

    def test_holds_every_deck(self, shoe):
        assert len(shoe) == 3 * 52

    def test_equal_seeds_give_equal_deals(self, shoe):
        twin = Shoe(3, stopDeal=2, rng=random.Random(SEED))
        shoe.shuffle()
        twin.shuffle()
        assert [str(card) for card in shoe] == [str(card) for card in twin]

    def test_holds_back_two_decks_give_or_take_six_cards(self, shoe):
        held_back = {len(shoe) - len(list(shoe)) for _ in range(DEALS)}
        assert held_back == set(range(2 * 52 - 6, 2 * 52 + 7))

    def test_one_deck_holds_back_one_card(self):
        assert len(list(Shoe(1, rng=random.Random(SEED)))) == 51
