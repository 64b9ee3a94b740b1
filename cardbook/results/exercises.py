"""What checking finds. Plain data, which crosses between processes as JSON."""

from dataclasses import dataclass
from typing import Literal

Status = Literal["passed", "failed", "not_attempted"]
State = Literal["passed", "failed", "same_cause", "not_run"]


@dataclass(frozen=True)
class Quote:
    """Lines of the answer to look at, under the words that `lead` to them.

    `numbers` count from 1 in the answer's source, and `values` tells what the lines saw.
    """

    lead: str
    lines: tuple[str, ...] = ()
    numbers: tuple[int, ...] = ()
    values: str = ""


@dataclass(frozen=True)
class Failure:
    """What was tried, what came of it, and why. `cause` is an id; `explanation` is its text.

    `place` and `line` are where an error was raised; `quotes` are where the fault lies.
    """

    setup: str = ""
    call: str = ""
    gave: str = ""
    raised: str = ""
    expected: str = ""
    picture: str = ""
    place: str = ""
    line: str = ""
    cause: str = ""
    explanation: str = ""
    quotes: tuple[Quote, ...] = ()


@dataclass(frozen=True)
class StepResult:
    """One step. It is `same_cause` when an earlier failure already tells why it fails."""

    id: str
    title: str
    max_points: int
    state: State
    failure: Failure | None = None

    @property
    def passed(self) -> bool:
        """Only a recorded pass earns points."""
        return self.state == "passed"


@dataclass(frozen=True)
class Remark:
    """Advice on the design of a right answer. `line` is the text of the line that it is about."""

    id: str
    line: str
    text: str


@dataclass(frozen=True)
class ExerciseResult:
    """One exercise. `obstacle` is what kept all of its steps from being run."""

    chapter: int
    exercise: str
    status: Status
    steps: tuple[StepResult, ...]
    obstacle: Failure | None = None
    notes: tuple[str, ...] = ()
    lines: tuple[str, ...] = ()
    """The student's lines that the first failure points at."""
    mended: str = ""
    """The answer with a small change that passes every step, if one was found."""
    advice: tuple[Remark, ...] = ()
    improved: str = ""
    """The same, where the change need pass only the first failing step. It is the last hint."""

    @property
    def points(self) -> int:
        """The points of the steps that passed."""
        return sum(step.max_points for step in self.steps if step.passed)

    @property
    def max_points(self) -> int:
        """The points of all the steps."""
        return sum(step.max_points for step in self.steps)

    @property
    def failures(self) -> list[Failure]:
        """One failure for each separate cause."""
        found = [self.obstacle, *(step.failure for step in self.steps if step.state == "failed")]
        return [failure for failure in found if failure]
