"""Canvas: `<name>_[LATE_]<user>_<attachment>_<file>`, and the exported gradebook.

The facts are from canvas-lms: lib/content_zipper.rb names the files, lib/gradebook_importer.rb
reads the sheet, and `infer_comment_context_from_filename` reads the feedback zip.
"""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from cardbook.base.errors import CardbookError
from cardbook.course.book import Book
from cardbook.grading.systems.model import (
    PAGE,
    Seat,
    Sheet,
    Submission,
    System,
    add_seat,
    grade_column,
    one_name_each,
    squashed,
    words,
)
from cardbook.grading.tables import Table, is_amount, is_total, plain
from cardbook.marking.entries import Entry

_IDS = r"(?P<id>\d+)_(?:(?P<attachment>[1-9]\d*)_(?P<file>.+)|(?:text|link)\.html)"
_NAMED = re.compile(rf"(?P<name>[^/]*?)(?P<late>_LATE|_late)?_{_IDS}")
_NUMBERED = re.compile(rf"(?P<name>[^/]*?_\d+)(?P<late>)_{_IDS}")  # a group, such as team_1
_ANONYMOUS = re.compile(r"(?P<late>LATE_)?(?P<name>anon)_" + _IDS.replace(r"\d+", r"[^\W_]+", 1))
_ASSIGNMENT = re.compile(r"(.*)\(\d+\)\s*", re.DOTALL)
_NAMES = ("Student", "LastName", "FirstName")
_IDS_OF_SIS = ("SIS User ID", "SIS Login ID", "Integration ID", "Root Account")
_IDENTITY = (*_NAMES, "ID", *_IDS_OF_SIS, "Section")  # Canvas wants them so spelt, and so ordered


class Canvas(System):
    """Its download has only the latest attempt, and says that it is late but not when it came."""

    name = "Canvas"
    file_names = re.compile(
        r"(?:(?:LATE_)?anon_[^\W_]+|[^/]*?_\d+)_(?:[1-9]\d*_.+|(?:text|link)\.html)"
    )

    def could_have_named(self, names: Sequence[str], book: Book) -> bool:
        """`alice_101_10_poker.ipynb` is a name, a course's number and a chapter's own name."""
        found = [_reading(name, {}) for name in names]
        chapters = tuple(chapter.name for chapter in book.chapters)
        by_chance = sum(f"{m['attachment']}_{m['file']}".startswith(chapters) for m in found)
        people = Counter(id for id, _ in {(m["id"], squashed(m["name"])) for m in found})
        sharing = sum(count for count in people.values() if count > 1)
        return by_chance * 2 <= len(found) and sharing * 2 <= people.total()

    def submissions(self, entries: Sequence[Entry], seats: Mapping[str, Seat]) -> list[Submission]:
        """A student for each user id."""
        found = [(entry, _reading(entry.name, seats)) for entry in entries]
        one_name_each({(parts["id"], parts["name"]) for _, parts in found})
        by_id: dict[str, Submission] = {}
        for entry, parts in sorted(found, key=lambda each: int(each[1]["attachment"] or 0)):
            id, anonymous = parts["id"], parts.re is _ANONYMOUS
            name = f"anon {id}" if anonymous else parts["name"] or id
            submission = by_id.setdefault(id, Submission(name, id))
            submission.late |= bool(parts["late"])
            submission.stamps[entry.name] = bool(parts["late"]), None
            if attachment := parts["attachment"]:
                entry = replace(entry, when=(float(attachment),), given=parts["file"])
            # Canvas shows the page under the attachment's name, so a notebook's is the best.
            if attachment and (entry.path.suffix == ".ipynb" or not submission.address):
                # It takes the first two numbers in a name, so the name must not be one.
                letters = squashed(parts["name"])
                label = letters if re.search(r"\D", letters) else f"student{letters}"
                submission.address = f"{label}_{id}_{attachment}_{PAGE}"
            submission.entries.append(entry)
        return [by_id[id] for id in dict.fromkeys(parts["id"] for _, parts in found)]

    def match(self, found: list[Submission], sheet: Sheet, warnings: list[str]) -> list[Submission]:
        """A group's file has the group's name and one member's id. Nothing lists the others."""
        for submission in found:
            seat = sheet.seats.get(submission.id)
            if seat and not _is_name_of(submission.student, seat):
                submission.group = submission.student
        if groups := [f"{s.group} ({sheet.seats[s.id].name})" for s in found if s.group]:
            warnings.append(
                f"These seem to be groups, and count for one member each: {', '.join(groups)}."
                " Canvas does not say who the others are, so they show as missing. Give them"
                ' overrides, or tick "Assign grades to each student individually" in Canvas and'
                " download again."
            )
        return found

    def header_row(self, rows: list[list[str]]) -> int | None:
        """Canvas's own headings are in English on every site."""
        for number, row in enumerate(rows[:20]):
            titles = set(map(plain, row))
            named = "student" in titles or {"lastname", "firstname"} <= titles
            if named and "id" in titles and "max points" not in titles:
                return number
        return None

    def read(self, table: Table, column: str | None) -> Sheet:
        """Other assignments are left out, since uploading them would undo later changes."""
        found = {n: _ASSIGNMENT.fullmatch(title) for n, title in enumerate(table.header)}
        grades = grade_column(table, column, {n: match[1] for n, match in found.items() if match})
        identity = {n: title for title in _IDENTITY if (n := table.column(title)) is not None}
        if grades in identity:
            raise CardbookError(f'{table.path}: "{column}" is not an assignment\'s column')
        ids = table.named("ID")
        names = [n for n in map(table.column, _NAMES) if n is not None]
        kept, maximum = [*identity, grades], _points_possible(table, names[0], ids, grades)
        rows, seats = list[list[str]](), dict[str, Seat]()
        for row, line in zip(table.rows, table.lines, strict=True):
            name = ", ".join(" ".join(row[n].split()) for n in names if row[n].strip())
            id = re.sub(r"[.,]0+$", "", row[ids].strip())
            if is_total(name) or (not id and (seats or not "".join(row[n] for n in kept).strip())):
                continue
            if id and not id.isalnum():
                why = f'"{id}" is not a Canvas id; has a spreadsheet reformatted it?'
                raise CardbookError(f"{table.path}, line {line}: {why}")
            if id:
                add_seat(table, seats, id, Seat(len(rows), name, maximum), line)
            rows.append([id if n == ids else row[n] for n in kept])
        header = [*identity.values(), table.header[grades]]
        delimiter = ";" if table.delimiter == ";" else ","  # the two that Canvas reads
        source = str(table.path)
        return Sheet(
            self.name, source, header, rows, seats, len(identity), None, delimiter, table.decimal
        )


def _reading(name: str, seats: Mapping[str, Seat]) -> re.Match[str]:
    """In `team_1_52_901_a.py` the user is 52, and in `doe_7_52_901_a.py` it is 7."""
    usual = _ANONYMOUS.fullmatch(name) or _NAMED.fullmatch(name)
    assert usual, name
    numbered = _NUMBERED.fullmatch(name)
    if usual.re is _ANONYMOUS or usual["late"] or not numbered:
        return usual
    if numbered["name"] != f"{usual['name']}_{usual['id']}":
        return usual
    seat = seats.get(usual["id"])
    if seat or numbered["id"] in seats:
        is_theirs = seat and _is_name_of(usual["name"], seat)
        return numbered if numbered["id"] in seats and not is_theirs else usual
    # With no sheet to ask: groups have small numbers, and attachments outnumber users.
    number, user = int(usual["id"]), int(numbered["id"])
    is_group = number < min(100, user) and user < int(numbered["attachment"] or user + 1)
    return numbered if is_group else usual


def _is_name_of(name: str, seat: Seat) -> bool:
    """Whether the name in a file's name is this student's, whichever way round it is."""
    letters, own = squashed(name), words(seat.name)
    return letters in own or all(word in letters for word in own) or not letters


def _points_possible(table: Table, names: int, ids: int, grades: int) -> float | None:
    """Its row is found by its label; or, as that may be translated, by having no id."""
    rows = list(enumerate(table.rows))
    labelled = [n for n, row in rows if plain(row[names]) == "points possible"]
    unnumbered = [n for n, row in rows[:2] if not row[ids].strip() and not is_total(row[names])]
    possible = labelled or [n for n in unnumbered if is_amount(table.rows[n][grades])]
    return table.number(possible[0], grades) if possible else None
