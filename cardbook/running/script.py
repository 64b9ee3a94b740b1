"""Which statements of a student's file are answers, and what those answers need."""

import ast
import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

from cardbook.course.chapters import Chapter
from cardbook.source.cells import Cell
from cardbook.source.exports import is_filled_in
from cardbook.source.statements import Broken, Statement, as_cell, needed_for, parse_cell


class Script:
    """A student's cells, sorted out. Nothing is run here.

    `owners` has the exercises that count; `lessons` are the chapters whose notebooks the cells
    started as, and is empty for a file that the student wrote from nothing.
    """

    def __init__(
        self, cells: Sequence[Cell], owners: Mapping[str, Chapter], lessons: Sequence[Chapter] = ()
    ) -> None:
        self.cells = cells
        self.owners = owners
        self.lessons = lessons
        self.broken: list[Broken] = []
        self._given = {source for chapter in lessons for source in chapter.lesson.sources}
        known = {text: s for c in lessons for text, s in c.lesson.statements.items()}
        # The lesson's imports come first, in case the student deleted the cells that held them.
        found = [statement for chapter in lessons for statement in chapter.lesson.imports]
        for cell in cells:
            if cell.is_code and cell.source in known:
                found += known[cell.source]
            elif cell.is_code:
                statements, broken = parse_cell(cell)
                found += statements
                self.broken += broken
        stubs = {statement for statement in found if self._is_stub(statement, found)}
        self.stubbed = {stub.defines for stub in stubs}
        last = {name: statement for statement in found for name in statement.binds}
        self.ends_on_stub = {name for name, statement in last.items() if statement in stubs}
        self.statements = self._last_definitions([s for s in found if s not in stubs])

    @cached_property
    def answers(self) -> dict[str, Statement]:
        """The `class` or `def` that counts for each exercise that has one."""
        return {s.defines: s for s in self.statements if s.defines and s.defines in self.owners}

    @cached_property
    def own(self) -> list[Statement]:
        """The statements that the student wrote or changed."""
        return [s for s in self.statements if s.source not in self._given]

    @cached_property
    def bound(self) -> frozenset[str]:
        """Every name that some statement sets."""
        return frozenset(name for statement in self.statements for name in statement.binds)

    def needed_for(self, names: Iterable[str]) -> list[Statement]:
        """The statements, in order, that it takes to define these names."""
        return needed_for(names, self.statements)

    def parts_of(self, name: str) -> list[Statement]:
        """The statements of an answer: its definition, and its helpers in the student's cells."""
        if name not in self.bound:
            return []
        cells = {statement.cell for statement in self.own}
        others = self.owners.keys() - {name}
        theirs = [s for s in self.statements if s.cell in cells and s.binds.isdisjoint(others)]
        return needed_for([name], theirs)

    def source_of(self, name: str) -> str:
        """The text of an answer with its helpers; empty if there is none."""
        return as_cell(self.parts_of(name))

    def markdown_with(self, name: str) -> Cell | None:
        """A text cell that holds the definition: an answer cell whose type was changed."""
        lesson = {cell.source for cell in self.owners[name].lesson.cells if not cell.is_code}
        definition = re.compile(rf"^(# )?(class|def)\s+{name}\b.*:", re.MULTILINE)
        texts = [cell for cell in self.cells if not cell.is_code and cell.source not in lesson]
        return next((cell for cell in texts if definition.search(cell.source)), None)

    def _is_stub(self, statement: Statement, among: Sequence[Statement]) -> bool:
        name = statement.defines
        if name is None or name not in self.owners:
            return False
        if is_filled_in(statement, self.owners[name].reference.statement(name).source):
            return True
        stub = self.owners[name].lesson.stubs[name]
        unfinished = "NotImplementedError" in statement.source
        if unfinished or not self.owners[name].settings.get("open"):
            return statement.source == stub.source or (unfinished and statement.shape == stub.shape)
        # Working code to be reshaped: it is untouched until something that it needs has changed.
        lesson = self.owners[name].lesson
        shapes = {each.shape for each in lesson.statements[stub.cell.source]}
        needed = needed_for(
            [name], [s for s in among if s is statement or s.defines not in self.owners]
        )
        return all(s.source in lesson.sources or s.shape in shapes for s in needed)

    def _last_definitions(self, statements: list[Statement]) -> list[Statement]:
        """Drop each answer that a later one replaces, so that nothing is built on the old one."""
        kept, replaced = [], set[str]()
        for statement in reversed(statements):
            name = statement.defines
            if name not in replaced:
                kept.append(statement)
                bases = map(ast.unparse, getattr(statement.node, "bases", []))
                if name and name in self.owners and name not in bases:
                    replaced.add(name)
        return kept[::-1]
