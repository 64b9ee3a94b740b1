"""The steps of chapter 2.

They check behaviour only: the parent may be a student's own Card, which need not have `order`.
FaceCard's steps never touch AceCard, so that a broken ace costs no other marks.
"""

import operator
import re
from collections.abc import Callable, Iterator
from functools import partial

from cardbook.authoring import Cause, Exercise, Probe

from ..shared.suits import SUITS, mistyped_suit
from .explainers import (
    decorated_again,
    is_the_parents_fault,
    lacks_parent,
    misplaced_arguments,
    misused_property,
    parent_refuses_kin,
    skips_parent,
    why_the_ace_is_low,
)

SIGNS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


def subclass(name: str, parent: str) -> Exercise:
    exercise = Exercise(name)
    exercise.explain(partial(lacks_parent, parent))
    for explainer in (mistyped_suit, misused_property, misplaced_arguments, decorated_again):
        exercise.explain(explainer)
    exercise.explain(parent_refuses_kin)
    return exercise


def written(rank: int, suit: str, court: str) -> str:
    """The code that makes a card. The ace's rank is given as 14, its place in the order."""
    if rank == 14:
        return f"AceCard(1, {suit!r})"
    return f"{court if rank > 10 else 'Card'}({rank}, {suit!r})"


def comparisons(
    a: int, b: int, suits: str, court: str = "FaceCard"
) -> Iterator[tuple[str, str, bool]]:
    """Each sign, with each of two cards on the left: the call, its sign and the right answer."""
    cards = [(a, written(a, suits[0], court)), (b, written(b, suits[1], court))]
    for (x, left), (y, right) in (cards, cards[::-1]):
        for sign, test in SIGNS.items():
            yield f"{left} {sign} {right}", sign, test(x, y)


def expect_made(probe: Probe, name: str, rank: int, suit: str) -> None:
    call = f"card = {name}({rank}, {suit!r})"
    try:
        probe.start(call, {ValueError: "good-card-refused"})
    except RecursionError:
        code = getattr(vars(probe.answer).get("__post_init__"), "__code__", None)
        if code and "__init__" in code.co_names:
            probe.fail(call, gave="a RecursionError", expected="a card", cause="init-again")
        raise
    probe.equal("card.rank", rank, "rank-changed")
    probe.equal("card.suit", suit)
    probe.equal("isinstance(card, Card)", True)


def expect_bad_suits_refused(probe: Probe, name: str, rank: int) -> None:
    def cause(got: object) -> Cause | str:
        return skips_parent(probe) or "parent-not-reached"

    for suit in ("X", ""):
        if isinstance(probe.attempt(f"Card({rank}, {suit!r})"), ValueError):
            probe.raises(f"{name}({rank}, {suit!r})", ValueError, cause)


def inherited(experiment: Callable[..., None]) -> Callable[..., None]:
    """Leave out an experiment that could only repeat a failure of chapter 1."""

    def expect(probe: Probe, name: str, rank: int, *details: str) -> None:
        probe.start(f"card = {name}({rank}, '♣')")
        if not is_the_parents_fault(probe, lambda cls: experiment(probe, cls, rank, *details)):
            experiment(probe, name, rank, *details)

    return expect


@inherited
def expect_level(probe: Probe, name: str, rank: int, cause: str) -> None:
    probe.start(f"club, spade = {name}({rank}, '♣'), {name}({rank}, '♠')")
    for sign, test in SIGNS.items():
        probe.equal(f"club {sign} spade", test(rank, rank), cause)
        probe.equal(f"spade {sign} club", test(rank, rank), cause)


@inherited
def expect_equal_in_any_suit(probe: Probe, name: str, rank: int) -> None:
    probe.start(f"club, diamond = {name}({rank}, '♣'), {name}({rank}, '♢')")
    probe.equal("club == diamond", True, "equality-overridden")
    probe.equal("club != diamond", False, "equality-overridden")
    probe.equal("hash(club) == hash(diamond)", True, "equality-overridden")


@inherited
def expect_inherited(probe: Probe, name: str, rank: int, suit: str, image: str) -> None:
    probe.start(f"card = {name}({rank}, {suit!r})")
    probe.equal("repr(card)", probe.name(f"{name}(rank={rank}, suit={suit!r})"), "inherited-lost")
    probe.equal("card.image", image, "inherited-lost")
    probe.raises("card.rank = 5", AttributeError, "inherited-lost")
    probe.raises("card.suit = '♡'", AttributeError, "inherited-lost")
    for method in ("eq", "lt", "le", "gt", "ge"):
        causes = dict.fromkeys([True, False, Exception], "non-card")
        probe.equal(f"card.__{method}__(7)", NotImplemented, causes)


def text_cause(got: str) -> str | None:
    if re.fullmatch(r" ?\d+.", got):
        return "rank-as-number"
    return "not-an-f-string" if "{" in got else None


hole = subclass("HoleCard", "Card")


@hole.step("is a Card, and inherits its ways", basic=True)
def test_is_a_card(probe: Probe) -> None:
    expect_made(probe, "HoleCard", 7, "♡")
    probe.equal("card.hardValue", 7)
    probe.equal("card < Card(8, '♣')", True)


@hole.step('prints as "??"')
def test_hidden(probe: Probe) -> None:
    for rank, suit in [(7, "♡"), (10, "♠")]:
        probe.equal(f"str(HoleCard({rank}, {suit!r}))", "??", {f"{rank:2}{suit}": "face-up"})


@hole.step("lets the dealer peek")
def test_peek(probe: Probe) -> None:
    for rank, suit in [(7, "♡"), (10, "♠")]:
        probe.start(f"card = HoleCard({rank}, {suit!r})")
        probe.equal("card.peek()", f"{rank:2}{suit}", partial(peek_cause, probe))


@hole.explain
def parent_has_no_such_method(probe: Probe) -> Cause | None:
    found = re.search(r"'super' object has no attribute '(\w+)'", probe.evidence)
    return found and Cause("not-in-parent", name=found[1])


def peek_cause(probe: Probe, got: str) -> str | None:
    if got.startswith("<super"):
        return "str-of-super"
    return "asks-itself" if got == probe.attempt("str(card)") else None


face = subclass("FaceCard", "Card")


@face.step("is a Card with a rank and a suit", basic=True)
def test_face_is_a_card(probe: Probe) -> None:
    for rank, suit in zip((12, 11, 13, 12), SUITS, strict=True):
        expect_made(probe, "FaceCard", rank, suit)


@face.step("accepts ranks 11 to 13 only, in a real suit", points=2)
def test_face_validation(probe: Probe) -> None:
    for rank in (12, 11, 13):
        probe.value(f"FaceCard({rank}, '♣')", {ValueError: "good-card-refused"})
    for rank in (10, 2, 1, 7, 0, 14):
        probe.raises(f"FaceCard({rank}, '♣')", ValueError, "rank-not-refused")
    expect_bad_suits_refused(probe, "FaceCard", 12)


@face.step("is worth 10", points=2)
def test_face_values(probe: Probe) -> None:
    for rank, suit in [(13, "♣"), (12, "♡"), (11, "♠")]:
        for name in ("hardValue", "softValue"):
            probe.equal(f"FaceCard({rank}, {suit!r}).{name}", 10, partial(ten_cause, rank))


def ten_cause(rank: int, got: object) -> str | None:
    if got == rank:
        return "worth-its-rank"
    return "not-ten" if isinstance(got, int) else None


@face.step('prints as " J♣", " Q♣" or " K♣"', points=2)
def test_face_str(probe: Probe) -> None:
    for suit in SUITS:
        for rank, letter in zip((11, 12, 13), "JQK", strict=True):
            causes: dict[object, str] = {f" {other}{suit}": "wrong-letter" for other in "JQK"}
            causes |= {IndexError: "wrong-letter", KeyError: "wrong-letter"}
            causes |= {f"{rank}{suit}": "rank-as-number", f" {rank}{suit}": "rank-as-number"}
            probe.equal(f"str(FaceCard({rank}, {suit!r}))", f" {letter}{suit}", causes)


@face.step("equals any card of its rank, and no other")
def test_face_equality(probe: Probe) -> None:
    for rank in (11, 12, 13):
        expect_equal_in_any_suit(probe, "FaceCard", rank)
    probe.start("jack = FaceCard(11, '♣')")
    for other in ("FaceCard(12, '♣')", "FaceCard(13, '♣')", "Card(10, '♣')"):
        probe.equal(f"jack == {other}", False, "compares-points")
        probe.equal(f"jack != {other}", True, "compares-points")
    probe.equal("jack == Card(11, '♠')", True, "equality-overridden")


@face.step("sorts as 10 < J < Q < K")
def test_face_ordering(probe: Probe) -> None:
    for a, b, suits in [(10, 11, "♡♣"), (11, 12, "♡♠"), (12, 13, "♢♣"), (2, 13, "♠♢")]:
        for call, _, wanted in comparisons(a, b, suits):
            probe.equal(call, wanted, "compares-points")
    expect_level(probe, "FaceCard", 12, "equality-overridden")


@face.step("keeps the rest of what a Card does")
def test_face_inherits(probe: Probe) -> None:
    for rank, suit, image in [(13, "♣", "🃞"), (12, "♠", "🂭"), (11, "♢", "🃋")]:
        expect_inherited(probe, "FaceCard", rank, suit, image)


ace = subclass("AceCard", "Card")


@ace.explain
def ace_as_fourteen(probe: Probe) -> str | None:
    return "rank-changed" if re.search(r"__init__\(.*\b14\b", probe.evidence) else None


@ace.step("is a Card with a rank and a suit", basic=True)
def test_ace_is_a_card(probe: Probe) -> None:
    for suit in SUITS:
        expect_made(probe, "AceCard", 1, suit)


@ace.step("accepts rank 1 only, in a real suit", points=2)
def test_ace_validation(probe: Probe) -> None:
    probe.value("AceCard(1, '♣')")
    for rank in (2, 10, 11, 13, 0, 14):
        probe.raises(f"AceCard({rank}, '♣')", ValueError, "rank-not-refused")
    expect_bad_suits_refused(probe, "AceCard", 1)


@ace.step("is worth 1 or 11", points=2)
def test_ace_values(probe: Probe) -> None:
    for suit in "♠♢":
        probe.start(f"card = AceCard(1, {suit!r})")
        probe.equal("card.softValue", 11, partial(ace_value_cause, probe))
        probe.equal("card.hardValue", 1, partial(ace_value_cause, probe))


def ace_value_cause(probe: Probe, got: object) -> str | None:
    if not isinstance(got, int):
        return None
    hard, soft = probe.attempt("card.hardValue"), probe.attempt("card.softValue")
    return "hard-and-soft-swapped" if hard > soft else "one-or-eleven"


@ace.step('prints as " A♣"', points=2)
def test_ace_str(probe: Probe) -> None:
    for suit in SUITS:
        probe.equal(f"str(AceCard(1, {suit!r}))", f" A{suit}", text_cause)


@ace.step("equals any other ace, and nothing else")
def test_ace_equality(probe: Probe) -> None:
    expect_equal_in_any_suit(probe, "AceCard", 1)
    probe.start("ace = AceCard(1, '♣')")
    court = court_class(probe)
    for other in (written(rank, "♣", court) for rank in (2, 11, 13)):
        probe.equal(f"ace == {other}", False, "equality-overridden")
        probe.equal(f"ace != {other}", True, "equality-overridden")


def court_class(probe: Probe) -> str:
    """FaceCard if it makes cards of the ace's family: a broken one costs the ace nothing."""
    works = probe.attempt("isinstance(FaceCard(11, '♣'), Card) and FaceCard(13, '♣').rank == 13")
    return "FaceCard" if works is True else "Card"


@ace.step("ranks above the king", points=2)
def test_ace_ordering(probe: Probe) -> None:
    court = court_class(probe)
    for rank, suits in [(13, "♡♣"), (11, "♠♢"), (10, "♢♠"), (2, "♣♡")]:
        for call, sign, wanted in comparisons(rank, 14, suits, court):
            probe.equal(call, wanted, partial(why_the_ace_is_low, probe, sign))
    expect_level(probe, "AceCard", 1, "own-comparisons")


@ace.step("keeps the rest of what a Card does")
def test_ace_inherits(probe: Probe) -> None:
    for suit, image in [("♣", "🃑"), ("♢", "🃁")]:
        expect_inherited(probe, "AceCard", 1, suit, image)


jack = subclass("OneEyedJack", "FaceCard")


@jack.explain
def no_rank_given(probe: Probe) -> str | None:
    missing = "name 'rank' is not defined" in probe.evidence and "__init__:" in probe.evidence
    return "no-rank-given" if missing else None


@jack.step("is a FaceCard, made from a suit alone", basic=True)
def test_jack_is_a_face_card(probe: Probe) -> None:
    for suit in "♡♠":
        probe.start(f"jack = OneEyedJack({suit!r})", {ValueError: "good-card-refused"})
        probe.equal("(jack.rank, jack.suit)", (11, suit))
        probe.equal("isinstance(jack, FaceCard)", True)
        probe.equal("Card(10, '♣') < jack < FaceCard(12, '♣')", True, "inherited-lost")
        probe.equal("jack == FaceCard(11, '♣')", True, "inherited-lost")


@jack.step("comes in hearts and spades only")
def test_jack_suits(probe: Probe) -> None:
    probe.value("OneEyedJack('♠')")
    for suit in "♣♢X":
        probe.raises(f"OneEyedJack({suit!r})", ValueError, "two-eyes")


@jack.step("is worth 1 or 11")
def test_jack_values(probe: Probe) -> None:
    probe.start("card = OneEyedJack('♠')")
    probe.equal("card.softValue", 11, partial(ace_value_cause, probe))
    probe.equal("card.hardValue", 1, partial(ace_value_cause, probe))


@jack.step('prints as " J♠*"')
def test_jack_str(probe: Probe) -> None:
    for suit in "♠♡":
        probe.equal(f"str(OneEyedJack({suit!r}))", f" J{suit}*", star_cause)


def star_cause(got: str) -> str | None:
    if got.startswith("<super"):
        return "str-of-super"
    return None if "*" in got else "no-star"


@jack.step("has a repr that would make it again")
def test_jack_repr(probe: Probe) -> None:
    for suit in "♠♡":
        causes = {
            f"OneEyedJack(rank=11, suit={suit!r})": "repr-has-rank",
            f"OneEyedJack(suit={suit})": "repr-quotes",
        }
        probe.equal(f"repr(OneEyedJack({suit!r}))", f"OneEyedJack(suit={suit!r})", causes)


data_face = Exercise("DataFaceCard", like=face, names={"Card": "DataCard"})
data_ace = Exercise("DataAceCard", like=ace, names={"Card": "DataCard", "FaceCard": "DataFaceCard"})
