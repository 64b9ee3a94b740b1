"""The design of a reference answer, which a student's is compared with."""

import re
from functools import cache
from pathlib import Path
from types import ModuleType

from cardbook.advising.design import Design
from cardbook.base.text import read_text
from cardbook.course.chapters import Chapter
from cardbook.course.reference import Reference, statements_of
from cardbook.source.statements import Statement, needed_for

_DEFINED = re.compile(r"(?:class|def)\s+(\w+)")


@cache
def model_of(chapter: Chapter, name: str) -> Design | None:
    """The reference answer's design; None if it is withheld."""
    if chapter.withheld:
        return None
    reference, home = chapter.reference, chapter.reference.home(name)
    others, is_open = set(chapter.lesson.names) - {name}, bool(chapter.settings.get("open"))
    own = [s for s in statements_of(home) if not s.is_import and s.binds.isdisjoint(others)]
    if not is_open:  # the classes that it uses are given, not its own work
        own = [s for s in own if s.defines == name or not (s.defines or "")[:1].isupper()]
    parts = needed_for([name], own)

    def before(wanted: str) -> list[Statement]:
        """To parse a whole library takes longer than a check, so its text is looked at first."""
        library = _library(reference, home.__name__.partition(".")[0])
        modules = [m for m in library if not wanted or wanted.strip("_") in _defined_in(m)]
        return [s for module in modules for s in statements_of(module) if s not in parts]

    return Design(name, parts, vars(home), before, None, is_open)


@cache
def _library(reference: Reference, package: str) -> list[ModuleType]:
    """The modules of a package that the reference's names are written in."""
    names = (name for name, value in reference.names.items() if _package(value) == package)
    return sorted(set(map(reference.home, names)), key=str)


@cache
def _defined_in(module: ModuleType) -> set[str]:
    return {name.strip("_") for name in _DEFINED.findall(read_text(Path(str(module.__file__))))}


def _package(value: object) -> str | None:
    """The package that a class or function is written in."""
    return str(getattr(value, "__module__", "")).partition(".")[0] if callable(value) else None
