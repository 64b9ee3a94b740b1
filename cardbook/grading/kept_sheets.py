"""The course system's sheet that an assignment keeps, and a later export that takes its place."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from cardbook.base.errors import CardbookError
from cardbook.base.files import write_whole
from cardbook.grading.intake import GOING_IN
from cardbook.grading.returns import BY_THE_SHEET, doubt_on, is_excused
from cardbook.grading.roster import Roster
from cardbook.grading.seating import read_sheet
from cardbook.grading.stamps import set_stamps
from cardbook.grading.store.assignments import Assignment, Stamp, Student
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
    """Store the sheet that an assignment fills in, or that it has none, and take its extensions."""
    for student in assignment.students:
        seat = sheet and sheet.seats.get(student.id)
        student.extension = seat.extension if seat else ""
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
    known = stored_sheet(term, assignment)
    for source in [path] if path else _saved_since(term, assignment, known):
        try:
            sheet = read_sheet(source, column if path else None, known)
        except CardbookError as error:
            if path:
                raise
            said.append(f"{source} has been saved again, but was not taken in: {error}.")
            continue
        is_ours = known is None or known.fills(sheet.title)
        is_ours = is_ours or bool(path and (column or not _sections(known, sheet.seats)))
        if is_ours and (fitted := _fitted(sheet, assignment, known)):
            said += _news(fitted, known)
            joined = enrol(assignment, fitted)
            said += [f"{each.name} is new on the sheet, and has been added." for each in joined]
            known = with_other_sections(fitted, known, assignment)
        elif path:  # a file that nobody has named may be next week's by now
            advice = "if it is the right one, grade the download again with it"
            raise CardbookError(f"{path} is not a sheet of {assignment.name}; {advice}")
    return known


def with_other_sections(sheet: Sheet, known: Sheet | None, assignment: Assignment) -> Sheet:
    """A sheet, with the rows that came from other files and that it is no later export of."""
    if not known or len(known.header) != len(sheet.header) or not known.fills(sheet.title):
        return sheet
    others = {s.id for s in assignment.students if s.listed} - _sections(known, sheet.seats)
    rows, seats = list(sheet.rows), dict(sheet.seats)
    for id, seat in known.seats.items():
        if id in others:
            seats[id] = replace(seat, row=len(rows), source=seat.source or known.source)
            rows.append(known.rows[seat.row])
    return replace(sheet, rows=rows, seats=seats)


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


def excused(term: Term, assignment: Assignment) -> set[str]:
    """The ids of the students whom the sheet lets off an assignment."""
    sheet = stored_sheet(term, assignment)
    return {id for id, seat in sheet.seats.items() if is_excused(sheet, seat)} if sheet else set()


def _saved_since(term: Term, assignment: Assignment, known: Sheet | None) -> list[Path]:
    if not known:
        return []
    paths = map(Path, sorted({seat.source or known.source for seat in known.seats.values()}))
    stored = term.file(assignment.id, _NAME).stat().st_mtime
    return [path for path in paths if path.is_file() and path.stat().st_mtime > stored]


def _sections(known: Sheet | None, ids: Iterable[str]) -> set[str]:
    """The ids of everyone who came from the same file as any of these."""
    seats = known.seats if known else {}
    sources = {seats[id].source for id in ids if id in seats}
    return {id for id, seat in seats.items() if seat.source in sources}


def _fitted(sheet: Sheet, assignment: Assignment, known: Sheet | None) -> Sheet | None:
    """The sheet with its ids as the assignment spells them, if it is of the same class."""
    ours = [student.id for student in assignment.students if student.id]
    spelt = {seat: id for id in ours if (seat := same_id(id, sheet.seats))}
    expected = _sections(known, spelt.values()) or set(ours).difference(
        known.seats if known else ()
    )
    is_theirs = 2 * len(expected.intersection(spelt.values())) > len(expected)
    if not is_theirs or sheet.system != (known or assignment).system:
        return None
    return replace(sheet, seats={spelt.get(id, id): seat for id, seat in sheet.seats.items()})


def _news(sheet: Sheet, known: Sheet | None) -> Iterator[str]:
    if not known or sheet.title != known.title or any(row not in known.rows for row in sheet.rows):
        yield f'{GOING_IN} "{sheet.title}", from {sheet.source} as it is now.'
    if known and any(known.seats.get(id, s).groups != s.groups for id, s in sheet.seats.items()):
        yield "The groups have changed; grade the download again to mark the new ones."


def enrol(assignment: Assignment, sheet: Sheet) -> list[Student]:
    """Note what a sheet says of those who have no files. Returns any that the class has gained."""
    roster, joined = Roster(assignment.students), []
    for id, seat in sheet.seats.items():
        if not (student := roster.find(seat.name, id) or roster.find(id, id)):
            address = SYSTEMS[sheet.system].address(id, seat)
            joined.append(student := Student(id, seat.name or id, address=address))
        student.id = id
        has_another_doubt = student.doubt and not student.doubt.startswith(BY_THE_SHEET)
        if student.status == "missing" and not has_another_doubt:
            set_stamps(student, {"": Stamp(seat.late, seat.handed_in)})
            student.doubt = doubt_on(sheet, seat)
            student.reason = student.doubt or Student.reason
    assignment.students = sorted([*assignment.students, *joined], key=lambda s: s.name.casefold())
    return joined
