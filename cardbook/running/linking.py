"""Gathering definitions from notebooks and reference modules, with all that each one needs.

Wherever one of them names an exercise, it gets the student's answer if there is one. So the
reference Deck, written out beside the student's card_factory, deals the student's cards. The
pieces are either written out as a module, or built at once.
"""

import ast
import inspect
import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache
from typing import Any

from cardbook.course.chapters import Chapter
from cardbook.course.reference import statements_of
from cardbook.running.script import Script
from cardbook.running.spoilers import hiding_a_builtin, of_the_lesson
from cardbook.source.hooks import registered_in, serves
from cardbook.source.statements import Statement, what_each_sets
from cardbook.source.trees import evaluated

IMPORTED = "<imported>"


@dataclass(frozen=True)
class Origin:
    """A notebook's statements, or those of the reference module called `module`."""

    statements: tuple[Statement, ...]
    module: str | None = None
    helpers: frozenset[str] = frozenset()
    """The names that a student has given to things of their own."""


@dataclass(eq=False)
class Piece:
    """The statements that make one name. `needs` is by the name under which it uses each."""

    name: str
    origin: Origin
    statements: list[Statement]
    needs: dict[str, "Piece"] = field(default_factory=dict)
    is_from_an_import: bool = False
    """Whether it starts as `RANKS = list(RANKS)` does. What was imported is needed as IMPORTED."""

    @cached_property
    def evaluated(self) -> set[str]:
        """The names that it looks up while it is being defined."""
        return {IMPORTED, *(name for s in self.statements for name in evaluated(s.node))}


class Linker:
    """Collects the pieces of one library, and the imports from outside it."""

    def __init__(
        self, owners: Mapping[str, Chapter], scripts: Mapping[Chapter, Script], library: str
    ) -> None:
        self.owners, self.scripts, self.library = owners, scripts, library
        self.imports: set[tuple[str | None, str, str | None]] = set()
        homes = (module for c in owners.values() for module in c.reference.modules)
        self._inside = tuple({f"{library}.", *(f"{module.__name__}." for module in homes)})
        self.pieces: dict[tuple[Origin, str], Piece] = {}

    def is_theirs(self, name: str) -> bool:
        """Whether the student has written an answer to this exercise."""
        script = self.scripts.get(self.owners[name])
        return script is not None and name in script.answers

    def exercise(self, name: str) -> Piece:
        """The piece for an exercise: the student's, or else the reference's."""
        chapter = self.owners[name]
        if self.is_theirs(name):
            script = self.scripts[chapter]
            return self._piece(_origin_of(script, frozenset(script.clashing_with(name))), name)
        return self._piece(_origin(chapter.reference.home(name).__name__), name)

    def from_module(self, module: str, name: str) -> Piece | None:
        """The piece for a name in a reference module."""
        return self._find(_origin(module), name)

    def _find(self, origin: Origin, name: str) -> Piece | None:
        if name in origin.helpers:
            return self._piece(origin, name)
        if name in self.owners:
            model = inspect.unwrap(self.owners[name].reference.names[name])
            meant = vars(sys.modules[origin.module]).get(name) if origin.module else model
            if callable(meant) and inspect.unwrap(meant) is model:
                return self.exercise(name)
        if name in getattr(sys.modules.get(self.library), "__all__", ()):
            # A lesson may spell out one of the library's classes. That is then the only copy.
            for chapter, script in self.scripts.items():
                shown = {s.defines for cell in chapter.lesson.statements.values() for s in cell}
                defines = name in shown and any(s.defines == name for s in script.statements)
                if defines and chapter.library == self.library and name not in self.owners:
                    return self._piece(_origin_of(script), name)
        binders = [statement for statement in origin.statements if name in statement.binds]
        if binders and not all(statement.is_import for statement in binders):
            return self._piece(origin, name)
        return self._import(origin, name)

    def _import(self, origin: Origin, name: str) -> Piece | None:
        binders = [s for s in origin.statements if s.is_import and name in s.binds]
        for statement in binders[-1:] or origin.statements:
            for module, real, alias in _imported(statement):
                if real == "*" or (alias or real).partition(".")[0] == name:
                    if self._is_inside(module, name if real == "*" else real):
                        return self.from_module(str(module), name if real == "*" else real)
                    self.imports.add((module, real, alias))
        return None

    def _is_inside(self, module: str | None, name: str) -> bool:
        if not f"{module}.".startswith(self._inside):
            return False
        value = getattr(sys.modules.get(str(module)), name, sys)
        return not inspect.ismodule(value)

    def _piece(self, origin: Origin, name: str) -> Piece:
        if (origin, name) not in self.pieces:
            sets = what_each_sets(origin.statements)
            statements = [s for s in origin.statements if name in sets[s] and not s.is_import]
            if any(s.defines == name for s in statements):  # `def _` is not made by `for _ in`
                statements = [s for s in statements if name not in _counters(s)]
            piece = self.pieces[origin, name] = Piece(name, origin, statements)
            if statements and name in statements[0].uses and not statements[0].defines:
                piece.is_from_an_import = any(
                    s.is_import and name in s.binds for s in origin.statements
                )
            if piece.is_from_an_import and (imported := self._import(origin, name)):
                piece.needs[IMPORTED] = imported
            fixtures = [s for s in origin.statements if s.is_fixture]
            for statement in statements:
                wanted = {str(each.defines) for each in fixtures if serves(each, statement)}
                self._need(piece, sorted((statement.uses - _counters(statement)) | wanted))
            self._need(piece, [] if origin.module else registered_in(name, origin.statements))
        return self.pieces[origin, name]

    def _need(self, piece: Piece, names: Sequence[str]) -> None:
        for name in names:
            if name != piece.name and (found := self._find(piece.origin, name)):
                piece.needs[name] = found


def built(roots: Sequence[Piece], given: Mapping[str, Any]) -> dict[str, Any]:
    """The reference's objects for these pieces, with all that depends on `given` defined again.

    Importing would not do: the reference `Dealer` would go on making the reference `Hand`.
    """
    pieces = in_running_order(roots)
    homes = {piece: vars(sys.modules[str(piece.origin.module)]) for piece in pieces}
    made = {
        p: given[p.name]
        for p in pieces
        if given.get(p.name, homes[p][p.name]) is not homes[p][p.name]
    }
    stale = [p for p in pieces if p not in made and not made.keys().isdisjoint(_reach([p], False))]
    namespaces = {piece.origin: homes[piece].copy() for piece in stale}

    def connect(piece: Piece) -> None:
        namespaces[piece.origin].update({n: made[p] for n, p in piece.needs.items() if p in made})

    for piece in stale:
        for earlier in stale:  # what a definition calls at once must find its own needs too
            connect(earlier)
        for statement in piece.statements:
            statement.run(namespaces[piece.origin])
        made[piece] = namespaces[piece.origin][piece.name]
    for piece in stale:
        connect(piece)
    return {piece.name: made.get(piece, homes[piece][piece.name]) for piece in roots}


def stand_in(name: str, owners: Mapping[str, Chapter], answers: Mapping[str, Any]) -> Any:
    """The reference answer, built on any of the student's `answers` that it uses.

    The reference FaceCard has to extend the student's own Card to be of use beside it.
    """
    piece, model = (
        _reference_linker(tuple(owners.items()), owners[name].library).exercise(name),
        owners[name].reference.names[name],
    )
    theirs = {each: answer for each, answer in answers.items() if each != name}
    made = built([piece], theirs)[name]
    return model if made is inspect.unwrap(model) else made  # a fast path may stand in front of it


@cache
def _reference_linker(owners: tuple[tuple[str, Chapter], ...], library: str) -> Linker:
    return Linker(dict(owners), {}, library)


@lru_cache(maxsize=32)
def _origin_of(script: Script, clashing: frozenset[Statement] = frozenset()) -> Origin:
    left_out = of_the_lesson(script) | hiding_a_builtin(script) | clashing
    kept = tuple(s for s in script.statements if not (s in left_out or script.overwrites(s)))
    own = set(script.own).intersection(kept)
    helpers = frozenset(n for s in own if not s.is_import for n in s.binds | s.declares)
    return Origin(kept, helpers=helpers.difference(script.owners))


def _origin(module: str) -> Origin:
    return Origin(tuple(statements_of(sys.modules[module])), module)


def _counters(statement: Statement) -> set[str]:
    """The variables of its own loops, which a statement has no need to find."""
    loops = [] if statement.defines else [n for n in ast.walk(statement.node) if type(n) is ast.For]
    return {name for n in loops for name in set(evaluated(n.target)) - set(evaluated(n.iter))}


def _imported(statement: Statement) -> Iterator[tuple[str | None, str, str | None]]:
    if isinstance(node := statement.node, ast.Import | ast.ImportFrom):
        yield from ((getattr(node, "module", None), a.name, a.asname) for a in node.names)


def in_running_order(roots: Sequence[Piece]) -> list[Piece]:
    """The pieces, each after whatever has to exist for it to be defined."""
    order: dict[Piece, None] = {}

    def place(piece: Piece, waiting: frozenset[Piece]) -> None:
        if piece in order or not waiting.isdisjoint(_reach([piece], at_once=True)):
            return
        # What it names at once comes first; and so does what that would need, were it called.
        for needed in _reach(_needs(piece, at_once=True), at_once=False):
            place(needed, waiting | {piece})
        order[piece] = None

    for piece in _reach(roots, at_once=False):
        place(piece, frozenset())
    return list(order)


def interleaved(piece: Piece, later: Sequence[Piece]) -> list[tuple[Piece, Statement]]:
    """A piece's statements, among those of `later` pieces that it needs at once, as written.

    `old = Hand.soft` and `Hand.soft = old` make two pieces of which neither can come first.
    """
    tangled = [p for p in _reach([piece], True)[1:] if p in later and p.origin == piece.origin]
    pairs = [(each, statement) for each in (piece, *tangled) for statement in each.statements]
    return sorted(pairs, key=lambda pair: piece.origin.statements.index(pair[1]))


def _reach(starts: Sequence[Piece], at_once: bool) -> list[Piece]:
    reached = list(dict.fromkeys(starts))
    for piece in reached:
        reached += [p for p in dict.fromkeys(_needs(piece, at_once)) if p not in reached]
    return reached


def _needs(piece: Piece, at_once: bool) -> list[Piece]:
    """What a piece uses; with `at_once`, only what it uses while it is being defined."""
    if not at_once:
        return list(piece.needs.values())
    return [needed for name, needed in piece.needs.items() if name in piece.evaluated]
