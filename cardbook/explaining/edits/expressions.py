"""Edits of one expression: an operator, a constant, a name, an argument, a missing step."""

import ast
import difflib
import re
from collections.abc import Iterator
from itertools import combinations
from typing import Any

from cardbook.explaining.drafts import Edit, Site, Slot
from cardbook.explaining.edits.scopes import ATOM, Scope, binding

# New text for an expression, its cost, and how tightly it holds together.
_Option = tuple[str, float, int]

# Each operator's likeliest replacement comes first. None leads to ** or <<, which could take hours.
OPERATORS = {
    "<": "<= > >= == !=", "<=": "< >= > ==", ">": ">= < <= == !=", ">=": "> <= < ==",
    "==": "!= is >= <= in < >", "!=": "== is_not < >", "is": "== is_not", "is not": "!= is",
    "in": "not_in ==", "not in": "in !=", "and": "or &", "or": "and |",
    "+": "- * |", "-": "+", "*": "+ / //", "/": "// * %", "//": "/ % *", "%": "// &", "**": "*",
    "&": "| and %", "|": "& + or", "^": "| &", "<<": ">>", ">>": "&",
}  # fmt: skip
_OPERATOR = re.compile(r"is\s+not|not\s+in|\w+|[-+*/<>=!&|^%]+")
_MIXED_UP = [
    "min max", "any all", "sum len max", "sorted reversed list", "list tuple set iter",
    "str repr", "int float round", "append extend add", "pop remove index", "keys values items",
    "strip lstrip rstrip", "upper lower", "rjust ljust", "randint randrange", "sort reverse",
    "floor ceil", "combinations permutations", "sample choices", "index count find", "iter next",
    "ValueError TypeError", "ValueError IndexError KeyError RuntimeError StopIteration",
    "NotImplemented NotImplementedError", "isinstance issubclass", "__str__ __repr__",
]  # fmt: skip
_WRAPS = {"list": 2.6, "len": 3.2, "str": 3.6, "tuple": 3.6, "sorted": 3.8, "set": 4, "int": 4}
_WRAPS |= {"iter": 4, "abs": 4.4, "reversed": 4.4, "dict": 4.4, "bool": 4.6, "sum": 4.6}
_TURNED = str.maketrans("<>", "><")
_SIZED = (list, tuple, str, dict, set)
_LONGEST_DISPLAY = 14


def expression_edits(scope: Scope, site: Site) -> Iterator[Edit]:
    """Every edit of the expressions in one statement."""
    for slot in site.slots:
        yield from _operators(scope, slot.node)
        yield from _lists(scope, slot.node)
        if isinstance(slot.node, ast.JoinedStr | ast.Constant):
            yield from _formats(scope, slot.node)
        text = scope.draft.text(slot.node)
        runs = _repeats(scope, site, slot, text)
        for new, cost, holds in _options(scope, slot, text):
            if new != text:
                yield (edit := scope.replaced(slot, new, cost, holds))
                for twins in runs if cost < 3.5 else ():
                    others = [scope.replaced(twin, new, cost, holds) for twin in twins]
                    yield together(scope, [edit, *others], cost + 0.3)


def _repeats(scope: Scope, site: Site, slot: Slot, text: str) -> list[list[Slot]]:
    """Later copies of an expression, likely to share its slip: here, and in the next statement."""

    def copies(each: Site) -> list[Slot]:
        alike = [s for s in each.slots if type(s.node) is type(slot.node) and s is not slot]
        return [s for s in alike if scope.draft.text(s.node) == text]

    here = copies(site)
    if any(scope.draft.span(s.node) < scope.draft.span(slot.node) for s in here):
        return []
    later = [each for each in scope.sites if each.line > site.line]
    is_unknown = isinstance(slot.node, ast.Name) and scope.unknown(text)
    nearby = later if is_unknown else [each for each in later[:1] if each.block is site.block]
    there = [twin for each in nearby for twin in copies(each)]
    return [here] * bool(here) + [here + there] * bool(there)


def together(scope: Scope, edits: list[Edit], cost: float) -> Edit:
    """Edits that do not overlap, as one."""
    first, *rest = sorted(edits)
    text, end = first.text, first.end
    for edit in rest:
        text, end = text + scope.draft.source[end : edit.start] + edit.text, edit.end
    return Edit(first.start, end, text, cost)


def _operators(scope: Scope, node: ast.expr) -> Iterator[Edit]:
    match node:
        case ast.Compare(left, _, rest):
            operands = [left, *rest]
        case ast.BinOp(left, _, right):
            operands = [left, right]
        case ast.BoolOp(_, values):
            operands = values
        case _:
            return
    for before, after in zip(operands, operands[1:], strict=False):
        gap = scope.draft.span(before)[1], scope.draft.span(after)[0]
        if found := _OPERATOR.search(scope.draft.source, *gap):
            for rank, new in enumerate(OPERATORS.get(found[0], "").split()):
                new = new.replace("_", " ")
                spaced = f" {new} " if new[0].isalpha() and gap == found.span() else new
                yield Edit(*found.span(), spaced, 1 + 0.7 * rank)


def _lists(scope: Scope, node: ast.expr) -> Iterator[Edit]:
    """Arguments and items: two change places, one goes, or one is added."""
    items: list[Any] = getattr(node, "elts", [])
    if isinstance(node, ast.Call):
        items = sorted([*node.args, *node.keywords], key=scope.draft.span)
    elif isinstance(node, ast.Dict):
        items = node.values
    elif isinstance(node, ast.BinOp | ast.Compare):
        items = [node.left, node.right if isinstance(node, ast.BinOp) else node.comparators[0]]
    elif isinstance(node, ast.IfExp):
        items = [node.body, node.orelse]
    spans = [scope.draft.span(item) for item in items[:_LONGEST_DISPLAY]]
    source = scope.draft.source
    for (a, b), (c, d) in combinations(spans, 2):
        if len(spans) <= 4 or not source[b:c].strip(", \n"):
            yield Edit(a, d, source[c:d] + source[b:c] + source[a:b], 1.6 + len(spans) / 5)
    if not isinstance(node, ast.Call | ast.Tuple | ast.List | ast.Set):
        return
    for at, (start, end) in enumerate(spans):
        if len(spans) > 1:
            start, end = (spans[at - 1][1], end) if at else (start, spans[1][0])
        yield Edit(start, end, "", 2.4 if isinstance(items[at], ast.keyword) else 3)
    if isinstance(node, ast.Call) and not any(isinstance(a, ast.GeneratorExp) for a in node.args):
        yield from _arguments_added(scope, node, spans)


def _arguments_added(scope: Scope, call: ast.Call, spans: list[tuple[int, int]]) -> Iterator[Edit]:
    called = getattr(call.func, "attr", getattr(call.func, "id", ""))
    extras = {f"{name}={name}": 3.2 for name in scope.parameters if name != scope.me}
    extras |= dict.fromkeys(scope.names[:8], 3.8) | {"0": 3.6, "None": 4.5}
    if called in ("sorted", "sort"):
        extras = {"reverse=True": 1.6}
    if called in ("sorted", "sort", "min", "max"):
        extras |= {f"key=lambda item: item{key}": 2 for key in scope.keys}
        extras |= {f"key=lambda item: item{key}, reverse=True": 2.6 for key in scope.keys}
    elif called in ("len", "str", "list", "isinstance", "super", "append"):
        return
    for site in scope.theirs:
        for other, _, _ in site.slots:
            if isinstance(other, ast.Call) and ast.unparse(other.func).endswith(called):
                given = [site.draft.text(each) for each in [*other.args, *other.keywords]]
                extras |= {text: 2 for text in given if not scope.unknown(text)}
    end = spans[-1][1] if spans else scope.draft.span(call)[1] - 1
    for text, cost in extras.items():
        yield Edit(end, end, f", {text}" if spans else text, cost)
        if spans and "=" not in text:
            yield Edit(spans[0][0], spans[0][0], f"{text}, ", cost + 0.6)


def _formats(scope: Scope, node: ast.JoinedStr | ast.Constant) -> Iterator[Edit]:
    """The `f`, the conversions and widths, and the single characters of a string."""
    if isinstance(node, ast.Constant) and not isinstance(node.value, str):
        return
    (start, end), text = scope.draft.span(node), scope.draft.text(node)
    if isinstance(node, ast.Constant) and "{" in text:
        yield Edit(start, start, "f", 1)
    theirs = "".join(site.text for site in scope.theirs)
    endings = dict.fromkeys([*re.findall(r"\{[^{}!:]+([!:][^{}]*)\}", theirs), "", "!r"])
    for field in re.finditer(r"\{[^{}!:]*([^{}]*)\}", text):
        for ending in endings:
            yield Edit(start + field.start(1), start + field.end(1), ending, 2)
        for edge in field.span():
            yield Edit(start + edge, start + edge, " ", 3.6)
    fields = {at for found in re.finditer(r"\{.*?\}", text) for at in range(*found.span())}
    for at, character in enumerate(text[:60]):
        if at not in fields and not character.isalnum() and character not in "'\"\\":
            yield Edit(start + at, start + at + 1, "", 3)
    yield Edit(end - 1, end - 1, " ", 3.6)


def _options(scope: Scope, slot: Slot, text: str) -> Iterator[_Option]:
    node = slot.node
    if isinstance(node, ast.Constant):
        yield from _constants(scope, node.value)
    elif isinstance(node, ast.Name):
        yield from _names(scope, slot, node.id)
    elif isinstance(node, ast.Attribute):
        yield from _attributes(scope, slot, node)
    if isinstance(node, ast.Slice):
        yield from _slices(text)
    elif isinstance(node, ast.Starred):
        yield text[1:], 1.8, ATOM
    elif not isinstance(getattr(node, "ctx", None), ast.Store | ast.Del) and slot.field != "func":
        yield from _parts(scope, node)
        yield from _reshaped(scope, node)
        if not isinstance(slot.parent, ast.Expr):
            yield from _wrapped(scope, slot)
            yield from _tests(scope, slot)


def _constants(scope: Scope, value: object) -> Iterator[_Option]:
    if isinstance(value, bool) or value is None:
        others = [(str(not value), 1.2 if value is not None else 3), ("NotImplemented", 3)]
        yield from ((new, cost, ATOM) for new, cost in [*others, ("None", 3), ("False", 3)])
        yield from ((new, 2.6 + (value is not None), ATOM) for new in ("0", "[]"))
    elif isinstance(value, int | float):
        near = {value + 1: 1.3, value - 1: 1.3, -value: 2.6, 0: 2.4, value + 2: 3.6, value - 2: 3.6}
        known = {other: 2.6 for other in scope.constants if not isinstance(other, str)}
        yield from (
            (repr(new), cost, 13 if new < 0 else ATOM) for new, cost in (known | near).items()
        )
    elif isinstance(value, str):
        texts = [other for other in scope.constants if isinstance(other, str)]
        for new in [*texts, value.lower(), value.upper(), value.strip(), " ", ""]:
            yield (
                ('"' + new + '"' if new.isprintable() and '"' not in new else repr(new)),
                2.4,
                ATOM,
            )
        if value.isdecimal():
            yield value, 2.4, ATOM
    for name in scope.names[:8]:
        yield name, 4, ATOM


def _names(scope: Scope, slot: Slot, name: str) -> Iterator[_Option]:
    value, mine = scope.value_of(slot.node), scope.seen.get(scope.me or "")
    is_local = name in scope.names
    for other in scope.names if slot.field != "func" or is_local else ():
        alike = value is None or type(scope.seen.get(other, value)) is type(value)
        yield (
            other,
            (2 if alike else 3.8) + (0 if is_local else 1 if value is not None else -0.5),
            ATOM,
        )
    for group in map(str.split, _MIXED_UP):
        for other in group if name in group else ():
            yield from [(other, 2, ATOM)] * (not scope.unknown(other))
    if not is_local and isinstance(slot.parent, ast.Attribute):  # `random.choice` for `rng.choice`
        wanted = slot.parent.attr
        yield from ((n, 1.4, ATOM) for n, held in scope.seen.items() if hasattr(type(held), wanted))
    if scope.me and name != scope.me:
        for attribute in (name, f"_{name}"):
            if attribute in scope.attributes or attribute in dir(mine):
                yield f"{scope.me}.{attribute}", 1.8 if is_local else 0.6, ATOM
        if scope.site and scope.site.owner and name == scope.site.owner.name:
            yield scope.me, 1.6, ATOM
            yield scope.me if scope.me == "cls" else f"type({scope.me})", 2, ATOM
        for attribute, held in getattr(mine, "__dict__", {}).items():
            if type(held) is type(value):
                yield f"{scope.me}.{attribute}", 3, ATOM
        if name == "random":
            yield from ((f"{scope.me}.{a}", 3, ATOM) for a in getattr(mine, "__dict__", ()))
    if scope.unknown(name):
        known = [*scope.names, *scope.namespace, "True", "False", "None", "len", "range"]
        yield from ((new, 0.6, ATOM) for new in difflib.get_close_matches(name, known))
    elif not is_local:
        words = dict.fromkeys(w for site in [*scope.theirs, *scope.sites] for w in site.words)
        kin = [w for w in words if w in scope.namespace and type(scope.namespace[w]) is type(value)]
        yield from ((other, 2.4, ATOM) for other in kin)


def _attributes(scope: Scope, slot: Slot, node: ast.Attribute) -> Iterator[_Option]:
    owner, base = scope.value_of(node.value), scope.operand(node.value, ATOM)
    has = _members(owner)
    others = dict.fromkeys(has, 2.4) if has else dict.fromkeys(scope.attributes[:20], 3.4)
    for name in difflib.get_close_matches(node.attr, has or scope.attributes, 4, 0.5):
        others[name] = 1.8
    if owner is not None and node.attr not in dir(owner):
        others |= dict.fromkeys(difflib.get_close_matches(node.attr, dir(owner)), 0.4)
    for group in map(str.split, _MIXED_UP):
        others |= dict.fromkeys(group if node.attr in group else (), 1.8)
    for name, cost in others.items():
        if owner is None or name in dir(owner):
            yield f"{base}.{name}", cost + 0.8 * (name not in scope.attributes), ATOM
    if not scope.unknown(bare := node.attr.lstrip("_")):
        yield bare, 2.4, ATOM
    if slot.field == "func" and base in (scope.me, "super()"):
        yield f"{'super()' if base == scope.me else scope.me}.{node.attr}", 2.4, ATOM
    elif slot.field != "func":
        yield from ((name, 3.6, ATOM) for name in scope.names[:8] if name != base)


def _members(value: object) -> list[str]:
    """The attributes of an object, or of a class, that is not one of Python's own."""
    cls = value if isinstance(value, type) else type(value)
    classes = [c for c in cls.__mro__ if c.__module__ not in ("builtins", "random", "decimal")]
    names = [*getattr(value, "__dict__", ()), *(n for c in classes for n in vars(c))]
    return [n for n in dict.fromkeys(names) if not n.startswith("__")][:24] if classes else []


def _slices(text: str) -> Iterator[_Option]:
    low, high, *step = text.split(":")
    shapes = [(high, low), (low, ""), ("", high), (low or "1", high), (low, high or "-1")]
    for shape in shapes:
        yield ":".join([*shape, *step]), 2.6, ATOM
    yield from ((end, 3.2, ATOM) for end in (low, high) if end)


def _parts(scope: Scope, node: ast.expr) -> Iterator[_Option]:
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
            parts += [(function.value, 2.6)] if isinstance(function, ast.Attribute) else []
        case ast.BoolOp(op, values):
            for dropped in values:
                rest = [scope.operand(v, binding(node) + 1) for v in values if v is not dropped]
                yield f" {type(op).__name__.lower()} ".join(rest), 2.2, binding(node)
    for part, cost in parts:
        yield scope.draft.text(part), cost, binding(part)


def _reshaped(scope: Scope, node: ast.expr) -> Iterator[_Option]:
    """The same parts, put together in the way that was probably meant."""
    text = scope.draft.text(node)
    match node:
        case ast.BoolOp(op, [ast.Compare(left, [_], [right]) as first, *rest]) if not any(
            isinstance(each, ast.Compare) for each in rest
        ):
            start = scope.draft.source[scope.draft.span(first)[0] : scope.draft.span(right)[0]]
            tests = [start + scope.operand(each, 7) for each in [right, *rest]]
            for word in ("or", "and"):
                yield f" {word} ".join(tests), 1.2 + (word != type(op).__name__.lower()), 3
        case ast.Call(function, [ast.BinOp(left, _, right) as inner]):
            tail = scope.draft.source[scope.draft.span(left)[1] : scope.draft.span(inner)[1]]
            yield f"{scope.draft.text(function)}({scope.draft.text(left)}){tail}", 3, binding(inner)
        case ast.BinOp(left, ast.Mult(), ast.Constant(2)):
            yield f"{scope.operand(left, 15)} ** 2", 2, 14
        case ast.Call(ast.Name(outer), [ast.Call(ast.Name(name), [argument])]):
            yield f"{name}({outer}({scope.draft.text(argument)}))", 2.6, ATOM
        case ast.Call(ast.Attribute(value, "sort" | "reverse" as name)):
            sorts = text[text.rindex(f".{name}(") + len(name) + 2 : -1]
            arguments = ", ".join(filter(None, [scope.draft.text(value), sorts]))
            new = f"sorted({arguments})" if name == "sort" else f"{arguments}[::-1]"
            yield new, 1.2, ATOM
        case ast.Call(function, [argument]) if isinstance(scope.value_of(function), _SIZED):
            yield f"{scope.draft.text(function)}[{scope.draft.text(argument)}]", 1, ATOM
        case ast.Subscript(value, index) if not isinstance(index, ast.Slice):
            base, key = scope.operand(value, ATOM), scope.draft.text(index)
            yield from ((f"{base}.get({key}{rest})", 3.4, ATOM) for rest in ("", ", 0"))
            if isinstance(value, ast.Attribute) and scope.value_of(value) is None:
                yield f"{base}({key})", 2, ATOM
        case ast.Compare(left, [_], [right]) if not isinstance(right, ast.Constant):
            sign = scope.draft.source[scope.draft.span(left)[1] : scope.draft.span(right)[0]]
            a, b = scope.operand(left, ATOM), scope.operand(right, ATOM)
            for key in scope.keys if isinstance(left, ast.Name | ast.Subscript) else ():
                yield f"{a}{key}{sign}{b}{key}", 2, 6
                if "<" in sign or ">" in sign:
                    yield f"{a}{key}{sign.translate(_TURNED)}{b}{key}", 2.6, 6
        case ast.GeneratorExp() | ast.ListComp() | ast.SetComp() | ast.List() | ast.Tuple():
            inside = text[1:-1] if text[0] in "([{" else text
            yield from ((f"{a}{inside}{b}", 3, ATOM) for a, b in ("[]", "()", "{}"))
    if isinstance(node, ast.BinOp | ast.BoolOp | ast.IfExp | ast.UnaryOp | ast.Compare):
        yield from _regrouped(scope, node)


def _regrouped(scope: Scope, node: ast.expr) -> Iterator[_Option]:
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
        if inner := sorted(_operands(own), key=scope.draft.span):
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


def _wrapped(scope: Scope, slot: Slot) -> Iterator[_Option]:
    """The expression with one more step: a conversion, a call, an attribute, plus or minus one."""
    node, parent, field = slot
    if isinstance(node, ast.Constant | ast.Compare | ast.BoolOp | ast.Lambda | ast.JoinedStr):
        return
    value, text, tight = scope.value_of(node), scope.draft.text(node), scope.operand(node, ATOM)
    if isinstance(value, type) or text == "super()":
        yield f"{text}()", 2.6, ATOM
        return
    is_base = field == "value" and isinstance(parent, ast.Attribute)
    is_number = isinstance(value, int | float)
    if isinstance(node, ast.Attribute) or callable(value) or text == "super":
        method = getattr(type(scope.value_of(getattr(node, "value", node))), text.split(".")[-1], 0)
        yield f"{text}()", 0.8 if callable(method) or callable(value) else 2.8, ATOM
    for name in _members(value) if value is not None else scope.attributes[:8]:
        call = "()" if callable(getattr(type(value), name, None)) else ""
        cost = 2.4 if value is not None else 4.4
        yield f"{tight}.{name}{call}", cost + is_base + (name not in scope.attributes), ATOM
    if is_base:
        return
    if value is None or is_number:
        counts = is_number or text.startswith("len(") or isinstance(parent, ast.Slice)
        counts = counts or getattr(getattr(parent, "func", None), "id", "") == "range"
        for sign in "+-":
            yield f"{scope.operand(node, 11)} {sign} 1", 1.9 if counts else 3.2, 11
        yield f"-{scope.operand(node, 13)}", 3.6, 13
    handed_on = isinstance(parent, ast.Assign | ast.Return) or field == "iter"
    for name, cost in _WRAPS.items():
        if not is_number or name in ("str", "int", "abs"):
            yield f"{name}({text})", cost + (value is None) * 0.6 - 0.8 * handed_on, ATOM
    for name in scope.conversions:
        yield f"{name}({text})", 2.8 - 0.8 * handed_on, ATOM
    if field == "iter":
        for new in (f"range({text})", f"range(len({text}))", f"enumerate({text})"):
            yield new, 2.4, ATOM
    if not is_number:
        yield from ((f"{tight}[{index}]", 4, ATOM) for index in ("0", "1", "-1", "::-1"))
        yield f"[{text}]", 3.8, ATOM
        yield f"{tight}.strip()", 4.4, ATOM
        if field == "args":
            yield f"*{tight}", 2.8, ATOM
    for name in scope.names if is_number else ():
        if isinstance(scope.seen.get(name), list | tuple | str):
            yield f"{name}[{text}]", 3.4, ATOM
            yield f"len({name})", 3.2, ATOM


def _tests(scope: Scope, slot: Slot) -> Iterator[_Option]:
    """A condition turned round, or made to ask about emptiness or None."""
    node, parent, field = slot
    if field not in ("test", "ifs") and not isinstance(parent, ast.BoolOp | ast.Return):
        return
    is_test = not isinstance(parent, ast.Return)
    yield f"not {scope.operand(node, 5)}", 2.2 if is_test else 3.4, 5
    match node:
        case ast.Compare(left, [op], [ast.List([]) | ast.Tuple([]) | ast.Constant(None | False)]):
            negation = "not " * isinstance(op, ast.Eq | ast.Is)
            yield negation + scope.operand(left, 5), 1.6, 5
        case ast.UnaryOp(ast.Not(), operand):
            yield f"{scope.operand(operand, 7)} is None", 2, 6
        case ast.Name() | ast.Attribute() | ast.Call() if is_test:
            yield f"{scope.operand(node, 7)} is not None", 2.2, 6
        case ast.BoolOp(ast.Or(), [first, second]):
            given, default = scope.operand(first, 7), scope.operand(second, 3)
            yield f"{default} if {given} is None else {given}", 2.6, 2
    for flag in scope.flags if field == "test" or isinstance(parent, ast.Return) else ():
        for new in (flag, f"not {flag}"):
            yield f"{scope.operand(node, 4)} and {new}", 3.2 + (new != flag) / 2, 4
            yield f"{scope.operand(node, 3)} or {new}", 3.5 + (new != flag) / 2, 3
    for name in scope.parameters if field == "test" else ():
        if isinstance(scope.seen.get(name), _SIZED) and not scope.seen[name]:
            yield f"not {name} or {scope.operand(node, 3)}", 2.2, 3
            yield f"{name} and {scope.operand(node, 4)}", 2.8, 4
