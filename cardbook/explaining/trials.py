"""Running the steps on changed versions of an answer, in a namespace that nothing else uses."""

import __future__

import ast
import linecache
import random
import re
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple, NoReturn, cast

from cardbook.checking.engine import Examination, Run, names_for
from cardbook.course.exercises import Step
from cardbook.explaining.compiling import Compiler, quick_dataclasses
from cardbook.explaining.confinement import confined
from cardbook.explaining.drafts import Draft, Edit, tokens
from cardbook.explaining.meters import (
    EACH,
    FILE,
    RANGE,
    TICK,
    Exhausted,
    Sample,
    Ticker,
    Tracer,
    Watcher,
    short_iterators,
    short_range,
    with_small_numbers,
)
from cardbook.explaining.models import draft_of
from cardbook.explaining.probes import Counting, Lenient, Tally
from cardbook.running.contents import Contents
from cardbook.running.deadline import TimedOut
from cardbook.running.guard import Guard
from cardbook.running.iterators import GIVING_ITEMS, MOST_ITEMS, bound, yielding_iterators
from cardbook.running.loading import MODULE, load_only
from cardbook.running.restarts import run_each
from cardbook.source.statements import Statement

ENDLESS = (TimedOut, MemoryError, RecursionError)
_DOCSTRING = re.compile(r'(?s)""".*?"""')
_SHIFTS = re.compile(r"<<[ (]*[a-z_]")
_LABEL = "mend"  # one for all exercises, so that a supervisor starts again once at most
_LAST_RESORT_SECONDS = 3
_TICKS, _TO_DEFINE, _MOST_TICKS = 150, 20_000, 100_000

# What things cost, in units of about a microsecond on the machine where they were measured.
_BUILD, _CHARACTER, _DATACLASS, _STATEMENT = 110, 0.55, 1400, 60
_RUN, _TRY, _TICK, _CALL, _TRACED = 30, 12, 2, 0.6, 2
_DEAREST = 100_000  # steps are written to be quick, so a higher estimate is a mistaken one
_BRIEF, _ENOUGH_EVENTS = 8000, 60


@dataclass(frozen=True)
class Outcome:
    """How a step went on one version. `tries` counts the lines that the step got to try."""

    run: Run
    tries: int
    ticks: int = 0

    @property
    def passed(self) -> bool:
        return self.run.error is None and self.run.probe.slip is None

    @property
    def progress(self) -> int:
        """How far it got. A slip does not end a step, but nothing after it counts."""
        return 0 if self.run.error is None else self.tries

    @property
    def depth(self) -> tuple[int, ...]:
        """How far into the answer's code an error came, to be compared with another version's."""
        entries = traceback.walk_tb(getattr(self.run.error, "__traceback__", None))
        ours = [(frame.f_code, line) for frame, line in entries if frame.f_code.co_filename == FILE]
        return self.ticks, *(line - code.co_firstlineno for code, line in ours)


class _Price(NamedTuple):
    """What a step and the libraries do is not counted, but judged from a traced run."""

    a_try: float = _TRY
    a_tick: float = _TICK
    is_long: bool = False
    is_rough: bool = False
    """Whether too little of the step has been seen to tell how long it is."""

    def of(self, tries: int, ticks: int) -> float:
        """The cost of a run. One that was too long to trace is given the higher estimate."""
        low, high = sorted((self.a_try * tries, self.a_tick * ticks))
        return min(high if self.is_long else low + (high - low) / 4, _DEAREST)


@contextmanager
def workshop_for(examination: Examination) -> Iterator["Workshop"]:
    """A workshop, for the length of a block after which all is as it was."""
    chapter, module = examination.chapter, sys.modules.get(MODULE)
    shared = Contents([*names_for(chapter, {}).values(), *_data_of(chapter.checks)])
    seconds = max(_LAST_RESORT_SECONDS, examination.guard.limits.step_seconds)
    try:
        with (
            examination.guard.watch(_LABEL, seconds),
            confined(),
            quick_dataclasses(),
            short_iterators(),
        ):
            yield Workshop(examination)
    finally:
        shared.restore()
        linecache.cache.pop(FILE, None)
        if module:
            sys.modules[MODULE] = module


def _data_of(module: object) -> list[object]:
    names = vars(module).items()
    return [v for k, v in names if isinstance(v, list | dict | set | tuple) and k[:2] != "__"]


class Workshop:
    """Holds one version of the answer at a time. `spent` is the cost of all that it has done."""

    def __init__(self, examination: Examination) -> None:
        self.examination, self.spent = examination, 0.0
        script, chapter, name = examination.script, examination.chapter, examination.exercise.name
        self.original = Draft(examination.source)
        self.reference = None if chapter.withheld else draft_of(chapter.answer(name))
        order, seen = list(script.owners), examination.used & examination.taken | {name}
        wanted = {*order[: order.index(name)], *seen}
        # A mend may use what the lesson has imported.
        imported = {each for statement in chapter.lesson.imports for each in statement.binds}
        theirs = _DOCSTRING.sub("", self.reference.source) if self.reference else ""
        wanted |= imported.intersection(["field", *tokens(theirs)])
        # A guard of its own: under a supervisor, a crash here must not be blamed on a cell.
        guard, replaced = Guard(examination.guard.limits), examination.unfinished
        self.namespace = load_only(script, guard, wanted, replaced).namespace
        parts = script.parts_of(name)
        needed = [each for each in script.needed_for(seen) if each.binds.isdisjoint(replaced)]
        self._later, self._earlier = _built_on(parts, needed), list[Statement]()
        if examination.restart:
            again = examination.restart.statements
            self._later = _built_on(parts, again)
            self._earlier = [each for each in again if each not in (*parts, *self._later)]
        self._define: Callable[[], object] = dict
        used = set(tokens(examination.source)).difference(*(part.binds for part in parts))
        _limit_shifts([each for each in needed if each.defines in used], self.namespace)
        self._ticker, self._compiler = Ticker(), Compiler()
        self._blank = self.namespace | {
            TICK: self._ticker.tick,
            EACH: self._ticker,
            RANGE: short_range,
        }
        self._shared = Contents(self._blank[each] for each in sorted(used & self._blank.keys()))
        self._is_endless = any(isinstance(r.error, ENDLESS) for r in examination.runs.values())
        self._allowances: dict[Step, int] = {}
        self._prices: dict[Step, _Price] = {}
        self._dearest: dict[Step, float] = {}
        self._on_reference: dict[Step, tuple[int, list[tuple[str, ...]]]] = {}
        self._version: tuple[Draft, Edit | None, bool] = self.original, None, False
        self._source, self._memo = "", dict[Any, Any]()
        self.names: dict[str, Any] = {}
        """What a step's lines see of the version at hand."""
        self._lent: dict[str, object] = {}
        self.tried: list[tuple[str, ...]] = []
        """The lines that the latest step has tried, each after those that prepared for it."""

    @property
    def at_hand(self) -> dict[str, Any]:
        """`names`, and over them the functions that steps have given their lines with `let`."""
        return self.names | self._lent

    @property
    def dearest(self) -> float:
        """The most that one run of a step has cost."""
        return max(self._dearest.values(), default=0)

    def build(
        self, draft: Draft, edit: Edit | None = None, *, is_ours: bool = False, ticks: bool = True
    ) -> bool:
        """Define a version of the answer in place of the last. False if that cannot be done.

        One that `is_ours`, such as a sample, may use the reference's helpers too.
        """
        self._version, compiled = (draft, edit, is_ours), self._compiler.characters
        try:
            code = self._compiler.code(draft, edit, ticks)
        except (SyntaxError, ValueError, RecursionError):
            return False
        finally:
            self.spent += _BUILD + _CHARACTER * (self._compiler.characters - compiled)
        self._shared.restore()
        self.namespace.clear()
        if is_ours:
            chapter, name = self.examination.chapter, self.examination.exercise.name
            home = vars(chapter.reference.home(name)).items()
            self.namespace.update((key, value) for key, value in home if key[:2] != "__")
        self.namespace.update(self._blank)
        self._source, self._memo = draft.after(edit) if edit else draft.source, {}
        if not ticks:
            linecache.cache[FILE] = (0, None, self._source.splitlines(keepends=True), FILE)
        self.spent += _DATACLASS * self._source.count("@dataclass") + _STATEMENT * len(self._later)
        has_next = "yield" in self._source and any(each in self._source for each in GIVING_ITEMS)

        def define() -> None:
            run_each(self._earlier, self.namespace)
            exec(code, self.namespace)
            run_each(self._later, self.namespace)
            for cls in yielding_iterators(self.namespace.values() if has_next else ()):
                bound(cls, self._give_up)
            self.names = self.examination.names_in(self.namespace)

        self._define, error = define, self.ticked(define, _TO_DEFINE)
        if isinstance(error, NameError | TypeError) and not edit and not self._compiler.flags:
            self._compiler.flags = __future__.annotations.compiler_flag  # as in Python 3.14
            return self.build(draft, is_ours=is_ours, ticks=ticks)
        return error is None

    def run(self, step: Step, *, patiently: bool = False) -> Outcome:
        """Run a step on the version at hand. One that is likely to end can be run `patiently`."""
        if patiently and step not in self._allowances and not self._is_endless:
            outcome = self._outcome(step, _MOST_TICKS)
            if not isinstance(outcome.run.error, Exhausted) and self._ticker.longest > 2000:
                self._allowances[step] = _MOST_TICKS
            return outcome
        outcome = self._outcome(step, self._allowances.get(step, _TICKS))
        if isinstance(outcome.run.error, Exhausted) and step not in self._allowances:
            draft, edit, is_ours = self._version
            self._allowances[step] = _TICKS + 4 * self._ticks_needed(step)
            self.build(draft, edit, is_ours=is_ours)
            return self.run(step)
        return outcome

    def tally(self, step: Step) -> Tally:
        """How all of a step's cases go on the version at hand."""
        outcome = self._outcome(step, self._allowances.get(step, _TICKS), Lenient)
        return cast(Lenient, outcome.run.probe).tally

    def passes(self, step: Step) -> bool:
        """Whether a step passes, on a version that has passed the one that it was made for."""
        return self.run(step, patiently=True).passed

    def traced(
        self,
        step: Step,
        watcher: Watcher,
        most: int,
        *,
        anew: bool = False,
        kind: type[Counting] = Counting,
    ) -> Outcome:
        """Follow a step line by line, for at most so many, on a version that does not tick.

        With `anew`, a trace that reaches the end overrules what the step has seemed to cost.
        """
        tracer, probe = Tracer(self.namespace, watcher, most), self._probe(kind)
        error = self.ticked(lambda: tracer.run(lambda: step.test(probe)), _MOST_TICKS)
        self.spent += _RUN + _TRACED * (tracer.events + tracer.calls)
        foreign, own = _CALL * (tracer.calls + tracer.others / 3), tracer.events - tracer.others
        shares = foreign / (len(self.tried) or 1), foreign / (own / 3 + 1)
        is_cut = isinstance(error, Exhausted)
        is_rough = error is not None and own < _ENOUGH_EVENTS
        if anew and not is_cut:
            del self._prices[step], self._dearest[step]
        self._prices.setdefault(step, _Price(*shares, is_cut and not is_rough, is_rough))
        return Outcome(Run(probe, error, ""), len(self.tried))

    def lines_tried(self, step: Step) -> list[tuple[str, ...]]:
        """Each line that a step tries on the reference. It leaves another version at hand."""
        return self._reference_run(step)[1]

    def ticked(self, work: Callable[[], object], allowance: int) -> BaseException | None:
        """Do some work for at most so many ticks, and pay for them. Returns what it raised."""
        ticker = self._ticker
        ticker.start(allowance)
        try:
            work()
        except (KeyboardInterrupt, TimedOut):
            raise
        except BaseException as error:
            return error
        finally:
            self.spent += _TICK * ticker.ticks
            is_over = ticker.ticks > ticker.limit
            ticker.rest()
        return Exhausted("did not finish") if is_over else None

    def briefly(self, work: Callable[[], object]) -> BaseException | None:
        """Do a little work apart from any step, at the price of the dearest long step."""
        a_tick = max((each.a_tick for each in self._prices.values() if each.is_long), default=0)
        needed = 2 * max(self._allowances.values(), default=_MOST_TICKS)
        error = self.ticked(work, min(needed, int(_BRIEF / (_TICK + a_tick))))
        self.spent += a_tick * self._ticker.ticks
        return error

    def anew(self) -> dict[str, Any]:
        """If the answer keeps state, define the version at hand again, and give its names."""
        if not self.examination.restart:
            return {}
        self.spent += _BUILD + _DATACLASS * self._source.count("@dataclass")
        self._define()
        return self.names

    def _give_up(self, method: str) -> NoReturn:
        self.spent += _TICK * MOST_ITEMS
        raise Exhausted("did not finish")

    def _probe(self, kind: type[Counting] = Counting) -> Counting:
        examination = self.examination
        probe = kind(
            examination.exercise,
            self.names,
            self._memo,
            self._source,
            examination.chapter,
            self.anew,
        )
        probe.ticker, probe.lent = self._ticker, self._lent
        probe.tried = self.tried = []
        random.seed(0)
        return probe

    def _outcome(self, step: Step, allowance: int, kind: type[Counting] = Counting) -> Outcome:
        probe = self._probe(kind)
        price, work = self._prices.get(step, _Price(is_rough=True)), partial(step.test, probe)
        if allowance == _MOST_TICKS and price.is_rough:
            sample = Sample(self._ticker)
            error = self.ticked(partial(sample.run, work), allowance)
            if sample.ticks:
                price = self._prices[step] = _Price(0, _CALL * Sample.CALLS / sample.ticks, True)
            elif error is None:
                self._prices[step] = price._replace(is_rough=False)
        else:
            error = self.ticked(work, allowance)
        tries = len(self.tried)
        self.spent += (cost := _RUN + _TRY * tries + price.of(tries, self._ticker.ticks))
        self._dearest[step] = max(self._dearest.get(step, 0), cost)
        return Outcome(Run(probe, error, ""), tries, self._ticker.ticks)

    def _ticks_needed(self, step: Step) -> int:
        """The most that one line of a step takes on the reference, or on the answer as it was."""
        most = self._reference_run(step)[0]
        real = self.examination.runs.get(step.id)
        if not (real and isinstance(real.error, ENDLESS)) and self.build(self.original):
            self._outcome(step, _MOST_TICKS)
            most = max(most, self._ticker.longest)
        return most

    def _reference_run(self, step: Step) -> tuple[int, list[tuple[str, ...]]]:
        if step not in self._on_reference:
            self._on_reference[step] = 200, []
            if self.reference and self.build(self.reference, is_ours=True):
                self._outcome(step, _MOST_TICKS)
                rename = self.examination.exercise.rename
                tried = [(*lines[:-1], rename(lines[-1])) for lines in dict.fromkeys(self.tried)]
                self._on_reference[step] = self._ticker.longest, tried
        return self._on_reference[step]


def _limit_shifts(statements: list[Statement], namespace: dict[str, Any]) -> None:
    """Define again each function that shifts by a variable, which a change may make vast."""
    lazily = __future__.annotations.compiler_flag
    for statement in statements:
        if isinstance(statement.node, ast.FunctionDef) and _SHIFTS.search(statement.source):
            with suppress(Exception):  # then it stays as it was
                code = compile(with_small_numbers(statement.source), "<helper>", "exec", lazily)
                exec(code, namespace)


def _built_on(parts: list[Statement], statements: list[Statement]) -> list[Statement]:
    """The statements that would hold on to an old version of the parts, such as a subclass."""
    changed = {name for part in parts if not part.is_import for name in part.binds}
    later = []
    for statement in statements:
        if statement not in parts and statement.uses & changed:
            changed |= statement.binds
            node = statement.node
            is_plain = isinstance(node, ast.FunctionDef) and not node.decorator_list
            if not is_plain and statement.binds.isdisjoint(n for p in parts for n in p.binds):
                later.append(statement)
    return later
