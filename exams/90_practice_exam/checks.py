"""The practice exam's steps. With `--exam`, students get the basic ones and nothing else."""

import random
from itertools import product

from cardbook.authoring import Exercise, Probe

GIVEN = {"random": random}
EVERY_RANK = (1, 2, 3, 4, 5, 6, 7, 10, 11, 12)
EVERY_SUIT = ("coins", "cups", "swords", "batons")

card = Exercise("BriscaCard")


@card.step("keeps its rank and suit", basic=True)
def test_rank_and_suit(probe: Probe) -> None:
    probe.equal("BriscaCard(7, 'cups').rank", 7)
    probe.equal("BriscaCard(7, 'cups').suit", "cups")


@card.step("refuses a card that the pack lacks", points=2)
def test_refuses(probe: Probe) -> None:
    for rank, suit in product(EVERY_RANK, EVERY_SUIT):
        probe.value(f"BriscaCard({rank}, {suit!r})")
    for rank, suit in [(0, "cups"), (8, "cups"), (9, "coins"), (13, "cups"), (7, "hearts")]:
        probe.raises(f"BriscaCard({rank}, {suit!r})", ValueError)


@card.step("cannot be changed")
def test_read_only(probe: Probe) -> None:
    probe.start("card = BriscaCard(7, 'cups')")
    probe.raises("card.rank = 1", AttributeError)
    probe.raises("card.suit = 'coins'", AttributeError)


@card.step("knows its points, and prints", points=2)
def test_points_and_text(probe: Probe) -> None:
    probe.agrees("BriscaCard({}, 'cups').points", EVERY_RANK)
    probe.equal("str(BriscaCard(7, 'cups'))", "7 of cups")
    probe.equal("str(BriscaCard(1, 'swords'))", "1 of swords")


@card.step("equals the same card, in a set too", points=2)
def test_equality(probe: Probe) -> None:
    probe.start("card = BriscaCard(7, 'cups')")
    probe.equal("card == BriscaCard(7, 'cups')", True)
    for other in ("BriscaCard(6, 'cups')", "BriscaCard(7, 'coins')", "(7, 'cups')"):
        probe.equal(f"card == {other}", False)
    probe.equal("len({card, BriscaCard(7, 'cups'), BriscaCard(6, 'cups')})", 2)


figure = Exercise("Figure")


@figure.step("is a BriscaCard", basic=True)
def test_is_a_card(probe: Probe) -> None:
    probe.equal("isinstance(Figure(12, 'cups'), BriscaCard)", True)
    probe.equal("Figure(12, 'cups').rank", 12)


@figure.step("refuses what is no figure", points=2)
def test_figures_only(probe: Probe) -> None:
    for arguments in ("1, 'cups'", "7, 'cups'", "13, 'cups'", "12, 'hearts'"):
        probe.raises(f"Figure({arguments})", ValueError)


@figure.step("prints its title, and keeps its points", points=2)
def test_title(probe: Probe) -> None:
    probe.agrees("str(Figure({}))", [(10, "coins"), (11, "cups"), (12, "swords")])
    probe.agrees("Figure({}, 'cups').points", [10, 11, 12])


factory = Exercise("brisca_card")


@factory.step("makes a plain card", basic=True)
def test_plain(probe: Probe) -> None:
    probe.equal("type(brisca_card(7, 'cups')) is BriscaCard", True)


@factory.step("picks the class for every rank", points=2)
def test_every_rank(probe: Probe) -> None:
    for rank, suit in zip(EVERY_RANK, EVERY_SUIT * 3, strict=False):
        probe.start(f"card = brisca_card({rank}, {suit!r})")
        probe.equal("type(card).__name__", "Figure" if rank >= 10 else "BriscaCard")
        probe.equal("card.rank, card.suit", (rank, suit))
    probe.raises("brisca_card(8, 'cups')", ValueError)


trick = Exercise("takes_trick")


@trick.step("gives a trick to the stronger of two low cards", basic=True)
def test_low_cards(probe: Probe) -> None:
    lines = "takes_trick(BriscaCard({a}, 'cups'), BriscaCard({b}, 'cups'), 'coins').rank"
    probe.agrees(lines, [{"a": 4, "b": 6}, {"a": 7, "b": 5}])


@trick.step("knows the order of the ranks", points=2)
def test_order(probe: Probe) -> None:
    lines = "takes_trick(BriscaCard({a}, {suit}), BriscaCard({b}, {suit}), 'coins').rank"
    pairs = product(EVERY_RANK, EVERY_RANK, ("cups", "coins"))
    probe.agrees(lines, [{"a": a, "b": b, "suit": suit} for a, b, suit in pairs if a != b])


@trick.step("gives two suits to a trump, or else to the lead", points=2)
def test_suits(probe: Probe) -> None:
    lines = "takes_trick(BriscaCard({a}, {led}), BriscaCard({b}, {reply}), {trumps}).suit"
    cases = product([(1, 2), (2, 1)], EVERY_SUIT[:3], EVERY_SUIT[:3], EVERY_SUIT[:2])
    inputs = [
        {"a": a, "b": b, "led": led, "reply": reply, "trumps": trumps}
        for (a, b), led, reply, trumps in cases
        if led != reply
    ]
    probe.agrees(lines, inputs)


stock = Exercise("BriscaStock")


@stock.step("has 40 cards, and draws three", basic=True)
def test_size(probe: Probe) -> None:
    probe.start("stock = BriscaStock(random.Random(1))")
    probe.equal("len(stock)", 40)
    probe.equal("len(stock.draw(3))", 3)


@stock.step("has every card once, each of its own class", points=2)
def test_contents(probe: Probe) -> None:
    probe.start("stock = BriscaStock(random.Random(1))")
    probe.equal("sorted((c.rank, c.suit) for c in stock)", sorted(product(EVERY_RANK, EVERY_SUIT)))
    probe.equal("sum(isinstance(c, Figure) for c in stock)", 12)
    probe.equal("len(stock)", 40)


@stock.step("shuffles with the generator that it is given", points=2)
def test_shuffle(probe: Probe) -> None:
    probe.start("def order(seed): return [str(c) for c in BriscaStock(random.Random(seed))]")
    probe.equal("order(1) == order(1)", True)
    probe.equal("order(1) == order(2)", False)


@stock.step("draws from the top, and refuses what it cannot", points=2)
def test_draw(probe: Probe) -> None:
    probe.start("stock = BriscaStock(random.Random(1))\nbefore = list(stock)")
    probe.equal("stock.draw(1) + stock.draw(3) == before[:4]", True)
    for count in (0, -1, 37):
        probe.raises(f"stock.draw({count})", ValueError)
    probe.equal("len(stock)", 36)
    probe.equal("stock.draw(36) == before[4:]", True)


@stock.step("names trumps by its bottom card, to the end", points=2)
def test_trumps(probe: Probe) -> None:
    for seed in range(8):
        probe.start(f"stock = BriscaStock(random.Random({seed}))\nbottom = list(stock)[-1]")
        probe.equal("stock.trumps == bottom.suit", True)
        probe.run("stock.draw(40)")
        probe.equal("stock.trumps == bottom.suit", True)
