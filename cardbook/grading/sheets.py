"""A course system's own sheet: who is in the class, and where their grades go."""

import html
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from cardbook.base.errors import CardbookError
from cardbook.grading.scores import Score
from cardbook.grading.tables import Table, csv_text, figure, plain, read_table

_PARTICIPANT = re.compile(r"\s*[^\W\d][^\d]*?(\d+)\s*")
_AMOUNT = re.compile(r"\s*\d[\d., ]*")
_ASSIGNMENT = re.compile(r".*\(\d+\)\s*")


@dataclass(frozen=True)
class Seat:
    """One student's row."""

    row: int
    name: str
    maximum: float | None
    late: bool = False


@dataclass(frozen=True)
class Sheet:
    """A Canvas gradebook or a Moodle grading worksheet. `seats` are by the system's id."""

    system: str
    table: Table
    seats: dict[str, Seat]
    grade_column: int
    comment_column: int | None = None

    def filled(self, scores: Mapping[str, Score]) -> str:
        """The sheet with grades scaled to its maximum. A row with no grade is left as it came."""
        rows = [list(row) for row in self.table.rows]
        # Moodle imports commas only. Canvas reads back the dialect that it wrote.
        delimiter = ";" if (self.system, self.table.delimiter) == ("Canvas", ";") else ","
        cells = (row[self.grade_column] for row in rows)
        mark = "," if any(re.fullmatch(r"\s*\d+,\d+\s*", cell) for cell in cells) else "."
        for id, seat in self.seats.items():
            if (score := scores.get(id)) is None:
                continue
            if score.points is not None:
                scale = seat.maximum / score.max_points if seat.maximum and score.max_points else 1
                rows[seat.row][self.grade_column] = figure(score.points * scale).replace(".", mark)
            if self.comment_column is not None and not rows[seat.row][self.comment_column].strip():
                rows[seat.row][self.comment_column] = html.escape(score.remark)  # Moodle's is HTML
        return csv_text([self.table.header, *rows], delimiter)


def read_sheet(path: Path, column: str | None = None) -> Sheet:
    """Read either kind of sheet. `column` names the one for the grades, if that is not plain."""
    table = read_table(path, _header_row, "a Canvas gradebook or a Moodle grading worksheet")
    is_canvas = _is_canvas(table.header)
    return (_canvas if is_canvas else _moodle)(table, column)


def sheet_beside(source: Path, system: str, ids: set[str]) -> list[Path]:
    """The CSV files beside or in a download that are its system's sheet for these students."""
    folders = [source, source.parent] if source.is_dir() else [source.parent]
    found = []
    for path in sorted(path for folder in folders for path in folder.glob("*.csv")):
        try:
            table = read_table(path, _header_row, "a sheet")
        except CardbookError:
            continue
        numbers = {n for row in table.rows for cell in row[:3] for n in re.findall(r"\d+", cell)}
        if _is_canvas(table.header) == (system == "Canvas") and len(ids & numbers) * 2 > len(ids):
            found.append(path)
    return found


def _is_canvas(row: list[str]) -> bool:
    return {"student", "id"} <= set(map(plain, row)) and "max points" not in map(plain, row)


def _header_row(rows: list[list[str]]) -> int | None:
    """Moodle's headers are in the site's language, so there it is the row above the first id."""
    for number, row in enumerate(rows[:20]):
        if _is_canvas(row) or {"identifier", "grade"} <= set(map(plain, row)):
            return number
        if number and len(row) > 3 and _PARTICIPANT.fullmatch(row[0]):
            return number - 1 if len(rows[number - 1]) > 3 else None
    return None


def _named_column(table: Table, name: str) -> int:
    titles = [plain(re.sub(r"\(\d+\)\s*$", "", title)) for title in table.header]
    found = [n for n, title in enumerate(table.header) if plain(name) in (plain(title), titles[n])]
    if len(found) != 1:
        how_many = "several columns are" if found else "no column is"
        raise CardbookError(f'{table.path}: {how_many} called "{name}"')
    return found[0]


def _seat(table: Table, seats: dict[str, Seat], id: str, seat: Seat) -> None:
    if id in seats:
        lines = f"lines {table.lines[seats[id].row]} and {table.lines[seat.row]}"
        raise CardbookError(f"{table.path}, {lines}: both have the id {id}; delete one")
    seats[id] = seat


def _canvas(table: Table, column: str | None) -> Sheet:
    assignments = [n for n, title in enumerate(table.header) if _ASSIGNMENT.fullmatch(title)]
    if column is None and len(assignments) != 1:
        titles = ", ".join(f'"{table.header[n]}"' for n in assignments) or "none"
        advice = "name the one to fill with --column"
        raise CardbookError(f"{table.path}: its assignments are {titles}; {advice}")
    grades = assignments[0] if column is None else _named_column(table, column)
    names, ids = _named_column(table, "Student"), _named_column(table, "ID")
    possible = [n for n, row in enumerate(table.rows) if plain(row[names]) == "points possible"]
    unnumbered = [n for n, row in enumerate(table.rows[:2]) if not row[ids].strip()]
    possible = possible or [n for n in unnumbered if _AMOUNT.fullmatch(table.rows[n][grades])]
    maximum = table.number(possible[0], grades) if possible else None
    seats: dict[str, Seat] = {}
    for number, row in enumerate(table.rows):
        if row[ids].strip():
            id = re.sub(r"[.,]0+$", "", row[ids].strip())
            if not id.isalnum():
                why = f'"{id}" is not a Canvas id; has a spreadsheet reformatted it?'
                raise CardbookError(f"{table.path}, line {table.lines[number]}: {why}")
            _seat(table, seats, id, Seat(number, " ".join(row[names].split()), maximum))
    return Sheet("Canvas", table, seats, grades)


def _moodle(table: Table, column: str | None) -> Sheet:
    ids, names = table.column("Identifier") or 0, table.column("Full name")
    grades = table.column("Grade") if column is None else _named_column(table, column)
    most, comments = table.column("Maximum Grade"), table.column("Feedback comments")
    if table.column("Identifier") is None:
        grades, most, names, comments = _localised_columns(table, grades)
    if grades is None or most is None:
        lacking = "Grade" if grades is None else "Maximum Grade"
        raise CardbookError(f'{table.path}: it has no "{lacking}" column; is it graded by a scale?')
    status, seats = table.column("Status"), dict[str, Seat]()
    for number, row in enumerate(table.rows):
        if not (participant := _PARTICIPANT.fullmatch(row[ids])):
            why = f'"{row[ids]}" is not an identifier like "Participant 12"'
            raise CardbookError(f"{table.path}, line {table.lines[number]}: {why}")
        late = status is not None and bool(re.search(r"\blate\b", row[status], re.IGNORECASE))
        name = " ".join(row[ids if names is None else names].split())
        _seat(table, seats, participant[1], Seat(number, name, table.number(number, most), late))
    return Sheet("Moodle", table, seats, grades, comments)


def _localised_columns(table: Table, grades: int | None) -> tuple[int, int, int | None, int | None]:
    """In any language the maximum is one number all the way down, just after the grade."""
    columns = [{row[n].strip() for row in table.rows} for n in range(len(table.header))]
    fixed = [n for n, c in enumerate(columns) if len(c) == 1 and _AMOUNT.fullmatch(min(c))]
    fixed = [n for n in fixed if n + 1 not in fixed and n > 1]
    fixed = [n for n in fixed if all(not c or _AMOUNT.fullmatch(c) for c in columns[n - 1])]
    if grades is None and len(fixed) != 1:
        raise CardbookError(f"{table.path}: cannot tell which column is the grade; use --column")
    most = fixed[0] if grades is None else grades + 1
    # After it come "can be changed" and the two "last modified" dates; then, if on, the comments.
    last = len(table.header) - 1
    has_comments = last > most + 1 and "(" not in table.header[last]
    has_comments = has_comments and any("(" in title for title in table.header[most:last])
    named = most > 2 and (len(columns[1]) > 1 or len(table.rows) == 1)
    return most - 1, most, 1 if named else None, last if has_comments else None
