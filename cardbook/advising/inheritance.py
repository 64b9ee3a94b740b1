"""Inheritance that says something false, or that is not made use of."""

import ast
from collections import UserDict, UserList, deque
from collections.abc import Iterator

from cardbook.advising.design import Code, Design, Finding, codes_in, found, is_pythons, nodes_in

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
                    own
                    and parents
                    and "super" not in own.words
                    and not _names_up(own)
                    and parents.stores - own.stores
                )
            if is_odd and is_pythons(base) and issubclass(base, _CONTAINERS):
                yield Finding("extends-container", statement, statement.node, fields)
            elif is_odd and not is_pythons(base) and not _is_a_role(design, base):
                yield Finding("false-is-a", statement, statement.node, fields)


def repeats_parent(design: Design) -> Iterator[Finding]:
    """A method that does again what one of its parent's does, and does not call it."""
    for statement, cls in design.classes():
        inherited = [code for parent in cls.__mro__[1:] for code in design.code_of(parent)]
        for code in codes_in(statement) if inherited else ():
            if not code.name or "super" in code.words or _names_up(code):
                continue
            model = design.counterpart(code)
            called = _called_up(model) if model else None
            if not (parents := _method(inherited, called or code.name)):
                continue
            fields = {"parent": parents.title, "name": parents.name}
            shared = len(code.words.keys() & parents.words.keys()) / max(len(parents.words), 1)
            is_long = min(len(parents.nodes), len(code.nodes)) >= _SMALL
            is_needless = design.model is not None and not design.is_open and model is None
            if code.name in ("__init__", "__post_init__") and code.stores & parents.stores:
                yield found("goes-round-super", code, code.node, **fields)
            elif not called and (
                _is_same(code, parents) or (is_needless and is_long and shared >= 0.5)
            ):
                yield found("repeats-parent", code, code.node, **fields)
            elif len(parents.words) > 1 and (
                shared >= 0.5 if called else is_long and shared >= 0.9 and len(parents.words) > 2
            ):
                yield found("goes-round-super", code, code.node, **fields)


def redoes_parents_part(design: Design) -> Iterator[Finding]:
    """A method that calls its parent's, and yet tests or sets again what that one does."""
    for code in design.functions:
        if "super" not in code.words or not (model := design.counterpart(code)):
            continue
        inherited = (each for each in design.family_of(code) if each.owner is not code.owner)
        if not (parents := _method(list(inherited), code.name)):
            continue
        theirs = parents.words.keys() - model.words.keys()
        for guard in (each for each in code.all(ast.If) if isinstance(each.body[0], ast.Raise)):
            inside = nodes_in([guard.test])
            if sum(w in theirs and node in inside for w, node in code.words.items()) > 2:
                yield found("redoes-parent", code, guard, parent=parents.title)
        for name in sorted((code.stores & parents.stores) - model.stores):
            yield found("redoes-parent", code, code.words[name.strip("_")], parent=parents.title)


def names_parent(design: Design) -> Iterator[Finding]:
    """`Card.__init__(self, ...)`, which skips whatever else stands between the two."""
    for code in design.functions:
        own = design.class_named(code.owner.name) if code.owner else None
        for call in code.all(ast.Call):
            match call:
                case ast.Call(ast.Name("super"), [ast.Name(name), _]) if (
                    own and name != own.__name__
                ):
                    yield found("names-parent", code, call, parent=name, name=code.name)
                case ast.Call(ast.Attribute(ast.Name(name), method), [me, *_]) if code.is_me(me):
                    if own and design.class_named(name) in own.__mro__[1:] and method == code.name:
                        yield found("names-parent", code, call, parent=name, name=method)


def _method(codes: list[Code], name: str) -> Code | None:
    return next((code for code in codes if code.name == name), None)


def _called_up(code: Code) -> str | None:
    """The method that this one calls on `super()`."""
    for node in code.all(ast.Attribute):
        match node.value:
            case ast.Call(ast.Name("super"), []):
                return node.attr
    return None


def _names_up(code: Code) -> bool:
    """Whether it hands its object to a class's method, as in `Card.__str__(self)`."""
    calls = (call for call in code.all(ast.Call) if call.args and code.is_me(call.args[0]))
    return any(isinstance(call.func, ast.Attribute) for call in calls)


def _is_same(code: Code, other: Code) -> bool:
    def outline(each: Code) -> list[object]:
        return [repr(n.value) if isinstance(n, ast.Constant) else type(n) for n in each.nodes]

    return code.words.keys() == other.words.keys() and outline(code) == outline(other)


def _is_a_role(design: Design, base: type) -> bool:
    """Whether a class is a mixin or an interface: one that keeps nothing of its own."""
    codes = [code for cls in base.__mro__ for code in design.code_of(cls)]
    keeps = any(code.stores for code in codes) or hasattr(base, "__dataclass_fields__")
    return not codes or not (keeps or issubclass(base, (*_CONTAINERS, int, tuple)))
