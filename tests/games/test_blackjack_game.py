"""The rules of blackjack: each on a stacked shoe, and then what must hold in any game."""

import random
from collections import Counter
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cardgames.blackjack import (
    Display,
    Game,
    Hand,
    HiLo,
    Money,
    Player,
    Rules,
    Scripted,
    Shoe,
    StackedShoe,
    Strategy,
    Wager,
    parse_cards,
)


class Books(Display):
    """Keeps the house's accounts, and notes the cards of each round."""

    def __init__(self):
        self.house, self.shuffles, self.dealer = Decimal(0), 0, None

    def shuffled(self):
        self.shuffles += 1

    def insured(self, player, gain):
        self.house -= gain

    def paid(self, player, wager, gain):
        self.house -= gain

    def revealed(self, dealer):
        self.dealer = dealer


class Reckless(Strategy):
    """Uses up cards: splits whenever it may, and otherwise mostly hits."""

    def __init__(self, seed):
        self.rng = random.Random(seed)

    def bet(self, money, rules):
        return min(self.rng.randint(5, 30), money.balance)

    def insure(self, hand):
        return self.rng.random() < 0.5

    def choose(self, hand, up, moves):
        return "split" if "split" in moves else self.rng.choice([*moves, "hit", "hit"])


def one_round(cards, moves="", *, money=100, bet=10, insure=False, **rules):
    """The player's gain. The cards are: player, up, player, hole, and then those drawn."""
    player, books = Player(Scripted(moves, bet=bet, insure=insure), Money(money)), Books()
    Game([player], Rules(**rules), shoe=StackedShoe(cards), display=books).play_round()
    used = len(books.dealer.hand) + sum(len(wager.hand) for wager in player.wagers)
    assert used == len(cards.split()), "the round must use exactly the cards that were stacked"
    return player.money.balance - money


ROUNDS = {
    "the higher hand wins": (10, "K K Q 9", "", {}),
    "the lower hand loses": (-10, "K K 8 9", "", {}),
    "a tie pushes": (0, "K K 9 9", "", {}),
    "a hit": (10, "K K 5 9 5", "hit", {}),
    "21 stands by itself": (10, "K K 5 9 6", "hit hit", {}),
    "a bust loses, and the dealer need not draw": (-10, "K K 6 6 K", "hit", {}),
    "the dealer busts": (10, "K K 2 6 K", "", {}),
    "the dealer hits 16": (-10, "K K 9 6 4", "", {}),
    "the dealer stands on hard 17": (10, "K K 8 7", "", {"hit_soft_17": True}),
    "the dealer stands on soft 17": (10, "K 6 8 A", "", {}),
    "the dealer hits soft 17": (-10, "K 6 8 A 3", "", {"hit_soft_17": True}),
    "a natural pays 3:2": (15, "A 6 K K", "", {}),
    "3:2 on 5 is 7.50": (Decimal("7.50"), "A 9 K K", "", {"bet": 5}),
    "6:5": (12, "A 9 K K", "", {"payout": Decimal("1.2")}),
    "two naturals push": (0, "A K K A", "", {}),
    "three cards to 21 are no natural": (10, "7 K 7 9 7", "hit", {}),
    "the dealer peeks under a ten": (-10, "5 K 6 A", "double", {}),
    "the dealer peeks under an ace": (-10, "5 A 6 K", "double", {}),
    "a double wins twice": (20, "5 K 6 9 9", "double", {}),
    "a double gets one card": (-20, "5 K 6 9 2", "double hit", {}),
    "split hands are settled apart": (0, "8 K 8 7 K 8", "split", {}),
    "a busted half loses though the dealer busts": (0, "8 6 8 K K K 9 K", "split hit", {}),
    "a king splits with a ten": (20, "K K 10 7 9 9", "split", {}),
    "a double after a split": (30, "8 K 8 7 3 K 9", "split double", {}),
    "split aces get one card": (-20, "A K A 7 2 A", "split hit hit", {}),
    "21 after a split is no blackjack": (20, "A K A 7 K Q", "split", {}),
    "four hands": (40, "9 K 9 7 9 K 9 K 9 K", "split split split", {}),
    "insurance pays 2:1": (0, "K A 9 K", "", {"insure": True}),
    "insurance loses": (5, "K A 9 7", "", {"insure": True}),
    "an insured natural makes even money": (10, "A A K K", "", {"insure": True}),
    "no insurance against a ten": (-10, "K K 9 A", "", {"insure": True}),
    "no insurance without the money": (-10, "K A 9 K", "", {"insure": True, "money": 14}),
}


@pytest.mark.parametrize(("gain", "cards", "moves", "options"), ROUNDS.values(), ids=ROUNDS)
def test_a_round(gain, cards, moves, options):
    assert one_round(cards, moves, **options) == gain


REFUSED = {
    "a fifth hand": ("9 K 9 7 9 K 9 K 9 K", "split split split split", {}),
    "splitting no pair": ("9 K 8 7", "split", {}),
    "doubling three cards": ("2 K 3 7 4", "hit double", {}),
    "doubling after a split": ("8 K 8 7 3 K", "split double", {"double_after_split": False}),
    "doubling without the money": ("5 K 6 7", "double", {"money": 19}),
    "splitting without the money": ("8 K 8 7", "split", {"money": 19}),
    "a bet under the minimum": ("K K K K", "", {"bet": 4}),
    "a bet over the balance": ("K K K K", "", {"bet": 101}),
}


@pytest.mark.parametrize(("cards", "moves", "options"), REFUSED.values(), ids=REFUSED)
def test_a_strategy_cannot_break_the_rules(cards, moves, options):
    with pytest.raises(ValueError, match="not one of|smallest bet|cannot stake"):
        one_round(cards, moves, **options)


@pytest.mark.parametrize("seats", [0, 8])
def test_a_table_seats_one_to_seven(seats):
    with pytest.raises(ValueError, match="1 to 7"):
        Game([Player(Strategy(), Money()) for _ in range(seats)])


@pytest.mark.parametrize("rules", [{"payout": 1.5}, {"payout": Decimal(0)}, {"minimum": 0}])
def test_bad_rules_are_refused(rules):
    with pytest.raises(ValueError, match="not"):
        Rules(**rules)


@pytest.mark.parametrize(("cards", "balance"), [("K 9 K 9", 30), ("K K 2 K", 2)])
def test_the_game_ends_at_the_target_or_below_the_smallest_bet(cards, balance):
    player = Player(Strategy(), Money(20 if balance == 30 else 12, 30))
    game = Game([player], shoe=StackedShoe(cards))
    game.play()
    assert player.money.balance == balance
    with pytest.raises(ValueError, match="game is over"):
        game.play_round()


def table_cards(players, books):
    return [*books.dealer.hand, *(c for p in players for w in p.wagers for c in w.hand)]


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.integers(), st.integers(1, 7), st.sampled_from([1, 1, 2, 6]), st.booleans())
def test_money_is_conserved(seed, seats, decks, generous):
    players = [Player(Reckless(seed + n), Money(100, 200)) for n in range(seats)]
    rules = Rules(decks=decks, hit_soft_17=generous, payout=Decimal("1.5" if generous else "1.2"))
    game = Game(players, rules, display=(books := Books()), rng=random.Random(seed))
    for _ in range(25):
        if game.active():
            game.play_round()
        assert sum(player.money.balance for player in players) + books.house == 100 * seats
        assert min(player.money.balance for player in players) >= 0


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.integers(), st.integers(1, 7), st.sampled_from([1, 1, 2, 6]))
def test_every_round_finishes_and_no_card_is_dealt_twice(seed, seats, decks):
    players = [Player(Reckless(seed + n), Money(10**6, 10**9)) for n in range(seats)]
    game = Game(players, Rules(decks=decks), display=(books := Books()), rng=random.Random(seed))
    since_shuffle = Counter()
    for _ in range(25):
        shuffles = books.shuffles
        game.play_round()
        on_table = Counter((card.rank, card.suit) for card in table_cards(players, books))
        since_shuffle = on_table if books.shuffles > shuffles else since_shuffle + on_table
        assert max(on_table.values()) <= decks
        if since_shuffle.total() <= 52 * decks:
            assert max(since_shuffle.values()) <= decks
        else:  # the discards came back, which they may only when every card has been dealt
            assert len(since_shuffle) == 52 and min(since_shuffle.values()) >= decks


def test_the_shoe_is_shuffled_after_the_round_that_reaches_the_cut():
    shoe, twin = Shoe(2, rng=random.Random(1)), Shoe(2, rng=random.Random(1))
    twin.shuffle()
    players, dealt, to_cut = [Player(Strategy(), Money(900))], 0, len(list(twin))
    game = Game(players, shoe=shoe, display=(books := Books()))
    while dealt < to_cut:
        game.play_round()
        dealt += len(table_cards(players, books))
    assert books.shuffles == 1
    game.play_round()
    assert books.shuffles == 2


def test_a_new_pack_is_opened_when_every_card_is_on_the_table():
    players = [Player(Strategy(), Money()) for _ in range(7)]
    Game(players, shoe=StackedShoe("2 3 4"), display=(books := Books())).play_round()
    assert len(table_cards(players, books)) >= 16


def test_a_counter_sees_every_card_of_the_earlier_rounds():
    players = [Player(counter := HiLo(), Money(900)), Player(Scripted("hit"), Money())]
    game = Game(players, display=(books := Books()), rng=random.Random(2))
    game.play_round()
    seen = len(table_cards(players, books))
    game.play_round()
    assert counter.unseen == 312 - seen


@pytest.mark.parametrize("move", ["Stand", "surrender", ""])
def test_an_unknown_move_is_refused_and_changes_nothing(move):
    player, wager = Player(Strategy(), Money()), Wager(Hand(*parse_cards("K 6")), Decimal(5))
    player.wagers = [wager]
    with pytest.raises(ValueError, match=f"not {move!r}"):
        player.make(move, wager, parse_cards("2 3").pop)
    assert (player.wagers, str(wager.hand), player.money.balance) == ([wager], "K♠ 6♠", 100)


def test_a_counter_answers_before_any_shuffle_and_after_the_last_card():
    counter = HiLo()
    assert (counter.true_count(), counter.bet(Money(), Rules())) == (0, Rules().minimum)
    counter.see(parse_cards("2 3"))
    assert counter.true_count() > 0
    counter.shuffled(2)
    counter.see(parse_cards("2 3"))
    assert (counter.true_count(), counter.units()) == (0, 1)
