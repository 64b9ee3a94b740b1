"""The steps of chapter 10: the three classes here, and the game in `rules`."""

import random
import re
from functools import partial

from cardbook.authoring import Exercise, Probe
from cardgames.solitaire import Card

from ..shared.suits import mistyped_suit
from .explainers import wrapped_list_sought
from .game_steps import discard, play, tally  # noqa: F401 (the kit looks for exercises here)
from .props import FACES, faces_of, parser_of, start

GIVEN = {"parse": parser_of(Card), "random": random}

card = Exercise("Card")


@card.step("has a rank and a suit", basic=True)
def test_rank_and_suit(probe: Probe) -> None:
    probe.start("card = Card('7', '♣')")
    probe.equal("(card.rank, card.suit)", ("7", "♣"))
    probe.run("other = Card('A', '♠')")
    probe.equal("(other.rank, other.suit)", ("A", "♠"))
    probe.equal("(card.rank, card.suit)", ("7", "♣"), "shared-values")


@card.step('prints as "T♥"')
def test_str(probe: Probe) -> None:
    faces = map(tuple, ["T♥", *FACES])
    probe.agrees("str(Card({}))", faces, lambda got: "no-str" if "Card" in got else None)


@card.step("is equal by rank and suit", points=2)
def test_equality(probe: Probe) -> None:
    probe.equal("Card('7', '♥') == Card('7', '♥')", True, {False: "no-eq"})
    for rank, suit in ("7♥", "7♦", "8♥", "7♣", "K♠"):
        cause = "ignores-suit" if rank == "7" else "ignores-rank"
        probe.agrees("Card('7', '♥') == Card({})", [(rank, suit)], {True: cause})
        probe.agrees("Card('7', '♥') != Card({})", [(rank, suit)], "ne-disagrees")
    for other in ("None", "7", "'7♥'"):
        causes = dict.fromkeys([True, AttributeError, TypeError], "non-card")
        probe.equal(f"Card('7', '♥') == {other}", False, causes)


@card.step("can go in a set")
def test_hash(probe: Probe) -> None:
    probe.start("seven, same = Card('7', '♥'), Card('7', '♥')")
    probe.value("hash(seven)")
    probe.equal("seven == same", True, {False: "no-eq"})
    probe.equal("hash(seven) == hash(same)", True, "hash-by-identity")


def expect_compact(probe: Probe, variable: str) -> None:
    """The cards' faces in order, with a little punctuation at most, but not as `list` has it."""
    pile = probe[variable]
    faces, call = faces_of(pile), f"str({variable})"
    expected = repr(" ".join(faces))
    text = probe.value(call)
    between = re.sub(rf"^{type(pile).__name__}|[2-9ATJQK][♠♥♦♣]", "", text)
    tidy = len(between) <= 2 * len(faces) + 4 and not re.search(r"\w", between)
    long = faces and (text == list.__repr__(pile) or not tidy)
    if long or re.findall(r"\w[♠♥♦♣]", text) != faces:
        cause = "long-print" if text.startswith("[") or "Card" in text else None
        probe.fail(call, gave=repr(text), expected=expected, cause=cause)
    if faces_of(pile) != faces:
        probe.fail(call, gave="the right text", expected="no change", cause="printing-changes-it")


hand = Exercise("Hand", explainers=[wrapped_list_sought])


@hand.step("is a list, and is made as a list is", points=2, basic=True)
def test_hand_is_a_list(probe: Probe) -> None:
    probe.equal("issubclass(Hand, list)", True, "not-a-list")
    start(probe, "cards = parse('A♠ 7♥ T♦')")
    for call, size in [("Hand()", 0), ("Hand(cards)", 3)]:
        probe.run(f"hand = {call}", {TypeError: "init-replaced"})
        probe.equal("len(hand)", size, "init-replaced")
        probe.run("hand.append(Card('2', '♣'))")
        probe.equal("str(hand[-1])", "2♣", {IndexError: "init-replaced"})
    probe.equal("[str(card) for card in hand]", ["A♠", "7♥", "T♦", "2♣"])
    probe.equal("len(Hand())", 0, "init-replaced")


@hand.step("prints compactly", points=2)
def test_hand_prints(probe: Probe) -> None:
    for text in ("T♦ A♠ 7♥", "K♣", "9♠ 2♥ Q♦ 5♣ 3♠ J♥ 4♦ 8♣ 6♠ 2♦", ""):
        start(probe, f"hand = Hand(parse({text!r}))")
        expect_compact(probe, "hand")
    probe.run("hand.append(Card('2', '♣'))")
    expect_compact(probe, "hand")


hollow_suit = partial(mistyped_suit, meant={"♡": "♥", "♢": "♦"})
deck = Exercise("Deck", explainers=[hollow_suit, wrapped_list_sought])


@deck.step("is a list of the 52 cards", points=2, basic=True)
def test_deck_is_full(probe: Probe) -> None:
    probe.equal("issubclass(Deck, list)", True, "not-a-list")
    probe.start("deck = Deck()")
    probe.equal("len(deck)", 52, {0: "never-filled"})
    probe.equal("all(isinstance(card, Card) for card in deck)", True, {False: "not-cards"})
    for face in sorted(set(FACES) - set(faces_of(probe["deck"])), key=FACES.index):
        probe.fail("deck", gave=f"no {face}", expected="each of the 52 cards")


@deck.step("shares nothing with another deck")
def test_decks_are_apart(probe: Probe) -> None:
    probe.start("first, second = Deck(), Deck()")
    if faces_of(probe["first"]) != faces_of(probe["second"]):
        probe.note("Your Deck shuffles itself, so no seed will be able to repeat a game.")
    probe.run("first.pop()")
    probe.equal("(len(first), len(second), len(Deck()))", (51, 52, 52), "decks-share")


@deck.step("prints compactly")
def test_deck_prints(probe: Probe) -> None:
    probe.start("deck = Deck()")
    expect_compact(probe, "deck")
    probe.run("deck.reverse(); del deck[5:]")
    expect_compact(probe, "deck")
