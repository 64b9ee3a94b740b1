"""Making a failed `assert` show its values, in a test that is already a live function.

pytest does this by rewriting a file as it imports it, and a notebook's cell is never imported.
"""

import __future__

import ast
import linecache
import traceback
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from types import CodeType, FunctionType
from typing import Any

from cardbook.checking.values import show

_SEEN = "@seen"  # a local variable that no test can have a name for


@contextmanager
def keeping_values(functions: Iterable[FunctionType]) -> Iterator[None]:
    """For the block, have each `assert` in these functions keep the values that it compares."""
    saved = {function: function.__code__ for function in functions}
    try:
        for function, code in saved.items():
            function.__code__ = _rewritten(code)
        yield
    finally:
        for function, code in saved.items():
            function.__code__ = code


def claim_of(error: BaseException) -> str:
    """The `assert` that raised this error, with its values filled in, if they were kept."""
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    seen = frames[-1].f_locals.get(_SEEN) if frames and type(error) is AssertionError else None
    if not seen:
        return ""
    claim = ast.parse(seen["claim"], mode="eval")
    for number, (holder, key) in enumerate(_operands(vars(claim), "body")):
        holder[key] = ast.Name(show(seen[number]) if number in seen else "...")
    return f"assert {ast.unparse(claim)}"


def _operands(holder: Any, key: int | str) -> Iterator[tuple[Any, int | str]]:
    """Where the values of a claim are: the container of each, and its key there."""
    match node := holder[key]:
        case ast.Compare(comparators=others):
            yield vars(node), "left"
            yield from ((others, at) for at in range(len(others)))
        case ast.BoolOp(values=values):
            for at in range(len(values)):
                yield from _operands(values, at)
        case ast.UnaryOp(ast.Not()):
            yield from _operands(vars(node), "operand")
        case _:
            yield holder, key


class _Keeper(ast.NodeTransformer):
    """Turns `assert a == b` into `assert seen.setdefault(0, a) == seen.setdefault(1, b)`."""

    def visit_Assert(self, node: ast.Assert) -> list[ast.stmt]:
        claim = ast.Dict([ast.Constant("claim")], [ast.Constant(ast.unparse(node.test))])
        for number, (holder, key) in enumerate(_operands(vars(node), "test")):
            keep = ast.Attribute(ast.Name(_SEEN, ast.Load()), "setdefault", ast.Load())
            holder[key] = ast.Call(keep, [ast.Constant(number), holder[key]], [])
        before, after = (
            ast.copy_location(ast.Assign([ast.Name(_SEEN, ast.Store())], value), node)
            for value in (claim, ast.Constant(None))
        )
        return [before, node, after]


def _rewritten(code: CodeType) -> CodeType:
    """The code itself, unless its text is at hand, has an `assert`, and is still what it runs."""
    text = "".join(linecache.getlines(code.co_filename))
    if "assert " not in text and "assert(" not in text:
        return code
    flags = code.co_flags & __future__.annotations.compiler_flag
    return _versions(text, code.co_filename, flags).get(code, code)


@lru_cache(maxsize=16)
def _versions(text: str, filename: str, flags: int) -> dict[CodeType, CodeType]:
    """For the code of each function in a text, the code that keeps its values."""

    def codes_in(tree: ast.Module) -> dict[tuple[str, int], CodeType]:
        codes: list[CodeType] = [compile(tree, filename, "exec", flags, dont_inherit=True)]
        for code in codes:
            codes += [each for each in code.co_consts if isinstance(each, CodeType)]
        return {(code.co_qualname, code.co_firstlineno): code for code in reversed(codes)}

    versions: dict[CodeType, CodeType] = {}
    with suppress(SyntaxError), warnings.catch_warnings(action="ignore"):
        for statement in ast.parse(text).body:  # one by one, as a notebook compiles them
            with suppress(SyntaxError):
                plain = codes_in(tree := ast.Module([statement], []))
                kept = codes_in(ast.fix_missing_locations(_Keeper().visit(tree)))
                versions |= {code: kept[key] for key, code in plain.items() if key in kept}
    return versions
