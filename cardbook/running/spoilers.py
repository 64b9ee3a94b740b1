"""Statements in other cells that may spoil an answer which was right when its own cell had run.

A file is run from the top. In the notebook, the student may never have run such a statement, or
may have undone it by running the answer's cell again. Or it may be what the lesson gave, before
the instructor corrected that.
"""

import builtins
from collections.abc import Iterator, Mapping
from itertools import chain, combinations, groupby
from operator import attrgetter

from cardbook.running.script import Script
from cardbook.source.state import lasting_state
from cardbook.source.statements import Statement, needed_for, what_each_sets

_MOST_CELLS = 3  # with more, they are only left out all together


def in_a_file(script: Script, name: str) -> Iterator[list[Statement]]:
    """Each set of statements that a failing answer deserves to be tried without."""
    return filter(None, chain([script.clashing_with(name)], _choices(script, name)))


def in_a_kernel(saved: Script | None, history: Script, name: str) -> Iterator[list[Statement]]:
    """The same, where only the `saved` file can tell a lower cell from a cell's later version."""
    choices = _choices(saved, name) if saved and name in saved.answers else ()
    sources = ({s.source for s in spoilers} for spoilers in choices)
    ran = ([s for s in history.statements if s.source in each] for each in sources)
    return filter(None, chain([history.clashing_with(name)], ran, [_tried_out(history, name)]))


def none(script: Script, name: str) -> Iterator[list[Statement]]:
    """For a script from which they have been left out already."""
    return iter(())


def of_the_lesson(script: Script) -> set[Statement]:
    """The lesson's own statements that reuse the name of something which an answer needs."""
    return {s for a in script.answers.values() for s in _below(script, a)}.difference(script.own)


def unlike_the_lesson(script: Script, name: str) -> list[Statement]:
    """The file's own versions of what both the lesson and the reference give an answer."""
    chapter, sets = script.owners[name], what_each_sets(tuple(script.statements))
    given = set[str | None]().union(*script.lessons_sets.values())
    names = given.intersection(chapter.reference.names).difference(script.owners)
    needed, cell = set(script.needed_for([name, *chapter.given_classes])), script.answers[name].cell
    return [s for s in script.own if s in needed and sets[s] & names and s.cell is not cell]


def hiding_a_builtin(script: Script) -> set[Statement]:
    """Such as `sum = 0` in a cell of experiments, where an answer calls `sum`."""
    answers, own = script.answers.values(), set(script.own)
    called = {n for a in answers for n in a.uses & vars(builtins).keys() if f"{n}(" in a.source}
    cells = {answer.cell for answer in answers}
    plain = (s for s in own if not (s.defines or s.is_import or "lambda" in s.words))
    return {s for s in plain if s.binds & called and s.cell not in cells}


def _choices(script: Script, name: str) -> Iterator[list[Statement]]:
    """The fewest cells first, since a lower cell may also finish an answer."""
    needed, cell = script.needed_for([name]), script.answers[name].cell
    yield _new_parents(script, needed)
    yield from _some_cells(unlike_the_lesson(script, name))
    found = {s for each in needed if each in script.answers.values() for s in _below(script, each)}
    found.update(_in_place_of_an_import(script, needed))
    found.update(_tried_out(script, name))
    yield from _some_cells([s for s in script.statements if s in found and s.cell is not cell])


def _some_cells(spoilers: list[Statement]) -> Iterator[list[Statement]]:
    cells = [list(group) for _, group in groupby(spoilers, attrgetter("cell"))]
    for size in range(1 if len(cells) <= _MOST_CELLS else len(cells), len(cells) + 1):
        yield from ([s for each in some for s in each] for some in combinations(cells, size))


def _new_parents(script: Script, needed: list[Statement]) -> list[Statement]:
    """The classes that are defined again below a class that extends them, as by a pasted copy."""
    extended, found = set[str](), []
    for s in needed:
        if s.defines in extended and s.defines not in script.owners:
            found.append(s)
        extended.update(getattr(base, "id", "") for base in getattr(s.node, "bases", ()))
    return found


def _tried_out(script: Script, name: str) -> list[Statement]:
    """Where an exercise keeps state, other cells' lines that change the objects it starts from."""
    if name not in script.owners[name].stateful:
        return []
    sets, cell = what_each_sets(tuple(script.statements)), script.answers[name].cell
    own = {s for s in script.own if s.cell is not cell and not (s.is_import or s.defines)}
    return [s for s in script.needed_for([name]) if s in own and sets[s] - s.binds]


def _below(script: Script, answer: Statement) -> Iterator[Statement]:
    """What lower cells do to the names that an answer had, unless the lesson alone is at work."""
    statements, own = script.statements, set(script.own)
    end = max(at for at, s in enumerate(statements, start=1) if s.cell is answer.cell)
    setters = {name: s for s in needed_for(answer.binds, statements[:end]) for name in s.binds}
    values = {name for name, s in setters.items() if s in own and not (s.defines or s.is_import)}
    values |= lasting_state([answer]) & answer.binds  # a class that its own methods change
    sets, reworking = what_each_sets(tuple(statements)), _reworking(script, setters)
    for s in statements[end:]:
        earlier = [setters[name] for name in setters.keys() & sets[s]]
        undoes = any(each.source != s.source and (s in own or each in own) for each in earlier)
        may_undo = s in own and not s.defines and (s.source.endswith("*") or values & s.uses)
        if s.defines not in script.owners and s not in reworking and (undoes or may_undo):
            yield s


def _reworking(script: Script, setters: Mapping[str, Statement]) -> set[Statement]:
    """The student's statements that write a helper or a method anew, or put one to use.

    That is further work on the answer, and counts even where it is wrong. To add a helper to a
    table, as `RULES.append(Sevens())` does, is only to try it out.
    """
    helpers = {s.defines for s in script.own if s.defines and s.defines not in script.owners}
    defined = {name for name, s in setters.items() if s.defines}
    sets, tables = what_each_sets(tuple(script.statements)), script.bound - defined
    lasting = (s for s in script.own if s.binds or not sets[s] or not sets[s] <= tables)
    return {
        s
        for s in lasting
        if s.defines in defined
        or (not s.defines and s.uses & helpers)
        or (not s.binds and "lambda" in s.words)
    }


def _in_place_of_an_import(script: Script, needed: list[Statement]) -> Iterator[Statement]:
    """Such as `from random import random` or `sum = 0`, which a restart or a `del` puts right."""
    given = {name for c in script.lessons for s in c.lesson.imports for name in s.binds}
    given = given.union(vars(builtins)).difference(script.owners)
    return (s for s in set(script.own).intersection(needed) if s.binds & given and not s.defines)
