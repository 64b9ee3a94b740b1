"""The notebook's own file, from which a returning student's answers are brought back."""

import ast
import os
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

from cardbook.base.errors import UnreadableError
from cardbook.course.chapters import Chapter
from cardbook.live.history import is_work
from cardbook.results.exercises import Failure
from cardbook.running.guard import Guard, Limits
from cardbook.running.loading import load_into
from cardbook.running.script import Script
from cardbook.running.spoilers import of_the_lesson
from cardbook.source.cells import Cell, parse_cells
from cardbook.source.statements import Statement, needed_for, what_each_sets

_LIMITS = Limits(cell_seconds=0.5)
# Two saves this many seconds apart can get the same time. A coarse clock has no fractions.
_FINE_CLOCK, _COARSE_CLOCK = 0.1, 2


def saved_cells(chapter: Chapter, namespace: dict[str, Any]) -> tuple[Cell, ...] | None:
    """The work as it was last saved; None if it is not certain which file that is.

    JupyterLab and VS Code tell the kernel the file's name. Elsewhere it has to be the only
    notebook of this chapter in the working folder.
    """
    told = namespace.get("__vsc_ipynb_file__") or namespace.get("__session__")
    for path in _places(str(told or os.environ.get("JPY_SESSION_NAME", ""))):
        with suppress(OSError):
            return _cells_in(path, "")
    found: list[tuple[Cell, ...]] = []
    for path in Path().glob("*.ipynb"):
        with suppress(OSError):
            found += filter(None, [_cells_in(path, f'begin(\\"{chapter.name}')])
    return found[0] if len(found) == 1 else None


@lru_cache(maxsize=1)
def _places(told: str) -> tuple[Path, ...]:
    path = Path(told)
    return (path, Path(path.name)) if path.suffix == ".ipynb" else ()


def _cells_in(path: Path, mark: str) -> tuple[Cell, ...] | None:
    """The cells of a notebook that has `mark`. Every check asks, and saves are far rarer."""
    stat = path.stat()
    tick = _FINE_CLOCK if stat.st_mtime % 1 else _COARSE_CLOCK
    is_settled = time.time() - stat.st_mtime > tick
    version = (stat.st_ino, stat.st_mtime_ns, stat.st_size) if is_settled else object()
    return _read(path, mark, version)


@lru_cache(maxsize=64)
def _read(path: Path, mark: str, version: object) -> tuple[Cell, ...] | None:
    with suppress(UnreadableError):
        if mark.encode() in (data := path.read_bytes()):
            return _work_in(data, str(path))
    return None


@lru_cache(maxsize=1)
def _work_in(data: bytes, name: str) -> tuple[Cell, ...]:
    return tuple(filter(is_work, parse_cells(data, name)))


class SavedWork:
    """What one kernel has taken from the saved notebook."""

    def __init__(self) -> None:
        self.cells: list[Cell] = []
        """The saved cells that were brought back, which count as having been run first."""
        self.failures: dict[str, Failure] = {}
        self.is_partial = False
        """Whether some cell was too slow to run again, or raised."""
        self._objects: dict[str, object] = {}

    def holds(self, name: str, namespace: dict[str, Any]) -> bool:
        """Whether an answer is still the one that was brought back."""
        return name in namespace and self._objects.get(name) is namespace[name]

    def bring_back(self, saved: Script, ran: Script, namespace: dict[str, Any]) -> list[str]:
        """Define what the saved notebook does and this kernel lacks, as far as the student has got.

        Returns the exercises that came back. Of the student's own cells, only definitions, imports
        and what those need are run, since the rest could do anything.
        """
        lesson, tried = saved.lessons[0].lesson, ran.attempted | self._objects.keys()
        untried = saved.attempted - tried
        if not (names := [n for n in lesson.names if n in untried and n not in namespace]):
            return []
        present = tried | namespace.keys()
        essential = set(saved.needed_for(saved.owners))
        # The first cell has just imported Card, but the answers may build on the student's own.
        present -= _built_on(saved, names).difference(tried, *(s.binds for s in ran.own))
        added = [s for s in _additions(saved, essential) if s.cell not in self.cells]
        wanted = _up_to_next_exercise(saved) + [s for s in saved.own if s.defines or s.is_import]
        lacking = set(names).union(*(s.binds for s in wanted), *(s.uses for s in added)) - present
        needed, sets = set(saved.needed_for(lacking)), what_each_sets(tuple(saved.statements))
        needed = {
            s for s in needed if sets[s].isdisjoint(present) or (s.is_import and s.binds - present)
        }
        needed -= of_the_lesson(saved).difference(wanted)  # they have yet to reach those
        chosen = [s for s in saved.statements if s in needed or s in added]
        loaded = load_into(namespace, saved, Guard(_LIMITS), chosen)
        cells = [s.cell for s in chosen] + [broken.cell for broken in saved.broken]
        self.cells += dict.fromkeys(cells)
        self.failures |= loaded.failures
        self._objects |= {name: namespace.get(name) for name in names}
        # A loop that was stopped leaves half a result, which is worse than none.
        spoilt = set[str | None]()
        for statement in (s for s in chosen if s not in essential and not s.defines):
            if statement in loaded.left_out or spoilt & statement.uses:
                spoilt |= sets[statement] - {name for s in essential for name in s.binds}
        for name in spoilt:
            namespace.pop(str(name), None)
        self.is_partial = bool(spoilt)
        return names

    def rebuild(self, script: Script, namespace: dict[str, Any]) -> None:
        """Define again each answer that came back, if its parent's cell has been run since."""
        for name in script.owners:
            parents = getattr(namespace.get(name), "__mro__", ())[1:]
            is_stale = any(namespace.get(p.__name__, p) is not p for p in parents)
            if is_stale and self.holds(name, namespace) and name in script.answers:
                load_into(namespace, script, Guard(_LIMITS), [script.answers[name]])
                self._objects[name] = namespace[name]


def _built_on(saved: Script, names: list[str]) -> set[str]:
    """The student's own definitions that these answers need, and that stand above them."""
    rows = [at for at, s in enumerate(saved.statements) if s.defines in names]
    above = saved.statements[: max(rows, default=0) + 1]
    return {s.defines for s in needed_for(names, above) if s.defines and s in saved.own}


def _additions(saved: Script, essential: set[Statement]) -> Iterator[Statement]:
    """Lines such as `Card.Letters = "JQK"`, that add to an imported class what an answer uses."""
    for statement in set(saved.own) - essential:
        match statement.node:
            case ast.Assign([ast.Attribute(ast.Name(owner), member)]):
                if all(any(word in s.words for s in essential) for word in (owner, member)):
                    yield statement


def _up_to_next_exercise(saved: Script) -> list[Statement]:
    """The lesson's statements above the stub that follows the last answer."""
    lesson = saved.lessons[0].lesson
    last = max(number for number, name in enumerate(lesson.names) if name in saved.attempted)
    statements = [s for cell in lesson.statements.values() for s in cell]
    following = [statements.index(lesson.stubs[name]) for name in lesson.names[last + 1 :]]
    return statements[: min(following, default=len(statements))]
