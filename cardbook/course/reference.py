"""The reference answers of a chapter: their objects and their source."""

import inspect
import sys
from collections.abc import Collection, Sequence
from functools import cache, cached_property
from pathlib import Path
from types import ModuleType
from typing import Any

from cardbook.base.errors import CardbookError
from cardbook.base.names import Linked
from cardbook.base.text import read_text
from cardbook.source.cells import Cell
from cardbook.source.parsing import parse_cell
from cardbook.source.state import altered_by, lasting_state, likely_state, set_by
from cardbook.source.statements import Statement, needed_for


@cache
def statements_of(module: ModuleType) -> list[Statement]:
    """The top-level statements of a module."""
    path = Path(str(module.__file__))
    return parse_cell(Cell(path.name, read_text(path)))[0]


def _public(names: dict[str, Any]) -> dict[str, Any]:
    return {k: v for k, v in names.items() if k[0] != "_" and not isinstance(v, ModuleType)}


class Reference:
    """The modules that hold a chapter's answers. The first to have a name wins."""

    def __init__(self, modules: Sequence[ModuleType]) -> None:
        self.modules = modules

    @cached_property
    def names(self) -> dict[str, Any]:
        """Everything public in the modules."""
        return {k: v for each in reversed(self.modules) for k, v in _public(vars(each)).items()}

    def anew(self, name: str, later: Collection[str]) -> dict[str, Any]:
        """Everything public in an answer's module, made again from its source but for `later`."""
        namespace = dict(vars(home := self.home(name)))
        for statement in statements_of(home):
            if (statement.binds if statement.defines else statement.uses).isdisjoint(later):
                statement.run(namespace)
        return Linked(public := _public(namespace), namespace, public)

    def keeps_state(self, name: str, checks: str = "") -> bool:
        """Whether an answer rests on something in its module, or on a class, that is changed.

        Its own calls may do that, or the lines in the text of its `checks`.
        """
        statements = statements_of(self.home(name))
        variables = {each for s in statements if not s.defines for each in s.binds}
        state = lasting_state(statements) | likely_state(statements) | altered_by(checks)
        state |= variables & set_by(checks)
        return any(statement.binds & state for statement in needed_for([name], statements))

    def home(self, name: str) -> ModuleType:
        """The module in which an answer is written."""
        if name not in self.names:
            raise CardbookError(f"the reference answers do not define {name}")
        return sys.modules[inspect.unwrap(self.names[name]).__module__]

    def statement(self, name: str) -> Statement:
        """The `class` or `def` statement of an answer."""
        for statement in statements_of(self.home(name)):
            if statement.defines == name:
                return statement
        raise CardbookError(f"the reference answer {name} must be a top-level class or def")
