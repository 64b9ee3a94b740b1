"""Edits of a number that is worked out rightly, but is then unrounded, unbounded or in base ten."""

import ast
from collections.abc import Iterator

from cardbook.explaining.drafts import Edit, Slot
from cardbook.explaining.edits.scopes import ATOM, Option, Scope


def amount_edits(scope: Scope, slot: Slot, text: str) -> Iterator[Edit]:
    """A quotient rounded up or to a few places, and a difference that stops at some least."""
    node = slot.node
    for new, cost, holds in _roundings(scope, slot, text):
        yield scope.replaced(slot, new, cost, holds)._replace(kind="rounded-wrongly", part=text)
    is_a_term = isinstance(slot.parent, ast.BinOp) and text.isdecimal() and len(text) > 1
    if is_a_term and "0x" in scope.draft.source:
        yield Edit(*scope.draft.span(node), f"0x{text}", 1.4, "not-hexadecimal", text)
    is_used = isinstance(slot.parent, ast.Assign | ast.Return | ast.BinOp | ast.IfExp)
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Sub) and is_used:
        start, end = scope.draft.span(node)
        has_own = scope.draft.source[start - 1] + scope.draft.source[end] == "()"
        yield Edit(start - has_own, end + has_own, f"max(0, {text})", 3, "below-zero", text)
        others = (c for c in scope.constants if type(c) is int and c > 1 and str(c) not in text)
        for least in [*others][:4] if isinstance(node.right, ast.Constant) else ():
            line = f"max({least}, {text})"
            yield Edit(start - has_own, end + has_own, line, 3.4, "below-least", text)


def _roundings(scope: Scope, slot: Slot, text: str) -> Iterator[Option]:
    match slot.node:
        case ast.BinOp(whole, ast.FloorDiv(), part) | ast.Call(
            ast.Name("round" | "int"), [ast.BinOp(whole, ast.Div(), part)]
        ):
            size = scope.operand(part, 13)
            most = int(size) - 1 if size.isdecimal() else f"{size} - 1"
            yield f"({scope.operand(whole, 11)} + {most}) // {size}", 2, 12
        case ast.BinOp() if " / " in text and isinstance(slot.parent, ast.Return):
            yield from ((f"round({text}{places})", 2.4, ATOM) for places in (", 1", ", 2", ""))
