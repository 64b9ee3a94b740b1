"""Running tests that are written in a notebook's cells, where the `pytest` command cannot see.

A chapter whose answers are tests judges them with `try_bugs`.
"""

from collections import Counter
from typing import Any

from cardbook.base.errors import CardbookError
from cardbook.base.text import printable
from cardbook.checking.suites import Bug, CaseResult, Patch, Trial, outcomes_of, planted, try_bugs
from cardbook.running.tracebacks import locate

__all__ = ["Bug", "Patch", "Trial", "failing_tests", "planted", "run_tests", "try_bugs"]

_MARKS: dict[Any, str] = {"passed": "✓", "failed": "✗", "skipped": "·"}


def run_tests(*tests: object) -> None:
    """Run test functions and classes with pytest, and print how each test went.

    >>> def test_sum():
    ...     assert 1 + 1 == 2
    >>> run_tests(test_sum)
    ✓ test_sum
    1 passed
    """
    outcomes = _outcomes(tests)
    for outcome in outcomes:
        print(_MARKS[outcome.state], printable(outcome.name))
        if outcome.error is not None:
            lines = (locate(outcome.error, test.__module__)[1] for test in tests)
            for line in filter(None, [next(filter(None, lines), ""), outcome.problem]):
                print("   ", printable(line))
    counts = Counter(outcome.state for outcome in outcomes)
    totals = [f"{counts[state]} {state}" for state in _MARKS if counts[state]]
    print(", ".join(totals) or "no tests ran")


def failing_tests(*tests: object) -> list[str]:
    """Run test functions and classes with pytest, and return the names of the tests that fail.

    >>> def test_sum():
    ...     assert 1 + 1 == 3
    >>> failing_tests(test_sum)
    ['test_sum']
    """
    return [outcome.name for outcome in _outcomes(tests) if outcome.state == "failed"]


def _outcomes(tests: tuple[object, ...]) -> list[CaseResult]:
    for test in tests:
        if not callable(test) or not hasattr(test, "__name__"):
            raise CardbookError(
                f"{test!r} is not a test function or class. Give its name alone, "
                "with no quotes and no parentheses."
            )
    return outcomes_of(*tests)
