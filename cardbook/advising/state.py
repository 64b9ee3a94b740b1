"""State that is kept in the wrong place, or changed by the wrong object."""

import ast
from collections.abc import Iterator

from cardbook.advising.design import Code, Design, Finding, found
from cardbook.source.state import MUTATORS
from cardbook.source.trees import called_name

_ONLY_OF_CONTAINERS = MUTATORS - {"add", "discard", "update", "clear", "remove", "pop", "sort"}
_PUBLIC_IN_SPIRIT = {"_replace", "_asdict", "_fields", "_make", "_value_", "_name_"}
_OF_THE_CLASS = {"__new__", "__init_subclass__"}


def shared_state(design: Design) -> Iterator[Finding]:
    """A function that changes a global, or a method that changes its class."""
    for code in design.functions:
        for declared in code.all(ast.Global):
            yield found("global-state", code, declared, name=declared.names[0])
        for node, target in _changes(code):
            if getattr(target, "id", None) in code.locals or _is_a_cache(code, target):
                continue
            match target:
                case ast.Name(name) if _is_data(design, name):
                    yield found("global-state", code, node, name=name)
                case ast.Attribute(ast.Name(name)) if (
                    name not in code.locals and not design.class_named(name)
                ):
                    if _is_data(design, name) or name in (s.defines for s in design.statements):
                        yield found("global-state", code, node, name=ast.unparse(target))
                case ast.Attribute(owner, attr) if code.name not in _OF_THE_CLASS:
                    if "classmethod" not in code.decorators and _is_in_class(
                        design, code, owner, attr
                    ):
                        yield found("class-state", code, node, name=attr)


def scratch_attributes(design: Design) -> Iterator[Finding]:
    """A method that leaves its working on the object, where the reference's changes nothing."""
    models = design.model.functions if design.model else []
    if any(code.stores for code in models if "init" not in code.name):
        return
    lasting = {name for code in design.functions if "init" in code.name for name in code.stores}
    for code in design.functions:
        if len(parked := code.stores - lasting) > 1 and design.counterpart(code):
            yield found("scratch-attributes", code, code.node, name=min(parked))


def reaches_in(design: Design) -> Iterator[Finding]:
    """Another kind of object's private attributes."""
    for code in design.functions:
        for node in code.all(ast.Attribute):
            name = node.attr
            is_private = name.startswith("_") and (name == "__dict__" or not name.endswith("__"))
            if is_private and name not in _PUBLIC_IN_SPIRIT and not _is_own(design, code, node):
                yield found("reaches-in", code, node, name=name)


def does_its_work(design: Design) -> Iterator[Finding]:
    """Changing what another object keeps, as `hand.cards.append(card)` does."""
    for code in design.functions:
        made_here = code.locals - set(code.parameters) - _loop_variables(code) - _aliases(code)
        for node, target in _changes(code):
            if not isinstance(target, ast.Attribute) or _is_own(design, code, target):
                continue
            owner = target.value
            if isinstance(owner, ast.Name) and owner.id not in code.locals - made_here:
                continue
            method = getattr(node, "attr", "") if node is not target else ""
            if not method or method in _ONLY_OF_CONTAINERS or target.attr.endswith("s"):
                yield found("does-its-work", code, node, name=target.attr, owner=ast.unparse(owner))


def _changes(code: Code) -> Iterator[tuple[ast.expr, ast.expr]]:
    """Each place that changes something, and the variable or attribute that is changed."""
    nodes: list[ast.Subscript | ast.Attribute] = [
        *code.all(ast.Subscript),
        *code.all(ast.Attribute),
    ]
    for node in nodes:
        is_store = not isinstance(node.ctx, ast.Load)
        if is_store or getattr(node, "attr", "") in MUTATORS:
            target = node if is_store and isinstance(node, ast.Attribute) else node.value
            while isinstance(target, ast.Subscript):
                target = target.value
            yield node, target


def _is_data(design: Design, name: str) -> bool:
    statements = [*design.statements, *design.before("")]
    return any(name in s.binds and not s.defines and not s.is_import for s in statements)


def _is_a_cache(code: Code, target: ast.expr) -> bool:
    """Whether the code looks in a table before it fills it, by a key that is not the object."""
    if not code.all(ast.Subscript) or isinstance(getattr(target, "ctx", None), ast.Store):
        return False
    if f"{(text := ast.unparse(target))}[" not in code.statement.source:
        return False
    body = ast.unparse(code.node)
    looks = any(each in body for each in (f" in {text}:", f"{text}.get(", "except KeyError"))
    by_object = "id" in code.words or any(code.is_me(s.slice) for s in code.all(ast.Subscript))
    return looks and f"{text}[" in body and not by_object and not code.all(ast.AugAssign)


def _is_in_class(design: Design, code: Code, owner: ast.expr, attr: str) -> bool:
    if not code.is_me(owner):
        is_class = design.class_named(getattr(owner, "id", ""))
        return bool(is_class) or ast.unparse(owner) in (f"type({code.me})", f"{code.me}.__class__")
    cls = design.class_named(code.owner.name) if code.owner else None
    is_shared = isinstance(getattr(cls, attr, None), list | dict | set)
    return is_shared and not any(attr in each.stores for each in design.family_of(code))


def _is_own(design: Design, code: Code, node: ast.Attribute) -> bool:
    """Whether an attribute is the object's own, or that of another object of its family."""
    owner = node.value
    if code.is_me(owner) or called_name(owner) == "super":
        return True
    if isinstance(owner, ast.Attribute) and code.is_me(owner.value) and owner.attr != "__class__":
        return False  # one of its parts
    family = design.family_of(code)
    return any(
        node.attr in each.stores
        or node.attr == each.name
        or (not each.name and node.attr in each.locals)
        for each in family
    )


def _loop_variables(code: Code) -> set[str]:
    return {loop.target.id for loop in code.all(ast.For) if isinstance(loop.target, ast.Name)}


def _aliases(code: Code) -> set[str]:
    """Variables that are only another name for something, as after `player = self.player`."""
    lookups = (
        a for a in code.all(ast.Assign) if isinstance(a.value, ast.Attribute | ast.Subscript)
    )
    return {
        target.id for each in lookups for target in each.targets if isinstance(target, ast.Name)
    }
