"""The probes with which steps are run on a private copy of the answer."""

from collections.abc import Callable
from functools import wraps
from inspect import isroutine
from typing import Any, NamedTuple

from cardbook.checking.probe import Mismatch, Probe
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


class Case(NamedTuple):
    """One of a step's expectations: how many lines had then been tried, and what was wrong."""

    tries: int
    error: Exception | None


class Tally(NamedTuple):
    """The lines of the cases that go `right`, and of those that at least run to their end."""

    right: frozenset[tuple[str, ...]]
    ended: frozenset[tuple[str, ...]]

    def keeps(self, other: "Tally") -> bool:
        """Whether no case goes worse than in another."""
        return self.right >= other.right and self.ended >= other.ended


def _noted(expect: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(expect)
    def noting(probe: "Lenient", *arguments: Any, **options: Any) -> Any:
        try:
            result, error = expect(probe, *arguments, **options), None
        except Exception as raised:
            result, error = {}, raised
        probe.cases += (Case(len(probe.tried), error),)
        return result

    return noting


class Lenient(Counting):
    """A probe that notes a wrong result, and lets the step go on to its other cases."""

    cases: tuple[Case, ...] = ()

    _agree = _noted(Counting._agree)
    equal = _noted(Counting.equal)
    holds = _noted(Counting.holds)
    raises = _noted(Counting.raises)

    @property
    def tally(self) -> Tally:
        errors = {self.tried[tries - 1]: error for tries, error in self.cases if tries}
        ended = frozenset(k for k, error in errors.items() if isinstance(error, Mismatch | None))
        return Tally(frozenset(lines for lines in ended if errors[lines] is None), ended)
