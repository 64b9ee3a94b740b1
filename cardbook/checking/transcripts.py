"""What it takes for the lines of a failure to run when they are pasted into the lesson."""

import ast
import builtins
import re
import sys
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from types import ModuleType

from cardbook.course.chapters import Chapter
from cardbook.course.lessons import CHECK
from cardbook.source.cells import Cell
from cardbook.source.parsing import parse_cell

_NAMING = (ast.ExceptHandler, ast.MatchAs, ast.MatchStar)


def imports_for(lines: Sequence[str], chapter: Chapter, exercise: str) -> list[str]:
    """The `import` statements for what the lines take from outside the lesson."""
    names = {**chapter.reference.names, **getattr(chapter.checks, "GIVEN", {})}
    outside = names.keys() - defined_by(chapter, exercise)
    if outside.isdisjoint(re.findall(r"\w+", "\n".join(lines))):
        return []  # as for most, which then need not be parsed
    by_module: dict[str, list[str]] = {}
    imports = []
    for name in sorted(free_names(lines) & outside):
        value = names[name]
        if isinstance(value, ModuleType) and value.__name__ == name:
            imports.append(f"import {name}")
        elif module := _home_of(name, value, chapter):
            by_module.setdefault(module, []).append(name)
    return imports + [f"from {m} import {', '.join(each)}" for m, each in sorted(by_module.items())]


def free_names(lines: Iterable[str]) -> set[str]:
    """The names that the lines use before they set them, apart from Python's own."""
    free, bound = set[str](), set[str]()
    for line in lines:
        uses, sets = _names_in(line)
        free |= uses - bound
        bound |= sets
    return {name for name in free if not hasattr(builtins, name)}


@lru_cache(maxsize=20_000)
def _names_in(line: str) -> tuple[set[str], set[str]]:
    uses, sets = set[str](), set[str]()
    for statement in parse_cell(Cell("step", line))[0]:
        nodes = list(ast.walk(statement.node))
        stored = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
        stored.update(n.name for n in nodes if isinstance(n, _NAMING) and n.name)
        # `deck.cards[0] = card` counts among a statement's `binds`, and yet needs a deck.
        sets |= statement.binds if statement.defines or statement.is_import else stored
        uses |= statement.uses - sets
    return uses, sets


@cache
def defined_by(chapter: Chapter, exercise: str) -> frozenset[str]:
    """The names that a student has once they have run the lesson as far as this check."""
    names = set[str]()
    for cell in chapter.lesson.code:
        names.update(*(statement.binds for statement in chapter.lesson.statements[cell.source]))
        if any(name == exercise for name, _ in CHECK.findall(cell.source)):
            break
    return frozenset(names)


def _home_of(name: str, value: object, chapter: Chapter) -> str | None:
    """A module that has the value under this name, and that a student can import."""
    homes = [module.__name__ for module in chapter.reference.modules]
    for home in [*homes, getattr(value, "__module__", "")]:
        found = getattr(sys.modules.get(home), name, None) is value
        if found and not home.startswith("cardbook_chapters_"):
            return home
    return None
