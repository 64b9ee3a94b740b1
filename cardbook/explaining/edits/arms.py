"""Edits of one `case` of a `match`, or one `except` of a `try`."""

import ast
from collections.abc import Iterator

from cardbook.explaining.drafts import LEAVING, Edit, Site
from cardbook.explaining.edits.moves import removal
from cardbook.explaining.edits.scopes import Scope, together


def arm_edits(scope: Scope, site: Site) -> Iterator[Edit]:
    """The arm moved or taken out, or its pattern written in another way."""
    if site.indent is not None and len(site.block) > 1:
        yield removal(site)._replace(cost=2.6, kind="extra-statement", at=(site.line,))
        yield from _moved(scope, site)
    if isinstance(site.node, ast.ExceptHandler) and not isinstance(site.node.body[-1], LEAVING):
        last = scope.draft.site_at(site.node.body[-1].lineno)
        if last and last.indent:
            end = site.rows[1]
            yield Edit(end, end, f"{last.indent}raise\n", 0.8, "error-dropped", at=(site.line,))
    if pattern := getattr(site.node, "pattern", None):
        met = scope.value_of(getattr(site.outer and site.outer.node, "subject", pattern))
        yield from _patterns(scope, pattern, [met] * (type(met) in (int, str)) + scope.constants)


def _moved(scope: Scope, site: Site) -> Iterator[Edit]:
    """Only the first arm that fits is run, so one may stand in the way of another."""
    above = [each for each in scope.sites if each.block is site.block and each.line < site.line]
    for rank, other in enumerate(reversed(above)):
        put = Edit(other.rows[0], other.rows[0], scope.draft.source[slice(*site.rows)], 0)
        edit = together(scope, [put, removal(site)], 1.4 + rank / 3)
        yield edit._replace(kind="arm-in-the-way", part=other.text, at=(other.line, site.line))


def _patterns(scope: Scope, pattern: ast.pattern, values: list[object]) -> Iterator[Edit]:
    text, span = scope.draft.text, scope.draft.span
    for node in ast.walk(pattern):
        match node:
            case ast.MatchSequence([ast.MatchValue(), _, *_] as items):
                either = " | ".join(map(text, items))
                yield Edit(*span(node), either, 0.8, "sequence-for-either", text(node))
            case ast.MatchSequence([*_, before, ast.MatchStar() as star]):
                yield Edit(span(before)[1], span(star)[1], "", 1.6, "wrong-pattern", text(pattern))
            case ast.MatchSingleton(bool(truth)):
                yield Edit(*span(node), str(not truth), 1.6, "wrong-pattern", text(pattern))
                yield Edit(*span(node), "_", 2.4, "wrong-pattern", text(pattern))
            case ast.MatchOr(items):
                for dropped in items:
                    rest = " | ".join(text(each) for each in items if each is not dropped)
                    yield Edit(*span(node), rest, 2.4, "wrong-pattern", text(pattern))
        if isinstance(node, ast.MatchOr) or (node is pattern and isinstance(node, ast.MatchValue)):
            end = span(node)[1]
            for rank, value in enumerate(values):
                yield Edit(
                    end, end, f" | {value!r}", 3 if rank else 1, "wrong-pattern", text(pattern)
                )
