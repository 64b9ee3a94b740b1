"""Counting what changed code does, so that a search ends alike on a fast machine and a slow one.

Trials are many, so their code counts for itself: a call of `TICK` is written into each function
and loop. The few runs that have to be followed line by line are traced, which is far slower.
"""

import itertools
import keyword
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from itertools import count
from types import FrameType
from typing import Any

from cardbook.running.deadline import Stopped, is_guarding

FILE = "<trial>"
TICK = "__tick__"
RANGE = "__r__"  # as long as "range", so that every column stays where it is
EACH = "__each__"
Watcher = Callable[[FrameType, str, Any], None]

_LARGEST_VALUE, _MOST_ITEMS = 100_000, 10_000
_LOOKS = frozenset([8, 11, 14, 18, *range(22, 2000, 8)])  # when in a lap sizes are looked at
_GROWING = (list, tuple, str, int)
_BLANK = r"(?:[ \t]*(?:#.*)?\n)+"
_DOCSTRING = r"""(?:[ \t]+r?(?:\"\"\"(?s:.*?)\"\"\"|'''(?s:.*?)''')[ \t]*\n)?"""
_HEADER = r"^[ \t]*(?:for .*|def [^\n]*?\((?s:.*?)\)(?: *->.*)?):"
_BODY = re.compile(rf"({_HEADER}{_BLANK})(?=([ \t]+)){_DOCSTRING}", re.MULTILINE)
_WHILE = re.compile(r"^([ \t]*while\b)(?:(.*:=.*)(?=:))?", re.MULTILINE)
_RANGE = re.compile(r"(?<![\w.'\"])(?<!def )(?<! in )range(?=\()")
_CLAUSE = re.compile(r"(?<=[\w)\]}]) for [\w, ()]+? in (?![^\n]*(?: or |\|))(?=[^\n]*[)\]}])")
_SHIFT = re.compile(r"(?m)^[^'\"#\n]*<<=?")
_STARRED = re.compile(r"(?m)^[^'\"#\n]*\*[^'\"#\n]*")
_TIMES = re.compile(r"(\w+|[)\]]) *\*(\*(?!=)|=|(?! *(?:\*|\d{1,3}\b)))")
_CATCH_ALL = re.compile(r"\bexcept\s*(BaseException\s*)?(?=:|as\b)")
_ADDS_ITEMS = re.compile(r"(?:\.extend\(|\+= )(.*)")
_NEXT_YIELDS = re.compile(
    r"(?m)^( *)def __(?:next|getitem)__\(.*\n(?:(?:\1 .*| *)\n)*?\1 .*\byield\b"
)
_LAZY = re.compile(r"(?:self|(?:iter|islice|super\(\)\.__iter__)\(.*)\)?")
_HOLDS_A_LAZY = re.compile(rf"(?m)^ *+(.+?) = {_LAZY.pattern}$")


class Exhausted(Stopped):
    """Changed code ran for longer, or grew larger, than working code would."""


def stoppable(source: str) -> str:
    """Code in which no `except` swallows `Exhausted`, and no `range` is vast."""
    source = _RANGE.sub(RANGE, source) if "range(" in source else source
    return _CATCH_ALL.sub("except Exception ", source) if "except" in source else source


def may_swell(source: str) -> bool:
    """Whether code may fill the memory between two ticks.

    It may if it extends a list with an iterator over itself, or yields where one item is due.

    >>> may_swell("rest = self\\nself.cards.extend(rest)"), may_swell("self.cards += self.more")
    (True, False)
    """
    additions = _ADDS_ITEMS.findall(source)
    holders = _HOLDS_A_LAZY.findall(source) if additions else ()
    if any(_LAZY.fullmatch(each) or each.removesuffix(")") in holders for each in additions):
        return True
    return "yield" in source and bool(_NEXT_YIELDS.search(source))


def short_range(*bounds: int) -> range:
    """A `range` for changed code: one call of `list` on a vast one could not be stopped."""
    if (numbers := range(*bounds))[_LARGEST_VALUE:]:
        raise Exhausted("did not finish")
    return numbers


@contextmanager
def short_iterators() -> Iterator[None]:
    """In the block, the endless iterators of `itertools` give up, as `list` of one must."""
    endless = {name: getattr(itertools, name) for name in ("count", "cycle")}

    def give_up() -> Iterator[Any]:
        raise Exhausted("did not finish")
        yield

    def short(make: Callable[..., Iterator[Any]], *given: Any, **named: Any) -> Iterator[Any]:
        return itertools.chain(itertools.islice(make(*given, **named), _MOST_ITEMS), give_up())

    vars(itertools).update({name: partial(short, make) for name, make in endless.items()})
    try:
        yield
    finally:
        vars(itertools).update(endless)


def ticking(source: str) -> str:
    """Code that ticks on entering a function, and on each pass of a loop or a comprehension.

    >>> print(ticking("def f(n):\\n    while n:\\n        n -= 1"))
    def f(n):
        __tick__()
        while __tick__() and n:
            n -= 1
    """
    if "while" in source:
        source = _WHILE.sub(_ticking_while, source)
    source = _CLAUSE.sub(_ticking_clause, source)
    return _BODY.sub(lambda found: f"{found[0]}{found[2]}{TICK}()\n", with_small_numbers(source))


def with_small_numbers(source: str) -> str:
    """Code that stops at a `<<`, a `*` or a `**` whose result would be vast.

    >>> with_small_numbers("f(**options) ** n * 2 * m")
    'f(**options) ** __each__ ** n * 2 * __each__ ** m'
    """
    source = _STARRED.sub(_small_products, source) if "*" in source else source
    return _SHIFT.sub(_small_shifts, source) if "<<" in source else source


def _ticking_clause(found: re.Match[str]) -> str:
    before = found.string[found.string.rfind("\n", 0, found.start()) + 1 : found.start()]
    is_text = before.count('"') % 2 or before.count("'") % 2
    return found[0] if is_text else f"{found[0]}{EACH} | "


def _small_shifts(code: re.Match[str]) -> str:
    return re.sub(r"<<(?!=)", f"<< {EACH} +", code[0])


def _small_products(code: re.Match[str]) -> str:
    def guarded(found: re.Match[str]) -> str:
        if keyword.iskeyword(found[1]) or found[1] == "case":  # the star unpacks
            return found[0]
        return f"{found[0]} {EACH} {'^' if found[2] == '=' else '**'}"

    return _TIMES.sub(guarded, code[0])


def _ticking_while(found: re.Match[str]) -> str:
    return f"{found[1]} {TICK}() and" + (f" ({found[2]})" if found[2] else "")  # as := needs


class _Count(int):
    """A whole number that refuses to be the exponent, or a factor, of something vast."""

    def __rmul__(self, other: Any) -> Any:
        _limit_product(other, int(self))
        return NotImplemented

    def __rpow__(self, base: Any, modulus: Any = None) -> Any:
        if isinstance(base, int) and base.bit_length() * int(self) > _LARGEST_VALUE:
            raise Exhausted("did not finish")
        return base ** int(self)


class _Repeated:
    """Makes a text, a list or a tuple refuse to be repeated a vast number of times."""

    def __rmul__(self, count: Any) -> Any:
        items = type(self).__bases__[-1](self)
        _limit_product(items, count)
        return count * items


# Each is still of its own kind, since an answer's `__mul__` may be handed one.
_GUARDED = {int: _Count} | {k: type(k.__name__, (_Repeated, k), {}) for k in (list, tuple, str)}


def _limit_product(value: Any, count: Any) -> None:
    if type(value) in _GROWING and type(count) is int:
        size = value.bit_length() + count.bit_length() if type(value) is int else len(value) * count
        if size > _LARGEST_VALUE:
            raise Exhausted("did not finish")


class Ticker:
    """Ends a run that ticks more often than its allowance in one lap, or that swells."""

    def __init__(self) -> None:
        self.start(0)

    def start(self, allowance: int) -> None:
        """Begin a run, and its first lap."""
        self.ticks = self._lap_start = self._longest = 0
        self.limit = self._allowance = allowance

    def lap(self) -> None:
        """Begin another lap, unless the run is over."""
        self._longest, self._lap_start = self.longest, self.ticks
        if self.ticks <= self.limit:
            self.limit = self.ticks + self._allowance

    @property
    def longest(self) -> int:
        """The most ticks that a lap has taken."""
        return max(self._longest, self.ticks - self._lap_start)

    def __or__(self, items: Iterable[Any]) -> Iterator[Any]:
        """The items, with a tick for each. An operator needs no closing bracket to be found."""
        return (item for item in items if self.tick())

    def __add__(self, places: Any) -> Any:
        """The size of a shift, unless the number that it made would fill the memory."""
        if isinstance(places, int) and places > _LARGEST_VALUE:
            raise Exhausted("did not finish")
        return places

    def __pow__(self, operand: Any) -> Any:
        """An exponent or a factor that refuses to make something vast."""
        return _GUARDED[type(operand)](operand) if type(operand) in _GUARDED else operand

    __xor__ = __pow__  # which binds loosely enough to take in all that follows a `*=`

    def rest(self) -> None:
        """Leave room for what is done with a run's results, such as showing one."""
        self.limit = self.ticks + _LARGEST_VALUE

    def tick(self) -> bool:
        self.ticks += 1
        if self.ticks > self.limit:
            raise Exhausted("did not finish")
        if self.ticks - self._lap_start in _LOOKS and _has_swollen(sys._getframe(1)):
            self.limit = 0
        return True


class Sample:
    """How many `ticks` a run takes over its first so many calls; 0 if it makes fewer."""

    CALLS = 4_000

    def __init__(self, ticker: Ticker) -> None:
        self._ticker, self.ticks = ticker, 0

    def run(self, work: Callable[[], object]) -> None:
        """Do some work, and count its calls for as long as the sample lasts."""
        previous, calls = sys.gettrace(), count(1)

        def on_call(frame: FrameType, event: str, value: Any) -> None:
            if not is_guarding(frame) and next(calls) == self.CALLS:
                self.ticks = self._ticker.ticks + 1
                sys.settrace(previous)

        sys.settrace(on_call)
        try:
            work()
        finally:
            sys.settrace(previous)


class Tracer:
    """Shows a watcher each event in a namespace, and ends the run after `most` of them."""

    def __init__(self, namespace: Mapping[str, Any], watcher: Watcher, most: int) -> None:
        self.namespace, self.watcher, self.most = namespace, watcher, most
        self.events = 0
        self.calls = 0
        """The calls of functions outside the namespace, which tell what a step costs."""
        self.others = 0
        """Those of the events that are in other cells than the answer's, where nothing ticks."""

    def run(self, work: Callable[[], object]) -> None:
        """Do some work under the tracer."""
        namespace, watcher, previous = self.namespace, self.watcher, sys.gettrace()

        def on_event(frame: FrameType, event: str, value: Any) -> Any:
            self.events += 1
            if self.events + self.calls // 2 > self.most or (
                not self.events & 31 and _has_swollen(frame)
            ):
                raise Exhausted("did not finish")
            self.others += frame.f_code.co_filename != FILE
            watcher(frame, event, value)
            return on_event

        def on_call(frame: FrameType, event: str, value: Any) -> Any:
            if frame.f_globals is namespace:
                return on_event
            self.calls += not is_guarding(frame)  # the deadline's polls come by the clock
            return None

        sys.settrace(on_call)
        try:
            work()
        finally:
            sys.settrace(previous)


def _has_swollen(frame: FrameType) -> bool:
    """`cards += cards` in a loop needs very few passes to fill the memory."""
    variables = frame.f_locals
    held = getattr(variables.get("self"), "__dict__", {}) if "self" in variables else {}
    values = [*variables.values(), *held.values()]
    return any(type(v) in _GROWING and v.__sizeof__() > _LARGEST_VALUE for v in values)
