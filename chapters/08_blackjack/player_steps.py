"""The steps of `Player`."""

from itertools import product

from cardbook.authoring import Exercise, Probe

player = Exercise("Player")
SPLIT = "player.make('split', wager, dealing({}))"


def seat(probe: Probe, text: str, flags: str = "", *, money: int = 100, others: int = 0) -> None:
    probe.start(f"player = Player(Strategy(), Money({money}))")
    more = ", wager_on('K 9')" * others
    probe.run(f"wager = wager_on({text!r}, 10{flags})\nplayer.wagers = [wager{more}]")


def expect_move(probe: Probe, move: str, cause: str | None = None, rules: str = "") -> None:
    call = f"player.moves(wager, Rules({rules}))"
    probe.holds(call, lambda got: isinstance(got, list), "a list")
    probe.agrees(f"{move!r} in {call}", cause=cause)


@player.step("may hit or stand until the hand is finished", points=2, basic=True)
def test_hit_or_stand(probe: Probe) -> None:
    for text, move in product(("2 3 4", "K 5 5", "A A A"), ("hit", "stand")):
        seat(probe, text)
        expect_move(probe, move)
    for text, flags in [("7 7 7", ""), ("A K", ""), ("K Q 2", ""), ("K 5", ", done=True")]:
        seat(probe, text, flags)
        probe.equal("player.moves(wager, Rules())", [], "finished-hand-moves")
    probe.start("strategy, money = Strategy(), Money()")
    probe.run("ann, other = Player(strategy, money, 'Ann'), Player(strategy, money)")
    probe.equal("ann.strategy is strategy, ann.money is money", (True, True))
    probe.equal("ann.name, other.name, ann.wagers", ("Ann", "Player", []))


@player.step("may double two cards", points=2)
def test_may_double(probe: Probe) -> None:
    seat(probe, "5 6")
    probe.equal("sorted(player.moves(wager, Rules()))", ["double", "hit", "stand"])
    for flags, rules in product(("", ", split=True"), ("", "double_after_split=False")):
        seat(probe, "5 6", flags)
        expect_move(probe, "double", "after-split-rule", rules)
    for text, money in product(("5 6", "2 3 6", "8 8", "A 9"), (9, 10)):
        seat(probe, text, money=money)
        expect_move(probe, "double")


@player.step("may split a pair, up to four hands", points=2)
def test_may_split(probe: Probe) -> None:
    for text, money in product(("8♣ 8♡", "A A", "8 9", "4 4 4", "K 10", "J Q"), (10, 9)):
        seat(probe, text, money=money)
        expect_move(probe, "split", "pair-by-rank" if text in ("K 10", "J Q") else None)
    for others in (2, 3):
        seat(probe, "8 8", ", split=True", others=others)
        expect_move(probe, "split", "four-hands")
    seat(probe, "8 8", ", split=True")
    expect_move(probe, "split", "after-split-rule", "double_after_split=False")


@player.step("hits and stands")
def test_hit(probe: Probe) -> None:
    seat(probe, "2♣ 3♣")
    for move, done in [("hit", False), ("stand", True)]:
        probe.run(f"player.make({move!r}, wager, dealing('4♡ 5♡'))")
        probe.equal("faces(wager.hand)", "2♣ 3♣ 4♡")
        probe.equal("wager.done", done)
        probe.equal("wager.bet, player.money.balance", (10, 100))


@player.step("doubles", points=2)
def test_double(probe: Probe) -> None:
    seat(probe, "5♣ 6♣")
    probe.run("player.make('double', wager, dealing('2♡ 3♡'))")
    probe.equal("faces(wager.hand)", "5♣ 6♣ 2♡")
    probe.equal("wager.bet", 20)
    probe.equal("player.money.balance", 90, {100: "not-staked", 80: "staked-twice"})
    probe.equal("wager.done", True)


@player.step("splits", points=3)
def test_split(probe: Probe) -> None:
    seat(probe, "8♣ 8♡")
    probe.run("player.wagers = [wager_on('K♣ 9♣'), wager, wager_on('K♢ 9♢')]")
    probe.run(SPLIT.format("'2♠ 3♠ 4♠'"))
    wanted = ["K♣ 9♣", "8♣ 2♠", "8♡ 3♠", "K♢ 9♢"]
    probe.equal("[faces(w.hand) for w in player.wagers]", wanted)
    probe.equal("player.wagers[1] is wager", True, "wager-replaced")
    probe.equal("[w.bet for w in player.wagers]", [10] * 4)
    probe.equal("player.money.balance", 90, {100: "not-staked"})
    probe.equal("[w.split for w in player.wagers[1:3]]", [True, True], "split-not-marked")
    probe.agrees("[(w.split, w.done) for w in player.wagers]")
    seat(probe, "8♣ 8♡", others=2)
    probe.agrees(f"{SPLIT}\n[(faces(w.hand), w.done) for w in player.wagers]", ["A♠ 3♠", "3♠ A♠"])


@player.step("gives split aces one card each")
def test_split_aces(probe: Probe) -> None:
    seat(probe, "A♣ A♡")
    probe.run(SPLIT.format("'2 A 4'"))
    probe.equal("[w.done for w in player.wagers]", [True, True], "split-aces-play-on")
