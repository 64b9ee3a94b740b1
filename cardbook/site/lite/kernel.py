"""What the browser's kernel lacks: a limit on output, and knowing which notebook and cell it runs.

It runs while the kernel starts, and so imports nothing of cardbook.
"""

import os
import sys
from collections.abc import Callable
from time import monotonic
from typing import Any

_PIECES = 2000  # print() writes two: its text, and the end of the line
_CHARACTERS = 200_000
_PIECES_IN_A_PICTURE = 10
_PAUSE = 1.0
_ENOUGH = (
    "\nThis cell has shown so much that the rest is left out. If it never ends, press Stop (■).\n"
)


class OutputLimit:
    """Keeps a cell from showing more than the page can take without freezing."""

    def __init__(self, warn: Callable[[str], object]) -> None:
        self._warn, self._last = warn, monotonic()
        self.renew()

    def renew(self) -> None:
        """Start counting again."""
        self._pieces, self._characters, self._is_cut = 0, 0, False

    def allows(self, pieces: int, characters: int = 0) -> bool:
        """Whether to show something. A pause, as when a game waits for a move, renews the limit."""
        if self._is_cut:
            return False
        before, self._last = self._last, monotonic()
        if self._last - before > _PAUSE:
            self.renew()
        self._is_cut = self._pieces >= _PIECES or self._characters >= _CHARACTERS
        self._pieces += pieces
        self._characters += characters
        if self._is_cut:
            self._warn(_ENOUGH)
        return not self._is_cut


def _install(kernel: Any, shell: Any) -> None:
    limit = OutputLimit(kernel.stderr_stream.write)

    def limited(write: Callable[[str], object]) -> Callable[[str], int]:
        def write_some(text: str) -> int:
            if limit.allows(1, len(text)):
                write(text[:_CHARACTERS])
            if len(text) > _CHARACTERS:
                limit.allows(0)  # which says that it was cut
            return len(text)

        return write_some

    def publish_some(*arguments: object, **options: object) -> None:
        if limit.allows(_PIECES_IN_A_PICTURE):
            publish(*arguments, **options)

    def starting(info: Any) -> None:
        limit.renew()
        shell.parent_header = shell.kernel.get_parent()
        request = shell.parent_header.get("metadata", {})
        info.cell_id = request.get("cellId")
        os.environ["JPY_SESSION_NAME"] = request.get("notebook", "")  # from workbook.js

    for stream in (kernel.stdout_stream, kernel.stderr_stream):
        stream.write = limited(stream.write)
    publish, shell.display_pub.publish = shell.display_pub.publish, publish_some
    shell.events.register("pre_run_cell", starting)


if __name__ == "kernel":
    _install(sys.modules["pyodide_kernel"], sys.modules["IPython"].get_ipython())
