"""Objects as boxes, and the references between them as arrows."""

import dis
import inspect
import re
from collections import deque
from collections.abc import Mapping
from contextlib import suppress
from itertools import islice
from typing import Any

from cardbook.checking.anatomy import functions_of
from cardbook.checking.values import show
from cardbook.results.replays import Box, Slot

_MOST_BOXES, _MOST_SLOTS, _DEEPEST, _WIDEST = 14, 7, 4, 34
_CONTAINERS = (list, dict, set, deque)
_MUTATORS = {"append", "extend", "insert", "pop", "remove", "clear", "add", "update", "shuffle"}


def brief(value: object, width: int = _WIDEST) -> str:
    """A value in a few characters."""
    text = " ".join(show(value).splitlines())
    if type(value) in (list, tuple) and isinstance(value, list | tuple) and len(text) > 30:
        items = ", ".join(map(_at_a_glance, value[:20]))
        text = f"[{items}]" if type(value) is list else f"({items})"
    text = re.sub(r"<[\w.]*?(\w+) object>", r"<a \1>", _with_fields(value, text))
    return text if len(text) <= width else f"{text[: width - 1]}…"


def _with_fields(value: object, text: str) -> str:
    """An object that has no `repr` of its own is told from others by its numbers and texts."""
    fields = fields_of(value) if type(value).__repr__ is object.__repr__ else {}
    plain = [f"{k}={show(v)}" for k, v in fields.items() if type(v) in (bool, int, float, str)]
    return f"<{type(value).__name__} {' '.join(plain[:2])}>" if plain else text


def _at_a_glance(item: object) -> str:
    """An object that prints in a few characters, as a card does, is shown that way."""
    with suppress(Exception):
        if (fields := fields_of(item)) and 0 < len(text := str(item).strip()) <= 6:
            holds_more = any(isinstance(each, _CONTAINERS) for each in fields.values())
            return f"{type(item).__name__}({text})" if holds_more else text
    return _with_fields(item, show(item))


def fields_of(value: object) -> dict[str, object]:
    """What an object keeps, read without running any of its properties."""
    if isinstance(value, type) or callable(value) or inspect.ismodule(value):
        return {}
    fields = dict(getattr(value, "__dict__", {}))
    for cls in type(value).__mro__:
        for name, member in vars(cls).items():
            if inspect.ismemberdescriptor(member) and cls.__module__ != "builtins":
                fields |= {name: getattr(value, name)} if hasattr(value, name) else {}
    return fields


def boxes_of(variables: Mapping[str, object], module: str) -> tuple[Box, ...]:
    """The variables, and what they lead to. `module` is the student's."""
    numbers: dict[int, int] = {}
    paths: dict[int, list[str]] = {0: [""]}
    pending: list[tuple[object, int]] = [(None, 0)]
    drawn = []

    def has_room(column: int) -> bool:
        return len(pending) <= _MOST_BOXES and column <= _DEEPEST

    def add_box(value: object, column: int) -> None:
        """A chain of objects of one class, such as a linked list's nodes, goes down one column."""
        numbers[id(value)] = len(pending)
        pending.append((value, column))
        kin = (each for each in fields_of(value).values() if type(each) is type(value))
        links = [each for each in kin if id(each) not in numbers]
        if len(links) == 1 and has_room(column):
            add_box(links[0], column)

    for number, (value, column) in enumerate(pending):
        contents = _contents(value, module) if number else dict(variables)
        slots = []
        for name, item in islice(contents.items(), _MOST_SLOTS):
            if id(item) not in numbers and has_room(column + 1):
                is_a_node = any(type(each) is type(item) for each, at in pending if at > 1)
                if (is_a_node and fields_of(item)) or _deserves_a_box(item, column, module):
                    add_box(item, column + 1)
            if (target := numbers.get(id(item))) is None:
                slots.append(Slot(name, brief(item)))
                continue
            slots.append(Slot(name, target=target))
            joint = "" if name.startswith("[") or not number else "."
            paths.setdefault(target, []).append(paths[number][0] + joint + name.split(" (")[0])
        if len(contents) > _MOST_SLOTS:
            slots.append(Slot("…", f"{len(contents) - _MOST_SLOTS} more"))
        drawn.append((value, tuple(slots), column))
    owners = [value for value, _, _ in drawn if type(value).__module__ == module]
    return tuple(
        Box(type(value).__name__, slots, column, _sharing(value, paths[number], owners))
        if number
        else Box("variables", slots, column)
        for number, (value, slots, column) in enumerate(drawn)
    )


def _contents(value: object, module: str) -> dict[str, object]:
    contents = fields_of(value)
    for cls in type(value).__mro__:  # a list in the class looks like each object's own
        for name, member in vars(cls).items() if cls.__module__ == module else ():
            is_value = not name.startswith("__") and not hasattr(member, "__get__")
            if is_value and name not in contents and _is_changed(cls, name):
                contents[f"{name} (of the class)"] = member
    if isinstance(value, dict):
        contents |= {f"[{brief(key, 14)}]": item for key, item in dict.items(value)}
    elif isinstance(value, (*_CONTAINERS, tuple)):
        plain: Any = next(kind for kind in (*_CONTAINERS, tuple) if isinstance(value, kind))
        contents |= {f"[{n}]": item for n, item in enumerate(plain.__iter__(value))}
    return contents


def _is_changed(cls: type, name: str) -> bool:
    """Whether a method seems to change a class attribute, which is then no mere table."""
    for code in (each.__code__ for each in functions_of(cls) if name in each.__code__.co_names):
        steps = {
            (each.opname, each.argval)
            for each in dis.get_instructions(code)
            if each.opname.startswith("STORE")
        }
        alters = not _MUTATORS.isdisjoint(code.co_names) or ("STORE_SUBSCR", None) in steps
        if ("STORE_ATTR", name) in steps or (alters and isinstance(vars(cls)[name], _CONTAINERS)):
            return True
    return False


def _common_home(value: object, owners: list[object]) -> str:
    """Where a list lives, if that is a place which all the objects of its owners' class share."""
    for cls in (cls for owner in owners for cls in type(owner).__mro__):
        for name, member in vars(cls).items():
            if member is value:
                return f"belongs to the class {cls.__name__}"
            if inspect.isfunction(member):
                if any(each is value for each in member.__defaults__ or ()):
                    return f"is the default value in `{cls.__name__}.{name}`"
                for each in member.__code__.co_names:
                    if member.__globals__.get(each) is value:
                        return f"is the global `{each}`"
    return ""


def _deserves_a_box(value: object, column: int, module: str) -> bool:
    """Not a number or text; nor, away from the variables, something as plain as a card."""
    if isinstance(value, _CONTAINERS):
        return True
    if isinstance(value, str | int | float) or type(value).__module__ == "random":
        return False
    inside = _contents(value, module).values()
    if not column and not isinstance(value, tuple):
        return bool(inside) or type(value).__module__ == module
    return any(isinstance(item, _CONTAINERS) or fields_of(item) for item in inside)


def _sharing(value: object, paths: list[str], owners: list[object]) -> str:
    kind, said = type(value).__name__, []
    if len(paths) > 1 and not isinstance(value, tuple):
        names = f"{', '.join(f'`{path}`' for path in paths[:-1])} and `{paths[-1]}`"
        said.append(f"{names} are one and the same {kind}: a change to one is a change to all.")
    if isinstance(value, _CONTAINERS) and (home := _common_home(value, owners)):
        said.append(f"The {kind} in `{paths[0]}` {home}, so every such object shares it.")
    return " ".join(said)
