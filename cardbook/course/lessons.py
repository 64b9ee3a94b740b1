"""What the kit needs to know about a chapter's notebook."""

import re
from functools import cached_property
from pathlib import Path

from cardbook.base.errors import CardbookError
from cardbook.course.questions import Question, questions_in
from cardbook.source.cells import read_cells
from cardbook.source.parsing import parse_cell
from cardbook.source.statements import Statement

CHECK = re.compile(r"""^check\(["'](\w+)["']([,)])""", re.MULTILINE)
"""A call of `check`: the exercise's name, and the comma or bracket that follows it."""


class Lesson:
    """A chapter's notebook as its author wrote it. Its check cells name its exercises."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.cells = read_cells(path)
        self.code = [cell for cell in self.cells if cell.is_code]
        checks = [found for cell in self.code for found in CHECK.findall(cell.source)]
        whole = [name for name, after in checks if after == ")"]
        self.names = list(dict.fromkeys([*whole, *(name for name, _ in checks)]))
        """In the order in which they are finished, so an answer in parts may use those between."""

    @property
    def title(self) -> str:
        """The first heading."""
        heading = re.match(r"#\s+(.*)", self.cells[0].source)
        return heading[1] if heading else self.path.stem

    @cached_property
    def questions(self) -> dict[str, Question]:
        """The questions that are answered in prose, by id."""
        return questions_in(self.cells)

    @cached_property
    def statements(self) -> dict[str, list[Statement]]:
        """The statements of each code cell, by the cell's text."""
        return {cell.source: parse_cell(cell)[0] for cell in self.code}

    @cached_property
    def sources(self) -> frozenset[str]:
        """The text of every statement."""
        return frozenset(s.source for cell in self.statements.values() for s in cell)

    @cached_property
    def imports(self) -> list[Statement]:
        """Every import statement."""
        return [s for cell in self.statements.values() for s in cell if s.is_import]

    @cached_property
    def stubs(self) -> dict[str, Statement]:
        """Each exercise's stub."""
        found = {s.defines: s for cell in self.statements.values() for s in cell}
        if missing := [name for name in self.names if name not in found]:
            raise CardbookError(f"{self.path}: no stub defines {', '.join(missing)}")
        return {name: found[name] for name in self.names}

    @cached_property
    def given(self) -> list[Statement]:
        """The statements of the cells that hold no stub, other than imports."""
        stubs = {stub.cell.source for stub in self.stubs.values()}
        cells = (cell for text, cell in self.statements.items() if text not in stubs)
        return [s for cell in cells for s in cell if not s.is_import]

    def set_before(self, name: str) -> set[str]:
        """The names that are set, other than by an import, above an exercise's last check."""
        checks = [name in dict(CHECK.findall(text)) for text in self.statements]
        cells = list(self.statements.values())[: len(checks) - checks[::-1].index(True)]
        return {each for cell in cells for s in cell if not s.is_import for each in s.binds}

    def defined_after(self, name: str) -> set[str]:
        """The classes and functions that come only below that check."""
        defined = {s.defines for cell in self.statements.values() for s in cell if s.defines}
        return defined - self.set_before(name)
