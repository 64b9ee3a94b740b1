"""The cause that a mend of no known shape proves: by the names and the values that it changes."""

import ast
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from cardbook.base.text import shorten
from cardbook.checking.probe import NOTHING
from cardbook.checking.values import show
from cardbook.explaining.drafts import Edit, Site, resemblance, tokens
from cardbook.explaining.edits.names import are_mixed_up
from cardbook.explaining.edits.pieces import whole_body
from cardbook.explaining.edits.scopes import DRAW, Scope
from cardbook.explaining.mends import Change
from cardbook.explaining.models import parameters
from cardbook.explaining.naming import differences, sites_of, text_of
from cardbook.explaining.surveys import Survey
from cardbook.explaining.traps import Trap
from cardbook.explaining.trimming import rewritten_lines
from cardbook.explaining.values import kind_of
from cardbook.results.causes import Cause

_ALIKE = 0.4
_SAID_IN_FULL = ("true-too-often", "wrong-case", "wrong-approach")
_OF_ONE_LINE = ("wrong-condition", "wrong-value", "wrong-statement")
_OWN_ATTRIBUTE = re.compile(r"\bself\.(\w+)")
_ROUND = str.maketrans("[]", "()")
_NOTE = "__note__"
_MOST_NOTED, _LONGEST_SHOWN = 300, 30


class _Noted(NamedTuple):
    """A value as it was at one moment."""

    kind: str
    shown: str
    is_true: bool
    items: list[str] | None
    cls: type
    number: float | None
    call: int


def contrast(survey: Survey, change: Change) -> Cause | None:
    """The cause, from what the first edit of a change makes different."""
    if change.bypassed:  # the line that it changes may be right, and only use what is wrong
        return Cause("wrong-approach") if change.causes[0].id in _OF_ONE_LINE else None
    if change.causes[0].id in _SAID_IN_FULL or change.edits[0][1].kind:
        return None
    if not (sites := sites_of(*change.edits[0])):
        return None
    old, new = differences(*sites)[-1]
    if (cause := next(_by_words(*sites, old, new), None)) or survey.is_costly or survey.is_endless:
        return cause
    cause = _as_it_runs(survey, sites, old, new)
    # A value is not simply needed if it comes by chance, or if another line changes to suit it.
    is_one_of_many = DRAW.search(sites[1].text) or rewritten_lines(*change.edits[0])
    return None if cause and cause.id == "value-differs" and is_one_of_many else cause


def behind_a_stand_in(survey: Survey, change: Change) -> Cause | None:
    """What is wrong with a value, if the member or number that mends it only happens to serve."""
    if not (sites := sites_of(*change.edits[0])) or survey.is_costly or survey.is_endless:
        return None
    path, scope = differences(*sites), survey.scope_at(change.line)
    if not scope.twin or not _only_stands_in(survey, scope, *path[-1]):
        return None
    old, around = path[-1][0], path[-2][0]
    if isinstance(old, ast.Constant) and not isinstance(around, ast.BinOp):
        return None  # an argument, such as the end of a range, can be written in many ways
    ours, mended = (getattr(site.node, "test", None) for site in sites)
    if ours and mended:
        return _as_it_runs(survey, sites, ours, mended)
    is_a_part = isinstance(old, ast.Constant) or old is getattr(around, "func", None)
    return _as_it_runs(survey, sites, *path[-1 - is_a_part])


def _only_stands_in(survey: Survey, scope: Scope, old: ast.AST, new: ast.AST) -> bool:
    """Whether the reference gives no sign that a function has one word where another belongs."""
    surplus = scope.surplus
    match old, new:
        case ast.Attribute(_, ours, ast.Load()), ast.Attribute(_, theirs):
            if ours == survey.lacking or are_mixed_up(ours, theirs):
                return False
            return surplus[theirs] >= 0 and (surplus[ours] <= 0 or theirs in surplus)
        case ast.Constant(int(was)), ast.Constant(int(now)):  # 0, 1 and 2 are everywhere
            known = {word for site in scope.theirs for word in site.words}
            return was > 2 and str(was) in known and str(now) not in known
    return False


def stale_store(survey: Survey, change: Change) -> Trap | None:
    """The line that last stored an attribute, if a mend works the value out and does without it.

    With it goes any later change to what the value is worked out from, which has left it behind;
    or else the last change by a method that did not store the attribute.
    """
    (draft, edit), here = change.edits[0], survey.draft.site_at(change.line)
    if not here or not survey.model or not change.is_vague:
        return None
    if isinstance(here.node, ast.If):  # a flag may be right, and only not tell enough
        return None
    others = [site for site in draft.sites if site.function is not here.function]
    # One that another method gives out may be right in itself, and only the wrong one to read.
    given = {name for site in others if site.text.startswith("return") for name in site.reads}
    sites = filter(None, map(draft.site_at, survey.scene_lines))
    ran = [site for site in sites if site.function is not here.function]
    for name in _OWN_ATTRIBUTE.findall(draft.source[edit.start : edit.end]):
        is_kept = re.search(rf"(\.|def ){name}\b", edit.text + survey.model.source)
        if is_kept or name in given or name in here.stores:
            continue
        if stores := [at for at, site in enumerate(ran) if name in site.stores]:
            last, sources = ran[stores[-1]], _OWN_ATTRIBUTE.findall(edit.text)
            later = (site for site in ran[stores[-1] :] if site.function is not last.function)
            behind = [site.line for site in later if site.stores.intersection(sources)][-1:]
            keepers = {ran[at].function for at in stores}
            behind = behind or [s.line for s in ran if s.stores and s.function not in keepers][-1:]
            return Trap(last.line, Cause("stored-goes-wrong", part=f"self.{name}"), (*behind,))
    return None


def stale_store_in(survey: Survey, culprit: str) -> Trap | None:
    """The same for a method whose reference version passes. It may only read what others spoil."""
    edit = whole_body(survey.scope(culprit))
    return stale_store(survey, Change().then(survey.draft, edit)) if edit else None


def only_converts(survey: Survey, change: Change, at: int) -> bool:
    """Whether an edit that reads as making a copy, like `return dict(pairs)`, changes the type."""
    draft, edit = change.edits[at]
    site = draft.site_at(draft.line_at(edit.start))
    if not site:
        return False
    seen = survey.trace.variables.get(draft.place(site.line), {})
    value = seen.get(str(change.causes[at].fields["part"]))
    mismatch = survey.outcome.run.mismatch
    got, wanted = (show(each).translate(_ROUND) for each in (mismatch.got, mismatch.wanted))
    if got == wanted and mismatch.got is not NOTHING:  # only the kinds of bracket differ
        return True
    if site.changes and not isinstance(value, tuple):  # what is stored may need to be a copy too
        return False
    return type(value) in (list, tuple, set, dict) and f"{type(value).__name__}(" not in edit.text


def _as_it_runs(
    survey: Survey, sites: tuple[Site, Site], old: ast.AST, new: ast.AST
) -> Cause | None:
    """How the values of an expression differ, before a change and after."""
    if not isinstance(old, ast.expr) or not isinstance(new, ast.expr):
        return None
    pairs = list(zip(_noted(survey, sites[0], old), _noted(survey, sites[1], new), strict=False))
    failing = max(survey.trace.tries, default=0)
    pairs.sort(key=lambda pair: pair[0].call != failing)  # elsewhere a difference may be harmless
    part = text_of(sites[0], old)
    if old is getattr(sites[0].node, "test", None):
        was = next((a.is_true for a, b in pairs if a.is_true != b.is_true), None)
        kind = "true-too-often" if was else "false-too-often"
        scope = survey.scope_at(sites[0].line)
        return None if was is None else _at_a_ranges_end(scope, old) or Cause(kind, part=part)
    is_same = pairs and all(a.items is not None and a.items == b.items for a, b in pairs)
    if is_same and _calls_more(old, new):
        return Cause("effect-missing", part=part)
    causes = (cause for a, b in pairs if a != b for cause in _by_values(a, b, part))
    is_looped_over = old is getattr(sites[0].node, "iter", None)  # then any kind of sequence serves
    have_other_items = any(a.items and b.items and a.items != b.items for a, b in pairs)
    is_any_kind = is_looped_over or have_other_items
    return next((each for each in causes if not is_any_kind or each.id != "wrong-kind"), None)


def _at_a_ranges_end(scope: Scope, test: ast.expr) -> Cause | None:
    """The cause, if a test went wrong by looking in a `range` for the number that it stops at."""
    match test:
        case ast.Compare(item, [_], [ast.Call(ast.Name("range"), [_, end] | [end]) as numbers]):
            ours, last = scope.value_of(item), scope.value_of(end) or getattr(end, "value", None)
            if type(ours) is int and type(last) is int and ours == last:
                return Cause("range-stops-short", part=scope.draft.text(numbers), name=last)
    return None


def _calls_more(old: ast.expr, new: ast.expr) -> bool:
    """Whether a change brings in the call of a method, which can change its object."""
    ours, theirs = (set(re.findall(r"\.([a-z_]\w*)\(", ast.unparse(node))) for node in (old, new))
    return theirs > ours


def _by_words(site: Site, mended: Site, old: ast.AST, new: ast.AST) -> Iterator[Cause]:
    """Which of the student's own names come in, and go out."""
    if stored := [each for each in _stores(mended) if each not in _stores(site)]:
        is_known = "." in stored[0] or stored[0] in tokens(site.draft.source)
        is_known = is_known and not isinstance(site.node, ast.For)
        if is_known and type(old) is type(new) and set(_stores(site)) < set(_stores(mended)):
            yield Cause("missing-update", part=stored[0])
        return
    if resemblance(site.words, mended.words) < _ALIKE:
        return
    ours, theirs = (_things(node, site) for node in (site, mended))
    come, gone = [t for t in theirs if t not in ours], [t for t in ours if t not in theirs]
    part = text_of(site, old) if isinstance(old, ast.expr) else shorten(site.text)
    if isinstance(new, ast.Call) and f" {part} = {ast.unparse(new)}\n" in site.draft.source:
        yield Cause("called-once", part=part, name=ast.unparse(new))
    elif len(come) == 1 and not gone:
        yield Cause("takes-no-account", part=part, name=come[0])
    elif len(gone) == 1 and not come and gone[0] in part and gone[0] != part:
        is_kept = f"{gone[0]}." in mended.text  # with a method called on it
        is_replaced = any(map(str.isidentifier, {*tokens(ast.unparse(new))} - {*tokens(part)}))
        if not is_kept and not is_replaced and not part.startswith(f"{gone[0]} = "):
            yield Cause("does-not-belong", part=part, name=gone[0])
    elif len(gone) == 1 == len(come) and len(site.words) == len(mended.words):
        (owner, dot, name), other = gone[0].partition("."), come[0].partition(".")[2]
        if not dot or name == other:
            yield Cause("wrong-name", part=owner, within="")
        else:
            kind = "wrong-attribute" if other else "needless-attribute"
            yield Cause(kind, part=gone[0], within="")


def _stores(site: Site) -> list[str]:
    stored = [s for s in site.slots if isinstance(getattr(s.node, "ctx", None), ast.Store)]
    own = [s.node for s in stored if not isinstance(s.parent, ast.comprehension)]
    return [ast.unparse(node) for node in own if not isinstance(node, ast.Tuple)]


def _things(site: Site, original: Site) -> list[str]:
    """The variables that a statement reads, and the attributes that the answer has a word for."""
    known, found = set(tokens(original.draft.source)), []
    variables = {name for each in original.draft.bodies[original.function] for name in each.sets}
    variables.update(parameters(original.function) if original.function else ())
    for node, parent, _ in site.slots:
        if isinstance(node, ast.Attribute) and getattr(node.value, "id", "") in variables:
            found += [ast.unparse(node)] * (node.attr in known)
        elif isinstance(node, ast.Name) and not isinstance(parent, ast.Attribute):
            found += [node.id] * (node.id in variables and isinstance(node.ctx, ast.Load))
    return list(dict.fromkeys(found))


def _by_values(ours: _Noted, theirs: _Noted, part: str) -> Iterator[Cause]:
    is_kin = ours.kind == theirs.kind or issubclass(ours.cls, theirs.cls)
    is_kin |= issubclass(ours.cls, Iterator) and issubclass(theirs.cls, Iterator)
    if ours.number is not None and theirs.number is not None:  # 59.0 for 44 is no matter of type
        is_kin |= not theirs.number - 1 < ours.number < theirs.number + 1
    if ours.items is not None and theirs.items is not None and ours.items != theirs.items:
        have, want = Counter(ours.items), Counter(theirs.items)
        if have == want:
            yield Cause("items-out-of-order", part=part)
        elif have < want or have > want:
            yield Cause("items-left-out" if have < want else "items-too-many", part=part)
    elif not is_kin and "generator" not in ours.kind + theirs.kind:
        yield Cause("wrong-kind", part=part, found=ours.kind, wanted=theirs.kind)
    fit = all(0 < len(each.shown) <= _LONGEST_SHOWN for each in (ours, theirs))
    if ours.shown != theirs.shown and fit:
        yield Cause("value-differs", part=part, found=ours.shown, wanted=theirs.shown)


def _noted(survey: Survey, site: Site, node: ast.expr) -> list[_Noted]:
    """The values that an expression takes in the first failing step."""
    found: list[_Noted] = []

    def note(value: Any) -> Any:
        if len(found) < _MOST_NOTED:
            is_short_range = isinstance(value, range) and not value[_MOST_NOTED:]
            has_items = is_short_range or isinstance(value, list | tuple)
            items = list(map(show, value)) if has_items else None
            cls, call = type(value), len(workshop.tried)
            number = value if cls in (int, float) else None
            found.append(_Noted(kind_of(value), show(value), bool(value), items, cls, number, call))
        return value

    draft, workshop = site.draft, survey.workshop
    if any(slot.node is node for slot in site.slots):
        edit = Edit(*draft.span(node), f"{_NOTE}(({draft.text(node)}))", 0)
        if workshop.build(draft, edit):
            workshop.namespace[_NOTE] = note
            workshop.run(survey.step)
    return found
