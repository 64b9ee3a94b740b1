"""Compiling the lines of Python that a step tries on an answer.

Each `thing.name` goes through a hook, so that a method written for a property, or a property for
a method, is noticed in any expression and costs one step, not every step that reads it.
"""

import ast
import keyword
import re
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from types import CodeType
from typing import Any

READ, CALL = "__read__", "__method__"
_KINDS = (kind for kind in vars(ast).values() if isinstance(kind, type))
_BRANCHES = {kind for kind in _KINDS if getattr(kind, "_fields", ())} - {ast.Name, ast.Constant}
_ASSIGNMENT = re.compile(r"(?! *lambda\b)[\w, ]+ = ")
_ARGUMENT = re.compile(
    r"""(?:(?<=[(\[])|(?<=, ))('[^'\\\n\r]*'|"[^"\\\n\r]*"|[1-9][0-9]{,17}|0)(?=[,)\]])"""
)
# Around a plain line's arguments there is nothing that the compiler could work out from them, or
# merge with them: no other literal but a digit, no tuple or bracketed term, and no keyword.
_KEYWORDS = "|".join(word for word in keyword.kwlist if word.islower())
_NOT_PLAIN = re.compile(rf"""['"{{#]|\b\d\.?\w|(?<![\w)\]])\(|\]\[|\b(?:{_KEYWORDS})\b""")


@lru_cache(maxsize=20_000)
def compile_line(source: str) -> CodeType:
    """Code for `eval`: an expression, or failing that, statements.

    Most of a step's lines differ only in their arguments, and those share one compilation.
    """
    parts = _ARGUMENT.split(source)
    if len(parts) == 1 or not (template := _template(*parts[::2])):
        return _compiled(source)
    values = [text[1:-1] if text[0] in "'\"" else int(text) for text in parts[1::2]]
    # As `compile` would have it, equal values in one line are one object.
    values = list(map(dict(zip(values, values, strict=True)).__getitem__, values))
    return template.replace(co_consts=_filled(template.co_consts, values))


@lru_cache(maxsize=2_000)
def _template(*between: str) -> CodeType | None:
    """The code of a line that has `0j`, `1j` and so on between these texts, if it is plain."""
    if _NOT_PLAIN.search("_".join(between)):
        return None
    with suppress(SyntaxError):
        return _compiled(between[0] + "".join(f"{n}j{text}" for n, text in enumerate(between[1:])))
    return None


def _filled(constants: tuple[Any, ...], values: Sequence[object]) -> tuple[Any, ...]:
    filled = list(constants)
    for at, constant in enumerate(constants):
        if type(constant) is complex:
            filled[at] = values[int(constant.imag)]
        elif type(constant) is tuple:
            filled[at] = _filled(constant, values)
    return tuple(filled)


def _compiled(source: str) -> CodeType:
    if "." not in source:  # then no tree is needed, which is half of the work
        with suppress(SyntaxError):
            mode = "exec" if _ASSIGNMENT.match(source) else "eval"
            return compile(source, "<step>", mode, dont_inherit=True)
    tree: ast.Expression | ast.Module
    match tree := ast.parse(source):
        case ast.Module([ast.Expr(value)]):
            tree = ast.Expression(value)
    mode = "eval" if isinstance(tree, ast.Expression) else "exec"
    _through_hooks(tree)
    code: CodeType = compile(tree, "<step>", mode, dont_inherit=True)
    return code


def _through_hooks(node: Any, hook: str = READ) -> Any:
    """The node, changed in place; or for an attribute that is read, the call of its hook."""
    fields = vars(node)
    for field in node._fields:
        if type(value := fields.get(field)) is list:
            value[:] = [_through_hooks(each) if type(each) in _BRANCHES else each for each in value]
        elif type(value) in _BRANCHES:
            fields[field] = _through_hooks(value, CALL if field == "func" else READ)
    if type(node) is not ast.Attribute or type(node.ctx) is not ast.Load or node.attr[0] == "_":
        return node
    at: Any = {"lineno": node.lineno, "col_offset": node.col_offset}
    name = ast.Constant(node.attr, **at)
    return ast.Call(ast.Name(hook, node.ctx, **at), [node.value, name], [], **at)


def as_operand(expression: str) -> str:
    """An expression in a form that `.name` or `[0]` can follow.

    >>> as_operand("f(a + b)"), as_operand("a + b")
    ('f(a + b)', '(a + b)')
    """
    tight = ast.Name | ast.Call | ast.Attribute | ast.Subscript | ast.List | ast.ListComp
    node = ast.parse(expression, mode="eval").body
    return expression if isinstance(node, tight) else f"({expression})"
