"""The steps of chapter 2.

They check behaviour only: the parent may be a student's own Card, which need not have `order`.
FaceCard's steps never touch AceCard, so that a broken ace costs no other marks.
"""

from functools import partial
from itertools import pairwise, product

from cardbook.authoring import Exercise, Probe

from ..shared.suits import SUITS, mistyped_suit
from . import explainers, props


def subclass(name: str, parent: str) -> Exercise:
    causes = [mistyped_suit, explainers.misused_parent, explainers.decorated_again]
    orphan = partial(explainers.lacks_parent, parent)
    return Exercise(name, explainers=[orphan, *causes, explainers.parent_refuses_kin])


def text_cause(got: str) -> str | None:
    return "rank-as-number" if got[:-1].strip().isdigit() else None


def expect_one_or_eleven(probe: Probe, made: str) -> None:
    probe.start(f"card = {made}")
    probe.equal("card.hardValue, card.softValue", (1, 11), {(11, 1): "hard-and-soft-swapped"})


hole = subclass("HoleCard", "Card")


@hole.step("is a Card, and inherits its ways", basic=True)
def test_is_a_card(probe: Probe) -> None:
    props.expect_made(probe, "HoleCard", 7, "♡")
    probe.equal("card.hardValue", 7)
    probe.equal("card < Card(8, '♣')", True)


@hole.step('prints as "??"')
def test_hidden(probe: Probe) -> None:
    probe.agrees("str(HoleCard({}))", [(7, "♡"), (10, "♠")], {" 7♡": "face-up"})


@hole.step("lets the dealer peek")
def test_peek(probe: Probe) -> None:
    probe.agrees("HoleCard({}).peek()", [(7, "♡"), (10, "♠")], {"??": "asks-itself"})
    probe.agrees("card = HoleCard(7, '♡')\ncard.peek()\nstr(card)")


face = subclass("FaceCard", "Card")


@face.step("is a Card with a rank and a suit", basic=True)
def test_face_is_a_card(probe: Probe) -> None:
    for rank, suit in zip((12, 11, 13, 12), SUITS, strict=True):
        props.expect_made(probe, "FaceCard", rank, suit)


@face.step("accepts ranks 11 to 13 only, in a real suit", points=2)
def test_face_validation(probe: Probe) -> None:
    for rank in (12, 11, 13):
        probe.value(f"FaceCard({rank}, '♣')")
    props.expect_refusals(probe, "FaceCard", 12, [10, 2, 1, 7, 0, 14])


@face.step("is worth 10", points=2)
def test_face_values(probe: Probe) -> None:
    for (rank, suit), name in product([(13, "♣"), (12, "♡"), (11, "♠")], ("hard", "soft")):
        probe.equal(f"FaceCard({rank}, {suit!r}).{name}Value", 10, {rank: "worth-its-rank"})


@face.step('prints as " J♣", " Q♣" or " K♣"', points=2)
def test_face_str(probe: Probe) -> None:
    probe.agrees("str(FaceCard({}))", product((11, 12, 13), SUITS), text_cause)
    probe.agrees("jack, king = FaceCard(11, '♣'), FaceCard(13, '♠')\nstr(jack)")


@face.step("equals any card of its rank, and no other")
def test_face_equality(probe: Probe) -> None:
    for rank in (11, 12, 13):
        props.expect_equal_in_any_suit(probe, "FaceCard", rank)
    probe.start("jack = FaceCard(11, '♣')")
    for other in ("FaceCard(12, '♣')", "FaceCard(13, '♣')", "Card(10, '♣')"):
        probe.equal(f"jack == {other}", False, "compares-points")
        probe.equal(f"jack != {other}", True, "compares-points")
    probe.equal("jack == Card(11, '♠')", True, "equality-overridden")


@face.step("sorts as 10 < J < Q < K")
def test_face_ordering(probe: Probe) -> None:
    row = ["Card(10, '♡')", "FaceCard(11, '♣')", "FaceCard(12, '♠')", "FaceCard(13, '♢')"]
    for low, high in [*pairwise(row), ("Card(2, '♠')", row[-1])]:
        props.expect_below(probe, low, high, "compares-points")
    props.expect_level(probe, "FaceCard", 12, "equality-overridden")


@face.step("keeps the rest of what a Card does")
def test_face_inherits(probe: Probe) -> None:
    for rank, suit, image in [(13, "♣", "🃞"), (12, "♠", "🂭"), (11, "♢", "🃋")]:
        props.expect_inherited(probe, "FaceCard", rank, suit, image)


ace = subclass("AceCard", "Card")


@ace.step("is a Card with a rank and a suit", basic=True)
def test_ace_is_a_card(probe: Probe) -> None:
    for suit in SUITS:
        props.expect_made(probe, "AceCard", 1, suit)


@ace.step("accepts rank 1 only, in a real suit", points=2)
def test_ace_validation(probe: Probe) -> None:
    probe.value("AceCard(1, '♣')")
    props.expect_refusals(probe, "AceCard", 1, [2, 10, 11, 13, 0, 14])


@ace.step("is worth 1 or 11", points=2)
def test_ace_values(probe: Probe) -> None:
    for suit in "♠♢":
        expect_one_or_eleven(probe, f"AceCard(1, {suit!r})")


@ace.step('prints as " A♣"', points=2)
def test_ace_str(probe: Probe) -> None:
    probe.agrees("str(AceCard(1, {}))", SUITS, text_cause)


def courts(probe: Probe) -> list[str]:
    """A king and a jack: plain cards if FaceCard is broken, which is to cost the ace nothing."""
    works = probe.attempt("isinstance(FaceCard(11, '♣'), Card) and FaceCard(13, '♣').rank == 13")
    return [f"{'FaceCard' if works is True else 'Card'}({card})" for card in ("13, '♡'", "11, '♣'")]


@ace.step("equals any other ace, and nothing else")
def test_ace_equality(probe: Probe) -> None:
    props.expect_equal_in_any_suit(probe, "AceCard", 1)
    probe.start("ace = AceCard(1, '♣')")
    for other in ("Card(2, '♣')", *courts(probe)):
        probe.equal(f"ace == {other}", False, "equality-overridden")
        probe.equal(f"ace != {other}", True, "equality-overridden")


@ace.step("ranks above the king", points=2)
def test_ace_ordering(probe: Probe) -> None:
    cause = partial(explainers.why_the_ace_is_low, probe)
    for low, suit in zip([*courts(probe), "Card(10, '♢')", "Card(2, '♣')"], "♣♢♠♡", strict=True):
        props.expect_below(probe, low, f"AceCard(1, {suit!r})", cause)
    props.expect_level(probe, "AceCard", 1, "own-comparisons")


@ace.step("keeps the rest of what a Card does")
def test_ace_inherits(probe: Probe) -> None:
    for suit, image in [("♣", "🃑"), ("♢", "🃁")]:
        props.expect_inherited(probe, "AceCard", 1, suit, image)


jack = subclass("OneEyedJack", "FaceCard")


@jack.step("is a FaceCard, made from a suit alone", basic=True)
def test_jack_is_a_face_card(probe: Probe) -> None:
    for suit in "♡♠":
        probe.start(f"jack = OneEyedJack({suit!r})")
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
    expect_one_or_eleven(probe, "OneEyedJack('♠')")


@jack.step('prints as " J♠*"')
def test_jack_str(probe: Probe) -> None:
    probe.agrees("str(OneEyedJack({}))", "♠♡")


@jack.step("has a repr that would make it again")
def test_jack_repr(probe: Probe) -> None:
    causes = {"OneEyedJack(rank=11, suit='♠')": "repr-has-rank"}
    probe.agrees("repr(OneEyedJack({}))", "♠♡", causes | {"OneEyedJack(suit=♠)": "repr-quotes"})


data_face = Exercise("DataFaceCard", like=face, names={"Card": "DataCard"})
data_ace = Exercise("DataAceCard", like=ace, names={"Card": "DataCard", "FaceCard": "DataFaceCard"})
