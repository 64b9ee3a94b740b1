"""Cutting a mend down to what it needs, since a failure points at all that it changes."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import pairwise

from cardbook.explaining.drafts import Draft, Edit, changes, lines_gone, resemblance, tokens
from cardbook.explaining.mends import Change


def trimmed(change: Change, works: Callable[[Change], bool]) -> Change:
    """The least of a change that still `works`: a borrowed piece rewords right lines too."""
    while lesser := next(filter(works, _with_a_line_put_back(change)), None):
        change = lesser
    return change


def merged(change: Change) -> Change:
    """A change in which an edit that reworks what the one before wrote is one with it.

    Otherwise a cause would name code that the student never wrote.
    """
    edits = change.edits
    for at, ((draft, first), (_, then)) in enumerate(pairwise(edits)):
        if not first.kind and (both := _as_one(first, then)):
            return merged(replace(change, edits=(*edits[:at], (draft, both), *edits[at + 2 :])))
    return change


def _as_one(first: Edit, then: Edit) -> Edit | None:
    """Two edits as one, if the second lies within what the first wrote, or replaces it all.

    >>> _as_one(Edit(7, 8, "list(s)", 0), Edit(0, 14, "return sorted(s)", 0))[:3]
    (0, 8, 'return sorted(s)')
    """
    start, end = then.start - first.start, then.end - first.start
    if 0 <= start <= end <= len(first.text):
        return first._replace(text=first.text[:start] + then.text + first.text[end:])
    if first.text and not then.at and start <= 0 and end >= len(first.text):
        return then._replace(end=first.end + end - len(first.text))
    return None


def rewritten_lines(draft: Draft, edit: Edit) -> range:
    """The lines that an edit replaces, if it is a piece that spans several."""
    lines = draft.lines_under(edit)
    return lines if len(lines) > 1 and edit.kind in ("", "wrong-approach") else range(0)


def _with_a_line_put_back(change: Change) -> Iterator[Change]:
    *earlier, (draft, edit) = change.edits
    if not rewritten_lines(draft, edit) or (gone := lines_gone(draft, edit)) < 2:
        return
    rows = change.source.split("\n")
    for old, new in changes(draft.source, change.source):
        for row in draft.rows[old.start : old.stop]:
            likeness = {at: resemblance(tokens(row), tokens(rows[at])) for at in new}
            level = [at for at in new if rows[at] != row and _margin(rows[at]) == _margin(row)]
            for at in sorted(level, key=likeness.__getitem__)[-1:]:
                lesser = _edit_to(draft, [*rows[:at], row, *rows[at + 1 :]], edit.cost)
                if lines_gone(draft, lesser) < gone:
                    yield replace(change, edits=(*earlier, (draft, lesser)))


def _margin(row: str) -> int:
    return len(row) - len(row.lstrip())


def _edit_to(draft: Draft, rows: list[str], cost: float) -> Edit:
    """The edit of the fewest whole lines that turns a draft into these."""
    runs = changes(draft.source, "\n".join(rows)) or [(range(0), range(0))]
    (old, new), (last_old, last_new) = runs[0], runs[-1]
    text = "".join(f"{row}\n" for row in rows[new.start : last_new.stop])
    return Edit(draft.starts[old.start], draft.starts[last_old.stop], text, cost)
