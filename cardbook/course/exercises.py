"""Exercises and their steps, as a chapter's `checks.py` declares them."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

# Both are called with a `Probe`.
Test = TypeVar("Test", bound=Callable[[Any], None])
Explainer = Callable[[Any], Any]


@dataclass(frozen=True)
class Step:
    """One named test of an answer."""

    test: Callable[[Any], None]
    title: str
    points: int
    basic: bool
    seconds: float | None
    browser: bool
    part: int

    @property
    def id(self) -> str:
        """The name by which hints, results and pytest know the step."""
        return self.test.__name__


class Exercise:
    """One thing that the student defines, and the steps that check it.

    With `like`, the exercise also has all of that exercise's steps, run on its own name. `names`
    gives any further renaming, such as ``{"Card": "DataCard"}`` for a parent class. Each of
    `explainers` is added as by `explain`.
    """

    def __init__(
        self,
        name: str,
        *,
        like: "Exercise | None" = None,
        names: Mapping[str, str] | None = None,
        explainers: Iterable[Explainer] = (),
    ) -> None:
        self.name = name
        self.like = like
        self._names = {like.name: name, **(names or {})} if like else {}
        self._old_names = re.compile(rf"\b(?:{'|'.join(self._names)})\b")
        self._steps: list[Step] = []
        self._explainers = list(explainers)
        self._renamed: dict[str, str] = {}

    def step(
        self,
        title: str,
        *,
        points: int = 1,
        basic: bool = False,
        seconds: float | None = None,
        browser: bool = True,
        part: int | None = None,
    ) -> Callable[[Test], Test]:
        """Add the decorated test as the next step.

        When a `basic` step fails, later failures are taken to share its cause. `seconds` raises
        the step's time limit. ``browser=False`` marks a step that cannot run in JupyterLite.
        `part` starts a later part of a long exercise, for ``check(name, part=2)``.
        """

        def add(test: Test) -> Test:
            number = part or max((step.part for step in self.steps), default=1)
            self._steps.append(Step(test, title, points, basic, seconds, browser, number))
            return test

        return add

    def explain(self, explainer: Explainer) -> Explainer:
        """Add a function that may name the cause whenever any step of this exercise fails."""
        self._explainers.append(explainer)
        return explainer

    @property
    def steps(self) -> list[Step]:
        """Every step, in the order in which they run."""
        return [*(self.like.steps if self.like else ()), *self._steps]

    @property
    def explainers(self) -> list[Explainer]:
        """Every function added with `explain`."""
        return [*self._explainers, *(self.like.explainers if self.like else ())]

    def rename(self, text: str) -> str:
        """Text that was written for the `like` exercise, with this exercise's names in it."""
        if not self._names:
            return text
        if (renamed := self._renamed.get(text)) is None:
            renamed = self._old_names.sub(lambda found: self._names[found[0]], text)
            self._renamed[text] = renamed
        return renamed
