"""Another constant, variable or attribute in the place of one."""

import ast
import builtins
import difflib
import re
from collections.abc import Iterator

from cardbook.explaining.drafts import Slot
from cardbook.explaining.edits.scopes import ATOM, Option, Scope, members_of
from cardbook.explaining.values import other_form

_MIXED_UP = [
    "min max", "any all", "sum len max", "sorted reversed list", "list tuple set iter",
    "str repr", "int float round", "append extend add", "pop remove index", "keys values items",
    "strip lstrip rstrip", "upper lower", "rjust ljust", "randint randrange", "sort reverse",
    "floor ceil", "chr ord hex", "combinations permutations",
    "sample choices shuffle", "index count find", "iter next",
    "ValueError TypeError", "ValueError IndexError KeyError RuntimeError StopIteration",
    "NotImplemented NotImplementedError", "isinstance issubclass", "__str__ __repr__",
]  # fmt: skip


def are_mixed_up(one: str, other: str) -> bool:
    """Whether two of Python's names are often taken for each other."""
    return any({one, other} <= set(group.split()) for group in _MIXED_UP)


def constants(scope: Scope, value: object) -> Iterator[Option]:
    if isinstance(value, bool) or value is None:
        others = [(str(not value), 1.2 if value is not None else 3), ("NotImplemented", 3)]
        yield from ((new, cost, ATOM) for new, cost in [*others, ("None", 4), ("False", 4)])
        yield from ((new, 2.6 + (value is not None), ATOM) for new in ("0", "[]"))
    elif isinstance(value, int | float):
        near = {value + 1: 1.3, value - 1: 1.3, -value: 2.6, 0: 2.4, value + 2: 4.2, value - 2: 4.2}
        known = {other: 2.6 for other in scope.constants if not isinstance(other, str)}
        yield from (
            (repr(new), cost, 13 if new < 0 else ATOM) for new, cost in (known | near).items()
        )
    elif isinstance(value, str):
        texts = [other for other in scope.constants if isinstance(other, str)]
        for new in [*texts, value.lower(), value.upper(), value.strip(), " ", ""]:
            yield _quoted(new), 2.4, ATOM
        for symbol in dict.fromkeys(value) if not value.isascii() else ():
            yield _quoted(value.replace(symbol, other_form(symbol))), 0.8, ATOM
        if value.isdecimal():
            yield value, 2.4, ATOM
    if value == 0 and isinstance(value, int):  # where the least is looked for
        yield 'float("inf")', 3, ATOM
    for name in scope.names[:8]:
        yield name, 4, ATOM
    held = (
        getattr(scope.seen.get(scope.me or ""), "__dict__", {}) if scope.name != "__init__" else {}
    )
    alike = [name for name in held if type(held[name]) is type(value) and "__" not in name]
    yield from ((f"{scope.me}.{name}", 3.4, ATOM) for name in alike[:4] if type(value) is int)


def _quoted(text: str) -> str:
    return f'"{text}"' if text.isprintable() and not {'"', "\\"} & {*text} else repr(text)


def values_met(scope: Scope, slot: Slot) -> Iterator[Option]:
    """For a list that something is compared with, the value which that thing had."""
    node, parent, _ = slot
    if isinstance(parent, ast.Compare) and isinstance(node, ast.List | ast.Tuple | ast.Set):
        met = scope.value_of(parent.left)
        is_plain = type(met) in (list, tuple, set) and all(type(each) is int for each in met)
        if is_plain and len(met) == len(node.elts):
            yield repr(met), 2.4, ATOM


def names(scope: Scope, slot: Slot, name: str) -> Iterator[Option]:
    value, mine = scope.value_of(slot.node), scope.seen.get(scope.me or "")
    is_local = name in scope.names
    is_stored = isinstance(getattr(slot.node, "ctx", None), ast.Store)
    if is_local:
        is_idle = name in scope.unused or scope.is_spent(name, slot.node.lineno)
        more = -1.2 * is_idle
    else:
        more = -1 if scope.unknown(name) else 1 if value is not None else -0.5
    others = scope.names_at(slot.node.lineno)
    if is_stored:  # to store in a variable that nothing reads is only to drop the value
        others = [each for each in scope.names if each not in {*scope.unused, *scope.parameters}]
    is_a_kind = isinstance(getattr(builtins, name, None), type) and _is_asked_for(scope, slot)
    for other in others if is_local or not (slot.field == "func" or is_a_kind) else ():
        alike = value is None or type(scope.seen.get(other, value)) is type(value)
        if not (_is_a_size(slot) and _is_vast(scope.seen.get(other))):
            yield other, (2 if alike else 4.8) + more, ATOM
    if slot.field == "func" and callable(value):  # a function that was passed in, and is unused
        yield from ((n, 1, ATOM) for n in sorted(scope.unused) if callable(scope.seen.get(n)))
    if isinstance(value, type) and _is_asked_for(scope, slot):  # one kind, for all of its family
        family = (c for c in value.__mro__[1:] if scope.namespace.get(c.__name__) is c)
        yield from ((parent.__name__, 1.6, ATOM) for parent in family)
    sorts_a_set = name == "sorted" and "set(" in scope.draft.source  # or its order is chance
    for group in map(str.split, _MIXED_UP):
        for other in group if name in group and not sorts_a_set else ():
            yield from [(other, 2, ATOM)] * (not scope.unknown(other))
    if not is_local and isinstance(slot.parent, ast.Attribute):  # `random.choice` for `rng.choice`
        wanted = slot.parent.attr
        yield from ((n, 1.4, ATOM) for n, held in scope.seen.items() if hasattr(type(held), wanted))
    if slot.field == "func" and isinstance(value, type):  # a factory, and not the constructor
        makers = [k for k, v in vars(value).items() if isinstance(v, classmethod | staticmethod)]
        yield from ((f"{name}.{k}", 1.8, ATOM) for k in makers if k not in (scope.name, "__new__"))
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
    if hasattr(builtins, name) and not is_local and slot.field == "value":  # `list[0]`
        yield from ((new, 0.4, ATOM) for new in difflib.get_close_matches(name, scope.names))
    if scope.unknown(name):
        known = [*scope.names, *scope.namespace, "True", "False", "None", "len", "range"]
        yield from ((new, 0.6, ATOM) for new in difflib.get_close_matches(name, known))
    elif not is_local:
        words = dict.fromkeys(w for site in [*scope.theirs, *scope.sites] for w in site.words)
        kin = [w for w in words if w in scope.namespace and type(scope.namespace[w]) is type(value)]
        yield from ((other, 2.4, ATOM) for other in kin)


def _is_asked_for(scope: Scope, slot: Slot) -> bool:
    """Whether a name stands where only a class can: in what `isinstance` asks for."""
    before = scope.draft.rows[slot.node.lineno - 1][: slot.node.col_offset]
    return bool(re.search(r"isinstance\([^,]+, [\w(, |]*$", before))


def _is_a_size(slot: Slot) -> bool:
    return isinstance(getattr(slot.parent, "op", None), ast.LShift | ast.Pow | ast.Mult)


def _is_vast(value: object) -> bool:
    return isinstance(value, int) and value > 10_000


def attributes(scope: Scope, slot: Slot, node: ast.Attribute) -> Iterator[Option]:
    owner, base = scope.value_of(node.value), scope.operand(node.value, ATOM)
    takes_a_call = slot.field == "targets" and isinstance(
        getattr(slot.parent, "value", 0), ast.Call
    )
    if takes_a_call and getattr(owner, "__dict__", {}).get(node.attr, True) is None:
        return  # another attribute would only take the None in its place
    if node.attr == scope.name and isinstance(node.ctx, ast.Store):
        owner = None  # a setter that calls itself has never stored the attribute that is meant
    has = members_of(owner)
    others = dict.fromkeys(has, 2.4) if has else dict.fromkeys(scope.attributes[:20], 3.4)
    for name in difflib.get_close_matches(node.attr, has or scope.attributes, 4, 0.5):
        others[name] = 1.8
    if owner is not None and node.attr not in dir(owner):
        others |= dict.fromkeys(difflib.get_close_matches(node.attr, dir(owner)), 0.4)
    for group in map(str.split, _MIXED_UP):
        others |= dict.fromkeys(group if node.attr in group else (), 1.8)
    for name, cost in others.items():
        member = getattr(type(owner), name, None)
        is_fixed = callable(member) or (member is not None and name[0].isupper())
        hides = isinstance(node.ctx, ast.Store) and is_fixed
        if (owner is None or name in dir(owner)) and not hides:
            yield f"{base}.{name}", cost + 0.8 * (name not in scope.attributes), ATOM
    if not scope.unknown(bare := node.attr.lstrip("_")):
        yield bare, 2.4, ATOM
    if slot.field == "func" and base in (scope.me, "super()"):
        yield f"{'super()' if base == scope.me else scope.me}.{node.attr}", 2.4, ATOM
    elif slot.field != "func":
        yield from ((name, 4.4, ATOM) for name in scope.names[:8] if name != base)
