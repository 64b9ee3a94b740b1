"""`probe.agrees`: an answer is compared with the reference, and the smallest failure is shown."""

import json

import pytest

from cardbook.base.errors import CardbookError
from cardbook.checking.comparisons import Comparison
from cardbook.checking.engine import names_for
from cardbook.checking.oracle import results_of
from cardbook.checking.probe import Mismatch, Probe
from cardbook.checking.values import show
from cardbook.course.chapters import Chapter
from cardbook.course.exercises import Exercise
from support import code, write

REFERENCE = """
import json
import random
import sys
from abc import ABC, abstractmethod
from collections import OrderedDict, deque
from enum import Flag
from fractions import Fraction
from types import SimpleNamespace

class Loaded(ValueError):
    pass

class Die:
    def __init__(self, top):
        if top not in range(1, 7):
            raise Loaded(top)
        self.top, self._secret = top, 1

    @property
    def flipped(self):
        return Die(7 - self.top)

    def turn(self, by):
        self.top = (self.top + by - 1) % 6 + 1

class Link:
    def __init__(self, top, rest):
        self.top, self.rest = top, rest

def chain(length, head=None):
    for n in range(length):
        head = Link(n, head)
    return head

def best(rolls, k=1):
    return sorted(rolls, reverse=True)[:k]

def dice(tops):
    return [Die(top) for top in tops]

def kinds(tops):
    return {Die(top): top for top in tops}

def tidy(rolls):
    rolls.sort()

def faces(n):
    yield from range(1, 12 // n)

def mean(rolls):
    return sum(rolls) / len(rolls), Fraction(1, len(rolls)), set(rolls), range(len(rolls))

def announce(top):
    print("rolled", top)

def roll():
    return random.randint(1, 1000)

def load(text):
    return json.loads(text)

def shares(n):
    third = 1 / n
    table = {"a": third, "b": 0}
    return SimpleNamespace(x=third, y=0), deque([third]), table.values(), table.keys(), third * 1j

def recent(keys):
    return OrderedDict.fromkeys(keys)

class Cup(list):
    @property
    def total(self):
        return sum(self)

def upto(n):
    return list(range(n))

def power(n):
    return 7**n

def packed(n):
    return bytes([n])

def stop(code):
    sys.exit(code)

class Mark(Flag):
    RED = 1; WORN = 2

class Piece(ABC):
    @abstractmethod
    def move(self): ...
"""


@pytest.fixture
def chapter(tmp_path):
    write(tmp_path / "20_dice" / "answers.py", REFERENCE)
    write(tmp_path / "20_dice" / "checks.py", "")
    write(tmp_path / "20_dice" / "20_dice.ipynb", {"cells": [code("from cardbook import check")]})
    return Chapter(write(tmp_path / "20_dice/chapter.toml", 'reference = ["answers.py"]').parent)


def probe_of(chapter, old="", new=""):
    assert old in REFERENCE
    answers = {"__name__": "student"}
    exec(REFERENCE.replace(old, new), answers)
    return Probe(Exercise("Die"), names_for(chapter, answers), {}, "", chapter)


def transcript(probe, *arguments, **options):
    with pytest.raises(Mismatch) as raised:
        probe.agrees(*arguments, **options)
    found = raised.value
    return [*probe.setup, found.call, found.gave or show(found.got), found.expected]


CALLS = [
    ("best", [[3, 1], ([4, 6, 5], 2), []]),
    ("Die({}).flipped", range(8)),
    ("die = Die({top})\ndie.turn({by})\ndie.top", [{"top": 5, "by": 3}]),
    ("Die({}).top + Die({}).top", [(1, 2)]),
    ("dice", [[1, 2]]),
    ("kinds", [[1, 2]]),
    ("tidy", [[2, 1]]),
    ("faces", [0, 3]),
    ("mean", [[1, 2, 4], []]),
    ("announce", [3]),
    ("roll()", [()]),
    ("die = Die(1)\ndie.flipped = {}", [2]),
    ("Die(1) < {}", [2]),
    ("load", ["1", "{"]),
    ("Mark({})", range(4)),
    ("Piece()", [()]),
    ("shares", [3]),
    ("recent", ["ab"]),
    ("Cup", [[1]]),
    ("power", [9000]),
    ("stop", [2]),
    ("ring = [1]\nring.append(ring)\nring", [()]),
    ("announce({})\nDie(0)", [3]),
    ("class Mine(Die): pass\nMine({})", [2]),
    ("Die(1) + {}", [2]),
    ("die = Die({})\ndie.top", range(8)),
    ("die = Die(1)\ndie.flipped = {}\ndie.top", [2]),
]


@pytest.mark.parametrize(("call", "inputs"), CALLS)
def test_a_copy_of_the_reference_agrees_even_with_its_recorded_results(chapter, call, inputs):
    probe_of(chapter).agrees(call, inputs)
    probe, recorded = probe_of(chapter), json.dumps(results_of(chapter))
    results_of(chapter).update(json.loads(recorded))
    chapter.reference.names.clear()
    probe.agrees(call, inputs)
    assert json.dumps(results_of(chapter)) == recorded


@pytest.mark.parametrize(
    ("old", "new", "call", "inputs", "expected"),
    [
        ("=True", "=False", "best", [[5, 3, 9], [1], [1, 2]], ["best([1, 2])", "[1]", "[2]"]),
        ("7 - self.top", "self.top", "Die({}).flipped", [2], ["Die(2).flipped.top", "2", "5"]),
        (
            "(top) for top in tops]",
            "(1) for _ in tops]",
            "dice",
            [[1, 2]],
            ["dice([1, 2])[1].top", "1", "2"],
        ),
        (
            "rolls.sort()",
            "sorted(rolls)",
            "tidy",
            [[2, 1]],
            ["argument = [2, 1]", "tidy(argument)", "argument", "[2, 1]", "[1, 2]"],
        ),
        (
            "= top, 1",
            "= 1, 1",
            "class Mine(Die): pass\nMine({})",
            [2],
            ["class Mine(Die): pass", "Mine(2).top", "1", "2"],
        ),
        (
            "WORN = 2",
            "NEW = 2",
            "Mark",
            [3],
            ["Mark(3)", "<Mark.RED|NEW: 3>", "<Mark.RED|WORN: 3>"],
        ),
        ("Die(7 - self.top)", "7", "Die(2).flipped", [()], ["Die(2).flipped", "7", "<Die object>"]),
        ("sum(self)", "len(self)", "Cup", [[5]], ["Cup([5]).total", "1", "5"]),
        (
            "list(range(n))",
            "[i * (i != 500) for i in range(n)]",
            "upto",
            [999],
            ["upto(999)[500]", "0", "500"],
        ),
        (
            '"rolled"',
            '"got"',
            "announce({})\n1",
            [3],
            ["announce(3)", r"the output 'got 3\n'", r"the output 'rolled 3\n'"],
        ),
        ("sys.exit(code)", "pass", "stop", [2], ["stop(2)", "no error", "SystemExit to be raised"]),
        ("range(1, 12", "range(2, 12", "faces", [4], ["list(faces(4))", "[2]", "[1, 2]"]),
        (
            "raise Loaded(top)",
            "pass",
            "Die({}).top",
            [7],
            ["Die(7).top", "7", "Loaded to be raised"],
        ),
        (
            "% 6 + 1",
            "% 6",
            "d = Die(5); d.turn({}); d.top",
            [1],
            ["d = Die(5)", "d.turn(1)", "d.top", "5", "6"],
        ),
        (
            '"rolled"',
            '"got"',
            "announce",
            [3],
            ["announce(3)", r"the output 'got 3\n'", r"the output 'rolled 3\n'"],
        ),
    ],
)
def test_the_smallest_failure_is_shown_as_lines_to_paste(chapter, old, new, call, inputs, expected):
    assert transcript(probe_of(chapter, old, new), call, inputs) == expected


@pytest.mark.parametrize(
    ("old", "new", "call", "inputs"),
    [
        ("self.top, self._secret = top, 1", "self.top, self.extra = top, 2", "Die", [3]),
        ("yield from range(1, 12 // n)", "return list(range(1, 12 // n))", "faces", [0, 3]),
        (
            "return sorted(rolls, reverse=True)",
            "rolls.sort(); return rolls[::-1]",
            "best",
            [[2, 1]],
        ),
        ("third = 1 / n", "third = 1 - (n - 1) / n", "shares", [3]),
        ("x=third, y=0", "y=0, x=third", "shares", [3]),
        ("table.keys()", "{'b': 0, 'a': 0}.keys()", "shares", [3]),
        ("bytes([n])", "bytearray([n])", "packed", [1]),
        ("OrderedDict.fromkeys", "dict.fromkeys", "recent", ["ab"]),
        ("RED = 1; WORN = 2", "WORN = 2; RED = 1", "Mark", [3]),
        ("return json.loads(text)", "raise ValueError(text)", "load", ["{"]),
        ("sum(rolls) / len(rolls)", "sum(r / len(rolls) for r in rolls)", "mean", [[1, 2, 4]]),
    ],
)
def test_what_a_brief_cannot_have_fixed_is_left_free(chapter, old, new, call, inputs):
    probe = probe_of(chapter, old, new)
    probe.agrees(call, inputs)
    assert probe.setup == []


@pytest.mark.parametrize(
    ("added", "call", "error"),
    [
        ("flipped = flipped.setter(print)", "die = Die(1)\ndie.flipped = 2", "AttributeError"),
        ("def __lt__(self, other): return False", "Die(1) < 2", "TypeError"),
    ],
)
def test_what_the_reference_refuses_on_purpose_the_answer_must_refuse(chapter, added, call, error):
    probe = probe_of(chapter, "    def turn", f"    {added}\n    def turn")
    assert transcript(probe, call)[-1] == f"{error} to be raised"


@pytest.mark.parametrize(
    ("old", "new", "call"),
    [
        ("fromkeys(keys)", "fromkeys(keys[::-1])", "recent('ab')"),
        ("7**n", "7**n + 1", "power(9000)"),
    ],
)
def test_an_order_and_a_vast_number_are_compared(chapter, old, new, call):
    *_, gave, expected = transcript(probe_of(chapter, old, new), call)
    assert gave != expected


def test_a_deques_limit_is_compared(chapter):
    _, gave, expected = transcript(probe_of(chapter, "([third])", "([third], 5)"), "shares(2)[1]")
    assert (gave, expected) == ("deque([0.5], maxlen=5)", "deque([0.5])")


def test_a_librarys_error_is_not_matched_by_any_other(chapter):
    with pytest.raises(KeyError):
        probe_of(chapter, "json.loads(text)", "{}[text]").agrees("load", ["{"])


def test_an_error_before_the_last_line_must_come_at_that_line(chapter):
    probe = probe_of(chapter, "raise Loaded(top)", "pass")
    found = transcript(probe, "first = Die(1)\ndie = Die({})\ndie.top", [7])
    assert found == ["first = Die(1)", "die = Die(7)", "no error", "Loaded to be raised"]


def test_what_is_printed_before_an_error_is_compared_too(chapter):
    call = "print('rolling') or Die({})"
    probe_of(chapter).agrees(call, [7])
    probe = probe_of(chapter)
    probe.let(print=lambda text: None)
    assert transcript(probe, call, [7])[1:] == ["the output ''", r"the output 'rolling\n'"]


def test_a_last_line_that_sets_a_variable_has_its_value_compared(chapter):
    found = transcript(probe_of(chapter, "=True", "=False"), "top = best({})", [[1, 2]])
    assert found == ["top = best([1, 2])", "top", "[1]", "[2]"]


@pytest.mark.parametrize("length", [4, 50])
def test_a_linked_list_is_compared_to_its_end(chapter, length):
    probe_of(chapter).agrees("chain", [length])
    found = transcript(probe_of(chapter, "Link(n, head)", "Link(n or 9, head)"), "chain", [length])
    assert found == [f"chain({length}){'.rest' * (length - 1)}.top", "9", "0"]


def test_a_ring_of_objects_is_not_followed_for_ever(chapter):
    call = "ring = chain(2)\nring.rest.rest = ring\nring"
    probe_of(chapter).agrees(call)
    assert len(json.dumps(results_of(chapter))) < 2000


def test_effects_hold_an_answer_to_leaving_its_argument_alone(chapter):
    probe = probe_of(
        chapter, "return sorted(rolls, reverse=True)", "rolls.sort(); return rolls[::-1]"
    )
    found = transcript(probe, "best", [([2, 1], 1)], effects=True)
    assert found == ["argument = [2, 1]", "best(argument, 1)", "argument", "[1, 2]", "[2, 1]"]


def test_each_input_starts_from_the_steps_own_setup(chapter):
    probe = probe_of(chapter, "% 6 + 1", "% 7 + 1")
    probe.start("die = Die(5)")
    assert transcript(probe, "die.turn({})\ndie.top", [1, 1, 2])[:2] == [
        "die = Die(5)",
        "die.turn(2)",
    ]


@pytest.mark.parametrize(
    ("call", "inputs", "cause"),
    [
        ("bets", [[1]], "NameError"),
        ("Die({}).tpo", [1], "AttributeError"),
        ("die = Dei({})\ndie.top", [1], "NameError"),
        ("die = Die({})\ndie.trun(1)\ndie.top", [1], "AttributeError"),
        ("best", [(1, 2, 3)], "TypeError"),
        ("best", [], "needs from 1 to 10,000 inputs"),
        ("best", iter(int, 1), "needs from 1 to 10,000 inputs"),
        ("best", [object()], "is not Python"),
        ("best({}, {})", [[1]], "does not fit the gaps"),
    ],
)
def test_an_authors_slip_is_named_and_never_counts_as_agreement(chapter, call, inputs, cause):
    with pytest.raises(CardbookError, match=cause):
        probe_of(chapter).agrees(call, inputs)


@pytest.mark.parametrize(
    ("call", "lines"),
    [
        ("a = f({})  \n\na.top", ["a = f(1)", "a.top"]),
        ("a = f({}); a.top", ["a = f(1)", "a.top"]),
        ("a = f({})\na.top\n# the first", ["a = f(1)", "a.top"]),
        ("if {}: a = 1\nelse: a = 2\na", ["if 1: a = 1\nelse: a = 2", "a"]),
        ("@f({})\n@g\ndef h(): pass\nh()", ["@f(1)\n@g\ndef h(): pass", "h()"]),
        ("for a in [{}]:\n    f(a)\na", ["for a in [1]:\n    f(a)", "a"]),
        ("a = [\n{}\n]\na", ["a = [\n1\n]", "a"]),
    ],
)
def test_a_call_is_cut_into_its_statements_however_it_is_laid_out(call, lines):
    assert Comparison.of([], call, [1]).lines(1) == lines


@pytest.mark.parametrize(
    ("call", "inputs", "line"),
    [
        ("f({'a': 1}, {})", [()], "f({'a': 1}, {})"),
        ("f({}, {})", [()], "f({}, {})"),
        ("f({})", [()], "f({})"),
        ("f({})", [(), (1, 2)], "f()"),
        ("f({3}, f'{name}')", [()], "f({3}, f'{name}')"),
        ("f({}, {3}, {given})", [{"given": {}}], "f({}, {3}, {})"),
        ("f({})", [{"a": {}}], "f({'a': {}})"),
    ],
)
def test_braces_that_are_pythons_own_are_not_taken_for_gaps(call, inputs, line):
    assert Comparison.of([], call, inputs).lines(inputs[0]) == [line]


def test_a_brief_may_ask_for_not_implemented_error(chapter):
    probe = probe_of(chapter)
    probe.run("def area(): raise NotImplementedError")
    probe.raises("area()", NotImplementedError)
    probe.agrees("area()")
    with pytest.raises(NotImplementedError):
        probe.raises("area()", RuntimeError)


def test_a_module_that_the_lines_lack_leads_to_given(chapter):
    with pytest.raises(CardbookError, match="GIVEN"):
        probe_of(chapter).agrees("random.seed({})", [1])
