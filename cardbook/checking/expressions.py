"""Compiling the lines of Python that a step tries on an answer.

Each `thing.name` goes through a hook, so that a method written for a property, or a property for
a method, is noticed in any expression and costs one step, not every step that reads it.
"""

import ast
from functools import lru_cache
from types import CodeType

READ, CALL = "__read__", "__method__"


class _ThroughHooks(ast.NodeTransformer):
    def visit_Attribute(self, node: ast.Attribute) -> ast.expr:
        return self._hooked(node, READ)

    def visit_Call(self, node: ast.Call) -> ast.expr:
        if not isinstance(method := node.func, ast.Attribute):
            self.generic_visit(node)
            return node
        node.func = ast.Constant(None)
        self.generic_visit(node)
        node.func = self._hooked(method, CALL)
        return node

    def _hooked(self, node: ast.Attribute, hook: str) -> ast.expr:
        node.value = self.visit(node.value)
        if not isinstance(node.ctx, ast.Load) or node.attr.startswith("_"):
            return node
        return ast.Call(ast.Name(hook, ast.Load()), [node.value, ast.Constant(node.attr)], [])


@lru_cache(maxsize=20_000)
def compile_line(source: str) -> CodeType:
    """Code for `eval`: an expression, or failing that, statements."""
    tree: ast.Expression | ast.Module
    try:
        tree, mode = ast.parse(source, mode="eval"), "eval"
    except SyntaxError:
        tree, mode = ast.parse(source), "exec"
    tree = ast.fix_missing_locations(_ThroughHooks().visit(tree))
    code: CodeType = compile(tree, "<step>", mode, dont_inherit=True)
    return code


def as_operand(expression: str) -> str:
    """An expression in a form that `.name` or `[0]` can follow.

    >>> as_operand("f(a + b)"), as_operand("a + b")
    ('f(a + b)', '(a + b)')
    """
    tight = ast.Name | ast.Call | ast.Attribute | ast.Subscript | ast.List | ast.ListComp
    node = ast.parse(expression, mode="eval").body
    return expression if isinstance(node, tight) else f"({expression})"
