"""The files that hold each student's results. One student's work is in memory at a time."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from cardbook.base.files import write_whole
from cardbook.grading.pages import Tally, feedback_page, page_name
from cardbook.grading.results_file import results_json, student_json
from cardbook.grading.returns import feedback_zip
from cardbook.grading.scores import Score
from cardbook.grading.store.assignments import Assignment
from cardbook.grading.store.folder import Term
from cardbook.grading.store.rubrics import rubric_of


def write_students_files(
    term: Term, assignment: Assignment, scores: Sequence[Score], folder: Path
) -> tuple[Tally, list[str]]:
    """Write the feedback pages, their zip and results.json. Returns the counts, and warnings."""
    rubric, tally, taken = rubric_of(assignment, term.marks), Tally(), set[str]()

    def students() -> Iterator[dict[str, object]]:
        for score in scores:
            marked, score.page = term.work(score.student), page_name(score.student.name, taken)
            results = assignment.results(marked)
            page = feedback_page(assignment, score, marked, results, rubric)
            write_whole(folder / "feedback" / score.page, page)
            tally.add(score, results, marked.written)
            yield student_json(score, marked, results, rubric)

    write_whole(folder / "results.json", results_json(assignment, students()))
    unshared = _unshared(scores)
    sent = (score for score in scores if score.student.group not in unshared)
    pages = ((score.student.address, folder / "feedback" / score.page) for score in sent)
    texts = ((address, path.read_text(encoding="utf-8")) for address, path in pages)
    write_whole(folder / "feedback.zip", feedback_zip(texts))
    why = "is left out of feedback.zip: it would get one page, and its members' marks differ."
    return tally, [f"{group} {why}" for group in unshared]


def _unshared(scores: Sequence[Score]) -> list[str]:
    """The groups who get one page between them, which would show one member's marks to the rest."""
    seen: dict[tuple[str, str], set[object]] = {}
    for score in scores:
        if score.student.group and score.student.address:
            marks = frozenset((item, s.mark.value) for item, s in score.marks.items() if s.mark)
            seen.setdefault((score.student.group, score.student.address), set()).add(
                (score.points, marks)
            )
    return [group for (group, _), pages in seen.items() if len(pages) > 1]
