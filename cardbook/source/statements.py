"""A cell as top-level statements, each of which can run, fail or be left out on its own."""

import __future__

import ast
import linecache
import re
import symtable
import textwrap
import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from types import CodeType

from cardbook.source.cells import Cell

DEFINITION = re.compile(r"^(?:class|def)\s+(\w+)", re.MULTILINE)
_RUNS_ITS_BODY = re.compile(r"\s*%%(time|timeit|capture|prun|ipytest)\b.*")
_MAGIC = re.compile(r"(\s*)(?:[%!?].*|[\w, ]+=\s*[%!].*|[\w.]+\?\??\s*|(?:pip|conda|ls|cd) .*)")
_BLOCK_START = re.compile(r"(?:class|def|import|from)\s|@|\w+\s*=")
_Definition = ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef


@dataclass(frozen=True, eq=False)
class Statement:
    """One top-level statement. `line` is its first line in the cell, decorators included."""

    cell: Cell
    node: ast.stmt
    source: str
    line: int

    @property
    def defines(self) -> str | None:
        """The name, if this is a `class` or a `def`."""
        return self.node.name if isinstance(self.node, _Definition) else None

    @property
    def is_import(self) -> bool:
        """Whether this is an `import`."""
        return isinstance(self.node, ast.Import | ast.ImportFrom)

    @property
    def is_fixture(self) -> bool:
        """Whether this is a pytest fixture. A test asks for one by a parameter, not as a global."""
        return self.source.startswith(("@pytest.fixture", "@fixture"))

    @cached_property
    def code(self) -> CodeType:
        """The statement, compiled.

        Annotations are not evaluated, as in Python 3.14: an answer that names its own class in
        one passes in the browser, and must pass when it is graded on 3.11.
        """
        with warnings.catch_warnings(action="ignore"):
            module = ast.Module([self.node], [])
            flags = __future__.annotations.compiler_flag
            code: CodeType = compile(module, _filename(self.cell), "exec", flags, dont_inherit=True)
        return code

    @cached_property
    def binds(self) -> frozenset[str]:
        """The global names that it sets, or whose items or attributes it sets."""
        if self.defines:
            return frozenset([self.defines])
        symbols = [s for table in self._tables[:1] for s in table.get_symbols()]
        changed = {
            node.value.id
            for node in ast.walk(self.node)
            if isinstance(node, ast.Subscript | ast.Attribute)
            and isinstance(node.ctx, ast.Store)
            and isinstance(node.value, ast.Name)
        }
        return frozenset(
            changed | {s.get_name() for s in symbols if s.is_assigned() or s.is_imported()}
        )

    @cached_property
    def uses(self) -> frozenset[str]:
        """The global names that it reads, now or when its functions are called."""
        return frozenset(
            symbol.get_name()
            for table in self._tables
            for symbol in table.get_symbols()
            # A class body falls back on the global of the same name: `SUITS = SUITS`.
            if symbol.is_referenced() and (symbol.is_global() or isinstance(table, symtable.Class))
        )

    @cached_property
    def shape(self) -> str:
        """The same for two statements that differ only in comments, docstrings and layout."""
        return ast.dump(without_docstrings(ast.parse(ast.unparse(self.node))))

    @cached_property
    def _tables(self) -> list[symtable.SymbolTable]:
        try:
            with warnings.catch_warnings(action="ignore"):
                tables = [symtable.symtable(self.source, "<cell>", "exec")]
        except (SyntaxError, RecursionError):
            return []  # `code` raises the same error, where it can be reported
        for table in tables:
            tables.extend(table.get_children())
        return tables


@dataclass(frozen=True)
class Broken:
    """Lines that are not valid Python, and the names that they were meant to define."""

    cell: Cell
    names: tuple[str, ...]
    error: SyntaxError


def needed_for(names: Iterable[str], statements: Sequence[Statement]) -> list[Statement]:
    """Those of the statements, in order, that it takes to define these names."""
    wanted, chosen = set(names), set[Statement]()
    while fresh := [s for s in statements if s not in chosen and _sets(s, wanted)]:
        chosen.update(fresh)
        wanted.update(*(statement.uses for statement in fresh))
    return [statement for statement in statements if statement in chosen]


def _sets(statement: Statement, names: set[str]) -> bool:
    node = statement.node
    if isinstance(node, ast.ImportFrom) and node.names[0].name == "*":
        return True
    return statement.is_fixture or not statement.binds.isdisjoint(names)


def as_cell(statements: Sequence[Statement]) -> str:
    """Statements as the text of one cell, with two blank lines around each definition."""
    text = ""
    for before, statement in zip([None, *statements], statements, strict=False):
        if before:
            text += "\n\n\n" if before.defines or statement.defines else "\n"
        text += statement.source
    return text


def without_docstrings(tree: ast.Module) -> ast.Module:
    """Remove the docstrings from a tree, in place."""
    for node in ast.walk(tree):
        if isinstance(node, _Definition) and ast.get_docstring(node) is not None:
            node.body = node.body[1:] or [ast.Pass()]
    return tree


@lru_cache(maxsize=1000)
def parse_cell(cell: Cell) -> tuple[list[Statement], list[Broken]]:
    """A cell's statements. A syntax error costs only the class or function that holds it."""
    lines = textwrap.dedent(cell.source).split("\n") if cell.source[:1].isspace() else None
    lines = lines or cell.source.split("\n")
    first = next((number for number, line in enumerate(lines) if line.strip()), 0)
    if _RUNS_ITS_BODY.fullmatch(lines[first]):
        lines[first] = ""
    elif lines[first].startswith("%%"):
        return [], []
    name = _filename(cell)
    linecache.cache[name] = (0, None, [f"{line}\n" for line in lines], name)
    try:
        return _parse(cell, lines), []
    except SyntaxError:
        pass
    statements, broken = [], []
    for start, end in _blocks(lines):
        try:
            statements += _parse(cell, [""] * start + lines[start:end])
        except SyntaxError as error:
            names = DEFINITION.findall("\n".join(lines[start:end]))
            broken.append(Broken(cell, tuple(names), error))
    return statements, broken


def _filename(cell: Cell) -> str:
    """Unique to the text, so that a traceback finds its lines whatever else has been read."""
    return f"<{cell.label}>{hash(cell.source) & 0xFFFFFFFF:x}"


def _parse(cell: Cell, lines: list[str]) -> list[Statement]:
    """Parse, dropping each line that turns out to be an IPython magic or a shell command.

    IPython's own transformer would hide a `%%time` body in a string, and renumber the lines.
    """
    lines = list(lines)
    while True:
        text = "\n".join(lines)
        try:
            with warnings.catch_warnings(action="ignore"):
                tree = ast.parse(text)
            return [_statement(cell, node, lines) for node in tree.body]
        except (ValueError, RecursionError, MemoryError) as error:
            raise SyntaxError(str(error) or "too complex to read") from None
        except SyntaxError as error:
            at = min(error.lineno or 1, len(lines)) - 1
            if not (magic := _MAGIC.fullmatch(lines[at])):
                raise
            timed = re.fullmatch(r"\s*%time\s+(.+)", lines[at])
            lines[at] = magic[1] + (timed[1] if timed else "pass")


def _statement(cell: Cell, node: ast.stmt, lines: list[str]) -> Statement:
    first = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
    return Statement(cell, node, "\n".join(lines[first - 1 : node.end_lineno]).rstrip(), first)


def _blocks(lines: list[str]) -> list[tuple[int, int]]:
    """The spans of lines that look like separate top-level statements."""
    starts = [0] + [
        number
        for number in range(1, len(lines))
        if _BLOCK_START.match(lines[number]) and not lines[number - 1].startswith("@")
    ]
    return list(zip(starts, [*starts[1:], len(lines)], strict=True))
