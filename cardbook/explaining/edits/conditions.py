"""Edits of a condition that reads well in English, and means something else in Python."""

import ast
from collections.abc import Iterator

from cardbook.explaining.drafts import Edit, Slot
from cardbook.explaining.edits.scopes import Scope

_KINDS = ("int", "float", "str", "bool", "list", "tuple", "dict", "set")


def kind_asked_for(scope: Scope, node: ast.expr) -> str:
    """The type in `x is list` or `type(x) == "list"`, neither of which asks what `x` is."""
    match node:
        case ast.Compare(ast.Call(ast.Name("type"), [_]), [_], [ast.Constant(str(name))]):
            return name if name in _KINDS else ""
        case ast.Compare(ast.Name() | ast.Subscript() as left, [op], [ast.Name(name)]):
            held = scope.value_of(left)
            is_asked = not isinstance(op, ast.In | ast.NotIn) and name not in scope.names
            is_a_thing = held is not None and not isinstance(held, type)
            return name if name in _KINDS and is_asked and is_a_thing else ""
    return ""


def spelt_out(scope: Scope, slot: Slot) -> Iterator[Edit]:
    """A whole comparison for each part of `a or b < 1` or `0 > a > most`, or an `isinstance`."""
    draft, node = scope.draft, slot.node
    match node:
        case ast.BoolOp(_, [*bare, ast.Compare(left, [_], _) as last]) if all(
            isinstance(each, ast.Name | ast.Attribute) for each in [*bare, left]
        ):
            tail = draft.source[draft.span(left)[1] : draft.span(last)[1]]
            tests = [draft.text(each) + tail for each in [*bare, left]]
            for word in ("or", "and"):
                edit = scope.replaced(slot, f" {word} ".join(tests), 1.2, 3)
                yield edit._replace(kind="not-compared", part=draft.text(bare[0]))
        case ast.Compare(left, [op], [_]) if kind := kind_asked_for(scope, node):
            thing = vars(left)["args"][0] if draft.text(left).startswith("type(") else left
            negation = "not " * isinstance(op, ast.NotEq | ast.IsNot)
            edit = scope.replaced(
                slot, f"{negation}isinstance({draft.text(thing)}, {kind})", 0.4, 5
            )
            yield edit._replace(kind="class-as-value", part=draft.text(node))
        case ast.Compare(_, [_, _], [middle, _]):
            (start, end), (a, b) = draft.span(node), draft.span(middle)
            either = f"{draft.source[start:b]} or {draft.source[a:end]}"
            edit = scope.replaced(slot, either, 0.9, 3)
            yield edit._replace(kind="chain-for-either", part=draft.text(node))
