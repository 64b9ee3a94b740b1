"""A change to an answer: one edit, or a few, each made to the result of the one before."""

from dataclasses import dataclass
from functools import cached_property

from cardbook.explaining.drafts import Draft, Edit, tokens, words_changed
from cardbook.explaining.edits.scopes import Scope

MOST_LINES = 3
"""A larger change is no longer the student's own answer."""


@dataclass(frozen=True)
class Change:
    """Edits, each with the draft that it was made to. It `is_whole` if every step then passes."""

    edits: tuple[tuple[Draft, Edit], ...] = ()
    is_whole: bool = False

    def then(self, draft: Draft, edit: Edit) -> "Change":
        """This change and one more edit."""
        return Change((*self.edits, (draft, edit)))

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
        """How many words it changes. Leaving one of the student's helpers unused counts a lot."""
        return sum(max(1, words_changed(*each)) + 8 * _orphans(*each) for each in self.edits)

    @property
    def bypasses(self) -> bool:
        """Whether it leaves a helper unused, in which the real fault then probably lies."""
        return any(_orphans(*each) for each in self.edits)

    def gives(self, model: Draft | None) -> bool:
        """Whether every function that it touches is then as the reference has it."""
        names = {draft.place(draft.line_at(edit.start)) for draft, edit in self.edits}
        if self.bypasses or names - self.draft.functions.keys():
            return False
        return all(Scope(self.draft, name, model, {}, {}).is_copy for name in names)

    def last_edit_alone(self) -> "Change | None":
        """The last edit made to the first draft, if it stands clear of the others."""
        first, (draft, edit) = self.edits[0][0], self.edits[-1]
        if first.source.startswith(draft.source[: edit.end]):
            return Change().then(first, edit)
        if not first.source.endswith(draft.source[edit.start :]):
            return None
        by, rows = len(draft.source) - len(first.source), len(draft.rows) - len(first.rows)
        at = tuple(line - rows for line in edit.at)
        return Change().then(first, edit._replace(start=edit.start - by, end=edit.end - by, at=at))


def _orphans(draft: Draft, edit: Edit) -> int:
    """Of how many of the answer's own functions and classes an edit takes away the only use."""
    dropped = set(tokens(draft.source[edit.start : edit.end])).difference(tokens(edit.text))
    helpers = dropped & {getattr(site.node, "name", "") for site in draft.bodies.get(None, ())}
    return sum(tokens(draft.source).count(name) == 2 for name in helpers)
