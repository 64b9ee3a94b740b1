"""Running a student's tests with pytest itself, on correct code and then under planted bugs.

The tests are live objects: no file is read or written, and nothing is kept between calls.
"""

import itertools
import random
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Literal

from cardbook.running.deadline import TimedOut, deadline, no_collections
from cardbook.running.tracebacks import describe

_ABSENT = object()
_LEAST_SECONDS = 0.25
_SLOWER_BY = 5


@dataclass(frozen=True)
class CaseResult:
    """How one test went. One that is marked as expected to fail counts as skipped."""

    name: str
    state: Literal["passed", "failed", "skipped"]
    error: BaseException | None = None
    collected: bool = True
    """False when pytest could not even make tests of the object, as with bad parameters."""

    @property
    def missing_fixture(self) -> str | None:
        """The parameter for which pytest found neither a fixture nor values, if there is one."""
        not_found = type(self.error).__name__ == "FixtureLookupError"
        return vars(self.error)["argname"] if not_found else None

    @property
    def problem(self) -> str:
        """The error in one line."""
        if self.missing_fixture:
            return f"fixture {self.missing_fixture!r} not found"
        return describe(self.error).partition("\n")[0] if self.error is not None else ""


@dataclass(frozen=True)
class Patch:
    """A change to a class or module. `change` is given the member, and returns its replacement."""

    owner: object
    member: str
    change: Callable[[Any], object]


class Bug:
    """A fault in the code under test: what goes wrong, and the patches that make it so."""

    def __init__(self, description: str, *patches: Patch) -> None:
        self.description = description
        self.patches = patches


@dataclass(frozen=True)
class Trial:
    """What some tests did. No bug counts as caught unless they pass on correct code."""

    outcomes: Sequence[CaseResult]
    caught: frozenset[Bug] = frozenset()
    repeatable: bool = True
    """False when the tests passed at first, and `outcomes` is a later run in which they did not."""

    @property
    def failure(self) -> CaseResult | None:
        """The first test that failed on correct code."""
        return next((each for each in self.outcomes if each.state == "failed"), None)

    @property
    def passed(self) -> set[str]:
        """The names of the tests that really ran, and passed."""
        return {each.name for each in self.outcomes if each.state == "passed"}


def outcomes_of(*tests: Any) -> list[CaseResult]:
    """Run test functions and classes once, as pytest would if they were in a file."""
    from cardbook.checking.pytest_session import with_session

    return with_session(tests, lambda run: run(None))


def try_bugs(tests: Any, bugs: Sequence[Bug]) -> Trial:
    """Run a test function or class on correct code, under each bug, and on correct code again.

    The last run exposes tests that spoil something as they go, and so would seem to catch any bug.
    """
    from cardbook.checking.pytest_session import Run, with_session

    def work(run: Run) -> Trial:
        started = time.perf_counter()
        with _same_luck():
            first = Trial(run(None))
        seconds = _LEAST_SECONDS + _SLOWER_BY * (time.perf_counter() - started)
        if first.failure or not first.passed:
            return first

        def catches(bug: Bug) -> bool:
            try:
                with planted(bug), _same_luck(), no_collections(), deadline(seconds):
                    return Trial(run(first.passed)).failure is not None
            except TimedOut:
                return True  # tests that never end do not pass

        caught = frozenset(filter(catches, bugs))
        with _same_luck():
            last = Trial(run(first.passed), repeatable=False)
        return last if last.failure else Trial(first.outcomes, caught)

    # The step's own time may run out in the middle of undoing a patch, so undo them all again.
    with _restoring([_LUCK, *(patch for bug in bugs for patch in bug.patches)]):
        return with_session([tests], work)


@contextmanager
def planted(bug: Bug) -> Iterator[None]:
    """Patch the owners themselves for the block, so that it shows however they were imported."""
    with _restoring(bug.patches):
        for patch in bug.patches:
            setattr(patch.owner, patch.member, patch.change(getattr(patch.owner, patch.member)))
        yield


@contextmanager
def _restoring(patches: Sequence[Patch]) -> Iterator[None]:
    saved = {(p.owner, p.member): vars(p.owner).get(p.member, _ABSENT) for p in patches}
    try:
        yield
    finally:
        for (owner, member), value in saved.items():
            if value is not _ABSENT:
                setattr(owner, member, value)
            elif member in vars(owner):
                delattr(owner, member)


def _seeding_in_turn(seed: Any) -> object:
    seeds = itertools.count(1 << 70)

    def seed_in_turn(self: random.Random, a: object = None, version: int = 2) -> None:
        seed(self, next(seeds) if a is None else a, version)

    return seed_in_turn


_LUCK = Patch(random.Random, "seed", _seeding_in_turn)


@contextmanager
def _same_luck() -> Iterator[None]:
    """Seed what the tests leave unseeded, so that one answer always gets one verdict."""
    state = random.getstate()
    try:
        with planted(Bug("", _LUCK)):
            yield
    finally:
        random.setstate(state)
