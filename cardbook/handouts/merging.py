"""A corrected lesson and a begun notebook, merged by way of the edition that it began as.

The student's cells keep their order. What changed from that edition to the new one is changed
around them.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from itertools import product
from typing import Any

from cardbook.course.chapters import Chapter
from cardbook.course.outlines import digest, outline
from cardbook.course.questions import questions_in
from cardbook.handouts.first_cell import Cells, code_cell
from cardbook.handouts.notebooks import blank_notebook, text_in
from cardbook.source.cells import Cell
from cardbook.source.parsing import parse_cell
from cardbook.source.statements import DEFINITION, Statement, as_cell, needed_for

_ALIKE = 0.6
_ASSIGNMENT = re.compile(r"^(\w+) *=(?!=)", re.MULTILINE)  # as for a lambda, or a named tuple
_KEPT = "# Your code below needs this, and the lesson no longer has it above that."
_ADDED = "# The corrected lesson has this beside the stub."


@dataclass(eq=False)
class _Slot:
    """A cell of the notebook. `place` is the cell of the new lesson that it stands for."""

    cell: dict[str, Any]
    is_own: bool = False
    key: str = ""
    place: int | None = None

    @property
    def text(self) -> str:
        return text_in(self.cell)

    @property
    def code(self) -> str:
        return self.text if self.cell.get("cell_type") == "code" else ""

    @property
    def statements(self) -> list[Statement]:
        return parse_cell(Cell("cell", self.code))[0]


@dataclass
class Merged:
    """The cells, what changed in the lesson, and what was carried over."""

    cells: Cells = field(default_factory=list)
    changes: list[str] = field(default_factory=list)
    carried: list[str] = field(default_factory=list)


def merge(cells: Cells, chapter: Chapter, base: Sequence[str], known: Collection[str]) -> Merged:
    """Bring `cells` from the edition whose outline is `base` to the chapter's.

    `known` has the entries of every outline that we have; any other cell is the student's own.
    """
    return _Merge(cells, chapter, base, known).result()


def _key(entry: str) -> str:
    """A stub or a written answer is known by its role, and any other cell by its text."""
    return entry.rpartition(" ")[2]


class _Merge:
    def __init__(
        self, cells: Cells, chapter: Chapter, base: Sequence[str], known: Collection[str]
    ) -> None:
        self.chapter, self.base, self.outline = chapter, base, outline(chapter)
        self.new = [_Slot(cell) for cell in blank_notebook(chapter)["cells"]]
        self.keys = [_key(entry) for entry in self.outline]
        self.mine = [_Slot(cell) for cell in cells]
        self.changes: dict[str, list[int]] = {}
        self.remarks: list[str] = []
        lesson = {entry.split()[0]: _key(entry) for entry in [*known, *base, *self.outline]}
        for slot in self.mine:
            slot.key = lesson.get(digest(slot.text), "") if slot.text else ""
            slot.is_own = not slot.key
        self._find_answers()
        self._match()

    def _find_answers(self) -> None:
        """Give each role whose blank cell is gone to the student's first cell that fills it."""
        taken = {slot.key for slot in self.mine}
        for pattern, slot in product((DEFINITION, _ASSIGNMENT), self.mine):
            if slot.is_own and not slot.key:
                roles = [f"={name}" for name in pattern.findall(slot.code)]
                roles += [f"?{id}" for id in questions_in([Cell("cell", slot.text)])]
                slot.key = next((r for r in roles if r in self.keys and r not in taken), "")
                taken.add(slot.key)

    def _match(self) -> None:
        """Find the place of each cell: by its key, or else by the look of its text."""
        keys = [slot.key for slot in self.mine]
        matcher = SequenceMatcher(None, keys, self.keys, autojunk=False)
        for mine, new, size in matcher.get_matching_blocks():
            for offset in range(size):
                self.mine[mine + offset].place = new + offset
        free = sorted(set(range(len(self.new))) - {slot.place for slot in self.mine})
        for slot in self.mine:
            if slot.place is None and (same := [at for at in free if self.keys[at] == slot.key]):
                free.remove(same[0])
                slot.place = same[0]
            elif slot.place is None and slot.key in self.keys:
                slot.is_own = self.keys.count(slot.key) >= list(map(_key, self.base)).count(
                    slot.key
                )
        free = [at for at in free if self.outline[at] not in self.base]
        for slot in sorted(self.mine, key=lambda slot: slot.is_own):
            if slot.place is None and slot.text and free:
                likeness, best = max((_likeness(slot, self.new[at]), at) for at in free)
                if likeness > _ALIKE and not (slot.is_own and self.keys[best][0] in "=?"):
                    free.remove(best)
                    slot.place = best

    def _settled(self) -> set[int]:
        """The places whose cells stay where the student has them: the lesson has them as it did."""
        old = [_key(entry) for entry in self.base]
        blocks = SequenceMatcher(None, old, self.keys, autojunk=False).get_matching_blocks()
        return {new + offset for _, new, size in blocks for offset in range(size)}

    def result(self) -> Merged:
        # A group is a cell of the lesson, with the student's own cells that follow it.
        groups: list[tuple[int, list[_Slot]]] = [(-1, [])]
        for slot in self.mine:
            if slot.place is not None:
                groups.append((slot.place, list(self._brought_up(slot, slot.place))))
            elif slot.is_own:
                groups[-1][1].append(slot)
            else:
                self._note("removed", groups[-1][0])
        found, settled = dict(groups), self._settled()
        order = [place for place, _ in groups if place in settled or place < 0]
        for place in range(len(self.new)):
            if place not in order and (place in found or self._arrives(place)):
                if place not in found or self.outline[place] in self.base:
                    self._note("moved" if place in found else "added", place)
                found.setdefault(place, [self.new[place]])
                order.insert(order.index(max(each for each in order if each < place)) + 1, place)
        slots = self._with_needs([slot for place in order for slot in found[place]])
        return Merged([slot.cell for slot in slots], self._account(), list(self._carried()))

    def _arrives(self, place: int) -> bool:
        """Whether a cell that the notebook lacks is new, and not one that the student took out."""
        key, entry = self.keys[place], self.outline[place]
        answered = any(key[1:] in DEFINITION.findall(s.code) for s in self.mine if s.is_own)
        return self.outline[: place + 1].count(entry) > self.base.count(entry) and not answered

    def _brought_up(self, slot: _Slot, place: int) -> Iterator[_Slot]:
        """What takes a cell's place."""
        new, key = self.new[place], self.keys[place]
        if digest(slot.text) == digest(new.text):
            yield slot
        elif not slot.is_own:
            self._note("corrected", place)
            yield new
        elif slot.key != key:
            self._note("corrected, each with the version that you had after it,", place)
            yield from (new, slot)
        else:
            if key.startswith("=") and self.outline[place] not in self.base:
                yield from self._for_changed_stub(key[1:], slot, new)
            yield slot

    def _for_changed_stub(self, name: str, answer: _Slot, stub: _Slot) -> Iterator[_Slot]:
        methods = re.findall(r"^ +def (\w+)", self.chapter.lesson.stubs[name].source, re.MULTILINE)
        lacking = ", ".join(each for each in methods if f"def {each}(" not in answer.text)
        more = f" The new stub has {lacking}, which yours lacks." if lacking else ""
        self.remarks.append(f"The stub of {name} has changed; your answer stays as it is.{more}")
        bound = {
            each for slot in self.mine if slot.is_own for s in slot.statements for each in s.binds
        }
        beside = [s for s in stub.statements if not s.binds <= bound | {name}]
        if beside and not self.chapter.settings.get("open"):
            yield _Slot(code_cell(f"{_ADDED}\n{as_cell(beside)}", "beside-the-stub"))

    def _with_needs(self, slots: Sequence[_Slot]) -> list[_Slot]:
        """Put back what the old lesson defined above a student's cell, if that cell uses it."""
        result, bound = [], set(self.chapter.lesson.names)
        for slot in slots:
            bound.update(*(statement.binds for statement in slot.statements))
            if slot.is_own:
                above = [each for each in self.mine[: self.mine.index(slot)] if not each.is_own]
                lost = [s for each in above for s in each.statements if not s.binds <= bound]
                uses = {name for statement in slot.statements for name in statement.uses}
                if needed := needed_for(uses - bound, lost):
                    names = sorted({name for statement in needed for name in statement.binds})
                    self.remarks.append(f"A cell of its own now has {', '.join(names)}, for yours.")
                    result.append(_Slot(code_cell(f"{_KEPT}\n{as_cell(needed)}", "kept")))
                    bound.update(names)
            result.append(slot)
        return result

    def _note(self, kind: str, place: int) -> None:
        self.changes.setdefault(kind, []).append(place)

    def _account(self) -> list[str]:
        lines = []
        for kind, places in self.changes.items():
            headings = ", ".join(dict.fromkeys(f"“{self._heading(at)}”" for at in sorted(places)))
            lines.append(f"{count(len(places), 'cell')} {kind} under {headings}.")
        return lines + self.remarks

    def _heading(self, place: int) -> str:
        texts = [cell.source for cell in self.chapter.lesson.cells[: place + 1] if not cell.is_code]
        headings = re.findall(
            r"^#+ +(.*)", "\n".join(text.partition("\n")[0] for text in texts), re.M
        )
        return headings[-1] if headings else self.chapter.lesson.title

    def _carried(self) -> Iterator[str]:
        own = [slot.key for slot in self.mine if slot.is_own and slot.text]
        if answers := [key[1:] for key in own if key.startswith("=")]:
            yield f"your {', '.join(answers)}"
        if written := sum(key.startswith("?") for key in own):
            yield count(written, "written answer")
        if others := len(own) - len(answers) - written:
            yield f"{count(others, 'cell')} of your own"


def count(number: int, noun: str) -> str:
    """Such as "1 cell" or "2 cells"."""
    return f"{number} {noun}{'s' * (number != 1)}"


def _likeness(one: _Slot, other: _Slot) -> float:
    if one.cell.get("cell_type") != other.cell["cell_type"]:
        return 0
    old, new = (re.findall(r"\w+|\S", slot.text)[:2000] for slot in (one, other))
    matcher = SequenceMatcher(None, old, new, autojunk=False)
    return matcher.ratio() if matcher.quick_ratio() > _ALIKE else 0
