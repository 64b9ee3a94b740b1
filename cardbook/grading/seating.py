"""Finding and reading a course system's sheet, and giving each submission its seat on it."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from cardbook.base.errors import CardbookError
from cardbook.grading.returns import UPLOAD_NAMES, doubt_on, would_replace
from cardbook.grading.systems import SYSTEMS
from cardbook.grading.systems.model import Seat, Sheet, Submission, System, squashed, words
from cardbook.grading.tables import Table, read_table, same_id

_BY_CERTAINTY = [SYSTEMS[name] for name in ("Canvas", "Blackboard", "Moodle")]


def read_sheet(path: Path, column: str | None = None, known: Sheet | None = None) -> Sheet:
    """Read any system's sheet. The grades' `column` is by default that of the `known` one."""
    system, table = _table(path)
    return system.read(table, column or _as_before(table, known))


def _as_before(table: Table, known: Sheet | None) -> str | None:
    return next(filter(known.fills, table.header), None) if known else None


def _table(path: Path) -> tuple[System, Table]:
    found: list[System] = []

    def header_row(rows: list[list[str]]) -> int | None:
        found[:] = [system for system in _BY_CERTAINTY if system.header_row(rows) is not None]
        return found[0].header_row(rows) if found else None

    table = read_table(path, header_row, "the sheet of Canvas, Moodle or Blackboard")
    return found[0], table


def sheet_beside(
    source: Path,
    out: Path,
    system: str,
    sorted_with: Callable[[Mapping[str, Seat]], list[Submission]],
    column: str | None,
    known: Sheet | None,
) -> Sheet:
    """The one sheet beside or in a download that fits it. Its grades are never replaced unasked."""
    folders = [source, source.resolve().parent] if source.is_dir() else [source.parent]
    paths = sorted(path for folder in folders for path in folder.glob("*.csv"))
    paths = [p for p in paths if p.name not in UPLOAD_NAMES or p.parent.resolve() != out.resolve()]
    fitting, faults = [], []
    for path in paths:
        try:
            kind, table = _table(path)
            if kind.name != system:
                continue
        except CardbookError as error:
            faults += [f"{error}"] * ("UTF-8" in str(error))  # it may be the sheet
            continue
        try:
            as_before = _as_before(table, known)
            sheet = kind.read(table, column or as_before)
        except CardbookError as error:
            faults.insert(0, str(error))
            continue
        ids = [s.id for s in kind.match(sorted_with(sheet.seats), sheet, []) if s.id]
        seats = [id for each in ids if (id := _seat_of(each, sheet))]
        if len(seats) * 2 > len(ids):
            fitting.append((sheet, would_replace(sheet, seats) * (not (column or as_before))))
    match fitting:
        case [(sheet, 0)] if not known or column or known.fills(sheet.title):
            return sheet
        case [(sheet, filled)]:
            why = f'"{sheet.title}" in {sheet.source} already has grades for {filled} of them'
            raise CardbookError(f"{why}; to replace those, name it with --sheet")
    why = f"{len(fitting) or 'no'} {system} sheets are beside the download; give one with --sheet"
    raise CardbookError(faults[0] if faults and not fitting else why)


def seated(
    found: list[Submission], sheet: Sheet, warnings: list[str], is_new: bool
) -> tuple[Sheet, list[Submission]]:
    """Everyone, under the sheet's names; and the sheet, with ids as the download spells them."""
    system, is_plain = SYSTEMS[sheet.system], not any(submission.id for submission in found)
    found = system.match(found, sheet, warnings)
    by_seat: dict[str, Submission] = {}
    for submission in found:
        id = _seat_of(submission.id, sheet) or (_named(submission.student, sheet) * is_plain)
        if id in by_seat:
            both = f"{by_seat[id].student} and {submission.student}"
            raise CardbookError(
                f"{sheet.source}: {both} both fit the row of {sheet.seats[id].name}"
            )
        if not id:
            warnings.append(not_seated(submission.student))
            continue
        if not submission.id:
            submission.id, submission.was = id, submission.student
            submission.address = submission.address * bool(submission.group)
        by_seat[id] = submission
    if not by_seat and is_new:
        why = "none of its ids is in the download; is it this assignment's, and not anonymous?"
        raise CardbookError(f"{sheet.source}: {why}")
    if not all(seat.maximum for seat in sheet.seats.values()):
        warnings.append(f"{sheet.source} gives no maximum, so its grades are not scaled.")
    unplaced = any(s.group and (system.name == "Canvas" or not s.id) for s in found)
    doubt = "they may be in a group that handed in" * unplaced
    seats = {}
    for id, seat in sheet.seats.items():
        if id not in by_seat:
            why = doubt_on(sheet, seat) or doubt
            found.append(by_seat.setdefault(id, Submission(id, id, doubt=why)))
        submission = by_seat[id]
        submission.student = seat.name or submission.student
        submission.address = submission.address or system.address(id, seat)
        submission.late |= seat.late
        if seat.handed_in and (is_new or not submission.entries):
            submission.handed_in = datetime.fromisoformat(seat.handed_in)
        seats[submission.id] = seat
    return replace(sheet, seats=seats), found


def not_seated(name: str) -> str:
    """The warning for a student whose grade has no row to go in."""
    return f"{name} is not on the sheet: see grades.csv."


def _seat_of(id: str, sheet: Sheet) -> str:
    """The sheet's spelling of an id, if it has it."""
    return (id and same_id(id, sheet.seats)) or ""


def _named(name: str, sheet: Sheet) -> str:
    """The id of the one student whom a plain file is named for, by id or by whole name."""
    fits = [
        id
        for id, seat in sheet.seats.items()
        if sorted(words(name)) == sorted(words(seat.name)) or squashed(name) == squashed(seat.name)
    ]
    return _seat_of(name, sheet) or (fits[0] if len(fits) == 1 else "")
