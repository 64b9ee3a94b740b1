"""How often a failure names the cause and shows the faulty line, and what that costs.

python benchmarks/explaining.py benchmarks/mistakes/held_out.toml [--show]
python benchmarks/explaining.py PATH/TO/TASK.json [--agrees] [--handout] [--every N [--offset K]]

A TOML file has right answers, each with single mistakes to make in it. A JSON file is a task with
its `name`, `given` imports, `reference`, `cases` and `wrong` programs; it is made into a chapter.
A class is always checked with `agrees`. A task may label the `faults` of each wrong program.
"""

import argparse
import json
import statistics
import tempfile
import time
import tomllib
from collections import Counter
from itertools import zip_longest
from pathlib import Path
from typing import Any

from nbformat import v4

from cardbook.course.book import Book
from cardbook.course.chapters import Chapter
from cardbook.explaining import Explainer
from cardbook.explaining.drafts import changes, lines_changed
from cardbook.explaining.naming import VAGUE
from cardbook.handouts.copies import students_copy
from cardbook.proving.verify import judge_of
from cardbook.rendering.report import message
from cardbook.results.exercises import ExerciseResult
from cardbook.running.guard import Guard, Limits

NO_CAUSE = ("", "in-method", "likely-in-method")
STEP = """from cardbook.authoring import Exercise
task = Exercise({name!r})
@task.step("gives the right results")
def test_cases(probe):
    for call, result in {cases!r}:
        {check}
"""


class Checker:
    """Checks answers, and keeps the CPU time of each check that fails."""

    def __init__(self, book: Book) -> None:
        self.book, self.seconds = book, list[float]()

    def check(self, chapter: Chapter, name: str, code: str) -> tuple[ExerciseResult, str]:
        """An answer's result, and its source as the kit sees it."""
        judge = judge_of(
            self.book, chapter, code, Guard(Limits(step_seconds=0.5)), Explainer(strict=True)
        )
        started = time.process_time()
        result = judge.verdict(name)
        if result.failures and result.failures[0].cause != "endless":  # that waits out its limit
            self.seconds.append(time.process_time() - started)
        return result, judge.script.source_of(name)

    def passes(self, chapter: Chapter, name: str, code: str) -> bool:
        """Whether an answer passes, by a judge that has had no part in mending it."""
        return judge_of(self.book, chapter, code).mark(name).status == "passed"

    def report(self) -> None:
        """Print the times."""
        median, most = statistics.median(self.seconds), max(self.seconds)
        high = sorted(self.seconds)[len(self.seconds) * 95 // 100]
        print(f"CPU of a failing check: median {median:.2f} s, 95% {high:.2f} s, most {most:.2f} s")


def faulty_lines(right: str, wrong: str) -> set[str]:
    """The lines that a mistake changed or added; or if it only left some out, those beside them."""
    rows = wrong.split("\n")
    spans = [new for _, new in changes(right, wrong)]
    changed = {rows[at].strip() for span in spans for at in span} - {""}
    if changed:
        return changed
    sides = [side for span in spans for side in (rows[: span.start][::-1], rows[span.start :])]
    return {next(filter(None, map(str.strip, side)), "") for side in sides}


def earlier_answers(chapter: Chapter, name: str) -> str:
    """What a student has written by the time that they reach an exercise."""
    names = list(chapter.lesson.stubs)
    return "".join(f"{chapter.answer(each)}\n\n" for each in names[: names.index(name)])


def single_mistakes(path: Path, show: bool) -> None:
    """Measure on mistakes whose faulty lines are known."""
    checker, counts = Checker(Book()), Counter[str]()
    for answer in tomllib.loads(path.read_text(encoding="utf-8"))["answer"]:
        chapter, name = checker.book.chapter(answer["chapter"]), answer["exercise"]
        if not checker.passes(chapter, name, answer["code"]):
            counts["left out, since the answer without it fails"] += len(answer["mistake"])
            continue
        for mistake in answer["mistake"]:
            wrong = answer["code"].replace(*mistake["edit"], 1)
            result, _ = checker.check(chapter, name, earlier_answers(chapter, name) + wrong)
            if not result.failures:
                counts["left out, since every step passes"] += 1
                continue
            failure = result.failures[0]
            is_shown = not faulty_lines(answer["code"], wrong).isdisjoint(result.lines)
            is_stated = failure.cause not in NO_CAUSE and "likely" not in failure.explanation[:9]
            found = {
                "mistakes": True,
                "the faulty line is shown": is_shown,
                "and a cause is stated": is_shown and is_stated,
                "and it says more than what is wrong": is_shown
                and is_stated
                and failure.cause not in VAGUE,
                "only other lines are shown": bool(result.lines) and not is_shown,
                "a mend passes": bool(result.mended)
                and checker.passes(chapter, name, result.mended),
            }
            counts.update(key for key, holds in found.items() if holds)
            if show:
                verdict = "shown" if is_shown else "NOT SHOWN"
                print(f"\n# {chapter.number} {name} [{verdict}] {mistake['why']} {mistake['edit']}")
                print(message(failure))
    for key, count in counts.items():
        print(f"{count:4} {count / counts['mistakes']:4.0%}  {key}")
    checker.report()


def chapter_for(task: dict[str, Any], folder: Path, agrees: bool) -> Path:
    """Write a task as an instructor would: a reference, a stub and one step, with no causes."""
    name, home = task["name"], folder / "20_task"
    rows = task["reference"].split("\n")
    stub = next(row for row in rows if row.startswith((f"def {name}", f"class {name}")))
    is_class = stub.startswith("class")
    below = rows[rows.index(stub) :]
    init = next(
        (row for row in below if row.startswith("    def __init__(")), "    def __init__(self):"
    )
    stub += f"\n{init}\n    " if is_class else "\n"
    sources = [task["given"], f"{stub}    raise NotImplementedError", f'check("{name}")']
    cells = [v4.new_code_cell(text) for text in sources if text]
    check = "probe.agrees(call)" if agrees or is_class else "probe.equal(call, eval(result))"
    files = {
        "20_task.ipynb": v4.writes(v4.new_notebook(cells=cells)),
        "chapter.toml": 'reference = ["answers.py"]',
        "answers.py": f"{task['given']}\n{task['reference']}\n",
        "checks.py": STEP.format(name=name, cases=task["cases"], check=check),
    }
    home.mkdir()
    for file, text in files.items():
        (home / file).write_text(text, encoding="utf-8")
    return home


def handed_out(home: Path) -> Path:
    """The students' copy of a chapter, which lacks the reference."""
    book, copy = Book([home]), home.parent / "handout" / home.name
    copy.mkdir(parents=True)
    for name, content in students_copy(book.chapter(20), book, "2027-01-18").files.items():
        (copy / name).write_bytes(content)
    return copy


def checker_for(
    task: dict[str, Any], folder: Path, *, agrees: bool = True, handout: bool = False
) -> Checker:
    """A checker whose chapter 20 is the task, as its instructor has it or as a student does."""
    home = chapter_for(task, folder, agrees)
    return Checker(Book([handed_out(home) if handout else home]))


def whole_programs(path: Path, taken: slice, *, agrees: bool, handout: bool, show: bool) -> None:
    """Measure on wrong programs, which may have several faults each."""
    task, counts = json.loads(path.read_text(encoding="utf-8")), Counter[str]()
    with tempfile.TemporaryDirectory() as folder:
        checker = checker_for(task, Path(folder), agrees=agrees, handout=handout)
        chapter, name = checker.book.chapter(20), task["name"]
        for program, faults in list(zip_longest(task["wrong"], task.get("faults", ())))[taken]:
            result, source = checker.check(chapter, name, program)
            if not result.failures:
                continue
            is_small = result.mended and lines_changed(source, result.mended) <= 3
            found = {
                "wrong programs": True,
                "a line is shown": result.lines,
                "a cause is stated": result.failures[0].cause not in NO_CAUSE,
                "a mend of three lines or fewer passes": is_small
                and checker.passes(chapter, name, result.mended),
            }
            labelled = {fault["line"] for fault in faults or ()}
            found["a labelled line is shown"] = is_shown = labelled.intersection(result.lines)
            found["only other lines are shown"] = labelled and result.lines and not is_shown
            counts.update(key for key, holds in found.items() if holds)
            if show:
                print(
                    f"\n{source}", *(f"# {f['line']}: {f['why']}" for f in faults or ()), sep="\n"
                )
                print(f"{message(result.failures[0])}\n{result.mended or 'NO MEND'}")
        refused = sum(not checker.passes(chapter, name, each) for each in task["right"])
    for key, count in counts.items():
        print(f"{count:4} {count / counts['wrong programs']:4.0%}  {key}")
    print(f"{refused} of {len(task['right'])} right programs are refused")
    checker.report()


def main() -> None:
    """Run what the arguments ask for."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--show", action="store_true", help="print every failure, to be read")
    parser.add_argument("--agrees", action="store_true", help="check a task with probe.agrees")
    parser.add_argument("--handout", action="store_true", help="use the students' copy of a task")
    parser.add_argument("--every", type=int, default=1, help="take every Nth program of a task")
    parser.add_argument("--offset", type=int, default=0, help="and start at this one")
    options = parser.parse_args()
    if options.file.suffix == ".toml":
        single_mistakes(options.file, options.show)
    else:
        taken = slice(options.offset, None, options.every)
        whole_programs(
            options.file, taken, agrees=options.agrees, handout=options.handout, show=options.show
        )


if __name__ == "__main__":
    main()
