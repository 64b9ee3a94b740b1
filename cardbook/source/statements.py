"""Top-level statements, each of which can run, fail or be left out on its own."""

import __future__

import ast
import re
import symtable
import warnings
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from operator import itemgetter
from types import CodeType
from typing import Any
from unicodedata import normalize

from cardbook.source.annotations import forgiving
from cardbook.source.cells import Cell
from cardbook.source.trees import (
    Definition,
    annotations_in,
    changed_in,
    is_text,
    modules_in,
    without_docstrings,
)

DEFINITION = re.compile(r"^(?:class|def)\s+(\w+)", re.MULTILINE)
_WORD = re.compile(r"\w+")
_CHANGES_A_CLASS = re.compile(
    r"(setattr|delattr|[\w.]*(total_ordering|dataclass)|\w+(\.\w+){2,})\("
)


@dataclass(frozen=True, eq=False)
class Statement:
    """One top-level statement. `line` is its first line in the cell, decorators included."""

    cell: Cell
    node: ast.stmt
    source: str
    line: int

    @cached_property
    def defines(self) -> str | None:
        """The name, if this is a `class` or a `def`."""
        return self.node.name if isinstance(self.node, Definition) else None

    @property
    def place(self) -> str:
        """Where it is, in words."""
        return f"{self.cell.label}, line {self.line}"

    @property
    def heading(self) -> str:
        """Its first line, under any decorators."""
        return self.source.split("\n")[self.node.lineno - self.line]

    @cached_property
    def is_import(self) -> bool:
        """Whether this is an `import`."""
        return isinstance(self.node, ast.Import | ast.ImportFrom)

    @property
    def is_fixture(self) -> bool:
        """Whether this is a pytest fixture. A test asks for one by a parameter, not as a global."""
        return self.source.startswith(("@pytest.fixture", "@fixture"))

    @cached_property
    def is_always_needed(self) -> bool:
        """Whether other statements can depend on this one without naming anything that it sets."""
        node = self.node
        if isinstance(node, ast.ImportFrom):
            return node.names[0].name == "*" or node.module == "__future__"
        return self.is_fixture

    @cached_property
    def code(self) -> CodeType:
        """The statement, compiled. `run` is the way to run it."""
        return self._compiled(self.node, 0)

    def run(self, namespace: dict[str, Any]) -> None:
        """Run it as a notebook would."""
        if namespace.get("annotations") is __future__.annotations:
            exec(self._postponed, namespace)
            return
        try:
            exec(self.code, namespace)
        except Exception:
            may_repeat = self.defines or isinstance(self.node, ast.AnnAssign)
            if not may_repeat or not any(annotations_in(self.node)):
                raise
        else:
            return
        exec(self._forgiving, namespace)

    @cached_property
    def _postponed(self) -> CodeType:
        return self._compiled(self.node, __future__.annotations.compiler_flag)

    @cached_property
    def _forgiving(self) -> CodeType:
        return self._compiled(forgiving(self.node), 0)

    def _compiled(self, node: ast.stmt, flags: int) -> CodeType:
        with warnings.catch_warnings(action="ignore"):
            module = ast.Module([node], [])
            code: CodeType = compile(module, filename(self.cell), "exec", flags, dont_inherit=True)
        return code

    @cached_property
    def binds(self) -> frozenset[str]:
        """The global names that it sets."""
        if self.defines:
            return frozenset([self.defines])
        if isinstance(self.node, ast.Import | ast.ImportFrom):
            names = (each.asname or each.name.partition(".")[0] for each in self.node.names)
            return frozenset(names) - {"*"}
        symbols = [s for table in self._tables[:1] for s in table.get_symbols()]
        return frozenset(s.get_name() for s in symbols if s.is_assigned() or s.is_imported())

    @cached_property
    def replaces(self) -> frozenset[str]:
        """The names that it sets anew, unlike `class Card(Card)` or `count = count + 1`."""
        if self.defines:
            return self.binds.difference(map(ast.unparse, getattr(self.node, "bases", [])))
        is_assignment = isinstance(self.node, ast.Assign | ast.AnnAssign)
        return self.binds - self.uses if is_assignment else frozenset()

    @cached_property
    def declares(self) -> frozenset[str]:
        """The names that its functions set with `global`."""
        tables = self._tables[1:] if "global" in self.source else []
        symbols = [s for table in tables for s in table.get_symbols()]
        return frozenset(s.get_name() for s in symbols if s.is_declared_global())

    @cached_property
    def changes(self) -> frozenset[str]:
        """The global names whose objects it may change, now or when its functions are called."""
        return self.uses and self.uses.intersection(changed_in(self.node))

    @cached_property
    def uses(self) -> frozenset[str]:
        """The global names that it reads, now or when its functions are called."""
        has_declarations = "global" in self.source
        read = frozenset(n for t in self._tables for n in _globals_read(t, has_declarations))
        return read | self.declares  # to the symbol table, `count += 1` only sets its name

    @cached_property
    def words(self) -> frozenset[str]:
        """Every word in it, even in a string, as Python would read it in a name."""
        return frozenset(_WORD.findall(normalize("NFKC", self.source)))

    @cached_property
    def modules(self) -> frozenset[str]:
        """The modules that it imports, now or when its functions are called."""
        return frozenset(modules_in(self.node) if "import" in self.source else ())

    @cached_property
    def shape(self) -> str:
        """The same for two statements that differ only in comments, docstrings and layout."""
        return ast.dump(without_docstrings(ast.parse(ast.unparse(self.node))))

    @cached_property
    def _tables(self) -> list[symtable.SymbolTable]:
        if self.is_import or is_text(self.node):  # they read no name
            return []
        try:
            with warnings.catch_warnings(action="ignore"):
                tables = [symtable.symtable(self.source, "<cell>", "exec")]
        except (SyntaxError, RecursionError):
            return []  # `code` raises the same error, where it can be reported
        for table in tables:
            tables.extend(table.get_children())
        return tables


def _globals_read(table: symtable.SymbolTable, has_declarations: bool) -> Iterable[str]:
    names: Iterable[str]
    if isinstance(table, symtable.Function):
        names = table.get_globals()
        if not has_declarations:  # then a function can do nothing with a global but read it
            return names
    elif isinstance(table, symtable.Class):  # it falls back on the global: `SUITS = SUITS`
        names = table.get_identifiers()
    else:
        names = [symbol.get_name() for symbol in table.get_symbols() if symbol.is_global()]
    return [name for name in names if table.lookup(name).is_referenced()]


def needed_for(names: Iterable[str], statements: Sequence[Statement]) -> list[Statement]:
    """Those of the statements, in order, that it takes to define these names and fill them in."""
    setters = _setters(tuple(statements))
    wanted, seen, chosen = [None, *names], set[str | None](), set[Statement]()
    for name in wanted:
        if name in setters and name not in seen:
            seen.add(name)
            chosen.update(setters[name])
            # A statement's words are far quicker to find than the names that it uses.
            users = (s for s in setters[name] if not seen.issuperset(setters.keys() & s.words))
            wanted += [used for statement in users for used in statement.uses]
    return [statement for statement in statements if statement in chosen]


def setting(names: Iterable[str], statements: Sequence[Statement]) -> list[Statement]:
    """Those of the statements, in order, that set these names. What they use is not followed."""
    setters = _setters(tuple(statements))
    chosen = {statement for name in (None, *names) for statement in setters.get(name, ())}
    return [statement for statement in statements if statement in chosen]


def needed_by(users: Collection[Statement], statements: Sequence[Statement]) -> set[Statement]:
    """What it takes to run these statements where they stand, which is nothing below them.

    A definition is the exception, since it may be called at any time.
    """
    setters, rows = _setters(tuple(statements)), list(enumerate(statements))
    first = {statement: row for row, statement in reversed(rows)}
    asking = [(len(rows) if s.defines else row, s) for row, s in rows if s in users]
    seen, chosen = set[str](), set[Statement]()
    for row, user in sorted(asking, key=itemgetter(0), reverse=True):
        wanted = list(user.uses)
        for name in wanted:
            if name not in seen:
                seen.add(name)
                chosen.update(above := [s for s in setters.get(name, ()) if first[s] < row])
                wanted += [used for statement in above for used in statement.uses]
    return chosen


@lru_cache(maxsize=16)
def _setters(statements: tuple[Statement, ...]) -> dict[str | None, list[Statement]]:
    setters: dict[str | None, list[Statement]] = {}
    for statement, sets in what_each_sets(statements).items():
        for name in sets:
            setters.setdefault(name, []).append(statement)
    return setters


@lru_cache(maxsize=16)
def what_each_sets(statements: tuple[Statement, ...]) -> dict[Statement, frozenset[str | None]]:
    """The names that each statement binds or changes. None stands for "anything may need it"."""
    sets = {s: s.binds | {None} if s.is_always_needed else s.binds for s in statements}
    doing = [s for s in statements if not s.defines and not s.is_import]
    data = {name for s in doing for name in s.binds}
    defined = {s.defines: s for s in statements if s.defines}
    functions = {name for name, s in defined.items() if not isinstance(s.node, ast.ClassDef)}
    for statement in doing:
        if changes := statement.changes:
            sets[statement] |= changes & data
            if (changed := changes.intersection(defined)) and _may_change_a_class(statement):
                sets[statement] |= changed
        for name in statement.uses & functions:
            function = defined[name]
            if function.declares or not data.isdisjoint(function.uses):
                sets[statement] |= function.changes & (data | function.declares)
    return sets


def _may_change_a_class(statement: Statement) -> bool:
    """Merely to hand a class to a function is to show it, or to test it."""
    is_call = isinstance(statement.node, ast.Expr)
    return not is_call or bool(_CHANGES_A_CLASS.match(statement.source))


def as_cell(statements: Sequence[Statement]) -> str:
    """Statements as the text of one cell, with two blank lines around each definition."""
    text = ""
    for before, statement in zip([None, *statements], statements, strict=False):
        if before:
            text += "\n\n\n" if before.defines or statement.defines else "\n"
        text += statement.source
    return text


def filename(cell: Cell) -> str:
    """Unique to the text, so that a traceback finds its lines whatever else has been read."""
    return f"<{cell.label}>{hash(cell.source) & 0xFFFFFFFF:x}"
