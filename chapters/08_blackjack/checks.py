"""The steps of chapter 8."""

from decimal import Decimal
from itertools import product

from cardbook.authoring import Exercise, Probe
from cardgames.blackjack import scenes

from .game_steps import game as game
from .player_steps import player as player

GIVEN = {"Decimal": Decimal} | {name: getattr(scenes, name) for name in scenes.__all__}

money = Exercise("Money")


@money.step("starts at 100, with a target of 1000, unless told otherwise", basic=True)
def test_start(probe: Probe) -> None:
    probe.start("money, other = Money(), Money(start=20, target=50)")
    probe.equal("other.balance, other.target", (20, 50))
    probe.equal("money.balance, money.target", (100, 1000))
    probe.run("money.balance, money.target = Decimal(7), Decimal(8)")
    probe.equal("money.balance, money.target", (7, 8))


@money.step("is exact", points=2)
def test_exact(probe: Probe) -> None:
    for made, name in product(("Money()", "Money(0.1, 0.3)"), ("balance", "target")):
        call = f"{made}.{name}"
        probe.holds(call, lambda got: isinstance(got, Decimal), "a Decimal", "not-decimal")
    for call, amount in [("Money(0.1).balance", 0.1), ("Money(0, 0.3).target", 0.3)]:
        probe.agrees(call, cause={Decimal(amount): "decimal-of-float"})
    probe.start("money = Money(Decimal('0.10'))\nmoney.collect(Decimal('7.50'))")
    probe.run("money.stake(Decimal('0.25'))")
    probe.equal("money.balance", Decimal("7.35"), {7: "cents-lost", Decimal("7.1"): "cents-lost"})


@money.step("pays out and takes in")
def test_stake_and_collect(probe: Probe) -> None:
    probe.start("money = Money()")
    for line, left in {"stake(30)": 70, "collect(5)": 75, "collect(0)": 75, "stake(75)": 0}.items():
        probe.run(f"money.{line}")
        probe.equal("money.balance", left)


@money.step("refuses a stake that it cannot make")
def test_bad_stake(probe: Probe) -> None:
    probe.start("money = Money()")
    for amount in ("101", "Decimal('100.01')", "0", "-5"):
        probe.raises(f"money.stake({amount})", ValueError)
        probe.equal("money.balance", 100, "refused-too-late")


@money.step("knows what it covers, and when it has won")
def test_questions(probe: Probe) -> None:
    amounts = [99, 100, 101, Decimal("100.01")]
    probe.agrees("Money(100).covers({})", amounts)
    probe.agrees("Money(100, {}).reached_target()", amounts)


@money.step('prints as "$107.50"')
def test_money_str(probe: Probe) -> None:
    probe.agrees("str(Money({}))", [107.5, 100, 0, 0.05], {"$0": "two-places"})


dealer = Exercise("Dealer")
PAIRS = [(f"{up} {hole}", "") for up, hole in product("A7K", "A25679K")]


def expect_hits(probe: Probe, rules: str, hands: list[tuple[str, str]], cause: str | None) -> None:
    """Each hand is the dealer's first two cards, and then those that were drawn."""
    for first, more in hands:
        probe.start(f"dealer = Dealer(*parse_cards({first!r}))")
        for card in more.split():
            probe.run(f"dealer.hand.add(*parse_cards({card!r}))")
        probe.agrees(f"dealer.must_hit(Rules({rules}))", cause=cause)


@dealer.step("has an up card and a hand", basic=True)
def test_dealer_cards(probe: Probe) -> None:
    probe.start("dealer = Dealer(*parse_cards('9♣ 5♡'))")
    probe.equal("faces([dealer.up])", "9♣", {"5♡": "hole-card-shown"})
    probe.equal("faces(dealer.hand)", "9♣ 5♡")
    probe.equal("isinstance(dealer.hand, Hand)", True, {False: "not-a-hand"})


@dealer.step("hits 16 and stands on every 17", points=2)
def test_must_hit(probe: Probe) -> None:
    expect_hits(probe, "", [("K 6", ""), ("2 2", ""), ("K 7", ""), ("K 8", ""), ("K 6", "9")], None)
    expect_hits(probe, "", [("A 7", "")], "hard-total-used")
    expect_hits(probe, "", [("A 6", "")], "rule-ignored")
    expect_hits(probe, "", [("A 5", "K"), *PAIRS], None)


@dealer.step("hits a soft 17 where the table says so", points=2)
def test_soft_17(probe: Probe) -> None:
    rules = "hit_soft_17=True"
    expect_hits(probe, rules, [("A 6", "")], "rule-ignored")
    expect_hits(probe, rules, [("2 4", "A"), ("A A", "5"), ("K 7", ""), ("A 6", "K")], "not-soft")
    expect_hits(probe, rules, [("A 7", ""), ("K 6", ""), ("6 A", ""), ("A 2", "A 3")], None)
    expect_hits(probe, rules, [("K 6", "9")], None)


@dealer.step("plays the hand out")
def test_dealer_plays(probe: Probe) -> None:
    lines = """
        dealer = Dealer(*parse_cards({}))
        dealer.play(dealing('4 5 6 7 8 9'), Rules(hit_soft_17={}))
        faces(dealer.hand)
    """
    probe.agrees(lines, [("2 3", False), ("K 9", False), ("A 6", True), ("K 2", True)])
    probe.start("dealer, next_card = Dealer(*parse_cards('K 6')), dealing('4♣ 5♣ 6♣')")
    probe.run("dealer.play(next_card, Rules())")
    probe.equal("faces([next_card()])", "5♣", {"6♣": "card-wasted"})


settle = Exercise("settle")
SETTLED = "settle(wager_on({}, {}), hand_of({}), Decimal('1.5'))"


def expect_gain(
    probe: Probe, mine: str, theirs: str, gain: int, causes: dict[int, str], extra: str = ""
) -> None:
    probe.start(f"wager, dealer_hand = wager_on({mine!r}, 10{extra}), hand_of({theirs!r})")
    causes = {gain + 10: "stake-included"} | causes if gain > 0 else causes
    probe.equal("settle(wager, dealer_hand, Decimal('1.5'))", gain, causes)
    probe.equal("wager.bet, len(wager.hand)", (10, len(mine.split())))
    probe.start("")


@settle.step("pays the higher hand, and pushes a tie", points=2, basic=True)
def test_compare(probe: Probe) -> None:
    expect_gain(probe, "K 9", "K 8", 10, {})
    expect_gain(probe, "K 8", "9 9", 0, dict.fromkeys([10, -10], "tie-not-pushed"))
    expect_gain(probe, "A 8", "K 8", 10, {-10: "hard-total-used"})
    expect_gain(probe, "7 7 7", "K Q", 10, {15: "not-a-natural"})
    standing = ["K 8", "A 8", "K Q", "7 7 7"]
    probe.agrees(SETTLED, product(["K 2", *standing], [10], standing))
    probe.equal("settle(wager_on('K 9', 25), hand_of('K 8'), Decimal(2))", 25)


@settle.step("makes a bust lose, whatever the dealer has", points=2)
def test_busts(probe: Probe) -> None:
    expect_gain(probe, "K Q 2", "K 8", -10, {10: "bust-wins"})
    expect_gain(probe, "K 2", "K 6 6", 10, {-10: "dealer-bust-wins"})
    for theirs in ("K 6 6", "K 6 9"):
        expect_gain(probe, "K Q 2", theirs, -10, dict.fromkeys([0, 10], "both-bust"))
    probe.agrees(SETTLED, [("K Q 9", 25, "K 6 6"), ("K Q 2", 25, "7 7 7"), ("K Q", 25, "K 6 9")])


@settle.step("pays a natural at the table's rate", points=2)
def test_naturals(probe: Probe) -> None:
    expect_gain(probe, "A K", "K 8", 15, {10: "natural-unpaid"})
    for theirs in ("7 7 7", "K 6 9"):
        expect_gain(probe, "A K", theirs, 15, dict.fromkeys([0, 10], "natural-unpaid"))
    call = "settle(wager_on('A K', 5), hand_of('K 8'), Decimal('{}'))"
    probe.equal(call.format("1.5"), Decimal("7.5"), {7: "cents-lost", 8: "cents-lost"})
    probe.equal(call.format("1.2"), 6, {7.5: "rule-ignored"})
    probe.equal(f"isinstance({call.format('1.5')}, Decimal)", True, {False: "not-decimal"})
    expect_gain(probe, "A K", "K 8", 10, {15: "not-a-natural"}, ", split=True")


@settle.step("lets only a natural tie with the dealer's blackjack")
def test_dealer_blackjack(probe: Probe) -> None:
    expect_gain(probe, "A K", "A Q", 0, dict.fromkeys([15, -10], "two-naturals"))
    expect_gain(probe, "7 7 7", "A Q", -10, {0: "blackjack-beats-21"})
    expect_gain(probe, "A K", "A Q", -10, {0: "not-a-natural"}, ", split=True")
