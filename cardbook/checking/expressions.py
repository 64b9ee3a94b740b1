"""Compiling the lines of Python that a step tries on an answer.

Each `thing.name` goes through a hook, so that a method written for a property, or a property for
a method, is noticed in any expression and costs one step, not every step that reads it.
"""

import ast
from functools import lru_cache
from types import CodeType
from typing import Any

READ, CALL = "__read__", "__method__"


@lru_cache(maxsize=20_000)
def compile_line(source: str) -> CodeType:
    """Code for `eval`: an expression, or failing that, statements."""
    tree: ast.Expression | ast.Module
    match tree := ast.parse(source):
        case ast.Module([ast.Expr(value)]):
            tree = ast.Expression(value)
    mode = "eval" if isinstance(tree, ast.Expression) else "exec"
    if "." in source:
        _through_hooks(tree)
    code: CodeType = compile(tree, "<step>", mode, dont_inherit=True)
    return code


def _through_hooks(node: Any, hook: str = READ) -> Any:
    """The node, changed in place; or for an attribute that is read, the call of its hook."""
    if type(node) is list:
        return [_through_hooks(each) for each in node]
    if not isinstance(node, ast.AST) or type(node) in (ast.Name, ast.Constant):
        return node
    for field in node._fields:
        setattr(
            node, field, _through_hooks(getattr(node, field), CALL if field == "func" else READ)
        )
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
