"""Compiling the lines of Python that a step tries on an answer.

Each `thing.name` goes through a hook, so that a method written for a property, or a property for
a method, is noticed in any expression and costs one step, not every step that reads it.
"""

import ast
from contextlib import suppress
from functools import lru_cache
from types import CodeType
from typing import Any

READ, CALL = "__read__", "__method__"
_KINDS = (kind for kind in vars(ast).values() if isinstance(kind, type))
_BRANCHES = {kind for kind in _KINDS if getattr(kind, "_fields", ())} - {ast.Name, ast.Constant}


@lru_cache(maxsize=20_000)
def compile_line(source: str) -> CodeType:
    """Code for `eval`: an expression, or failing that, statements."""
    if "." not in source:  # then no tree is needed, which is half of the work
        with suppress(SyntaxError):
            return compile(source, "<step>", "eval", dont_inherit=True)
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
