"""The steps of chapter 15.

Where code is given, the first step is what it does already, and earns nothing. No step of part 1
tries anything to which part 2 gives a new meaning, so one answer passes both.
"""

from cardbook.authoring import Exercise, Probe
from cardgames import blackjack

from .props import RANKS, RED_DOG_DEALS, beggar_deals, packets_text
from .robot_steps import family as family
from .robot_steps import parts as parts

GIVEN = {"blackjack": blackjack, "parse_cards": blackjack.parse_cards}

gambler = Exercise("Gambler")


def seat(probe: Probe, cards: str) -> None:
    probe.start("ann = Gambler('Ann')")
    probe.run(f"for card in parse_cards({cards!r}): ann.take(card)")


@gambler.step("still does what it did", points=0, basic=True)
def test_gambler_as_before(probe: Probe) -> None:
    seat(probe, "A 6")
    probe.equal("ann.name, ann.totals()", ("Ann", [17]))
    probe.equal("Gambler('Bob').totals()", [0])
    probe.run("ann.clear()")
    probe.equal("ann.totals()", [0])


@gambler.step("splits a pair, and nothing else", points=2)
def test_split(probe: Probe) -> None:
    seat(probe, "8♠ 8♡")
    probe.run("ann.split()")
    probe.equal("ann.totals()", [8, 8])
    probe.run("ann.take(Card(2, '♣'))\nann.take(Card(9, '♣'), hand=1)")
    probe.equal("ann.totals()", [10, 17])
    probe.run("ann.clear()")
    probe.equal("ann.totals()", [0], lambda got: "hands-left" if len(got) > 1 else None)
    seat(probe, "K♠ K♡")
    probe.run("ann.split()")
    for cards, total in [("", 0), ("8", 8), ("K Q", 20), ("4 4 4", 12)]:
        seat(probe, cards)
        probe.raises("ann.split()", ValueError)
        probe.equal("ann.totals()", [total])


@gambler.step("is not a hand", part=2)
def test_not_a_hand(probe: Probe) -> None:
    probe.equal("isinstance(Gambler('Ann'), blackjack.Hand)", False, "still-a-hand")
    probe.equal("bool(Gambler('Ann'))", True)


@gambler.step("splits again, up to four hands", points=2)
def test_split_again(probe: Probe) -> None:
    seat(probe, "8♠ 8♡")
    probe.run("ann.split()\nann.take(Card(8, '♢'))\nann.take(Card(2, '♣'), 1)\nann.split()")
    probe.equal("ann.totals()", [8, 10, 8])
    probe.run("ann.take(Card(3, '♣'))\nann.take(Card(8, '♣'), 2)")
    probe.raises("ann.split(1)", ValueError)
    probe.run("ann.split(hand=2)\nann.take(Card(8, '♣'), 3)")
    probe.equal("ann.totals()", [11, 10, 8, 16])
    probe.raises("ann.split(3)", ValueError)
    probe.equal("ann.totals()", [11, 10, 8, 16])
    seat(probe, "8♠ 8♡")
    probe.run("ann.split()\nann.take(Card(8, '♢'))\nann.take(Card(2, '♣'), 1)")
    probe.run("ann.split()\nann.take(Card(8, '♢'))\nann.take(Card(3, '♣'), 2)")
    probe.agrees("ann.split()\nann.totals()")


red_dog = Exercise("RedDog")
ONE_ROUND = "dog = RedDog(parse_cards({}), 50)\ndog.play(1)\ndog.report(), dog.balance()"
THREE_ROUNDS = "9 5 7  K A 2  2 J Q"


@red_dog.step("still does what it did", points=0, basic=True)
def test_red_dog_as_before(probe: Probe) -> None:
    probe.agrees(ONE_ROUND, RED_DOG_DEALS)
    probe.start(f"cards = parse_cards('{THREE_ROUNDS}  5 6')\ndog = RedDog(cards, 10)")
    for bet in (0, 11):
        probe.raises(f"dog.play({bet})", ValueError)
    probe.run("dog.play(10)\ndog.play(5)\ndog.play(3)")
    probe.raises("dog.play(1)", ValueError)
    probe.equal("dog.report()", ["9♠ 5♠ 7♠: wins 20", "K♠ A♠ 2♠: push", "2♠ J♠ Q♠: loses 3"])
    probe.equal("dog.balance(), len(cards)", (27, 11))


@red_dog.step("says what a bet would gain, and changes nothing", points=2)
def test_would_gain(probe: Probe) -> None:
    probe.agrees("RedDog([], 0).would_gain(parse_cards({}), 10)", RED_DOG_DEALS)
    probe.start("dog = RedDog(parse_cards('9 5 7'), 50)")
    probe.run("dog.would_gain(parse_cards('4 4 4'), 10)")
    probe.equal("dog.report(), dog.balance()", ([], 50), "asking-plays")
    probe.run("dog.play(10)")
    probe.equal("dog.report()", ["9♠ 5♠ 7♠: wins 20"])


@red_dog.step("burns cards for the dealer", part=2)
def test_burn(probe: Probe) -> None:
    probe.start("dog = RedDog(parse_cards('2  9 5 7  3  K A 2  4 6 5'), 50, burn=1)")
    probe.raises("dog.play(51)", ValueError)
    probe.run("dog.play(10)\ndog.play(10)")
    probe.raises("dog.play(10)", ValueError)
    probe.equal("dog.report(), dog.balance()", (["9♠ 5♠ 7♠: wins 20", "K♠ A♠ 2♠: push"], 70))
    probe.start("dog = RedDog(parse_cards('2 3  9 5 7'), 50, burn=2)\ndog.play(10)")
    probe.equal("dog.report()", ["9♠ 5♠ 7♠: wins 20"])


@red_dog.step("pays the manager's odds for three of a kind")
def test_trips(probe: Probe) -> None:
    probe.start("dog = RedDog(parse_cards('2 4 4 4'), 50, burn=1, trips=8)\nusual = RedDog([], 0)")
    probe.run("dog.play(10)")
    probe.equal("dog.report(), dog.balance()", (["4♠ 4♠ 4♠: wins 80"], 130))
    probe.equal("dog.would_gain(parse_cards('4 4 4'), 10)", 80, {110: "rules-twice"})
    probe.equal("usual.would_gain(parse_cards('4 4 4'), 10)", 110)


@red_dog.step("keeps accounts for the clerk")
def test_accounts(probe: Probe) -> None:
    probe.start(f"dog = RedDog(parse_cards({THREE_ROUNDS!r}), 50)")
    probe.equal("dog.accounts()", [])
    probe.run("dog.play(10)\ndog.play(5)\ndog.play(3)")
    probe.run("dog.would_gain(parse_cards('4 4 4'), 10)")
    probe.raises("dog.play(1)", ValueError)
    probe.equal("dog.accounts()", [(10, 20), (5, 0), (3, -3)])


beggar = Exercise("beggar")


def play(probe: Probe, *packets: str, options: str = "") -> None:
    probe.agrees(f"beggar({packets_text(*packets)}{options})")


@beggar.step("takes turns until someone has no card", basic=True)
def test_turns(probe: Probe) -> None:
    play(probe, "2", "3")
    play(probe, "2 3", "2")
    play(probe, "", "2")
    play(probe, "2 3", "4 5", "6")


@beggar.step("collects a debt", points=2, basic=True)
def test_debts(probe: Probe) -> None:
    for pay_card in "JQKA":
        play(probe, pay_card, "2 3 4 5 6")
    play(probe, "A", "2 3")
    play(probe, "2 K 5", "3 4 6 7 8")


@beggar.step("plays whole games, with debts passed on", points=2)
def test_games(probe: Probe) -> None:
    play(probe, "A 2 3", "4 J", "5")
    for packets in beggar_deals(RANKS):
        play(probe, *packets, options=", limit=150")
    probe.start("packets = " + packets_text("J 2", "3 4"))
    probe.run("beggar(packets)")
    probe.equal("[len(cards) for cards in packets.values()]", [2, 2], "arguments-changed")


@beggar.step("stops at the limit")
def test_limit(probe: Probe) -> None:
    for limit in (1, 2, 3):
        play(probe, "2", "3", options=f", limit={limit}")
    play(probe, "A", "2 3 4 5", options=", limit=3")
    play(probe, "J 2 2", "2 J 2")  # this game never ends


@beggar.step("gives the pile for a pair, if asked to", points=2, part=2)
def test_pairs(probe: Probe) -> None:
    for packets in [("2", "2"), ("J 3", "J"), ("Q 4", "3 3"), ("J 2 5", "2 4"), ("2 2", "3 4")]:
        play(probe, *packets, options=", pairs=True")
    for dealt in beggar_deals(["K", "J", "4", "3", "2"]):
        play(probe, *dealt, options=", limit=100, pairs=True")
