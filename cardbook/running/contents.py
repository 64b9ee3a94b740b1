"""Noting what some objects hold, so that whatever a run does to them can be undone."""

import sys
from collections.abc import Iterable
from operator import is_
from types import FunctionType
from typing import Any

_DEEPEST = 3


class Contents:
    """What is now in the lists, dicts, sets, objects and classes that some values lead to."""

    def __init__(self, values: Iterable[object]) -> None:
        self._saved: dict[int, tuple[Any, Any]] = {}
        for value in values:
            self._keep(value, _DEEPEST)

    @property
    def size(self) -> int:
        """How many values were kept."""
        return sum(len(saved) for _, saved in self._saved.values())

    def restore(self) -> None:
        """Undo every change to them."""
        for holder, saved in self._saved.values():
            if isinstance(holder, type):
                if not _is_same_dict(vars(holder), saved):
                    _restore_class(holder, saved)
            elif isinstance(holder, list):
                if len(holder) != len(saved) or not all(map(is_, list.__iter__(holder), saved)):
                    list.__setitem__(holder, slice(None), saved)
            elif not _is_same_dict(holder, saved) if isinstance(holder, dict) else holder != saved:
                kind: Any = dict if isinstance(holder, dict) else set
                kind.clear(holder)
                kind.update(holder, saved)

    def _keep(self, value: object, depth: int) -> None:
        if type(value) in (int, str, float) or id(value) in self._saved or depth < 0:
            return
        inner: Iterable[object] = ()
        if isinstance(value, type):
            if value.__module__.partition(".")[0] not in sys.stdlib_module_names:
                self._saved[id(value)] = value, dict(vars(value))
                inner = [v for k, v in vars(value).items() if k[:2] != "__" or k == "__init__"]
        elif isinstance(value, dict):
            self._saved[id(value)], inner = (value, dict.copy(value)), dict.values(value)
        elif isinstance(value, list):
            self._saved[id(value)] = value, (inner := list.copy(value))
        elif isinstance(value, set):
            self._saved[id(value)] = value, set.copy(value)
        elif isinstance(value, tuple):
            inner = value
        elif isinstance(value, FunctionType):
            inner = value.__defaults__ or ()
        elif not callable(value) and not isinstance(value, type(sys)):
            inner = [vars(value)] if type(value).__dictoffset__ else []
        for each in inner:
            self._keep(each, depth - 1)


def _is_same_dict(now: Any, saved: dict[Any, Any]) -> bool:
    return len(now) == len(saved) and all(map(is_, now.values(), saved.values()))


def _restore_class(cls: type, saved: dict[str, Any]) -> None:
    for name in vars(cls).keys() - saved.keys():
        type.__delattr__(cls, name)
    for name, value in saved.items():
        if vars(cls).get(name, cls) is not value:
            type.__setattr__(cls, name, value)
