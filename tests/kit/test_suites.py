"""Running live tests with pytest, under planted bugs."""

import linecache
import os
import random
import subprocess
import sys
import unittest
from concurrent.futures import ThreadPoolExecutor

import pytest

from cardbook.base.errors import CardbookError
from cardbook.checking.private import run_private
from cardbook.checking.suites import Bug, Patch, outcomes_of, planted, try_bugs
from cardbook.proving.verify import judge_of
from cardbook.running.deadline import Stopped, TimedOut, deadline
from cardbook.running.guard import Guard, Limits
from cardbook.testing import failing_tests, run_tests
from support import BOOK, answer


class Lamp:
    def watts(self):
        return 40

    def color(self):
        return "white"


class DeskLamp(Lamp):
    pass


DIM = Bug("dim", Patch(Lamp, "watts", lambda real: lambda lamp: real(lamp) - 1))
RED = Bug("red", Patch(DeskLamp, "color", lambda real: lambda lamp: "red"))


def defined(source, name="test_it"):
    """What a cell with this source defines."""
    names = {"__name__": "cell", "pytest": pytest, "unittest": unittest, "random": random}
    names |= {"Lamp": DeskLamp, "Stopped": Stopped}
    file = f"<cell {hash(source)}>"
    linecache.cache[file] = (len(source), None, source.splitlines(keepends=True), file)
    exec(compile(source, file, "exec"), names)
    return names[name]


def case(body):
    return defined(f"class Case(unittest.TestCase):\n  def test_it(self):\n    {body}", "Case")


def states(*tests):
    return [outcome.state for outcome in outcomes_of(*tests)]


def test_only_the_bugs_that_fail_a_test_are_caught():
    trial = try_bugs(defined("def test_it(): assert Lamp().watts() == 40"), [DIM, RED])
    assert (trial.caught, trial.passed, trial.failure) == ({DIM}, {"test_it"}, None)


def test_a_test_that_fails_on_correct_code_catches_nothing():
    trial = try_bugs(defined("def test_it(): raise KeyError('k')"), [DIM])
    assert not trial.caught
    assert (trial.failure.name, trial.failure.problem) == ("test_it", "KeyError: 'k'")


def test_a_test_that_passes_only_once_catches_nothing():
    trial = try_bugs(defined("left = [1]\ndef test_it(): left.pop()"), [DIM])
    assert not trial.caught and not trial.repeatable


@pytest.mark.parametrize("mark", ["skip", "xfail", "parametrize('n', [])"])
def test_skipped_tests_catch_nothing(mark):
    test = defined(f"@pytest.mark.{mark}\ndef test_it(*, n): assert Lamp().watts() == 40")
    trial = try_bugs(test, [DIM])
    assert not trial.caught and not trial.passed and not trial.failure


def test_skipping_under_a_bug_does_not_catch_it():
    test = defined("def test_it():\n  if Lamp().watts() != 40: pytest.skip()")
    assert not try_bugs(test, [DIM]).caught


def test_a_failure_in_a_subtest_counts():
    test = case("with self.subTest(): self.assertEqual(Lamp().watts(), 40)")
    assert try_bugs(test, [DIM, RED]).caught == {DIM}


def test_fixtures_are_found_beside_the_test_and_made_again_for_each_bug():
    source = """
@pytest.fixture(scope="session")
def watts(): return Lamp().watts()
def test_other(): assert False
def test_it(watts, monkeypatch, capsys):
    monkeypatch.setattr(Lamp, "color", None)
    print(watts)
    assert capsys.readouterr().out == "40\\n"
"""
    assert try_bugs(defined(source), [RED, DIM]).caught == {DIM}
    assert DeskLamp().color() == "white"


def test_a_changed_fixture_is_not_judged_on_the_old_one():
    test = defined("@pytest.fixture\ndef n(): return 1\ndef test_it(n): assert n == 1")
    assert states(test) == ["passed"]
    exec("@pytest.fixture\ndef n(): return 2", test.__globals__)
    assert states(test) == ["failed"]


def test_cases_from_a_generator_last():
    test = defined("@pytest.mark.parametrize('n', iter([1, 2]))\ndef test_it(n): pass")
    assert states(test) == states(test) == ["passed", "passed"]


def test_unseeded_chance_is_the_same_every_time():
    test = defined("seen = []\ndef test_it(): seen.append(random.Random().random())")
    try_bugs(test, [DIM])
    assert len(set(test.__globals__["seen"])) == 1
    assert random.Random().random() != random.Random().random()


def test_patches_are_undone_after_an_error():
    before = dict(vars(Lamp)), dict(vars(DeskLamp))
    with pytest.raises(KeyError), planted(DIM), planted(RED):
        raise KeyError
    assert (dict(vars(Lamp)), dict(vars(DeskLamp))) == before


LOOP = "while Lamp().watts() != 40: pass"


@pytest.mark.parametrize("test", [defined(f"def test_it():\n  {LOOP}"), case(LOOP)], ids=["f", "c"])
def test_a_bug_under_which_the_tests_never_end_is_caught(test):
    assert try_bugs(test, [DIM, RED]).caught == {DIM}
    with ThreadPoolExecutor() as pool:  # with no alarms, as in a browser
        assert pool.submit(try_bugs, test, [DIM, RED]).result().caught == {DIM}


@pytest.mark.parametrize(
    "test", [defined("def test_it():\n  while True: 0"), case("while True: 0")], ids=["f", "c"]
)
def test_the_deadline_of_the_step_gets_through(test):
    with pytest.raises(TimedOut), deadline(0.3):
        try_bugs(test, [DIM])


@pytest.mark.parametrize("error", [Stopped, KeyboardInterrupt])
def test_being_stopped_under_a_bug_undoes_it(error):
    with pytest.raises(error):
        try_bugs(case(f"if Lamp().watts() != 40: raise {error.__name__}"), [DIM])
    assert Lamp().watts() == 40


@pytest.mark.parametrize("line", ["pytest.exit('bye')", "raise SystemExit"])
def test_leaving_is_a_failure(line):
    assert states(defined(f"def test_it(): {line}")) == ["failed"]


def test_the_surroundings_are_neither_read_nor_changed(tmp_path, monkeypatch):
    (tmp_path / "conftest.py").write_text("raise SystemExit", encoding="utf-8")
    (tmp_path / "pytest.ini").write_text("[pytest]\naddopts = --nonsense", encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTEST_ADDOPTS", "--nonsense")
    monkeypatch.setenv("PYTEST_PLUGINS", "nonsense")
    before = dict(os.environ), list(sys.path)
    assert states(case("pass")) == ["passed"]
    assert (dict(os.environ), sys.path) == before
    assert sorted(path.name for path in tmp_path.iterdir()) == ["conftest.py", "pytest.ini"]


def test_pytest_is_imported_only_when_needed():
    code = "import sys, cardbook.testing; sys.exit('pytest' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_run_tests_shows_each_outcome(capsys):
    def test_wrong():
        assert_equal = unittest.TestCase().assertEqual
        assert_equal(1, 2)

    run_tests(test_wrong, defined("def test_it(lamp): pass"), case("self.skipTest('later')"))
    assert capsys.readouterr().out.splitlines() == [
        "✗ test_wrong",
        "    assert_equal(1, 2)",
        "    AssertionError: 1 != 2",
        "✗ test_it",
        "    fixture 'lamp' not found",
        "· Case::test_it",
        "2 failed, 1 skipped",
    ]


def test_a_name_in_quotes_is_refused():
    with pytest.raises(CardbookError, match="no quotes"):
        failing_tests("test_it")


@pytest.mark.parametrize(
    ("body", "problem"),
    [
        ("assert Lamp().watts() == 60", "assert 40 == 60"),
        ("assert Lamp().color() in ('red',), 'odd'", "odd (assert 'white' in ('red',))"),
        ("assert not Lamp().watts()", "assert not 40"),
        ("ones = iter([1, 2]); assert next(ones) == 2", "assert 1 == 2"),
        ("for n in (1, 0): assert 0 < n < n + 1 or n", "assert 0 < 0 < ... or 0"),
        ("assert 1 == 1; raise AssertionError('plain')", "plain"),
    ],
)
def test_a_failed_assert_shows_the_values_that_it_saw(body, problem):
    function = defined(f"def test_it():\n  {body}")
    method = defined(f"class TestIt:\n def test_it(self):\n  {body}", "TestIt")
    code = function.__code__
    for test in (function, method):
        assert outcomes_of(test)[0].problem == f"AssertionError: {problem}"
    assert function.__code__ is code


def test_a_test_whose_text_has_changed_is_run_as_it_is():
    test = defined("def test_it(): assert 1 + 1 == 3")
    linecache.cache[test.__code__.co_filename][2][:] = ["def test_it(): assert 1 + 1 == 2"]
    assert states(test) == ["failed"]


PRIVATE = """
import unittest, warnings
import pytest

def setup_module():
    global READY
    READY = True

@pytest.mark.parametrize("value", [5, 25])
def test_worth(Chip, value, tmp_path, tmpdir, recwarn):
    warnings.warn("heard")
    assert READY and len(recwarn) == 1 and Chip("red", value).worth(2) == 10

def test_endless():
    while True: pass

class TestOld(unittest.TestCase):
    def test_endless(self):
        while True: pass

    def test_file(self):
        self.assertTrue(__file__.endswith(".py"))

def test_skipped():
    pytest.skip()
"""


def test_a_private_file_is_ordinary_pytest(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path[:])
    monkeypatch.setitem(sys.modules, "test_private_checks", None)
    del sys.modules["test_private_checks"]
    judge = judge_of(BOOK, BOOK.chapter(1), answer("Chip"), Guard(Limits(step_seconds=0.2)))
    assert run_private(PRIVATE, judge) == {
        "test_worth[5]": True,
        "test_worth[25]": False,
        "test_endless": False,
        "TestOld::test_endless": False,
        "TestOld::test_file": True,
        "test_skipped": False,
    }
