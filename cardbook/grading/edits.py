"""What was typed into a grades.csv, as hand marks. Nothing is dropped without a word.

Each row names the edition that it came from, and only cells that differ from that edition are
edits. So a copy that is saved late, even a week late, changes only what was typed in it, and for
its own assignment.
"""

import re
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NoReturn

from cardbook.base.errors import CardbookError
from cardbook.grading.gradebook import COLUMNS, FORMAT, TYPED, Edition, Row, stored_edition
from cardbook.grading.scores import OWN_COLUMN
from cardbook.grading.store.assignments import NO_ANSWERS, Student, digest
from cardbook.grading.store.folder import Term
from cardbook.grading.store.marks import Mark
from cardbook.grading.tables import Table, from_text, is_total, plain, read_table, same_id

_CHAPTER = re.compile(r"chapter_\d+")
_REFERENCE = re.compile(r"(r[0-9a-f]{10})-(\d+)")
_NUMBERS = ("points", "max_points", "computed", "adjustment", "override", "days_late")
_NOT_EDITS = ("row", "format", "computed")
_LATE = dict.fromkeys(("late", "yes", "y", "x", "true", "1"), "late")
_LATE |= dict.fromkeys(("", "no", "n", "false", "0", "excused", "on time"), "no")


@dataclass
class Edits:
    """New marks, students who were added by hand to each assignment, and what to say."""

    marks: list[Mark] = field(default_factory=list)
    students: list[tuple[str, Student]] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def read_gradebook(path: Path) -> tuple[Table, dict[str, int]]:
    """The table, and the place of each column: ours by their proper names, others as typed."""
    table = read_table(path, _header_row, "cardbook's grades.csv; move it, or use another --out")
    columns: dict[str, int] = {}
    for number, title in enumerate(table.header):
        ours = plain(title).replace(" ", "_")
        name = ours if _is_ours(ours) else from_text(title).strip() or f"column {number + 1}"
        if columns.setdefault(name, number) != number:
            raise CardbookError(f'{path}: two columns are called "{name}"; rename one')
    cells = [row[columns["format"]].strip() for row in table.rows if "format" in columns]
    formats = {re.split("[.,]", cell)[0] for cell in cells if cell[:1].isdigit()}
    if formats and FORMAT not in formats:  # a row of totals may have any number there
        raise CardbookError(f"{path}: format {min(formats)} is from a later cardbook")
    return table, columns


def edits_in(path: Path, term: Term, latest: dict[str, str], home: str, who: str) -> Edits:
    """Read a grades.csv, and change nothing.

    `latest` names each assignment's last edition, and `home` is the assignment whose place the file
    is in. They are for a file whose `row` column is gone.
    """
    return _Reader(path, term, who).read(latest, home)


class _Reader:
    def __init__(self, path: Path, term: Term, who: str) -> None:
        self.term, self.who, self.edits = term, who, Edits()
        self.table, self.columns = read_gradebook(path)
        self.editions: dict[str, Edition] = {}
        self.number = 0
        """The row that is being read."""

    def read(self, latest: dict[str, str], home: str) -> Edits:
        rows = range(len(self.table.rows))
        origins = [self._origin(number) for number in rows]
        edition = next((o[0] for o in origins if o), None) or self._last_edition(latest, home)
        self._require_columns(edition)
        made: dict[tuple[str, str, str], Mark] = {}
        for self.number, origin in zip(rows, origins, strict=True):
            if not (origin and self._is_for(origin[1])):
                origin = self._find(edition, origin)
            for mark in self._marks(*origin) if origin else ():
                if made.setdefault((mark.assignment, mark.student, mark.item), mark).id != mark.id:
                    self._refuse("student", "has two rows that differ; delete one")
        self.edits.marks = list(made.values())
        self.edits.warnings = list(dict.fromkeys(self.edits.warnings))
        return self.edits

    def _cell(self, column: str) -> str:
        at = self.columns.get(column)
        return "" if at is None else from_text(self.table.rows[self.number][at]).strip()

    def _refuse(self, column: str, why: str) -> NoReturn:
        where = f"{self.table.path}, line {self.table.lines[self.number]}, {column}"
        raise CardbookError(f'{where}: "{self._cell(column)}" {why}')

    def _warn(self, text: str) -> None:
        self.edits.warnings.append(f"{self.table.path}: {text}")

    def _edition(self, name: str) -> Edition:
        if name not in self.editions:
            self.editions[name] = stored_edition(self.term, name)
        return self.editions[name]

    def _origin(self, number: int) -> tuple[Edition, Row] | None:
        self.number = number
        if not (reference := _REFERENCE.fullmatch(self._cell("row").lower())):
            return None
        edition, at = self._edition(reference[1]), int(reference[2])
        return (edition, edition.rows[at]) if at < len(edition.rows) else None

    def _last_edition(self, latest: dict[str, str], home: str) -> Edition:
        """The edition that a file without references was made from, as its columns tell."""
        chapters, self.number = set(filter(_CHAPTER.fullmatch, self.columns)), 0
        named = self.term.named(self._cell("assignment")) if self.table.rows else None
        for id in [named.id] if named and named.id in latest else sorted(latest, key=home.__ne__):
            edition = self._edition(latest[id])
            if named or not chapters or chapters == set(filter(_CHAPTER.fullmatch, edition.header)):
                return edition
        why = "cannot tell which assignment it is for; move it, and type your marks in the new one"
        raise CardbookError(f"{self.table.path}: {why}")

    def _require_columns(self, edition: Edition) -> None:
        """A column of ours that has gone, beside one that is new, was probably renamed."""
        new = [
            title for title in self.columns if title not in edition.header and not _is_ours(title)
        ]
        gone = [title for title in edition.header if title not in self.columns]
        gone = [t for t in gone if t in (*TYPED[:3], "points", "late") or _CHAPTER.fullmatch(t)]
        if new and gone:
            raise CardbookError(
                f'{self.table.path}: the column "{gone[0]}" is gone and "{new[0]}" is new; '
                f'put the heading "{gone[0]}" back, so that no mark is misread'
            )
        for title in new:
            if any(row[self.columns[title]].strip() for row in self.table.rows):
                self._warn(f'your column "{title}" is kept, and counts for nothing in the marks.')

    def _is_for(self, row: Row) -> bool:
        """Whether the line is still that student's, and was not copied or sorted apart."""
        id, name = row.cells.get("id", ""), row.cells.get("student", "")
        by_id = bool(id and same_id(self._cell("id"), [id]))
        by_name = _same_text(self._cell("student"), name) or same_id(self._cell("student"), [name])
        return by_id or (bool(by_name) and not self._has_known_id())

    def _has_known_id(self) -> bool:
        ids = (s.id for a in self.term.assignments.values() for s in a.students)
        return bool(self._cell("id")) and self._cell("id") in ids

    def _find(self, edition: Edition, origin: object) -> tuple[Edition, Row] | None:
        """The student of a line that has no reference of its own; None if it is nobody's."""
        name, id = self._cell("student"), self._cell("id")
        ids = {row.cells["id"]: row for row in edition.rows if "id" in row.cells}
        spelt = same_id(name, [row.cells.get("student", "") for row in edition.rows]) or name
        named = [r for r in edition.rows if plain(r.cells.get("student", "")) == plain(spelt)]
        named = [row for row in named if row.cells.get("student") == spelt] or named
        if id and (found := same_id(id, ids)):
            return edition, ids[found]
        if len(named) == 1:
            return edition, named[0]
        if origin:
            self._refuse(
                "student", "is not who this row was for; undo that, or empty its `row` cell"
            )
        is_bare = not any(self._cell(c) for c in self.columns if c not in ("student", "id"))
        if is_bare or not (name or id) or is_total(name) or (not id and self._is_sums()):
            line = self.table.lines[self.number]
            self._warn(f"line {line} was left out, as a row of totals or a remark.")
            return None
        student = Student(id or name, name or id, id, listed=False)
        self.edits.students.append((edition.assignment, student))
        written = {c: self._cell(c) for c in self.columns if _is_ours(c) and c not in TYPED}
        if self._cell("format") and self._cell("status") != "missing":  # format 1, with no results
            return edition, Row(student.key, written)
        self._warn(f"{student.name} has handed nothing in; your entries are kept.")
        cells = written if self._cell("format") else {"student": name, "id": id}
        out_of = edition.rows[0].out_of if edition.rows else {}
        return edition, Row(student.key, cells, NO_ANSWERS, out_of=out_of)

    def _is_sums(self) -> bool:
        """Figures in columns that we fill, in a row that we did not write."""
        sums = any(self._cell(column) for column in ("max_points", "computed"))
        return (sums and not self._cell("status")) or self._cell("points").startswith("=")

    def _is_edited(self, column: str, row: Row) -> bool:
        cell, was = self._cell(column), row.cells.get(column, "")
        if column == "points" and "computed" in self.columns and not self._cell("row"):
            was = self._cell("computed")
        is_new_line = "format" in self.columns and not (self._cell("format") or self._cell("row"))
        if _same_text(cell, was) or column in _NOT_EDITS or (is_new_line and not cell):
            return False
        if column in ("id", "student"):  # a plain folder's students may be named by number
            return not (same_id(cell, [was]) or re.fullmatch(r"[\d.,]+E\+?\d+", cell, re.I))
        if cell and was and (column in _NUMBERS or _CHAPTER.fullmatch(column)):
            before = re.fullmatch(r"-?\d+([.,]\d+)?", was)
            return not before or self._figure(column) != float(was.replace(",", "."))
        return not (_is_ours(column) and column not in TYPED and plain(cell) == plain(was))

    def _figure(self, column: str) -> float | None:
        return self.table.number(self.number, self.columns[column])

    def _marks(self, edition: Edition, row: Row) -> list[Mark]:
        edited = [column for column in self.columns if self._is_edited(column, row)]
        values: dict[str, dict[str, Any]] = {}
        for column in edited:
            for item, value in self._values(column, edited, edition, row).items():
                if values.setdefault(item, value) != value and column != "query":
                    self._refuse(column, f"disagrees with another edit of {item} in its row")
        why = self._cell("why") if "why" in edited else ""
        marks = []
        for item, value in values.items():
            seen = row.seen.get(item, ())
            mark = Mark(edition.assignment, row.key, item, self.who, why or "typed in grades.csv")
            mark = replace(mark, answer=row.version, out_of=row.out_of.get(item), **value)
            id = digest(edition.assignment, row.key, item, seen, sorted(value.items()))
            marks.append(replace(mark, supersedes=seen, id=id))  # the same, if it is read again
        return marks

    def _values(
        self, column: str, edited: list[str], edition: Edition, row: Row
    ) -> dict[str, dict[str, Any]]:
        """The items that an edit of one cell changes, each with its new value."""
        cell, name = self._cell(column), row.cells.get("student", row.key)
        gone: dict[str, Any] = {"withdrawn": True}
        if column == "points" and not cell:
            self._warn(f"{name}'s points were emptied, and have been worked out again.")
            return {}
        if column == "override" and not cell and "points" in edited and self._cell("points"):
            return {}
        if column in ("points", "override", "adjustment") or column in row.out_of:
            item = "override" if column == "points" else column
            return {item: {"points": self._figure(column)} if cell else gone}
        if column in ("late", "days_late"):
            return {"late": self._lateness(edited)}
        if column == "query" and plain(cell) == "ok":
            if not row.queried:
                self._warn(f"ok does not settle {name}'s query; do as the query says.")
            stood = {e.id: e for e in self.term.marks.history(edition.assignment, row.key)}
            marks = [stood[id] for item in row.queried for id in row.seen[item][:1] if id in stood]
            changed = {"override" if c == "points" else c.removeprefix("days_") for c in edited}
            return {
                mark.item: {"points": mark.points, "comment": mark.comment, "confirmed": True}
                for mark in marks
                if mark.item not in changed
            }
        if _CHAPTER.fullmatch(column):
            self._refuse(column, "is for a chapter that this assignment does not have")
        if _is_ours(column) and column not in TYPED:
            if not cell:
                return {}
            self._warn(f'cardbook fills "{column}"; what you typed is kept in "your {column}".')
            column = f"your {column}"
        return {
            column if column in TYPED else OWN_COLUMN + column: {"comment": cell} if cell else gone
        }

    def _lateness(self, edited: list[str]) -> dict[str, Any]:
        word = plain(self._cell("late")) if "late" in edited else None
        days = self._figure("days_late") if "days_late" in edited else None
        if word not in (*_LATE, "auto", None):
            self._refuse("late", "is not late, no or auto; a number of days goes in days_late")
        if days is not None and days < 0:
            self._refuse("days_late", "is less than 0")
        if days is not None and word in _LATE and (_LATE[word] == "late") != (days > 0):
            self._refuse("days_late", "disagrees with the late column")
        if days is not None:
            return {"points": days}
        return {"comment": _LATE[word]} if word in _LATE else {"withdrawn": True}


def _is_ours(column: str) -> bool:
    return column in COLUMNS or bool(_CHAPTER.fullmatch(column))


def _same_text(cell: str, was: str) -> bool:
    """Whether a cell is as it was, but for its spaces and for letters that a save turned to "?"."""
    cell, was = " ".join(cell.split()), " ".join(was.split())
    pairs = zip(cell, was, strict=False)
    return len(cell) == len(was) and all(a == b or (a == "?" and not b.isascii()) for a, b in pairs)


def _header_row(rows: list[list[str]]) -> int | None:
    ours = [[plain(title).replace(" ", "_") for title in row] for row in rows]
    return next((n for n, row in enumerate(ours) if "student" in row and _is_header(row)), None)


def _is_header(row: list[str]) -> bool:
    return {"status", "points"} <= set(row) or bool({"row", "computed", "override"} & set(row))
