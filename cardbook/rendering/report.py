"""Results as text and as JSON. The text reads the same with colour or without."""

import textwrap
from collections.abc import Sequence
from typing import Any

from cardbook.base.text import printable
from cardbook.results.exercises import ExerciseResult, Failure

MARKS = {"passed": "✓", "failed": "✗", "same_cause": "·", "not_run": "·", "not_attempted": "○"}


def evidence(failure: Failure) -> list[str]:
    """The call, what came of it, what was expected, and the student's line."""
    lines = [*failure.setup.splitlines(), *failure.call.splitlines()]
    facts = {"gave": failure.gave, "raised": failure.raised, "expected": failure.expected}
    if failure.cause in ("endless", "crashed"):
        facts = {"was": failure.raised, "expected": failure.expected}
    lines += [f"{label:9} {value}" for label, value in facts.items() if value]
    lines += failure.picture.splitlines()
    if failure.line:
        lines += [f"{'at':9} {failure.place}:", f"    {failure.line}"]
    return [printable(line) for line in lines]


def headline(result: ExerciseResult) -> str:
    """An exercise's state in one line."""
    if result.status == "not_attempted":
        return f"{result.exercise}: not attempted yet"
    if result.obstacle:
        return f"{result.exercise}: cannot be checked yet"
    passed, total = sum(step.passed for step in result.steps), len(result.steps)
    if result.status == "passed":
        return f"{result.exercise}: " + (f"all {total} steps pass" if total > 1 else "passes")
    return f"{result.exercise}: {passed} of {total} steps pass"


def lines_of(result: ExerciseResult) -> list[tuple[str, str]]:
    """The report, each line with its kind: every step's state, and the first failure in detail."""
    lines = [("headline", headline(result))]
    if result.obstacle:
        lines += _detail(result.obstacle)
    else:
        first = next((step for step in result.steps if step.failure), None)
        for step in result.steps:
            waits = " (mend the above first)" if step.state == "same_cause" else ""
            lines.append((step.state, f"{MARKS[step.state]} {step.title}{waits}"))
            if step is first and step.failure:
                lines += _detail(step.failure)
    return lines + [("note", f"Note: {printable(note)}") for note in result.notes]


def _detail(failure: Failure) -> list[tuple[str, str]]:
    lines = [("evidence", line) for line in evidence(failure)]
    return lines + ([("cause", printable(failure.explanation))] if failure.explanation else [])


def indented(kind: str, line: str, margin: int = 0) -> str:
    """One line of a report, laid out for a terminal."""
    indent = " " * (margin + {"headline": 0, "evidence": 6, "cause": 4}.get(kind, 2))
    if kind in ("cause", "note"):
        return textwrap.fill(line, 88, initial_indent=indent, subsequent_indent=indent)
    return indent + line


def as_text(result: ExerciseResult) -> str:
    """The report as plain text."""
    return "\n".join(indented(kind, line) for kind, line in lines_of(result))


def message(failure: Failure, title: str = "") -> str:
    """One failure in full."""
    return "\n".join(filter(None, [title, *evidence(failure), printable(failure.explanation)]))


def exercise_json(result: ExerciseResult) -> dict[str, Any]:
    """An exercise as `check --json` and results.json give it: one message for each cause."""
    failed = [(s.failure, s.title) for s in result.steps if s.state == "failed" and s.failure]
    failed = [(result.obstacle, "")] if result.obstacle else failed
    return {
        "chapter": result.chapter,
        "exercise": result.exercise,
        "status": result.status,
        "points": result.points,
        "max_points": result.max_points,
        "messages": [message(*each) for each in failed] + list(map(printable, result.notes)),
        "causes": [failure.cause for failure in result.failures if failure.cause],
        "lines": list(result.lines),
        "mended": result.mended or None,
        "advice": [vars(remark) for remark in result.advice],
        "steps": [
            {"id": s.id, "title": s.title, "state": s.state, "max_points": s.max_points}
            for s in result.steps
        ],
    }


def summary_lines(results: Sequence[ExerciseResult]) -> list[tuple[str, str]]:
    """A line for each exercise, with its status as its kind."""
    width = max(len(result.exercise) for result in results)
    return [
        (r.status, f"{MARKS[r.status]} {r.exercise:{width}}  {r.points:2} of {r.max_points}")
        for r in results
    ]
