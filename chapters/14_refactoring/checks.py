"""The steps of chapter 14.

Each exercise's first step is what the given code does already, and earns nothing. No step of
part 1 uses a card or a kind to which part 2 gives a new meaning, so one answer passes both.
"""

from cardbook.authoring import Exercise, Probe
from cardgames.blackjack import parse_cards

from .props import NAMES, RANKS, SUITS, hearts_deals, jack_tricks, knockout_games, tricks

GIVEN = {"parse_cards": parse_cards}

hearts = Exercise("hearts_report")
REPORT = (
    "taken = {'Ann': parse_cards({a}), 'Bob': parse_cards({b}), 'Cy': parse_cards({c})}\n"
    "hearts_report(taken)"
)


def missed_copy(got: list[str]) -> str | None:
    """Whether the report's last two lines contradict the scores above them."""
    scores = {name: int(score) for name, score in (line.split(": ") for line in got[:-2])}
    winner, total = got[-2].removesuffix(" wins"), int(got[-1].removesuffix(" in all"))
    agree = scores[winner] == min(scores.values()) and total == sum(scores.values())
    return None if agree else "missed-copy"


@hearts.step("still does what it did", points=0, basic=True)
def test_hearts_as_before(probe: Probe) -> None:
    probe.agrees(REPORT, [{"a": "2♡", "b": "", "c": "9♣"}, {"a": "Q♣", "b": "Q♠", "c": "3♡"}])
    call = "hearts_report({'Ann': parse_cards('J♣ J♠ 10♢ 10♠ 2♡')})"
    probe.equal(call, ["Ann: 1", "Ann wins", "1 in all"], lambda got: any_suit(got[0], "Ann: 1"))
    probe.agrees(REPORT, hearts_deals())
    probe.agrees("hearts_report({'Cy': [], 'Ann': []})")


def any_suit(line: str, wanted: str) -> str | None:
    return "any-suit" if line != wanted and line.startswith("Ann: ") else None


@hearts.step("counts the jack of diamonds as -10", points=2)
def test_jack_of_diamonds(probe: Probe) -> None:
    probe.agrees(REPORT, [{"a": "", "b": "J♢", "c": "2♡"}, *hearts_deals("J♢")], missed_copy)


@hearts.step("doubles for the ten of clubs", points=2, part=2)
def test_ten_of_clubs(probe: Probe) -> None:
    small = [{"a": "10♣ 2♡ 3♡", "b": "4♡ 5♡ 6♡", "c": "Q♠"}, {"a": "", "b": "J♢ 10♣", "c": ""}]
    probe.agrees(REPORT, [*small, *hearts_deals("10♣", "J♢")], missed_copy)


knockout = Exercise("knockout")
GAME = "knockout({names}, parse_cards({cards}))"


def play(probe: Probe, players: int, *games: str, cause: str | None = None) -> None:
    probe.agrees(GAME, [{"names": NAMES[:players], "cards": cards} for cards in games], cause)


@knockout.step("still does what it did", points=0, basic=True)
def test_knockout_as_before(probe: Probe) -> None:
    play(probe, 1, "5 6")
    play(probe, 2, "", "9 2", "5 5  8 8  2 3")
    probe.agrees(GAME, knockout_games("A J 10 7 3 2"))
    probe.start("names, cards = ['Ann', 'Bob'], parse_cards('9 2  3 8')")
    probe.run("knockout(names, cards)")
    probe.equal("names, len(cards)", (["Ann", "Bob"], 4), "arguments-changed")


@knockout.step("gives a shield for a king", basic=True)
def test_shield(probe: Probe) -> None:
    play(probe, 2, "K 2", "K A", "K K")


@knockout.step("keeps each player's shields until they are used", points=2)
def test_shields_kept(probe: Probe) -> None:
    play(probe, 2, "K 2  9 3", cause="lost-track")
    play(probe, 2, "K K  K 2  3 K  9 2  2 9  9 2", "K 2  K K  K K  9 3  3 9")
    probe.agrees(GAME, knockout_games("A K K 9 5 2"))


@knockout.step("gives a life for every second queen", points=3, part=2)
def test_queens(probe: Probe) -> None:
    play(probe, 2, "Q 2", "Q 2  Q 2", "Q 2  2 Q", "Q A  A Q", "Q K  A Q  Q A  A Q  Q A  A Q")
    probe.agrees(GAME, knockout_games("A K Q Q Q 5"))


side_bet = Exercise("side_bet")
BET = "side_bet({kind}, {stake}, parse_cards({cards}))"
DEALS = ["7♡ 7♢", "7♣ 7♡", "7♠ 2♠", "5♢ 7♡", "K♣ Q♣", "Q♡ K♡", "K♠ Q♢", "K♢ J♢", "Q♠ A♠"]
DEALS += ["K♣ 3♢", "4♡ J♣", "A♡ 9♣", "8♣ 8♠", "6♠ 8♢", "6♢ 6♠", "A♣ A♢", "J♠ Q♠", "J♡ K♡"]


def try_bet(probe: Probe, kind: str, title: str, limit: int) -> None:
    call = f"side_bet({kind!r}, 1, parse_cards('7♡ 7♢'))[0]"
    old = dict.fromkeys(["Two Reds", "Over 13", "Any Pair"], "old-branch")
    probe.equal(call, title, {**old, ValueError: "kind-refused"})
    probe.agrees(BET, [{"kind": kind, "stake": 2, "cards": cards} for cards in DEALS])
    for cards in ("7♡ 7♢", "K♣ 3♢"):
        stakes = (0, limit, limit + 1)
        probe.agrees(BET, [{"kind": kind, "stake": stake, "cards": cards} for stake in stakes])


@side_bet.step("still does what it did", points=0, basic=True)
def test_bets_as_before(probe: Probe) -> None:
    try_bet(probe, "red", "Two Reds", 100)
    try_bet(probe, "over", "Over 13", 50)
    try_bet(probe, "pair", "Any Pair", 25)
    probe.raises("side_bet('no such bet', 1, parse_cards('2 3'))", ValueError)


@side_bet.step("offers Lucky Sevens", points=2)
def test_sevens(probe: Probe) -> None:
    try_bet(probe, "sevens", "Lucky Sevens", 10)


@side_bet.step("offers Under 13", part=2)
def test_under(probe: Probe) -> None:
    try_bet(probe, "under", "Under 13", 50)


@side_bet.step("offers Royal Match", points=2)
def test_royal(probe: Probe) -> None:
    try_bet(probe, "royal", "Royal Match", 20)


trick = Exercise("trick_winner")
TRICK = "trick_winner({game}, {trumps}, parse_cards({cards}))"


@trick.step("still does what it did", points=0, basic=True)
def test_tricks_as_before(probe: Probe) -> None:
    probe.agrees(TRICK, [*tricks("whist", RANKS), *tricks("pinochle", "A 10 K Q J 9")])
    for cards in ("10♡ 10♡", "A♠ A♠", "K♠ K♠", "K♡ K♡", "10♠ 10♠"):
        probe.equal(f"trick_winner('pinochle', '♡', parse_cards({cards!r}))", 0, {1: "later-wins"})
    probe.raises("trick_winner('no such game', '♡', parse_cards('A'))", ValueError)


@trick.step("plays euchre, with its two jacks", points=3)
def test_euchre(probe: Probe) -> None:
    probe.agrees(TRICK, tricks("euchre", "A K Q 10 9"))
    for trumps, other in zip(SUITS, reversed(SUITS), strict=True):
        call = f"trick_winner('euchre', {trumps!r}, parse_cards('{{}}'))".format
        probe.equal(call(f"A{trumps} J{other}"), 1)
        probe.equal(call(f"J{other} J{trumps}"), 1)
        probe.equal(call(f"J{other} A{other}"), 0, {1: "printed-suit"})
    plain = [{"game": "euchre", "trumps": "♡", "cards": c} for c in ("10 J", "J Q", "J 10", "Q J")]
    probe.agrees(TRICK, [*plain, *jack_tricks("euchre")])


@trick.step("plays skat, with its four jacks", points=3, part=2)
def test_skat(probe: Probe) -> None:
    probe.agrees(TRICK, tricks("skat", "A 10 K Q 9 8 7"))
    ladder = ("J♢ J♡", "J♡ J♠", "J♠ J♣", "A♡ J♢", "J♢ A♢", "J♠ 7♡")
    probe.agrees(TRICK, [{"game": "skat", "trumps": "♡", "cards": cards} for cards in ladder])
    probe.agrees(TRICK, jack_tricks("skat"))
