"""Stopping a loop over an object whose `__next__` or `__getitem__` has a `yield` in it.

Calling such a method only makes a generator, and runs no line of Python. So `list(cards)` would
fill the memory, and neither a deadline nor Ctrl-C would ever get a turn.
"""

from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from functools import partial, wraps
from inspect import isgeneratorfunction
from itertools import count
from typing import Any, NoReturn

from cardbook.running.deadline import TimedOut

MOST_ITEMS = 1_000
GIVING_ITEMS = {"__next__": "StopIteration", "__getitem__": "IndexError"}
"""The methods that a loop calls for each item, and the error with which each ends it."""


class NeverEnds(TimedOut):
    """Such a method has been called over and over. `method` is its name."""

    method = ""


def yielding_iterators(values: Iterable[object]) -> set[type]:
    """Those of the values that are classes with a `yield` in such a method of their own."""
    return {each for each in values if isinstance(each, type) and _yielding(each)}


def _yielding(cls: type) -> dict[str, Any]:
    methods = {name: vars(cls).get(name) for name in GIVING_ITEMS}
    return {name: method for name, method in methods.items() if isgeneratorfunction(method)}


def bound(cls: type, stop: Callable[[str], NoReturn]) -> None:
    """Have each such method of a class call `stop`, with its name, after every so many items."""
    for name, method in _yielding(cls).items():
        type.__setattr__(cls, name, _counting(method, partial(stop, name)))


def _counting(method: Any, stop: Callable[[], NoReturn]) -> Any:
    calls = count(1)
    return wraps(method)(lambda *given: method(*given) if next(calls) % MOST_ITEMS else stop())


@contextmanager
def bounded(classes: Collection[type]) -> Iterator[None]:
    """In the block, a loop over one of these classes' objects ends in `NeverEnds`."""
    methods = [(cls, *pair) for cls in classes for pair in _yielding(cls).items()]
    for cls in classes:
        bound(cls, _stop)
    try:
        yield
    finally:
        for cls, name, method in methods:
            type.__setattr__(cls, name, method)


def _stop(method: str) -> NoReturn:
    error = NeverEnds(f"still running after {MOST_ITEMS:,} items, so it was stopped")
    error.method = method
    raise error
