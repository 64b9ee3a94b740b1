"""How much of a program's existing code a change touched."""

import ast
from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass
from difflib import SequenceMatcher

from cardbook.base.errors import CardbookError
from cardbook.diagrams.written import MOST_CHARACTERS
from cardbook.source.cells import Cell
from cardbook.source.parsing import parse_cell
from cardbook.source.trees import without_docstrings

MOST_LINES = 3000


@dataclass(frozen=True, repr=False)
class Change:
    """The difference between two versions of a program, piece by piece.

    A piece is a method (`Hand.add`), a function, a constant, or what a class has besides its
    methods (`Hand`). `lines_touched` counts the lines that were altered, put in or taken out of
    the pieces that existed, and `lines_added` those of the new pieces.
    """

    edited: tuple[str, ...]
    removed: tuple[str, ...]
    added: tuple[str, ...]
    lines_touched: int
    lines_added: int
    lines_before: int

    @property
    def touched(self) -> tuple[str, ...]:
        """The pieces that existed, and were edited or removed."""
        return self.edited + self.removed

    def __repr__(self) -> str:
        def told(lines: int, pieces: tuple[str, ...]) -> str:
            where = f", in {', '.join(pieces)}" if pieces else ""
            return f"{lines} line{'s' * (lines != 1)}{where}."

        return (
            f"Existing code touched: {told(self.lines_touched, self.touched)}\n"
            f"New code: {told(self.lines_added, self.added)}"
        )


def change_between(before: str, after: str) -> Change:
    """Compare two versions of some source text, without running either.

    Comments, docstrings, imports, layout and the order of definitions make no difference, and a
    statement is one line however it is wrapped. A renamed piece is one removed and one added.
    Invalid Python is refused, and so is a program of more than 3,000 lines.

    >>> old = '''
    ... def worth(coin):
    ...     return 1
    ... '''
    >>> change_between(old, old.replace("1", "VALUES[coin]") + "VALUES = {'dime': 10}")
    Existing code touched: 1 line, in worth.
    New code: 1 line, in VALUES.
    """
    old, new = _pieces(before), _pieces(after)
    edited = tuple(name for name in old if name in new and old[name] != new[name])
    removed = tuple(name for name in old if name not in new)
    added = tuple(name for name in new if name not in old)
    return Change(
        edited,
        removed,
        added,
        lines_touched=sum(_distance(old[name], new.get(name, [])) for name in edited + removed),
        lines_added=sum(len(new[name]) for name in added),
        lines_before=sum(map(len, old.values())),
    )


def _distance(old: list[str], new: list[str]) -> int:
    """Lines altered, put in or taken out. One that is only indented further is not altered."""
    matcher = SequenceMatcher(None, [s.strip() for s in old], [s.strip() for s in new])
    edits = [span for tag, *span in matcher.get_opcodes() if tag != "equal"]
    return sum(max(b - a, d - c) for a, b, c, d in edits) or 1


def _pieces(source: str) -> dict[str, list[str]]:
    if len(source) > MOST_CHARACTERS:
        raise CardbookError(f"code of more than {MOST_CHARACTERS:,} characters cannot be compared")
    statements, broken = parse_cell(Cell("source", source))
    if broken:
        raise CardbookError(f"code that is not valid Python cannot be compared: {broken[0].error}")
    latest: dict[str, dict[str, list[str]]] = {}
    try:
        for statement in (s for s in statements if not s.is_import):
            name = statement.defines or ", ".join(sorted(statement.binds)) or "the top level"
            if statement.defines or name not in latest:
                latest[name] = {}
            [node] = without_docstrings(ast.parse(ast.unparse(statement.node))).body
            for piece, part in _split(name, node):
                lines = [line for line in ast.unparse(part).split("\n") if line]
                latest[name].setdefault(piece, []).extend(lines)
    except RecursionError:
        raise CardbookError("the code is too deeply nested to be compared") from None
    pieces = {piece: lines for each in latest.values() for piece, lines in each.items()}
    if sum(map(len, pieces.values())) > MOST_LINES:
        raise CardbookError(f"code of more than {MOST_LINES:,} lines cannot be compared")
    return pieces


def _split(name: str, node: ast.stmt) -> Iterator[tuple[str, ast.stmt]]:
    if not isinstance(node, ast.ClassDef):
        yield name, node
        return
    rest = copy(node)
    rest.body = [part for part in node.body if not isinstance(part, ast.FunctionDef | ast.Pass)]
    yield name, rest
    yield from ((f"{name}.{m.name}", m) for m in node.body if isinstance(m, ast.FunctionDef))
