"""The class as a whole: its submissions, its sheet, and what the instructor has typed so far."""

from dataclasses import dataclass, field
from pathlib import Path

from cardbook.base.errors import CardbookError
from cardbook.base.text import printable
from cardbook.grading.gradebook import read_manual
from cardbook.grading.intake import Submission, take_in, tell_namesakes_apart
from cardbook.grading.scores import Manual
from cardbook.grading.sheets import Sheet, read_sheet, sheet_beside
from cardbook.isolation.sandbox import readable_paths
from cardbook.marking.settings import Settings


@dataclass
class Roll:
    """Everyone who gets a line in grades.csv, whether they handed anything in or not."""

    system: str
    submissions: list[Submission]
    sheet: Sheet | None = None
    manual: dict[str, Manual] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)


def call_roll(
    source: Path, out: Path, settings: Settings, sheet: Path | None, column: str | None
) -> Roll:
    """Read every input, so that a fault in one shows before any grading is done."""
    intake = take_in(source, settings.book, skip=out.resolve())
    roll = Roll(intake.system, intake.submissions)
    if left_out := [name for name in intake.left_out if not name.endswith((".csv", ".toml"))]:
        roll.warnings.append(f"Not taken as anyone's work: {', '.join(left_out[:10])}")
    if sheet:
        _seat(roll, read_sheet(sheet, column))
    elif roll.system in ("Canvas", "Moodle"):
        _look_for_sheet(roll, source, out, column)
    tell_namesakes_apart(roll.submissions)
    _keep_manual(roll, out / "grades.csv")
    known = {name for s in roll.submissions for name in (s.student, s.id)}
    for name in sorted({*settings.late.students, *settings.late.excused} - known):
        roll.warnings.append(f"The [late] settings name {name}, who is not in this class.")
    for path in (source, out, *(check.path for check in settings.private)):
        if any(path.resolve().is_relative_to(p) for p in readable_paths(settings.book.extra)):
            roll.warnings.append(
                f"{path} is among the files that students' code may read. Move it."
            )
    roll.submissions.sort(key=lambda submission: submission.student.casefold())
    return roll


def _look_for_sheet(roll: Roll, source: Path, out: Path, column: str | None) -> None:
    found = sheet_beside(source, roll.system, {s.id for s in roll.submissions if s.id})
    found = [path for path in found if path.parent.resolve() != out.resolve()] or found
    try:
        if len(found) != 1:
            raise CardbookError(
                f"{len(found) or 'no'} {roll.system} sheets are beside the download"
            )
        _seat(roll, read_sheet(found[0], column))
    except CardbookError as error:  # nobody asked for this file, so it must not stop the grading
        roll.warnings.append(f"No sheet was filled in: {error}. Give one with --sheet.")


def _seat(roll: Roll, sheet: Sheet) -> None:
    by_id = {submission.id: submission for submission in roll.submissions}
    if not by_id.keys() & sheet.seats.keys():
        why = "none of its ids is in the download; is it this assignment's, and not anonymous?"
        raise CardbookError(f"{sheet.table.path}: {why}")
    roll.sheet = sheet
    if not all(seat.maximum for seat in sheet.seats.values()):
        roll.warnings.append(f"{sheet.table.path} gives no maximum, so its grades are not scaled.")
    for submission in roll.submissions:
        if submission.id not in sheet.seats:
            roll.warnings.append(f"{submission.student} is not on the sheet: see grades.csv.")
    for id, seat in sheet.seats.items():
        if id not in by_id:
            roll.submissions.append(by_id.setdefault(id, Submission(id, id)))
        by_id[id].student = seat.name or by_id[id].student
        by_id[id].late |= seat.late


def _keep_manual(roll: Roll, path: Path) -> None:
    by_id = {s.id: s for s in roll.submissions if s.id}
    by_name = {printable(s.student).strip(): s for s in roll.submissions}
    for typed, manual in read_manual(path):
        if not (submission := by_id.get(typed.id) or by_name.get(typed.student)):
            roll.submissions.append(submission := typed)
            roll.warnings.append(f"{typed.student} has handed nothing in; your entries are kept.")
        if roll.manual.setdefault(submission.key, manual) != manual:
            raise CardbookError(f"{path}: {typed.student} has two rows that differ; delete one")
