"""Inheritance that says something false, or that is not made use of."""

import ast
from collections import Counter, UserDict, UserList, deque
from collections.abc import Iterator

from cardbook.advising.design import Code, Design, Finding, codes_in, found, is_pythons

_CONTAINERS = (list, dict, set, deque, UserList, UserDict)
_SMALL = 12


def false_is_a(design: Design) -> Iterator[Finding]:
    """A parent that is there for what can be borrowed from it."""
    theirs = {statement.defines for statement in design.statements}
    for statement, cls in design.classes():
        model = design.model.namespace.get(cls.__name__) if design.model else None
        for base in cls.__bases__:
            fields = {"here": cls.__name__, "parent": base.__name__}
            if isinstance(model, type) and not design.is_open and cls.__name__ == design.name:
                is_odd = base.__name__ not in {*theirs, *(c.__name__ for c in model.__mro__)}
                is_odd = is_odd and (not is_pythons(base) or not issubclass(model, _CONTAINERS))
            else:
                own = _method(codes_in(statement), "__init__")
                parents = _method(design.code_of(base), "__init__")
                is_odd = bool(
                    own and parents and not _calls_up(own) and parents.stores - own.stores
                )
            if is_odd and is_pythons(base) and issubclass(base, _CONTAINERS):
                yield Finding("extends-container", statement, statement.node, fields)
            elif is_odd and not is_pythons(base) and not _is_a_role(design, base):
                yield Finding("false-is-a", statement, statement.node, fields)


def repeats_parent(design: Design) -> Iterator[Finding]:
    """An override that does again what the parent's method does, and does not call it."""
    for statement, cls in design.classes():
        inherited = [code for parent in cls.__mro__[1:] for code in design.code_of(parent)]
        models = design.model.codes if design.model else []
        for code in codes_in(statement) if inherited else ():
            if not code.name or not (parents := _method(inherited, code.name)) or _calls_up(code):
                continue
            model = _method(
                [c for c in models if c.owner and c.owner.name == cls.__name__], code.name
            )
            is_needless = design.model is not None and not design.is_open and model is None
            fields = {"parent": parents.title, "name": code.name}
            if code.name in ("__init__", "__post_init__") and code.stores & parents.stores:
                yield found("goes-round-super", code, code.node, **fields)
            elif _outline(code) == _outline(parents) and code.words.keys() == parents.words.keys():
                if code.all(ast.Attribute, ast.Call):
                    yield found("repeats-parent", code, code.node, **fields)
            elif len(parents.nodes) >= _SMALL and len(code.nodes) >= _SMALL:
                shared = len(code.words.keys() & parents.words.keys()) / max(len(parents.words), 1)
                if is_needless and shared >= 0.5:
                    yield found("repeats-parent", code, code.node, **fields)
                elif (
                    shared >= (0.5 if model and _calls_up(model) else 0.9)
                    and len(parents.words) > 2
                ):
                    yield found("goes-round-super", code, code.node, **fields)


def names_parent(design: Design) -> Iterator[Finding]:
    """`Card.__init__(self, ...)`, which skips whatever else stands between the two."""
    for code in design.functions:
        own = design.class_named(code.owner.name) if code.owner else None
        for call in code.all(ast.Call):
            match call:
                case ast.Call(ast.Attribute(ast.Name(name), method), [me, *_]) if code.is_me(me):
                    if own and design.class_named(name) in own.__mro__[1:] and method == code.name:
                        yield found("names-parent", code, call, parent=name, name=method)


def _method(codes: list[Code], name: str) -> Code | None:
    return next((code for code in codes if code.name == name), None)


def _calls_up(code: Code) -> bool:
    return "super" in code.words or (
        code.name.strip("_") in code.words
        and any(
            getattr(call.func, "attr", "") == code.name and call.args and code.is_me(call.args[0])
            for call in code.all(ast.Call)
        )
    )


def _outline(code: Code) -> Counter[type]:
    return Counter(map(type, code.nodes))


def _is_a_role(design: Design, base: type) -> bool:
    """Whether a class is a mixin or an interface: one that keeps nothing of its own."""
    codes = [code for cls in base.__mro__ for code in design.code_of(cls)]
    keeps = any(code.stores for code in codes) or hasattr(base, "__dataclass_fields__")
    return not codes or not (keeps or issubclass(base, (*_CONTAINERS, int, tuple)))
