"""Edits of one expression: an operator, a constant, a name, an argument, a missing step."""

import ast
import re
from collections.abc import Iterator
from itertools import combinations
from typing import Any

from cardbook.explaining.drafts import Edit, Site, Slot
from cardbook.explaining.edits import amounts, conditions, extensions, names, shapes
from cardbook.explaining.edits.scopes import ATOM, Option, Scope, together
from cardbook.source.trees import called_name

# Each operator's likeliest replacement comes first.
OPERATORS = {
    "<": "<= > >= == !=", "<=": "< >= > ==", ">": ">= < <= == !=", ">=": "> <= < ==",
    "==": "!= is >= <= in < >", "!=": "== is_not < >", "is": "== is_not", "is not": "!= is",
    "in": "not_in ==", "not in": "in !=", "and": "or &", "or": "and |",
    "+": "- * |", "-": "+", "*": "+ / // **", "/": "// * %", "//": "/ % *", "%": "// &", "**": "*",
    "&": "| and %", "|": "& + or", "^": "** | &", "<<": ">>", ">>": "&",
}  # fmt: skip
_TO_BITWISE = {("+", "|"), ("%", "&")}
_MEMBERSHIP = {"==": "in", "!=": "not_in"}
_OPERATOR = re.compile(r"is\s+not|not\s+in|\w+|[-+*/<>=!&|^%]+")
_LONGEST_DISPLAY = 14


def expression_edits(scope: Scope, site: Site) -> Iterator[Edit]:
    """Every edit of the expressions in one statement."""
    yield from _whole_items(scope, site)
    for slot in site.slots:
        if called_name(slot.parent) == "id" and slot.field == "args":
            continue  # equal values have one identity only by chance
        text = scope.draft.text(slot.node)
        yield from _operators(scope, slot.node)
        yield from conditions.spelt_out(scope, slot)
        yield from amounts.amount_edits(scope, slot, text)
        yield from (edits := [] if _is_an_offset(slot) else list(_lists(scope, slot)))
        yield from _in_its_twin_too(scope, site, slot, edits)
        if isinstance(slot.node, ast.JoinedStr | ast.Constant):
            yield from _formats(scope, slot.node)
        yield from _of_each_owner(scope, site, slot)
        runs = _repeats(scope, site, slot, text)
        for new, cost, holds in _options(scope, slot, text):
            if new != text:
                yield (edit := scope.replaced(slot, new, cost, holds))
                for twins in runs if cost < 3.5 else ():
                    others = [scope.replaced(twin, new, cost, holds) for twin in twins]
                    yield together(scope, [edit, *others], cost + 0.3)


def _is_an_offset(slot: Slot) -> bool:
    """Whether this is a position like `i - 11`. Turned round, it would count from the end."""
    match slot.node:
        case ast.BinOp(_, ast.Sub(), ast.Constant()):
            return slot.field == "slice"
    return False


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
    nearby = (
        later if is_unknown else [s for s in later[:1] if s.block is site.block or s.outer is site]
    )
    there = [twin for each in nearby for twin in copies(each)]
    return [here] * bool(here) + [here + there] * bool(there)


def _of_each_owner(scope: Scope, site: Site, slot: Slot) -> Iterator[Edit]:
    """Another attribute in the place of one that a statement reads of several objects.

    Where one is the method's own, as in `__eq__`, any attribute may happen to tell the two apart.
    """
    if not isinstance(node := slot.node, ast.Attribute) or slot.field == "func":
        return
    alike = [s.node for s in site.slots if getattr(s.node, "attr", "") == node.attr]
    texts = set(map(scope.draft.text, alike))
    if node is not alike[0] or len(texts) == 1 or f"{scope.me}.{node.attr}" in texts:
        return
    base, ends = f"{scope.operand(node.value, ATOM)}.", [scope.draft.span(n)[1] for n in alike]
    for new, cost, _ in names.attributes(scope, slot, node):
        if new.startswith(base) and (name := new.removeprefix(base)) != node.attr:
            edit = together(scope, [Edit(e - len(node.attr), e, name, 0) for e in ends], cost - 0.1)
            yield edit._replace(kind="wrong-attribute", part=node.attr)


def _in_its_twin_too(scope: Scope, site: Site, slot: Slot, edits: list[Edit]) -> Iterator[Edit]:
    """An argument added both to a call and to a like one in the other branch."""
    if not (isinstance(slot.node, ast.Call) and isinstance(slot.node.func, ast.Attribute)):
        return
    if slot.node.args or slot.node.keywords:
        return
    ending, (_, end) = f".{slot.node.func.attr}()", scope.draft.span(slot.node)
    for other in scope.sites:
        if other.outer is site.outer and other.line > site.line and ending in other.text:
            at = other.head[0] + other.text.index(ending) + len(ending) - 1
            for edit in (each for each in edits if each.start == each.end == end - 1):
                both = together(scope, [edit, edit._replace(start=at, end=at)], edit.cost + 0.3)
                yield both._replace(kind="missing-argument", part=ending[1:-2])


def _whole_items(scope: Scope, site: Site) -> Iterator[Edit]:
    """Whole items in the place of one part of each: in a swap, or in a variable and its tests."""
    if not isinstance(site.node, ast.Assign) or not (key := scope.key_of(site.node.value)):
        return
    text, name = scope.draft.text, scope.draft.text(site.node.targets[0])
    if name not in scope.names:
        slots = [slot for slot in site.slots if not isinstance(slot.node, ast.Tuple)]
        parts = [s for s in slots if isinstance(s.parent, ast.Tuple | ast.Assign)]
        if all(text(slot.node).endswith(key) for slot in parts):
            edits = [scope.replaced(s, text(s.node).removesuffix(key), 0) for s in parts]
            yield together(scope, edits, 0.8)._replace(kind="part-for-whole", part=key)
        return
    edits, turned = [], []
    for slot in (slot for each in scope.sites for slot in each.slots):
        node, parent, field = slot
        is_stored = field == "value" and [*map(text, getattr(parent, "targets", ()))] == [name]
        if is_stored and text(node).endswith(key):
            edits.append(scope.replaced(slot, text(node).removesuffix(key), 0))
        elif isinstance(parent, ast.Compare) and text(node) == name:
            edits.append(scope.replaced(slot, name + key, 0))
            turned += [e for e in _operators(scope, parent) if _is_turned(scope, e)]
    for more in ([], turned) if len(edits) > 1 else ():
        edit = together(scope, edits + more, 0.8 + 0.6 * bool(more))
        yield edit._replace(kind="part-for-whole", part=key)


def _is_turned(scope: Scope, edit: Edit) -> bool:
    return {scope.draft.source[edit.start : edit.end], edit.text} in ({"<", ">"}, {"<=", ">="})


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
    by_rank: dict[int, list[Edit]] = {}
    # Between two numbers, many an operator gives a result that happens to serve.
    cost = 2 if all(isinstance(each, ast.Constant) for each in operands) else 1
    for before, after in zip(operands, operands[1:], strict=False):
        gap = scope.draft.span(before)[1], scope.draft.span(after)[0]
        if found := _OPERATOR.search(scope.draft.source, *gap):
            others = OPERATORS.get(found[0], "")
            if found[0] in _MEMBERSHIP and _is_many(scope, after) > _is_many(scope, before):
                others = f"{_MEMBERSHIP[found[0]]} {others}"
            for rank, new in enumerate(others.split()):
                if _is_senseless(scope, found[0], new, [before, after]):
                    continue
                if new in "&|" and any(isinstance(each, ast.Compare) for each in operands):
                    continue  # it would bind before the comparison
                new = new.replace("_", " ")
                spaced = f" {new} " if new[0].isalpha() and gap == found.span() else new
                yield (edit := Edit(*found.span(), spaced, cost + 0.7 * rank))
                by_rank.setdefault(rank, []).append(edit)
    for rank, edits in by_rank.items() if isinstance(node, ast.BoolOp) else ():
        if len(edits) > 1:  # every `or` for `and`, or every `and` for `&`
            yield together(scope, edits, 0.9 + 0.7 * rank)
    if isinstance(node, ast.BoolOp):  # one slip in each of its comparisons
        firsts = [next(_operators(scope, v), None) for v in operands if isinstance(v, ast.Compare)]
        bounds = [each for each in firsts if each and each.text[0] in "<>"]
        yield from [together(scope, bounds, 1.6)] if len(bounds) > 1 else ()


def _is_senseless(scope: Scope, old: str, new: str, sides: list[ast.expr]) -> bool:
    """Whether an operator does not suit these values, so that it could only happen to serve."""
    if (old, new) in _TO_BITWISE:
        return not _has_sets_or_bits(scope, sides[0])
    if old == "==" and new[0] in "<>":
        return _has_text(scope, sides)
    if old in _MEMBERSHIP and new.startswith("is"):
        return isinstance(sides[1], ast.List | ast.Tuple) or _has_text(scope, sides)
    if old in ("in", "not in") and new in _MEMBERSHIP:  # one item is never equal to many
        is_made = called_name(sides[0]).istitle()
        is_one = is_made or type(scope.value_of(sides[0])) in (int, float, str)
        return is_one and _is_many(scope, sides[1])
    return False


def _has_sets_or_bits(scope: Scope, operand: ast.expr) -> bool:
    is_set = isinstance(scope.value_of(operand), set | frozenset | dict)
    return is_set or bool(re.search(r"<<|>>|\bset\(|\b0[bx]", scope.draft.source))


def _has_text(scope: Scope, operands: list[ast.expr]) -> bool:
    return any(isinstance(scope.value_of(each), str) for each in operands)


def _is_many(scope: Scope, node: ast.expr) -> bool:
    is_written = isinstance(node, ast.List | ast.Tuple | ast.Set)
    return is_written or isinstance(scope.value_of(node), list | tuple | set | range)


def _lists(scope: Scope, slot: Slot) -> Iterator[Edit]:
    """Arguments and items: two change places, one goes, or one is added."""
    node = slot.node
    items: list[Any] = getattr(node, "elts", [])
    if isinstance(node, ast.Call):
        yield from _by_first_items(scope, node)
        yield from _from_the_front(scope, node)
        items = sorted([*node.args, *node.keywords], key=scope.draft.span)
    elif isinstance(node, ast.Dict):
        items = node.values
        yield from _keys_apart(scope, node)
    elif isinstance(node, ast.BinOp | ast.Compare):
        items = [node.left, node.right if isinstance(node, ast.BinOp) else node.comparators[0]]
    elif isinstance(node, ast.BoolOp) and "[" in scope.draft.text(node.values[0]):
        items = node.values[:2]  # a position is tested only after it has been used
    elif isinstance(node, ast.IfExp):
        items = [node.body, node.orelse]
    spans = [scope.draft.span(item) for item in items[:_LONGEST_DISPLAY]]
    source = scope.draft.source
    for (a, b), (c, d) in combinations(spans, 2):
        if len(spans) <= 4 or not source[b:c].strip(", \n"):
            yield Edit(a, d, source[c:d] + source[b:c] + source[a:b], 1.6 + len(spans) / 5)
    if len(spans) > 2 and isinstance(node, ast.Tuple | ast.List):
        texts, whole = [source[a:b] for a, b in spans], (spans[0][0], spans[-1][1])
        for turned in ([*texts[1:], texts[0]], [texts[-1], *texts[:-1]], texts[::-1]):
            yield Edit(*whole, ", ".join(turned), 2.6)
    if not isinstance(node, ast.Call | ast.Tuple | ast.List | ast.Set):
        return
    for at, (start, end) in enumerate(spans):
        if len(spans) > 1:
            start, end = (spans[at - 1][1], end) if at else (start, spans[1][0])
        # Among the items that a test looks for, any other value would only serve to drop one.
        is_looked_for = slot.field == "comparators" and len(spans) > 2
        cost = 1.2 if is_looked_for else 2.4 if isinstance(items[at], ast.keyword) else 3
        yield Edit(start, end, "", cost)
    if isinstance(node, ast.Call) and not any(isinstance(a, ast.GeneratorExp) for a in node.args):
        yield from _arguments_added(scope, node, spans)


def _by_first_items(scope: Scope, call: ast.Call) -> Iterator[Edit]:
    """A key with which tuples that start alike stay in their order."""
    match call:
        case ast.Call(ast.Name("min" | "max" | "sorted"), [items], []):
            if type(rows := scope.value_of(items)) is list and {*map(type, rows)} == {tuple}:
                end, part = scope.draft.span(items)[1], scope.draft.text(call)
                yield Edit(end, end, ", key=lambda item: item[0]", 1.8, "ties-go-on", part)


def _from_the_front(scope: Scope, call: ast.Call) -> Iterator[Edit]:
    """`pop(0)` for a loop's `pop(i)`, since the items move up as each is taken."""
    match call:
        case ast.Call(ast.Attribute(items, "pop"), [ast.Name(name) as position]):
            if any(site.text.startswith(f"for {name} in range(") for site in scope.sites):
                span, part = scope.draft.span(position), scope.draft.text(items)
                yield Edit(*span, "0", 1.2, "shorter-while-looping", part)


def _keys_apart(scope: Scope, table: ast.Dict) -> Iterator[Edit]:
    """An entry for each item of a tuple that is used as a key."""
    text, span = scope.draft.text, scope.draft.span
    for key, value in zip(table.keys, table.values, strict=True):
        if isinstance(key, ast.Tuple):
            entries = ", ".join(f"{text(item)}: {text(value)}" for item in key.elts)
            yield Edit(span(key)[0], span(value)[1], entries, 1.2, "one-key-for-several", text(key))


def _arguments_added(scope: Scope, call: ast.Call, spans: list[tuple[int, int]]) -> Iterator[Edit]:
    called = getattr(call.func, "attr", getattr(call.func, "id", ""))
    extras = {f"{name}={name}": 3.2 for name in scope.parameters if name != scope.me}
    extras |= dict.fromkeys(scope.names_at(call.lineno)[:8], 3.8) | {"0": 3.6, "None": 4.5}
    extras |= {} if spans else {"[]": 3}
    if scope.site and (declared := vars(scope.site.node)["args"]):
        spread = [("*", declared.vararg), ("**", declared.kwarg)]
        extras |= {stars + each.arg: 2.4 for stars, each in spread if each}
    if called == "pop" and not spans:
        extras = {"0": 1.6}
    if called == "next" and len(spans) == 1:
        extras["None"] = 1.6
    if called == "replace" and len(spans) == 2:
        extras = {"1": 1.6}
    if called in ("sorted", "sort"):
        extras = {"reverse=True": 1.6}
    if called in ("sorted", "sort", "min", "max"):
        extras |= {"default=0": 1.8} if called[0] == "m" and len(spans) == 1 else {}
        items = scope.value_of(call.args[0]) if len(call.args) == 1 else None
        extras |= {"key=len": 2.4} if isinstance(items, list) and _all_sized(items) else {}
        extras |= {f"key=lambda item: item{key}": 2 for key in scope.keys}
        extras |= {f"key=lambda item: item{key}, reverse=True": 2.6 for key in scope.keys}
    elif called in ("len", "str", "list", "super", "append", "remove", "extend", "print"):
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
            yield Edit(spans[0][0], spans[0][0], f"{text}, ", cost + 1.4)


def _all_sized(items: list[object]) -> bool:
    return all(isinstance(each, list | str) for each in items)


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


def _options(scope: Scope, slot: Slot, text: str) -> Iterator[Option]:
    node = slot.node
    if isinstance(node, ast.Constant):
        yield from names.constants(scope, node.value)
    elif isinstance(node, ast.Name):
        yield from names.names(scope, slot, node.id)
    elif isinstance(node, ast.Attribute):
        yield from names.attributes(scope, slot, node)
    yield from names.values_met(scope, slot)
    is_amount = isinstance(slot.parent, ast.AugAssign) and slot.field == "value"
    if is_amount and isinstance(scope.value_of(node), int | float):
        yield "1", 1.6 if text == scope.draft.text(vars(slot.parent)["target"]) else 2.4, ATOM
    if isinstance(node, ast.Slice):
        yield from shapes.slices(text)
    elif isinstance(node, ast.Starred):
        yield text[1:], 1.8, ATOM
    elif not isinstance(getattr(node, "ctx", None), ast.Store | ast.Del) and slot.field != "func":
        if isinstance(node, ast.Call | ast.Subscript):  # what is at hand, worked out another way
            spare = sorted(scope.unused.intersection(scope.names_at(node.lineno)))
            yield from ((name, 3.4, ATOM) for name in spare)
        yield from shapes.parts(scope, node)
        yield from shapes.reshaped(scope, node)
        if not isinstance(slot.parent, ast.Expr):
            yield from extensions.wrapped(scope, slot)
            yield from extensions.tests(scope, slot)
