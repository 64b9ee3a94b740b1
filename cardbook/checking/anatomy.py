"""Looking inside an answer: its objects tell what it has, and its syntax tree what was written."""

import ast
import inspect
import textwrap
from functools import cached_property, lru_cache
from types import FunctionType
from typing import Any


def function_in(member: object) -> FunctionType | None:
    """The plain function behind a method, a property or a decorated function."""
    if isinstance(member, property):
        member = member.fget
    elif isinstance(member, cached_property):
        member = member.func
    elif isinstance(member, staticmethod | classmethod):
        member = member.__func__
    if callable(member) and not isinstance(member, type):
        member = inspect.unwrap(member)
    return member if isinstance(member, FunctionType) else None


def own_classes(answer: object) -> list[type]:
    """An answer's class and those of its parents that the student also wrote."""
    if not isinstance(answer, type):
        return []
    return [cls for cls in answer.__mro__ if cls.__module__ == answer.__module__]


def functions_of(answer: object) -> list[FunctionType]:
    """The function that an answer is, or the methods that the student wrote for it."""
    members = [member for cls in own_classes(answer) for member in vars(cls).values()]
    return [function for member in members or [answer] if (function := function_in(member))]


def nodes_of(function: Any) -> list[ast.AST]:
    """Every node in the syntax tree of a function; none if it has no source."""
    try:
        return list(ast.walk(ast.parse(textwrap.dedent(inspect.getsource(function)))))
    except (OSError, TypeError, SyntaxError):
        return []


@lru_cache(maxsize=1)  # each failing step may ask
def strings_in(source: str) -> list[str]:
    """The strings that are written in an answer, apart from its docstrings.

    >>> strings_in("def f(): 'Doc.'; return {'b': 1}['a']")
    ['a', 'b']
    """
    nodes = list(ast.walk(ast.parse(source)))
    alone = {node.value for node in nodes if isinstance(node, ast.Expr)}
    values = [node.value for node in nodes if isinstance(node, ast.Constant) and node not in alone]
    return sorted({value for value in values if isinstance(value, str)})


def parameters_of(function: object) -> list[str]:
    """The names of a function's parameters, or of a class's constructor."""
    try:
        return list(inspect.signature(function).parameters) if callable(function) else []
    except (TypeError, ValueError):
        return []
