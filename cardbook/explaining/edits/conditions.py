"""Edits of a condition that reads well in English, and means something else in Python."""

import ast
from collections.abc import Iterator

from cardbook.explaining.drafts import Edit, Slot
from cardbook.explaining.edits.scopes import Scope


def spelt_out(scope: Scope, slot: Slot) -> Iterator[Edit]:
    """A whole comparison for each part of `a or b < 1`, or of `0 > a > most`."""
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
        case ast.Compare(_, [_, _], [middle, _]):
            (start, end), (a, b) = draft.span(node), draft.span(middle)
            either = f"{draft.source[start:b]} or {draft.source[a:end]}"
            edit = scope.replaced(slot, either, 0.9, 3)
            yield edit._replace(kind="chain-for-either", part=draft.text(node))
