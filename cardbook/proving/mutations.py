"""Small changes to a reference answer, each of which its steps ought to catch."""

import ast
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from cardbook.source.trees import without_docstrings

_OPERATORS: dict[type, tuple[type, ...]] = {
    ast.Add: (ast.Sub,),
    ast.Sub: (ast.Add,),
    ast.Mult: (ast.Add,),
    ast.Div: (ast.Mult,),
    ast.FloorDiv: (ast.Mult,),
    ast.Mod: (ast.FloorDiv,),
    ast.Pow: (ast.Mult,),
    ast.LShift: (ast.RShift,),
    ast.RShift: (ast.LShift,),
    ast.BitAnd: (ast.BitOr,),
    ast.BitOr: (ast.BitAnd,),
    ast.BitXor: (ast.BitAnd,),
    ast.And: (ast.Or,),
    ast.Or: (ast.And,),
    ast.Eq: (ast.NotEq,),
    ast.NotEq: (ast.Eq,),
    ast.Lt: (ast.LtE, ast.GtE),
    ast.LtE: (ast.Lt, ast.Gt),
    ast.Gt: (ast.GtE, ast.LtE),
    ast.GtE: (ast.Gt, ast.Lt),
    ast.Is: (ast.IsNot,),
    ast.IsNot: (ast.Is,),
    ast.In: (ast.NotIn,),
    ast.NotIn: (ast.In,),
}
_OPPOSITES = {"min": "max", "max": "min", "any": "all", "all": "any"}
_UNTOUCHED = ("annotation", "returns", "exc", "msg")  # types, and the wording of errors


@dataclass(frozen=True)
class Mutant:
    """A changed answer. `name` is stable while the changed line stays the same."""

    name: str
    code: str


def mutants_of(source: str) -> list[Mutant]:
    """Every mutant of a definition: operators, constants, bounds and dropped statements.

    >>> [mutant.name for mutant in mutants_of("def f(x): return x + 1")][:2]
    ['f: drop `return x + 1`', 'f: `return x + 1` -> `return x - 1`']
    """
    tree = without_docstrings(ast.parse(source))
    original = ast.unparse(tree).splitlines()
    mutants, seen = [], Counter[str]()
    for scope, holder, key, node in _sites(tree, ""):
        for change in _changes(node):
            holder[key] = change
            code = ast.unparse(ast.fix_missing_locations(tree))
            holder[key] = node
            if isinstance(change, ast.Pass):
                name = f"{scope}: drop `{ast.unparse(node).splitlines()[0]}`"
            else:
                pairs = zip(original, code.splitlines(), strict=False)
                old, new = next(pair for pair in pairs if pair[0] != pair[1])
                name = f"{scope}: `{old.strip()}` -> `{new.strip()}`"
            seen[name] += 1
            mutants.append(Mutant(name if seen[name] == 1 else f"{name} #{seen[name]}", code))
    return mutants


def _sites(parent: ast.AST, scope: str) -> Iterator[tuple[str, Any, Any, ast.AST]]:
    """Each node, with the function that it is in, and the container and key that hold it."""
    if isinstance(parent, ast.ClassDef | ast.FunctionDef):
        scope = parent.name
    for field, value in ast.iter_fields(parent):
        if field in _UNTOUCHED:
            continue
        holder: Any = value if isinstance(value, list) else vars(parent)
        for key in range(len(value)) if isinstance(value, list) else [field]:
            if isinstance(node := holder[key], ast.AST):
                yield scope, holder, key, node
                yield from _sites(node, scope)


def _changes(node: ast.AST) -> list[Any]:
    match node:
        case ast.Constant(bool(value)):
            return [ast.Constant(not value)]
        case ast.Constant(int(number) | float(number)):
            return [ast.Constant(number + 1), ast.Constant(number - 1)]
        case ast.Constant(str(text)):
            return [ast.Constant(f"{text[:-1]}{'Y' if text.endswith('X') else 'X'}")]
        case ast.UnaryOp(ast.Not() | ast.USub() | ast.Invert(), operand):
            return [operand]
        case ast.Name(name, ast.Load()) if name in _OPPOSITES:
            return [ast.Name(_OPPOSITES[name], ast.Load())]
        case ast.Pass() | ast.Expr(ast.Constant()):
            return []
        case ast.stmt() if not hasattr(node, "body"):
            return [ast.Pass()]
    return [operator() for operator in _OPERATORS.get(type(node), ())]
