"""The steps of `Player`."""

from functools import partial

from cardbook.authoring import Exercise, Probe

from .props import by_error

player = Exercise("Player")
player.explain(by_error({"'Hand' object is not subscriptable": "hand-indexed"}))
PLAIN = ["hit", "stand"]


def seat(probe: Probe, text: str, flags: str = "", *, money: int = 100, others: int = 0) -> None:
    probe.start(f"player = Player(Strategy(), Money({money}))")
    probe.run(f"wager = wager_on({text!r}, 10{flags})")
    more = ", wager_on('K 9')" * others
    probe.run(f"player.wagers = [wager{more}]")


def expect_move(probe: Probe, move: str, allowed: bool, cause: str | None, rules: str = "") -> None:
    test = partial(offers, move, allowed)
    expected = f"a list {'with' if allowed else 'without'} {move!r}"
    probe.holds(f"player.moves(wager, Rules({rules}))", test, expected, cause)


def offers(move: str, allowed: bool, got: object) -> bool:
    return isinstance(got, list) and (move in got) == allowed


@player.step("may hit or stand until the hand is finished", points=2, basic=True)
def test_hit_or_stand(probe: Probe) -> None:
    for text in ("2 3 4", "K 5 5"):
        seat(probe, text)
        for move in PLAIN:
            expect_move(probe, move, True, None)
    for text, flags in [("7 7 7", ""), ("A K", ""), ("K Q 2", ""), ("K 5", ", done=True")]:
        seat(probe, text, flags)
        probe.equal("player.moves(wager, Rules())", [], lambda got: got and "finished-hand-moves")
    probe.start("strategy, money = Strategy(), Money()")
    probe.run("ann, other = Player(strategy, money, 'Ann'), Player(strategy, money)")
    probe.equal("ann.strategy is strategy, ann.money is money", (True, True))
    probe.equal("ann.name, other.name, ann.wagers", ("Ann", "Player", []))


@player.step("may double two cards", points=2)
def test_may_double(probe: Probe) -> None:
    seat(probe, "5 6")
    probe.equal("sorted(player.moves(wager, Rules()))", ["double", *PLAIN])
    expect_move(probe, "double", True, "after-split-rule", "double_after_split=False")
    seat(probe, "2 3 6")
    expect_move(probe, "double", False, "three-cards")
    for money in (9, 10):
        seat(probe, "5 6", money=money)
        expect_move(probe, "double", money == 10, "money-not-asked")
    seat(probe, "5 6", ", split=True")
    expect_move(probe, "double", True, "after-split-rule")
    expect_move(probe, "double", False, "after-split-rule", "double_after_split=False")


@player.step("may split a pair, up to four hands", points=2)
def test_may_split(probe: Probe) -> None:
    for text, allowed in [("8♣ 8♡", True), ("A A", True), ("8 9", False), ("K 10", True)]:
        seat(probe, text)
        expect_move(probe, "split", allowed, "pair-by-rank" if text == "K 10" else None)
    seat(probe, "4 4 4")
    expect_move(probe, "split", False, "three-cards")
    for money in (9, 10):
        seat(probe, "8 8", money=money)
        expect_move(probe, "split", money == 10, "money-not-asked")
    for others in (2, 3):
        seat(probe, "8 8", ", split=True", others=others)
        expect_move(probe, "split", others == 2, "four-hands")
    seat(probe, "8 8", ", split=True")
    expect_move(probe, "split", True, "after-split-rule", "double_after_split=False")


@player.step("hits and stands")
def test_hit(probe: Probe) -> None:
    seat(probe, "2♣ 3♣")
    for move, done in [("hit", False), ("stand", True)]:
        probe.run(f"player.make({move!r}, wager, dealing('4♡ 5♡'))")
        probe.equal("faces(wager.hand)", "2♣ 3♣ 4♡")
        probe.equal("wager.done", done, "done-wrong")
        probe.equal("wager.bet, player.money.balance", (10, 100))


@player.step("doubles", points=2)
def test_double(probe: Probe) -> None:
    seat(probe, "5♣ 6♣")
    probe.run("player.make('double', wager, dealing('2♡ 3♡'))")
    probe.equal("faces(wager.hand)", "5♣ 6♣ 2♡")
    probe.equal("wager.bet", 20)
    probe.equal("player.money.balance", 90, {100: "not-staked", 80: "staked-twice"})
    probe.equal("wager.done", True, "done-wrong")


@player.step("splits", points=3)
def test_split(probe: Probe) -> None:
    seat(probe, "8♣ 8♡")
    probe.run("player.wagers = [wager_on('K♣ 9♣'), wager, wager_on('K♢ 9♢')]")
    probe.run("player.make('split', wager, dealing('2♠ 3♠ 4♠'))")
    wanted = ["K♣ 9♣", "8♣ 2♠", "8♡ 3♠", "K♢ 9♢"]
    probe.equal("[faces(w.hand) for w in player.wagers]", wanted, partial(split_cause, wanted))
    probe.equal("player.wagers[1] is wager", True, "wager-replaced")
    probe.equal("[w.bet for w in player.wagers]", [10] * 4)
    probe.equal("player.money.balance", 90, {100: "not-staked"})
    probe.equal("[w.split for w in player.wagers[1:3]]", [True, True], "split-not-marked")
    probe.equal("[w.done for w in player.wagers[1:3]]", [False, False], "done-wrong")


def split_cause(wanted: list[str], got: list[str]) -> str | None:
    if sorted(got) == sorted(wanted):
        return "split-misplaced"
    if "8♣ 3♠" in got and "8♡ 2♠" in got:
        return "split-dealt-backwards"
    return "split-hand-short" if any(len(hand.split()) == 1 for hand in got) else None


@player.step("gives split aces one card each")
def test_split_aces(probe: Probe) -> None:
    seat(probe, "A♣ A♡")
    probe.run("player.make('split', wager, dealing('2 A 4'))")
    probe.equal("[w.done for w in player.wagers]", [True, True], "split-aces-play-on")
