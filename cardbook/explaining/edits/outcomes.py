"""Edits that go by what the failing call was to give: another error, or another result."""

import ast
from collections.abc import Iterator

from cardbook.base.text import shorten
from cardbook.checking.values import show
from cardbook.explaining.drafts import Edit, Site
from cardbook.explaining.edits.scopes import SIZED, Scope


def other_error(scope: Scope, site: Site, wanted: type) -> Iterator[Edit]:
    """A `raise` of the error that the step expects, where the answer has a name for that."""
    match site.node:
        case ast.Raise(ast.Call(ast.Name() as raised) | (ast.Name() as raised)):
            is_a_mixup = raised.id.startswith("NotImplemented") and scope.name.startswith("__")
            if not scope.unknown(wanted.__name__) and not is_a_mixup:
                yield Edit(*scope.draft.span(raised), wanted.__name__, 0.4)


def other_result(scope: Scope, site: Site, result: object) -> Iterator[Edit]:
    """A fixed result for the `return` of a special case."""
    value = site.node.value if isinstance(site.node, ast.Return) else None
    if value and site.outer and isinstance(site.outer.node, ast.If):
        new = repr(result).replace("'", '"')
        yield _in_place_of(scope, value, new, 0.4 if _is_fixed(value) else 1.6)


def argument_returned(scope: Scope, site: Site, wanted: object) -> Iterator[Edit]:
    """The argument that is the very result wanted, in place of a special case's fixed one."""
    value = site.node.value if isinstance(site.node, ast.Return) else None
    if value and site.outer and _is_fixed(value) and isinstance(wanted, SIZED) and wanted:
        shown = show(wanted)
        names = (name for name in scope.parameters if show(scope.seen.get(name)) == shown)
        yield from (_in_place_of(scope, value, name, 0.4) for name in names)


def made_a_bool(scope: Scope, site: Site, got: object, wanted: object) -> Iterator[Edit]:
    """True or False in place of a result that only counts as the right one."""
    value = site.node.value if isinstance(site.node, ast.Return) else None
    is_as_good = type(wanted) is bool and type(got) in (int, *SIZED) and bool(got) == wanted
    if value and is_as_good and not _is_fixed(value):
        yield Edit(*scope.draft.span(value), f"bool({scope.draft.text(value)})", 0.6)


def _is_fixed(value: ast.expr) -> bool:
    return not any(isinstance(each, ast.Name) for each in ast.walk(value))


def _in_place_of(scope: Scope, value: ast.expr, new: str, cost: float) -> Edit:
    part = shorten(scope.draft.text(value))
    return Edit(*scope.draft.span(value), new, cost, "wrong-result", part)
