"""What kind of slip it is to have one expression where another belongs."""

import ast
import re
from collections.abc import Iterator

from cardbook.explaining.drafts import Site, tokens

_BOUNDARIES = ({ast.Lt, ast.LtE}, {ast.Gt, ast.GtE})
_IDENTITIES = ({ast.Is, ast.Eq}, {ast.IsNot, ast.NotEq})
_COPIES = ("list", "dict", "tuple")
_TEXT = re.compile(r"""['"]|(str|repr|format)(__)?\(""")


def kinds_of_slip(old: ast.AST, new: ast.AST, site: Site) -> Iterator[str]:
    """The ids of the causes that fit a change of one expression, the best first."""
    ours, theirs = (_dump(*ast.iter_child_nodes(node)) for node in (old, new))
    is_text = isinstance(old, ast.Constant) and isinstance(new, ast.JoinedStr)
    if is_text or (isinstance(old, ast.JoinedStr | ast.FormattedValue) and _makes_text(new)):
        yield (
            "no-f-prefix"
            if isinstance(old, ast.Constant) and "{" in str(old.value)
            else "wrong-format"
        )
    if ast.dump(old) in theirs:
        yield from _more(old, new)
    elif isinstance(new, ast.Call) and ast.dump(getattr(new.func, "value", new)) == ast.dump(old):
        yield "not-asked"
    if ast.dump(new) in ours:
        yield from _less(old, new)
    elif isinstance(old, ast.Call) and ast.dump(getattr(old.func, "value", old)) == ast.dump(new):
        yield "does-too-much"
    if type(old) is type(new) and ours != theirs and sorted(ours) == sorted(theirs):
        yield "argument-order" if isinstance(old, ast.Call) else "wrong-order"
    match old, new:
        case ast.Compare(a, ops, b), ast.Compare(c, others, d) if _dump(a, *b) == _dump(c, *d):
            pair = next(
                {type(x), type(y)}
                for x, y in zip(ops, others, strict=True)
                if type(x) is not type(y)
            )
            if pair in _IDENTITIES:
                yield "is-for-equals" if isinstance(ops[0], ast.Is | ast.IsNot) else "equals-for-is"
            yield "boundary" if pair in _BOUNDARIES else "wrong-relation"
        case ast.UnaryOp(ast.Not(), ast.Name()), ast.Compare(_, _, [ast.Constant(None)]):
            yield from ["not-for-none"] * (ours[1] == theirs[0])
        case ast.BoolOp(), ast.BoolOp() if _only_joined_otherwise(old, new):
            yield "and-or"
        case ast.BoolOp(op, a), ast.BoolOp(other, b) if type(op) is type(other) and len(a) != len(
            b
        ):
            yield from ["condition-lacks"] * (len(a) < len(b))
            yield from ["condition-extra"] * (set(theirs) < set(ours))
        case ast.BoolOp(_, a), ast.BinOp(c, _, d) if _dump(*a) == _dump(c, d):
            yield "wrong-arithmetic"
        case ast.BinOp(_, ast.BitXor()), ast.BinOp(_, ast.Pow()):
            yield "xor-for-power"
        case ast.BinOp(a, _, b), ast.BinOp(c, _, d) if _dump(a, b) == _dump(c, d):
            yield "wrong-arithmetic"
        case _ if (was := number_in(old)) is not None and (now := number_in(new)) is not None:
            yield "off-by-one" if abs(was - now) == 1 else "wrong-constant"
        case ast.Constant(), ast.Call(ast.Name("field")):
            yield "plain-field"
        case ast.Constant(), ast.Constant() | ast.UnaryOp():
            yield "wrong-text" if isinstance(old.value, str) else "wrong-constant"
        case _, ast.Slice() if not isinstance(old, ast.Slice):
            yield "one-for-several"
        case ast.Constant(value), _ if value is not None or not isinstance(site.node, ast.Return):
            is_a_case = old is getattr(site.node, "value", None) and _is_one_of_several(site)
            yield "wrong-case" if is_a_case else "fixed-value" if varies(new) else "wrong-constant"
        case ast.Name(name), ast.Attribute(ast.Name("self"), attr) if attr.endswith(name):
            yield "missing-self-dot" if attr == name else "variable-for-attribute"
        case ast.Name(name), ast.Attribute(ast.Name(holder), attr) if attr == name and holder in (
            "cls",
            site.owner and site.owner.name,
        ):
            yield "variable-for-class"
        case ast.Name(name), ast.Attribute(ast.Attribute(_, attr)) if attr == name:
            yield "whole-for-part"  # it is the same object, reached by another way
        case ast.Name("self"), ast.Call(ast.Name("super")):
            yield "own-for-parents"
        case ast.Call(_, [a]), ast.List([b]) | ast.Set([b]) if _dump(a) == _dump(b):
            yield "taken-apart"
        case ast.Call(a), ast.Subscript(b) if _dump(a) == _dump(b):
            yield "called-for-indexed"
        case ast.Subscript(a), ast.Call(b) if _dump(a) == _dump(b):
            yield "indexed-for-called"
        case ast.List([item]), _ if _dump(item)[0] in ast.dump(new) and not isinstance(
            new, ast.List
        ):
            yield "list-of-one"
        case ast.BinOp(ast.List([ast.Call()]), ast.Mult()), ast.ListComp():
            yield "one-object-repeated"
        case ast.Tuple([_, _]) | ast.List([_, _]), ast.Call(ast.Name("range")):
            yield "ends-for-range"
        case ast.Subscript(), ast.Call(ast.Attribute(_, "get")):
            yield "no-fallback"
        case ast.Call(ast.Attribute(a, x)), ast.Call(ast.Attribute(b, y)) if x != y and _dump(
            a
        ) == _dump(b):
            yield "wrong-function"
        case ast.Name() | ast.Attribute(), ast.Name() | ast.Attribute():
            yield "wrong-name"
        case ast.Call(f, a), ast.Call(g, [ast.Tuple(b)]) if _dump(f, *a) == _dump(g, *b):
            yield "arguments-not-packed"
        case ast.Call(f, a, b), ast.Call(g, c, d) if _dump(f) == _dump(g) and len(a + b) != len(
            c + d
        ):
            given, wanted = set(_dump(*a, *b)), set(_dump(*c, *d))
            yield (
                "missing-argument"
                if given < wanted
                else "extra-argument"
                if given > wanted
                else "wrong-arguments"
            )
        case (ast.Tuple(a) | ast.List(a) | ast.Set(a), ast.Tuple(b) | ast.List(b) | ast.Set(b)):
            is_same = sorted(_dump(*a)) == sorted(_dump(*b))
            yield from ["items-out-of-order"] * (is_same and _dump(*a) != _dump(*b))
            yield "wrong-collection" if is_same else "wrong-items"
        case _ if (loops := _loops_of(old)) != loops[::-1] == _loops_of(new):
            yield "loops-swapped"
        case ast.GeneratorExp() | ast.ListComp() | ast.SetComp(), _ if ours == theirs:
            yield "wrong-collection"
        case ast.Dict(), ast.Dict():
            yield "wrong-items"
        case ast.Slice(), _:
            yield "wrong-slice"
    before, after = ast.unparse(old), ast.unparse(new)
    if before != after and before.replace("()", "") == after.replace("()", ""):
        yield "not-called" if len(before) < len(after) else "needless-call"
    if sorted(tokens(before)) == sorted(tokens(after)) and before.count("()") == after.count("()"):
        yield "wrong-grouping" if _letters(old) == _letters(new) else "steps-in-wrong-order"
    if isinstance(old, ast.expr) and not isinstance(old, ast.Starred):
        is_test = old is getattr(site.node, "test", None) or isinstance(
            old, ast.Compare | ast.BoolOp
        )
        yield "wrong-condition" if is_test else "wrong-value"


def _loops_of(node: ast.AST) -> list[str]:
    """What each `for` of a comprehension goes through."""
    return _dump(*(each.iter for each in getattr(node, "generators", ())))


def _makes_text(node: ast.AST) -> bool:
    """Whether an expression shows that it is text, as a number in place of an f-string does not."""
    return isinstance(node, ast.FormattedValue) or bool(_TEXT.search(ast.unparse(node)))


def _only_joined_otherwise(old: ast.AST, new: ast.AST) -> bool:
    """Whether two conditions differ only in an `and` for an `or`."""
    ours, theirs = (_letters(node) for node in (old, new))
    return ours != theirs and ours.replace(" and ", " or ") == theirs.replace(" and ", " or ")


def varies(node: ast.AST) -> bool:
    """Whether an expression can differ from case to case, as `float("inf")` cannot."""
    if isinstance(node, ast.Name | ast.Attribute):  # a constant's name has a capital
        return not ast.unparse(node).rpartition(".")[2][0].isupper()
    return any(isinstance(each, ast.Name) and each.id != "float" for each in ast.walk(node))


def number_in(node: ast.AST) -> int | None:
    """The value of a whole number that is written out."""
    match node:
        case ast.Constant(int(value)) if not isinstance(value, bool):
            return value
        case ast.UnaryOp(ast.USub(), ast.Constant(int(value))):
            return -value
    return None


def _is_one_of_several(site: Site) -> bool:
    """Whether a statement is one of its function's several that return a constant."""
    returns = [
        each
        for each in site.draft.bodies[site.function]
        if isinstance(each.node, ast.Return) and isinstance(each.node.value, ast.Constant)
    ]
    return site in returns and len(returns) > 1


def _more(old: ast.AST, new: ast.AST) -> Iterator[str]:
    """`new` is `old` with something around it."""
    match new:
        case ast.Call(ast.Name(name) | ast.Attribute(_, name)) if _dump(new.func) == _dump(old):
            yield "class-for-instance" if name[0].isupper() or name == "cls" else "not-called"
        case ast.Call(func, []) if _dump(func) == _dump(old):
            yield "not-called"
        case ast.Call(ast.Name("sorted" | "reversed")):
            yield "not-sorted"
        case ast.Call(ast.Name("max" | "min" as name), [ast.Constant(), _] | [_, ast.Constant()]):
            limit = "below-least" if name == "max" else "above-most"
            yield "fixed-value" if isinstance(old, ast.Constant) else limit
        case ast.Call(ast.Name(name)):
            is_kept = name in _COPIES and isinstance(old, ast.Name | ast.Attribute | ast.Subscript)
            is_kept = is_kept and not isinstance(getattr(old, "slice", None), ast.Slice)
            yield "not-copied" if is_kept else "not-converted"
        case ast.Attribute():
            yield "whole-for-part"
        case ast.Subscript(_, ast.Slice(step=None)) if ast.unparse(new)[-3:] != "[:]":
            yield "items-too-many"
        case ast.BoolOp():
            yield "condition-lacks"
        case ast.IfExp():
            yield "same-in-every-case"
        case ast.Compare(_, _, [ast.Constant(None)]):
            yield "false-for-none"
        case ast.Starred():
            yield "not-unpacked"
        case ast.Tuple([_]):
            yield "not-a-tuple"
        case ast.keyword(str()):
            yield "not-by-name"
    yield from _either_way(new)
    yield "step-left-out"


def _less(old: ast.AST, new: ast.AST) -> Iterator[str]:
    """`new` is a part of `old`."""
    match old:
        case ast.Call(func, []) if _dump(func) == _dump(new):
            yield "needless-call"
        case ast.BoolOp():
            yield "condition-extra"
        case ast.Compare(_, _, [ast.List([]) | ast.Tuple([])]):
            yield "one-empty-only"
        case ast.Starred():
            yield "unpacked"
        case ast.Attribute():
            yield "needless-attribute"
        case ast.List([_]):
            yield "list-of-one"
        case ast.Tuple([_]):
            yield "stray-comma"
        case ast.Subscript(value, index) if _dump(value) == _dump(new):
            yield "wrong-slice" if isinstance(index, ast.Slice) else "needless-index"
    yield from _either_way(old)
    yield "does-too-much"


def _either_way(outer: ast.AST) -> Iterator[str]:
    """What is the same slip, whether it has been left off a value or put on one."""
    match outer:
        case ast.BinOp(_, ast.Add() | ast.Sub(), ast.Constant(1)):
            yield "off-by-one"
        case ast.UnaryOp(op):
            yield "reversed-test" if isinstance(op, ast.Not) else "wrong-sign"


def _dump(*nodes: ast.AST) -> list[str]:
    return [ast.dump(node) for node in nodes]


def _letters(node: ast.AST) -> str:
    return ast.unparse(node).replace("(", "").replace(")", "")
