"""A student's copy has no reference to compare with, and still says what a class lacks."""

import sys

import pytest

from benchmarks.explaining import checker_for

START = """class Row:
    def __init__(self, seats):
        self._seats = list(seats)
"""
MEMBERS = {
    "len": "def __len__(self):\n        return len(self._seats)",
    "getitem": "def __getitem__(self, at):\n        return self._seats[at]",
    "contains": "def __contains__(self, seat):\n        return seat in self._seats",
    "iter": "def __iter__(self):\n        return iter(self._seats)",
    "lt": "def __lt__(self, other):\n        return self._seats < other._seats",
    "add": "def __add__(self, other):\n        return self._seats + other._seats",
}


@pytest.fixture
def failure_of(tmp_path):
    def check(call, member, written=""):
        task = {"name": "Row", "given": "", "reference": f"{START}\n    {member}\n"}
        checker = checker_for(task | {"cases": [[call, ""]]}, tmp_path, handout=True)
        result, _ = checker.check(checker.book.chapter(20), "Row", f"{START}\n    {written}\n")
        return result.failures[0]

    return check


@pytest.mark.parametrize(
    ("call", "name"),
    [
        ("len(Row('ab'))", "len"),
        ("Row('ab')[1]", "getitem"),
        ("'a' in Row('ab')", "contains"),
        ("list(Row('ab'))", "iter"),
        ("Row('ab') < Row('b')", "lt"),
        ("Row('ab') + Row('c')", "add"),
    ],
)
def test_the_special_method_that_python_looked_for_is_named(failure_of, call, name):
    failure = failure_of(call, MEMBERS[name])
    assert failure.cause == "missing-special"
    assert f"`__{name}__`, and Row has none" in failure.explanation


def test_a_special_method_that_declines_is_not_said_to_be_missing(failure_of):
    declines = "def __lt__(self, other):\n        return NotImplemented"
    assert failure_of("Row('ab') < Row('b')", MEMBERS["lt"], declines).cause != "missing-special"


def test_a_str_that_stands_where_a_repr_is_needed(failure_of):
    member = "def __repr__(self):\n        return ''.join(self._seats)"
    failure = failure_of("repr(Row('ab'))", member, member.replace("repr", "str"))
    assert failure.cause == "default-text"


def test_a_setter_under_another_name(failure_of):
    getter = "@property\n    def first(self):\n        return self._seats[0]\n\n    "
    setter = "@first.setter\n    def first(self, seat):\n        self._seats[0] = seat"
    call = "row = Row('ab')\nrow.first = 'c'\nrow.first"
    failure = failure_of(call, getter + setter, getter + setter.replace("def first", "def put"))
    assert failure.cause == "missing-setter"


def test_a_parameter_that_lacks_its_default(failure_of):
    member = "def seat(self, at=1):\n        return self._seats[at]"
    failure = failure_of("Row('ab').seat()", member, member.replace("=1", ""))
    assert failure.cause == "wrong-parameters"
    assert [quote.lines for quote in failure.quotes] == [("def seat(self, at):",)]


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("(ValueError)", "(Exception)"),
        ("(KeyError)", "(IndexError)"),
        ("(KeyError, ValueError)", "(KeyError)"),
        ("(ValueError)", ""),
    ],
)
def test_a_parent_that_a_step_asks_about(tmp_path, right, wrong):
    source = "class Full{}:\n    def __init__(self, row):\n        self.row = row\n"
    parents = right.strip("()").split(", ")
    calls = [f"isinstance(Full(3), {parents[-1]})", f"issubclass(Full, {parents[0]})"]
    task = {"name": "Full", "given": "", "reference": source.format(right)}
    checker = checker_for(task | {"cases": [[call, ""] for call in calls]}, tmp_path, handout=True)
    result, _ = checker.check(checker.book.chapter(20), "Full", source.format(wrong))
    assert (result.failures[0].cause, result.lines) == ("wrong-parents", (f"class Full{wrong}:",))
    assert result.mended.strip() == source.format(right).strip()


@pytest.mark.skipif(sys.version_info < (3, 12), reason="type parameters came with Python 3.12")
@pytest.mark.parametrize("handout", [True, False])
@pytest.mark.parametrize("wrong", ["", "(Exception)"])
def test_mending_the_parent_keeps_the_type_parameters(tmp_path, wrong, handout):
    source = "class Full{}:\n    def __init__(self, row):\n        self.row = row\n"
    task = {"name": "Full", "given": "", "reference": source.format("(KeyError)")}
    cases = [["isinstance(Full(3), KeyError)", ""]]
    checker = checker_for(task | {"cases": cases}, tmp_path, handout=handout)
    generic = "[T: (int, str), *Ts]"
    result, _ = checker.check(checker.book.chapter(20), "Full", source.format(generic + wrong))
    assert result.mended.strip() == source.format(f"{generic}(KeyError)").strip()
