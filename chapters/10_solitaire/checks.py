"""The steps of chapter 10: the three classes here, and the game in `rules`."""

import re

from cardbook.authoring import Cause, Exercise, Probe

from .rows import FACES, faces_of, start
from .rules import discard, play, tally  # noqa: F401 (the kit looks for exercises here)

card = Exercise("Card")


@card.step("has a rank and a suit", basic=True)
def test_rank_and_suit(probe: Probe) -> None:
    probe.start("card = Card('7', '♣')")
    probe.equal("card.rank", "7", {"♣": "values-swapped"})
    probe.equal("card.suit", "♣")
    probe.run("other = Card('A', '♠')")
    probe.equal("(other.rank, other.suit)", ("A", "♠"))
    probe.equal("(card.rank, card.suit)", ("7", "♣"), "shared-values")


@card.step('prints as "T♥"')
def test_str(probe: Probe) -> None:
    for face in ["T♥", *FACES]:
        probe.equal(f"str(Card({face[0]!r}, {face[1]!r}))", face, str_cause)


def str_cause(got: str) -> str | None:
    if " object at 0x" in got or "Card(" in got:
        return "no-str"
    return "ten-spelt-out" if "10" in got else None


def unequal_cause(got: object) -> str | None:
    return "pairs-need-parentheses" if isinstance(got, tuple) else "no-eq" if got is False else None


@card.step("is equal by rank and suit", points=2)
def test_equality(probe: Probe) -> None:
    others = {"'7', '♥'": "no-eq", "'7', '♦'": "ignores-suit", "'8', '♥'": "ignores-rank"}
    others |= {"'7', '♣'": "ignores-suit", "'K', '♠'": "ignores-rank"}
    probe.equal("Card('7', '♥') == Card('7', '♥')", True, unequal_cause)
    for other, cause in others.items():
        probe.equal(f"Card('7', '♥') == Card({other})", cause == "no-eq", cause)
        probe.equal(f"Card('7', '♥') != Card({other})", cause != "no-eq", "ne-disagrees")
    for other in ("None", "7"):
        causes = dict.fromkeys([True, AttributeError, TypeError], "non-card")
        probe.equal(f"Card('7', '♥') == {other}", False, causes)
    if probe.attempt("Card('7', '♥') == '7♥'") is True:
        probe.note("Your 7♥ equals the text '7♥', which is no card. `isinstance` tells them apart.")


@card.step("can go in a set")
def test_hash(probe: Probe) -> None:
    probe.start("seven, same = Card('7', '♥'), Card('7', '♥')")
    probe.value("hash(seven)")
    probe.equal("seven == same", True, unequal_cause)
    probe.equal("hash(seven) == hash(same)", True, "hash-by-identity")


@card.explain
def hash_of_two(probe: Probe) -> str | None:
    return "pairs-need-parentheses" if "hash() takes exactly one" in probe.evidence else None


@card.explain
def hollow_suit(probe: Probe) -> Cause | None:
    written = "".join(probe.strings())
    for hollow, filled in ("♡♥", "♢♦"):
        if hollow in written and filled in probe.evidence:
            found, wanted = (f"{c} (U+{ord(c):04X})" for c in (hollow, filled))
            return Cause("look-alike", found=found, wanted=wanted)
    return None


def expect_a_list(probe: Probe, name: str) -> None:
    probe.equal(f"issubclass({name}, list)", True, "not-a-list")


def expect_compact(probe: Probe, variable: str) -> None:
    """The cards' faces in order, with a little punctuation at most, but not as `list` has it."""
    pile = probe[variable]
    faces, call = faces_of(pile), f"str({variable})"
    expected = repr(" ".join(faces))
    causes = {TypeError: "join-needs-text", IndexError: "empty-not-printed"}
    text = probe.value(call, causes)
    between = re.sub(rf"^{type(pile).__name__}|[2-9ATJQK][♠♥♦♣]", "", text)
    tidy = len(between) <= 2 * len(faces) + 4 and not re.search(r"\w", between)
    if faces and (text == list.__repr__(pile) or not tidy):
        cause = "long-print" if text.startswith("[") or "Card" in text else "cards-misprinted"
        probe.holds(call, lambda got: got == " ".join(faces), expected, cause)
    if re.findall(r"\w[♠♥♦♣]", text) != faces:
        probe.fail(call, gave=repr(text), expected=expected, cause="cards-misprinted")
    if faces_of(pile) != faces:
        probe.fail(call, gave="the right text", expected="no change", cause="printing-changes-it")


def wrapped_list_sought(probe: Probe) -> str | None:
    """An explainer: printing looks for the cards in an attribute."""
    lacking = f"{probe.answer.__name__!r} object has no attribute"
    printing = lacking in probe.evidence and re.search(r"in \w+\.__(repr|str)__", probe.evidence)
    return "self-is-the-list" if printing else None


hand = Exercise("Hand")
hand.explain(wrapped_list_sought)


@hand.step("is a list, and is made as a list is", points=2, basic=True)
def test_hand_is_a_list(probe: Probe) -> None:
    expect_a_list(probe, "Hand")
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


deck = Exercise("Deck")
deck.explain(hollow_suit)
deck.explain(wrapped_list_sought)


@deck.step("is a list of the 52 cards", points=2, basic=True)
def test_deck_is_full(probe: Probe) -> None:
    expect_a_list(probe, "Deck")
    probe.start("deck = Deck()")
    probe.equal("len(deck)", 52, lambda size: "cards-missing" if size else "never-filled")
    probe.equal("isinstance(deck[0], Card)", True, "not-cards")
    probe.equal("all(isinstance(card, Card) for card in deck)", True, "not-cards")
    faces = faces_of(probe["deck"])
    for face in FACES:
        if face not in faces:
            cause = "values-swapped" if face[::-1] in faces else "cards-missing"
            probe.fail("deck", gave=f"no {face}", expected="each of the 52 cards", cause=cause)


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
