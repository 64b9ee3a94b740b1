"""From a cell's text to its statements."""

import ast
import linecache
import re
import textwrap
import warnings
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

from cardbook.source.cells import Cell
from cardbook.source.magics import body_of, without_magics
from cardbook.source.newer import in_older_syntax
from cardbook.source.statements import DEFINITION, Statement, filename
from cardbook.source.trees import Definition

_MODULES_NAME = re.compile(r"__name__(?<!\.__name__)")
# What a paste may bring along: line numbers, and characters that cannot be seen.
_CAME_WITH_IT = re.compile(r"(?m)^ *\d+[.:|]?[ \t]+|[\u200b-\u200d\u2060\ufeff]")
_BLOCK_START = re.compile(r"(?:class|def|import|from)\s|@|\w+\s*=")


@dataclass(frozen=True)
class Broken:
    """Lines that are not valid Python, and the names that they were meant to define."""

    cell: Cell
    names: tuple[str, ...]
    error: SyntaxError
    source: str


@lru_cache(maxsize=1000)
def parse_cell(cell: Cell) -> tuple[list[Statement], list[Broken]]:
    """A cell's statements. A syntax error costs only the class or function that holds it."""
    text = textwrap.dedent(cell.source) if cell.source[:1].isspace() else cell.source
    lines, name = body_of(text.split("\n")), filename(cell)
    linecache.cache[name] = (0, None, [f"{line}\n" for line in lines], name)
    with suppress(SyntaxError):
        return _statements(cell, lines), []
    statements, broken = [], []
    for start, end in _blocks(lines):
        try:
            statements += _statements(cell, [""] * start + lines[start:end])
        except SyntaxError as error:
            source = "\n".join(lines[start:end]).rstrip()
            names = DEFINITION.findall(_CAME_WITH_IT.sub("", source))
            broken.append(Broken(cell, tuple(names), error, source))
    return statements, broken


def _statements(cell: Cell, lines: list[str]) -> list[Statement]:
    tree, lines = _parse(lines)
    if _MODULES_NAME.search("\n".join(lines)):
        tree, lines = _parse(_without_main_guards(tree, lines))
        for node in () if cell.label.endswith(".py") else ast.walk(tree):
            if isinstance(node, ast.Compare):  # in a notebook, __name__ is "__main__"
                node.left, *node.comparators = map(_as_main, [node.left, *node.comparators])
    return [_statement(cell, node, lines) for node in tree.body if not isinstance(node, ast.Pass)]


def _parse(lines: list[str]) -> tuple[ast.Module, list[str]]:
    """The tree, and the lines that it is of: without magics or newer syntax, if they had any."""
    with suppress(SyntaxError):
        return _tree(lines), lines
    lines = without_magics(lines)
    try:
        return _tree(lines), lines
    except SyntaxError:
        older = in_older_syntax("\n".join(lines)).split("\n")
        with suppress(SyntaxError):
            return _tree(older), older
        raise


def _tree(lines: list[str]) -> ast.Module:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse("\n".join(lines))
    except (ValueError, RecursionError, MemoryError) as error:
        raise SyntaxError(str(error) or "too complex to read") from None


def _without_main_guards(tree: ast.Module, lines: list[str]) -> list[str]:
    """The lines, with definitions under `if __name__ == "__main__":` moved out to the margin."""
    lines = list(lines)
    for node in tree.body:
        is_guard = isinstance(node, ast.If) and not node.orelse and _is_main_test(node.test)
        if (
            isinstance(node, ast.If)
            and is_guard
            and any(isinstance(s, Definition) for s in node.body)
        ):
            texts = (n for n in ast.walk(node) if isinstance(n, ast.Constant | ast.JoinedStr))
            quoted = {at for n in texts for at in range(n.lineno, n.end_lineno or 0)}
            for at in set(range(node.lineno, node.end_lineno or 0)) - quoted:
                lines[at] = re.sub(rf"^\s{{,{node.body[0].col_offset}}}", "", lines[at])
            lines[node.lineno - 1] = ""
    return lines


def _is_main_test(test: ast.expr) -> bool:
    return sorted(ast.unparse(test).split()) == ["'__main__'", "==", "__name__"]


def _as_main(node: ast.expr) -> ast.expr:
    is_name = isinstance(node, ast.Name) and node.id == "__name__"
    return ast.copy_location(ast.Constant("__main__"), node) if is_name else node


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
