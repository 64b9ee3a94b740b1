"""The `--module FILE` of a game: a student's exported answers in place of the reference."""

import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from functools import cache
from importlib import import_module
from pathlib import Path
from types import ModuleType

from cardbook.base.errors import CardbookError
from cardbook.base.text import read_text
from cardbook.running.tracebacks import describe


def load_rules(path: Path | None, reference: str, *needs: str) -> ModuleType:
    """The module in the file at `path`, which must define `needs`; or else the `reference`.

    A module cannot be sent to a worker process, so send the path and call this there.
    """
    if path is None:
        return import_module(reference)
    module = _load(path)
    if missing := [name for name in needs if not hasattr(module, name)]:
        raise CardbookError(
            f"{path}: it does not define {', '.join(missing)}; `cardbook export` writes a file "
            "that does"
        )
    return module


@contextmanager
def blaming(path: Path | None) -> Iterator[None]:
    """Run code from the file at `path`. Its errors become one line, and it prints to stderr."""
    if path is None:
        yield
        return
    try:
        with redirect_stdout(sys.stderr):
            yield
    except CardbookError:
        raise
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == str(path)]
        if isinstance(error, SyntaxError):
            lines.append(error.lineno)
        place = f"{path}, line {lines[-1]}" if lines else path
        raise CardbookError(f"{place}: {describe(error)}") from None


@cache
def _load(path: Path) -> ModuleType:
    if path.suffix != ".py":
        raise CardbookError(f"{path}: --module takes a .py file, such as `cardbook export` writes")
    source = read_text(path)
    module = ModuleType(f"student_{path.stem}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module  # dataclasses look it up by name
    with blaming(path):
        exec(compile(source, str(path), "exec", dont_inherit=True), vars(module))
    return module
