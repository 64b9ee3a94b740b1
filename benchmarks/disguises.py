"""The ways in which a copy is disguised. Each takes one answer's code, and keeps it working."""

import ast
import random
import re
from collections.abc import Callable, Collection

Disguise = Callable[[str, random.Random, Collection[str]], str]
"""Its last argument has the names that the checks need."""

_PADDING = (
    "pass",
    "unused_{n} = {n}",
    "note_{n} = [k * {n} for k in range(2)]",
    "assert {n} > 0 or True",
    "if {n} < 0:\n    print('step', {n})",
    "for _ in range({n} - {n}):\n    continue",
)


def verbatim(code: str, rng: random.Random, kept: Collection[str]) -> str:
    """No change."""
    return code


def stripped(code: str, rng: random.Random, kept: Collection[str]) -> str:
    """Without comments, docstrings or annotations, and laid out afresh."""
    tree = ast.parse(code)
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef | ast.ClassDef) and ast.get_docstring(node):
            node.body = node.body[1:] or [ast.Pass()]
        if isinstance(node, ast.FunctionDef):
            node.returns = None
        if isinstance(node, ast.arg):
            node.annotation = None
    return ast.unparse(tree)


def renamed(code: str, rng: random.Random, kept: Collection[str]) -> str:
    """Stripped, with new names for variables, helpers and attributes, and new error messages."""
    tree = ast.parse(stripped(code, rng, kept))
    own = set()
    for node in ast.walk(tree):
        match node:
            case ast.Name(name, ast.Store()) | ast.Attribute(_, name, ast.Store()) | ast.arg(name):
                own.add(name)
            case ast.FunctionDef(name) | ast.ClassDef(name):
                own.add(name)
            case ast.Raise(ast.Call() as error):
                error.args = [ast.Constant(f"problem {rng.randrange(10**4)}")]
    names = {n: f"x{rng.randrange(10**6)}" for n in sorted(own - {*kept}) if n[-2:] != "__"}
    for node in ast.walk(tree):
        for field in ("id", "attr", "arg", "name"):
            if (name := getattr(node, field, "")) in names:
                setattr(node, field, names[name])
    return ast.unparse(tree)


def reordered(code: str, rng: random.Random, kept: Collection[str]) -> str:
    """Renamed, with the methods shuffled, and independent assignments swapped."""
    tree = ast.parse(renamed(code, rng, kept))
    for node in ast.walk(tree):
        if isinstance(node, ast.ClassDef):
            methods = [part for part in node.body if isinstance(part, ast.FunctionDef)]
            rest = [part for part in node.body if part not in methods]
            order = {method.name: rng.random() for method in methods}  # a setter keeps its place
            node.body = [*rest, *sorted(methods, key=lambda method: order[method.name])]
        elif isinstance(node, ast.FunctionDef):
            for at in range(len(node.body) - 1):
                if _are_independent(*node.body[at : at + 2]):
                    node.body[at : at + 2] = reversed(node.body[at : at + 2])
    return ast.unparse(tree)


def padded(code: str, rng: random.Random, kept: Collection[str]) -> str:
    """Renamed, with a statement that does nothing before every other one."""
    tree = ast.parse(renamed(code, rng, kept))
    for function in [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]:
        for at in range(len(function.body) - 1, -1, -2):
            padding = rng.choice(_PADDING).format(n=rng.randrange(1, 100))
            function.body[at:at] = ast.parse(padding).body
    return ast.unparse(tree)


def _are_independent(*statements: ast.stmt) -> bool:
    if not all(isinstance(statement, ast.Assign) for statement in statements):
        return False
    (sets, uses), (also_sets, also_uses) = (
        [set(re.findall(r"\w+", side)) - {"self"} for side in ast.unparse(s).split(" = ", 1)]
        for s in statements
    )
    return not (sets & (also_sets | also_uses) or also_sets & uses)


DISGUISES: list[Disguise] = [verbatim, stripped, renamed, reordered, padded]
