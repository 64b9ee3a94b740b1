"""Defining a student's answers anew, so that nothing is left of the state that they have kept."""

import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cache
from types import ModuleType
from typing import Any

from cardbook.course.reference import statements_of
from cardbook.running.loading import OUTSIDE_A_NOTEBOOK
from cardbook.running.script import Script
from cardbook.running.tracebacks import STANDING_IN
from cardbook.source.cells import Cell
from cardbook.source.state import class_values, tries_out
from cardbook.source.statements import Statement, needed_for
from cardbook.source.trees import evaluated

_CLASS_VALUE = re.compile(r"(\w+)\.(\w+)")


class Restart:
    """The `statements` that define an exercise, the earlier ones, and what the lesson gives them.

    The lines that only try an answer out are left out. Since a line that finishes an answer can
    look just like one of those, `whole_cells` keeps all that stands in the answers' cells, and all
    that may fill a registry.
    """

    def __init__(
        self, script: Script, name: str, stand_ins: Collection[str], *, whole_cells: bool = False
    ) -> None:
        self._script, chapter = script, script.owners[name]
        later = chapter.lesson.defined_after(name)
        names = [each for each in script.owners if each not in later]
        self.given = (chapter.lesson.set_before(name) & chapter.reference.names.keys()) - {*names}
        """The names of which the student and the reference each have their own."""
        self._answers = [script.answers[n] for n in names if n in script.answers.keys() - stand_ins]
        left_out = {*later, *stand_ins}
        rest = [s for s in script.statements if not s.is_import and s.binds.isdisjoint(left_out)]
        needed = needed_for([*names, *self.given], rest)
        used = {each for s in needed if s.defines for each in s.uses} - {*names}
        needed = [s for s in needed if s.binds & used or not tries_out(s, script.owners)]
        if whole_cells:
            cells = {answer.cell for answer in self._answers}
            needed = script.with_registrations(needed)
            self.statements = [s for s in rest if s in needed or s.cell in cells]
        else:
            self.statements = list(self._without_resets(needed, chapter.lesson.sources))
        self.statements = _without_those_for_older_versions(self.statements)
        for each in names:
            if each != name and (each in stand_ins or each not in script.bound):
                self._stand_in(each, names[names.index(each) :])

    def of(self, namespace: Mapping[str, Any]) -> dict[str, Any]:
        """A copy of a namespace, in which those statements have been run again."""
        fresh = {**namespace, **OUTSIDE_A_NOTEBOOK}
        run_each(self.statements, fresh)
        return fresh

    def _without_resets(
        self, statements: list[Statement], lessons: Collection[str]
    ) -> Iterator[Statement]:
        """Leave out the student's changes to what the lesson, or an answer, has given a value."""
        values = {(a.defines, name) for a in self._answers for name in class_values(a.node)}
        settled = set[str]()
        for s in statements:
            if s.source in lessons or any(
                answer.cell is s.cell and answer.line > s.line for answer in self._answers
            ):
                settled |= s.binds
            elif not s.defines:
                target = _CLASS_VALUE.match(s.source)
                if settled & (s.binds | s.changes) or (target and target.groups() in values):
                    continue
            yield s

    def _stand_in(self, name: str, following: Collection[str]) -> None:
        """Put the reference's statements for an answer before the first that may need them."""
        script, reference = self._script, self._script.owners[name].reference
        if script.owners[name].withheld:
            return
        taken = (script.bound | script.owners.keys()) - {name}
        source = [s for s in _unseen(reference.home(name)) if s.binds.isdisjoint(taken)]
        users = (at for at, s in enumerate(self.statements) if s.binds & {*following})
        at = next(users, len(self.statements))
        self.statements[at:at] = [s for s in needed_for([name], source) if s not in self.statements]


def restart_for(script: Script, name: str, stand_ins: Collection[str] = ()) -> Restart | None:
    """How to define an answer anew; None unless its exercise keeps state."""
    return Restart(script, name, stand_ins) if name in script.owners[name].stateful else None


def run_each(statements: list[Statement], namespace: dict[str, Any]) -> None:
    """Run some statements. As in a notebook, one that raises does not stop the others."""
    for statement in statements:
        with suppress(Exception):
            statement.run(namespace)


def _without_those_for_older_versions(statements: list[Statement]) -> list[Statement]:
    """Leave out what worked on a definition that has been run again since.

    It stands above the version that counts, and so would be run on the student's live objects.
    """
    first = {name: at for at, s in reversed(list(enumerate(statements))) for name in s.binds}
    last = {name: at for at, s in enumerate(statements) for name in s.binds}
    return [
        s
        for at, s in enumerate(statements)
        if s.defines
        or all(first.get(name, 0) <= at for name in evaluated(s.node))
        or any(last[name] == at for name in s.binds)
    ]


@cache
def _unseen(module: ModuleType) -> list[Statement]:
    """A reference's statements, whose lines no traceback can quote."""
    return [replace(s, cell=Cell(STANDING_IN, "")) for s in statements_of(module)]
