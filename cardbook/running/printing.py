"""Catching what is printed, even by code that kept `sys.stdout` as it was defined."""

import io
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout, suppress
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
    remember(sys.stdout)
    with ExitStack() as stack:
        output = stack.enter_context(redirect_stdout(io.StringIO()))
        for stream in list(_stdouts):
            own = getattr(stream, "__dict__", {})
            if "write" in own:  # IPython has put its own there
                stack.callback(own.update, write=own["write"])
            stack.callback(own.pop, "write", None)
            own["write"] = partial(_write, output, getattr(stream, "write", len))
        yield output


def _write(output: io.StringIO, otherwise: Callable[[str], int], text: str) -> int:
    """A deadline may stop the block as it tidies up, and the notebook must still print then."""
    return output.write(text) if sys.stdout is output else otherwise(text)
