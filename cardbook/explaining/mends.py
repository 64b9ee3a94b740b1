"""A change to an answer: one edit, or a few, each made to the result of the one before."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from cardbook.explaining.drafts import Draft, Edit, Site, lines_changed, tokens, words_changed
from cardbook.explaining.edits.scopes import Scope
from cardbook.explaining.naming import VAGUE, cause_of
from cardbook.results.causes import Cause

MOST_LINES = 3
"""A larger change is no longer the student's own answer."""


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

    @cached_property
    def draft(self) -> Draft:
        """The same, parsed."""
        return Draft(self.source)

    @cached_property
    def size(self) -> int:
        """How many words it changes. Leaving some of the student's work unused counts a lot."""
        return sum(max(1, words_changed(*each)) for each in self.edits) + 6 * len(self.bypassed)

    @cached_property
    def bypassed(self) -> list[Site]:
        """The helpers, tables and variables that it leaves unused. The fault may lie in those."""
        return [site for draft, edit in self.edits for site in _bypassed(draft, edit, self.model)]

    @cached_property
    def causes(self) -> list[Cause]:
        """What each of its edits proves."""
        return [cause_of(*each) for each in self.edits]

    @property
    def is_vague(self) -> bool:
        """Whether it is of no known kind, and so may only get round the fault."""
        return any(cause.id in VAGUE for cause in self.causes)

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
        names = {draft.place(draft.line_at(edit.start)) for draft, edit in self.edits}
        if self.bypassed or names - self.draft.functions.keys():
            return False
        return all(Scope(self.draft, name, self.model, {}, {}).is_copy for name in names)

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


def _bypassed(draft: Draft, edit: Edit, model: Draft | None) -> Iterator[Site]:
    """The statements that set a name of which an edit takes away every use."""
    old, here = (
        tokens(draft.source[edit.start : edit.end]),
        draft.site_at(draft.line_at(edit.start)),
    )
    for name in dict.fromkeys(old):
        if not here or name not in draft.setters or name in tokens(edit.text):
            continue
        setters = [site for site in draft.setters[name] if site.function is here.function]
        readers = draft.bodies[here.function] if setters and here.function else draft.sites
        if not setters and not (model and f".{name}" in model.source):  # steps may read that
            setters = [site for site in draft.setters[name] if not site.function]
        setters = [s for s in setters if not edit.start <= s.head[0] < edit.end and s is not here]
        if setters and sum(site.reads.count(name) for site in readers) <= old.count(name):
            yield setters[0]
