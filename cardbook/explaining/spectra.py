"""Which lines the cases that pass run, and which lines those that fail do.

A step stops at its first wrong result. Here it goes on, since its later cases tell as much.
"""

from collections.abc import Collection, Iterator
from math import sqrt
from typing import cast

from cardbook.course.exercises import Step
from cardbook.explaining.probes import Lenient
from cardbook.explaining.surveys import FOLLOWED, Survey, Trace

_MOST_STEPS = 3  # of those that fail, and of those that pass


class Spectrum:
    """The lines of each case of a survey's steps. The failure that is shown is always one."""

    def __init__(self, survey: Survey) -> None:
        self._ran: dict[bool, list[set[int]]] = {True: [], False: []}
        steps = [*survey.failing[:_MOST_STEPS], *survey.passing[:_MOST_STEPS]]
        for step in () if survey.is_costly else steps:
            for passes, lines in _cases(survey, step):
                self._ran[passes].append(lines)
        self._ran[False] = self._ran[False] or [set(survey.scene_lines)]

    def share_of_passes(self, lines: Collection[int]) -> float:
        """The share of the passing cases that run any of these lines."""
        return self._count(lines, passes=True) / (len(self._ran[True]) or 1)

    def likeness(self, lines: Collection[int]) -> float:
        """How closely failing goes with running any of these lines: Ochiai's measure, 0 to 1."""
        bad, good = self._count(lines, passes=False), self._count(lines, passes=True)
        return bad and bad / sqrt(len(self._ran[False]) * (bad + good))

    def _count(self, lines: Collection[int], *, passes: bool) -> int:
        return sum(not ran.isdisjoint(lines) for ran in self._ran[passes])


def _cases(survey: Survey, step: Step) -> Iterator[tuple[bool, set[int]]]:
    """Whether each case passes, and the lines that it and its preparation ran."""
    workshop, trace = survey.workshop, Trace(survey.workshop)
    if not workshop.build(survey.draft, ticks=False):
        return
    probe = cast(Lenient, workshop.traced(step, trace, FOLLOWED, kind=Lenient).run.probe)
    for tries, error in probe.cases:
        start = next((at for at in range(tries, 0, -1) if len(probe.tried[at - 1]) == 1), 1)
        ran = (trace.tries.get(at, ()) for at in range(start, tries + 1))
        yield error is None, set[int]().union(*ran)
