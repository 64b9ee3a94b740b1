"""Keeping changed code from leaving any trace: in files, on the screen, or in shared objects.

This guards against accidents, in a student's own kernel. Under the grader, the process as a whole
is confined as well.
"""

import os
import sys
import threading
import time
import warnings
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from operator import is_
from typing import Any

from cardbook.running.deadline import no_collections

_WRITING = os.O_WRONLY | os.O_RDWR | os.O_APPEND | os.O_CREAT | os.O_TRUNC
_REACHING_OUT = (
    *("os.", "shutil.", "subprocess.", "socket.", "ctypes.", "sqlite3.", "tempfile."),
    *("webbrowser.", "_thread.start", "builtins.breakpoint", "_winapi.", "winreg."),
)
_HARMLESS = {"os.listdir", "os.scandir", "os.walk"}
_HARMLESS |= {"object.__getattr__", "builtins.id", "exec", "compile"}  # too frequent to look into
_DEEPEST = 3
_confined: set[int] = set()


def _audit(event: str, arguments: tuple[Any, ...]) -> None:
    if not _confined or event in _HARMLESS or threading.get_ident() not in _confined:
        return
    writes = event == "open" and arguments[2] & _WRITING and arguments[0] != os.devnull
    if writes or event.startswith(_REACHING_OUT):
        raise PermissionError(f"{event} is not allowed while a change is being tried")


@cache
def _start_auditing() -> None:
    """A hook cannot be removed, so there is one, which does nothing between searches."""
    sys.addaudithook(_audit)


@contextmanager
def confined() -> Iterator[None]:
    """In the block, nothing is written, started, shown, logged or waited for."""
    _start_auditing()
    with ExitStack() as stack:
        stack.enter_context(warnings.catch_warnings(action="ignore"))
        if capture := sys.modules.get("IPython.utils.capture"):
            stack.enter_context(capture.capture_output(stdout=False, stderr=False))
        if logging := sys.modules.get("logging"):
            stack.callback(logging.disable, logging.root.manager.disable)
            logging.disable()
        stack.enter_context(no_collections())  # a finalizer would count against some trial
        stack.callback(setattr, time, "sleep", time.sleep)
        vars(time)["sleep"] = lambda seconds: None
        stack.callback(_confined.discard, threading.get_ident())
        _confined.add(threading.get_ident())
        yield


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
                inner = [v for k, v in vars(value).items() if not k.startswith("__")]
        elif isinstance(value, dict):
            self._saved[id(value)], inner = (value, dict.copy(value)), dict.values(value)
        elif isinstance(value, list):
            self._saved[id(value)] = value, (inner := list.copy(value))
        elif isinstance(value, set):
            self._saved[id(value)] = value, set.copy(value)
        elif isinstance(value, tuple):
            inner = value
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
