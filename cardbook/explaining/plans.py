"""Which sorts of edit to try where, and how soon."""

import ast
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import partial
from typing import NamedTuple

from cardbook.explaining.drafts import CONSTRUCTORS, LEAVING, Edit, Function, Site
from cardbook.explaining.edits import (
    expressions,
    members,
    omissions,
    outcomes,
    pieces,
    renewals,
    statements,
    texts,
)
from cardbook.explaining.edits.scopes import SIZED, Scope
from cardbook.explaining.surveys import Survey
from cardbook.explaining.trials import Outcome
from cardbook.explaining.values import is_error_class

_HAVE_AN_EMPTY = (int, float, *SIZED)
_DECLARATIONS = Function | ast.ClassDef | ast.Import | ast.ImportFrom


class Plan(NamedTuple):
    """A way to `make` edits. `cost` is added to the cost of each, which is at `least` so much."""

    cost: float
    least: float
    scope: Scope
    make: Callable[[], Iterable[Edit]]


def culprits_in(survey: Survey) -> dict[str, bool]:
    """The functions for which the reference's mends the first failure, and if so the next too."""
    passes = survey.workshop.passes
    mending = (name for name, outcome in with_each_swapped(survey) if outcome.passed)
    return {name: all(map(passes, survey.failing[1:3])) for name in mending}


def with_each_swapped(survey: Survey) -> Iterator[tuple[str, Outcome]]:
    """How the first failing step goes with the reference's version of one function at a time."""
    for name in survey.draft.functions:
        scope = survey.scope(name)
        edit = pieces.whole_body(scope) if survey.ran(scope) and not scope.is_copy else None
        if edit and survey.workshop.build(survey.draft, edit):
            yield name, survey.workshop.run(survey.step)


def plans_for(
    survey: Survey, culprits: Mapping[str, bool], suspects: Collection[int] = ()
) -> Iterator[Plan]:
    """The plans for a draft, given its `culprits`, and `suspects`: lines that hold a trap."""
    error, call = survey.outcome.run.error, survey.outcome.run.mismatch.call
    make = omissions.stores if isinstance(error, AttributeError) else omissions.first_values
    trust = 0.3 if _may_store_otherwise(survey, culprits) else 1
    for name in survey.draft.functions:
        scope = survey.scope(name)
        cost = trust * _doubt_of(name, scope, culprits)
        is_named = survey.draft.functions[name].line in suspects
        of_the_def = -1 if is_named else cost + 1.5 * (not survey.ran(scope))
        yield _plan(of_the_def, 0, members.function_edits, scope)
        if survey.ran(scope):
            yield from _within(survey, scope, cost, suspects, 1 if name in culprits else trust)
            if survey.lacking and f".{survey.lacking}(" not in call:  # no value is a method
                yield _plan(0, 0, make, scope, survey.lacking)
    outside = survey.scope(None)
    for site in outside.sites:
        if isinstance(site.node, ast.ClassDef):
            yield _plan(0.4, 0, members.class_edits, outside, site)
            yield _plan(0.4, 0, members.parents, outside, site, call)
    yield from _within(survey, outside, 0, suspects, 1)


def _may_store_otherwise(survey: Survey, culprits: Collection[str]) -> bool:
    """Whether the data may have another form, so that the reference's methods prove little."""
    starts = [name for name in survey.draft.functions if name.endswith(CONSTRUCTORS)]
    return set(culprits) <= set(starts) and not all(survey.scope(name).is_copy for name in starts)


def _doubt_of(name: str, scope: Scope, culprits: Mapping[str, bool]) -> float:
    if not culprits or culprits.get(name):
        return 0
    if name in culprits:
        return 0.8 * any(culprits.values())
    return 2.2 if scope.twin else 0.7  # a culprit may only be the caller of a faulty helper


def _within(
    survey: Survey, scope: Scope, cost: float, suspects: Collection[int], trust: float
) -> Iterator[Plan]:
    """`trust` is how much it counts, from 0 to 1, that the reference has the same code."""
    cost += 3 * trust * scope.is_copy
    strange = 1.5 * (1 - scope.likeness)  # the pieces of another design seldom fit
    mismatch = survey.outcome.run.mismatch
    slips = texts.slips_between(mismatch.got, mismatch.wanted)
    doubts = {site: survey.doubt(site) for site in scope.sites}
    if scope.site:
        least = cost + min(doubts.values())
        yield _plan(least + strange, 0, pieces.missing_pieces, scope)
        yield _plan(least, 1, omissions.ending_edits, scope)
        yield _plan(least, 0.8, omissions.updates, scope)
        yield _plan(least, 0.6, renewals.renewals, scope)
        yield _plan(least, 0, omissions.made_each_time, scope)
        yield _plan(least, 2.2, pieces.missing_cases, scope)
        yield Plan(least, 4, scope, lambda: filter(None, [pieces.whole_body(scope)]))
    for site, doubt in doubts.items():
        if not isinstance(site.node, _DECLARATIONS):
            doubt += cost - 1.2 * any(line in suspects for line in site.lines)
            doubt -= 0.5 * scope.is_foreign(site)
            # A statement that the reference has too is seldom wrong, but may be in the wrong place.
            is_matched = site in scope.matched
            is_astray = site in scope.astray or _may_be_too_deep(survey, scope, site)
            misplaced = -1 if is_astray else 0.8 * is_matched
            yield _plan(doubt + misplaced, 0.2, statements.statement_edits, scope, site)
            if survey.missed(site):
                continue  # how it is written can make no difference
            if isinstance(site.node, ast.ExceptHandler) and _has_caught(survey, site.node):
                continue  # to catch some other error would only keep the handler from running
            doubt += 2 * trust * is_matched
            if site.line in survey.error_lines[-1:] and is_error_class(mismatch.wanted):
                yield _plan(doubt, 0.4, outcomes.other_error, scope, site, mismatch.wanted)
            for more, result in _fixed_results(survey, site):
                yield _plan(doubt + more, 0.4, outcomes.other_result, scope, site, result)
            if site.line in survey.trace.endings[:1]:
                yield _plan(doubt, 0.4, outcomes.argument_returned, scope, site, mismatch.wanted)
                results = mismatch.got, mismatch.wanted
                yield _plan(doubt, 0.6, outcomes.made_a_bool, scope, site, *results)
            if slips:
                yield Plan(doubt, 0.6, scope, partial(texts.text_edits, site, slips))
            yield _plan(doubt + strange, 0, pieces.statement_pieces, scope, site)
            yield _plan(doubt, 0.3, expressions.expression_edits, scope, site)
            yield _plan(doubt + strange, 1, pieces.expression_pieces, scope, site)


def _has_caught(survey: Survey, handler: ast.ExceptHandler) -> bool:
    return not survey.error_lines or handler.body[0].lineno in survey.trace.last


def _fixed_results(survey: Survey, site: Site) -> Iterator[tuple[float, object]]:
    """What the line that ended the failing call may have been meant to give, and a cost for it."""
    endings, wanted = survey.trace.endings, survey.outcome.run.mismatch.wanted
    if site.line not in endings[:1] or type(wanted) not in _HAVE_AN_EMPTY:
        return
    if len(endings) > 1:  # such as the base case of a recursion
        yield 1, type(wanted)()
    elif not wanted or site.words[-1].strip("'\"") == str(wanted):
        yield 0, wanted


def _may_be_too_deep(survey: Survey, scope: Scope, site: Site) -> bool:
    """Whether the last statement of a block seems to belong after it.

    It does if the reference has it outside that loop, or if the failing step passes the block by.
    """
    if not site.outer or len(site.block) == 1 or site.node is not site.block[-1]:
        return False
    is_passed_by = survey.missed(site) and not survey.missed(site.outer)
    return scope.is_nested_deeper(site) or is_passed_by and not isinstance(site.node, LEAVING)


def finer_plans(survey: Survey, line: int) -> list[Plan]:
    """The smallest edits of a line at which a larger one has worked, ahead of all else."""
    site = survey.draft.site_at(line)
    scope = survey.scope_at(line)
    makers = (pieces.expression_pieces, expressions.expression_edits, statements.statement_edits)
    return [_plan(-3, 0, make, scope, site) for make in makers if site]


def _plan(
    cost: float, least: float, make: Callable[..., Iterable[Edit]], scope: Scope, *site: object
) -> Plan:
    return Plan(cost, least, scope, partial(make, scope, *site))
