"""The steps of chapter 8."""

from decimal import Decimal

from cardbook.authoring import Exercise, Probe

from .game_steps import game as game
from .player_steps import player as player
from .props import GIVEN as GIVEN
from .props import by_error

money = Exercise("Money")


def expect_balance(probe: Probe, amount: str, cause: str | None = None) -> None:
    probe.equal("money.balance", Decimal(amount), cause)


@money.step("starts at 100, with a target of 1000, unless told otherwise", basic=True)
def test_start(probe: Probe) -> None:
    probe.start("money, other = Money(), Money(start=20, target=50)")
    probe.equal("other.balance, other.target", (20, 50), {(100, 1000): "arguments-ignored"})
    probe.equal("money.balance, money.target", (100, 1000))
    probe.run("money.balance, money.target = Decimal(7), Decimal(8)")
    probe.equal("money.balance, money.target", (7, 8))


@money.step("is exact", points=2)
def test_exact(probe: Probe) -> None:
    for name in ("balance", "target"):
        for made in ("Money()", "Money(0.1, 0.3)"):
            call = f"{made}.{name}"
            probe.holds(call, lambda got: isinstance(got, Decimal), "a Decimal", "not-decimal")
    probe.equal("Money(0.1).balance", Decimal("0.1"), "decimal-of-float")
    probe.equal("Money(0, 0.3).target", Decimal("0.3"), "decimal-of-float")
    probe.start("money = Money(Decimal('0.10'))")
    probe.run("money.collect(Decimal('7.50'))")
    probe.run("money.stake(Decimal('0.25'))")
    expect_balance(probe, "7.35", "cents-lost")


@money.step("pays out and takes in")
def test_stake_and_collect(probe: Probe) -> None:
    probe.start("money = Money()")
    for line, balance in [
        ("stake(30)", 70),
        ("collect(5)", 75),
        ("collect(0)", 75),
        ("stake(75)", 0),
    ]:
        probe.run(f"money.{line}", {ValueError: "limit-left-out"})
        probe.equal("money.balance", balance)


@money.step("refuses a stake that it cannot make")
def test_bad_stake(probe: Probe) -> None:
    probe.start("money = Money()")
    for amount in ("101", "Decimal('100.01')", "0", "-5"):
        probe.raises(f"money.stake({amount})", ValueError, "stake-not-refused")
        expect_balance(probe, "100", "refused-too-late")


@money.step("knows what it covers, and when it has won")
def test_questions(probe: Probe) -> None:
    for amount, wanted in [(99, True), (101, False)]:
        probe.equal(f"Money().covers({amount})", wanted)
        probe.equal(f"Money(100, {amount}).reached_target()", wanted)
    probe.equal("Money().covers(100)", True, "limit-left-out")
    probe.equal("Money(100, 100).reached_target()", True, "limit-left-out")


@money.step('prints as "$107.50"')
def test_money_str(probe: Probe) -> None:
    for start, text in [("107.5", "$107.50"), ("100", "$100.00")]:
        probe.equal(f"str(Money({start}))", text, {f"${start}": "two-places"})


dealer = Exercise("Dealer")
dealer.explain(
    by_error({"'method-wrapper' object": "card-not-taken", "StopIteration": "never-stands"})
)


def start_dealer(probe: Probe, text: str) -> None:
    up, hole, *more = text.split()
    probe.start(f"dealer = Dealer(*parse_cards('{up} {hole}'))")
    for card in more:
        probe.run(f"dealer.hand.add(*parse_cards('{card}'))")


@dealer.step("has an up card and a hand", basic=True)
def test_dealer_cards(probe: Probe) -> None:
    start_dealer(probe, "9♣ 5♡")
    probe.equal("faces([dealer.up])", "9♣", {"5♡": "hole-card-shown"})
    probe.equal("faces(dealer.hand)", "9♣ 5♡", lambda got: "cards-nested" if "(" in got else None)
    probe.equal("isinstance(dealer.hand, Hand)", True, "not-a-hand")


@dealer.step("hits 16 and stands on every 17", points=2)
def test_must_hit(probe: Probe) -> None:
    for text in ("K 6", "2 2", "A 5", "A 5 K"):
        start_dealer(probe, text)
        probe.equal("dealer.must_hit(Rules())", True, {False: "stands-early"})
    cases = {"K 7": "hits-17", "K 8": None, "A 7": "hard-total-used", "A 6": "rule-ignored"}
    for text, cause in (cases | {"K 6 9": None}).items():
        start_dealer(probe, text)
        probe.equal("dealer.must_hit(Rules())", False, {True: cause})


@dealer.step("hits a soft 17 where the table says so", points=2)
def test_soft_17(probe: Probe) -> None:
    cases = [
        ("A 6", True, "rule-ignored"),
        ("2 4 A", True, "not-soft"),
        ("A A 5", True, "not-soft"),
        ("K 7", False, "not-soft"),
        ("A 6 K", False, "not-soft"),
        ("A 7", False, None),
        ("K 6", True, None),
    ]
    for text, wanted, cause in cases:
        start_dealer(probe, text)
        probe.equal("dealer.must_hit(Rules(hit_soft_17=True))", wanted, {not wanted: cause})


@dealer.step("plays the hand out")
def test_dealer_plays(probe: Probe) -> None:
    for text, rules, size in [("2 3", "", 5), ("K 9", "", 2), ("A 6", "hit_soft_17=True", 3)]:
        start_dealer(probe, text)
        probe.run(f"dealer.play(dealing('4 5 6 7 8 9'), Rules({rules}))")
        probe.equal("len(dealer.hand)", size, {3: "hits-once"})


settle = Exercise("settle")
settle.explain(
    by_error(
        {
            "'decimal.Decimal' and 'float'|'float' and 'decimal": "float-mixed",
            "'Wager' object has no attribute '(value|busted|blackjack)'": "ask-the-hand",
        }
    )
)


def expect_gain(
    probe: Probe, mine: str, theirs: str, gain: int, causes: dict[int, str], extra: str = ""
) -> None:
    probe.start(f"wager, dealer_hand = wager_on({mine!r}, 10{extra}), hand_of({theirs!r})")
    causes = {gain + 10: "stake-included"} | causes if gain > 0 else causes
    probe.equal("settle(wager, dealer_hand, Decimal('1.5'))", gain, causes)
    probe.equal("wager.bet, len(wager.hand)", (10, len(mine.split())))


@settle.step("pays the higher hand, and pushes a tie", points=2, basic=True)
def test_compare(probe: Probe) -> None:
    expect_gain(probe, "K 9", "K 8", 10, {15: "always-natural"})
    expect_gain(probe, "K 8", "K 9", -10, {0: "loss-is-negative"})
    expect_gain(probe, "K 8", "9 9", 0, dict.fromkeys([10, -10], "tie-not-pushed"))
    expect_gain(probe, "A 8", "K 8", 10, {-10: "hard-total-used"})
    expect_gain(probe, "K 8", "A 8", -10, {10: "hard-total-used"})
    expect_gain(probe, "K Q", "7 7 7", -10, {10: "21-is-safe"})
    expect_gain(probe, "7 7 7", "K Q", 10, {-10: "21-is-safe", 15: "not-a-natural"})
    probe.equal("settle(wager_on('K 9', 25), hand_of('K 8'), Decimal(2))", 25)


@settle.step("makes a bust lose, whatever the dealer has", points=2)
def test_busts(probe: Probe) -> None:
    expect_gain(probe, "K Q 2", "K 8", -10, {10: "bust-wins"})
    expect_gain(probe, "K 2", "K 6 6", 10, {-10: "dealer-bust-wins"})
    for theirs in ("K 6 6", "K 6 9"):
        expect_gain(probe, "K Q 2", theirs, -10, dict.fromkeys([0, 10], "both-bust"))


@settle.step("pays a natural at the table's rate", points=2)
def test_naturals(probe: Probe) -> None:
    expect_gain(probe, "A K", "K 8", 15, {10: "natural-unpaid"})
    for theirs in ("7 7 7", "K 6 9"):
        expect_gain(probe, "A K", theirs, 15, dict.fromkeys([0, 10], "natural-unpaid"))
    call = "settle(wager_on('A K', 5), hand_of('K 8'), Decimal('{}'))"
    probe.equal(call.format("1.5"), Decimal("7.5"), {7: "cents-lost", 8: "cents-lost"})
    probe.equal(call.format("1.2"), 6, {7.5: "rule-ignored"})
    probe.holds(
        call.format("1.5"), lambda got: isinstance(got, Decimal), "a Decimal", "not-decimal"
    )
    expect_gain(probe, "A K", "K 8", 10, {15: "not-a-natural"}, ", split=True")


@settle.step("lets only a natural tie with the dealer's blackjack")
def test_dealer_blackjack(probe: Probe) -> None:
    expect_gain(probe, "A K", "A Q", 0, dict.fromkeys([15, -10], "two-naturals"))
    expect_gain(probe, "7 7 7", "A Q", -10, {0: "blackjack-beats-21"})
    expect_gain(probe, "A K", "A Q", -10, {0: "not-a-natural"}, ", split=True")
