"""Ways to read a graded folder, and to type in its grades.csv as an instructor would."""

import csv
import json
from pathlib import Path

from typer.testing import CliRunner

from cardbook.commands.app import app

OUT = Path("graded")


def run_grade(*arguments):
    """`cardbook grade` in this process. Returns what it printed; a refusal is raised."""
    done = CliRunner().invoke(app, ["grade", *map(str, arguments)], catch_exceptions=False)
    assert done.exit_code == 0, done.output
    return done.output


def grade(*arguments):
    """Grade into OUT. Returns what was printed, without its line breaks."""
    return " ".join(run_grade(*arguments, "--out", OUT).split())


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def save_rows(path, rows, delimiter=","):
    with path.open("w", encoding="utf-8", newline="") as file:
        header = dict.fromkeys(title for row in rows for title in row)
        writer = csv.DictWriter(file, header, delimiter=delimiter)
        writer.writeheader()
        writer.writerows(rows)


def type_into(path, delimiter=",", **changes):
    """Change cells, by the student's name or id."""
    rows = rows_of(path)
    assert set(changes) <= {row[column] for row in rows for column in ("student", "id")}
    typed = [row | changes.get(row["student"], changes.get(row["id"], {})) for row in rows]
    save_rows(path, typed, delimiter)


def column_of(path, title):
    """A column, by the students' names."""
    return {row.get("student") or row["Student"]: row[title] for row in rows_of(path)}


def results_in(folder):
    results = json.loads((folder / "results.json").read_text(encoding="utf-8"))
    return {student["student"]: student for student in results["students"]}


def points_in(folder):
    return {name: student["points"] for name, student in results_in(folder).items()}
