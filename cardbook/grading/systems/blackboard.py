"""Blackboard: `<assignment>_<user>_attempt_<time>_<file>`, and the Grade Center's download.

Its source is closed. The sheet follows its manual's page on working offline, and the file names
follow the public tools that sort its downloads. It has no bulk upload for feedback files.
"""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from os.path import commonprefix

from cardbook.base.errors import CardbookError
from cardbook.grading.systems.model import (
    Seat,
    Sheet,
    Submission,
    System,
    add_seat,
    file_safe,
    grade_column,
)
from cardbook.grading.tables import Table, is_total, plain
from cardbook.marking.entries import Entry

_COLUMN = re.compile(r"(?P<title>.*)\[(?P<about>[^\[\]]*:[^\[\]]*)\]\s*(?:\|\s*\d+)?\s*", re.DOTALL)
_NO_ASSIGNMENT = re.compile(r"\bup to\b|\bText\s*$", re.IGNORECASE)  # a total, or a note


class Blackboard(System):
    """Its download may have every attempt, each with its time and a receipt."""

    name = "Blackboard"
    file_names = re.compile(  # the word for "attempt" is in the course's language
        r"(?P<head>[^/]+_[^/]+?)_[^\d_/]+_(?P<time>\d{4}(?:-\d\d){5})(?:\.txt|_(?P<file>.+))"
    )

    def submissions(self, entries: Sequence[Entry], seats: Mapping[str, Seat]) -> list[Submission]:
        """A student for each user name."""
        found = [(e, parts) for e in entries if (parts := self.file_names.fullmatch(e.name))]
        receipts = {parts["head"]: entry for entry, parts in found if not parts["file"]}
        title = _title({parts["head"] for _, parts in found}, receipts, seats)
        by_id: dict[str, Submission] = {}
        for entry, parts in found:
            id = parts["head"].removeprefix(title)
            submission = by_id.setdefault(id, Submission(id, id, address=f"{file_safe(id)}.html"))
            try:
                when = datetime.strptime(parts["time"], "%Y-%m-%d-%H-%M-%S")
            except ValueError:
                raise CardbookError(f"{entry.name}: {parts['time']} is not a time") from None
            submission.handed_in = max(when, submission.handed_in or when)
            if parts["file"]:
                seconds = (when - datetime.min).total_seconds()
                submission.entries.append(replace(entry, when=(seconds,), given=parts["file"]))
                submission.stamps[entry.name] = False, when
        return list(by_id.values())

    def address(self, id: str, seat: Seat) -> str:
        """The pages are attached one at a time, so they are named for the user."""
        return f"{file_safe(id)}.html"

    def header_row(self, rows: list[list[str]]) -> int | None:
        """In any language, an assignment's heading has its points in brackets."""
        for number, row in enumerate(rows[:20]):
            if any(map(_COLUMN.fullmatch, row)) and (len(row) > 3 or "username" in map(plain, row)):
                return number
        return None

    def read(self, table: Table, column: str | None) -> Sheet:
        """Only the user names and the one column go back, so that nothing else is changed."""
        found = {n: m for n, title in enumerate(table.header) if (m := _COLUMN.fullmatch(title))}
        titles = {n: m["title"] for n, m in found.items() if not _NO_ASSIGNMENT.search(m["about"])}
        grades = grade_column(table, column, titles)
        users = table.column("Username")
        if users is None and min(found) < 3:
            raise CardbookError(f'{table.path}: it has no "Username" column')
        names = [table.column("Last Name"), table.column("First Name")]
        if users is None:  # in any language, the download begins with these three
            users, names = 2, [0, 1]
        maximum = _maximum(table, found[grades]["about"]) if grades in found else None
        rows, seats = list[list[str]](), dict[str, Seat]()
        for row, line in zip(table.rows, table.lines, strict=True):
            id = re.sub(r"^(\d+)[.,]0+$", r"\1", row[users].strip())
            name = ", ".join(" ".join(row[n].split()) for n in names if n is not None and row[n])
            if id and not is_total(name or id):
                add_seat(table, seats, id, Seat(len(rows), name or id, maximum), line)
                rows.append([id, row[grades]])
        header = [table.header[users], table.header[grades]]
        return Sheet(self.name, str(table.path), header, rows, seats, 1, decimal=table.decimal)

    def rows_to_upload(self, sheet: Sheet, rows: list[list[str]]) -> list[list[str]]:
        """Only the grades that change, each under the user name as the download spells it."""
        changed = [(id, s.row) for id, s in sheet.seats.items() if rows[s.row] != sheet.rows[s.row]]
        return [[id, rows[row][1]] for id, row in changed]


def _maximum(table: Table, about: str) -> float | None:
    """The points in a heading's "Total Pts: 12.5 Score"."""
    found = re.search(r"\d[\d.,]*", about)
    return table.amount(found[0], f"{table.path}, the heading [{about}]") if found else None


def _title(heads: set[str], receipts: Mapping[str, Entry], seats: Mapping[str, Seat]) -> str:
    """The `<assignment>_` that all names begin with. A user's name may hold underscores too."""
    shared = commonprefix(sorted(heads))
    titles = [shared[: found.end()] for found in re.finditer("_", shared)]
    if not titles:
        raise CardbookError(
            "these Blackboard files are of several assignments; grade one at a time"
        )
    users = {id.casefold() for id in seats} | {_user_on(r) for r in list(receipts.values())[:5]}
    fits = {t: sum(head.removeprefix(t).casefold() in users for head in heads) for t in titles}
    return max(titles if any(fits.values()) else titles[-1:], key=fits.__getitem__)


def _user_on(receipt: Entry) -> str:
    """A receipt's first line ends with the user's name in parentheses."""
    with suppress(CardbookError, UnicodeError):
        data = receipt.read() if receipt.read and receipt.size < 2**20 else b""
        if found := re.match(rb".*\((.+)\)", data):
            return found[1].decode("utf-8").casefold()
    return ""
