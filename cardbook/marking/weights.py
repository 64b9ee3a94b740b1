"""Weights. `grade`, pytest and Gradescope all ask here what a result is worth."""

from collections.abc import Mapping
from typing import NamedTuple

from cardbook.results.exercises import ExerciseResult


class Worth(NamedTuple):
    """An exercise's points after weights. `steps` has what each step would earn."""

    points: float
    max_points: float
    steps: tuple[float, ...]


def worth(result: ExerciseResult, weights: Mapping[str, float]) -> Worth:
    """Apply the weight of the chapter, such as "1", and that of the exercise, such as "1.Card"."""
    key = f"{result.chapter}.{result.exercise}"
    weight = weights.get(str(result.chapter), 1) * weights.get(key, 1)
    steps = tuple(weight * step.max_points for step in result.steps)
    return Worth(weight * result.points, weight * result.max_points, steps)
