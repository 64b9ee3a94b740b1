"""An instructor's private pytest file, run on a student's answers.

Only "passed or not" leaves the process that does this. The student's code shares it, and could
copy the file's source into any message.
"""

import itertools
from collections.abc import Generator
from pathlib import Path
from types import ModuleType
from typing import Any

import pytest

from cardbook.checking.judge import Judge
from cardbook.checking.pytest_session import run_file
from cardbook.running.guard import Guard


def run_private(source: str, judge: Judge) -> dict[str, bool]:
    """Whether each test passed. A parameter named after an exercise gets the student's answer."""
    file = Path("test_private_checks.py").resolve()
    file.write_text(source, encoding="utf-8")
    fixtures = ModuleType("answers")
    for name in judge.script.owners:
        setattr(fixtures, name, _fixture(name, judge))
    cases = run_file(file, [fixtures, _Watch(judge.guard)])
    return {case.name: case.state == "passed" for case in cases}


def _fixture(name: str, judge: Judge) -> Any:
    def answer(request: pytest.FixtureRequest) -> Any:
        # A test is about the last exercise that it asks for. The others are what that builds on.
        subject = [each for each in judge.script.owners if each in request.fixturenames][-1]
        if judge.mark(subject).obstacle:
            pytest.fail(f"{subject} cannot be checked")
        return judge.namespace_of(subject)[name]

    return pytest.fixture(answer, name=name)


class _Watch:
    """Gives each test the time of one step."""

    def __init__(self, guard: Guard) -> None:
        self.guard, self.numbers = guard, itertools.count(1)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self) -> Generator[None, None, None]:
        with self.guard.watch(f"private {next(self.numbers)}", self.guard.limits.step_seconds):
            return (yield)
