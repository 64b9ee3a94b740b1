"""What the kernel has run so far. It is newer than the file, which Colab lacks altogether."""

import re
import sys
from typing import Any

from cardbook.source.cells import Cell
from cardbook.source.parsing import parse_cell

_ONLY_ASKS = re.compile(r'(check|hint|progress|solution|watch)\([\w"\', =]*\)')


def is_work(cell: Cell) -> bool:
    """Whether a cell has more in it than a call such as `check("Card")`."""
    return bool(cell.source) and not _ONLY_ASKS.fullmatch(cell.source)


def _cell(number: int, source: str) -> Cell:
    """A cell has one label from the time it starts, so that it is parsed only once."""
    return Cell(f"cell [{number}]", source.rstrip())


def _defined_in(cell: Cell) -> set[str]:
    if "def" not in cell.source and "class" not in cell.source:
        return set()
    statements, broken = parse_cell(cell)
    return {s.defines for s in statements if s.defines}.union(*(b.names for b in broken))


def running_shell() -> Any:
    """The IPython shell that we are running in, or None."""
    ipython = sys.modules.get("IPython")
    return ipython.get_ipython() if ipython else None


class History:
    """Watches cells run, to know when an answer's last run left its old version in place."""

    def __init__(self) -> None:
        self._shell: Any = None
        self._seen: list[str] = []
        self._taken: list[str] = []
        self._work: dict[str, Cell] = {}
        self._before: dict[str, object] = {}
        self._left_over: dict[str, tuple[object, BaseException | None]] = {}
        self._names_by_cell: dict[str, set[str]] = {}
        self.deleted: set[str] = set()
        """The names that were defined in cells which have since been deleted."""

    def follow(self) -> None:
        """Start watching, if there is a shell and we are not watching it yet."""
        shell = running_shell()
        if shell is not None and shell is not self._shell:
            self._shell = shell
            shell.events.register("pre_run_cell", self._starting)
            shell.events.register("post_run_cell", self._finished)

    def cells(self) -> list[Cell]:
        """The work that has been run, oldest first, without repeats."""
        sources = self._sources
        if sources[: len(self._taken)] != self._taken:  # `%reset` has emptied the shell's history
            self._taken, self._work = [], {}
        for source in sources[len(self._taken) :]:
            if is_work(cell := _cell(len(self._taken), source)):
                self._work.pop(cell.source, None)
                self._work[cell.source] = cell
            self._taken.append(source)
        return list(self._work.values())

    @property
    def _sources(self) -> list[str]:
        return self._shell.history_manager.input_hist_raw if self.is_kept else self._seen

    @property
    def is_kept(self) -> bool:
        """Whether a person is at work here, and not a tool like nbval, which keeps no history."""
        return self._shell is not None and any(self._shell.history_manager.input_hist_raw)

    @property
    def only_asks(self) -> bool:
        """Whether the cell that is running is no more than a call such as `check("Card")`."""
        return bool(self._seen and _ONLY_ASKS.fullmatch(self._seen[-1].rstrip()))

    def cells_defining(self, name: str) -> int:
        """How many of the notebook's cells defined this name when they were last run."""
        return sum(name in names for names in self._names_by_cell.values())

    def left_over(self, name: str, answer: object) -> tuple[bool, BaseException | None]:
        """Whether `answer`, or its absence, outlived a run of its cell; and that run's error."""
        old, error = self._left_over.get(name, (self, None))
        return old is answer, error

    def _starting(self, info: Any) -> None:
        names = _defined_in(_cell(len(self._sources), info.raw_cell))
        self._seen.append(info.raw_cell)
        request = getattr(self._shell, "parent_header", None) or {}
        for deleted in request.get("metadata", {}).get("deletedCells") or ():
            self.deleted.update(self._names_by_cell.pop(deleted, ()))
        if cell_id := getattr(info, "cell_id", None):
            names = self._names_by_cell[cell_id] = names | self._names_by_cell.get(cell_id, set())
        namespace = self._shell.user_ns
        self._before = {name: namespace.get(name) for name in names}

    def _finished(self, result: Any) -> None:
        if result is None or result.info is None:
            return
        error = result.error_before_exec or result.error_in_exec
        names = _defined_in(_cell(len(self._sources) - 1, result.info.raw_cell))
        for name, old in self._before.items():
            if (error or (old is not None and name not in names)) and self._shell.user_ns.get(
                name
            ) is old:
                self._left_over[name] = (old, error)
        if cell_id := getattr(result.info, "cell_id", None):
            self._names_by_cell[cell_id] = names
        self._before = {}
