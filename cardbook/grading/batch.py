"""Marking a class on all cores, with each student's record saved as soon as it is made."""

import hashlib
import queue
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing, suppress
from pathlib import Path

from cardbook.base.errors import CardbookError
from cardbook.base.files import write_whole
from cardbook.course.versions import code_version
from cardbook.grading.intake import Submission
from cardbook.grading.store.assignments import digest
from cardbook.isolation.launchers import ForkServer
from cardbook.isolation.supervisor import Supervisor
from cardbook.marking.attempts import Choice, choose
from cardbook.marking.marker import Marked, Marker
from cardbook.results.codec import from_json, to_json
from cardbook.running.guard import Limits

_WORTH_ANOTHER_TRY = ("timed_out", "crashed")


class Records:
    """Students' records on disk, so that a run can resume, and memory does not grow with the class.

    A record is named for all that it depends on, so a stale one is never found. It is a cache:
    deleting the folder costs only time.
    """

    def __init__(self, folder: Path, marker: Marker) -> None:
        self._folder, self._marker = folder, marker
        settings = marker.settings
        self._version = code_version(settings.book.extra), settings.limits, settings.private
        self._paths: dict[str, Path] = {}
        self.handed: dict[str, str] = {}
        """A digest of each student's files."""
        self.chapters: dict[str, dict[int, bool]] = {}
        """The chapters that each student handed in, and whether they have begun each."""

    def __getitem__(self, submission: Submission) -> Marked:
        return from_json(self._paths[submission.key].read_text(encoding="utf-8"), Marked)

    def make(self, submission: Submission, supervisor: Supervisor) -> bool:
        """See that a student has a record. Returns whether an earlier run had made it."""
        settings = self._marker.settings
        choice = choose(submission.entries, settings.book, settings.chapters, settings.limits)
        path = self._folder / f"{self._digest(submission, choice)}.json"
        self._paths[submission.key] = path
        try:
            marked = self[submission]
            found = not any(status in _WORTH_ANOTHER_TRY for status, _ in marked.faults)
        except (OSError, ValueError):
            found = False
        if not found:
            marked = self._marker.mark(choice, supervisor)
            write_whole(path, to_json(marked))
        self.handed[submission.key] = files_digest(submission, settings.limits)
        self.chapters[submission.key] = begun(choice)
        return found

    def drop_stale(self) -> None:
        """Delete the records that this run had no use for."""
        for path in set(self._folder.glob("*")) - set(self._paths.values()):
            path.unlink()

    def _digest(self, submission: Submission, choice: Choice) -> str:
        cells = [cell for attempt in choice.files.values() for cell in attempt.cells]
        files = [(c.number, a.entry.name, len(a.cells)) for c, a in choice.files.items()]
        forms = [(cell.label, cell.is_code, len(cell.source)) for cell in cells]
        faults = [str(fault) for fault in (*choice.faults, *choice.strangers)]
        facts = (self._version, submission.key, files, forms, faults, choice.modules, choice.notes)
        text = "".join([repr(facts), *(cell.source for cell in cells)])
        return hashlib.sha256(text.encode("utf-8", "replace")).hexdigest()[:32]


def begun(choice: Choice) -> dict[int, bool]:
    """Each chapter that has a file, and whether anything is written for its exercises."""
    return {chapter.number: file.answers(chapter) > 0 for chapter, file in choice.files.items()}


def files_digest(submission: Submission, limits: Limits) -> str:
    """The same for the same files, whatever a download calls them. Empty if there are none."""
    parts = []
    for entry in submission.entries:
        if entry.read:
            data = str(entry.size).encode("ascii")
            if entry.size <= limits.file_mb << 20 and not entry.refusal:
                with suppress(CardbookError):
                    data = entry.read()
            parts.append(hashlib.sha256(data).hexdigest())
    return digest(sorted(parts)) if parts else ""


def mark_all(
    submissions: Sequence[Submission],
    records: Records,
    extra: Sequence[Path],
    jobs: int,
    advance: Callable[[], None],
) -> int:
    """Make every record. Returns how many an earlier run had made."""
    waiting, stop = queue.SimpleQueue[Submission | None](), threading.Event()
    for submission in [*submissions, *[None] * jobs]:
        waiting.put(submission)

    def work() -> int:
        reused = 0
        warm = len(submissions) > jobs
        with closing(Supervisor(extra, warm=warm, stop=stop, server=server)) as supervisor:
            while not stop.is_set() and (submission := waiting.get()):
                reused += records.make(submission, supervisor)
                advance()
        return reused

    with closing(ForkServer(extra)) as server, ThreadPoolExecutor(jobs) as pool:
        workers = [pool.submit(work) for _ in range(jobs)]
        try:
            while pending := wait(workers, timeout=0.2).not_done:  # Windows needs the timeout
                for finished in set(workers) - pending:
                    finished.result()
            return sum(worker.result() for worker in workers)
        finally:
            stop.set()
