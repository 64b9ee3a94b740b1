"""Slips in observers, errors and properties, checked on few cases. All are model-written."""

import pytest

from benchmarks.explaining import checker_for

SUBJECT = """class Subject:
    def __init__(self):
        self._observers = []

    def subscribe(self, fn):
        self._observers.append(fn)

    def unsubscribe(self, fn):
        self._observers.remove(fn)

    def emit(self, event):
        for fn in list(self._observers):
            fn(event)
"""
ONCE = """s, log = Subject(), []
def once(event): s.unsubscribe(once)
s.subscribe(once); s.subscribe(log.append); s.emit(1); s.emit(2); log"""
SHORT = """class Short(Exception):
    def __init__(self, item):
        super().__init__(f"{item} is short")
"""
TEMP = """class Temp:
    def __init__(self, degrees):
        self.degrees = degrees

    @property
    def degrees(self):
        return self._degrees

    @degrees.setter
    def degrees(self, value):
        self._degrees = max(value, -273)
"""
UNIQUE = """def unique(xs):
    seen = []
    for x in xs:
        if x not in seen:
            seen.append(x)
    return seen
"""
PRICE = """def price(text):
    try:
        return Decimal(text)
    except InvalidOperation:
        raise InvalidOperation(text)
"""
POPPING = """for i in range(len(xs)):
        if not xs[i]:
            xs.pop(i)
    return xs"""
DROPPING = """n = 0
    s.lower()
    for c in s:
        if c in 'aeiou':
            n + 1
    return n"""
SIZES = """def sizes(n):
    out = []
    for size in (7, 5, 2):
        out.append(n * size)
    return out
"""
TASKS = {
    "Subject": (SUBJECT, [ONCE]),
    "Short": (SHORT, ["str(Short('tea'))"]),
    "Temp": (TEMP, ["Temp(0)", "t = Temp(0)\nt.degrees = -300\nt.degrees"]),
    "unique": (UNIQUE, ["unique([1])", "unique([3, 2, 3])"]),
    "mean": ("def mean(xs):\n    return sum(xs) / len(xs)", ["xs = [3, 1]\nmean(xs), xs"]),
    "counts": ("def counts(xs):\n    return dict.fromkeys(xs, 1)", ["counts('ab')"]),
    "keep": ("def keep(xs):\n    return [x for x in xs if x]", ["keep([0, 0, 1])"]),
    "vowels": (
        "def vowels(s):\n    return sum(c in 'aeiou' for c in s.lower())",
        [f"vowels({word!r})" for word in ("", "b", "Ae", "banana")],
    ),
    "sizes": (SIZES, ["sizes(2)", "sizes(3)"]),
    "price": (PRICE, ["price('1')", "price('x')"]),
}


@pytest.mark.parametrize("handout", [False, True], ids=["with the reference", "in a handout"])
@pytest.mark.parametrize(
    ("name", "old", "new", "cause", "mend"),
    [
        ("Subject", "list(self._observers)", "self._observers", "changed-while-looping", "list("),
        ("Subject", "fn(event)", "return fn(event)", "one-pass-only", "  fn(event)"),
        ("Short", "(Exception)", "", "no-parent", ""),
        ("Temp", "def degrees(self, v", "def set_degrees(self, v", "setter-misnamed", ""),
        ("unique", "(xs):\n    seen = []", "(xs, seen=[]):", "shared-default", ""),
        ("mean", "    return", "    xs.sort()\n    return", "extra-statement", ":\n    return"),
        ("keep", "return [x for x in xs if x]", POPPING, "shorter-while-looping", ""),
        ("price", "raise InvalidOperation", "raise ValueError", "wrong-error", "raise Invalid"),
    ],
)
def test_the_slip_is_named(tmp_path, handout, name, old, new, cause, mend):
    result = judged(tmp_path, handout, name, old, new)
    assert result.failures[0].cause == cause
    assert mend in (result.mended or "")


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("counts", "1)", "1).items()"),
        ("vowels", "return sum(c in 'aeiou' for c in s.lower())", DROPPING),
    ],
)
def test_a_call_that_gave_a_value_is_not_said_to_give_none(tmp_path, name, old, new):
    explanation = judged(tmp_path, False, name, old, new).failures[0].explanation
    assert explanation and "None" not in explanation


@pytest.mark.parametrize(
    ("items", "cause"), [("range(7, 3, -2)", "items-left-out"), ("range(1, 4)", "value-differs")]
)
def test_what_a_loop_goes_over_is_not_said_to_be_of_the_wrong_type(tmp_path, items, cause):
    assert judged(tmp_path, False, "sizes", "(7, 5, 2)", items).failures[0].cause == cause


def judged(folder, handout, name, old, new):
    reference, cases = TASKS[name]
    assert old in reference
    given, cases = "from decimal import Decimal, InvalidOperation", [[c, ""] for c in cases]
    task = {"name": name, "given": given, "reference": reference, "cases": cases}
    checker = checker_for(task, folder, handout=handout)
    return checker.check(checker.book.chapter(20), name, reference.replace(old, new))[0]
