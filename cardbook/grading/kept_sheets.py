"""The course system's sheet that an assignment keeps, and a later export that takes its place."""

from collections import Counter
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from cardbook.base.errors import CardbookError
from cardbook.base.files import write_whole
from cardbook.grading.returns import is_excused
from cardbook.grading.roster import Roster
from cardbook.grading.seating import EXCUSED, read_sheet
from cardbook.grading.store.assignments import Assignment, Student
from cardbook.grading.store.folder import Term
from cardbook.grading.systems import SYSTEMS
from cardbook.grading.systems.model import Sheet
from cardbook.grading.tables import same_id
from cardbook.results.codec import to_json

_NAME = "sheet.json"


def stored_sheet(term: Term, assignment: Assignment) -> Sheet | None:
    """The sheet that an assignment fills in."""
    path = term.file(assignment.id, _NAME)
    return term.read(path, Sheet) if path.exists() else None


def keep_sheet(term: Term, assignment: Assignment, sheet: Sheet | None) -> None:
    """Store the sheet that an assignment fills in, or that it has none."""
    if sheet is None:
        term.file(assignment.id, _NAME).unlink(missing_ok=True)
    elif sheet != stored_sheet(term, assignment):  # its time tells whether an export is later
        write_whole(term.file(assignment.id, _NAME), to_json(sheet))


def latest_sheet(
    term: Term, assignment: Assignment, path: Path | None, column: str | None, said: list[str]
) -> Sheet | None:
    """The sheet at `path`; or else a later export in the stored one's file; or else that one.

    The assignment gains those who have joined the class, and learns who is excused.
    """
    known = sheet = stored_sheet(term, assignment)
    if path:
        title = column or (known.title if known else None)
        sheet = _fitted(read_sheet(path, title), assignment, known)
    elif known:
        with suppress(CardbookError, OSError):  # the file may be gone, or be another week's
            source, stored = Path(known.source), term.file(assignment.id, _NAME)
            if source.stat().st_mtime > stored.stat().st_mtime:
                sheet = _fitted(read_sheet(source, known.title), assignment, known)
    if sheet and sheet != known:
        said.append(f'The grades go in "{sheet.title}", from {sheet.source} as it is now.')
        _enrol(assignment, sheet, said)
    return sheet


def addresses(term: Term, assignment: Assignment) -> dict[str, str]:
    """Each student's own e-mail address, by id, where the sheet has one."""
    sheet = stored_sheet(term, assignment)
    rows = {id: sheet.rows[seat.row] for id, seat in sheet.seats.items()} if sheet else {}
    found = {
        id: next((cell.strip().casefold() for cell in row[:4] if "@" in cell), "")
        for id, row in rows.items()
    }
    counts = Counter(found.values())
    return {id: address for id, address in found.items() if counts[address] == 1}


def _fitted(sheet: Sheet, assignment: Assignment, known: Sheet | None) -> Sheet:
    """The sheet with its ids as the assignment spells them, if it is of the same class."""
    ours = [student.id for student in assignment.students if student.id]
    spelt = {seat: id for id in ours if (seat := same_id(id, sheet.seats))}
    expected = set(known.seats if known else ours)
    is_theirs = 2 * len(expected.intersection(spelt.values())) > len(expected)
    if not is_theirs or sheet.system != (known or assignment).system:
        advice = "if it is the right one, grade the download again with it"
        raise CardbookError(f"{sheet.source} does not have the ids of {assignment.name}; {advice}")
    return replace(sheet, seats={spelt.get(id, id): seat for id, seat in sheet.seats.items()})


def _enrol(assignment: Assignment, sheet: Sheet, said: list[str]) -> None:
    roster = Roster(assignment.students)
    for id, seat in sheet.seats.items():
        if not (student := roster.find(seat.name, id) or roster.find(id, id)):
            address = SYSTEMS[sheet.system].address(id, seat)
            assignment.students.append(student := Student(id, seat.name or id, address=address))
            said.append(f"{student.name} is new on the sheet, and has been added.")
        student.id = id
        if student.status == "missing" and student.doubt in ("", EXCUSED):
            student.doubt = EXCUSED * is_excused(sheet, seat)
            student.reason = student.doubt or Student.reason
    assignment.students.sort(key=lambda student: student.name.casefold())
