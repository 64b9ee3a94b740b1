"""The lines that a failure points at."""

import ast
import textwrap
from collections.abc import Sequence
from dataclasses import replace

from cardbook.base.text import shorten
from cardbook.explaining.drafts import LEAVING, Draft, Edit, tokens
from cardbook.explaining.mends import MOST_LINES, Change
from cardbook.explaining.models import parameters
from cardbook.explaining.origins import turn_behind
from cardbook.explaining.search import Search
from cardbook.explaining.sightings import turn_that_differs, values_at
from cardbook.explaining.surveys import Survey
from cardbook.results.exercises import Quote


def bare_quote(draft: Draft, numbers: Sequence[int], lead: str = "") -> Quote:
    """Some lines of an answer. `lead` has `{}` where they are named."""
    numbers = sorted(set(numbers))
    names = list(dict.fromkeys(map(draft.place, numbers)))
    if not all(names):  # a line at the margin belongs to none of them
        names = []
    places = " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
    these = "this line" if len(numbers) == 1 else "these lines"
    lead = (lead or "Look at {}").format(f"{these} of {places}" if places else these)
    lines = textwrap.dedent("\n".join(draft.rows[number - 1] for number in numbers)).split("\n")
    return Quote(f"{lead}:", tuple(shorten(line.rstrip()) for line in lines), tuple(numbers))


def quote(survey: Survey, numbers: Sequence[int], lead: str = "", turn: int | None = None) -> Quote:
    """Some lines of the answer, with the values that the first saw on one `turn` through it.

    Unless it is given, that is the last turn that has a part in the wrong result.
    """
    site, values = survey.draft.site_at(numbers[0]), ""
    if site and site.function and (turn := turn or turn_behind(survey, site)):
        values = values_at(survey, site, turn)
    return replace(bare_quote(survey.draft, numbers, lead), values=values)


def quotes_for(survey: Survey, change: Change, *, is_vague: bool, is_sure: bool) -> list[Quote]:
    """The lines that a change is made to. If it `is_vague`, those that bear on them too.

    Where it `is_sure` that the changed line holds the fault, no other line is suspected.
    """
    if not (numbers := change.lines):
        return []
    (draft, edit), lead = change.edits[0], ""
    adds_lines = edit.start == edit.end and edit.text.endswith("\n") and "@" not in edit.text
    if adds_lines and len(change.edits) == 1 and (hidden := change.bypassed or change.duplicated):
        numbers = [*(site.line for site in hidden[:2]), *numbers]
    elif adds_lines and len(change.edits) == 1:
        line, body = draft.line_at(edit.start), survey.scope_at(numbers[0]).sites
        above = [site.line for site in body if site.line < line][-1:]
        below = [site.line for site in body if site.line >= line][:1]
        side = "between" if above and below else "after" if above else "before"
        numbers, lead = [*below, *above] or numbers, f"Something is missing {side} {{}}"
        if change.causes[0].id == "parent-not-called":  # the call may as well come first
            numbers.append(draft.functions[draft.holder(numbers[0])].line)
            lead = "Something is missing near {}"
    elif len(numbers) == 1 and is_sure:
        numbers += _sharers(survey, change)
    elif len(numbers) == 1:
        hidden = change.bypassed[: MOST_LINES - 1] if draft is survey.draft else []
        numbers = [site.line for site in hidden] + numbers
        numbers += _updates(survey, numbers[-1]) + _sharers(survey, change)
        if _could_be_done_later(change):
            numbers += _readers(survey, change.line)
        if is_vague or change.is_borrowed:
            numbers += [site.line for site in change.duplicated]
            numbers += _bearing_on(survey, change.line, edit)
        elif change.is_novel:
            numbers += _readers(survey, change.line)[:1]
    elif is_vague and len(change.edits) == 1:
        numbers = [site.line for site in change.bypassed[-1:]] + numbers
    turn = turn_that_differs(survey, change, numbers[0])
    return [quote(survey, list(dict.fromkeys(numbers))[:MOST_LINES], lead, turn)]


def quotes_for_a_rival(search: Search, quoted: Sequence[Quote]) -> list[Quote]:
    """The line of another mend, since nothing tells which of the two the student meant."""
    taken, rival = [number for each in quoted for number in each.numbers], search.rival
    if not rival or rival.line in taken or not 0 < len(taken) < MOST_LINES:
        return []
    if rival.edits[0][1].kind == "extra-method":  # its `def` line is not at fault
        return []
    if search.mend and rival.is_like(search.mend):
        return [bare_quote(search.survey.draft, [rival.line], "It could also go near {}")]
    return [quote(search.survey, [rival.line], "It could also be put right at {}")]


def _bearing_on(survey: Survey, line: int, edit: Edit) -> list[int]:
    """The lines that decide whether an edited line runs, or that set the variables in it."""
    site, ran = survey.draft.site_at(line), survey.trace.lines
    if not site or not site.function:
        return []
    body = [each for each in survey.draft.bodies[site.function] if each.line in ran]
    tests = guard_of(survey, line)
    words = {*site.words, *tokens(edit.text)}
    if tests and isinstance(getattr(site.node, "value", None), ast.Constant):  # the test is wrong
        words = {word for at in tests for word in tokens(survey.draft.rows[at - 1])}
    setting = [each.line for each in body if each.line < line and words.intersection(each.sets)]
    storing = [each.line for each in body if "." in each.changes and each.changes in edit.text]
    guarded = [each.line for each in body if each.outer is site and each.changes][:1]
    return [*tests, *storing, *guarded, *setting[::-1]]


def _readers(survey: Survey, line: int) -> list[int]:
    """The next line to use the variable that a line sets. The fault may as well be in that use.

    A loop's header only hands the values on, so it is the line which uses those.
    """
    site = survey.draft.site_at(line)
    later = [s for s in survey.draft.bodies[site.function] if s.line > line] if site else []
    names, found = {site.changes} if site else set(), []
    for each in later:
        if not names.isdisjoint(each.reads):
            found.append(each.line)
            if not isinstance(each.node, ast.For):
                break
            names.update(each.sets)
    return found[:1] + found[1:][-1:]


def _could_be_done_later(change: Change) -> bool:
    """Whether a mend adds a whole step to a variable's value, which its use might do as well."""
    draft, edit = change.edits[0]
    site, new = draft.site_at(change.line), set(tokens(edit.text))
    if edit.kind or not site or not site.function or not isinstance(site.node, ast.Assign):
        return False
    if not set(tokens(draft.source[edit.start : edit.end])) - {"list", "+"} <= new:
        return False
    takes_in = new.difference(site.words, ["self"]).intersection(parameters(site.function))
    is_returned = any(s.text == f"return {site.changes}" for s in draft.bodies[site.function])
    return change.size > 3 or bool(takes_in and is_returned)


def _sharers(survey: Survey, change: Change) -> list[int]:
    """For a list that has to be copied, the line that then changes it."""
    cause, site = change.causes[0], survey.draft.site_at(change.line)
    if cause.id != "not-copied" or not site:
        return []
    later = [each for each in survey.draft.bodies[site.function] if each.line > site.line]
    return [each.line for each in later if each.changes == cause.fields["part"]][:1]


def guard_of(survey: Survey, line: int) -> list[int]:
    """The line of the `if` that decides whether a `return` or `raise` is reached, or with what."""
    site = survey.draft.site_at(line)
    if not site or not isinstance(site.node, ast.Return | ast.Raise):
        return []
    body = survey.draft.bodies[site.function]
    bearing = [s for s in body if isinstance(s.node, LEAVING) or s.changes in site.reads]
    around = (each for s in bearing for each in s.ancestors())
    tests = [each.line for each in around if isinstance(each.node, ast.If | ast.match_case)]
    return [number for number in survey.trace.last if number in tests and number < line][-1:]


def _updates(survey: Survey, line: int) -> list[int]:
    """For a line that starts a count, those that move it on: either can be what is wrong."""
    site = survey.draft.site_at(line)
    match site and site.node:
        case ast.Assign([target], ast.Constant(int())):
            moving = [s for s in survey.draft.sites if isinstance(s.node, ast.AugAssign)]
            start = f"{survey.draft.text(target)} "
            same = [s for s in moving if "." in start or (site and s.function is site.function)]
            return [
                s.line for s in same if s.text.startswith(start) and s.line in survey.trace.lines
            ][:1]
    return []
