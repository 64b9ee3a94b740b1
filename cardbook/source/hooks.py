"""Definitions that code depends on without naming them: fixtures, and what registers itself."""

import ast
import re
from collections.abc import Sequence

from cardbook.source.state import lasting_state
from cardbook.source.statements import Statement
from cardbook.source.trees import evaluated

_FINDS_SUBCLASSES = ("__init_subclass__", "__subclasses__")


def serves(fixture: Statement, statement: Statement) -> bool:
    """Whether pytest may give a fixture to a test or a fixture, under its own name or another."""
    decorator = fixture.source.partition("\ndef ")[0]
    asked = {node.arg for node in ast.walk(statement.node) if isinstance(node, ast.arg)}
    names = {fixture.defines, *re.findall(r"""\bname\s*=\s*["'](\w+)""", decorator)}
    return "autouse" in decorator or "usefixtures" in statement.source or bool(asked & names)


def registrations(helpers: Sequence[Statement], others: Sequence[Statement]) -> list[Statement]:
    """Those of the `others` that, as they run, use a helper which keeps a record of that."""
    state = lasting_state(helpers)
    finds_subclasses = any("__subclasses__" in s.words for s in helpers)
    keeping = {s.defines for s in helpers if finds_subclasses or state & (s.binds | s.uses)}
    return [s for s in others if not keeping.isdisjoint(evaluated(s.node))]


def registered_in(name: str, statements: Sequence[Statement]) -> list[str]:
    """The definitions that add to a table, a function or a class just by being made."""
    fillers = {s.defines for s in statements if s.defines and name in s.changes}
    has_hooks = any(not s.words.isdisjoint(_FINDS_SUBCLASSES) for s in statements)
    found = []
    for s in (each for each in statements if each.defines):
        marks = [ast.unparse(each) for each in getattr(s.node, "decorator_list", ())]
        bases = {ast.unparse(each) for each in getattr(s.node, "bases", ())}
        if (
            any(m.startswith(f"{name}.") or re.split(r"[.(]", m)[0] in fillers for m in marks)
            or (has_hooks and name in bases)
            or (s.defines in fillers and "__init_subclass__" in s.words)
        ):
            found.append(str(s.defines))
    return found
