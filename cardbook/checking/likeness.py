"""A value of the reference's as JSON, and back again as something to compare an answer's with.

The student's classes are not the reference's, so their objects are never equal. An object is
described by its class's name and its public attributes, and anything that has those is like it.
"""

import dataclasses
import sys
from collections.abc import Iterable, Iterator, Mapping, Set
from contextlib import suppress
from decimal import Decimal
from enum import Enum, Flag
from fractions import Fraction
from functools import cached_property
from itertools import islice
from typing import Any

from cardbook.checking.values import Pattern, same, show

_OBJECTS_DEEP = 3  # a property may make a new object every time, or lead back to this one
_MOST_LINKED = 60
ITEMS_TAKEN = 1000  # an iterator may never end
_EXACT = {"Fraction": Fraction, "Decimal": Decimal}
_WORKED_OUT = (property, cached_property)
_ABSENT = object()


def described(value: Any) -> Any:
    """A value as JSON, which is the same in every process.

    >>> described([1, ("a", None), {2.5}])
    [1, {'tuple': ['a', None]}, {'set': [2.5]}]
    """
    return _described(value, _OBJECTS_DEEP, set(), {})


def _described(value: Any, depth: int, kin: set[type], linked: dict[int, object]) -> Any:
    """An object that is held by one of its `kin`, as in a list or a tree, counts as no deeper."""

    def each(items: Iterable[Any]) -> list[Any]:
        return [_described(item, depth, kin, linked) for item in items]

    kind = type(value)
    if value is None or kind in (bool, int, float, str):
        return value
    if kind in _EXACT.values():
        return {kind.__name__: str(value)}
    if isinstance(value, list):
        return each(value)
    if isinstance(value, tuple):
        return {"tuple": each(value)}
    if isinstance(value, set | frozenset):
        return {"set": sorted(each(value), key=repr)}
    if isinstance(value, dict):
        return {"dict": [each(pair) for pair in value.items()]}
    if isinstance(value, Iterator):
        return {"items": each(islice(value, ITEMS_TAKEN))}
    if isinstance(value, type):
        return {"class": value.__name__}
    if callable(value) and hasattr(value, "__name__"):
        return {"function": None}
    shown = show(value)
    if isinstance(value, Flag):
        return {"flags": [kind.__name__, shown, _flags(value)]}
    if kind.__module__.partition(".")[0] in sys.stdlib_module_names:
        return {"shown": [kind.__name__, shown]}
    family, parts = set(kind.__mro__[:-1]), {}
    if family & kin and id(value) not in linked and len(linked) < _MOST_LINKED:
        depth, linked[id(value)] = depth + 1, value
    for name, part in _public(value) if depth else ():
        is_held = any(part is each for each in getattr(value, "__dict__", {}).values())
        is_held = is_held or name in getattr(kind, "__slots__", ())
        parts[name] = _described(part, depth - 1, family if is_held else set(), linked)
    return {"object": [kind.__name__, shown, parts]}


def _flags(value: Flag) -> list[str]:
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


def expectation(data: Any) -> Any:
    """What `described` described, for `same`: the value itself if it is plain, or a pattern.

    >>> expectation(described({"a": (1, {2})}))
    {'a': (1, {2})}
    """
    if isinstance(data, list):
        return [expectation(item) for item in data]
    if not isinstance(data, dict):
        return data
    ((tag, content),) = data.items()
    match tag:
        case "tuple":
            return tuple(expectation(content))
        case "set":
            items = expectation(content)
            return _Unordered(Set, items) if _has_pattern(items) else set(map(_frozen, items))
        case "dict":
            pairs = [tuple(expectation(pair)) for pair in content]
            if _has_pattern([key for key, _ in pairs]):
                return _Unordered(Mapping, pairs)
            return {_frozen(key): value for key, value in pairs}
        case "items":
            return Items(expectation(content))
        case "class" | "function":
            return _Callable(content)
        case "shown":
            return _Shown(*content)
        case "flags":
            return _Flags(*content)
        case "object":
            kind, shown, parts = content
            return _Object(kind, shown, {name: expectation(part) for name, part in parts.items()})
    return _EXACT[tag](content)


def narrowed(got: Any, wanted: Any) -> tuple[str, Any, Any]:
    """The path into two unlike values, such as "[2].rank", and what each has there.

    It is empty unless objects are involved, whose `repr` may well not show how they differ.
    """
    inner: list[tuple[str, Any, Any]] = []
    if isinstance(wanted, _Object) and wanted.is_of_its_class(got):
        parts = wanted.parts.items()
        inner = [(f".{name}", getattr(got, name, _ABSENT), part) for name, part in parts]
    elif type(wanted) in (list, tuple) and _has_pattern(wanted):
        as_long = isinstance(got, type(wanted)) and len(got) == len(wanted)
        inner = [(f"[{at}]", got[at], part) for at, part in enumerate(wanted) if as_long]
    for path, theirs, ours in inner:
        if theirs is _ABSENT:
            return path, _Shown("", "no such attribute"), ours
        if not same(theirs, ours):
            rest, theirs, ours = narrowed(theirs, ours)
            return path + rest, theirs, ours
    return "", got, wanted


def _has_pattern(value: object) -> bool:
    if isinstance(value, list | tuple):
        return any(map(_has_pattern, value))
    return isinstance(value, Pattern)


def _frozen(value: Any) -> Any:
    if isinstance(value, tuple):
        return tuple(map(_frozen, value))
    return frozenset(value) if isinstance(value, set) else value


@dataclasses.dataclass(repr=False)
class _Object(Pattern):
    kind: str
    shown: str
    parts: dict[str, Any]

    def __repr__(self) -> str:
        return self.shown

    def is_of_its_class(self, got: object) -> bool:
        return any(cls.__name__ == self.kind for cls in type(got).__mro__)

    def fits(self, got: Any) -> bool:
        parts = self.parts.items()
        return self.is_of_its_class(got) and all(
            same(getattr(got, name, _ABSENT), part) for name, part in parts
        )


@dataclasses.dataclass(repr=False)
class _Shown(Pattern):
    """One of Python's own values, such as a range or a date."""

    kind: str
    shown: str

    def __repr__(self) -> str:
        return self.shown

    def fits(self, got: Any) -> bool:
        return type(got).__name__ == self.kind and self.shown in (show(got), f"<a {self.kind}>")


@dataclasses.dataclass(repr=False)
class _Flags(_Shown):
    names: list[str]

    def fits(self, got: Any) -> bool:
        is_of_its_class = isinstance(got, Flag) and type(got).__name__ == self.kind
        return is_of_its_class and _flags(got) == self.names


@dataclasses.dataclass(repr=False)
class _Callable(Pattern):
    """The class of this name, or with no name, any function."""

    name: str | None

    def __repr__(self) -> str:
        return f"the class {self.name}" if self.name else "a function"

    def fits(self, got: Any) -> bool:
        return isinstance(got, type) and got.__name__ == self.name if self.name else callable(got)


@dataclasses.dataclass(repr=False)
class Items(Pattern):
    """What an iterator yields. Anything that can be looped over will do."""

    items: list[Any]

    def __repr__(self) -> str:
        return repr(self.items)

    def fits(self, got: Any) -> bool:
        return isinstance(got, Iterable) and same(list(islice(got, ITEMS_TAKEN)), self.items)


@dataclasses.dataclass(repr=False)
class _Unordered(Pattern):
    """A set of objects, or the pairs of a dict that has objects for keys."""

    kind: type
    items: list[Any]

    def __repr__(self) -> str:
        shown = (repr(i) if self.kind is Set else f"{i[0]!r}: {i[1]!r}" for i in self.items)
        return "{" + ", ".join(shown) + "}"

    def fits(self, got: Any) -> bool:
        if not isinstance(got, Set | Mapping) or not isinstance(got, self.kind):
            return False
        left = list(got.items() if isinstance(got, Mapping) else got)
        for item in self.items:
            at = next((at for at, theirs in enumerate(left) if same(theirs, item)), None)
            if at is None:
                return False
            del left[at]
        return not left
