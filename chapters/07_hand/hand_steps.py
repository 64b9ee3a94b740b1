"""The steps of `Hand`."""

from collections.abc import Callable, Iterable
from functools import partial
from itertools import product

from cardbook.authoring import Exercise, Probe
from cardgames.blackjack import parse_cards

hand = Exercise("Hand")
SCORING = ("hard", "soft", "value", "blackjack", "busted")


def holding(wanted: str) -> Callable[[str], bool]:
    return lambda got: sorted(got.split()) == sorted(wanted.split())


def totals(text: str) -> tuple[int, int]:
    """The hard total of the cards in a text, and how many of them are aces."""
    ranks = [card.rank for card in parse_cards(text)]
    return sum(min(rank, 10) for rank in ranks), ranks.count(1)


def start_hand(probe: Probe, text: str) -> None:
    probe.start(f"hand = Hand(*parse_cards({text!r}))")


def expect_unchanged(probe: Probe, text: str, call: str) -> None:
    """Asking first, so that a method which eats the cards is not blamed for its arithmetic."""
    start_hand(probe, text)
    before = probe.value("faces(hand.cards)")
    probe.run(f"first = {call}")
    probe.equal("faces(hand.cards)", before, "scoring-changes-cards")
    probe.equal(call, probe["first"], "second-call-differs")


def total_cause(method: str, text: str, got: int) -> str | None:
    hard, aces = totals(text)
    ranks = sum(card.rank for card in parse_cards(text))
    if ranks != hard and got in (ranks, ranks + 10 * aces):
        return "ranks-added"
    if not aces:
        return "ten-without-ace" if got == hard + 10 else None
    if got == hard + 11:
        return "eleven-added"
    high, rest = divmod(got - hard, 10)
    if rest or not 0 <= high <= aces:
        return None
    if method == "hard":
        return "hard-counts-eleven"
    if high > 1:
        return "every-ace-eleven" if high == aces else "one-ace-lowered"
    if method == "soft":
        return "soft-gives-way" if hard > 11 else "ace-never-high"
    if high:
        return "ace-stays-high"
    return "21-is-safe" if hard == 11 else "ace-never-high"


def expect_totals(probe: Probe, method: str, texts: Iterable[str]) -> None:
    for text in texts:
        hard, aces = totals(text)
        high = aces and (method == "soft" or (method == "value" and hard <= 11))
        start_hand(probe, text)
        cause = partial(total_cause, method, text)
        if method != "hard" and aces:
            cause = partial(aces_cause, probe, method, text)
        probe.equal(f"hand.{method}()", hard + 10 * bool(high), cause)


def aces_cause(probe: Probe, method: str, text: str, got: int) -> str | None:
    """One wrong total fits several mistakes, so look at how three aces and a king are counted."""
    cause = total_cause(method, text, got)
    if cause is None or cause == "ranks-added":
        return cause
    witness = probe.attempt(f"Hand(*parse_cards('A A A K')).{method}()")
    if method == "value" and witness == 33:
        return "one-ace-lowered"
    if witness == 43:
        all_low = probe.attempt("Hand(*parse_cards('A A')).value()") == 2
        return "all-or-nothing" if all_low else "every-ace-eleven"
    all_low = totals(text)[1] > 1 and cause in ("ace-never-high", "21-is-safe")
    return "all-or-nothing" if all_low else cause


@hand.step("holds the cards that it is given", points=2, basic=True)
def test_cards(probe: Probe) -> None:
    for text in ("7♣ 7♡", "", "A♠", "2♣ K♢ 5♡ 5♠"):
        start_hand(probe, text)
        probe.holds(
            "faces(hand.cards)", holding(text), text or "no cards", partial(cards_cause, text)
        )


def cards_cause(text: str, got: str) -> str | None:
    if "(" in got or "[" in got:
        return "cards-nested"
    return "shared-cards" if len(got.split()) > len(text.split()) else None


@hand.explain
def takes_a_list(probe: Probe) -> str | None:
    if "TypeError" not in probe.evidence or isinstance(probe.attempt("Hand([]).cards"), Exception):
        return None
    if not isinstance(probe.attempt("Hand(*parse_cards('2 3 4'))"), TypeError):
        return None
    shared = probe.attempt("Hand().cards is Hand().cards")
    return "shared-cards" if shared is True else "takes-a-list"


@hand.step("takes another card, into this hand only", points=2)
def test_add(probe: Probe) -> None:
    probe.start("hand, other = Hand(), Hand()")
    for card, wanted in [("'♣'", "7♣"), ("'♡'", "7♣ 7♡")]:
        probe.run(f"hand.add(Card(7, {card}))", {AttributeError: "cards-are-a-tuple"})
        probe.equal("faces(other.cards)", "", "shared-cards")
        probe.holds("faces(hand.cards)", holding(wanted), wanted, "card-not-added")
    probe.equal("faces(Hand().cards)", "", "shared-cards")


@hand.explain
def known_errors(probe: Probe) -> str | None:
    signs = {
        "'tuple' object has no attribute": "cards-are-a-tuple",
        "returned non-iterator": "not-an-iterator",
        "expected str instance": "cards-joined",
        "Value()": "value-called" if "'int' object is not callable" in probe.evidence else None,
    }
    return next((cause for sign, cause in signs.items() if sign in probe.evidence), None)


@hand.step("can be counted and looped over")
def test_size(probe: Probe) -> None:
    for text in ("7♣ 7♡ K♠", ""):
        start_hand(probe, text)
        for _ in range(2):
            probe.equal("hand.size()", len(text.split()), "wrong-size")
            probe.equal("len(hand)", len(text.split()), "wrong-size")
            for _ in range(2):
                probe.holds("faces(hand)", holding(text), text or "no cards", "loops-once")
            probe.run("hand.add(Card(2, '♢'))")
            text += " 2♢"


@hand.step("is not changed by being scored")
def test_scoring_is_pure(probe: Probe) -> None:
    for method in SCORING:
        for text in ("A♡ K♣ 5♢ A♠", "A♡ K♣"):
            expect_unchanged(probe, text, f"hand.{method}()")


@hand.explain
def eats_its_cards(probe: Probe) -> str | None:
    """Once the cards are gone every total is wrong, and the arithmetic is not to blame."""
    asked = [f"{method}()" for method in SCORING if f"hand.{method}()" in probe.evidence]
    for call, text in product(asked, ("A K", "A K 5")):
        made = f"Hand(*parse_cards({text!r}))"
        kept = f"[len(h.cards) == (h.{call}, len(h.cards))[1] for h in [{made}]]"
        if probe.attempt(kept) == [False]:
            return "scoring-changes-cards"
    return None


@hand.step("has a hard total")
def test_hard(probe: Probe) -> None:
    expect_totals(probe, "hard", ["5 6", "J Q K", "A 6", "A A", "10 9 A 8", ""])


@hand.step("has a soft total, with one ace as 11", points=2)
def test_soft(probe: Probe) -> None:
    texts = ["5 6", "K 2 Q", "A 6", "6 A", "2 A 3", "A A", "K Q A", "A A A 6", "A A K", "A", ""]
    expect_totals(probe, "soft", texts)


@hand.step("has the best value that it can", points=3)
def test_value(probe: Probe) -> None:
    single = ["5 6", "K Q 5", "A 6", "A K", "5 A 5", "K Q A", "A 6 5", "A 6 K", "A K Q 5", "A", ""]
    expect_totals(probe, "value", [*single, "A A", "A A K", "A A A 6", "A 9 A", "A A A A 8"])


@hand.step("keeps its totals up to date")
def test_totals_follow(probe: Probe) -> None:
    start_hand(probe, "5")
    call = "hand.hard(), hand.soft(), hand.value(), hand.blackjack(), hand.busted()"
    probe.value(call)
    text = "5"
    for card in ("A", "9", "A", "K"):
        text += f" {card}"
        probe.run(f"hand.add(*parse_cards({card!r}))")
        fresh = probe.value(f"[({call}) for hand in [Hand(*parse_cards({text!r}))]][0]")
        probe.equal(call, fresh, "stale-total")
    start_hand(probe, "A")
    probe.run("hand.add(*parse_cards('K'))")
    probe.equal("hand.blackjack()", probe.value("Hand(*hand.cards).blackjack()"), "stale-total")


@hand.step("knows a blackjack")
def test_blackjack(probe: Probe) -> None:
    cases = {
        True: {"A K": "blackjack-missed", "10 A": "blackjack-missed", "J A": "blackjack-missed"},
        False: {"7 7 7": "any-21", "A 5 5": "any-21", "A K Q": "any-21", "5 6": "ten-without-ace"}
        | dict.fromkeys(["A 9", "K Q", "A A", "A", ""], "not-21"),
    }
    for wanted, causes in cases.items():
        for text, cause in causes.items():
            start_hand(probe, text)
            probe.equal("hand.blackjack()", wanted, {not wanted: cause})


@hand.step("knows when it has bust")
def test_busted(probe: Probe) -> None:
    for text, cause in [("K 5", None), ("7 7 7", "21-is-safe"), ("K Q A", "ace-stays-high")]:
        start_hand(probe, text)
        probe.equal("hand.busted()", False, {True: cause})
    for text in ("A A", "A A K", "A K", ""):
        start_hand(probe, text)
        probe.equal("hand.busted()", False)
    for text in ("K Q 2", "K Q A A", "K Q J"):
        start_hand(probe, text)
        probe.equal("hand.busted()", True, {False: "bust-missed"})


@hand.step("shows its cards")
def test_str(probe: Probe) -> None:
    for text in ("A♡ 6♣", "10♢ K♠ 2♣"):
        start_hand(probe, text)
        probe.holds("str(hand)", partial(shows, text), f"text such as {text!r}", "cards-not-shown")


def shows(text: str, got: str) -> bool:
    return all(face in got for face in text.split())
