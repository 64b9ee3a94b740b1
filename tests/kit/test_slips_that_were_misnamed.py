"""Answers for which a lucky mend or a vague cause lies nearer than the true one.

All are model-written.
"""

import pytest

from cardbook.advising import advised
from cardbook.explaining.quoting import quote
from cardbook.explaining.surveys import Survey
from cardbook.explaining.trials import workshop_for
from cardbook.proving.verify import judge_of
from mistakes import in_a_task, judged
from support import BOOK, answer, edited

ROBOTS = """class Level:
    amount = 10

    def update(self, gain):
        pass

class Doubler(Level):
    def update(self, gain):
        if gain:
            self.amount = 10 if gain > 0 else 2 * self.amount

class Climber(Level):
    def update(self, gain):
        if gain:
            self.amount = max(10, self.amount - 5) if gain > 0 else self.amount + 5

PLAYS = {
    "careful": lambda hand: hand.value() < 12,
    "dealer": lambda hand: hand.value() < 17,
    "bold": lambda hand: hand.value() < 17 or hand.hard() <= 8,
}
BETTORS = {"flat": Level(), "doubling": Doubler(), "climbing": Climber()}

class Automaton:
    def __init__(self, play, bettor):
        self.hits, self.bettor = play, bettor

    def bet(self):
        return self.bettor.amount

    def settled(self, gain):
        self.bettor.update(gain)

def robot_from_parts(playing, betting):
    return Automaton(PLAYS[playing], BETTORS[betting])
"""
MELD = """def is_meld(cards, *, going_out=False):
    wilds = [c for c in cards if isinstance(c, Joker)]
    rest = [c for c in cards if c not in wilds]
    if len(cards) < 3 or len(rest) < 2 or len(wilds) > 3 or len({c.rank for c in rest}) > 1:
        return False
    return rest[0].rank != 3 or going_out and all(c.safe_discard() for c in cards)
"""
HEARTS = """def penalty(cards):
    points = 0
    for card in cards:
        if card.suit == "♡":
            points += 1
        elif (card.rank, card.suit) == (12, "♠"):
            points += 13
        elif (card.rank, card.suit) == (11, "♢"):
            points -= 10
    if Card(10, "♣") in cards:
        points *= 2
    return points

def hearts_report(taken):
    scores = {who: penalty(cards) for who, cards in taken.items()}
    lines = [f"{who}: {score}" for who, score in scores.items()]
    return [*lines, f"{min(scores, key=scores.get)} wins", f"{sum(scores.values())} in all"]
"""
IMAGE = """def card_image(rank, suit):
    start = 0x1F0A0 + 16 * "♠♡♢♣".index(suit)
    if rank in (12, 13):
        return chr(start + rank + 1)
    return chr(start + rank)"""
TILL = """class Till:
    def __init__(self, *prices):
        self.prices = list(prices)
        self.total = sum(prices)
        self.voids = 0

    def ring(self, price):
        self.prices.append(price)
        self.total = sum(self.prices)
        return self

    def void(self):
        self.voids += 1
        return self

    def state(self):
        return self.total, self.voids, len(self.prices)

    def clear(self):
        self.prices, self.total = [], 0
        self.voids = 0
        return self"""
TILLS = ["Till(1, 2).ring(4).state()", "Till(3).void().clear().ring(5).state()"]


def first(result):
    return result.failures[0].cause


def test_a_table_of_objects_that_are_handed_out_is_quoted():
    result = judged(15, "robot_from_parts", ROBOTS)
    assert first(result) == "one-for-all" and result.lines[0].startswith("BETTORS = ")


def test_a_change_is_tried_on_the_cards_that_the_step_itself_makes():
    """They are of the student's classes, and the chapter's `pick` makes the reference's."""
    earlier = "".join(f"{answer(name, 12)}\n\n" for name in ("Wild", "Joker", "Deuce", "Trey"))
    result = judged(12, "is_meld", earlier + MELD)
    assert result.mended == MELD.replace("Joker", "Wild").rstrip()


def test_a_rule_is_not_switched_off_by_moving_it_into_a_branch():
    result = judged(14, "hearts_report", HEARTS)
    assert result.lines == ('if Card(10, "♣") in cards:',) and not result.improved


def test_a_constant_is_never_made_the_target_of_a_mend(tmp_path):
    right = (
        "class Pot:\n    Most = 5\n\n    def twice(self, n):\n        m = 2 * n\n        return m"
    )
    cap = "if m > self.Most:\n            m = self.Most\n        return m"
    wrong = right.replace("return m", cap)
    result = in_a_task(tmp_path, "Pot", right, ["Pot().twice(4)"], wrong, handout=True)
    assert result.mended and "self.Most =" not in result.mended


def test_a_second_answer_is_not_put_in_front_of_the_students():
    code = "def riffle(cards):\n    h = len(cards) // 2\n    left, mixed = cards[:h], []\n"
    code += "    right = cards[h + 1:]\n    for x, y in zip(left, right):\n"
    code += "        mixed.append(x)\n        mixed.append(y)\n    return mixed"
    assert judged(4, "riffle", code).improved == code.replace("h + 1:", "h:")


@pytest.mark.parametrize(
    ("old", "new", "cause", "mend"),
    [
        ("16 *", "10 *", "not-hexadecimal", "0x10 *"),
        ("(12, 13)", "(11, 12, 13)", "wrong-items", "(12, 13)"),
    ],
)
def test_a_number_is_mended_as_its_writer_would(old, new, cause, mend):
    result = judged(1, "card_image", IMAGE.replace(old, new))
    assert (first(result), result.mended) == (cause, IMAGE.replace(old, mend))


def test_a_total_that_only_the_constructor_works_out_is_mended_with_no_reference(tmp_path):
    wrong = TILL.replace("        self.total = sum(self.prices)\n", "")
    result = in_a_task(tmp_path, "Till", TILL, TILLS, wrong, handout=True)
    assert (first(result), result.mended) == ("missing-update", TILL)


def test_a_method_that_starts_again_may_have_forgotten_an_attribute(tmp_path):
    right = TILL.replace("self.voids = 0", "self.voids = 0\n        self.open = True")
    right = right.replace("def ring", "def shut(self):\n        self.open = False\n\n    def ring")
    head, _, tail = right.rpartition("        self.voids = 0\n")
    result = in_a_task(tmp_path, "Till", right, TILLS, head + tail, handout=True)
    assert first(result) == "never-reset" and result.mended.count("self.voids = 0") == 2


@pytest.mark.parametrize(
    ("right", "old", "new", "calls", "cause"),
    [
        (
            "def f(xs):\n    at = None\n    for i, x in enumerate(xs):\n        if x < 0:\n"
            "            at = i\n    if at is None:\n        return 'none'\n    return at",
            "at is None",
            "not at",
            ["f([1, -1])", "f([1])", "f([-1, 1])"],
            "not-for-none",
        ),
        (
            "def f(xs, n):\n    taken = []\n    for i in range(n):\n"
            "        taken.append(xs.pop(0))\n    return taken",
            "pop(0)",
            "pop(i)",
            ["f([1, 2, 3, 4], 2)", "f([5, 1, 3, 2, 7, 6], 3)"],
            "shorter-while-looping",
        ),
        (
            "def f(xs):\n    if len(xs) < 2:\n        yield from xs\n        return\n"
            "    yield from xs[1:]",
            "yield from xs\n        return",
            "return xs",
            ["list(f([1, 2]))", "list(f([1]))"],
            "return-in-generator",
        ),
        ("def f(x):\n    y = x + 1\n    return [y]", "+ 1", "+ 1,", ["f(1)"], "stray-comma"),
        (
            "def f(xs):\n    return all(x > 0 for x in xs)",
            "all(",
            "any(",
            ["f([1, -1])", "f([1])"],
            "any-for-all",
        ),
        (
            "def f(xs, ys):\n    xs.extend(ys)\n    return xs",
            "extend",
            "append",
            ["f([1], [2, 3])"],
            "adds-as-one",
        ),
        (
            "def f(a, b):\n    return a.real - b.real",
            "a.real - b.real",
            "a.imag - b.imag",
            ["f(3 + 1j, 1 + 7j)", "f(5j, 2 + 0j)"],
            "wrong-attribute",
        ),
    ],
)
def test_a_slip_is_named_for_what_it_does(tmp_path, right, old, new, calls, cause):
    result = in_a_task(tmp_path, "f", right, calls, right.replace(old, new))
    assert (first(result), result.mended) == (cause, right)


def test_a_default_that_raises_is_named(tmp_path):
    right = (
        "def f(text):\n    named = {'A': 1}\n    if text in named:\n        return named[text]\n"
    )
    wrong = "def f(word):\n    return {'A': 1, 'K': 13}.get(word, int(word))"
    result = in_a_task(
        tmp_path, "f", f"{right}    return int(text)", ["f('7')", "f('A')"], wrong, handout=True
    )
    assert first(result) == "default-worked-out"


def test_no_value_is_shown_from_a_call_that_the_example_leaves_out():
    """The step finds what to expect from a second, fresh hand."""
    code = edited("Hand", "list(cards)", "list(cards)\n        self.low = self.hard()", 7)
    code += "\n\n    def hard(self):\n        if not hasattr(self, 'low'):\n"
    code += "            return sum(card.hardValue for card in self.cards)\n        return self.low"
    code += "\n\n    def soft(self):\n        return self.low + 10 * (1 in [c.rank for c in self])"
    judge = judge_of(BOOK, BOOK.chapter(7), code)
    judge.mark("Hand")
    with workshop_for(examination := judge.examinations["Hand"]) as workshop:
        steps = [step for step in examination.exercise.steps if step.id == "test_totals_follow"]
        survey = Survey(workshop, workshop.original, None, steps)
        values = quote(survey, [code.count("\n") + 1]).values
    assert "self.low was 6" not in values


def test_a_list_that_has_to_be_copied_is_not_said_to_need_converting():
    grown = "one = self.cards\n        for _ in range(decks - 1):\n            self.cards += one"
    result = judged(5, "Shoe", edited("Shoe", "self.cards *= decks", grown, 5))
    assert first(result) == "not-copied"


def test_advice_is_about_the_test_for_one_of_a_family_and_not_for_a_mixin():
    code = answer("is_meld", 12).replace(
        "ranks == {3}", "all([isinstance(c, Trey) for c in naturals])"
    )
    judge = judge_of(BOOK, BOOK.chapter(12), code)
    (remark,) = advised(judge, judge.verdict("is_meld")).advice
    assert "Trey" in remark.line
