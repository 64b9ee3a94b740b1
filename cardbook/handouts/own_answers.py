"""Which parts of a chapter's reference are the instructor's own, and so are kept from students."""

import ast
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from types import ModuleType

from cardbook.course.book import Book
from cardbook.course.chapters import Chapter
from cardbook.course.editions import is_ours
from cardbook.course.reference import statements_of
from cardbook.course.versions import product_folders
from cardbook.source.statements import Statement, needed_for


def in_library(module: ModuleType) -> bool:
    """Whether a module is part of `cardgames`, which every student can import."""
    return module.__name__.partition(".")[0] == "cardgames"


def is_public(module: ModuleType) -> bool:
    """Whether a module is one of the book's own answers, which come with every cardbook."""
    folders = [product_folders()["cardbook/bundled/tests/examples"]]
    folders += [chapter.folder for chapter in Book().chapters if is_ours(chapter)]
    return in_library(module) or any(map(file_of(module).is_relative_to, folders))


def file_of(module: ModuleType) -> Path:
    """Where a module's source is."""
    return Path(str(module.__file__)).resolve()


@dataclass(frozen=True)
class OwnAnswers:
    """A chapter's reference, sorted out. It may build on the answers to `others`."""

    chapter: Chapter
    others: Sequence[Chapter] = ()

    @cached_property
    def modules(self) -> list[ModuleType]:
        """The modules that stay with the instructor: the reference, and where its answers are."""
        reference = self.chapter.reference
        homes = map(reference.home, self.chapter.exercises)
        return [m for m in dict.fromkeys([*reference.modules, *homes]) if not in_library(m)]

    def module_named(self, node: ast.ImportFrom, package: str | None) -> ModuleType | None:
        """The one of those modules that an import reads from, if any."""
        parents = (package or "").split(".")[: 1 - node.level or None] if node.level else []
        module = sys.modules.get(".".join([*parents, *filter(None, [node.module])]))
        return module if module in self.modules else None

    @cached_property
    def statements(self) -> list[Statement]:
        """All that is written in those modules, apart from their imports of each other."""
        return [
            statement
            for module in reversed(self.modules)
            for statement in statements_of(module)
            if not isinstance(statement.node, ast.ImportFrom)
            or not self.module_named(statement.node, module.__package__)
        ]

    @cached_property
    def answers(self) -> dict[str, list[Statement]]:
        """Each answer that is written there, with its helpers."""
        written = {name for s in self.statements if not s.is_import for name in s.binds}
        names = [n for c in [self.chapter, *self.others] for n in c.lesson.names if n in written]
        return {name: self._parts(name, set(names) - {name}) for name in names}

    def _parts(self, name: str, others: set[str]) -> list[Statement]:
        rest = [s for s in self.statements if not s.is_import and s.binds.isdisjoint(others)]
        return needed_for([name], rest)

    def answer_with(self, statement: Statement) -> str | None:
        """The exercise whose answer a statement is part of."""
        return next((name for name, parts in self.answers.items() if statement in parts), None)
