"""The one layout of a report, as lines; and those lines as text and as JSON.

`markup` renders the same lines as HTML. The text reads the same with colour or without.
"""

import textwrap
from collections.abc import Iterable, Sequence
from typing import Any

from cardbook.base.text import printable
from cardbook.results.exercises import ExerciseResult, Failure, Quote, Remark

MARKS = {"passed": "✓", "failed": "✗", "same_cause": "·", "not_run": "·", "not_attempted": "○"}


Line = tuple[str, str]
"""A line of a report: its kind, and its text. `INDENTS` has the kinds that are not step states."""

INDENTS = {"headline": 0, "evidence": 6, "quote": 10, "cause": 4, "remark": 4, "note": 2}


def evidence(failure: Failure) -> list[str]:
    """The call, what came of it, what was expected, and the student's line."""
    return [" " * 4 * (kind == "quote") + text for kind, text in _evidence(failure)]


def _evidence(failure: Failure) -> list[Line]:
    texts = [*failure.setup.splitlines(), *failure.call.splitlines()]
    facts = {"gave": failure.gave, "raised": failure.raised, "expected": failure.expected}
    if failure.cause in ("endless", "crashed"):
        facts = {"was": failure.raised, "expected": failure.expected}
    texts += [f"{label:9} {value}" for label, value in facts.items() if value]
    lines = [("evidence", text) for text in [*texts, *failure.picture.splitlines()]]
    quoted = [line.strip() for quote in failure.quotes for line in quote.lines]
    if failure.line and failure.line not in quoted:
        lines += [("evidence", f"{'at':9} {failure.place}:"), ("quote", failure.line)]
    for quote in failure.quotes:
        lines += [("evidence", quote.lead), *quoted_lines(quote)]
        lines += [("evidence", quote.values)] if quote.values else []
    return [(kind, printable(text)) for kind, text in lines]


def quoted_lines(quote: Quote) -> list[Line]:
    """A quote's lines, with `...` wherever some have been left out between them."""
    lines: list[Line] = []
    for at, text in enumerate(quote.lines):
        if at and quote.numbers[at:] and quote.numbers[at] > quote.numbers[at - 1] + 1:
            lines.append(("evidence", "    ..."))
        lines.append(("quote", text))
    return lines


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


def lines_of(result: ExerciseResult, *, every_failure: bool = False) -> list[Line]:
    """The report: every step's state, the first failure in detail, any advice, and the notes.

    A page that is read once, long after the check, asks for `every_failure` in detail.
    """
    lines = [("headline", headline(result))]
    if result.obstacle:
        lines += _detail(result.obstacle)
    elif not (every_failure and result.status == "passed"):
        first = next((step for step in result.steps if step.failure), None)
        for step in result.steps:
            waits = " (mend the above first)" if step.state == "same_cause" else ""
            lines.append((step.state, f"{MARKS[step.state]} {step.title}{waits}"))
            if step.failure and (step is first or (every_failure and not waits)):
                lines += _detail(step.failure)
    lines += _advice(result.advice)
    return lines + [("note", f"Note: {printable(note)}") for note in result.notes]


def _detail(failure: Failure) -> list[Line]:
    cause = [("cause", printable(failure.explanation))] if failure.explanation else []
    return _evidence(failure) + cause


def _advice(remarks: Sequence[Remark]) -> list[Line]:
    if not remarks:
        return []
    some = "One thing" if len(remarks) == 1 else "Some things"
    cost = "costs" if len(remarks) == 1 else "cost"
    lines = [("note", f"{some} to think about, which {cost} no points:")]
    for remark in remarks:
        lines += [("evidence", printable(line)) for line in remark.line.strip().splitlines()]
        lines.append(("remark", printable(remark.text)))
    return lines


def indented(kind: str, line: str, margin: int = 0) -> str:
    """One line of a report, laid out for a terminal."""
    indent = " " * (margin + INDENTS.get(kind, 2))
    if kind in ("cause", "remark", "note"):
        return textwrap.fill(line, 88, initial_indent=indent, subsequent_indent=indent)
    return indent + line


def lines_text(lines: Iterable[Line]) -> str:
    """Lines of a report as plain text."""
    return "\n".join(indented(kind, line) for kind, line in lines)


def as_text(result: ExerciseResult) -> str:
    """The report as plain text."""
    return lines_text(lines_of(result))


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


def summary_lines(results: Sequence[ExerciseResult]) -> list[Line]:
    """A line for each exercise, with its status as its kind."""
    width = max(len(result.exercise) for result in results)
    return [
        (r.status, f"{MARKS[r.status]} {r.exercise:{width}}  {r.points:2} of {r.max_points}")
        for r in results
    ]
