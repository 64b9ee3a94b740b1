"""A student's files that have the name of a module which Python, or the workbook, needs."""

import os
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import PurePath

from cardbook.results.causes import Cause

_TAKEN = (sys.stdlib_module_names | {"cardbook", "cardgames", "pytest"}) - {"this", "antigravity"}


def hides_a_module(file: PurePath) -> bool:
    """Whether `import` could find this file when it looks for one of those modules."""
    return file.suffix == ".py" and file.stem in _TAKEN


def shadow_warnings(files: Iterable[PurePath]) -> list[str]:
    """A warning for each such file."""
    causes = (
        Cause("shadowed-module", file=f.name, name=f.stem) for f in files if hides_a_module(f)
    )
    return sorted({cause.text() for cause in causes})


def shadows_here() -> list[str]:
    """The warnings for the working folder. Every check asks, so few paths are made."""
    with suppress(OSError):
        names = os.listdir()  # noqa: PTH208
        return shadow_warnings(PurePath(name) for name in names if name[:-3] in _TAKEN)
    return []
