"""Undoing what a student's code does to the libraries and the interpreter that the checker shares.

`random.seed = 42` is a slip for `random.seed(42)`, and must cost nothing.
"""

import builtins
import random
import sys
from collections.abc import Collection, Mapping
from decimal import getcontext
from functools import cache
from itertools import compress
from operator import getitem, is_, is_not
from types import BuiltinFunctionType, FunctionType, ModuleType, NoneType
from typing import Any

# A copy, so that this module still works when a student has replaced one of the built-ins.
globals()["__builtins__"] = vars(builtins).copy()
_Owner = ModuleType | type
_NEVER_OWNERS = {FunctionType, BuiltinFunctionType, property, str, int, tuple, dict, NoneType}
_IMMUTABLE_TYPE = 1 << 8
Reach = Mapping[_Owner, Collection[str] | None]
"""Modules and classes, each with the names of some of its members. None stands for all of them."""
ALWAYS_REACHED: Reach = dict.fromkeys([builtins, sys, random])


def libraries(packages: Collection[str], words: frozenset[str] | None = None) -> Reach:
    """What these words can reach, in Python's own packages and in `packages`."""
    shared = shared_packages(frozenset(packages))
    tops = shared if words is None else shared.intersection(words)
    found: list[_Owner] = [sys.modules[name] for name in sorted(tops) if name in sys.modules]
    seen, reach = set(map(id, found)), {}
    for owner in found:
        members = vars(owner)
        names = reach[owner] = None if words is None else sorted(words.intersection(members))
        values = list(members.values()) if names is None else map(members.__getitem__, names)
        for member in (each for each in values if type(each) not in _NEVER_OWNERS):
            if id(member) not in seen and _home(member) in shared:
                seen.add(id(member))
                found.append(member)
    return reach


@cache
def shared_packages(packages: frozenset[str]) -> frozenset[str]:
    """Python's own packages, the kit's, and these."""
    return (sys.stdlib_module_names | {"cardbook", "cardgames", "pytest", *packages}) - {"__main__"}


def _home(member: object) -> str:
    """The package of a module, or of a class that can be changed."""
    name = ""
    if type(member) is ModuleType:
        name = member.__name__
    elif isinstance(member, type) and not member.__flags__ & _IMMUTABLE_TYPE:
        name = member.__module__
    return str(name).partition(".")[0]


def _some(members: Mapping[str, object], names: Collection[str]) -> dict[str, object]:
    return {name: members[name] for name in names if name in members}


class Snapshot:
    """Members of modules and classes, and the interpreter's settings, as they are at one moment."""

    def __init__(self, reach: Reach) -> None:
        self._saved: dict[_Owner, dict[str, object]] = {}
        # The same again in three rows, which can be looked over without a loop in Python.
        self._homes, self._keys, self._values = list[Any](), list[str](), list[object]()
        self._sizes: dict[type, int] = {}
        self.add(reach)
        self._path, self._depth = sys.path.copy(), sys.getrecursionlimit()

    def add(self, reach: Reach) -> None:
        """Take in those of the modules and classes that are new."""
        self._digits = getcontext().prec
        for owner, names in reach.items():
            if owner in self._saved:
                continue
            members = vars(owner)
            saved = self._saved[owner] = members.copy() if names is None else _some(members, names)
            if isinstance(owner, type) and len(owner.__mro__) > 2:
                self._sizes[owner] = len(members)
            self._homes += [members] * len(saved)
            self._keys += saved
            self._values += saved.values()

    def restore(self, only: Reach | None = None) -> list[str]:
        """Put back what has been replaced, deleted or overridden, and name it.

        Whatever else was added does no harm.
        """
        undone = []
        sized = self._sizes.keys() if only is None else self._sizes.keys() & only
        if only is None:
            only = {} if self._is_intact() else dict.fromkeys(self._saved)
        for owner, names in only.items():
            members, saved = vars(owner), self._saved.get(owner, {})
            saved = saved if names is None else _some(saved, names)
            differs = map(is_not, map(members.get, saved), saved.values())
            for name, value in compress(saved.items(), differs):
                # A library's private data, and the streams in sys, change in the ordinary way.
                is_fixed = callable(value) or not (name.startswith("_") or owner is sys)
                if is_fixed:
                    setattr(owner, name, value)
                    undone.append(f"{owner.__name__}.{name}")
        for cls in sized:
            size = self._sizes[cls]
            for name in list(vars(cls))[size:] if len(vars(cls)) > size else ():
                is_fixed = callable(vars(cls)[name]) or not name.startswith("_")
                if is_fixed and any(name in vars(parent) for parent in cls.__mro__[1:-1]):
                    delattr(cls, name)
                    undone.append(f"{cls.__name__}.{name}")
        sys.setrecursionlimit(self._depth)
        if sys.path != self._path:
            sys.path += [path for path in self._path if path not in sys.path]
        return undone

    def restore_precision(self) -> list[str]:
        """Undo `getcontext().prec = 2`, which is meant as two places, and rounds 125 to 120."""
        if (context := getcontext()).prec >= self._digits:
            return []
        context.prec = self._digits
        return ["decimal.getcontext().prec"]

    def _is_intact(self) -> bool:
        try:
            return all(map(is_, map(getitem, self._homes, self._keys), self._values))
        except KeyError:
            return False
