"""Cutting a mend down to what it needs, since a failure points at all that it changes."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from cardbook.explaining.drafts import Draft, Edit, changes, lines_gone, resemblance, tokens
from cardbook.explaining.mends import Change


def trimmed(change: Change, works: Callable[[Change], bool]) -> Change:
    """The least of a change that still `works`: a borrowed piece rewords right lines too."""
    while lesser := next(filter(works, _with_a_line_put_back(change)), None):
        change = lesser
    return change


def merged(change: Change) -> Change:
    """A change whose last edit only alters what the one before wrote, with those two as one.

    Otherwise a cause would name code that the student never wrote.
    """
    if len(change.edits) < 2:
        return change
    *earlier, (draft, first), (_, last) = change.edits
    start, end = last.start - first.start, last.end - first.start
    if first.kind or not 0 <= start <= end <= len(first.text):
        return change
    both = first._replace(text=first.text[:start] + last.text + first.text[end:])
    return merged(replace(change, edits=(*earlier, (draft, both))))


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
