"""The steps of `discard`, `play` and `tally`."""

import random
from collections import Counter

from cardbook.authoring import Exercise, Probe

from .rows import FACES, faces_of, spelt, start

SHORT = ["", "7♠", "7♠ 7♥", "7♠ 2♥ 7♦", "7♠ 2♠ 9♠"]
# The last card matches one at some other distance, or only in colour.
NO_MOVE = ["2♥ 7♣ 7♦ 7♠", "2♥ 4♠ 9♠ 7♠", "2♣ 9♥ K♦ 7♠", "7♣ 2♥ 9♥ K♦ 7♠", "5♠ 2♥ 9♣ K♦ 7♠"]
SAME_RANK = ["5♣ 2♠ 9♥ K♦ 2♥", "8♦ J♥ 5♣ T♠ 9♣ K♦ T♥", "2♠ 9♥ K♦ 2♥"]
SAME_SUIT = ["5♣ 2♠ 9♥ K♦ 7♠", "8♦ J♥ 5♣ T♠ 9♣ K♦ 3♠", "2♠ 9♥ K♦ 7♠"]
# The last card sets off two to four moves.
CHAINS = [
    "J♥ 7♥ K♥ 5♦ Q♠ 4♥",
    "3♣ 7♦ 4♠ 9♦ K♣ 3♠",
    "3♣ T♥ J♣ 6♦ 5♣ A♦ 8♥ T♣",
    "7♥ 4♣ 3♠ A♦ 6♠ K♣ 3♣ 7♠",
    "J♣ 5♥ Q♣ A♥ K♣ 2♠ 3♣ 2♦ 5♣ A♣",
]


def moved(hand: list[str]) -> list[str]:
    """A hand after one move."""
    if len(hand) >= 4 and hand[-4][0] == hand[-1][0]:
        return hand[:-4]
    if len(hand) >= 4 and hand[-4][1] == hand[-1][1]:
        return hand[:-3] + hand[-1:]
    return hand


def played(cards: list[str], moves: int = 26) -> list[str]:
    """The hand that is left, if each card may set off so many moves at most."""
    hand: list[str] = []
    for card in cards:
        hand = [*hand, card]
        for _ in range(min(moves, len(hand) // 2)):
            hand = moved(hand)
    return hand


def move_cause(before: list[str], got: list[str]) -> str | None:
    """What went wrong, given a hand in which there is one move at most."""
    if got == before:
        return "four-is-enough" if len(before) == 4 else "move-missed"
    if not set(got) < set(before):
        return None
    return "wrong-card-compared" if moved(before) == before else "wrong-cards-removed"


discard = Exercise("discard")


def expect_move(probe: Probe, text: str) -> None:
    before, after = text.split(), moved(text.split())
    gone = [face for face in before if face not in after]
    start(probe, f"hand = Hand(parse({text!r}))")
    probe.run("removed = discard(hand)", {IndexError: "short-hand" if len(before) < 4 else None})
    returned, left = probe["removed"], faces_of(probe["hand"])
    if left != after:
        cause = move_cause(before, left)
        if left == before and returned:
            cause = "not-in-place"
        elif text in CHAINS and left == played(before):
            cause = "several-moves"
        probe.fail("hand", gave=spelt(left), expected=spelt(after), cause=cause)
    probe.holds("removed", lambda got: isinstance(got, list), "a list", "wrong-cards-returned")
    if faces_of(returned) != gone:
        gave = spelt(faces_of(returned))
        probe.fail("removed", gave=gave, expected=spelt(gone), cause="wrong-cards-returned")


@discard.step("leaves fewer than four cards alone")
def test_short_hands(probe: Probe) -> None:
    for text in SHORT:
        expect_move(probe, text)


@discard.step("compares the last card with the fourth from last only", basic=True)
def test_no_move(probe: Probe) -> None:
    for text in NO_MOVE:
        expect_move(probe, text)


@discard.step("removes all four for the same rank", points=2)
def test_same_rank(probe: Probe) -> None:
    for text in SAME_RANK:
        expect_move(probe, text)


@discard.step("removes the two between for the same suit", points=2)
def test_same_suit(probe: Probe) -> None:
    for text in SAME_SUIT:
        expect_move(probe, text)


@discard.step("makes one move at most")
def test_one_move(probe: Probe) -> None:
    for text in CHAINS:
        expect_move(probe, text)


play = Exercise("play")


def expect_game(probe: Probe, text: str, cause: str | None = None) -> None:
    cards, wanted = text.split(), played(text.split())
    start(probe, f"cards = parse({text!r})")
    probe.run("left = play(cards)", {IndexError: "short-hand"})
    if faces_of(probe["cards"]) != cards:
        probe.note("Your play changes the list that it is given, which may surprise its caller.")
    left = probe.holds("left", lambda got: isinstance(got, list), "a Hand", "hand-not-returned")
    if (got := faces_of(left)) != wanted:
        cause = game_cause(cards, got, cause)
        probe.fail("left", gave=spelt(got), expected=spelt(wanted), cause=cause)


def game_cause(cards: list[str], got: list[str], otherwise: str | None) -> str | None:
    if Counter(got) - Counter(cards):
        return "hand-kept"
    if got != [face for face in cards if face in got]:
        return "order-changed"
    if len(cards) < 4:
        return "cards-not-dealt"
    if played(cards[:-1]) == cards[:-1] and played(cards) == moved(cards):
        return move_cause(cards, got)
    if got in (played(cards, moves) for moves in (1, 2, 3)):
        return "compares-once"
    return otherwise


@play.step("deals in the order given", basic=True)
def test_dealing(probe: Probe) -> None:
    for text in ["2♠ 9♥ K♦", *SHORT, "A♠ 2♥ 3♦ 4♣ 5♠ 6♥ 7♦ 8♣", *NO_MOVE]:
        expect_game(probe, text)


@play.step("makes both kinds of move", points=2, basic=True)
def test_moves(probe: Probe) -> None:
    for text in SAME_RANK + SAME_SUIT:
        expect_game(probe, text)


@play.step("looks for a move after every card", basic=True)
def test_every_card(probe: Probe) -> None:
    expect_game(probe, "7♣ 2♠ 9♥ K♦ 2♥ 8♦", "moves-only-at-end")
    expect_game(probe, "2♠ 9♥ K♦ 7♠ 4♦", "moves-only-at-end")
    expect_game(probe, "2♠ 9♥ K♦ 2♥ 8♦", "stops-early")


@play.step("goes on while one move uncovers another", points=2)
def test_chains(probe: Probe) -> None:
    for text in CHAINS:
        expect_game(probe, text)


@play.step("plays whole decks")
def test_whole_decks(probe: Probe) -> None:
    rng = random.Random(10)
    for _ in range(12):
        expect_game(probe, " ".join(rng.sample(FACES, 52)))


@play.step("returns a Hand")
def test_returns_a_hand(probe: Probe) -> None:
    for text in ["2♠ 9♥ K♦", "", *SAME_RANK, *SAME_SUIT]:
        start(probe, f"left = play(parse({text!r}))")
        probe.holds(
            "type(left)",
            lambda kind: issubclass(kind, probe["Hand"]),
            "Hand",
            lambda kind: "plain-list" if kind is list else "hand-not-returned",
        )


tally = Exercise("tally")


@tally.explain
def wrong_thing_passed_on(probe: Probe) -> str | None:
    if "unhashable type: 'Hand'" in probe.evidence:
        return "wrong-keys"
    if "'NoneType' object is not iterable" in probe.evidence:
        return "shuffle-returns-none"
    return None


def counted(probe: Probe, deals: int, seed: int) -> Counter[int]:
    probe.let(random=random)
    probe.start(f"left = tally({deals}, random.Random({seed}))")
    left = probe.holds("left", lambda got: isinstance(got, Counter), "a Counter", "not-a-counter")
    return Counter[int](left)


@tally.step("counts every game by the cards left", points=2, basic=True)
def test_counts(probe: Probe) -> None:
    for deals in (20, 1, 0):
        left = counted(probe, deals, 1)
        if not all(type(size) is int for size in left):
            keys = f"{list(left)!r:.80}"
            probe.fail("list(left)", gave=keys, expected="numbers of cards", cause="wrong-keys")
        probe.equal("left.total()", deals, "games-miscounted")


@tally.step("takes all its chance from rng")
def test_seeds(probe: Probe) -> None:
    first = counted(probe, 30, 1)
    call = "left == tally(30, random.Random({}))"
    probe.equal(call.format(1), True, "rng-ignored")
    probe.equal(call.format(2), False, "rng-ignored" if len(+first) > 1 else "not-reshuffled")


@tally.step("shuffles all 52 cards for each game", points=2, seconds=10)
def test_spread(probe: Probe) -> None:
    left = counted(probe, 250, 3)
    varied = "games that end in many ways"
    probe.holds("left", lambda got: max(got.values(), default=0) < 125, varied, "not-reshuffled")
    # A game leaves 13.3 cards, with a standard deviation of 7.4: this allows six standard errors.
    probe.holds(
        "sum(left.elements()) / 250",
        lambda mean: abs(mean - 13.3) < 2.9 and not any(size % 2 for size in +left),
        "about 13.3, from even numbers of cards",
        "not-whole-games",
    )
    # Drawing with replacement leaves 11.8. Only a larger sample shows that, so a low one earns it.
    if sum(left.elements()) / 250 < 12.8:
        counted(probe, 2000, 4)
        call = "sum(left.elements()) / 2000"
        probe.holds(call, lambda mean: mean > 12.3, "about 13.3", "cards-repeated")
