"""The process in which a student's code runs."""

import json
import os
import pickle
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import chdir, contextmanager, suppress
from dataclasses import replace
from functools import partial
from mmap import mmap
from pathlib import Path
from typing import NoReturn

from cardbook.advising import advised
from cardbook.base.files import write_new
from cardbook.checking.judge import Judge
from cardbook.checking.obstacles import meant_as
from cardbook.course.book import Book
from cardbook.isolation import sandbox
from cardbook.isolation.jobs import FINISHED, JOB, MARKER, MARKER_SIZE, OUTCOME, WORK, Job, Outcome
from cardbook.results.codec import to_json
from cardbook.running.deadline import Stopped, TimedOut
from cardbook.running.guard import Guard, Limits, Output
from cardbook.running.loading import load, runs_only_answers
from cardbook.running.script import Script
from cardbook.running.tracebacks import describe
from cardbook.source.newer import newer_names

_exit = os._exit  # a student's cell may replace the one in `os`
_BLOCK, _NO_BLOCK = '{"label": %s, "seconds": %g, "cpu": %f}', "{}"
_ENDS = {"time": TimedOut, "memory": MemoryError, "crash": Stopped}


class MarkingGuard(Guard):
    """Leaves word of which block is running, so that a crash can be laid at its door."""

    def __init__(self, job: Job, marker: mmap) -> None:
        super().__init__(job.limits)
        self._skip, self._marker = job.skip, marker
        self._current = _NO_BLOCK

    @contextmanager
    def watch(self, label: str, seconds: float) -> Iterator[Output]:
        """As for any guard; but a block that ended an earlier try fails without being run."""
        if label in self._skip:
            kind, words = self._skip[label]
            raise _ENDS[kind](words)
        outer = self._current
        self._mark(_BLOCK % (json.dumps(label), seconds, time.process_time()))
        try:
            with super().watch(label, seconds) as output:
                yield output
        except KeyboardInterrupt:  # nobody can press Ctrl-C here, so the code itself raised it
            raise Stopped("raised KeyboardInterrupt") from None
        finally:
            self._mark(outer)

    def start_again_without(self, label: str, error: BaseException) -> None:
        """End this try, and have the supervisor start another."""
        if label not in self._skip:
            memory = isinstance(error, MemoryError)
            end = ("memory", "used up the memory") if memory else ("time", describe(error))
            self._mark(json.dumps({"label": label, "end": end}))
            _exit(1)

    def _mark(self, state: str) -> None:
        self._current = state
        self._marker[:] = state.encode("ascii").ljust(MARKER_SIZE)[:MARKER_SIZE]


def work_on(
    jobs: Sequence[Job],
    book: Book,
    guard_for: Callable[[Job], Guard],
    report: Callable[[str], object],
) -> None:
    """Do the first job, and the next for as long as only answers have run and none was stopped.

    No failure is explained until all of them are marked, so that explaining can cost no marks.
    """
    waiting: list[tuple[Judge, Outcome]] = []
    for job in jobs:
        lessons = [book.chapter(number) for number in job.lessons]
        script = Script(job.cells, book.owners(book.chapter(job.chapters[-1])), lessons)
        is_plain = not script.files and runs_only_answers(script)
        if waiting and not is_plain:
            break
        judge = _judge_of(script, guard_for(job))
        if job.private is not None:
            from cardbook.checking.private import run_private

            report(FINISHED + to_json(Outcome(private=run_private(job.private, judge))))
            return
        marks = _marks(judge, [n for c in job.chapters for n in book.chapter(c).lesson.names])
        if waiting or any(result.status == "failed" for result in marks.results):
            if not waiting:
                report(to_json(marks))
            waiting.append((judge, marks))
        else:
            report(_finished(judge, marks))
        if not is_plain or marks.notes or judge.guard.stopped:
            break
    for judge, marks in waiting:
        from cardbook.explaining import Explainer  # right answers need none of it

        judge.explainer = Explainer()
        report(_finished(judge, marks))


def _judge_of(script: Script, guard: Guard) -> Judge:
    for name, text in script.files.items():
        with suppress(OSError):
            write_new(Path(name), text)
    with chdir("."):  # come back, wherever the student's cells go
        return Judge(script, load(script, guard), guard)


def _marks(judge: Judge, names: Sequence[str]) -> Outcome:
    script = judge.script
    with judge.guard.series():
        results = [judge.mark(name) for name in names]
    failed = [result.exercise for result in results if result.status == "failed"]
    failing = set(script.needed_for(failed) if failed else ()).intersection(script.own)
    return Outcome(
        results,
        judge.loaded.notes[:50],
        answers={name: text for name in names if (text := meant_as(name, script))},
        too_new=sorted(need for statement in failing for need in newer_names(statement)),
    )


def _finished(judge: Judge, marks: Outcome) -> str:
    """The line that reports some marks with their causes and their advice."""
    results = [advised(judge, judge.verdict(result.exercise)) for result in marks.results]
    return FINISHED + to_json(replace(marks, results=results))


def run(folder: Path, book: Book, readable: Sequence[Path]) -> NoReturn:
    """Do the jobs in a folder, confined to that folder, and end the process."""
    try:
        jobs: list[Job] = pickle.loads((folder / JOB).read_bytes())
        work = folder / WORK
        outcome = (folder / OUTCOME).open("r+b", buffering=0)
        with (folder / MARKER).open("r+b") as file:
            marker = mmap(file.fileno(), MARKER_SIZE)
        sandbox.die_with_parent()
        for number in (n for job in jobs for n in job.chapters):
            book.chapter(number).exercises  # noqa: B018 (while their files can all still be read)
        _move_into(work)
        _apply(jobs[0].limits)
        sandbox.confine(readable, work)
        guard_for = partial(MarkingGuard, marker=marker)
        try:
            work_on(jobs, book, guard_for, lambda line: outcome.write(f"{line}\n".encode()))
        except BaseException as error:
            words = describe(error).encode("ascii", "replace").decode()[: MARKER_SIZE // 3]
            guard_for(jobs[0])._mark(json.dumps({"error": words}))
            raise
        _exit(0)
    finally:
        _exit(1)


def _move_into(work: Path) -> None:
    os.chdir(work)
    os.environ.update(dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP"), str(work)))
    tempfile.tempdir = str(work)
    sys.argv[:] = ["submission"]
    sys.path.append(str(work))  # last, so that a student's random.py hides nothing
    sys.dont_write_bytecode = True
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nowhere, stream)


def _apply(limits: Limits) -> None:
    """The supervisor watches time and memory everywhere. These act sooner, where they can."""
    if sys.platform == "win32":
        return
    import resource

    for kind, most in [
        (resource.RLIMIT_AS, limits.memory_mb * 2**20),
        (resource.RLIMIT_FSIZE, limits.file_mb * 2**20),
        (resource.RLIMIT_CPU, int(limits.file_seconds) + 5),
        (resource.RLIMIT_CORE, 0),
    ]:
        with suppress(ValueError, OSError):  # macOS refuses some, and one may be lower already
            resource.setrlimit(kind, (most, most))
