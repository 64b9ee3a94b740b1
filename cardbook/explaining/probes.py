"""The probes with which steps are run on a private copy of the answer."""

from collections.abc import Callable
from functools import wraps
from inspect import isroutine
from typing import Any, NamedTuple

from cardbook.checking.probe import Probe
from cardbook.explaining.meters import Ticker


class Counting(Probe):
    """A probe that lists the lines that it tries, and allows the answer its ticks anew for each."""

    ticker: Ticker
    tried: list[tuple[str, ...]]
    lent: dict[str, object]

    def let(self, **values: object) -> None:
        self.lent.update((name, value) for name, value in values.items() if isroutine(value))
        super().let(**values)

    def _try(self, call: str, *arguments: Any, **options: Any) -> Any:
        self.tried.append((*self.setup, call))
        self.ticker.lap()
        return super()._try(call, *arguments, **options)


class Expectation(NamedTuple):
    """Whether one of a step's expectations was met, and how many lines had then been tried."""

    is_met: bool
    tries: int


def _noted(expect: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(expect)
    def noting(probe: "Lenient", *arguments: Any, **options: Any) -> Any:
        try:
            result, is_met = expect(probe, *arguments, **options), True
        except Exception:
            result, is_met = {}, False
        probe.expectations += (Expectation(is_met, len(probe.tried)),)
        return result

    return noting


class Lenient(Counting):
    """A probe that notes a wrong result, and lets the step go on to its other cases."""

    expectations: tuple[Expectation, ...] = ()

    _agree = _noted(Counting._agree)
    equal = _noted(Counting.equal)
    holds = _noted(Counting.holds)
    raises = _noted(Counting.raises)
