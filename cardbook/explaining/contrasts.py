"""What a mend of no known shape does to a value: the same expression, watched with and without."""

import ast
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from cardbook.checking.values import show
from cardbook.explaining.drafts import Edit, Site
from cardbook.explaining.mends import Change
from cardbook.explaining.naming import differences, sites_of, text_of
from cardbook.explaining.surveys import Survey
from cardbook.explaining.values import kind_of
from cardbook.results.causes import Cause

_NOTE = "__note__"
_MOST_NOTED, _LONGEST_SHOWN = 300, 30


class _Noted(NamedTuple):
    """A value as it was at one moment."""

    kind: str
    shown: str
    is_true: bool
    items: list[str] | None


def contrast(survey: Survey, change: Change) -> Cause | None:
    """The cause, from the first value that the first edit of a change makes different."""
    sites = sites_of(*change.edits[0])
    if not sites or survey.is_costly or survey.is_endless:
        return None
    old, new = differences(*sites)[-1]
    if not isinstance(old, ast.expr) or not isinstance(new, ast.expr):
        return None
    pairs = list(zip(_noted(survey, sites[0], old), _noted(survey, sites[1], new), strict=False))
    part = text_of(sites[0], old)
    if old is getattr(sites[0].node, "test", None):
        was = next((a.is_true for a, b in pairs if a.is_true != b.is_true), None)
        kind = "true-too-often" if was else "false-too-often"
        return None if was is None else Cause(kind, part=part)
    return next((cause for a, b in pairs if a != b for cause in _causes(a, b, part)), None)


def _causes(ours: _Noted, theirs: _Noted, part: str) -> Iterator[Cause]:
    if ours.items is not None and theirs.items is not None:
        have, want = Counter(ours.items), Counter(theirs.items)
        if have == want and ours.items != theirs.items:
            yield Cause("items-out-of-order", part=part)
        elif have < want or have > want:
            yield Cause("items-left-out" if have < want else "items-too-many", part=part)
    elif ours.kind != theirs.kind and "generator" not in ours.kind + theirs.kind:
        yield Cause("wrong-kind", part=part, found=ours.kind, wanted=theirs.kind)
    if ours.shown != theirs.shown and max(map(len, (ours.shown, theirs.shown))) <= _LONGEST_SHOWN:
        yield Cause("value-differs", part=part, found=ours.shown, wanted=theirs.shown)


def _noted(survey: Survey, site: Site, node: ast.expr) -> list[_Noted]:
    """The values that an expression takes in the first failing step."""
    found: list[_Noted] = []

    def note(value: Any) -> Any:
        if len(found) < _MOST_NOTED:
            items = list(map(show, value)) if isinstance(value, list | tuple) else None
            found.append(_Noted(kind_of(value), show(value), bool(value), items))
        return value

    draft, workshop = site.draft, survey.workshop
    if any(slot.node is node for slot in site.slots):
        edit = Edit(*draft.span(node), f"{_NOTE}(({draft.text(node)}))", 0)
        if workshop.build(draft, edit):
            workshop.namespace[_NOTE] = note
            workshop.run(survey.step)
    return found
