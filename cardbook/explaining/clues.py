"""How likely each statement is to hold the fault, where no mend has proven one.

No one clue can be trusted, so each has a weight in clues.toml, which benchmarks/weights.py fits.
"""

import ast
import re
import tomllib
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from math import exp, log1p
from pathlib import Path

from cardbook.explaining.drafts import Function, Site
from cardbook.explaining.origins import Origin
from cardbook.explaining.quoting import guard_of
from cardbook.explaining.search import Search
from cardbook.explaining.slices import (
    is_constructing,
    is_plain_access,
    left_idle,
    only_hands_on,
    sites_behind,
)
from cardbook.explaining.spectra import Spectrum
from cardbook.explaining.surveys import Survey

Clues = dict[str, float]
ELSEWHERE = 0
"""In place of a line's number: the fault is in none of the lines, or is that one is missing."""
_SORTS = re.compile(r"\b(sort|sorted|reverse|reversed)\(")
_ARITHMETIC = {"-", "*", "/", "//", "%"}


def chances(search: Search, origin: Origin | None, end: Site | None) -> dict[int, float]:
    """For the line of each statement that may be at fault, the chance that it is.

    `end` is the statement at which the failure first shows.
    """
    return weighed(clues_in(search, origin, end), weights())


def weighed(clues: dict[int, Clues], weights: Clues) -> dict[int, float]:
    """Each line's chance. What they leave short of 1 is the chance of a fault `ELSEWHERE`.

    >>> weighed({ELSEWHERE: {"none": 1}, 7: {"odd": 2}}, {"none": 3.0, "odd": 1.5})
    {7: 0.5}
    """
    odds = {n: exp(sum(weights[key] * its[key] for key in its)) for n, its in clues.items()}
    total = sum(odds.values())
    return {line: each / total for line, each in odds.items() if line != ELSEWHERE}


@cache
def weights() -> Clues:
    """What each clue counts for."""
    return tomllib.loads(Path(__file__).with_name("clues.toml").read_text(encoding="utf-8"))


def clues_in(search: Search, origin: Origin | None, end: Site | None) -> dict[int, Clues]:
    """The clues of each statement that may have a part in the failure that is shown."""
    survey = search.survey
    scene = set(survey.scene_lines) or survey.trace.lines
    sites = [site for site in survey.draft.sites if _may_be_at_fault(search, scene, site)]
    kinds = (
        _of_the_cases(survey, scene, sites),
        _of_the_trials(search, sites),
        _of_the_run(survey, scene, origin, end, sites),
        (_of_its_form(survey, site) for site in sites),
    )
    found: dict[int, Clues] = {ELSEWHERE: {"elsewhere": 1}}
    for site, *each in zip(sites, *kinds, strict=True):
        found[site.line] = {key: value for its in each for key, value in its.items()}
    return found


def _may_be_at_fault(search: Search, scene: set[int], site: Site) -> bool:
    survey = search.survey
    if (name := survey.draft.holder(site.line)) not in survey.draft.functions:
        return not isinstance(site.node, ast.Import | ast.ImportFrom)
    scope = survey.scope(name)
    if is_plain_access(scope, site):
        return False
    if search.culprits and scope.twin:
        return name in search.culprits
    return not survey.is_followed or any(each.line in scene for each in scope.sites)


def _of_the_cases(survey: Survey, scene: set[int], sites: list[Site]) -> Iterator[Clues]:
    spectrum, bodies = Spectrum(survey), survey.draft.bodies
    best = max((spectrum.likeness(site.lines) for site in sites if site.line in scene), default=0)
    for site in sites:
        home = [each.line for each in bodies[site.function]] if site.function else []
        likeness, passes = spectrum.likeness(site.lines), spectrum.share_of_passes(site.lines)
        yield {
            "goes-with-failing": likeness,
            "goes-best-with-failing": site.line in scene and likeness == best,
            "its-function-goes-with-failing": spectrum.likeness(home),
            "runs-in-passes": passes,
            "runs-only-in-failures": likeness > 0 and not passes,
        }


def _of_the_trials(search: Search, sites: list[Site]) -> Iterator[Clues]:
    furthest = max((reach for _, reach in search.gains), default=0)
    best = {line for change, reach in search.gains if reach == furthest for line in change.lines}
    ease = defaultdict[int, float](float)
    for change in (change for change, _ in search.gains if len(change.edits) == 1):
        ease[change.line] = max(ease[change.line], 1 / change.size)
    for site in sites:
        yield {
            "a-small-edit-gets-past": max(ease[line] for line in site.lines),
            "an-edit-gets-furthest": not best.isdisjoint(site.lines),
        }


def _of_the_run(
    survey: Survey, scene: set[int], origin: Origin | None, end: Site | None, sites: list[Site]
) -> Iterator[Clues]:
    behind = sites_behind(survey, end, origin.attribute if origin else "")
    guards = guard_of(survey, end.line) if end else []
    idle = left_idle(survey, behind)
    is_of_another_kind = bool(origin and origin.is_of_another_kind)
    is_out_of_order = bool(origin and origin.is_out_of_order)
    for site in sites:
        ran, block = site.line in scene, getattr(site.node, "body", [])
        yield {
            "feeds-the-result": site in behind if behind else ran,
            "its-method-may-lack-an-update": site.function in idle and ran,
            "gives-the-result": site is end,
            "gives-another-type": site is end and is_of_another_kind,
            "sorts-what-is-out-of-order": is_out_of_order and bool(_SORTS.search(site.text)),
            "decides-the-ending": site.line in guards,
            "skips-its-block": ran and any(first.lineno not in scene for first in block[:1]),
        }


def _of_its_form(survey: Survey, site: Site) -> Clues:
    scope = survey.scope_at(site.line)
    return {
        "is-in-the-reference": site in scope.matched - scope.astray,
        "words": log1p(len(site.words)),
        "calls": log1p(site.text.count("(")),
        "depth": len(list(site.ancestors())),
        "arithmetic": not _ARITHMETIC.isdisjoint(site.words),
        "changes-an-object": bool(site.stores) and not is_constructing(site),
        "only-hands-on": only_hands_on(site),
        "raises": isinstance(site.node, ast.Raise),
        "is-a-heading": isinstance(site.node, Function | ast.ClassDef),
    }
