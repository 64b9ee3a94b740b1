"""Stopping a loop over an object whose `__next__` has a `yield` in it.

Calling such a method only makes a generator, and runs no line of Python. So `list(cards)` would
fill the memory, and neither a deadline nor Ctrl-C would ever get a turn.
"""

from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from functools import wraps
from inspect import isgeneratorfunction
from itertools import count
from typing import Any, NoReturn

from cardbook.running.deadline import TimedOut

MOST_ITEMS = 1_000


class NeverEnds(TimedOut):
    """A `__next__` that yields has been called over and over."""


def yielding_iterators(values: Iterable[object]) -> set[type]:
    """Those of the values that are classes with a `yield` in their own `__next__`."""
    classes = (each for each in values if isinstance(each, type))
    return {each for each in classes if isgeneratorfunction(vars(each).get("__next__"))}


def bound(cls: type, stop: Callable[[], NoReturn]) -> None:
    """Have a class's `__next__` call `stop` after every so many items."""
    method, calls = vars(cls)["__next__"], count(1)

    @wraps(method)
    def counting(self: object) -> Any:
        return method(self) if next(calls) % MOST_ITEMS else stop()

    type.__setattr__(cls, "__next__", counting)


@contextmanager
def bounded(classes: Collection[type]) -> Iterator[None]:
    """In the block, a loop over one of these classes' objects ends in `NeverEnds`."""
    methods = {cls: vars(cls)["__next__"] for cls in classes}
    for cls in classes:
        bound(cls, _stop)
    try:
        yield
    finally:
        for cls, method in methods.items():
            type.__setattr__(cls, "__next__", method)


def _stop() -> NoReturn:
    raise NeverEnds(f"still running after {MOST_ITEMS:,} items, so it was stopped")
