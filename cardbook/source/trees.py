"""Questions about a syntax tree, and small changes to one."""

import ast
from collections.abc import Iterator

Definition = ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef
_TAKE_AND_GIVE = {"pop", "popitem", "popleft", "setdefault"}


def is_text(node: ast.AST) -> bool:
    """Whether a statement is a constant on its own, such as a docstring."""
    return type(node) is ast.Expr and type(node.value) is ast.Constant


def called_name(node: ast.AST) -> str:
    """The `f` of `f(x)`; empty for a call of a method, and for anything but a call."""
    return node.func.id if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) else ""


def without_docstrings(tree: ast.Module) -> ast.Module:
    """Remove the docstrings from a tree, in place."""
    for node in ast.walk(tree):
        if isinstance(node, Definition) and ast.get_docstring(node) is not None:
            node.body = node.body[1:] or [ast.Pass()]
    return tree


def text_of(statement: ast.stmt, code: str) -> str:
    """A top-level statement of some code, with its decorators."""
    decorators = getattr(statement, "decorator_list", None)
    above = code.split("\n")[decorators[0].lineno - 1 : statement.lineno - 1] if decorators else []
    return "\n".join([*above, ast.get_source_segment(code, statement) or ""])


def annotations_in(tree: ast.AST) -> Iterator[tuple[ast.AST, str, ast.expr]]:
    """Each annotation, after the node and the field that hold it."""
    for node in ast.walk(tree):
        for field in ("annotation", "returns"):
            if annotation := getattr(node, field, None):
                yield node, field, annotation


def modules_in(tree: ast.AST) -> Iterator[str]:
    """The modules that this code imports."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module or ""


def changed_in(tree: ast.AST) -> Iterator[str]:
    """The names whose objects this code may change: by a store, or by a call made for its effect.

    >>> sorted(changed_in(ast.parse("a[0].x = 1; b.extend(f(c)); shuffle(d); print(e); g.pop()")))
    ['a', 'b', 'd', 'g']
    """
    for node in ast.walk(tree):
        match node:
            case (
                ast.Subscript(ctx=ast.Store() | ast.Del())
                | ast.Attribute(ctx=ast.Store() | ast.Del())
            ):
                yield from _root(node)
            case ast.Expr(ast.Call(ast.Name("print" | "display" | "help"))):
                pass
            case ast.Expr(ast.Call(function, arguments)):
                for part in [getattr(function, "value", None), *arguments]:
                    yield from _root(part)
            case ast.Assign(value=ast.Call(ast.Attribute(owner, method))) if (
                method in _TAKE_AND_GIVE
            ):
                yield from _root(owner)
            case ast.Global(names):
                yield from names


def _root(node: ast.AST | None) -> list[str]:
    while isinstance(node, ast.Subscript | ast.Attribute):
        node = node.value
    return [node.id] if isinstance(node, ast.Name) else []


def evaluated(node: ast.AST) -> Iterator[str]:
    """The names that a statement looks up as it runs, and not only when it is called."""
    if isinstance(node, ast.Name):
        yield node.id
    later = ("body", "returns") if isinstance(node, ast.FunctionDef | ast.Lambda) else ()
    for name, value in ast.iter_fields(node):
        for child in value if isinstance(value, list) else [value]:
            if isinstance(child, ast.AST) and name not in (*later, "annotation"):
                yield from evaluated(child)
