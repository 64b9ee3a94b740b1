"""The lines that a failure points at when no mend has been found."""

import ast
from types import FrameType
from typing import Any

from cardbook.checking.probe import NOTHING
from cardbook.checking.values import show
from cardbook.explaining.drafts import Edit, Site, tokens
from cardbook.explaining.edits.pieces import whole_body
from cardbook.explaining.mends import MOST_LINES
from cardbook.explaining.origins import Origin
from cardbook.explaining.quoting import bare_quote, guard_of, quote
from cardbook.explaining.search import Search
from cardbook.explaining.sightings import run_again
from cardbook.explaining.slices import lines_behind
from cardbook.explaining.stops import failing_node
from cardbook.explaining.surveys import Survey
from cardbook.results.exercises import Quote

_FEW_LINES = 5


def quotes_without_a_mend(search: Search) -> list[Quote]:
    """Where the run first goes wrong, and why that may be, if few lines are left to choose from."""
    survey = search.survey
    if survey.is_endless and (loop := _endless_loop(survey)):
        return [quote(survey, loop, "The run never gets out of the loop at {}")]
    culprit = max(search.culprits, key=search.culprits.__getitem__, default=None)
    wrong = survey.error_lines[-1:] or (_first_wrong_line(survey, culprit) if culprit else [])
    costs = _suspicion(search, culprit, wrong)
    is_narrow = len(costs) <= _FEW_LINES and (culprit or len(survey.draft.functions) == 1)
    mismatch = survey.outcome.run.mismatch
    is_plain = mismatch.wanted is not NOTHING and not isinstance(
        mismatch.got, type(mismatch.wanted)
    )
    if not (is_narrow or is_plain or survey.error_lines):
        return []  # a wrong line is worse than none
    if is_narrow and costs and wrong and _only_hands_back(survey, wrong[0]):
        wrong = []
    likely = sorted(costs, key=costs.__getitem__)[: MOST_LINES - len(wrong)]
    quotes = [quote(survey, wrong, "The fault first shows at {}")] if wrong else []
    if likely and is_narrow:
        quotes.append(quote(survey, likely, "The reason may lie in {}"))
    elif wrong:
        quotes += _quotes_of_sources(survey, wrong[0], culprit)
    return quotes


def quotes_at_a_stop(survey: Survey) -> list[Quote]:
    """The line that Python could not carry out, and those that gave it its values."""
    line = survey.error_lines[-1]
    return [quote(survey, [line]), *_quotes_of_sources(survey, line)]


def quotes_from_the_run(search: Search, origin: Origin) -> list[Quote]:
    """The lines that a wrong value comes from, unless the fault is known to be elsewhere."""
    survey = search.survey
    lines = lines_behind(survey, origin)
    places = set(map(survey.draft.place, lines))
    if not lines or (search.culprits and places.isdisjoint(search.culprits)):
        return []
    lead = "The function ends after {}" if origin.falls_off else "The wrong value comes from {}"
    if origin.site and origin.site.line == lines[0] and origin.turn:
        return [quote(survey, lines, lead, origin.turn)]
    return [bare_quote(survey.draft, lines, lead)]  # the values might be another call's


def _only_hands_back(survey: Survey, line: int) -> bool:
    """Whether a line returns a variable of the right type, which other lines filled wrongly."""
    site, mismatch = survey.draft.site_at(line), survey.outcome.run.mismatch
    returned = site.node.value if site and isinstance(site.node, ast.Return) else None
    return isinstance(returned, ast.Name) and type(mismatch.got) is type(mismatch.wanted)


def _quotes_of_sources(survey: Survey, line: int, culprit: str | None = None) -> list[Quote]:
    site = survey.draft.site_at(line)
    sources = _sources_of(survey, site) if site and site.function else []
    sources = [n for n in sources if culprit in (None, survey.draft.place(n))][: MOST_LINES - 1]
    return [quote(survey, sources, "What happens there depends on {}")] if sources else []


def _sources_of(survey: Survey, site: Site) -> list[int]:
    """The tests that led to a line, and the last statement to set each value that it rests on.

    Where Python stopped in one expression of the line, only the values in that one count.
    """
    node = failing_node(survey.outcome.run.error, site)[0] if survey.error_lines else None
    tests = [] if node else guard_of(survey, site.line)
    texts = [ast.unparse(node)] if node else [survey.draft.rows[n - 1] for n in (site.line, *tests)]
    wanted = {word for text in texts for word in tokens(text)} - {"self"}
    loops = (each for each in site.loops if isinstance(each.node, ast.While))
    found = [*tests, *(each.line for each in loops if wanted.intersection(each.reads))]
    for each in filter(None, map(survey.draft.site_at, reversed(survey.scene_lines))):
        own = {*each.sets, each.changes} if each.function is site.function else set()
        if each is not site and (given := wanted & (own | each.stores)):
            found.append(each.line)
            wanted -= given
    if node and wanted.intersection(survey.scope_at(site.line).parameters):
        found += survey.error_lines[-2:-1]  # the call that handed it in
    return [line for line in dict.fromkeys(found) if line != site.line]


def _suspicion(search: Search, culprit: str | None, wrong: list[int]) -> dict[int, float]:
    """A cost for each other line that ran and may be at fault: the likeliest has the least."""
    survey, costs = search.survey, {}
    at_fault = survey.draft.site_at(wrong[0]) if wrong else None
    for name in survey.draft.functions:
        scope = survey.scope(name)
        for site in scope.sites if culprit in (None, name) or not scope.twin else ():
            if (
                site.line in wrong
                or site in scope.matched - scope.astray
                or survey.trace.lines.isdisjoint(site.lines)
            ):
                continue
            feeds = at_fault and not {site.changes, *site.stores}.isdisjoint(at_fault.reads)
            costs[site.line] = survey.doubt(site) - min(search.helped[site.line], 4) / 4
            is_likely = feeds or site in scope.astray
            costs[site.line] += (
                -1 if is_likely else (len(site.words) <= 3) / 2 - scope.is_foreign(site)
            )
    return costs | dict.fromkeys(guard_of(survey, wrong[0]) if wrong else (), -1)


def _endless_loop(survey: Survey) -> list[int]:
    """The line of the innermost `while` that was still going round when the run was stopped."""
    sites = (survey.draft.site_at(line) for line in reversed(survey.error_lines))
    around = (each for site in sites if site for each in (site, *site.loops))
    return [each.line for each in around if isinstance(each.node, ast.While)][:1]


def _first_wrong_line(survey: Survey, name: str) -> list[int]:
    """The line that gives a function's first wrong result, or leaves its object wrong."""
    scope = survey.scope(name)
    ours, theirs = (_endings(survey, name, edit) for edit in (None, whole_body(scope)))
    for (line, result, state), (_, wanted, right) in zip(ours, theirs, strict=False):
        if result != wanted:
            return [line]
        for key in (key for key in right if state.get(key, right[key]) != right[key]):
            setting = [s.line for s in scope.sites if f".{key}" in s.text]
            return [line for line in setting if line in survey.trace.lines][-1:]
    return []


def _endings(survey: Survey, name: str, edit: Edit | None) -> list[tuple[int, str, dict[str, str]]]:
    """The line, result and state of its object with which each call of a function ends."""
    found: list[tuple[int, str, dict[str, str]]] = []

    def watcher(frame: FrameType, event: str, value: Any) -> None:
        if event == "return" and frame.f_code.co_qualname == name and len(found) < 100:
            state = getattr(frame.f_locals.get("self"), "__dict__", {})
            found.append((frame.f_lineno, show(value), {k: show(v) for k, v in state.items()}))

    run_again(survey, watcher, edit)
    return found
