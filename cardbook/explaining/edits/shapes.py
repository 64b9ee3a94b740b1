"""An expression cut down to one of its parts, or its parts put together in another way."""

import ast
import re
from collections.abc import Iterator

from cardbook.explaining.edits.scopes import ATOM, SIZED, Option, Scope, binding

_TAKE_ONE = ("hash", "list", "tuple", "set", "sum", "sorted", "any", "all")
_TURNED = str.maketrans("<>", "><")


def slices(text: str) -> Iterator[Option]:
    low, high, *step = text.split(":")
    shapes = [(high, low), (low, ""), ("", high), (low or "1", high), (low, high or "-1")]
    for shape in shapes:
        yield ":".join([*shape, *step]), 2.6, ATOM
    yield from ((end, 3.2, ATOM) for end in (low, high) if end)


def parts(scope: Scope, node: ast.expr) -> Iterator[Option]:
    """A part of the expression in place of the whole."""
    parts: list[tuple[ast.expr, float]] = []
    match node:
        case ast.UnaryOp(_, operand):
            parts = [(operand, 1.6)]
        case ast.BinOp(left, _, right):
            parts = [(left, 1.4 if isinstance(right, ast.Constant) else 2.4), (right, 2.6)]
        case ast.IfExp(_, body, orelse):
            parts = [(body, 3), (orelse, 3)]
        case ast.Attribute(value) | ast.Subscript(value) | ast.List([value]) | ast.Tuple([value]):
            parts = [(value, 2.8)]
        case ast.Call(function, args):
            parts = [(each, 2.4) for each in args[:2]] + [(function, 2.8)] * (not args)
            passed_on = re.escape(scope.draft.text(function)) + "[,)]"
            if not args and any(re.search(passed_on, site.text) for site in scope.theirs):
                parts = [(function, 0.4)]
            parts += [(function.value, 2.6)] if isinstance(function, ast.Attribute) else []
        case ast.BoolOp(op, values):
            for dropped in values:
                rest = [scope.operand(v, binding(node) + 1) for v in values if v is not dropped]
                yield f" {type(op).__name__.lower()} ".join(rest), 2.2, binding(node)
    for part, cost in parts:
        yield scope.draft.text(part), cost, binding(part)


def reshaped(scope: Scope, node: ast.expr) -> Iterator[Option]:
    """The same parts, put together in the way that was probably meant."""
    text = scope.draft.text(node)
    match node:
        case ast.ListComp(ast.Call(ast.Attribute(items, "append"), [item]) as call):
            longer = f"{scope.draft.text(items)} + [{scope.draft.text(item)}]"
            yield text.replace(scope.draft.text(call), longer, 1), 0.4, ATOM
        case ast.BoolOp(op, [ast.Compare(left, [_], [right]) as first, *rest]) if not any(
            isinstance(each, ast.Compare) for each in rest
        ):
            start = scope.draft.source[scope.draft.span(first)[0] : scope.draft.span(right)[0]]
            tests = [start + scope.operand(each, 7) for each in [right, *rest]]
            for word in ("or", "and"):
                yield f" {word} ".join(tests), 1.2 + (word != type(op).__name__.lower()), 3
        case ast.Call(ast.Name(a), [*_, ast.Call(ast.Name(b)) as call]) if {a, b} == {"min", "max"}:
            at = scope.draft.span(call)[0] - scope.draft.span(node)[0]
            yield b + text[3:at] + a + text[at + 3 :], 1.2, ATOM
        case ast.Call(ast.Attribute(_, "sort") | ast.Name("sorted"), [*_, ast.Lambda() as order]):
            yield text.replace(scope.draft.text(order), f"key={scope.draft.text(order)}"), 0.2, ATOM
        case ast.Call(ast.Name("list" | "set" as kind), [item]) if (
            type(scope.value_of(item)) is str
        ):
            yield ("[%s]" if kind == "list" else "{%s}") % scope.draft.text(item), 0.8, ATOM
        case ast.Call(ast.Name("sum"), [ast.Name(name)]):
            yield f"max({name}, default=0)", 2.4, ATOM
        case ast.Call(ast.Name(name), [_, _, *_], []) if name in _TAKE_ONE:
            yield f"{name}({text.removeprefix(name)})", 0.8, ATOM
        case ast.Call(ast.Attribute(_, "append" | "add") as method, [_, _, *_], []):
            called = scope.draft.text(method)
            yield f"{called}({text.removeprefix(called)})", 0.4, ATOM
        case ast.BinOp(
            ast.List([ast.Call() | ast.List() | ast.BinOp() as item]), ast.Mult(), count
        ):
            yield f"[{scope.draft.text(item)} for _ in range({scope.draft.text(count)})]", 1.6, ATOM
        case ast.Call(ast.Attribute(_, "fromkeys"), [keys, ast.List() | ast.Dict() as value]):
            yield f"{{key: {scope.draft.text(value)} for key in {scope.draft.text(keys)}}}", 1, ATOM
        case ast.Call(function, [ast.BinOp(left, _, right) as inner]):
            head = scope.draft.source[scope.draft.span(inner)[0] : scope.draft.span(right)[0]]
            called = f"{scope.draft.text(function)}({scope.draft.text(right)})"
            yield head + called, 2 if isinstance(left, ast.Constant) else 3, binding(inner)
            tail = scope.draft.source[scope.draft.span(left)[1] : scope.draft.span(inner)[1]]
            yield f"{scope.draft.text(function)}({scope.draft.text(left)}){tail}", 3, binding(inner)
        case ast.BinOp(left, ast.Mult(), ast.Constant(2)):
            yield f"{scope.operand(left, 15)} ** 2", 2, 14
        case ast.Call(ast.Name("str" | "repr" | "len" | "iter" as name), [inner]) if (
            scope.draft.text(inner) in ("super()", scope.me)
        ):
            yield f"super().__{name}__()", 0.4 if scope.name == f"__{name}__" else 1.4, ATOM
        case ast.Compare(left, [ast.In() | ast.NotIn()], [ast.Tuple(ends) | ast.List(ends)]) if [
            type(getattr(each, "value", None)) for each in ends
        ] == [int, int]:
            low, high = (ast.literal_eval(each) for each in ends)
            head = text[: text.rindex(" in ")]
            yield f"{head} in range({low}, {high + 1})", 1, 6
        case ast.Call(ast.Name(outer), [ast.Call(ast.Name(name), [argument])]):
            yield f"{name}({outer}({scope.draft.text(argument)}))", 2.6, ATOM
        case ast.Call(ast.Attribute(value, "sort" | "reverse" as name)):
            sorts = text[text.rindex(f".{name}(") + len(name) + 2 : -1]
            arguments = ", ".join(filter(None, [scope.draft.text(value), sorts]))
            new = f"sorted({arguments})" if name == "sort" else f"{arguments}[::-1]"
            yield new, 1.2, ATOM
        case ast.Call(ast.Attribute(value, "pop"), [] | [_] as places):  # a look, and no more
            place = scope.draft.text(places[0]) if places else "-1"
            yield f"{scope.operand(value, ATOM)}[{place}]", 2.4, ATOM
        case ast.Call(function, [argument]) if isinstance(scope.value_of(function), SIZED):
            yield f"{scope.draft.text(function)}[{scope.draft.text(argument)}]", 1, ATOM
        case ast.Subscript(value, index) if not isinstance(index, ast.Slice):
            base, key = scope.operand(value, ATOM), scope.draft.text(index)
            if isinstance(held := scope.value_of(value), dict | None):
                yield from ((f"{base}.get({key}{rest})", 3, ATOM) for rest in ("", ", 0"))
            if isinstance(held, str | None):
                yield from (
                    (f"{base}[{cut}]", 3.2, ATOM) for cut in (":-1", "1:", f":{key}", f"{key}:")
                )
            if isinstance(value, ast.Attribute) and scope.value_of(value) is None:
                yield f"{base}({key})", 2, ATOM
        case ast.Compare(left, [_], [right]) if not isinstance(right, ast.Constant):
            sign = scope.draft.source[scope.draft.span(left)[1] : scope.draft.span(right)[0]]
            a, b = scope.operand(left, ATOM), scope.operand(right, ATOM)
            for key in scope.keys if isinstance(left, ast.Name | ast.Subscript) else ():
                yield f"{a}{key}{sign}{b}{key}", 2, 6
                if "<" in sign or ">" in sign:
                    yield f"{a}{key}{sign.translate(_TURNED)}{b}{key}", 2.6, 6
        case ast.Tuple([_, ast.Compare(), _]) if mark := re.search(r" *[=!<>]=? *", text):
            yield f"({text[: mark.start()]}){mark[0]}({text[mark.end() :]})", 1, 6  # a, b == c, d
        case ast.GeneratorExp() | ast.ListComp() | ast.SetComp() | ast.List() | ast.Tuple():
            inside = text[1:-1] if text[0] in "([{" else text
            # A generator that is added to the list that it reads would never end.
            pairs = ("[]", "{}") if hasattr(node, "generators") else ("[]", "()", "{}")
            yield from ((pair[0] + inside + pair[1], 3, ATOM) for pair in pairs)
    (left_edge, right_edge), source = scope.draft.span(node), scope.draft.source
    if source.endswith(("+ (", "= ("), 0, left_edge) and source[right_edge] == ")":
        yield f"({text},)", 0.8, ATOM  # parentheses alone make no tuple
    if isinstance(node, ast.BinOp | ast.BoolOp | ast.IfExp | ast.UnaryOp | ast.Compare):
        yield from _regrouped(scope, node)


def _regrouped(scope: Scope, node: ast.expr) -> Iterator[Option]:
    """Parentheses around other operands than those that the operators bind."""
    (start, end), source = scope.draft.span(node), scope.draft.source
    operands = sorted(_operands(node), key=scope.draft.span)
    if len(operands) < 2:
        return
    for a, b in map(scope.draft.span, operands):
        if source[a - 1 : a] + source[b : b + 1] == "()" and start < a:
            yield source[start : a - 1] + source[a:b] + source[b + 1 : end], 2.8, 2
    for own, other, is_left in (
        (operands[0], operands[1], True),
        (operands[-1], operands[-2], False),
    ):
        # `(a or b) < 1` could only happen to serve.
        is_compared = isinstance(node, ast.BoolOp) and isinstance(own, ast.Compare)
        if not is_compared and (inner := sorted(_operands(own), key=scope.draft.span)):
            pair = (inner[-1], other) if is_left else (other, inner[0])
            a, b = scope.draft.span(pair[0])[0], scope.draft.span(pair[1])[1]
            yield f"{source[start:a]}({source[a:b]}){source[b:end]}", 2.2, 2
    if isinstance(node, ast.BinOp) and isinstance(call := node.left, ast.Call) and call.args:
        tail = source[scope.draft.span(call)[1] : end]  # f(a) * b, for f(a * b)
        for argument in call.args:
            a, b = scope.draft.span(argument)
            yield source[start:b] + tail + source[b : scope.draft.span(call)[1]], 2.8, ATOM


def _operands(node: ast.expr) -> list[ast.expr]:
    if binding(node) == ATOM or isinstance(node, ast.Tuple):
        return []
    return [child for child in ast.iter_child_nodes(node) if isinstance(child, ast.expr)]
