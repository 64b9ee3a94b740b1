"""What is learnt of a failure by trying changes: a mend, the lines, and which cause is true."""

import ast
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from math import inf

from cardbook.checking.engine import Examination
from cardbook.course.exercises import Step
from cardbook.explaining import sorts
from cardbook.explaining.anchors import anchor_of, named_line
from cardbook.explaining.causes import Claim
from cardbook.explaining.contrasts import (
    behind_a_stand_in,
    contrast,
    only_converts,
    stale_store,
    stale_store_in,
)
from cardbook.explaining.drafts import CONSTRUCTORS, Draft
from cardbook.explaining.evasions import happens_to_serve
from cardbook.explaining.lacks import assigned_over, not_refused, only_inherited
from cardbook.explaining.mends import MOST_LINES, Change
from cardbook.explaining.models import adapted
from cardbook.explaining.naming import VAGUE
from cardbook.explaining.origins import origin_of
from cardbook.explaining.quoting import bare_quote, quote, quotes_for, quotes_for_a_rival
from cardbook.explaining.scenes import is_carried_over
from cardbook.explaining.search import BUDGET, Search
from cardbook.explaining.sharing import (
    changed_argument,
    changed_under_a_loop,
    needless_sharing,
    shared_stock,
)
from cardbook.explaining.stops import cause_of_stop
from cardbook.explaining.surveys import Survey
from cardbook.explaining.suspects import quotes_at_a_stop, suspicion
from cardbook.explaining.traps import Trap, traps_in
from cardbook.explaining.trials import ENDLESS, workshop_for
from cardbook.explaining.undoing import needless_change
from cardbook.explaining.weighing import likeness
from cardbook.results.causes import Cause
from cardbook.results.exercises import Quote


@dataclass(frozen=True)
class Findings:
    """`claims` are what may be said of the cause, the one that counts first."""

    claims: tuple[Claim, ...]
    quotes: tuple[Quote, ...] = ()
    change: Change | None = None
    is_carried_over: bool = False
    """Whether the failure's lines give what they do only after the step's earlier ones."""


def findings_on(
    examination: Examination, steps: list[Step], claim: Claim | None
) -> Findings | None:
    """Look into the first failure, to which `claim` is the cause that the rules give.

    No change is tried if a private copy of the answer does not fail as the answer does.
    """
    if examination.exercise.name.lower().startswith("test"):
        # Tests are judged by a session of pytest, which is too slow to be run on changes to them.
        quotes = named_line(Draft(examination.source), claim) if claim else []
        return Findings((claim,), tuple(quotes)) if claim and quotes else None
    failing = [step for step in steps if step.id in examination.runs]
    with workshop_for(examination) as workshop:
        draft = workshop.original
        model = workshop.reference and adapted(workshop.reference, draft)
        survey = Survey(workshop, draft, model, failing, [s for s in steps if s not in failing])
        if not _fails_alike(examination, survey):
            return _left_by_earlier_steps(survey)
        found = _found_in(survey, claim)
        if any(each.is_own and not each.is_guess for each in found.claims):
            kept = (each for each in found.claims if each.cause.id not in sorts.OF_EQUAL_ITEMS)
            found = replace(found, claims=tuple(kept))
        return replace(found, is_carried_over=is_carried_over(survey))


def _found_in(survey: Survey, claim: Claim | None) -> Findings:
    draft, traps = survey.draft, traps_in(survey)
    if claim and claim.cause.id in sorts.SETTLED:
        return Findings((claim,), tuple(named_line(draft, claim)))
    is_known = traps or (claim and (claim.is_own or _is_firm(claim)))
    proofs = () if is_known else (changed_under_a_loop, needless_change, needless_sharing)
    undone = next(filter(None, (proof(survey) for proof in proofs)), None)
    suspects = [trap.line for trap in ([undone] if undone else traps)]
    if claim and claim.cause.id in sorts.OF_A_DEF:
        suspects += [line for each in named_line(draft, claim) for line in each.numbers]
    search = Search(survey, suspects)
    search.run(BUDGET, _trials_for(claim, survey))
    change = search.mend or search.partial
    if undone:
        return _with_an_undoing(survey, undone, change)
    lacks_a_line = not is_known or (claim and claim.is_own and not traps)
    if not change and lacks_a_line and (shared := changed_argument(survey) or shared_stock(survey)):
        found = _with_an_undoing(survey, shared, None)
        return replace(found, claims=(*found.claims, claim)) if claim and claim.is_own else found
    if change and not _only_gets_round(survey, change, traps):
        found = _with_a_mend(survey, change, traps, claim)
        is_fitted = any(each.cause.id in sorts.FITTED for each in found.claims)
        may_be_luck = search.is_only_a_cure and is_fitted
        if may_be_luck or happens_to_serve(survey, change):
            found = replace(found, claims=tuple(_as_guesses(found.claims, claim)))
        return replace(found, quotes=(*found.quotes, *quotes_for_a_rival(search, found.quotes)))
    return _without_a_mend(search, traps, claim)


def _only_gets_round(survey: Survey, change: Change, traps: list[Trap]) -> bool:
    """Whether a change that leaves steps failing is of no telling kind, and passes a trap by."""
    traps = [trap for trap in traps if trap.line in survey.trace.last]
    if change.is_whole or not traps or change.causes[0].id not in sorts.FITTED:
        return False
    return change.causes[0].id == "wrong-approach" or not _trap_mended(survey, change, traps)


def _as_guesses(claims: Iterable[Claim], known: Claim | None) -> Iterator[Claim]:
    """What only a doubtful mend says is no more than a guess."""
    for each in claims:
        yield each if known and each.cause == known.cause else replace(each, is_guess=True)


def _trials_for(claim: Claim | None, survey: Survey) -> float:
    """How many trials to make. Where a chapter knows the cause, only the line is still to gain."""
    if claim and claim.is_own:
        return 300 if claim.is_guess else 0 if survey.is_costly else 150
    # A method of a long class has seldom more wrong with it than what a general rule has found.
    return 200 if claim and _is_firm(claim) and len(survey.draft.functions) > 3 else inf


def _is_firm(claim: Claim) -> bool:
    return not claim.is_guess and claim.cause.id not in sorts.SYMPTOMS


def _fails_alike(examination: Examination, survey: Survey) -> bool:
    real, copy = examination.runs[survey.step.id], survey.outcome.run
    if isinstance(real.error, ENDLESS) or copy.error is None:
        return not survey.outcome.passed
    return real.mismatch.call == copy.mismatch.call


def _left_by_earlier_steps(survey: Survey) -> Findings | None:
    """A list that is made once may spoil a step only after others have filled it."""
    shared = (t for t in traps_in(survey) if t.cause.id in ("shared-attribute", "shared-default"))
    if not (trap := next(shared, None)):
        return None
    return Findings((Claim(trap.cause),), (bare_quote(survey.draft, [trap.line]),), None, True)


def _with_a_mend(
    survey: Survey, change: Change, traps: list[Trap], claim: Claim | None
) -> Findings:
    causes = list(change.causes)
    if causes[0].id in ("wrong-attribute", "wrong-function", "off-by-one", "wrong-constant"):
        causes[0] = behind_a_stand_in(survey, change) or causes[0]
    for at, cause in enumerate(causes):
        if cause.id == "not-copied" and only_converts(survey, change, at):
            causes[at] = Cause("not-converted", **cause.fields)
    if causes[0].id == "missing-return" and _gave_a_value(survey):
        causes[0] = Cause("wrong-statement")
    is_named = any(cause.id == "returns-in-loop" for cause in causes)
    trap = None if is_named else _trap_mended(survey, change, traps) or stale_store(survey, change)
    repeats = survey.error_lines[-1:] if claim and claim.cause.id == "recursion" else []
    is_sure = bool(trap and trap.line == change.line) or change.line in repeats
    quotes = quotes_for(survey, change, is_vague=change.causes[0].id in VAGUE, is_sure=is_sure)
    numbers = [number for each in quotes for number in each.numbers]
    stop = cause_of_stop(survey) if change.line in survey.error_lines[-1:] else None
    if trap:
        causes[0] = trap.cause
        if trap.line not in numbers:  # the mend only keeps that line from being reached
            lines = dict.fromkeys([trap.line, *numbers, *trap.others])
            quotes = [quote(survey, [*lines][:MOST_LINES])]
    elif change.causes[0].id in VAGUE:
        causes[0] = stop or contrast(survey, change) or causes[0]
    elif stop and causes[0].id in ("not-copied", "not-converted"):  # the error says more
        causes[0] = stop
    proven = _claims_of(change, causes)
    if trap:
        proven[0] = replace(proven[0], line=survey.draft.rows[trap.line - 1].strip())
    claims = proven
    if claim and claim.is_own:
        places = {survey.draft.place(number) for number in numbers}
        code = [line for each in quotes for line in each.lines]
        claims = _beside_a_mend(survey, claim, proven, places, code)
    elif claim and _stands(survey, claim, causes[0]):
        more = [each for each in proven if each.cause.id != claim.cause.id]
        more = [each for each in more if each.cause.id not in VAGUE]
        if claim.cause.id in ("recursion", "endless"):
            beside_the_point = (*sorts.SHAPES, "whole-for-part", "missing-return", "wrong-kind")
            more = [each for each in more if each.cause.id not in beside_the_point]
        if claim.cause.id == "wrong-error" and change.line in survey.error_lines[-1:]:
            more = [each for each in more if each is not proven[0]]  # of that very `raise`
        if claim.cause.id == "wrong-error":  # it is refused, if not in the right way
            more = [each for each in more if each.cause.id != "missing-refusal" or each.elsewhere]
        if claim.cause.id not in sorts.SYMPTOMS:
            more = [each for each in more if each.cause.id in sorts.OF_A_FIELD]
        claims = [claim, *more]
        if claim.cause.id == "has-no-such" and more:  # it says the least
            claims = more
        quoted = [number for each in quotes for number in each.numbers]
        if (anchor := anchor_of(survey, claim)) and anchor[0] not in quoted:
            quotes = [quote(survey, [*anchor, *quoted][:MOST_LINES])]
    named = {each.elsewhere for each in claims}
    quoted_in = {survey.draft.place(number) for each in quotes for number in each.numbers}
    others = dict.fromkeys(c.elsewhere for c in proven if c.elsewhere in quoted_in - named - {""})
    claims = [*claims, *(Claim(Cause("more-elsewhere", name=place)) for place in others)]
    return Findings(tuple(claims), tuple(quotes), change)


def _with_an_undoing(survey: Survey, undone: Trap, change: Change | None) -> Findings:
    """A mend of another method can only make up for the change, and so is not offered."""
    is_there = change and survey.draft.place(change.line) == survey.draft.place(undone.line)
    shown = quote(survey, [undone.line, *undone.others])
    return Findings((Claim(undone.cause),), (shown,), change if is_there else None)


def _claims_of(change: Change, causes: list[Cause]) -> list[Claim]:
    """Each cause in the student's own code, once. One in another function says so."""
    first, claims = change.edits[0][0].place(change.line), dict[str, Claim]()
    emptied = set[str]()  # a gap in these is of the mend's own making
    for at, (cause, (draft, edit)) in enumerate(zip(causes, change.edits, strict=False)):
        place = draft.place(line := Change(((draft, edit),)).line)
        if at not in change.revisions and (cause.id != "missing-return" or place not in emptied):
            elsewhere, about = place * (place != first), draft.rows[line - 1].strip()
            claims.setdefault(cause.id, Claim(cause, elsewhere=elsewhere, line=about))
        had_a_return = "return" in draft.source[edit.start : edit.end]
        if cause.id == "extra-statement" or (had_a_return and "return" not in edit.text):
            emptied.add(place)
    return list(claims.values())


def _trap_mended(survey: Survey, change: Change, traps: list[Trap]) -> Trap | None:
    """The first of the traps that is no longer there in the mended answer."""
    if not traps:
        return None
    mended = Survey(survey.workshop, change.draft, None, [survey.step])
    before, left = (Counter(t.cause.id for t in each) for each in (traps, traps_in(mended)))
    gone = [trap for trap in traps if not left[trap.cause.id]]
    gone += [t for t in traps if t.line == change.line and left[t.cause.id] < before[t.cause.id]]
    return next(iter(gone), None)


def _without_a_mend(search: Search, traps: list[Trap], claim: Claim | None) -> Findings:
    survey, exercise = search.survey, search.workshop.examination.exercise.name
    culprits = [name for name, is_all in search.culprits.items() if is_all] or [*search.culprits]
    if claim and claim.is_own:
        claim = _on_its_own(survey, claim, set(culprits))
    elif claim and not _stands(survey, claim, None):
        claim = None
    claims = [claim] if claim else []
    traps = [t for t in traps if not culprits or survey.draft.place(t.line) in culprits]
    if survey.error_lines and not survey.is_endless:
        # An error that is explained has its own line, and no error comes of leaving early.
        is_explained = claim and _is_firm(claim) and not claim.is_own
        traps = [t for t in traps if not is_explained and t.cause.id not in sorts.EARLY_EXITS]
    if traps:
        # The line that is quoted is the trap's, so the trap is named whatever else is known.
        firm = [each for each in claims if _is_firm(each) and each.cause.id != traps[0].cause.id]
        shown = quote(survey, [traps[0].line, *traps[0].others])
        return Findings((*firm, Claim(traps[0].cause)), (shown,))
    if not (claim and _is_firm(claim)) and (stop := cause_of_stop(survey)):
        claims = [each for each in claims if each.cause.id != "has-no-such"]  # the stop says that
        return Findings((Claim(stop), *claims), tuple(quotes_at_a_stop(survey)))
    if not (claim and _is_firm(claim)) and survey.lets_through:
        cause, quotes = not_refused(survey, culprits)
        claims.insert(0, Claim(cause))
        if quotes or cause.id != "not-refused":
            return Findings(tuple(claims), tuple(quotes))
    elif claim and claim.cause.id == "missing-self":  # any caller that does without it would pass
        return Findings((claim,), tuple(named_line(survey.draft, claim)))
    elif len(culprits) == 1 and culprits[0] != exercise and len(survey.draft.functions) > 1:
        if not claims and (stale := stale_store_in(survey, culprits[0])):
            return Findings((Claim(stale.cause),), (quote(survey, [stale.line, *stale.others]),))
        scopes = map(survey.scope, survey.draft.functions)
        has_helpers = any(not scope.twin and survey.ran(scope) for scope in scopes)
        helpers = ", or in a helper that it calls" * has_helpers
        claims.append(Claim(Cause("in-method", name=culprits[0], helpers=helpers)))
    elif not claims and (assigned := assigned_over(survey)):
        return Findings((assigned,), tuple(named_line(survey.draft, assigned)))
    elif not claims and (member := only_inherited(survey)):
        guess = Claim(Cause("missing-member", part=member), is_guess=True)
        if not survey.error_lines:  # no line that is there can be blamed
            return Findings((guess,))
        claims.append(guess)
    quotes = []
    if claim and _is_firm(claim):
        is_at_error = (
            survey.error_lines and not claim.is_own and claim.cause.id not in sorts.OF_A_NAME
        )
        lines = anchor_of(survey, claim) or (survey.error_lines[-1:] if is_at_error else [])
        quotes = [quote(survey, lines)] if lines else named_line(survey.draft, claim)
    if quotes:
        return Findings(tuple(claims), tuple(quotes))
    origin = origin_of(survey)
    if origin and origin.cause and not claim:
        claims.insert(0, Claim(origin.cause))
    # A general rule that has no line to show has not found the fault where a ranking would look.
    if origin or not (claim and _is_firm(claim) and not claim.is_own):
        quotes, function = suspicion(search, origin)
        if function and not claims:
            claims.append(Claim(Cause("likely-in-method", name=function)))
    return Findings(tuple(claims), tuple(quotes))


def _beside_a_mend(
    survey: Survey, claim: Claim, proven: list[Claim], places: set[str], code: list[str]
) -> list[Claim]:
    """What to say when a chapter names a cause, and a mend has `proven` some at these lines."""
    is_slip = proven[0].cause.id in sorts.SLIPS
    telling = [each for each in proven if each.cause.id not in VAGUE]
    further = [each for each in telling if each.cause.id not in sorts.SHAPES]
    fact, guess = (replace(claim, is_guess=is_guess) for is_guess in (False, True))
    match "no sample" if survey.is_costly else likeness(survey, claim.cause.id, places, code):
        case "reads alike":
            return [fact]
        case "no sample" if not claim.is_guess:
            return [fact, *further]
        case "behaves alike" if not is_slip:
            return [fact, *further]
        case "no sample" | "fails alike" if not is_slip:
            return sorted([*telling, guess], key=lambda each: bool(each.elsewhere))
    return proven


def _on_its_own(survey: Survey, claim: Claim, places: set[str]) -> Claim:
    """A chapter's cause where there is no mend: a guess is a fact if a sample behaves alike."""
    if not claim.is_guess or survey.is_costly:
        return claim
    return replace(claim, is_guess=likeness(survey, claim.cause.id, places, []) != "behaves alike")


def _stands(survey: Survey, claim: Claim, proven: Cause | None) -> bool:
    """Whether a general cause is borne out by the run, and by the mend if there is one."""
    if claim.cause.id == "missing-return" and proven and proven.id in sorts.WRONG_RETURNS:
        return False
    if claim.cause.id == "missing-return" and (_ends_with_results(survey) or _only_made(survey)):
        return proven is not None and proven.id == "missing-return"
    kinds = sorts.BORNE_OUT_BY.get(claim.cause.id)
    return not kinds or not proven or proven.id in kinds


def _ends_with_results(survey: Survey) -> bool:
    nodes = [getattr(survey.draft.site_at(line), "node", None) for line in survey.trace.endings]
    return bool(nodes) and all(isinstance(node, ast.Return) and node.value for node in nodes)


def _only_made(survey: Survey) -> bool:
    """Whether the step ran none of the answer's functions that could have a result."""
    ran = (each for each in map(survey.scope, survey.draft.functions) if survey.ran(each))
    return survey.is_followed and all(scope.name in CONSTRUCTORS for scope in ran)


def _gave_a_value(survey: Survey) -> bool:
    """Whether the answer is one function, which did return something, though the wrong thing."""
    got, is_alone = survey.outcome.run.mismatch.got, len(survey.draft.functions) == 1
    return is_alone and got is not None and _ends_with_results(survey)
