"""Keeping changed code from leaving any trace: in files or on the screen.

This guards against accidents, in a student's own kernel. Under the grader, the process as a whole
is confined as well.
"""

import os
import sys
import threading
import time
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import Any

from cardbook.running.deadline import no_collections

_WRITING = os.O_WRONLY | os.O_RDWR | os.O_APPEND | os.O_CREAT | os.O_TRUNC
_REACHING_OUT = (
    *("os.", "shutil.", "subprocess.", "socket.", "ctypes.", "sqlite3.", "tempfile."),
    *("webbrowser.", "_thread.start", "builtins.breakpoint", "_winapi.", "winreg."),
)
_HARMLESS = {"os.listdir", "os.scandir", "os.walk"}
_HARMLESS |= {"object.__getattr__", "builtins.id", "exec", "compile"}  # too frequent to look into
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
