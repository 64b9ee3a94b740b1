"""Running a script's statements, to get the namespace that its answers live in."""

import ast
import builtins
import sys
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from importlib.util import find_spec
from types import ModuleType
from typing import Any

from cardbook.course.chapters import Chapter
from cardbook.course.outlines import was_given
from cardbook.results.exercises import Failure
from cardbook.running.guard import Guard, Stopped
from cardbook.running.libraries import shared_packages
from cardbook.running.linking import stand_in
from cardbook.running.script import Script
from cardbook.running.tracebacks import definition_failure, describe
from cardbook.source.exports import from_the_library
from cardbook.source.statements import Statement, needed_by

MODULE = "submission"
OUTSIDE_A_NOTEBOOK = {"display": print, "__cardbook_loading__": True}
"""Names with which a cell displays nothing, and its calls of the kit do nothing."""
_KIT_CALLS = {"begin", "check", "hint", "progress", "side_by_side", "solution", "watch"}


@dataclass
class Loaded:
    """A namespace, why any answer is missing from it, and remarks on the other cells."""

    namespace: dict[str, Any]
    failures: dict[str, Failure] = field(default_factory=dict)
    stand_ins: set[str] = field(default_factory=set)
    notes: list[str] = field(default_factory=list)
    left_out: list[Statement] = field(default_factory=list)
    """The statements that raised, or for which no time was left."""


def load(script: Script, guard: Guard) -> Loaded:
    """Run all that the student wrote, and only as much of the lesson as that uses."""
    essential, own = _to_run(script)
    chosen = essential | own | needed_by(own - essential, script.statements)
    loader = _Loader(script, guard, essential, replaced=())
    loader.run(_each_import_once([s for s in script.statements if s in chosen], own))
    notes = loader.loaded.notes
    notes += [f"{broken.cell.label}: {describe(broken.error)}" for broken in script.broken]
    notes += script.unread
    notes += filter(None, map(script.defined_twice, script.answers))
    return loader.loaded


def runs_only_answers(script: Script) -> bool:
    """Whether `load` runs nothing but the answers and what they need."""
    essential, own = _to_run(script)
    return own <= essential


@lru_cache(maxsize=1)
def _to_run(script: Script) -> tuple[set[Statement], set[Statement]]:
    """What the answers and their steps need, and what of the student's own is worth running."""
    cells = {s.cell for s in script.own}
    reworded = {cell for cell in cells for c in script.lessons if was_given(cell.source, c)}
    own = {s for s in script.own if s.cell not in reworded and not _calls_the_kit(s)}
    given = (name for chapter in script.lessons for name in chapter.given_classes)
    return set(script.needed_for([*script.owners, *given])), own - _with_other_packages(script)


def load_only(
    script: Script, guard: Guard, names: Collection[str], replaced: Collection[str] = ()
) -> Loaded:
    """Define `names` afresh, with the reference in place of each answer in `replaced`."""
    statements = script.with_registrations(script.needed_for(names))
    loader = _Loader(script, guard, set(statements), replaced)
    loader.run([s for s in statements if s.is_import or s.binds.isdisjoint(replaced)])
    return loader.loaded


def load_for(script: Script, guard: Guard, name: str) -> Loaded:
    """Define one answer afresh, with the classes and earlier answers that its steps may use."""
    chapter = script.owners[name]
    earlier = chapter.lesson.names[: chapter.lesson.names.index(name)]
    return load_only(script, guard, {name, *earlier, *chapter.given_classes})


def load_into(
    namespace: dict[str, Any], script: Script, guard: Guard, statements: Sequence[Statement]
) -> Loaded:
    """Run some of a script in a notebook's own namespace, where nothing stands in for an answer."""
    loader = _Loader(script, guard, set(script.needed_for(script.owners)), (), namespace)
    loader.run(statements)
    return loader.loaded


def _each_import_once(statements: list[Statement], own: Collection[Statement]) -> list[Statement]:
    """Without the lesson's imports that would only set their names to what they are already."""
    kept, setters = [], dict[str, str]()
    for s in statements:
        is_repeat = s.is_import and s.binds and all(setters.get(n) == s.source for n in s.binds)
        if s in own or not is_repeat:
            kept.append(s)
            setters = {} if s.is_always_needed else setters | dict.fromkeys(s.binds, s.source)
    return kept


def _with_other_packages(script: Script) -> set[Statement]:
    """The statements that import or use a package such as matplotlib, which is slow to load."""
    known = shared_packages(script.packages)

    def is_other(module: str) -> bool:
        top = module.partition(".")[0]
        spec = None if not top or top in known or top in sys.modules else find_spec(top)
        return spec is not None and "-packages" in (spec.origin or "")

    found, names = set(), set[str]()
    for statement in script.own:
        if names & statement.uses or any(map(is_other, statement.modules)):
            found.add(statement)
            names |= statement.binds - script.owners.keys()
    return found


class _Loader:
    def __init__(
        self,
        script: Script,
        guard: Guard,
        essential: set[Statement],
        replaced: Collection[str],
        namespace: dict[str, Any] | None = None,
    ) -> None:
        self.script, self.guard, self.essential = script, guard, essential
        self.stands_in = namespace is None
        if namespace is None:
            module = sys.modules[MODULE] = ModuleType(MODULE)  # dataclasses look it up by name
            namespace = vars(module)
            namespace.update(OUTSIDE_A_NOTEBOOK)
        self.loaded, self.namespace = Loaded(namespace), namespace
        self.absent = {n for n in script.owners if n in replaced or n not in script.bound}
        self.defined: dict[str, Any] = {}
        self.spare_seconds = 5 * guard.limits.cell_seconds
        guard.look_out_for(script)

    def run(self, statements: Sequence[Statement]) -> None:
        # What meets a name too early waits for the rest: cells are often out of order.
        with self.guard.series():
            waiting = [s for s in statements if not self._run_one(s, may_wait=True)]
            while len(still := [s for s in waiting if not self._run_one(s, True)]) < len(waiting):
                waiting = still
            for statement in waiting:
                self._run_one(statement, may_wait=False)
        for name in self._hidden_too_late(statements):
            self.namespace.pop(name, None)
        last = max((chapter.number for chapter in self.script.owners.values()), default=0)
        self._stand_in({n for n, c in self.script.owners.items() if c.number == last})

    def _hidden_too_late(self, statements: Sequence[Statement]) -> set[str]:
        """Built-ins that a cell such as `sum = 0` hides only below the answers that use them.

        Those answers passed their checks in the notebook, and must not fail here.
        """
        hidden, used, in_time = set[str](), set[str](), set[str]()
        for statement in statements:
            if self.script.answers.get(statement.defines or "") is statement:
                used |= statement.uses
                in_time |= hidden & statement.uses
            hidden |= statement.binds & vars(builtins).keys()
        return {
            name for name in (hidden & used) - in_time if not callable(self.namespace.get(name))
        }

    def _run_one(self, statement: Statement, may_wait: bool) -> bool:
        essential, limits = statement in self.essential, self.guard.limits
        if not essential and self.spare_seconds <= 0:
            self.loaded.left_out.append(statement)
            return True
        self._stand_in(statement.uses)
        place = statement.place
        seconds = limits.cell_seconds * (1 if not essential else 10)
        try:
            with self.guard.watch(place, seconds) as output:
                statement.run(self.namespace)
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            if may_wait and isinstance(error, NameError) and essential:
                return False
            if isinstance(error, Stopped | MemoryError):
                self.guard.start_again_without(place, error)  # it may hold on to the memory
                self.spare_seconds -= limits.cell_seconds
            self._failed(statement, place, error)
            self._keep_answers(statement)
            return True
        for name in output.undone:
            self.loaded.notes.append(f"{place}: replaces {name}, which was put back")
        if output.cut:
            self.loaded.notes.append(f"{place}: printed too much, and its output was cut")
        self._keep_answers(statement)
        return True

    def _keep_answers(self, statement: Statement) -> None:
        """Neither an import nor a variable of the same name replaces an answer."""
        if statement.is_import:
            self.namespace.update(self.defined)
            return
        for name in statement.binds & self.script.answers.keys():
            if callable(value := self.namespace.get(name)):
                self.defined[name] = value
            elif name in self.defined:
                self.namespace[name] = self.defined[name]
                self.loaded.notes.append(
                    f"{statement.place}: gives the name {name} to something else. "
                    f"{name} was checked as it was before; give that variable another name"
                )

    def _failed(self, statement: Statement, place: str, error: BaseException) -> None:
        self.loaded.notes.append(f"{place}: {describe(error)}")
        self.loaded.left_out.append(statement)
        for name in statement.binds & self.script.owners.keys():
            if self.script.answers.get(name, statement) is not statement:
                continue
            if not statement.defines and name in self.namespace:
                continue
            self.loaded.failures[name] = definition_failure(name, error, MODULE)
            self.absent.add(name)

    def _own_classes(self, chapter: Chapter) -> Iterator[str]:
        """An export has its own copy of the library's classes, and its answers build on those."""
        for statement in () if self.script.lessons else self.script.own:
            is_a_class = isinstance(chapter.reference.names.get(statement.defines or ""), type)
            if is_a_class and from_the_library(statement.source) in statement.cell.source:
                yield str(statement.defines)

    def _stand_in(self, names: Collection[str]) -> None:
        """Put the reference in place of each of these answers that is absent."""
        for name, chapter in self.script.owners.items():
            if self.stands_in and name in names and name in self.absent:
                self.absent.remove(name)
                if name in self.namespace and name not in self.script.bound:
                    continue  # it came with `import *`
                self._stand_in(chapter.reference.statement(name).uses)
                theirs = [*self.script.owners, *self._own_classes(chapter)]
                answers = {n: self.namespace[n] for n in theirs if n in self.namespace}
                self.namespace[name] = chapter.reference.names[name]
                with suppress(Exception):  # the student's parent class may not allow it
                    self.namespace[name] = stand_in(name, self.script.owners, answers)
                self.defined[name] = self.namespace[name]
                self.loaded.stand_ins.add(name)


def _calls_the_kit(statement: Statement) -> bool:
    """Whether a statement is a call such as `check("Card")`, or imports one."""
    match statement.node:
        case ast.Expr(ast.Call(ast.Name(name))):
            return name in _KIT_CALLS
        case ast.ImportFrom("cardbook"):
            return True
    return False
