"""Moodle: `<name>_<id>_assignsubmission_file`, as folders or prefixes, and the grading worksheet.

The facts are from Moodle's mod/assign: classes/downloader.php names the files, gradingtable.php
writes the worksheet, feedback/offline reads it, and feedback/file reads the feedback zip.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime

from cardbook.base.errors import CardbookError
from cardbook.grading.systems.model import (
    PAGE,
    Seat,
    Sheet,
    Submission,
    System,
    add_seat,
    file_safe,
    one_name_each,
    squashed,
    words,
)
from cardbook.grading.tables import Table, is_amount, is_total, plain
from cardbook.marking.entries import Entry

_PARTICIPANT = re.compile(r"\s*[^\W\d][^\d]*?(\d+)\s*")
_EXTENSION = re.compile(r"Extension granted until: (.*?)(?: - |\n|$)")
_TIMES = [
    f"%A, {day}, {time}" for day in ("%d %B %Y", "%B %d, %Y") for time in ("%I:%M %p", "%H:%M")
]


@dataclass(frozen=True)
class _Columns:
    """Where things are in a worksheet. In another language, several columns may be the group."""

    ids: int
    names: int | None
    groups: list[int]
    grades: int
    most: int
    comments: int | None


class Moodle(System):
    """The id in a name is the participant's; in a group assignment, it is the group's."""

    name = "Moodle"
    file_names = re.compile(  # the default group has no id
        r"(?P<name>[^/]*?)(?:_(?P<id>\d+))?_assignsubmission_[a-z]+(?:_?/|_|$)(?P<file>.*)"
    )

    def submissions(self, entries: Sequence[Entry], seats: Mapping[str, Seat]) -> list[Submission]:
        """A student, or a group, for each id."""
        found = [(e, parts) for e in entries if (parts := self.file_names.fullmatch(e.name))]
        one_name_each({(parts["id"], parts["name"]) for _, parts in found if parts["id"]})
        by_id: dict[str, Submission] = {}
        for entry, parts in found:
            id, name = parts["id"] or "", parts["name"] or parts["id"]
            first = Submission(name, id, address=id and _address(name, id))
            by_id.setdefault(id or name, first).entries.append(replace(entry, given=parts["file"]))
        return list(by_id.values())

    def match(self, found: list[Submission], sheet: Sheet, warnings: list[str]) -> list[Submission]:
        """Each member of a group gets its files. An id alone is never trusted over the name."""
        groups: dict[str, list[tuple[str, str]]] = {}
        for id, seat in sheet.seats.items():
            for group in seat.groups:
                groups.setdefault(squashed(group), []).append((id, group))
        folders, matched = Counter(squashed(s.student) for s in found), []
        for each in found:
            members, own = groups.get(squashed(each.student)), sheet.seats.get(each.id)
            if members and folders[squashed(each.student)] == len({g for _, g in members}) == 1:
                matched += [replace(each, id=id, group=group) for id, group in members]
            elif members or (own and not _is_name_of(each.student, own)):
                why = "several groups have that name" if members else "that id is another's"
                name = f"{each.student} ({each.id})"
                warnings.append(f"The mark for {name} is in no row of the sheet: {why}.")
                matched.append(Submission(name, entries=each.entries, group=each.student))
            else:
                matched.append(each)
        return matched

    def address(self, id: str, seat: Seat) -> str:
        """Moodle needs no file of theirs; but in a group assignment it would take `id` amiss."""
        return "" if seat.groups else _address(seat.name, id)

    def header_row(self, rows: list[list[str]]) -> int | None:
        """The headings are in the site's language, so there it is the row above the first id."""
        for number, row in enumerate(rows[:20]):
            if {"identifier", "grade"} <= set(map(plain, row)):
                return number
            if number and len(row) > 3 and _PARTICIPANT.fullmatch(row[0]):
                return number - 1 if len(rows[number - 1]) > 3 else None
        return None

    def read(self, table: Table, column: str | None) -> Sheet:
        """The whole worksheet goes back, with commas, which every Moodle can import."""
        table = table.without(lambda row: is_total(next(filter(str.strip, row))))
        grades = table.column("Grade") if column is None else table.named(column)
        at = _localised(table, grades) if table.column("Identifier") is None else None
        at = at or _english(table, grades)
        status, times = table.column("Status"), table.column("Last modified (submission)")
        seats, maximum = dict[str, Seat](), _maximum(table, at.most)
        for number, (row, line) in enumerate(zip(table.rows, table.lines, strict=True)):
            if not (participant := _PARTICIPANT.fullmatch(row[at.ids])):
                why = f'"{row[at.ids]}" is not an identifier like "Participant 12"'
                raise CardbookError(f"{table.path}, line {line}: {why}")
            extended = None if status is None else _EXTENSION.search(row[status])
            seat = Seat(
                number,
                " ".join(row[at.ids if at.names is None else at.names].split()),
                maximum,
                late=status is not None and "late" in words(row[status]),
                handed_in="" if times is None else _time(row[times]),
                groups=tuple(row[n] for n in at.groups if row[n].strip()),
                extension=_time(extended[1].rstrip(" -")) if extended else "",
            )
            add_seat(table, seats, participant[1], seat, line)
        source, header, rows = str(table.path), table.header, table.rows
        return Sheet(
            self.name, source, header, rows, seats, at.grades, at.comments, decimal=table.decimal
        )


def _address(name: str, id: str) -> str:
    """Moodle takes what follows the first underscore for the id. Every version reads the last."""
    return f"{file_safe(name).replace('_', ' ')}_{id}_assignsubmission_file_/{PAGE}"


def _is_name_of(name: str, seat: Seat) -> bool:
    """Whether a folder's name could be this student's. In blind marking it is "Participant"."""
    shared = {word for word in set(words(name)) & set(words(seat.name)) if len(word) > 1}
    blind = _PARTICIPANT.fullmatch(seat.name) or squashed(name) == "participant"
    return bool(shared or blind) or squashed(name) == squashed(seat.name)


def _maximum(table: Table, column: int) -> float | None:
    """An assignment has one maximum, which every row repeats."""
    found = {table.number(row, column) for row in range(len(table.rows))} - {None}
    if len(found) > 1:
        why = f'"{table.header[column]}" is not the same in every row; download the sheet again'
        raise CardbookError(f"{table.path}: {why}")
    return next(iter(found), None)


def _time(cell: str) -> str:
    """An English date in ISO form, or else nothing."""
    for form in _TIMES:
        with suppress(ValueError):
            return datetime.strptime(
                " ".join(unicodedata.normalize("NFKC", cell).split()), form
            ).isoformat()
    return ""


def _english(table: Table, grades: int | None) -> _Columns:
    most, group = table.column("Maximum Grade"), table.column("Group")
    if grades is None or most is None:
        lacking = "Grade" if grades is None else "Maximum Grade"
        raise CardbookError(f'{table.path}: it has no "{lacking}" column; is it graded by a scale?')
    ids, names = table.named("Identifier"), table.column("Full name")
    groups = [] if group is None else [group]
    return _Columns(ids, names, groups, grades, most, table.column("Feedback comments"))


def _localised(table: Table, grades: int | None) -> _Columns:
    """In any language the maximum is one number all the way down, just after the grade."""
    columns = [{row[n].strip() for row in table.rows} for n in range(len(table.header))]
    fixed = [n for n, c in enumerate(columns) if len(c) == 1 and is_amount(min(c))]
    fixed = [n for n in fixed if n + 1 not in fixed and n > 1]
    fixed = [n for n in fixed if all(not c or is_amount(c) for c in columns[n - 1])]
    most = fixed[0] if grades is None and len(fixed) == 1 else (grades or 0) + 1
    if not 1 < most < len(table.header):
        raise CardbookError(f"{table.path}: cannot tell which column is the grade; use --column")
    # After it come "can be changed" and the two "last modified" dates; then, if on, the comments.
    last = len(table.header) - 1
    dated = [n for n in range(most, last + 1) if re.search("[(（]", table.header[n])]
    has_comments = last > most + 1 and dated and last not in dated
    comments = last if has_comments else None
    named = most > 2 and (len(columns[1]) > 1 or len(table.rows) == 1)
    # Before it come the name, perhaps an address, the status, and perhaps the group and marker.
    between = [n for n in range(1 + named, most - 1) if "@" not in "".join(columns[n])]
    between = [n for n in between if any(columns[n])]
    return _Columns(0, 1 if named else None, between[1:], most - 1, most, comments)
