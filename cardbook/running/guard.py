"""The conditions under which every piece of a student's code runs."""

import builtins
import io
import random
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from functools import lru_cache
from types import CodeType, FrameType
from typing import Any, NoReturn

from cardbook.running.deadline import Stopped, TimedOut, deadline, no_full_collections, one_alarm
from cardbook.running.iterators import bounded
from cardbook.running.libraries import ALWAYS_REACHED, Reach, Snapshot, libraries, shared_packages
from cardbook.running.printing import remember
from cardbook.running.script import Script

__all__ = ["Guard", "Limits", "Output", "Stopped"]

_INDIRECT = {"setattr", "delattr", "__setattr__", "__delattr__", "vars", "__dict__", "__builtins__"}
_INDIRECT |= {"exec", "eval", "__import__", "importlib", "mock", "get_ipython", "__self__"}


@dataclass(frozen=True)
class Limits:
    """What a submission may use. The instructors' manual describes each."""

    step_seconds: float = 2
    cell_seconds: float = 1
    file_seconds: float = 180
    memory_mb: int = 1024
    output_kb: int = 64
    file_mb: int = 25
    files: int = 500
    zip_depth: int = 3


class Output(io.TextIOBase):
    """Keeps the start of what is printed, and drops the rest."""

    encoding = "utf-8"

    def __init__(self, limit: int) -> None:
        self.text = ""
        self.cut = False
        self.undone: list[str] = []
        """What the block replaced in a library."""
        self._limit = limit

    def write(self, text: str) -> int:
        """Keep as much of `text` as there is room for."""
        room = self._limit - len(self.text)
        self.text += text[:room]
        self.cut = self.cut or len(text) > room
        return len(text)


class Guard:
    """Runs code under a deadline, with its output captured, no keyboard, and `random` seeded."""

    def __init__(
        self, limits: Limits | None = None, notebook: dict[str, Any] | None = None
    ) -> None:
        self.limits = limits or Limits()
        self._notebook = notebook or {}
        self._shared = ALWAYS_REACHED
        self.stopped = False
        """Whether some block ran out of time or memory."""
        self.iterators: set[type] = set()
        """The classes over which a loop would never end, and which no deadline could stop."""
        self._holds_precision = False
        self._endless: set[CodeType] = set()
        self._ready: Snapshot | None = None

    def look_out_for(self, script: Script) -> None:
        """Put back, after each block, the libraries that a script can reach."""
        self._shared, self._holds_precision = _risks_of(script, len(sys.modules))

    def repair(self, installed: Snapshot) -> list[str]:
        """Undo, and name, what the script has done to the libraries while nothing guarded it."""
        return self._put_back(installed, {**self._shared, **ALWAYS_REACHED})

    def _put_back(self, before: Snapshot, only: Reach | None = None) -> list[str]:
        return before.restore(only) + (before.restore_precision() if self._holds_precision else [])

    @contextmanager
    def series(self) -> Iterator[Snapshot]:
        """Get ready once for several blocks. Only the kit's own code may run between them."""
        if self._ready:
            yield self._ready
            return
        saved = builtins.input, random.getstate()
        builtins.input = _no_input
        # A notebook's own `exit()` returns, and then shuts its kernel down.
        exits = {name: self._notebook.get(name) for name in ("exit", "quit")}
        exits = {name: each for name, each in exits.items() if "Autocall" in type(each).__name__}
        self._notebook.update(dict.fromkeys(exits, sys.exit))
        self._ready = Snapshot(self._shared)
        try:
            with one_alarm(), no_full_collections():
                yield self._ready
        finally:
            self._ready, (builtins.input, state) = None, saved
            self._notebook.update(exits)
            random.setstate(state)

    @contextmanager
    def watch(self, label: str, seconds: float) -> Iterator[Output]:
        """Guard a block. `label` names it for a supervisor, should it end the process."""
        ready = nullcontext(self._ready) if self._ready else self.series()
        with ready as before, bounded(self.iterators) if self.iterators else nullcontext():
            output, streams = Output(self.limits.output_kb * 1024), (sys.stdout, sys.stderr)
            sys.stdout, sys.stderr = output, Output(0)  # two, since `printed` must tell them apart
            vars(sys.stderr)["write"] = output.write
            remember(streams[0])
            remember(output)
            self._ready = None  # a block inside this one has to get ready for itself
            random.seed(0)
            try:
                with deadline(seconds, self._is_in_endless_code):
                    try:
                        yield output
                    finally:
                        sys.stdout, sys.stderr = streams
                        output.undone = self._put_back(before)
            except (Stopped, MemoryError):
                self.stopped = True
                raise
            finally:
                sys.stdout, sys.stderr = streams
                self._ready = before

    def found_endless(self, error: BaseException, code: CodeType) -> None:
        """Wait only briefly for this function from now on: ten steps may call it."""
        if isinstance(error, TimedOut):
            self._endless.add(code)

    def start_again_without(self, label: str, error: BaseException) -> None:
        """Under a supervisor, begin again in a new process and skip that block. Here, carry on."""

    def _is_in_endless_code(self, frame: FrameType | None) -> bool:
        while frame and frame.f_code not in self._endless:
            frame = frame.f_back
        return frame is not None


@lru_cache(maxsize=1)
def _risks_of(script: Script, modules_loaded: int) -> tuple[Reach, bool]:
    """What a script could replace, and whether the precision of decimals must be held too.

    Most code can replace only the members that it names, and those are quick to look over.
    """
    reach = libraries(script.packages, script.words)
    imported = {module.partition(".")[0] for s in script.ever_own for module in s.modules}
    is_plain = imported <= shared_packages(script.packages) and script.words.isdisjoint(_INDIRECT)
    # An answer may rightly set the precision of decimals. Another cell must not do so for it.
    setters = {s.cell for s in script.own if "prec" in s.words and not s.defines}
    holds_precision = bool(setters) and setters.isdisjoint(s.cell for s in script.answers.values())
    return reach if is_plain else dict.fromkeys([*ALWAYS_REACHED, *reach]), holds_precision


def _no_input(prompt: object = "", /) -> NoReturn:
    raise EOFError("input() was called, but nobody is there to type during a check")
