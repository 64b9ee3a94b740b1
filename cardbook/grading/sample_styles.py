"""One answer, written in many ways, so that the sample class is as varied as a real one."""

import ast
import random
import re
from collections.abc import Callable

_RESULTS = ("result", "answer", "out", "res", "found", "final", "returned", "outcome")
_COMPLAINTS = ("invalid", "bad", "wrong", "illegal", "unexpected", "impossible", "unusable")
_MIRRORED: dict[type, Callable[[], ast.cmpop]] = {
    ast.Lt: ast.Gt,
    ast.Gt: ast.Lt,
    ast.LtE: ast.GtE,
    ast.GtE: ast.LtE,
}
_WORKED_OUT = (ast.BinOp, ast.BoolOp, ast.Call, ast.Compare, ast.JoinedStr, ast.ListComp)
_PROSE = re.compile(r'^ *""".*?"""\n|(?<= )# [^\n]*', re.DOTALL | re.MULTILINE)


def restyled(code: str, rng: random.Random) -> str:
    """Code that does the same, without its comments and in a style of its own."""
    try:
        tree = ast.parse(code)
    except SyntaxError:
        return _PROSE.sub("", code)
    return ast.unparse(ast.fix_missing_locations(_Style(rng).visit(tree)))


class _Style(ast.NodeTransformer):
    """Tosses a coin wherever a thing can be said in two ways."""

    def __init__(self, rng: random.Random) -> None:
        self._rng, self._annotates, self._result = rng, rng.random() < 0.2, rng.choice(_RESULTS)

    def _heads(self) -> bool:
        return self._rng.random() < 0.5

    def visit_ClassDef(self, node: ast.ClassDef | ast.FunctionDef) -> ast.AST:
        if ast.get_docstring(node):
            node.body = node.body[1:] or [ast.Pass()]
        return self.generic_visit(node)

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        node.returns = node.returns if self._annotates else None
        return self.visit_ClassDef(node)

    def visit_arg(self, node: ast.arg) -> ast.AST:
        return node if self._annotates else ast.arg(node.arg)

    def visit_Raise(self, node: ast.Raise) -> ast.AST:
        if isinstance(node.exc, ast.Call):
            complaint = ast.Constant(self._rng.choice(_COMPLAINTS))
            node.exc.args = [complaint] if self._heads() else []
        return node

    def visit_Return(self, node: ast.Return) -> ast.AST | list[ast.stmt]:
        self.generic_visit(node)
        value = node.value
        if isinstance(value, ast.IfExp):
            return ast.If(value.test, [ast.Return(value.body)], [ast.Return(value.orelse)])
        if self._heads() and isinstance(value, _WORKED_OUT):
            named = ast.Assign([ast.Name(self._result, ast.Store())], value)
            return [named, ast.Return(ast.Name(self._result, ast.Load()))]
        return node

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        self.generic_visit(node)
        sides = [node.left, *node.comparators]
        if len(node.ops) > 1:
            if self._heads() or not isinstance(sides[1], ast.Name):
                return node
            steps = zip(sides, node.ops, sides[1:], strict=False)
            return ast.BoolOp(ast.And(), [ast.Compare(a, [op], [b]) for a, op, b in steps])
        left, right = sides
        if self._heads() and (mirror := _MIRRORED.get(type(node.ops[0]))):
            return ast.Compare(right, [mirror()], [left])
        if self._heads() and isinstance(node.ops[0], ast.In | ast.NotIn):
            node.comparators = [ast.List(right.elts) if isinstance(right, ast.Tuple) else right]
        return node

    def visit_JoinedStr(self, node: ast.JoinedStr) -> ast.AST:
        fields = [part for part in node.values if isinstance(part, ast.FormattedValue)]
        if self._heads() or any(field.format_spec for field in fields):
            return node
        text = "".join(
            {ord("r"): "{!r}", ord("s"): "{!s}"}.get(part.conversion, "{}")
            if isinstance(part, ast.FormattedValue)
            else str(ast.literal_eval(part)).replace("{", "{{").replace("}", "}}")
            for part in node.values
        )
        method = ast.Attribute(ast.Constant(text), "format")
        return ast.Call(method, [field.value for field in fields], [])
