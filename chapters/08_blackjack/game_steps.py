"""The steps of `Game`."""

from cardbook.authoring import Exercise, Probe

game = Exercise("Game")
SPARE = "2 3 4 5 6 7 8 9"


def play(probe: Probe, cards: str, *scripts: str, rules: str = "") -> None:
    """Play a round. `cards` are in the order dealt, and each script makes one player."""
    players = ", ".join(f"Player(Scripted({script}), Money())" for script in scripts)
    probe.start(f"players, log = [{players}], Log()")
    probe.run(f"shoe = StackedShoe('{cards}  {SPARE}')")
    probe.run(f"Game(players, Rules({rules}), shoe=shoe, display=log).play_round()")


def expect_balances(probe: Probe, *balances: int, cause: str | None = None) -> None:
    probe.equal("[p.money.balance for p in players]", list(balances), cause)


@game.step("knows who is still playing")
def test_active(probe: Probe) -> None:
    probe.start("funds = {'Ann': 100, 'Bob': 9, 'Cy': 10, 'Di': 1000, 'Ed': 0}")
    probe.run("players = [Player(Strategy(), Money(n), name) for name, n in funds.items()]")
    probe.run("game = Game(players, Rules(minimum=10))")
    probe.equal("[p.name for p in game.active()]", ["Ann", "Cy"])
    probe.equal("len(game.players)", 5)


@game.step("plays a round in order", points=2, basic=True)
def test_round(probe: Probe) -> None:
    play(probe, "K 9 5 7 4 2", "'hit stand'")
    probe.equal("log.events", ["deal", "hit", "stand", "reveal", "pay"])
    probe.equal("log.dealer_cards", 3, {2: "dealer-did-not-play"})
    expect_balances(probe, 110)
    probe.start("seen, spy = [], Strategy()")
    probe.run("spy.choose = lambda hand, up, moves: seen.append(up) or 'stand'")
    probe.run("Game([Player(spy, Money())], shoe=StackedShoe('K 9♣ Q 8♡')).play_round()")
    probe.equal("faces(seen)", "9♣", {"8♡": "hole-card-shown"})


@game.step("serves every player and every hand", points=2)
def test_many(probe: Probe) -> None:
    play(probe, "8 K K 6 8 5 Q K 3 9 K 9 2", "'split double stand'", "'hit'", "''")
    probe.equal("log.events.count('pay')", 4, "not-paid")
    probe.equal("log.dealer_cards", 3, {2: "dealer-did-not-play"})
    expect_balances(probe, 110, 90, 110)
    probe.start("players = [Player(Strategy(), Money(0)), Player(Strategy(), Money(100, 105))]")
    probe.run("players.append(Player(Strategy(), Money()))")
    probe.run(f"game = Game(players, shoe=StackedShoe('K K 9 K K 9  K 9 K 9  {SPARE}'))")
    probe.run("game.play_round(); game.play_round()", {ValueError: "inactive-served"})
    expect_balances(probe, 0, 105, 110, cause="inactive-served")
    probe.start("players, log = [Player(Scripted('hit stand'), Money(10))], Log()")
    probe.run(f"shoe = StackedShoe('K 9 5 7 4 2  {SPARE}')")
    probe.run("Game(players, shoe=shoe, display=log).play_round()")
    probe.equal("log.events", ["deal", "hit", "stand", "reveal", "pay"], "last-bet-dropped")
    probe.equal("log.dealer_cards", 3, "last-bet-dropped")


@game.step("offers insurance against an ace only")
def test_insurance(probe: Probe) -> None:
    play(probe, "K A Q 7", "insure=True")
    probe.equal("log.events", ["deal", "insurance", "stand", "reveal", "pay"], "insurance-wrong")
    play(probe, "K A Q K", "insure=True")
    expect_balances(probe, 100, cause="insurance-wrong")
    for cards in ("K K Q 7", "K 7 Q A"):
        play(probe, cards, "insure=True")
        probe.equal("'insurance' in log.events", False, "insurance-wrong")


@game.step("peeks for a blackjack")
def test_peek(probe: Probe) -> None:
    for cards in ("5 A 6 K", "5 K 6 A"):
        play(probe, cards, "'double'")
        probe.equal("log.events", ["deal", "reveal", "pay"], "no-peek")
        expect_balances(probe, 90)


@game.step("has the dealer draw only when it matters")
def test_dealer_draws(probe: Probe) -> None:
    for cards, script in [("K 6 Q K 5", "'hit'"), ("A 6 K K", "''")]:
        play(probe, cards, script)
        probe.equal("log.dealer_cards", 2, "dealer-draws-in-vain")
    for one, other in [("hit", "stand"), ("stand", "hit")]:  # either hand may be the one that busts
        play(probe, "K K 6 Q Q K 5", repr(one), repr(other))
        probe.equal("log.dealer_cards", 3, "dealer-did-not-play")
        play(probe, "8 6 8 K K K 9", f"'split {one} {other}'")
        probe.equal("log.dealer_cards", 3, "dealer-did-not-play")


@game.step("follows the table's rules")
def test_table_rules(probe: Probe) -> None:
    play(probe, "A 9 K 9", "''", rules="payout=Decimal('1.2')")
    expect_balances(probe, 112, cause="rule-ignored")
    play(probe, "K 6 8 A 3", "''", rules="hit_soft_17=True")
    expect_balances(probe, 90, cause="rule-ignored")


@game.step("plays until everyone has won or cannot bet", points=2)
def test_play(probe: Probe) -> None:
    probe.start("players = [Player(Strategy(), Money(100, 110)), Player(Strategy(), Money(17))]")
    probe.run("shoe = StackedShoe('K K 9 K 2 9  K K 9 K 2 9  K 9 2 9')")
    probe.run("Game(players, shoe=shoe).play()")
    expect_balances(probe, 110, 2)
