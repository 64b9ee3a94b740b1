"""Two hand-ins that are alike, side by side, with what they share marked."""

from dataclasses import dataclass

from markupsafe import Markup

from cardbook.grading.likeness.matching import BASIS, Basis
from cardbook.grading.likeness.traits import Reader, Trait, mistakes, phrases
from cardbook.grading.store.assignments import Assignment, Match, Question, Student
from cardbook.grading.store.folder import Term
from cardbook.marking.marker import Marked
from cardbook.rendering.markup import code_html, prose_html
from cardbook.results.exercises import Failure


@dataclass(frozen=True)
class Row:
    """One question. `others` counts who else shares as much; it is None if the two differ."""

    question: Question
    sides: list[Markup]
    others: int | None
    mistake: Failure | None


def students_of(assignment: Assignment, match: Match) -> list[Student]:
    """The one or two whom a match names."""
    by_key = {student.key: student for student in assignment.students}
    return [by_key[key] for key in match.students]


def rows_of(term: Term, assignment: Assignment, match: Match) -> list[Row]:
    """Every question that both answered, the most alike first, so that differences show too."""
    basis = term.read(term.file(assignment.id, BASIS), Basis)
    reader, given, students = Reader(basis.words), set(basis.given), students_of(assignment, match)
    works = [*map(term.work, students), Marked(answers=basis.reference)][:2]
    questions, rows = {question.key: question for question in assignment.questions}, []
    for key in dict.fromkeys([*match.answers, *questions]):
        texts = [(work.answers | work.written).get(key, "") for work in works]
        if not (all(texts) and all(key in student.answers for student in students)):
            continue
        if questions[key].written:
            one, other = ({trait for trait, _, _ in phrases(text)} for text in texts)
            sides = [_prose(text, one & other - given) for text in texts]
        else:
            one, other = (set(reader.code(text)) for text in texts)
            lines = [reader.lines_with(text, one & other - given) for text in texts]
            sides = [Markup(html) for html in map(code_html, texts, lines)]
        rows.append(Row(questions[key], sides, match.answers.get(key), _same_mistake(works, key)))
    return rows


def _prose(text: str, shared: set[Trait]) -> Markup:
    html, done = "", 0
    for trait, start, end in phrases(text):
        if trait in shared:
            html += prose_html(text[done:start])
            html += f"<mark>{prose_html(text[max(start, done) : end])}</mark>"
            done = end
    return Markup(f'<div class="prose">{html}{prose_html(text[done:])}</div>')


def _same_mistake(works: list[Marked], key: str) -> Failure | None:
    results = [r for work in works for r in work.results if f"{r.chapter}.{r.exercise}" == key]
    is_same = len(results) == 2 and mistakes(results[0]) == mistakes(results[1]) != []
    return results[0].failures[0] if is_same else None
