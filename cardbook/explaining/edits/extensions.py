"""An expression with something more around it: a further step, or a further test."""

import ast
from collections.abc import Iterator

from cardbook.explaining.drafts import TESTS, Slot, is_an_iterator, tokens
from cardbook.explaining.edits.scopes import ATOM, SIZED, Option, Scope, members_of
from cardbook.source.trees import called_name

_WRAPS = {"list": 2.6, "len": 3.2, "str": 3.6, "tuple": 3.6, "sorted": 3.8, "set": 4, "int": 4}
_WRAPS |= {"iter": 4, "abs": 4.4, "reversed": 4.4, "dict": 4.4, "bool": 4.6, "sum": 4.6}


def wrapped(scope: Scope, slot: Slot) -> Iterator[Option]:
    """The expression with one more step: a conversion, a call, an attribute, plus or minus one."""
    node, parent, field = slot
    if isinstance(node, ast.Constant | ast.Compare | ast.BoolOp | ast.Lambda | ast.JoinedStr):
        return
    if getattr(node, "elts", None) == []:  # it is plainer to write the other empty collection
        return
    value, text, tight = scope.value_of(node), scope.draft.text(node), scope.operand(node, ATOM)
    if isinstance(value, type) or text == "super()":
        yield f"{text}()", 2.6, ATOM
        return
    is_base = field == "value" and isinstance(parent, ast.Attribute)
    is_number = isinstance(value, int | float)
    setters = (getattr(each.node, "value", None) for each in scope.sites if text in each.sets)
    if callable(value) and any(isinstance(each, ast.Attribute) for each in setters):
        return  # the call belongs where the variable is set
    if isinstance(node, ast.Attribute) or callable(value) or text == "super":
        method = getattr(type(scope.value_of(getattr(node, "value", node))), text.split(".")[-1], 0)
        yield f"{text}()", 0.8 if callable(method) or callable(value) else 2.8, ATOM
    for name in members_of(value) if value is not None else scope.attributes[:8]:
        if name.startswith("_") and name not in scope.draft.source:
            continue  # it is private to a library
        call = "()" if callable(getattr(type(value), name, None)) else ""
        cost = 2.4 if value is not None else 6
        yield f"{tight}.{name}{call}", cost + is_base + (name not in scope.attributes), ATOM
    if is_base:
        return
    if isinstance(parent, ast.Compare):  # `item[1] > best`
        for side in (parent.left, *parent.comparators):
            if (key := scope.key_of(side)) and not text.endswith(key):
                yield tight + key, 1 if type(value) is not type(scope.value_of(side)) else 3, ATOM
    is_tested = field == "test" or isinstance(parent, ast.BoolOp)  # where `- 1` stands for `not`
    if (value is None or is_number) and not is_tested:
        counts = is_number or text.startswith("len(") or isinstance(parent, ast.Slice)
        counts = counts or called_name(parent) == "range"
        for sign in "+-":
            yield f"{scope.operand(node, 11)} {sign} 1", 1.9 if counts else 3.8, 11
        yield f"-{scope.operand(node, 13)}", 4.6, 13
    handed_on = isinstance(parent, ast.Assign | ast.Return) or field == "iter"
    if handed_on and is_an_iterator(node):
        yield f"[{text[1:-1]}]" if text[0] == "(" else f"list({text})", 0.4, ATOM
    for name, cost in _WRAPS.items():
        if name == "set" and field == "iter":
            continue  # the order of its items is a matter of chance
        is_measured = called_name(parent) == "len" and not is_number
        if name == "str" and (is_measured or text.startswith("range(")):
            continue  # a loop over that only happens to have enough passes
        if name in ("dict", "set") and name == type(value).__name__:
            cost = _WRAPS["list"]  # it only makes a copy
        if not is_number or name in ("str", "int", "abs"):
            yield f"{name}({text})", cost + (value is None) * 0.6 - 0.8 * handed_on, ATOM
    site = scope.draft.site_at(node.lineno)
    feeds_itself = site and site.loops and site.changes in site.words[1:]  # and so may explode
    for step, holds in () if feeds_itself else scope.steps:
        if value is None or step[2] != "." or hasattr(value, step[3:-2]):
            inner = scope.operand(node, holds) if step[0] == "{" else text
            yield step.replace("{}", inner), 2.8 - 0.8 * handed_on, holds
    if isinstance(node, ast.GeneratorExp | ast.ListComp) and field != "args":
        yield from ((f"{name}({text})", 2, ATOM) for name in ("all", "any", "sum"))
    if handed_on or field == "args":
        yield from _gathered(node, value, text)
    if isinstance(value, dict) and field in ("iter", "args"):  # which gives only its keys
        yield from ((f"{tight}.{view}()", 1.6, ATOM) for view in ("items", "values"))
    if handed_on and isinstance(getattr(node, "op", None), ast.Add):  # a sum that lacks a term
        terms = [n for n in scope.names_at(node.lineno) if type(scope.seen.get(n)) in (int, float)]
        yield from ((f"{text} + {n}", 2.6, 11) for n in terms[:8] if n not in tokens(text))
    if isinstance(value, str) and value.split() != [value]:
        yield f"{tight}.split()", 3.4 - 1.6 * (field == "iter"), ATOM
    if field == "iter":
        for new in (f"range({text})", f"range(len({text}))", f"enumerate({text})"):
            yield new, 2.4, ATOM
        for end, rest in (("0", "1:"), ("-1", ":-1")):  # one item has been dealt with apart
            if any(f"{text}[{end}]" in each.text for each in scope.sites):
                yield f"{tight}[{rest}]", 2.4, ATOM
    if not is_number:
        yield from ((f"{tight}[{index}]", 5, ATOM) for index in ("0", "1", "-1", "::-1"))
        yield f"[{text}]", 5.2, ATOM
        yield f"{tight}.strip()", 4.4, ATOM
        if field == "args":
            yield f"*{tight}", 2.8, ATOM
    for name in scope.names if is_number else ():
        if isinstance(scope.seen.get(name), list | tuple | str):
            yield f"{name}[{text}]", 3.4, ATOM
            yield f"len({name})", 4, ATOM


def _gathered(node: ast.expr, value: object, text: str) -> Iterator[Option]:
    """A list made into one text, or rid of its repeats."""
    items = value if isinstance(value, list) else []
    if isinstance(node, ast.ListComp) or {*map(type, items)} == {str}:
        yield f'"".join({text})', 3.6, ATOM
    if {*map(type, items)} <= {str, int} and len(set(items)) < len(items):
        yield f"list(dict.fromkeys({text}))", 2.8, ATOM


def tests(scope: Scope, slot: Slot) -> Iterator[Option]:
    """A condition turned round, or made to ask about emptiness or None."""
    node, parent, field = slot
    if field not in TESTS and not isinstance(parent, ast.BoolOp | ast.Return):
        return
    is_test = not isinstance(parent, ast.Return)
    yield f"not {scope.operand(node, 5)}", 2.2 if is_test else 4.6, 5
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
        if isinstance(scope.seen.get(name), SIZED) and not scope.seen[name]:
            yield f"not {name} or {scope.operand(node, 3)}", 2.2, 3
            yield f"{name} and {scope.operand(node, 4)}", 2.8, 4
