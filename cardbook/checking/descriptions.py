"""A value of the reference's as JSON, which a handout can carry in the reference's place.

The student's classes are not the reference's, so their objects are never equal. An object is
described by its class's name and its public attributes, and anything that has those is like it.
"""

import dataclasses
import sys
from collections import OrderedDict, deque
from collections.abc import Callable, Iterable, Iterator, MappingView, ValuesView
from contextlib import suppress
from decimal import Decimal
from enum import Enum, Flag
from fractions import Fraction
from functools import cached_property
from itertools import islice
from types import SimpleNamespace
from typing import Any

from cardbook.checking.values import MOST_BITS, show

_OBJECTS_DEEP = 3  # a property may make a new object every time, or lead back to this one
_MOST_LINKED = 60
ITEMS_TAKEN = 1000  # an iterator may never end
EXACT = {"Fraction": Fraction, "Decimal": Decimal, "complex": complex}
COLLECTIONS = (list, tuple, set, frozenset, dict, deque, Iterator, MappingView)
_WORKED_OUT = (property, cached_property)


@dataclasses.dataclass
class _Seen:
    """The ids of the collections `around` a value, and the `linked` objects that were followed."""

    around: set[int] = dataclasses.field(default_factory=set)
    linked: dict[int, object] = dataclasses.field(default_factory=dict)


def described(value: Any) -> Any:
    """A value as JSON, which is the same in every process.

    >>> described([1, ("a", None), {2.5}])
    [1, {'tuple': ['a', None]}, {'set': [2.5]}]
    """
    return _described(value, _OBJECTS_DEEP, set(), _Seen())


def _described(value: Any, depth: int, kin: set[type], seen: _Seen) -> Any:
    """An object that is held by one of its `kin`, as in a list or a tree, counts as no deeper."""
    kind = type(value)
    if kind is int and value.bit_length() > MOST_BITS:
        return {"hex": hex(value)}
    if kind in (bytes, bytearray):
        return {"bytes": value.hex()}
    if value is None or kind in (bool, int, float, str):
        return value
    if kind in EXACT.values():
        return {kind.__name__: str(value)}
    if isinstance(value, COLLECTIONS):
        if id(value) in seen.around:
            return {"itself": None}
        seen.around.add(id(value))
        contents = _contents(value, lambda items: [_described(i, depth, kin, seen) for i in items])
        seen.around.remove(id(value))
        has_more = not _is_pythons(kind) and isinstance(value, list | dict | set | deque)
        parts = _parts(value, depth, kin, seen) if has_more else {}
        return {"with": [contents, parts]} if parts else contents
    if isinstance(value, type):
        return {"class": value.__name__}
    if callable(value) and hasattr(value, "__name__"):
        return {"function": None}
    shown = show(value)
    if isinstance(value, Flag):
        return {"flags": [kind.__name__, shown, flags_in(value)]}
    if _is_pythons(kind) and kind is not SimpleNamespace:
        return {"shown": [kind.__name__, shown]}
    return {"object": [kind.__name__, shown, _parts(value, depth, kin, seen)]}


def _contents(value: Any, each: Callable[[Iterable[Any]], list[Any]]) -> Any:
    match value:
        case list():
            return each(value)
        case tuple():
            return {"tuple": each(value)}
        case OrderedDict():
            return {"ordered": [show(value), each(value.items())]}
        case deque():
            return {"deque": [show(value), each(value), value.maxlen]}
        case dict():
            return {"dict": [each(pair) for pair in value.items()]}
        case Iterator() | ValuesView():
            return {"items": each(islice(value, ITEMS_TAKEN))}
    return {"set": sorted(each(value), key=repr)}


def _parts(value: object, depth: int, kin: set[type], seen: _Seen) -> dict[str, Any]:
    kind, linked = type(value), seen.linked
    family, parts = set(kind.__mro__[:-1]), {}
    if family & kin and id(value) not in linked and len(linked) < _MOST_LINKED:
        depth, linked[id(value)] = depth + 1, value
    for name, part in _public(value) if depth else ():
        is_held = any(part is each for each in getattr(value, "__dict__", {}).values())
        is_held = is_held or name in getattr(kind, "__slots__", ())
        parts[name] = _described(part, depth - 1, family if is_held else set(), seen)
    return parts


def _is_pythons(kind: type) -> bool:
    return kind.__module__.partition(".")[0] in sys.stdlib_module_names


def flags_in(value: Flag) -> list[str]:
    """Unlike the `name` of several flags together, this is the same however they were ordered."""
    return sorted(str(member.name) for member in value)


def _public(value: object) -> Iterator[tuple[str, object]]:
    names = ["name"] if isinstance(value, Enum) else list(getattr(value, "__dict__", ()))
    for cls in () if isinstance(value, Enum) else type(value).__mro__[:-1]:
        names += [n for n, m in vars(cls).items() if isinstance(m, _WORKED_OUT)]
        names += getattr(cls, "__slots__", ())
    for name in dict.fromkeys(names):
        with suppress(Exception):
            if not name.startswith("_"):
                yield name, getattr(value, name)
