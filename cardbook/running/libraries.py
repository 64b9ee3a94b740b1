"""Undoing what a student's code does to the libraries and the interpreter that the checker shares.

`random.seed = 42` is a slip for `random.seed(42)`, and must cost nothing.
"""

import builtins
import random
import sys
from collections.abc import Collection, Iterable
from decimal import getcontext
from functools import cache
from itertools import compress
from operator import getitem, is_, is_not
from types import ModuleType
from typing import Any

# A copy, so that this module still works when a student has replaced one of the built-ins.
globals()["__builtins__"] = vars(builtins).copy()
_Owner = ModuleType | type
_IMMUTABLE_TYPE = 1 << 8
ALWAYS_REACHED: tuple[_Owner, ...] = (builtins, sys, random)


def libraries(packages: Collection[str], words: frozenset[str] | None = None) -> list[_Owner]:
    """The modules and classes, Python's and those of `packages`, that these words can reach."""
    shared = shared_packages(frozenset(packages))
    tops = shared if words is None else shared.intersection(words)
    loaded = (sys.modules[name] for name in sorted(tops) if name in sys.modules)
    found: list[_Owner] = list(dict.fromkeys([*ALWAYS_REACHED, *loaded]))
    seen = set(map(id, found))
    for owner in found:
        members = vars(owner)
        for name in list(members) if words is None else words.intersection(members):
            if id(member := members[name]) not in seen and _home(member) in shared:
                seen.add(id(member))
                found.append(member)
    return found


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


class Snapshot:
    """Modules and classes, and the interpreter's settings, as they are at one moment.

    With `names`, only the members of those names are kept.
    """

    def __init__(self, owners: Iterable[_Owner], names: frozenset[str] | None = None) -> None:
        self._saved: dict[int, tuple[_Owner, dict[str, object]]] = {}
        self._names = names
        # The same again in three rows, which can be looked over without a loop in Python.
        self._homes, self._keys, self._values = list[Any](), list[str](), list[object]()
        self._sizes: dict[int, tuple[type, int]] = {}
        self.add(owners)
        self._path, self._depth = sys.path.copy(), sys.getrecursionlimit()

    def add(self, owners: Iterable[_Owner]) -> None:
        """Take in those of the owners that are new."""
        self._digits = getcontext().prec
        for owner in owners:
            members = vars(owner)
            if id(owner) in self._saved:
                continue
            if self._names is None:
                saved = members.copy()
            else:
                saved = {name: members[name] for name in sorted(self._names.intersection(members))}
            self._saved[id(owner)] = owner, saved
            if isinstance(owner, type) and len(owner.__mro__) > 2:
                self._sizes[id(owner)] = owner, len(members)
            self._homes += [members] * len(saved)
            self._keys += saved
            self._values += saved.values()

    def restore(self, only: Iterable[_Owner] | None = None) -> list[str]:
        """Put back what has been replaced, deleted or overridden, and name it.

        Whatever else was added does no harm.
        """
        undone = []
        keys = self._saved.keys() & map(id, only) if only is not None else self._saved.keys()
        for key in () if only is None and self._is_intact() else keys:
            owner, saved = self._saved[key]
            members = vars(owner)
            differs = map(is_not, map(members.get, saved), saved.values())
            for name, value in compress(saved.items(), differs):
                # A library's private data, and the streams in sys, change in the ordinary way.
                is_fixed = callable(value) or not (name.startswith("_") or owner is sys)
                if is_fixed:
                    setattr(owner, name, value)
                    undone.append(f"{owner.__name__}.{name}")
        for cls, size in (self._sizes[key] for key in keys if key in self._sizes):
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
