"""A description of a value, as something to compare an answer's value with."""

import dataclasses
from collections import deque
from collections.abc import Iterable, Mapping, Set
from enum import Flag
from itertools import islice
from typing import Any

from cardbook.checking.descriptions import COLLECTIONS, EXACT, ITEMS_TAKEN, flags_in
from cardbook.checking.values import Pattern, same, show

_ABSENT = object()


def expectation(data: Any) -> Any:
    """What `described` described, for `same`: the value itself if it is plain, or a pattern.

    >>> expectation({"dict": [["a", {"tuple": [1, {"set": [2]}]}]]})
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
        case "hex":
            return int(content, 16)
        case "bytes":
            return bytes.fromhex(content)
        case "itself":
            return _Itself()
        case "ordered":
            shown, pairs = content
            return _Ordered("OrderedDict", shown, expectation(pairs))
        case "deque":
            shown, items, maxlen = content
            return _Deque("deque", shown, expectation(items), maxlen)
        case "with":
            contents, parts = content
            parts = {name: expectation(part) for name, part in parts.items()}
            return _Extended("object", repr(wanted := expectation(contents)), parts, wanted)
        case "flags":
            return _Flags(*content)
        case "object":
            kind, shown, parts = content
            return _Object(kind, shown, {name: expectation(part) for name, part in parts.items()})
    return EXACT[tag](content)


def narrowed(got: Any, wanted: Any) -> tuple[str, Any, Any]:
    """The path into two unlike values, such as "[2].rank", and what each has there.

    It is empty but for objects and long lists, whose `repr` may not show how they differ.
    """
    inner: list[tuple[str, Any, Any]] = []
    if isinstance(wanted, _Extended) and not same(got, wanted.contents):
        return narrowed(got, wanted.contents)
    if isinstance(wanted, _Object) and wanted.is_of_its_class(got):
        parts = wanted.parts.items()
        inner = [(f".{name}", getattr(got, name, _ABSENT), part) for name, part in parts]
    elif type(wanted) in (list, tuple) and (_has_pattern(wanted) or show(got) == show(wanted)):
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
class _Extended(_Object):
    """A subclass of list, dict or set, which has attributes as well as its contents."""

    contents: Any

    def fits(self, got: Any) -> bool:
        return same(got, self.contents) and super().fits(got)


class _Itself(Pattern):
    """The place at which a collection holds itself."""

    def __repr__(self) -> str:
        return "..."

    def fits(self, got: Any) -> bool:
        return isinstance(got, COLLECTIONS)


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
class _Ordered(_Shown):
    """An OrderedDict, for which any dict will do that has its order."""

    pairs: list[Any]

    def fits(self, got: Any) -> bool:
        return isinstance(got, dict) and same(list(got.items()), self.pairs)


@dataclasses.dataclass(repr=False)
class _Deque(_Shown):
    items: list[Any]
    maxlen: int | None

    def fits(self, got: Any) -> bool:
        return isinstance(got, deque) and got.maxlen == self.maxlen and same(list(got), self.items)


@dataclasses.dataclass(repr=False)
class _Flags(_Shown):
    names: list[str]

    def fits(self, got: Any) -> bool:
        is_of_its_class = isinstance(got, Flag) and type(got).__name__ == self.kind
        return is_of_its_class and flags_in(got) == self.names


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
