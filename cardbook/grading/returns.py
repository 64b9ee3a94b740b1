"""What goes back to the course system: the sheet with its grades, and the zip of feedback."""

import html
import io
import re
import zipfile
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import PurePosixPath

from cardbook.grading.systems import SYSTEMS
from cardbook.grading.systems.model import Grade, Seat, Sheet
from cardbook.grading.tables import csv_text, figure, plain

__all__ = [
    "BY_THE_SHEET",
    "UPLOAD_NAMES",
    "Grade",
    "Upload",
    "feedback_zip",
    "doubt_on",
    "is_excused",
    "upload",
    "would_replace",
]

UPLOAD_NAMES = tuple(f"{name.lower()}.csv" for name in SYSTEMS)
BY_THE_SHEET = "the sheet"
_MOST_NAMED = 10
_EXCUSED = ("ex", "excused", "exempt")
_NO_GRADE = ("", "-", "needs grading", "in progress")
_OURS = re.compile(r"\s*(?:<p[^>]*>)?(?:-?[\d.]+ of [\d.]+ points\.|(?P<blank>Not graded: ))")


@dataclass(frozen=True)
class Upload:
    """A file to give to the course system, and what its instructor should know first."""

    name: str
    text: str
    warnings: list[str]


def upload(system: str, sheet: Sheet | None, grades: Mapping[str, Grade]) -> Upload | None:
    """The sheet with grades, by id, scaled to its maximum. A row with no grade is not changed."""
    warnings = []
    if sheet is None:
        if system != "Blackboard":
            return None
        ids = [id for id in grades if id]  # Blackboard needs only the user names
        seats = {id: Seat(row, id, None) for row, id in enumerate(ids)}
        sheet = Sheet(system, "", ["Username", "cardbook"], [[id, ""] for id in ids], seats, 1)
        warnings.append(
            'Blackboard will put these grades in a new column, "cardbook". To fill the'
            " assignment's own, download it from the Grade Center and give it with --sheet."
        )
    rows = [list(row) for row in sheet.rows]
    for id, seat in sheet.seats.items():
        if grade := grades.get(id):
            warnings += _fill(rows[seat.row], sheet, seat, grade)
    marked = [id for id, grade in grades.items() if grade.points is not None and id in sheet.seats]
    changed = [id for id in marked if rows[sheet.seats[id].row] != sheet.rows[sheet.seats[id].row]]
    if whose := [sheet.seats[id].name for id in changed if would_replace(sheet, [id])]:
        names = "; ".join(whose[:_MOST_NAMED]) + "; and others" * (len(whose) > _MOST_NAMED)
        warnings.append(
            f'The upload replaces {len(whose)} of the grades in "{sheet.title}" ({names}).'
        )
    rows = [sheet.header, *SYSTEMS[sheet.system].rows_to_upload(sheet, rows)]
    text = csv_text(rows, sheet.delimiter, quoted=sheet.system == "Blackboard")
    return Upload(f"{sheet.system.lower()}.csv", text, warnings)


def is_excused(sheet: Sheet, seat: Seat) -> bool:
    """Whether the sheet lets a student off the assignment."""
    return plain(sheet.rows[seat.row][sheet.grade_column]) in _EXCUSED


def doubt_on(sheet: Sheet, seat: Seat) -> str:
    """Why the sheet speaks against a 0 for a student who has no files; or else nothing."""
    cell = plain(sheet.rows[seat.row][sheet.grade_column])
    if is_excused(sheet, seat):
        return f"{BY_THE_SHEET} marks this as excused"
    has_work = bool(seat.handed_in) or cell == "needs grading"
    return f"{BY_THE_SHEET} says that work was handed in, but the download has none" * has_work


def would_replace(sheet: Sheet, ids: Iterable[str]) -> int:
    """How many of these students have a grade on the sheet that is not known to be ours."""
    rows = [sheet.rows[sheet.seats[id].row] for id in ids]
    filled = [row for row in rows if plain(row[sheet.grade_column]) not in _NO_GRADE + _EXCUSED]
    comments = ["" if sheet.comment_column is None else row[sheet.comment_column] for row in filled]
    return sum(not (ours := _OURS.match(text)) or bool(ours["blank"]) for text in comments)


def _fill(row: list[str], sheet: Sheet, seat: Seat, grade: Grade) -> list[str]:
    """Write a grade and its comment into a row. Returns any warning."""
    before, warnings = plain(row[sheet.grade_column]), []
    if is_excused(sheet, seat):
        return [f"{seat.name} is excused on the sheet, and stays so."] * (grade.points is not None)
    if grade.points is not None:
        scale = seat.maximum / grade.max_points if seat.maximum and grade.max_points else 1
        row[sheet.grade_column] = figure(grade.points * scale).replace(".", sheet.decimal)
        if sheet.system == "Moodle" and not 0 <= grade.points <= grade.max_points:
            warnings.append(f"Moodle will skip {seat.name}, whose grade is out of its range.")
    if (at := sheet.comment_column) is not None:
        ours = _OURS.match(row[at])
        if grade.points is None and before not in _NO_GRADE:  # the old grade stands
            row[at] = "" if ours and ours["blank"] else row[at]
        elif ours or not row[at].strip():
            row[at] = html.escape(grade.remark)  # Moodle's comments are HTML
    return warnings


def feedback_zip(pages: Iterable[tuple[str, str]]) -> bytes:
    """A zip of pages, each given with its student's `address`. A group gets its first page."""
    data, taken = io.BytesIO(), set[str]()
    with zipfile.ZipFile(data, "w") as archive:
        for address, page in pages:
            path = PurePosixPath(address)
            if not address or (address.casefold() in taken and path.parent.name):
                continue
            number = 1
            while address.casefold() in taken:  # two names that a file system cannot tell apart
                address = f"{path.stem} ({(number := number + 1)}){path.suffix}"
            taken.add(address.casefold())
            info = zipfile.ZipInfo(address)
            info.external_attr = 0o100644 << 16
            archive.writestr(info, page.encode("utf-8", "replace"), zipfile.ZIP_DEFLATED)
    return data.getvalue()
