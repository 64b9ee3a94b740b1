"""A slip is found wherever it stands: in a `case`, an `except`, a setter or an iterator."""

import pytest

from benchmarks.explaining import checker_for
from cardbook.explaining.meters import EACH, Exhausted, Ticker, with_small_numbers

DIAL = """class Dial:
    def __init__(self, level):
        self.level = level

    @property
    def level(self):
        return self._level

    @level.setter
    def level(self, new):
        if not isinstance(new, int):
            raise TypeError("not a whole number")
        if new > 9:
            raise ValueError("too high")
        self._level = new

    def word(self):
        match self._level:
            case 0:
                return "off"
            case 1 | 2:
                return "low"
            case n if n < 7:
                return "warm"
            case _:
                return "hot"

    def state(self, is_shut):
        match self._level > 0, is_shut:
            case _, True:
                return "shut"
            case True, _:
                return "on"
        return "idle"

    def label(self, labels):
        try:
            return labels[self._level]
        except IndexError:
            return "?"

    def power(self, base):
        return base ** self._level

    def spread(self, marks):
        below = [mark for mark in marks if mark < self._level]
        if below:
            return max(below) - min(below)
        return -1

    def mean(self, marks):
        halves = [mark / 2 for mark in marks]
        total = sum(halves)
        return total - max(halves)

    def accepts(self, code):
        return len(code) == 2 and code.isdigit()

    def turn(self, by):
        if by > 0:
            self._level += 1
        elif by < 0:
            self._level -= 1
        else:
            self._level = 0
"""
CASES = [f"Dial({n}).word()" for n in range(9)] + ["Dial(2.5)", "Dial(10)", "Dial(9).level"]
CASES += [f"Dial({n}).state({shut})" for n in (0, 1) for shut in (False, True)]
CASES += ["Dial(1).label('ab')", "Dial(3).label('ab')", "Dial(3).power(5)", "Dial(2).power(7)"]
CASES += ["Dial(5).spread([1, 4, 8])", "Dial(1).spread([3])", "Dial(1).mean([2, 4, 8])"]
CASES += [f"Dial(1).accepts({code!r})" for code in ("12", "1a", "123")]
CASES += [f"dial = Dial(4)\ndial.turn({by})\ndial.level" for by in (1, 0, -1)]
SHUT = '            case _, True:\n                return "shut"\n'
ON = '            case True, _:\n                return "on"\n'
BELOW = "[mark for mark in marks if mark < self._level]"


@pytest.fixture(params=[False, True], ids=["with the reference", "in a student's copy"])
def judged(request, tmp_path):
    def check(old, new):
        task = {"name": "Dial", "given": "", "reference": DIAL, "cases": [[c, ""] for c in CASES]}
        checker = checker_for(task, tmp_path, handout=request.param)
        assert DIAL.count(old) == 1
        return checker.check(checker.book.chapter(20), "Dial", DIAL.replace(old, new))[0]

    return check


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("n < 7", "n <= 7", "case n if n <= 7:", "boundary"),
        ("1 | 2", "1", "case 1:", "wrong-pattern"),
        ("1 | 2", "1, 2", "case 1, 2:", "sequence-for-either"),
        (SHUT + ON, ON + SHUT, "case True, _:", "arm-in-the-way"),
        ("except IndexError", "except KeyError", "except KeyError:", "wrong-name"),
        ("new > 9", "new >= 9", "if new >= 9:", "boundary"),
        ("base **", "base ^", "return base ^ self._level", "xor-for-power"),
        ("base **", "base *", "return base * self._level", "wrong-arithmetic"),
        (BELOW, f"({BELOW[1:-1]})", f"below = ({BELOW[1:-1]})", "iterator-as-test"),
        (
            "[mark / 2 for mark in marks]",
            "map(lambda mark: mark / 2, marks)",
            None,
            "iterator-used-up",
        ),
        ("isdigit()", "isdigit", "return len(code) == 2 and code.isdigit", "not-called"),
        ("elif by", "if by", "if by < 0:", "both-branches"),
    ],
)
def test_the_slip_is_named_at_its_line_and_mended(judged, old, new, line, cause):
    result = judged(old, new)
    assert (line or f"halves = {new}") in result.lines
    assert result.failures[0].cause == cause
    assert result.mended


def test_an_error_that_the_answer_itself_catches(judged):
    refusal = 'if new > 9:\n            raise ValueError("too high")'
    caught = "\n        ".join(
        ["try:", f"    {refusal}".replace("\n", "\n    "), "except ValueError:", "    print('no')"]
    )
    result = judged(refusal, caught)
    assert result.failures[0].cause == "swallowed" and "except ValueError:" in result.lines


def test_an_inner_function_that_lacks_nonlocal(judged):
    lines = [
        "total = 0",
        "def add(half):",
        "    total += half",
        "for half in halves:",
        "    add(half)",
    ]
    result = judged("total = sum(halves)", "\n        ".join(lines))
    assert result.failures[0].cause == "needs-nonlocal" and "nonlocal total" in result.mended


def test_a_setter_is_not_taken_for_its_getter(judged):
    result = judged('        if new > 9:\n            raise ValueError("too high")\n', "")
    assert "return self._level" not in result.lines
    assert result.failures[0].cause in ("missing-refusal", "not-refused")


def test_a_case_is_quoted_with_the_value_that_it_was_matched_with(judged):
    assert "self._level was 7" in judged("n < 7", "n <= 7").failures[0].quotes[0].values


def test_a_vast_power_is_stopped_in_a_trial():
    code, names = with_small_numbers("base ** 3 ** n"), {EACH: Ticker(), "base": 2}
    assert eval(code, names | {"n": 2}) == 512
    assert eval(code, names | {"base": 0.5, "n": 1}) == 0.125
    with pytest.raises(Exhausted):
        eval(code, names | {"n": 30})


@pytest.mark.parametrize("code", ["lambda **given: f(1, **given)", "n **= 2", "'a ** b'"])
def test_other_stars_are_left_alone(code):
    assert with_small_numbers(code) == code
