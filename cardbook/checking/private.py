"""An instructor's private pytest file, run on a student's answers.

Only "passed or not" leaves the process that does this. The student's code shares it, and could
copy the file's source into any message.
"""

from collections.abc import Generator
from pathlib import Path
from types import ModuleType
from typing import Any

import pytest

from cardbook.checking.judge import Judge


def run_private(source: str, judge: Judge) -> dict[str, bool]:
    """Whether each test passed. A parameter named after an exercise gets the student's answer."""
    file, settings = Path("test_private_checks.py"), Path("private.ini")
    file.write_text(source, encoding="utf-8")
    settings.write_text("[pytest]\n", encoding="utf-8")
    fixtures = ModuleType("answers")
    for name in judge.script.owners:
        setattr(fixtures, name, _fixture(name, judge))
    recorder = _Recorder(judge)
    options = ["-q", "-s", "--tb=no", "--assert=plain", "--noconftest", "-c", str(settings)]
    for plugin in ("cacheprovider", "faulthandler", "logging"):
        options += ["-p", f"no:{plugin}"]
    pytest.main([*options, str(file)], plugins=[fixtures, recorder])
    return recorder.passed


def _fixture(name: str, judge: Judge) -> Any:
    def answer(request: pytest.FixtureRequest) -> Any:
        # A test is about the last exercise that it asks for. The others are what that builds on.
        subject = [each for each in judge.script.owners if each in request.fixturenames][-1]
        if judge.verdict(subject).obstacle:
            pytest.fail(f"{subject} cannot be checked")
        return judge.namespace_of(subject)[name]

    return pytest.fixture(answer, name=name)


class _Recorder:
    def __init__(self, judge: Judge) -> None:
        self.guard = judge.guard
        self.passed: dict[str, bool] = {}

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self, item: pytest.Item) -> Generator[None, None, None]:
        with self.guard.watch(f"private {len(self.passed)}", self.guard.limits.step_seconds):
            return (yield)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        name = report.nodeid.partition("::")[2]
        self.passed[name] = self.passed.get(name, True) and report.passed
