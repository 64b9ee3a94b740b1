"""Grading: CPU time against nbgrader's on the same notebooks, and growth with the class.

python benchmarks/grading.py --nbgrader PATH/TO/ITS/OWN/VENV/bin/python   (Linux and macOS)
"""

import argparse
import json
import os
import random
import shutil
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import Any

import psutil

from cardbook.course import editions
from cardbook.course.book import Book
from cardbook.course.chapters import Chapter
from cardbook.grading.sample_class import Maker, write_sample_class

ROOT = Path(__file__).resolve().parent.parent
CHAPTERS = Book().select("1-5")
SECONDS_BETWEEN_TURNS = 12
SETTINGS = """c.ClearSolutions.enforce_metadata = False
c.Execute.iopub_timeout = 120  # or it would take a pause for lost output
"""


def measure(
    *command: str | Path, folder: Path, meanwhile: Callable[[int], None] = lambda pid: None
) -> tuple[float, float, float]:
    """CPU seconds with all children, seconds by the clock, and the main process's peak MB."""
    paths = os.pathsep.join([str(ROOT), str(ROOT / "solutions")])  # nbgrader's kernel runs `check`
    programs = os.pathsep.join([str(Path(command[0]).parent), os.environ["PATH"]])
    env = {**os.environ, "PYTHONPATH": paths, "PATH": programs}
    env.pop("PYTHONDONTWRITEBYTECODE", None)  # pip has compiled nbgrader, but not this checkout
    before, peak = os.times(), 0
    with tempfile.TemporaryFile() as log:
        process = subprocess.Popen(command, cwd=folder, env=env, stdout=log, stderr=log)
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, psutil.Process(process.pid).memory_info().rss)
            meanwhile(process.pid)
            time.sleep(0.05)
        if process.returncode:
            log.seek(0)
            sys.exit(log.read().decode("utf-8", "replace")[-3000:])
    after = os.times()
    return sum(after[2:4]) - sum(before[2:4]), after.elapsed - before.elapsed, peak / 1e6


def for_nbgrader(notebook: dict[str, Any], chapter: Chapter) -> str:
    """Mark the answer cells and the check cells as nbgrader needs them, one point an exercise."""
    stubs = {stub.cell.source for stub in chapter.lesson.stubs.values()}
    for number, (cell, given) in enumerate(
        zip(notebook["cells"], chapter.lesson.cells, strict=True)
    ):
        is_answer, is_check = given.source in stubs, given.source.startswith("check(")
        if is_answer or is_check:
            kind = {"solution": is_answer, "grade": is_check, "locked": is_check, "task": False}
            points = {"points": int("part=" not in given.source)} if is_check else {}
            cell["metadata"]["nbgrader"] = (
                {"grade_id": f"c{number}", "schema_version": 3} | kind | points
            )
    return json.dumps(notebook)


def in_turns(python: Path, folder: Path) -> tuple[float, list[float]]:
    """The CPU seconds of nbgrader's one run, and of each of ours, for which that one is paused.

    A shared machine's speed changes from minute to minute, and so both meet the same changes.
    """
    turns, due = list[float](), 0.0

    def our_turn(pid: int) -> None:
        nonlocal due
        if time.monotonic() < due:
            return
        with ExitStack() as paused:
            with suppress(psutil.Error):
                for process in [(top := psutil.Process(pid)), *top.children(recursive=True)]:
                    process.suspend()
                    paused.callback(process.resume)
            shutil.rmtree(folder / "out", ignore_errors=True)  # so that nothing is remembered
            command = (sys.executable, "-m", "cardbook", "grade", "submitted", "--out", "out")
            turns.append(measure(*command, folder=folder)[0])
        due = time.monotonic() + SECONDS_BETWEEN_TURNS

    command = (python, "-m", "nbgrader", "autograde", "cards")
    both = measure(*command, folder=folder, meanwhile=our_turn)[0]
    return both - sum(turns), turns


def against_nbgrader(python: Path, students: int, solved: bool, folder: Path) -> None:
    """Grade one class with both, and compare the CPU time and the verdicts."""
    rng, files = random.Random(0), {}
    for chapter in CHAPTERS:
        name, maker = chapter.lesson.path.name, Maker(chapter)
        files[f"source/cards/{name}"] = for_nbgrader(editions.blank(chapter), chapter)
        for student in range(students):
            made = editions.solved(chapter) if solved else json.loads(maker.notebook(rng, 0.8))
            files[f"submitted/s{student}/cards/{name}"] = for_nbgrader(made, chapter)
    files["nbgrader_config.py"] = SETTINGS
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    measure(python, "-m", "nbgrader", "generate_assignment", "cards", folder=folder)
    theirs, turns = in_turns(python, folder)
    ours = statistics.mean(turns)
    with closing(sqlite3.connect(folder / "gradebook.db")) as database:
        (their_passes,) = database.execute("select sum(auto_score) from grade").fetchone()
    results = json.loads((folder / "out" / "results.json").read_text(encoding="utf-8"))
    statuses = [e["status"] for student in results["students"] for e in student["exercises"]]
    count = students * len(CHAPTERS)
    print(f"{count} notebooks with {len(statuses)} exercises, start-up included. CPU for each:")
    print(f"  nbgrader {theirs / count:.3f} s, passing {their_passes:.0f} exercises")
    print(f"  cardbook {ours / count:.3f} s, passing {statuses.count('passed')}")
    spread = f"{theirs / max(turns):.1f} to {theirs / min(turns):.1f}"
    print(f"  ratio    {theirs / ours:.1f} ({spread} over {len(turns)} runs of cardbook)")


def growth(sizes: list[int], folder: Path) -> None:
    """Grade classes of several sizes, from a Canvas zip."""
    first = 0.0
    for size in sizes:
        download, _ = write_sample_class(folder / str(size), CHAPTERS, size, seed=0)
        command = (sys.executable, "-m", "cardbook", "grade", download, "--out", "out")
        cpu, clock, peak = measure(*command, folder=download.parent)
        first = first or clock
        print(
            f"{size} students: {clock:.1f} s ({clock / first:.1f} times the first), "
            f"{cpu / size / len(CHAPTERS):.3f} s of CPU a notebook, main process {peak:.0f} MB"
        )


def main() -> None:
    """Run what the arguments ask for."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--nbgrader", type=Path, help="the Python that has nbgrader installed")
    parser.add_argument("--students", type=int, default=20, help="for the comparison")
    parser.add_argument("--solved", action="store_true", help="compare on solved notebooks")
    parser.add_argument("--sizes", type=int, nargs="*", default=[100, 1000], help="for the growth")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        if options.nbgrader:
            against_nbgrader(
                options.nbgrader.absolute(), options.students, options.solved, Path(scratch)
            )
        growth(options.sizes, Path(scratch))


if __name__ == "__main__":
    main()
