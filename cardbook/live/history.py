"""What the kernel has run so far. It stands in for the file, which Colab and JupyterLite lack."""

import sys
from typing import Any

from cardbook.source.cells import Cell
from cardbook.source.statements import DEFINITION


def running_shell() -> Any:
    """The IPython shell that we are running in, or None."""
    ipython = sys.modules.get("IPython")
    return ipython.get_ipython() if ipython else None


class History:
    """Watches cells run, to know when an answer's last run left its old version in place."""

    def __init__(self) -> None:
        self._shell: Any = None
        self._seen: list[str] = []
        self._before: dict[str, object] = {}
        self._left_over: dict[str, tuple[object, BaseException | None]] = {}
        self._names_by_cell: dict[str, set[str]] = {}

    def follow(self) -> None:
        """Start watching, if there is a shell and we are not watching it yet."""
        shell = running_shell()
        if shell is not None and shell is not self._shell:
            self._shell = shell
            shell.events.register("pre_run_cell", self._starting)
            shell.events.register("post_run_cell", self._finished)

    def cells(self) -> list[Cell]:
        """The code that has been run, oldest first, without repeats."""
        kept = self._shell.history_manager.input_hist_raw if self._shell else []
        sources = kept if any(kept) else self._seen  # nbval tells the shell to keep no history
        latest = {source.rstrip(): number for number, source in enumerate(sources)}
        ordered = sorted(latest.items(), key=lambda entry: entry[1])
        return [Cell(f"cell [{number}]", source) for source, number in ordered if source]

    def left_over(self, name: str, answer: object) -> tuple[bool, BaseException | None]:
        """Whether `answer` outlived a run that should have replaced it, and that run's error."""
        old, error = self._left_over.get(name, (self, None))
        return old is answer, error

    def _starting(self, info: Any) -> None:
        self._seen.append(info.raw_cell)
        names = set(DEFINITION.findall(info.raw_cell))
        if cell_id := getattr(info, "cell_id", None):
            names = self._names_by_cell[cell_id] = names | self._names_by_cell.get(cell_id, set())
        namespace = self._shell.user_ns
        self._before = {name: namespace[name] for name in names if name in namespace}

    def _finished(self, result: Any) -> None:
        if result is None or result.info is None:
            return
        error = result.error_before_exec or result.error_in_exec
        names = set(DEFINITION.findall(result.info.raw_cell))
        for name, old in self._before.items():
            if (error or name not in names) and self._shell.user_ns.get(name) is old:
                self._left_over[name] = (old, error)
        if cell_id := getattr(result.info, "cell_id", None):
            self._names_by_cell[cell_id] = names
        self._before = {}
