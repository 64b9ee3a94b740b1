"""Everything that `cardbook grade` writes. Results are read back one student at a time."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from cardbook.base.files import write_whole
from cardbook.course.chapters import Chapter
from cardbook.grading.batch import Records
from cardbook.grading.gradebook import gradebook_text
from cardbook.grading.likeness import Likeness
from cardbook.grading.pages import Tally, class_page, feedback_page, page_name
from cardbook.grading.roll import Roll
from cardbook.grading.scores import Manual, Score, score_of
from cardbook.isolation.sandbox import protection
from cardbook.marking.marker import Marker
from cardbook.rendering.report import exercise_json

FORMAT = 1


def graded_chapters(roll: Roll, records: Records, marker: Marker) -> list[Chapter]:
    """The chapters that were asked for; or, if none were, those that anyone handed in."""
    if marker.settings.chapters:
        return marker.settings.chapters
    counts = Counter(number for numbers in records.chapters.values() for number in numbers)
    for number, count in counts.items():
        if count * 2 < max(counts.values()):
            advice = "yet it counts for everyone. Use --chapters to say what was set."
            roll.warnings.append(f"Only {count} handed in chapter {number}, {advice}")
    return [chapter for chapter in marker.settings.book.chapters if str(chapter.number) in counts]


def write_outputs(out: Path, roll: Roll, records: Records, marker: Marker) -> list[Score]:
    """Write each file whole, or not at all. Returns the scores."""
    chapters = graded_chapters(roll, records, marker)
    scores, tally, likeness, taken = [], Tally(), Likeness(chapters), set[str]()
    for submission in roll.submissions:
        marked = records[submission]
        results = marker.results_for(marked, chapters)
        manual = roll.manual.get(submission.key, Manual())
        score = score_of(submission, marked.status(chapters), results, marker.settings, manual)
        score.page = page_name(score.student, taken)
        notes = marked.notes + [text for _, text in marked.faults if text != score.reason]
        page = feedback_page(score, results, chapters, marked.files, notes)
        write_whole(out / "feedback" / score.page, page)
        scores.append(score)
        likeness.add(score, marked.fingerprints)
        if score.status == "graded":
            tally.add(results)
    matches = likeness.flag()
    write_whole(out / "grades.csv", gradebook_text(scores, chapters))
    write_whole(out / "results.json", _results_json(roll, scores, records, marker, chapters))
    if roll.sheet:
        filled = roll.sheet.filled({score.id: score for score in scores})
        write_whole(out / f"{roll.sheet.system.lower()}.csv", filled)
    facts = {"matches": matches, "warnings": roll.warnings, "protection": protection()}
    write_whole(out / "report.html", class_page(scores, tally, **facts))
    records.drop_stale()
    return scores


def _results_json(
    roll: Roll,
    scores: Sequence[Score],
    records: Records,
    marker: Marker,
    chapters: Sequence[Chapter],
) -> Iterator[str]:
    numbers = [chapter.number for chapter in chapters]
    head = {"format": FORMAT, "chapters": numbers, "protection": protection()}
    yield json.dumps(head)[:-1] + ', "students": ['
    for number, (submission, score) in enumerate(zip(roll.submissions, scores, strict=True)):
        marked = records[submission]
        results = marker.results_for(marked, chapters)
        shown = [r for r in results if score.status == "graded" or str(r.chapter) in marked.files]
        student: dict[str, Any] = {
            key: getattr(score, key)
            for key in ("student", "id", "status", "reason", "points", "max_points", "late")
        }
        student |= {"penalty": score.penalty, **vars(score.manual), "flags": score.flags}
        student |= {"files": marked.files, "feedback": f"feedback/{score.page}"}
        student["notes"] = marked.notes + [text for _, text in marked.faults]
        student["written"] = marked.written
        student["exercises"] = [exercise_json(result) for result in shown]
        text = json.dumps(student, ensure_ascii=False)
        yield ("," if number else "") + "\n" + text
    yield "\n]}\n"
