"""A change to an answer: one edit, or a few, each made to the result of the one before."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from cardbook.explaining.drafts import (
    Draft,
    Edit,
    Site,
    changes,
    lines_changed,
    lines_gone,
    resemblance,
    tokens,
    words_changed,
)
from cardbook.explaining.edits.moves import removal
from cardbook.explaining.edits.scopes import Scope
from cardbook.explaining.naming import VAGUE, cause_of
from cardbook.results.causes import Cause

MOST_LINES = 3
"""A larger change is no longer the student's own answer, unless it only moves lines."""
_BORROWED = ("", "missing-statement", "wrong-approach")
_NEW_CODE = ("missing-statement", "missing-return", "empty-case", "prints-instead")
_MOVES = ("too-early", "too-late", "inside-loop", "wrong-block")


@dataclass(frozen=True)
class Change:
    """Edits, each with the draft that it was made to. It `is_whole` if every step then passes."""

    edits: tuple[tuple[Draft, Edit], ...] = ()
    is_whole: bool = False
    model: Draft | None = None
    """The reference, in the student's names."""

    def then(self, draft: Draft, edit: Edit) -> "Change":
        """This change and one more edit."""
        return Change((*self.edits, (draft, edit)), model=self.model)

    @property
    def source(self) -> str:
        """The answer after the change."""
        draft, edit = self.edits[-1]
        return draft.after(edit)

    @property
    def line(self) -> int:
        """The line that its first edit is about."""
        draft, edit = self.edits[0]
        return edit.at[0] if edit.at else draft.line_at(edit.start)

    @property
    def lines(self) -> list[int]:
        """The lines of the first draft that its edits are about."""
        first = self.edits[0][0]
        return list(dict.fromkeys(n for each in self.edits for n in _lines_of(first, *each)))

    @cached_property
    def draft(self) -> Draft:
        """The same, parsed."""
        return Draft(self.source)

    @cached_property
    def size(self) -> int:
        """How many words it changes. Leaving some of the student's work unused counts a lot."""
        return self._words + 6 * bool(self.bypassed)

    def is_within(self, size: int) -> bool:
        """Whether it is no larger than this. The words alone often tell, and are quick to count."""
        return self._words <= size and self.size <= size

    @cached_property
    def _words(self) -> int:
        return sum(max(1, words_changed(*each)) for each in self.edits)

    @cached_property
    def bypassed(self) -> list[Site]:
        """The helpers, tables and variables that it leaves unused. The fault may lie in those."""
        return [site for draft, edit in self.edits for site in _bypassed(draft, edit, self.model)]

    @cached_property
    def duplicated(self) -> list[Site]:
        """The student's own statements that are much like one that it brings in elsewhere."""
        draft, edit = self.edits[0]
        here = draft.site_at(self.line)
        body = draft.bodies[here.function] if here and here.function else []
        others = [site for site in body if not edit.start <= site.head[0] < edit.end]
        rows = [tokens(row) for row in edit.text.split("\n")]
        alike = [s for s in others if any(resemblance(s.words, row) >= 0.6 for row in rows)]
        return [site for site in alike if site is not here and len(site.words) > 2][:1]

    @cached_property
    def causes(self) -> list[Cause]:
        """What each of its edits proves."""
        if len(self.edits) == 1 and (_takes_over(*self.edits[0]) or self._repeats_a_statement):
            return [Cause("wrong-approach")]
        if len(self.edits) == 1 and (overwritten := _overwritten(*self.edits[0])):
            return [Cause("wrong-variable", part=overwritten[0].changes)]
        return [cause_of(*each) for each in self.edits]

    @property
    def _repeats_a_statement(self) -> bool:
        edit = self.edits[0][1]
        rows = [tokens(row) for row in edit.text.split("\n")]
        return edit.kind == "missing-statement" and any(
            site.words in rows and not site.text.startswith("return") for site in self.duplicated
        )

    @cached_property
    def revisions(self) -> set[int]:
        """The places of the edits that only rework a statement which an earlier one has written."""
        found, written = set[int](), list[range]()
        for at, (_, edit) in enumerate(self.edits):
            if any(edit.start in span and edit.end - 1 in span for span in written):
                found.add(at)
            by = len(edit.text) - (edit.end - edit.start)
            written = [
                range(s.start + by, s.stop + by) if s.start >= edit.end else s for s in written
            ]
            if edit.kind in _NEW_CODE:
                written.append(range(edit.start, edit.start + len(edit.text)))
        return found

    @property
    def is_borrowed(self) -> bool:
        """Whether its first edit is a good deal of new code, which may only make up for a fault."""
        return words_changed(*self.edits[0]) > 2 and self.edits[0][1].kind in _BORROWED

    @property
    def is_novel(self) -> bool:
        """Whether its first edit calls something that neither the answer nor the reference does."""
        draft, edit = self.edits[0]
        known = draft.source + (self.model.source if self.model else "")
        return any(name not in known for name in re.findall(r"\w+\(", edit.text))

    @property
    def is_vague(self) -> bool:
        """Whether it is of no known kind, and so may only get round the fault."""
        return any(cause.id in VAGUE for cause in self.causes)

    def is_like(self, other: "Change") -> bool:
        """Whether both only add the same statement at one depth, in places well apart."""
        ours, theirs = self.edits[-1][1], other.edits[-1][1]
        only_adds = len(self.edits) == len(other.edits) == 1 and ours.start == ours.end
        is_same = ours.text.endswith("\n") and ours.text == theirs.text
        return only_adds and is_same and abs(self.line - other.line) > 1

    @cached_property
    def excess(self) -> int:
        """How many more lines it changes than a mend may, unless it only moves them."""
        return max(0, lines_changed(self.edits[0][0].source, self.source) - MOST_LINES)

    @property
    def weight(self) -> int:
        """The less this is, the likelier it is to be what the student meant."""
        return self.size + 4 * self.is_vague + 2 * self.excess

    @cached_property
    def gives_the_model(self) -> bool:
        """Whether every function that it touches is then as the reference has it."""
        names = {draft.holder(draft.line_at(edit.start)) for draft, edit in self.edits}
        if self.bypassed or names - self.draft.functions.keys():
            return False
        return all(Scope(self.draft, name, self.model, {}, {}).is_copy for name in names)

    def removals(self) -> Iterator["Change"]:
        """Each statement that it moves, gives another target or has sort otherwise, taken out.

        That statement, or its value, may only have gone where it does nothing.
        """
        (draft, edit), *others = self.edits
        here, lines = draft.site_at(self.line), edit.at if edit.kind in _MOVES else ()
        match here and here.node:
            case ast.AugAssign(target) | ast.Assign([target]) if not edit.kind:
                lines = (self.line,) * (edit.end <= draft.span(target)[1])
            case ast.Expr(ast.Call(ast.Attribute(_, "sort" | "reverse"))) if not edit.kind:
                lines = (self.line,)
        for site in map(draft.site_at, () if others else lines):
            if site and len(site.block) > 1:
                gone = removal(site)._replace(kind="extra-statement", at=(site.line,))
                yield Change(model=self.model).then(draft, gone)

    def last_edit_alone(self) -> "Change | None":
        """The last edit made to the first draft, if it stands clear of the others."""
        first, (draft, edit) = self.edits[0][0], self.edits[-1]
        if first.source.startswith(draft.source[: edit.end]):
            return Change(model=self.model).then(first, edit)
        if not first.source.endswith(draft.source[edit.start :]):
            return None
        by, rows = len(draft.source) - len(first.source), len(draft.rows) - len(first.rows)
        at = tuple(line - rows for line in edit.at)
        moved = edit._replace(start=edit.start - by, end=edit.end - by, at=at)
        return Change(model=self.model).then(first, moved)


def _lines_of(first: Draft, draft: Draft, edit: Edit) -> list[int]:
    """The lines of the `first` draft that an edit of it, or of a later one, is about."""
    if edit.kind == "missing-member":
        return []
    found = list(edit.at)
    if not found:
        spans = changes(draft.source, draft.after(edit))
        above = len(draft.source[: edit.start].rstrip().split("\n"))  # not a blank line
        here = draft.line_at(edit.start)
        found = [at + 1 for old, _ in spans for at in old]
        found = found or [here if draft.rows[here - 1].strip() else above]
    for old, new in reversed(changes(first.source, draft.source)) if draft is not first else ():
        found = [
            n + len(old) - len(new)
            if n > new.stop
            else min(n, max(old.stop, 1))
            if n > new.start
            else n
            for n in found
        ]
    return [n for n in found if n < len(first.rows) and first.rows[n - 1].strip()]


def _bypassed(draft: Draft, edit: Edit, model: Draft | None) -> Iterator[Site]:
    """The statements that an edit cuts off, or of whose result it takes away every use."""
    if edit.kind == "shorter-while-looping":  # its loop still does the counting
        return
    if cut_off := _cut_off(draft, edit):
        body, read = draft.bodies[cut_off[0].function], cut_off[-1].reads
        yield from [site for site in cut_off if site.loops or site.stores][-1:]
        yield from [site for site in body if site.changes in read][:1] or cut_off[-1:]
    old, here = (
        tokens(draft.source[edit.start : edit.end]),
        draft.site_at(draft.line_at(edit.start)),
    )
    yield from _overwritten(draft, edit)
    for name in dict.fromkeys(old):
        is_kept = name in tokens(edit.text) and f"for {name} in" not in edit.text
        if not here or name not in draft.setters or is_kept:
            continue
        setters = [site for site in draft.setters[name] if site.function is here.function]
        readers = draft.bodies[here.function] if setters and here.function else draft.sites
        if not setters and not (model and name in model.members):  # steps may read that
            setters = [site for site in draft.setters[name] if not site.function]
            if setters and isinstance(setters[0].node, ast.Assign):  # a table may be partly wrong
                readers = draft.bodies[here.function]
        setters = [s for s in setters if not edit.start <= s.head[0] < edit.end and s is not here]
        setters = [s for s in setters if not s.rows[0] <= edit.start < s.rows[1] or s.function]
        # What only works a variable over, as `text = text.strip()` does, makes no use of it.
        uses = [
            s
            for s in readers
            if s.changes != name or edit.start < s.head[1] <= edit.end or s is here
        ]
        if setters and sum(site.reads.count(name) for site in uses) <= old.count(name):
            filling = [site for site in readers if site.changes == name and site is not here]
            yield from dict.fromkeys([*filling[-1:], setters[0]])


def _overwritten(draft: Draft, edit: Edit) -> list[Site]:
    """The statements whose variables a new one sets afresh."""
    stored = re.match(r"( +)([\w, ]+) = (.+)", edit.text) if edit.start == edit.end else None
    here = draft.site_at(draft.line_at(edit.start))
    if not stored or not here:
        return []
    earlier = [site for site in draft.bodies[here.function] if site.head[0] < edit.start]
    found = []
    for name in set(tokens(stored[2])).difference(tokens(stored[3])):
        setters = [site for site in earlier if site.changes == name]
        # To start a count again, inside a loop, is a step that was missing.
        is_reset = len(tokens(stored[3])) <= 2 and setters and setters[0].indent != stored[1]
        found += [] if is_reset else setters[:1]
    return sorted(found, key=lambda site: site.line)


def _takes_over(draft: Draft, edit: Edit) -> bool:
    """Whether an edit does the job in another way, so that no one line of it tells the fault."""
    is_longer = edit.text.count("\n") > draft.source.count("\n", edit.start, edit.end) > 1
    is_rewrite = is_longer and not edit.kind and lines_gone(draft, edit) > 1
    return is_rewrite or bool(_cut_off(draft, edit))


def _cut_off(draft: Draft, edit: Edit) -> list[Site]:
    """The statements that are set aside by a new `return` or `yield` which does the whole job."""
    if edit.kind not in _BORROWED or not ("yield" in edit.text or "return " in edit.text):
        return []
    home = draft.functions.get(draft.holder(draft.line_at(edit.start)))
    body = draft.bodies[home.node] if home else []
    if "yield" in edit.text and edit.start == edit.end:
        is_plain = not any("yield" in site.words for site in body)
        return [site for site in body if is_plain and site.text.startswith("return ")]
    is_new = "return " in edit.text and "return " not in draft.source[edit.start : edit.end]
    if not is_new or not (edit.start < edit.end or re.search(r"return .* for ", edit.text)):
        return []
    later = [site for site in body if site.head[0] >= edit.end]
    return later if later and "return " in later[-1].text else []
