"""The kit's own session of pytest, for a student's live tests and an instructor's private file.

Importing pytest is slow, so this is imported only when it must be.
"""

import itertools
import os
import re
import sys
import warnings
from collections.abc import Callable, Collection, Generator, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar

import pytest
from _pytest.fixtures import FixtureFunctionDefinition
from _pytest.runner import runtestprotocol

from cardbook.checking.anatomy import functions_of
from cardbook.checking.assertions import claim_of, keeping_values
from cardbook.checking.suites import CaseResult
from cardbook.running.deadline import Stopped

Run = Callable[[Collection[str] | None], list[CaseResult]]
"""Runs every test; or, given names, runs those until one of them fails."""
Result = TypeVar("Result")

_HERE = Path(__file__)
_MOST_CASES = 10_000
_VARIABLES = ("PYTEST_ADDOPTS", "PYTEST_PLUGINS", "PYTEST_CURRENT_TEST", "PYTEST_VERSION")
_PLAIN_IDS = "disable_test_id_escaping_and_forfeit_all_rights_to_community_support"
_ALWAYS = [
    *(f"-pno:{plugin}" for plugin in ("cacheprovider", "faulthandler", "logging")),
    *("--noconftest", "--assert=plain", "--capture=no", "-c", str(_HERE.with_suffix(".ini"))),
]
# These want files, threads or a terminal, or only cost time.
_NOT_IN_A_NOTEBOOK = """debugging doctest junitxml legacypath pastebin reports setuponly setupplan
stepwise terminal terminalprogress threadexception unraisableexception warnings"""


def with_session(tests: Sequence[Any], work: Callable[[Run], Result]) -> Result:
    """Start pytest, and call `work` with a function that runs live tests as often as it likes."""
    members, rounds, runner = _members_for(tests), itertools.count(), _Runner()
    functions = [function for test in tests for function in functions_of(test)]

    def run(session: pytest.Session, only: Collection[str] | None) -> list[CaseResult]:
        """Collect afresh each time, so that no instance or fixture is left from the run before."""
        node = _LiveModule.from_parent(session, path=_HERE.with_name(f"{next(rounds)}.py"))
        node.members = members
        try:
            items = [item for item in _items_in(node) if only is None or _name(item) in only]
        except (Exception, pytest.fail.Exception) as error:
            return [CaseResult("collecting the tests", "failed", _in_one_line(error), False)]
        cases = []
        with keeping_values(functions if only is None else ()), closing(runner.run(items)) as each:
            for case in each:
                if isinstance(case.error, Stopped):
                    raise case.error
                cases.append(case)
                if only is not None and case.state == "failed":
                    break
        return cases

    options = [f"-pno:{plugin}" for plugin in _NOT_IN_A_NOTEBOOK.split()]
    options += ["--disable-plugin-autoload", str(_HERE.parent)]
    return runner.start(lambda session: work(partial(run, session)), options)


def run_file(path: Path, plugins: Sequence[object]) -> list[CaseResult]:
    """Run a file's tests once, with the installed plugins and these. One that is stopped fails."""
    runner = _Runner()

    def work(session: pytest.Session) -> list[CaseResult]:
        items = session.perform_collect()
        return [] if session.testsfailed else list(runner.run(items))

    options = ["--runxfail", f"--rootdir={path.parent}", f"--confcutdir={path.parent}"]
    return runner.start(work, [*options, "-o", f"{_PLAIN_IDS}=false", str(path)], plugins)


@contextmanager
def _own_environment() -> Iterator[None]:
    """Take no settings from an outer run of pytest, and leave its own as they were."""
    saved = {name: os.environ.pop(name) for name in _VARIABLES if name in os.environ}
    try:
        yield
    finally:
        for name in _VARIABLES:
            os.environ.pop(name, None)
        os.environ.update(saved)


def _members_for(tests: Sequence[Any]) -> dict[str, object]:
    """These tests alone, and the fixtures that are defined beside them, by name."""
    members: dict[str, object] = {}
    for test in tests:
        functions = functions_of(test)
        home = getattr(sys.modules.get(test.__module__), "__dict__", {})
        for name, value in list((functions[0].__globals__ if functions else home).items()):
            if type(value) is FixtureFunctionDefinition:
                members[name] = value
        for marked in [test, *functions]:
            _keep_cases(marked)
        members[test.__name__] = test
    return members


def _keep_cases(test: object) -> None:
    """Parameters given as a `zip` or a generator would be used up by the first run."""
    marks = getattr(test, "pytestmark", [])
    for mark in marks if isinstance(marks, list) else []:
        if isinstance(mark, pytest.Mark) and mark.name == "parametrize":
            kept = (
                list(itertools.islice(each, _MOST_CASES)) if isinstance(each, Iterator) else each
                for each in mark.args
            )
            object.__setattr__(mark, "args", tuple(kept))


class _LiveModule(pytest.Module):
    members: dict[str, object]

    def _getobj(self) -> ModuleType:
        module = ModuleType("tests")  # a new one: pytest 8 reads a module's fixtures only once
        vars(module).update(self.members)
        return module


def _items_in(node: pytest.Item | pytest.Collector) -> list[pytest.Item]:
    if isinstance(node, pytest.Item):
        return [node]
    return [item for child in node.collect() for item in _items_in(child)]


class _Runner:
    """A plugin that takes over collecting and the loop of tests. All else is pytest's own."""

    def __init__(self) -> None:
        self.results: list[Any] = []
        self.escaped: BaseException | None = None
        self._reports: list[tuple[pytest.TestReport, BaseException | None]] = []

    def start(
        self,
        work: Callable[[pytest.Session], Result],
        options: Sequence[str],
        plugins: Sequence[object] = (),
    ) -> Result:
        """Start pytest, and do `work` in the place of its loop."""
        self._work = work
        with _own_environment(), warnings.catch_warnings(action="ignore"):
            status = pytest.main([*_ALWAYS, *options], [*plugins, self])
        if self.escaped:
            raise self.escaped
        if not self.results:
            raise RuntimeError(f"pytest did not start: its exit status was {status}")
        result: Result = self.results[0]
        return result

    def pytest_configure(self, config: pytest.Config) -> None:
        # Other plugins read these, which belong to two that may be left out.
        vars(config.option).update(usepdb=False, trace=False, verbose=0, tbstyle="no")

    def pytest_collection(self) -> bool:
        return True

    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        try:
            self.results.append(self._work(session))
        except BaseException as error:
            self.escaped = error  # pytest would turn it into an exit status
        return True

    def pytest_internalerror(self, excinfo: pytest.ExceptionInfo[BaseException]) -> bool:
        self.escaped = excinfo.value
        return True

    def pytest_keyboard_interrupt(self, excinfo: pytest.ExceptionInfo[BaseException]) -> None:
        self.escaped = excinfo.value

    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> pytest.TestReport:
        """A report with no traceback, since formatting one costs more than all the tests."""
        error = call.excinfo.value if call.excinfo else None
        assert call.when != "collect"
        report = pytest.TestReport(item.nodeid, ("", 0, ""), {}, "passed", None, call.when)
        if error is not None:
            report.outcome = "skipped" if isinstance(error, pytest.skip.Exception) else "failed"
        return report

    @pytest.hookimpl(wrapper=True, specname="pytest_runtest_makereport")
    def pytest_runtest_keep_report(
        self, call: pytest.CallInfo[None]
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        before = call.excinfo  # unittest's plugin may put another error in its place
        report = yield
        excinfo = before if before and isinstance(before.value, Stopped) else call.excinfo
        self._reports.append((report, excinfo.value if excinfo else None))
        return report

    def run(self, items: Sequence[pytest.Item]) -> Generator[CaseResult, None, None]:
        """Run tests one by one. Their fixtures are torn down when this ends, or is closed."""
        try:
            for item, following in itertools.zip_longest(items, items[1:]):
                yield self._run_one(item, following)
        finally:
            with suppress(Exception, pytest.fail.Exception):  # and there may be no items
                items[0].session._setupstate.teardown_exact(None)

    def _run_one(self, item: pytest.Item, following: pytest.Item | None) -> CaseResult:
        self._reports.clear()
        try:
            runtestprotocol(item, log=False, nextitem=following)
        except pytest.exit.Exception as error:
            return CaseResult(_name(item), "failed", error)
        for _, raised in self._reports:
            if isinstance(raised, Stopped):
                return CaseResult(_name(item), "failed", raised)
        for report, raised in self._reports:
            if report.failed:
                problem = AssertionError(report.longrepr) if raised is None else raised
                return CaseResult(_name(item), "failed", _in_one_line(problem))
        skipped = any(each.skipped or hasattr(each, "wasxfail") for each, _ in self._reports)
        return CaseResult(_name(item), "skipped" if skipped else "passed")


def _in_one_line(error: BaseException) -> BaseException:
    """Add an assert's values. Drop pytest's advice, our made-up file name, and unittest's table."""
    if isinstance(error, pytest.fail.Exception) and error.msg:
        sentence = re.split(r"(?<=\.)\s", error.msg)[0]
        error.msg = " ".join(re.sub(r"\b\d+\.py::", "", sentence).split())
    elif claim := claim_of(error):
        message = str(error).partition("\n")[0]
        error.args = (f"{message} ({claim})" if message else claim,)
    elif type(error) is AssertionError and error.args and isinstance(error.args[0], str):
        error.args = (error.args[0].partition("\n")[0],)
    return error


def _name(item: pytest.Item) -> str:
    return item.nodeid.partition("::")[2]
