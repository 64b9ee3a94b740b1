"""Edits that put statements in another place, or at another depth."""

import ast
import re
from collections.abc import Iterator

from cardbook.explaining.drafts import LEAVING, Edit, Site
from cardbook.explaining.edits.scopes import Scope, together

_FARTHEST, _TALLEST, _LONGEST_RUN = 8, 10, 4


def removal(site: Site) -> Edit:
    """Take a statement's lines out, with its `else:` if nothing else stands under that."""
    start, end = site.rows
    if len(site.block) > 1:
        return Edit(start, end, "", 0)
    above = site.draft.starts[site.line - 2]
    if site.draft.source[above:start].strip() == "else:":
        return Edit(above, end, "", 0)
    return Edit(start, end, "" if site.is_elif else f"{site.indent}pass\n", 0)


def moves(scope: Scope, site: Site) -> Iterator[Edit]:
    """Every move of a statement, alone or with some of those that follow it."""
    if site.is_elif:
        return
    following = [s for s in scope.sites if s.block is site.block and s.line >= site.line]
    for count in range(1, min(len(following), _LONGEST_RUN) + 1):
        run = following[:count]
        is_short = (run[-1].node.end_lineno or 0) - site.line < _TALLEST
        if is_short and run[-1].indent is not None and (count == 1 or count < len(site.block)):
            yield from _moved(scope, run)
    match [each.node for each in following[:2]]:  # a = b, then b = a
        case [ast.Assign([a], b), ast.Assign([c], d) as second]:
            targets, values = (", ".join(map(scope.draft.text, pair)) for pair in ((a, c), (b, d)))
            span, first = (site.head[0], scope.draft.span(second)[1]), scope.draft.text(a)
            if first in scope.draft.text(d) and scope.draft.text(c) in scope.draft.text(b):
                yield Edit(*span, f"{targets} = {values}", 2, "overwritten-first", first)
    yield from _result_first(scope, site)


def _result_first(scope: Scope, site: Site) -> Iterator[Edit]:
    """What is returned, worked out before a statement changes one of the things that it reads."""
    last = site.block[-1]
    value = last.value if isinstance(last, ast.Return) else None
    if not value or "." not in site.changes or "result" in scope.names:
        return
    if site.changes in (text := scope.draft.text(value)):
        line = Edit(site.rows[0], site.rows[0], f"{site.indent}result = {text}\n", 0)
        edit = together(scope, [line, Edit(*scope.draft.span(value), "result", 0)], 1.6)
        yield edit._replace(
            kind="overwritten-first", part=site.changes, at=(last.lineno, site.line)
        )


def _moved(scope: Scope, run: list[Site]) -> Iterator[Edit]:
    site, source = run[0], scope.draft.source
    start, end = site.rows[0], run[-1].rows[1]
    gone = removal(site) if len(run) == 1 else Edit(start, end, "", 0)
    if gone.text and site.outer and not getattr(site.outer.node, "orelse", True):
        return  # it would leave an empty `if` or loop behind
    for offset, indent, near in scope.places:
        if start <= near.rows[0] < end or gone.start < offset < end:
            continue
        if near.owner and not site.owner and near.owner.name in site.words:
            continue  # inside a class's own body, its name stands for an older class or for none
        low, high = (end, offset) if offset >= end else (offset, start)
        passed = [each for each in scope.sites if low <= each.rows[0] < high]
        is_level = near.block is site.block
        if len(passed) > (_FARTHEST if len(run) == 1 else 0 if is_level else 1):
            continue
        if isinstance(run[-1].node, LEAVING) and is_level and offset < start:
            continue  # it would only keep the lines that it passes from running
        text = re.sub(rf"(?m)^{site.indent}(?=.*\S)", indent, source[start:end])
        cost = 0.3 * (len(run) - 1)
        if not passed and not re.search(r"(?m)^\s*[^\s#]", source[low:high]):
            if indent == site.indent:
                continue
            edit = Edit(gone.start, end, gone.text + text, 1.5 + cost)
        else:
            cost += 2.1 + len(passed) / 5 + 0.6 * (not is_level and near.loops == site.loops)
            # In a loop above, it may serve only by being done sooner.
            cost += 0.3 * (offset < start and len(near.loops) > len(site.loops))
            edit = together(scope, [gone, Edit(offset, offset, text, 0)], cost)
        kind = _kind(run, near, offset)
        beside = [each.line for each in passed if is_level and each.block is site.block]
        at = (*_lines(run), *(beside[-1:] if offset > start else beside[:1]))
        if cut := _return_that_cuts_off(scope, run, passed if is_level else []):
            yield edit._replace(kind="leaves-before", part=cut[1].text, at=_lines(cut))
        else:
            yield edit._replace(kind=kind, at=at)


def _return_that_cuts_off(scope: Scope, run: list[Site], passed: list[Site]) -> list[Site]:
    """A `return` in a branch, and the change below it, if the two are made to change places."""
    moved = [each for each in scope.sites if run[0].rows[0] <= each.rows[0] < run[-1].rows[1]]
    above, below = sorted([moved, passed or moved], key=lambda sites: sites[0].line)
    returns = [s for s in above if isinstance(s.node, ast.Return)]
    is_cut = passed and returns and not returns[-1].loops and len(below) == 1 and below[0].changes
    return [returns[-1], below[0]] if is_cut and len(returns) == 1 else []


def _lines(sites: list[Site]) -> tuple[int, ...]:
    return tuple(site.line for site in sites)


def _kind(run: list[Site], near: Site, offset: int) -> str:
    site = run[0]
    if len(near.loops) < len(site.loops):
        return "returns-in-loop" if isinstance(run[-1].node, ast.Return) else "inside-loop"
    if near.loops != site.loops:
        return "returns-too-late" if isinstance(site.node, ast.Return) else "outside-loop"
    if near.block is not site.block:
        return "wrong-block"
    return "too-early" if offset > site.rows[0] else "too-late"
