"""The HTML pages: feedback for each student, and the report on the class."""

import hashlib
import re
import statistics
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from cardbook.base.text import printable
from cardbook.charts import bar_chart
from cardbook.course.chapters import Chapter
from cardbook.grading.scores import Score
from cardbook.grading.tables import figure
from cardbook.rendering import report
from cardbook.results.exercises import ExerciseResult, Failure

_DEVICES = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)", re.IGNORECASE)
_ABSENCES = ("stub", "not-in-file", "not-handed-in", "")


@dataclass
class Tally:
    """What the class report needs of each student, gathered without keeping their results."""

    statuses: dict[tuple[int, str], Counter[str]] = field(default_factory=dict)
    causes: Counter[tuple[int, str]] = field(default_factory=Counter)
    examples: dict[tuple[int, str], Failure] = field(default_factory=dict)
    places: dict[tuple[int, str], dict[str, None]] = field(default_factory=dict)

    def add(self, results: Sequence[ExerciseResult]) -> None:
        """Count one student. A cause counts once in a chapter, however often they met it."""
        met = set()
        for result in results:
            self.statuses.setdefault((result.chapter, result.exercise), Counter())[
                result.status
            ] += 1
            for failure in result.failures:
                if failure.cause not in _ABSENCES:
                    met.add(key := (result.chapter, failure.cause))
                    self.examples.setdefault(key, failure)
                    self.places.setdefault(key, {})[result.exercise] = None
        self.causes.update(sorted(met))


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader("cardbook.grading"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    templates.filters.update(figure=figure, prose=_prose, evidence=report.evidence)
    templates.globals.update(marks=report.MARKS, headline=report.headline)
    return templates


def _prose(text: str) -> Markup:
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(printable(text)))))


def page_name(student: str, taken: set[str]) -> str:
    """A file name that every system allows, and that no other student has."""
    stem = re.sub(r"[^\w-]+", "_", student).strip("_")[:50]
    if not stem or _DEVICES.fullmatch(stem) or stem.casefold() in taken:
        stem += "-" + hashlib.sha256(student.encode("utf-8")).hexdigest()[:8]
    taken.add(stem.casefold())
    return f"{stem}.html"


def feedback_page(
    score: Score,
    results: Sequence[ExerciseResult],
    chapters: Sequence[Chapter],
    files: dict[str, str],
    notes: Sequence[str],
) -> str:
    """The page that a student gets. It says nothing of flags or of other students."""
    shown = [c for c in chapters if score.status == "graded" or str(c.number) in files]
    return (
        _templates()
        .get_template("feedback.html")
        .render(score=score, results=results, chapters=shown, files=files, notes=notes)
    )


def class_page(scores: Sequence[Score], tally: Tally, **facts: Any) -> str:
    """The page that the instructor reads."""
    shares = [
        100 * s.points / s.max_points for s in scores if s.points is not None and s.max_points
    ]
    bands = Counter(min(max(int(share) // 10, 0), 9) for share in shares)
    chart = bar_chart(
        {f"{10 * band}+": bands[band] for band in range(10)},
        title="Scores",
        x="percent of the points",
        y="students",
    )
    return (
        _templates()
        .get_template("report.html")
        .render(
            scores=scores,
            tally=tally,
            graded=len(shares),
            median=statistics.median(shares) if shares else None,
            chart=Markup(chart._repr_html_()),
            **facts,
        )
    )
