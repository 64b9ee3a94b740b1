"""Chapters 14 and 15 give working code, and then ask for changes to it in two rounds."""

import pytest

from cardbook.proving.verify import judge_of
from cardbook.testing import failing_tests
from support import BOOK

# The first request, made as the lesson asks: directly, with nothing tidied.
DIRECT = {
    "14.hearts_report": [
        ("n += 13\n", 'n += 13\n            n -= 10 * (str(c) == " J♢")\n'),
        ("x += 13\n", 'x += 13\n        x -= 10 * (" J♢" in map(str, cards))\n'),
        ("t += 13 if", 't += -10 if str(c) == " J♢" else 13 if'),
    ],
    "14.knockout": [
        ("lives, wins", "lives, shields, wins"),
        ("del wins[seat]", "del wins[seat], shields[seat]"),
        ("wins.pop(0))", "wins.pop(0))\n        shields.append(shields.pop(0))"),
        (
            "len(names)):\n        if d",
            "len(names)):\n        shields[seat] += dealt[seat].rank == 13\n        if d",
        ),
        ("lives[seat] -= 1", "(shields if shields[seat] else lives)[seat] -= 1"),
        ("wins = [0] * len(names)", "wins, shields = [0] * len(names), [0] * len(names)"),
    ],
    "14.side_bet": [
        ('"pair"):', '"pair", "sevens"):'),
        ('return "Over 13"', 'return "Lucky Sevens" if kind == "sevens" else "Over 13"'),
        ('"red" else 50', '"red" else 10 if kind == "sevens" else 50'),
        ("return a.suit", 'return 7 in (a.rank, b.rank) if kind == "sevens" else a.suit'),
        ("return 20", 'return (50 if a == b else 4) if kind == "sevens" else 20'),
    ],
    "15.Gambler": [
        ("self.name = name", "self.name, self.second = name, None"),
        ("self, card)", "self, card, hand=0)"),
        ("self.add(card)", "(self.second if hand else self).add(card)"),
        ("[self.value()]", "[self.value()] + ([self.second.value()] if self.second else [])"),
        (
            "self.cards = []",
            """self.cards, self.second = [], None

    def split(self):
        if self.second or len(self) != 2 or self.cards[0] != self.cards[1]:
            raise ValueError("no split")
        self.second = blackjack.Hand(self.cards.pop())""",
        ),
    ],
    "15.RedDog": [
        (
            "def balance(self):",
            """def would_gain(self, cards, bet):
        pretend = RedDog(cards, bet)
        pretend.play(bet)
        return pretend.chips - bet

    def balance(self):""",
        )
    ],
}
TESTS = {
    "14.hearts_report": "TestHearts",
    "14.knockout": "TestKnockout",
    "14.side_bet": "TestSideBet",
    "14.trick_winner": "TestTrick",
    "15.Gambler": "TestGambler",
    "15.RedDog": "TestRedDog",
    "15.beggar": "TestBeggar",
}
WORKING = [key for key in TESTS if key != "15.beggar"]


def exercise(key):
    number, name = key.split(".")
    chapter = BOOK.chapter(int(number))
    return chapter, name, chapter.lesson.stubs[name].cell.source.partition("\nrun_tests")[0]


def failing(key, code):
    """Which of the lesson's own tests fail on this code."""
    lesson, namespace = exercise(key)[0].lesson, {"__name__": "lesson"}
    tests = next(cell.source for cell in lesson.code if f"class {TESTS[key]}(" in cell.source)
    for source in [*(statement.source for statement in lesson.imports), tests, code]:
        exec(source, namespace)
    return failing_tests(namespace[TESTS[key]])


@pytest.mark.parametrize("key", WORKING)
def test_the_given_code_is_green_and_a_change_of_shape_alone_earns_nothing(key):
    chapter, name, given = exercise(key)
    assert failing(key, given) == []
    result = judge_of(BOOK, chapter, given.replace(":\n    ", ":\n    pass\n    ", 1)).verdict(name)
    assert (result.status, result.steps[0].passed, result.points) == ("failed", True, 0)


@pytest.mark.parametrize("key", DIRECT)
def test_the_first_request_made_directly_earns_the_first_part_and_no_more(key):
    chapter, name, code = exercise(key)
    for old, new in DIRECT[key]:
        assert old in code
        code = code.replace(old, new)
    passed = [step.passed for step in judge_of(BOOK, chapter, code).verdict(name).steps]
    assert passed == [step.part == 1 for step in chapter.exercises[name].steps]


@pytest.mark.parametrize("key", TESTS)
def test_the_lessons_tests_are_still_green_after_the_last_request(key):
    chapter, name, _ = exercise(key)
    assert failing(key, chapter.answer(name)) == []
