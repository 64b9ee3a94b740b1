"""A hand of blackjack (chapter 7)."""

from collections.abc import Iterator

from cardgames.blackjack.cards import Card, card_factory


def parse_cards(text: str) -> list[Card]:
    """The cards that a text names. A card with no suit is a spade.

    >>> [str(card) for card in parse_cards("A♡ 10 K♣")]
    [' A♡', '10♠', ' K♣']
    """
    ranks = ["A", *map(str, range(2, 11)), "J", "Q", "K"]
    cards = []
    for word in text.split():
        rank, suit = (word[:-1], word[-1]) if word[-1] in "♣♢♡♠" else (word, "♠")
        if rank not in ranks:
            raise ValueError(f"a card is written like 7♡, 10 or K♣, not {word!r}")
        cards.append(card_factory(ranks.index(rank) + 1, suit))
    return cards


class Hand:
    """The cards that one person holds, and what they are worth together.

    >>> hand = Hand(*parse_cards("A♡ 6♣"))
    >>> hand.hard(), hand.soft(), hand.value()
    (7, 17, 17)
    >>> hand.add(Card(9, Card.Spades))
    >>> str(hand), hand.value()
    ('A♡ 6♣ 9♠', 16)
    """

    def __init__(self, *cards: Card) -> None:
        self.cards = list(cards)

    def add(self, card: Card) -> None:
        """Take one more card."""
        self.cards.append(card)

    def hard(self) -> int:
        """The total with every ace as 1."""
        total = 0
        for card in self.cards:  # faster than sum(), and simulations live here
            total += card.hardValue
        return total

    def soft(self) -> int:
        """The total with one card at its soft value: an ace, if any, as 11. It may pass 21."""
        for card in self.cards:
            extra = card.softValue - card.hardValue
            if extra:
                return self.hard() + extra
        return self.hard()

    def value(self) -> int:
        """The best total: soft, unless that would bust."""
        soft = self.soft()
        return soft if soft <= 21 else self.hard()

    def size(self) -> int:
        """How many cards there are."""
        return len(self.cards)

    def blackjack(self) -> bool:
        """Whether this is 21 in two cards."""
        return len(self.cards) == 2 and self.value() == 21

    def busted(self) -> bool:
        """Whether even the lowest total is over 21."""
        return self.hard() > 21

    def __len__(self) -> int:
        return len(self.cards)

    def __iter__(self) -> Iterator[Card]:
        return iter(self.cards)

    def __str__(self) -> str:
        return " ".join(str(card).strip() for card in self.cards)
