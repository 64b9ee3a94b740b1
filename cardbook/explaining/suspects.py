"""The lines that a failure points at when no mend has been found."""

import ast
from typing import NamedTuple

from cardbook.checking.probe import NOTHING
from cardbook.explaining.clues import chances
from cardbook.explaining.divergence import first_wrong_line
from cardbook.explaining.drafts import Draft, Site, tokens
from cardbook.explaining.lacks import refusals_passed
from cardbook.explaining.mends import MOST_LINES
from cardbook.explaining.origins import Origin
from cardbook.explaining.quoting import guard_of, quote
from cardbook.explaining.search import Search
from cardbook.explaining.slices import sites_behind
from cardbook.explaining.stops import failing_node
from cardbook.explaining.surveys import Survey
from cardbook.results.exercises import Quote

LIKELY = 0.75
"""How likely it must be that the fault is in a place. A wrong place is worse than none."""
_ENOUGH, _FAIR, _SLIGHT = 0.94, 0.6, 0.05


class Suspicion(NamedTuple):
    """Lines to show; or if none is likely enough, a function that is."""

    quotes: list[Quote]
    function: str = ""


def suspicion(search: Search, origin: Origin | None) -> Suspicion:
    """Where the run stops, if it does, and the lines that most likely hold the fault."""
    survey = search.survey
    if survey.is_endless and (loop := _endless_loop(survey)):
        return Suspicion([quote(survey, loop, "The run never gets out of the loop at {}")])
    if origin and origin.site and origin.falls_off:
        return Suspicion([quote(survey, [origin.site.line], "The function ends after {}")])
    if origin and not (origin.site or origin.attribute):
        return Suspicion([])
    end = origin.site if origin else _first_wrong(search)
    first = survey.error_lines[-1:] or (
        [end.line] if end and _is_of_another_kind(survey, origin) else []
    )
    chance_of = chances(search, origin, end)
    quotes = [quote(survey, first, "The fault first shows at {}")] if first else []
    shown = [getattr(survey.draft.site_at(line), "line", line) for line in first]
    lines, chance = likeliest(chance_of, shown)
    if lines and (first or chance >= LIKELY or _is_narrowed(search, origin, lines, chance)):
        quotes.append(quote(survey, lines, "The reason may lie in {}"))
    return Suspicion(quotes, "" if quotes else _likely_function(survey.draft, chance_of))


def _is_narrowed(search: Search, origin: Origin | None, lines: list[int], chance: float) -> bool:
    """Whether the lines are of a method that is proven at fault, or all that the value rests on."""
    if search.culprits and len(search.survey.draft.functions) > 1 and chance >= _FAIR:
        return True
    behind = sites_behind(search.survey, origin.site, origin.attribute) if origin else []
    return bool(behind) and all(site.line in lines for site in behind)


def _first_wrong(search: Search) -> Site | None:
    """Where the run stops, or else where the method at fault first parts from the reference."""
    survey = search.survey
    culprit = max(search.culprits, key=search.culprits.__getitem__, default="")
    lines = survey.error_lines[-1:] or (first_wrong_line(survey, culprit) if culprit else [])
    return survey.draft.site_at(lines[0]) if lines else None


def _is_of_another_kind(survey: Survey, origin: Origin | None) -> bool:
    """Whether the wrong part of the result, or else all of it, is not even of the right type."""
    if origin:
        return origin.is_of_another_kind
    got, wanted = survey.outcome.run.mismatch.got, survey.outcome.run.mismatch.wanted
    return got is not NOTHING and wanted is not NOTHING and Origin(got, wanted).is_of_another_kind


def _likely_function(draft: Draft, chances: dict[int, float]) -> str:
    for name in draft.functions if len(draft.functions) > 1 else ():
        if sum(each for line, each in chances.items() if draft.holder(line) == name) >= LIKELY:
            return name.rstrip("'")
    return ""


def likeliest(chances: dict[int, float], shown: list[int]) -> tuple[list[int], float]:
    """The lines to add to those `shown`, and the chance that the fault is then among them.

    >>> likeliest({1: 0.5, 2: 0.25, 3: 0.125, 4: 0.125}, [4])
    ([1, 2], 0.875)
    """
    lines, chance = list[int](), sum(chances.get(line, 0) for line in shown)
    others = sorted((n for n in chances if n not in shown), key=lambda line: -chances[line])
    for line in others[: MOST_LINES - len(shown)]:
        if chance < _ENOUGH and chances[line] >= _SLIGHT:
            lines.append(line)
            chance += chances[line]
    return lines, chance


def quotes_at_a_stop(survey: Survey) -> list[Quote]:
    """The line that Python could not carry out, and those that led there or gave it its values."""
    line = survey.error_lines[-1]
    site, quotes = survey.draft.site_at(line), [quote(survey, [line])]
    if not site or not site.function:
        return quotes
    sources, room = _sources_of(survey, site), MOST_LINES - 1
    if tests := _refusals_about(survey, site, sources):
        quotes.append(quote(survey, tests[-room:], "The call gets past {}"))
    elif sources:
        quotes.append(quote(survey, sources[:room], "What happens there depends on {}"))
    return quotes


def _refusals_about(survey: Survey, site: Site, sources: list[int]) -> list[int]:
    """The tests that let a call by, of those that look at what the failing line rests on."""
    node = failing_node(survey.outcome.run.error, site)[0]
    names = set(site.reads).intersection(tokens(ast.unparse(node)) if node else site.reads)
    for source in filter(None, map(survey.draft.site_at, sources)):
        names.update(source.reads)
    tests = filter(None, map(survey.draft.site_at, refusals_passed(survey)))
    return [each.line for each in tests if each is not site and names & {*each.reads} - {"self"}]


def _sources_of(survey: Survey, site: Site) -> list[int]:
    """The tests that led to a line, and the last statement to set each value that it rests on.

    Where Python stopped in one expression of the line, only the values in that one count.
    """
    node = failing_node(survey.outcome.run.error, site)[0]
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


def _endless_loop(survey: Survey) -> list[int]:
    """The line of the innermost `while` that was still going round when the run was stopped."""
    sites = (survey.draft.site_at(line) for line in reversed(survey.error_lines))
    around = (each for site in sites if site for each in (site, *site.loops))
    return [each.line for each in around if isinstance(each.node, ast.While)][:1]
