"""grades.csv: an output, and also the place where the instructor types marks and comments."""

from collections.abc import Sequence
from pathlib import Path

from cardbook.base.errors import CardbookError
from cardbook.base.text import printable
from cardbook.course.chapters import Chapter
from cardbook.grading.intake import Submission
from cardbook.grading.scores import Manual, Score
from cardbook.grading.tables import csv_text, figure, from_text, plain, read_table

FORMAT = "1"
_READ_BACK = ("student", "id", "points", "adjustment", "override", "comment", "computed", "format")


def gradebook_text(scores: Sequence[Score], chapters: Sequence[Chapter]) -> str:
    """The file's text. Its BOM is what makes Excel read it as UTF-8."""
    header = [
        "student",
        "id",
        "status",
        "points",
        "max_points",
        "adjustment",
        "override",
        "comment",
    ]
    header += ["late", *(f"chapter_{c.number}" for c in chapters), "reason", "flags"]
    rows = [[*header, "computed", "format"]]
    for score in scores:
        manual, graded = score.manual, score.status == "graded"
        row = [printable(score.student), score.id, score.status]
        row += map(figure, (score.points, score.max_points, manual.adjustment, manual.override))
        row += [manual.comment, "late" * score.late]
        row += [figure(score.by_chapter[c.number] if graded else None) for c in chapters]
        row += [printable(score.reason), printable("; ".join(score.flags))]
        rows.append([*row, figure(score.points), FORMAT])
    return "\ufeff" + csv_text(rows)


def read_manual(path: Path) -> list[tuple[Submission, Manual]]:
    """What was typed into an earlier grades.csv, and for whom.

    `computed` repeats `points` as it was written, so a mark typed over `points` is noticed, and
    kept as an override.
    """
    if not path.exists():
        return []
    table = read_table(path, _header_row, "cardbook's grades.csv; move it, or use another --out")
    at = {name: table.column(name) for name in _READ_BACK}
    found = []
    for number, row in enumerate(table.rows):
        text = {name: "" if n is None else from_text(row[n]).strip() for name, n in at.items()}
        if text["format"].split(".")[0].split(",")[0] not in ("", FORMAT):
            raise CardbookError(f"{path}: format {text['format']} is from a later cardbook")
        points, adjustment, override, computed = (
            None if (n := at[name]) is None else table.number(number, n)
            for name in ("points", "adjustment", "override", "computed")
        )
        if at["computed"] is not None and points is not None and points != computed:
            override = points
        if (manual := Manual(adjustment, override, text["comment"])) != Manual():
            found.append((Submission(text["student"], text["id"]), manual))
    return found


def _header_row(rows: list[list[str]]) -> int | None:
    needed = {"student", "status", "points"}
    return next((n for n, row in enumerate(rows) if needed <= set(map(plain, row))), None)
