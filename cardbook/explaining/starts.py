"""A version of the answer from which edits are tried: the student's own, or one partly mended."""

import re
from dataclasses import dataclass
from functools import cached_property
from traceback import walk_tb

from cardbook.checking.probe import Mismatch
from cardbook.explaining.drafts import Edit, changes, lines_changed
from cardbook.explaining.errors import meets_a_stranger
from cardbook.explaining.headway import nearness
from cardbook.explaining.mends import MOST_LINES, Change
from cardbook.explaining.probes import Tally
from cardbook.explaining.rehearsals import Rehearsal
from cardbook.explaining.surveys import Survey
from cardbook.explaining.trials import Outcome

_TURNING = re.compile(r"[<>]=?|min|max|reverse=True|\w+\[::-1\]|-\w+")
_ASKS_THE_KIND = re.compile(r"isinstance|type\(|__class__|\b(and|or|not|return|except)\b")
_COLLECTIONS = (list, tuple, set)
_CONVERSIONS: dict[type, str] = {list: "list(", tuple: "tuple(", set: "set(", str: '"".join('}


@dataclass(frozen=True)
class Start:
    """A surveyed version, the change that led to it, and that change's cost."""

    survey: Survey
    change: Change
    cost: float = 0

    @cached_property
    def outcome(self) -> Outcome:
        """How its first failing step goes in a trial. It may leave another version at hand."""
        survey = self.survey
        if isinstance(survey.outcome.run.error, Mismatch | None) or not survey.is_followed:
            return survey.outcome
        survey.workshop.build(survey.draft)
        return survey.workshop.run(survey.step)

    @cached_property
    def tally(self) -> Tally:
        """How the cases of its first failing step go. It may leave another version at hand."""
        self.survey.workshop.build(self.survey.draft)
        return self.survey.workshop.tally(self.survey.step)

    def allows(self, edit: Edit) -> bool:
        """Whether an edit could lead to a mend, as far as can be told without trying it."""
        draft, name = self.survey.draft, self._unknown_name
        if name and name not in edit.text and name not in draft.source[edit.start : edit.end]:
            return False
        if self._meets_a_stranger and not _ASKS_THE_KIND.search(edit.text):
            return False
        if self._spare == MOST_LINES:
            return True
        return len({*draft.lines_under(edit)} - self._changed) <= self._spare

    def promise(self, edit: Edit) -> float:
        """How much likelier an edit is for turning a result round, or into the type it lacks."""
        is_empty = (self._conversion, edit.text) in (("list(", "[]"), ("tuple(", "()"))
        if is_empty or (self._conversion and edit.text.startswith(self._conversion)):
            return 2 * self.survey.draft.source.endswith(("return ", "append("), 0, edit.start)
        return 2 * (self._is_backwards and bool(_TURNING.fullmatch(edit.text.strip(", "))))

    @cached_property
    def _conversion(self) -> str:
        """How the call begins that would give a wrong result the type of the right one."""
        mismatch = self.survey.outcome.run.mismatch
        got, wanted = mismatch.got, mismatch.wanted
        if type(got) is type(wanted) is list and got and wanted:  # then it may be the items' type
            got, wanted = got[0], wanted[0]
        is_other = type(got) in _COLLECTIONS and type(got) is not type(wanted)
        return _CONVERSIONS.get(type(wanted), "") if is_other else ""

    @cached_property
    def _is_backwards(self) -> bool:
        return nearness(self.survey.outcome.run.mismatch) == 1

    def stopped_within(self, edit: Edit) -> bool:
        """Whether an edit is of the very line at which the run stopped with an error."""
        draft, lines = self.survey.draft, self.survey.error_lines[-1:]
        is_in_place = edit.text.count("\n") == draft.source.count("\n", edit.start, edit.end)
        if self.survey.is_endless or not lines or not is_in_place:
            return edit.kind == "no-first-value"
        return draft.line_at(edit.start) <= lines[0] <= draft.line_at(edit.end)

    @cached_property
    def _unknown_name(self) -> str:
        error = self.survey.outcome.run.error
        return self.survey.lacking if type(error) is NameError and self.survey.error_lines else ""

    @cached_property
    def _meets_a_stranger(self) -> bool:
        error = self.survey.outcome.run.error
        frames = [frame for frame, _ in walk_tb(getattr(error, "__traceback__", None))]
        return bool(frames) and meets_a_stranger(error, frames[-1])

    @cached_property
    def _changed(self) -> set[int]:
        first = self.survey.workshop.original.source
        return {at + 1 for _, new in changes(first, self.survey.draft.source) for at in new}

    @cached_property
    def _spare(self) -> int:
        """How many more lines may be changed."""
        first = self.survey.workshop.original.source
        return MOST_LINES - lines_changed(first, self.survey.draft.source)

    @cached_property
    def rehearsal(self) -> Rehearsal:
        return Rehearsal(self.survey)
