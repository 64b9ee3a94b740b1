"""Telling a change that mends the student's code from one that only keeps it from running."""

import ast
import re
from collections import Counter
from traceback import walk_tb

from cardbook.course.exercises import Step
from cardbook.explaining.drafts import LOOPS, Draft, Edit, tokens
from cardbook.explaining.experiments import result_of
from cardbook.explaining.mends import Change
from cardbook.explaining.meters import FILE, Exhausted
from cardbook.explaining.sorts import FITTED
from cardbook.explaining.surveys import FOLLOWED, Survey, Trace
from cardbook.explaining.traps import traps_in
from cardbook.explaining.values import is_error_class

# Code that is still there, but has been made to do nothing.
_IDLE_FORMS = (
    r"(?m)^ *([\w.]+) = \1$",
    r"^ *(?!(pass|break|continue|return|raise|yield)$)[a-z_]\w*$|^ *\w+(\.\w+)+$",
    r"^ *\[(?!.* for )[^=()]*\]$",
    r"([^*][*/]=? 1|[-+]=? 0)(?![\w.])",
    r"[-+*|&]= (True|False)\b",
    r"(if|and|or|return) (?P<side>[\w.]+(\[[^]]*\])?) ([<>]=?|[=!]=) (?P=side)(:|$| and | or )",
    r"len\([\w.]+\) (>= 0|< 0|> -1|== -1)\b",
    r"= [\w.]+\.(append|extend)\(",
    r"\bint\(\d+ [*+] int\(",
    r"<=? [\w.]+(\([\w.]*\))? >|[^-]>=? [\w.]+(\([\w.]*\))? <",  # a chain that points both ways
    r"^ *(del )?(dict|list|set|sorted)\([\w.]+\)[\[.]",
    r"@\w+\s+def __(post_)?init__",
    r"isinstance\(self,|for .* in iter\([\w.]+\)",
    r"(= |\()super\(\)\.__(post_)?init__|init__\([^()]*\)\.|\(super\(\)\.__str__\(\)\)",
)
_MOST_STEPS = 3
_MAY_SWITCH_OFF = (*FITTED, "missing-case", "wrong-block", "outside-loop", "wrong-function")
_IDLE = re.compile("|".join(_IDLE_FORMS))
_STORES_NONE = re.compile(r" = [\w.]+\.(append|extend|insert|shuffle|sort|reverse)\(")


def is_idle(draft: Draft, edit: Edit) -> bool:
    """Whether an edit writes something like `i * 1` or `x = x`. Taking it out is the true mend."""
    start, end = draft.source.rfind("\n", 0, edit.start) + 1, draft.source.find("\n", edit.end)
    before, after = draft.source[start : edit.start], draft.source[edit.end : end]
    new = before + edit.text + after
    if _STORES_NONE.match(after):  # it only has another variable take the None
        return True
    return bool(_IDLE.search(new)) and not _IDLE.search(draft.source[start:end])


def lines_lost(before: Survey, after: Survey, change: Change) -> int:
    """How many fewer lines a step runs. An edit that only keeps code from running is no help."""
    removed = len(before.draft.rows) - len(change.draft.rows)
    return len(before.trace.lines) - max(removed, 0) - len(after.trace.lines)


def dodges(survey: Survey, change: Change) -> bool:
    """Whether a step passes only because the line that Python stopped at is no longer reached."""
    site = survey.draft.site_at(survey.error_lines[-1]) if survey.error_lines else None
    if not site or survey.is_endless or is_error_class(survey.outcome.run.mismatch.wanted):
        return False
    copies = {each.line for each in change.draft.sites if each.text == site.text}
    if site.text.startswith("raise") or not copies or "if " in change.edits[-1][1].text:
        return False
    return copies.isdisjoint(_lines_run(survey, change))


def gives_up_an_input(survey: Survey, change: Change) -> bool:
    """Whether a function no longer reads a parameter or attribute that the reference's does.

    That may get one step to pass, as a constant in place of a random draw can, but leads nowhere.
    """
    name = survey.draft.holder(change.line)
    if name not in survey.draft.functions.keys() & change.draft.functions.keys():
        return False
    scope, mended = survey.scope(name), change.draft.bodies[change.draft.functions[name].node]
    own = re.findall(rf"\b{scope.me}\.(\w+)", "\n".join(site.text for site in scope.sites))
    before, theirs, after = (
        {word for site in sites for word in site.words}
        for sites in (scope.sites, scope.theirs if scope.twin else (), mended)
    )
    return not (before & theirs - after).isdisjoint([*scope.parameters, *own])


def crashes_instead(survey: Survey, change: Change) -> bool:
    """Whether an error that a step expects now comes only of a slip in the new code."""
    workshop, wanted = survey.workshop, survey.outcome.run.mismatch.wanted
    is_of_a_slip = wanted is AttributeError or wanted is TypeError
    if not is_of_a_slip or not workshop.build(change.draft):
        return False
    error = workshop.briefly(lambda: result_of(survey.last_tried, workshop.at_hand))
    entries = walk_tb(error.__traceback__) if error else ()
    is_inside = any(frame.f_code.co_filename == FILE for frame, _ in entries)
    return is_inside and f"raise {wanted.__name__}" not in change.source


def spoils_other_cases(survey: Survey, change: Change, steps: list[Step]) -> bool:
    """Whether a change that could suit any one call makes a case go wrong in a step that fails."""
    if change.causes[0].id not in _MAY_SWITCH_OFF or survey.is_costly:
        return False
    workshop, tallies = survey.workshop, []
    for draft in (survey.draft, change.draft):
        workshop.build(draft)
        tallies.append([workshop.tally(step) for step in steps[:_MOST_STEPS]])
    return any(before.right - after.right for before, after in zip(*tallies, strict=True))


def happens_to_serve(survey: Survey, change: Change) -> bool:
    """Whether a change has the marks of one that suits these cases, and leaves the fault be."""
    draft, edit = change.edits[0]
    node = getattr(draft.site_at(change.line), "node", None)
    is_of_a_test = isinstance(node, ast.If | ast.match_case)
    if change.causes[0].id == "wrong-constant" and survey.model:
        number = draft.source[edit.start : edit.end]
        ours, theirs = (tokens(each.source).count(number) for each in (draft, survey.model))
        if theirs and (is_of_a_test or ours <= theirs):  # one too many may be a slip in copying
            return True
    is_moved_in = edit.kind in ("outside-loop", "returns-too-late")
    lacked_an_item = isinstance(survey.outcome.run.error, LookupError)
    if is_moved_in and lacked_an_item and change.line in survey.error_lines[-1:]:
        return True  # an empty loop passes it by
    if (not survey.model or is_moved_in) and _leaves_a_trap(survey, change):
        return True
    is_only_step = len(survey.failing) + len(survey.passing) == 1  # or another may take the branch
    return is_of_a_test and is_only_step and _shuts_a_branch(survey, change)


def _leaves_a_trap(survey: Survey, change: Change) -> bool:
    """Whether the line that a change alters has a trap, and has it still."""
    before = {trap.cause.id for trap in traps_in(survey) if trap.line == change.line}
    if not before:
        return False
    mended = Survey(survey.workshop, change.draft, None, [survey.step])
    return any(trap.cause.id in before for trap in traps_in(mended))


def _shuts_a_branch(survey: Survey, change: Change) -> bool:
    """Whether a statement that the failing call ran is still there, and now never runs.

    Or whether another name in a test has made it one that always holds.
    """
    texts = {site.text for site in survey.draft.sites if site.line in survey.trace.last}
    kept = [s for s in change.draft.sites if s.text in texts and not s.text.startswith("raise")]
    survey.workshop.build(change.draft, ticks=False)
    outcome = survey.workshop.traced(survey.step, trace := Trace(survey.workshop), FOLLOWED)
    if isinstance(outcome.run.error, Exhausted):
        return False
    node = getattr(change.draft.site_at(change.line), "node", None)
    if change.causes[0].id == "wrong-name" and isinstance(node, ast.If):
        runs = Counter(line for lines in trace.tries.values() for line in lines)
        if runs[node.lineno] == runs[node.body[0].lineno] and node.body[0].lineno > node.lineno:
            return True
    return any(trace.lines.isdisjoint(site.lines) for site in kept if site.function)


def starves_a_loop(survey: Survey, change: Change) -> bool:
    """Whether one of the student's loops, which the first failing step reached, now never runs."""
    reached = sum(isinstance(s.node, LOOPS) and not survey.missed(s) for s in survey.draft.sites)
    loops = [site.node for site in change.draft.sites if isinstance(site.node, LOOPS)]
    if not reached or not survey.is_followed and not survey.is_endless:
        return False
    ran = _lines_run(survey, change)
    return sum(vars(loop)["body"][0].lineno in ran for loop in loops) < min(reached, len(loops))


def _lines_run(survey: Survey, change: Change) -> set[int]:
    survey.workshop.build(change.draft, ticks=False)
    survey.workshop.traced(survey.step, trace := Trace(survey.workshop), FOLLOWED)
    return trace.lines
