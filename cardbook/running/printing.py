"""Catching what is printed, even by code that kept `sys.stdout` as it was defined."""

import io
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from weakref import WeakSet

_stdouts = WeakSet[object]()


def remember(stdout: object) -> None:
    """Note a stream that a default such as `out=sys.stdout` may hold on to."""
    with suppress(TypeError):  # a program with no console has None
        _stdouts.add(stdout)


@contextmanager
def printed() -> Iterator[io.StringIO]:
    """What the block writes to `sys.stdout`, or to any stream that has had that name."""
    remember(stdout := sys.stdout)
    output, patched = io.StringIO(), []
    try:
        sys.stdout = output
        for stream in list(_stdouts):
            own = getattr(stream, "__dict__", {})
            patched.append((own, own.get("write")))  # IPython has put its own there
            own["write"] = partial(_write, output, getattr(stream, "write", len))
        yield output
    finally:
        sys.stdout = stdout
        for own, write in patched:
            own.pop("write", None)
            if write:
                own["write"] = write


def _write(output: io.StringIO, otherwise: Callable[[str], int], text: str) -> int:
    """A deadline may stop the block as it tidies up, and the notebook must still print then."""
    return output.write(text) if sys.stdout is output else otherwise(text)
