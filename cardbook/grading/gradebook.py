"""grades.csv as it is written. A copy of each edition is stored, so that edits can be told."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from cardbook.base.files import write_new
from cardbook.base.text import printable
from cardbook.grading.scores import OWN_COLUMN, Score, most_for
from cardbook.grading.store.assignments import Assignment, digest
from cardbook.grading.store.folder import Term
from cardbook.grading.tables import csv_text, figure
from cardbook.results.codec import to_json

FORMAT = "1"
NAME = "grades.csv"
TYPED = ("adjustment", "override", "comment", "why")
"""The columns that hold nothing but what the instructor typed."""
_FIRST = ("student", "id", "status", "points", "max_points", *TYPED[:3], "late")
_LAST = ("reason", "flags", "computed", "format", "query", "why", "days_late", "assignment", "row")
COLUMNS = (*_FIRST, *_LAST)


@dataclass(frozen=True)
class Row:
    """A student's cells, and what a person who changes one of them has therefore seen."""

    key: str
    cells: dict[str, str]
    version: str = ""
    seen: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """For each item, the entries that stood."""
    out_of: dict[str, float] = field(default_factory=dict)
    queried: tuple[str, ...] = ()
    """The items that `ok` confirms."""


@dataclass(frozen=True)
class Edition:
    """One writing of an assignment's grades.csv."""

    assignment: str
    header: list[str]
    rows: list[Row]

    def keep(self, term: Term) -> str:
        """Store it. Returns its name, which starts each cell of the `row` column."""
        name = "r" + digest(text := to_json(self))[:10]
        write_new(term.store / "rows" / f"{name}.json", text)
        return name

    def text(self, name: str) -> str:
        """The file's text. Its BOM is what makes Excel read it as UTF-8."""
        rows = (row.cells | {"row": f"{name}-{number}"} for number, row in enumerate(self.rows))
        return "\ufeff" + csv_text(
            [self.header, *([r.get(c, "") for c in self.header] for r in rows)]
        )


def stored_edition(term: Term, name: str) -> Edition:
    """The edition that `keep` gave this name."""
    return term.read(term.store / "rows" / f"{name}.json", Edition)


def edition_of(assignment: Assignment, scores: Sequence[Score]) -> Edition:
    """The gradebook as it now stands."""
    rows = [_row(assignment, score) for score in scores]
    header = [*_FIRST, *(f"chapter_{number}" for number in assignment.chapters), *_LAST]
    header += dict.fromkeys(title for row in rows for title in row.cells if title not in header)
    return Edition(assignment.id, header, rows)


def _row(assignment: Assignment, score: Score) -> Row:
    student = score.student
    cells = {
        "student": printable(student.name),
        "id": student.id,
        "status": student.status,
        "points": figure(score.points),
        "max_points": figure(score.max_points),
        "late": "late" * score.late,
        **{f"chapter_{n}": figure(points) for n, points in score.by_chapter.items()},
        "reason": printable(student.reason),
        "flags": printable("; ".join(student.flags)),
        "computed": figure(score.points),
        "format": FORMAT,
        "query": printable(". ".join(query.text for query in score.queries)),
        "days_late": figure(score.days_late),
        "assignment": assignment.name,
    }
    for item, standing in score.marks.items():
        is_chapter = item.startswith("chapter_") and most_for(score, item) is not None
        if item in TYPED or item.startswith(OWN_COLUMN) or is_chapter:
            if standing.mark or standing.conflict:
                values = (figure(e.points) or e.comment or "nothing" for e in standing.entries)
                cells[item.removeprefix(OWN_COLUMN)] = " or ".join(dict.fromkeys(values))
        elif item == "late" and standing.conflict:
            cells["late"] = cells["days_late"] = "?"
    items = ["override", *(f"chapter_{number}" for number in assignment.chapters)]
    return Row(
        student.key,
        {title: cell for title, cell in cells.items() if cell},
        student.version,
        {item: standing.ids for item, standing in score.marks.items() if not item[0].isdigit()},
        {item: most for item in items if (most := most_for(score, item)) is not None},
        tuple(dict.fromkeys(query.item for query in score.queries if query.item)),
    )
