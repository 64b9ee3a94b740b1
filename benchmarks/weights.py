"""Fit the weights with which lines are ranked where a failure has no mend. It needs scipy.

python -m benchmarks.weights [--write]

The programs are the labelled ones in benchmarks/tasks, with the reference and without it.
"""

import argparse
import json
import re
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple
from unittest.mock import patch

import numpy as np
from scipy.optimize import minimize

from benchmarks.explaining import checker_for
from cardbook.explaining import clues
from cardbook.explaining.clues import ELSEWHERE, Clues
from cardbook.explaining.drafts import Site
from cardbook.explaining.origins import Origin
from cardbook.explaining.search import Search
from cardbook.explaining.suspects import LIKELY, likeliest

TASKS = sorted(Path(__file__).with_name("tasks").glob("*.json"))
TABLE = Path(clues.__file__).with_suffix(".toml")
FOLDS = 5
SHRINKING = 3


class Ranking(NamedTuple):
    """The clues of one wrong program's lines, and those of the lines that are labelled."""

    clues: dict[int, Clues]
    faulty: set[int]


def rankings_in(path: Path) -> list[Ranking]:
    """Check a task's wrong programs, and keep the clues of each whose lines get ranked."""
    task, found = json.loads(path.read_text(encoding="utf-8")), list[Ranking]()
    clues_in, labelled = clues.clues_in, set[str]()

    def keeping(search: Search, origin: Origin | None, end: Site | None) -> dict[int, Clues]:
        its, draft = clues_in(search, origin, end), search.survey.draft
        sites = (s for s in draft.sites for n in s.lines if draft.rows[n - 1].strip() in labelled)
        found.append(Ranking(its, its.keys() & {site.line for site in sites} or {ELSEWHERE}))
        return its

    for handout in (False, True) if "faults" in task else ():
        with tempfile.TemporaryDirectory() as folder, patch.object(clues, "clues_in", keeping):
            checker = checker_for(task, Path(folder), handout=handout)
            for program, faults in zip(task["wrong"], task["faults"], strict=True):
                labelled = {fault["line"] for fault in faults}
                checker.check(checker.book.chapter(20), task["name"], program)
    return found


def fitted(rankings: list[Ranking]) -> Clues:
    """The weights that give the faulty lines the greatest chance, drawn a little towards 0."""
    lines = [(at, n, its) for at, each in enumerate(rankings) for n, its in each.clues.items()]
    names = list(clues.weights())
    table = np.array([[its.get(name, 0) for name in names] for _, _, its in lines], float)
    program = np.array([at for at, _, _ in lines])
    is_faulty = np.array([line in rankings[at].faulty for at, line, _ in lines])

    def loss_and_slope(weights: Any) -> tuple[float, Any]:
        odds = np.exp(table @ weights)
        chances = odds / np.bincount(program, odds)[program]
        right = np.bincount(program, chances * is_faulty)
        slope = table.T @ (chances - chances * is_faulty / right[program]) + SHRINKING * weights
        return SHRINKING * weights @ weights / 2 - np.log(right).sum(), slope

    best = minimize(loss_and_slope, np.zeros(len(names)), jac=True, method="L-BFGS-B").x
    return {name: round(float(weight), 2) for name, weight in zip(names, best, strict=True)}


def main() -> None:
    """Judge each task by weights that were fitted without it, and then fit them on all."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--write", action="store_true", help=f"put the weights in {TABLE.name}")
    options = parser.parse_args()
    with ProcessPoolExecutor() as pool:
        tasks = [each for each in pool.map(rankings_in, TASKS) if each]
    folds = [sum(tasks[fold::FOLDS], []) for fold in range(FOLDS)]
    hits = []
    for fold in folds:
        weights = fitted([each for other in folds if other is not fold for each in other])
        for each in fold:
            lines, chance = likeliest(clues.weighed(each.clues, weights), [])
            hits += [not each.faulty.isdisjoint(lines)] * (chance >= LIKELY)
    print(
        f"Of {sum(map(len, folds))} programs, {len(hits)} get lines, and {sum(hits)} a faulty one"
    )
    text = TABLE.read_text(encoding="utf-8")
    for name, weight in fitted(sum(folds, [])).items():
        print(f"{weight:6.2f}  {name}")
        text = re.sub(rf"(?m)^{name} = .*", f"{name} = {weight}", text)
    if options.write:
        TABLE.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
