"""The HTML pages: feedback for each student, and the report on the class."""

import base64
import hashlib
import re
import statistics
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from cardbook.base.text import printable
from cardbook.charts import bar_chart
from cardbook.grading.scores import Score
from cardbook.grading.store.assignments import Assignment
from cardbook.grading.store.rubrics import Rubric
from cardbook.grading.tables import figure
from cardbook.marking.marker import Marked
from cardbook.rendering.markup import answer_html, prose_html, report_html
from cardbook.results.exercises import ExerciseResult

_DEVICES = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)", re.IGNORECASE)
_ABSENCES = ("stub", "not-in-file", "not-handed-in", "")


@dataclass
class Count:
    """Students who have something in common, each with the exercise to look at, and its words."""

    text: str = ""
    students: dict[str, tuple[Score, str]] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.students)

    def add(self, score: Score, exercise: str) -> None:
        """Count a student once, however often they met it."""
        self.students.setdefault(score.student.key, (score, exercise))

    @property
    def places(self) -> list[str]:
        """The exercises where they met it first."""
        return list(dict.fromkeys(exercise for _, exercise in self.students.values()))


@dataclass
class Tally:
    """What the class report needs of each student, gathered without keeping their results."""

    statuses: dict[str, dict[str, Count]] = field(default_factory=dict)
    causes: dict[tuple[int, str], Count] = field(default_factory=dict)
    advice: dict[str, Count] = field(default_factory=dict)
    written: dict[str, Count] = field(default_factory=dict)

    def add(self, score: Score, results: Sequence[ExerciseResult], written: Iterable[str]) -> None:
        """Count one student. `written` has the keys of the questions that they answered."""
        for key in written:
            self.written.setdefault(key, Count()).add(score, key)
        for result in results if score.student.status == "graded" else ():
            key = f"{result.chapter}.{result.exercise}"
            self.statuses.setdefault(key, {}).setdefault(result.status, Count()).add(score, key)
            for failure in result.failures:
                if failure.cause not in _ABSENCES:
                    cause = (result.chapter, failure.cause)
                    self.causes.setdefault(cause, Count(failure.explanation)).add(score, key)
            for remark in result.advice:
                self.advice.setdefault(remark.id, Count(remark.text)).add(score, key)


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader("cardbook.grading"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        optimized=False,  # folding constants costs more than it saves on pages like these
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    for name, html in {"prose": prose_html, "report": report_html, "answer": answer_html}.items():
        templates.filters[name] = lambda *given, html=html: Markup(html(*given))
    templates.filters.update(figure=figure, commonest=_commonest)
    script = Path(__file__).with_name("templates").joinpath("sort.js").read_text(encoding="utf-8")
    script_hash = base64.b64encode(hashlib.sha256(script.encode("utf-8")).digest()).decode("ascii")
    templates.globals.update(sort_script=Markup(script), sort_hash=Markup(script_hash))
    return templates


def _commonest(counts: dict[Any, Count]) -> list[tuple[Any, Count]]:
    return sorted(counts.items(), key=lambda pair: -len(pair[1]))


def render(template: str, **facts: Any) -> str:
    """A page. All text is escaped."""
    return _templates().get_template(template).render(**facts)


def page_name(student: str, taken: set[str]) -> str:
    """A file name that every system allows, and that no other student has."""
    stem = re.sub(r"[^\w-]+", "_", student).strip("_")[:50]
    while not stem or _DEVICES.fullmatch(stem) or stem.casefold() in taken:
        stem += "-" + hashlib.sha256(student.encode("utf-8")).hexdigest()[:8]
    taken.add(stem.casefold())
    return f"{stem}.html"


def is_feedback(path: Path) -> bool:
    """Whether a file is a feedback page, and so ours to delete."""
    with path.open("rb") as file:
        return b"<title>Feedback for " in file.read(1000)


def feedback_page(
    assignment: Assignment,
    score: Score,
    marked: Marked,
    results: Sequence[ExerciseResult],
    rubric: Rubric,
) -> str:
    """The page that a student gets. It says nothing of flags, queries or other students."""
    faults = [text for _, text in marked.faults if text != score.student.reason]
    facts = {"marked": marked, "results": results, "rubric": rubric, "notes": marked.notes + faults}
    return render(
        "feedback.html", assignment=assignment, score=score, student=score.student, **facts
    )


def median_share(scores: Sequence[Score]) -> float | None:
    """The median, in percent, of those who have a grade."""
    return (
        statistics.median(shares) if (shares := [share for share, _ in _shares(scores)]) else None
    )


def _shares(scores: Sequence[Score]) -> list[tuple[float, Score]]:
    return [
        (100 * s.points / s.max_points, s) for s in scores if s.points is not None and s.max_points
    ]


def class_page(
    assignment: Assignment, scores: Sequence[Score], tally: Tally, warnings: list[str], home: str
) -> str:
    """The page that the instructor reads. `home` leads from it to the top of the folder."""
    bands = Counter(min(max(int(share) // 10, 0), 9) for share, _ in _shares(scores))
    chart = bar_chart(
        {f"{10 * band}+": bands[band] for band in range(10)},
        title="Scores",
        x="percent of the points",
        y="students",
    )
    return render(
        "report.html",
        assignment=assignment,
        scores=scores,
        by_key={score.student.key: score for score in scores},
        tally=tally,
        graded=sum(score.points is not None for score in scores),
        median=median_share(scores),
        chart=Markup(chart._repr_html_()),
        warnings=warnings,
        home=home,
    )
