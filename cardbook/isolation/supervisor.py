"""Seeing a job through: when a block of code ends or freezes the process, try again without it."""

import json
import pickle
import shutil
import tempfile
import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import psutil

from cardbook.base.errors import UnreadableError
from cardbook.isolation.jobs import (
    FINISHED,
    JOB,
    MARKER,
    MARKER_SIZE,
    OUTCOME,
    WORK,
    Job,
    Outcome,
)
from cardbook.isolation.launchers import Forker, ForkServer, Spawner, can_fork
from cardbook.isolation.sandbox import has_seccomp
from cardbook.results.codec import from_json
from cardbook.running.deadline import PATIENCE, WakingClock

_POLL = 0.1
_GRACE = 0.5
_LARGEST_OUTCOME = 4 * 2**20
_End = tuple[str, str]


class Supervisor:
    """Runs jobs one at a time. With `warm`, it gets ready for many of the same chapters.

    Several supervisors can share one `server`, which is then the caller's to close.
    """

    def __init__(
        self,
        extra: Sequence[Path] = (),
        *,
        warm: bool = False,
        stop: threading.Event | None = None,
        server: ForkServer | None = None,
    ) -> None:
        self._launcher: Forker | Spawner = Spawner(extra)
        if can_fork():
            self._launcher = Forker(server or ForkServer(extra), is_shared=server is not None)
        self._warm, self._clock = warm, WakingClock()
        self._stop = stop or threading.Event()

    def close(self) -> None:
        """End the processes that this started."""
        self._launcher.close()

    def run(self, job: Job, name: str, modules: Mapping[str, bytes]) -> Outcome:
        """The outcome of a job. `modules` are the student's other files, for `import` to find."""
        return self.run_some([job], name, modules)[0]

    def run_some(
        self, jobs: Sequence[Job], name: str, modules: Mapping[str, bytes]
    ) -> list[Outcome]:
        """The outcome of a student's first job, and of those that could share its process.

        Starting a process costs about as much as checking a notebook does.
        """
        job = jobs[0]
        give_up = self._clock() + job.limits.file_seconds
        while True:
            folder = Path(tempfile.mkdtemp(prefix="cardbook-")).resolve()
            try:
                _lay_out(folder, [job, *jobs[1:]], modules)
                status, end = self._watch(folder, jobs, give_up)
                marker, (finished, marks) = _marker(folder), _outcomes(folder)
            finally:
                shutil.rmtree(folder, ignore_errors=True)
            if finished:
                return finished[: len(jobs)]
            if marks and jobs[1:]:  # it may have been a later job that ended the process
                return self.run_some([job], name, modules)
            label = str(marker.get("label", ""))
            if marks and (not label or label in job.skip or self._clock() > give_up):
                return [marks]
            if self._clock() > give_up:
                limit = f"the limit of {job.limits.file_seconds:g} s for a file"
                raise UnreadableError("timed_out", f"{name}: checking it took more than {limit}")
            if not label or label in job.skip:
                why = marker.get("error") or (end or _crash(status))[1]
                raise UnreadableError("crashed", f"{name}: checking it broke down: {why}")
            match marker.get("end"):
                case ["time" | "memory" as kind, str(words)]:
                    end = kind, words
            job = replace(job, skip=job.skip | {label: end or _crash(status)})

    def _watch(self, folder: Path, jobs: Sequence[Job], give_up: float) -> tuple[int, _End | None]:
        """Run one try. Returns its exit status, and why it was killed if it was."""
        job, numbers = jobs[0], [str(number) for each in jobs for number in each.chapters]
        warm = [*numbers, *["pytest"] * bool(job.private)]
        pid = self._launcher.start(folder, warm if self._warm else [])
        end, last, since = None, dict[str, Any](), self._clock()
        try:
            while (status := self._launcher.wait(_POLL)) is None:
                if self._stop.is_set():
                    raise KeyboardInterrupt
                if (marker := _marker(folder)) != last or _is_paused(pid):
                    last, since = marker, self._clock()
                end = end or _overrun(pid, job, marker, self._clock() - since)
                if end or self._clock() > give_up:
                    _kill(pid)
        except BaseException:
            _kill(pid)
            self.close()
            raise
        return status, end


def _lay_out(folder: Path, jobs: list[Job], modules: Mapping[str, bytes]) -> None:
    (folder / WORK).mkdir()
    (folder / MARKER).write_bytes(b" " * MARKER_SIZE)
    (folder / OUTCOME).touch()
    (folder / JOB).write_bytes(pickle.dumps(jobs))
    for name, content in modules.items():
        with suppress(OSError):  # a name that this system cannot have
            (folder / WORK / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / WORK / name).write_bytes(content)


def _family(pid: int) -> list[psutil.Process]:
    """A process and those under it. On Windows, a venv's python.exe starts the real one."""
    process = psutil.Process(pid)
    if has_seccomp():  # it cannot have started any, and looking means reading all of /proc
        return [process]
    return [process, *process.children(recursive=True)]


def _is_paused(pid: int) -> bool:
    with suppress(psutil.Error):
        return psutil.Process(pid).status() == psutil.STATUS_STOPPED
    return False


def _overrun(pid: int, job: Job, marker: dict[str, Any], waited: float) -> _End | None:
    """The limit that a process has passed in a way that it could not stop by itself."""
    with suppress(psutil.Error, KeyError, TypeError):
        family = _family(pid)
        if sum(each.memory_info().rss for each in family) > job.limits.memory_mb * 2**20:
            return "memory", "used up the memory"
        seconds = marker["seconds"]
        used = max(sum(each.cpu_times()[:2]) for each in family) - marker["cpu"]
        if used > seconds + _GRACE or waited > seconds * PATIENCE + _GRACE:
            return "time", f"still running after {seconds:g} s, so it was stopped"
    return None


def _kill(pid: int) -> None:
    with suppress(psutil.Error):
        for process in reversed(_family(pid)):
            with suppress(psutil.Error):
                process.kill()


def _crash(status: int) -> _End:
    return "crash", f"ended the Python process (status {status})"


def _marker(folder: Path) -> dict[str, Any]:
    with suppress(ValueError, TypeError), (folder / MARKER).open("rb") as file:
        return dict(json.loads(file.read(MARKER_SIZE)))
    return {}


def _outcomes(folder: Path) -> tuple[list[Outcome], Outcome | None]:
    """The outcomes of the jobs that were finished; or else any marks that the first job has."""
    with suppress(ValueError), (folder / OUTCOME).open(encoding="ascii") as file:
        lines = file.read(_LARGEST_OUTCOME).split("\n")[:-1]
        finished = [from_json(line[1:], Outcome) for line in lines if line.startswith(FINISHED)]
        return finished, from_json(lines[0], Outcome) if lines and not finished else None
    return [], None
