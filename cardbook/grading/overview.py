"""The term as a whole: everyone's grade for each assignment, and the history of every mark."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from cardbook.base.text import printable
from cardbook.grading.kept_sheets import addresses, excused
from cardbook.grading.pages import median_share, page_name, render
from cardbook.grading.scores import Score
from cardbook.grading.store.folder import Term
from cardbook.grading.tables import csv_text, figure, folded

Scores = Mapping[str, Sequence[Score]]


@dataclass
class Person:
    """One student through the term. `scores`, `pages` and `excused` are by assignment."""

    name: str
    id: str
    scores: dict[str, Score] = field(default_factory=dict)
    pages: dict[str, str] = field(default_factory=dict)
    excused: set[str] = field(default_factory=set)

    def points(self, assignment: str) -> float | None:
        """Their grade, if they have one."""
        counts = assignment in self.scores and assignment not in self.excused
        return self.scores[assignment].points if counts else None

    def total(self, assignments: Scores) -> float | None:
        """The sum, unless a grade is blank: that is not yet a 0."""
        due = [id for id in assignments if id not in self.excused]
        known = [points for points in map(self.points, due) if points is not None]
        return sum(known) if len(known) == len(due) else None

    def most(self, maxima: Mapping[str, float]) -> float:
        """What their total is out of."""
        return sum(points for id, points in maxima.items() if id not in self.excused)


def people(term: Term, scores: Scores) -> list[Person]:
    """Join the assignments' students: by id, and by name where there is no lasting id.

    Moodle numbers its participants anew for each assignment, so there the e-mail address on its
    worksheet is the id. A name that two students of one
    assignment share joins nothing.
    """
    found: list[Person] = []
    by_id: dict[str, Person] = {}
    by_name: dict[str, list[Person]] = {}
    for id, its_scores in scores.items():
        names, taken = Counter(folded(_name(score)) for score in its_scores), set[str]()
        is_moodle = term.assignments[id].system == "Moodle"
        known = addresses(term, term.assignments[id]) if is_moodle else {}
        let_off = excused(term, term.assignments[id])
        for score in its_scores:
            name = _name(score)
            lasting = known.get(score.student.id, "") if is_moodle else score.student.id
            named = [p for p in by_name.get(folded(name), []) if not (lasting and p.id)]
            named = named if names[folded(name)] == 1 else [p for p in named if p.name == name]
            person = by_id.get(lasting) or (named[0] if len(named) == 1 else None)
            if not person or id in person.scores:
                found.append(person := Person(name, lasting))
                by_name.setdefault(folded(name), []).append(person)
            if lasting:
                person.id, by_id[lasting] = lasting, person
            person.scores[id], person.pages[id] = score, page_name(score.student.name, taken)
            person.excused.update([id] * (score.student.id in let_off))
    return sorted(found, key=lambda person: person.name.casefold())


def term_csv(term: Term, scores: Scores) -> str:
    """A row for each student, and a column for each assignment."""
    maxima = _maxima(scores)
    rows = [["student", "id", *(term.assignments[id].name for id in scores), "total", "max_points"]]
    for person in people(term, scores):
        grades = ["EX" if id in person.excused else figure(person.points(id)) for id in scores]
        sums = map(figure, (person.total(scores), person.most(maxima)))
        rows.append([printable(person.name), printable(person.id), *grades, *sums])
    return "\ufeff" + csv_text(rows)


def term_page(term: Term, scores: Scores) -> str:
    """The same as a page, with a link from each grade to the work."""
    return render(
        "term.html",
        assignments=term.assignments,
        scores=scores,
        people=people(term, scores),
        maxima=_maxima(scores),
        medians={id: median_share(its) for id, its in scores.items()},
        homes={id: "" if id == term.current else f"assignments/{id}/" for id in scores},
    )


def history_csv(term: Term) -> str:
    """Every entry that any marker has made, and every change of a grade."""
    students = {(a.id, s.key): s for a in term.assignments.values() for s in a.students}
    rows = [
        ["when", "who", "why", "assignment", "student", "id", "item", "points", "ticks", "text"]
    ]
    for mark in term.marks.history():
        student, assignment = students.get((mark.assignment, mark.student)), mark.assignment
        name = term.assignments[assignment].name if assignment in term.assignments else assignment
        whose = [student.name, student.id] if student else [mark.student, ""]
        text = "(withdrawn)" if mark.withdrawn else mark.comment
        value = [figure(mark.points), " ".join(mark.ticks), text]
        when = datetime.fromisoformat(mark.when).isoformat("T", "seconds")
        rows.append([*map(printable, [when, mark.who, mark.why, name, *whose, mark.item, *value])])
    return "\ufeff" + csv_text(rows)


def _name(score: Score) -> str:
    return score.student.owner or score.student.name


def _maxima(scores: Scores) -> dict[str, float]:
    return {id: its[0].max_points if its else 0 for id, its in scores.items()}
