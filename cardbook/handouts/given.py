"""The module that takes the reference's place in a student's copy of a chapter.

It has the lesson's stubs for the answers, so the kit finds every name that it would in the
reference, and beside them those of the reference's other names that the steps use.
"""

import ast
import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from cardbook.base.errors import CardbookError
from cardbook.handouts.own_answers import OwnAnswers
from cardbook.handouts.sources import GIVEN
from cardbook.source.statements import Statement, as_cell, needed_for

_HEAD = '''"""The lesson's stubs, and what the checks need besides. The answers are withheld."""

from __future__ import annotations

'''


@dataclass(frozen=True)
class Given:
    """The module's text, and what it has from the reference that the lesson does not show."""

    text: str
    helpers: list[Statement]


def given_for(own: OwnAnswers, checks: Iterable[str], used: Collection[str]) -> Given:
    """The module for these sources of checks, whose steps were seen to use the names in `used`."""
    lesson = own.chapter.lesson
    shown = [s for cell in lesson.statements.values() for s in cell if not _is_future(s)]
    last = max(map(shown.index, lesson.stubs.values()))
    shown = [s for at, s in enumerate(shown) if at <= last or s.defines or s.is_import]
    supplied = {name for s in shown for name in s.binds}
    # Where both have a name, the reference's counts, unless it is code or part of an answer.
    pool = [
        s
        for s in own.statements
        if not _is_future(s)
        and not (s.binds and s.binds <= supplied and (s.defines or own.answer_with(s)))
    ]
    trees = [ast.parse(text) for text in checks]
    imported = {name for tree in trees for name in _imported_from_given(tree)}
    if answers := (imported & own.answers.keys()) or imported & {"*"}:
        raise _refusal(own, f"its checks import {min(answers)} from the reference")
    offered = own.chapter.reference.names.keys() - lesson.names
    certain = imported | (offered & set(used))
    likely = offered & {word for tree in trees for word in _words_in_strings(tree)}
    helpers: set[Statement] = set()
    for name in sorted(certain | likely):
        needed = needed_for([name], pool)
        answers = {own.answer_with(s) or "" for s in needed} - {""}
        answers |= own.answers.keys() & {each for s in needed for each in s.uses}
        if not answers:
            helpers.update(needed)
        elif name in certain:
            why = f"a step uses {name}, which shares code with the answer to {min(answers)}"
            raise _refusal(own, why)
    kept = [s for s in pool if s in helpers]
    wanted = certain | likely | {name for s in kept for name in s.uses}
    wanted -= {name for s in kept for name in s.binds}
    statements = [*needed_for([*lesson.names, *wanted], shown), *kept]
    hidden = [s for s in kept if not s.is_import and not s.binds <= supplied]
    return Given(f"{_HEAD}{as_cell(statements)}\n", hidden)


def _refusal(own: OwnAnswers, why: str) -> CardbookError:
    return CardbookError(
        f"{own.chapter.name}: {why}, and students do not get that; compare with the reference "
        "through probe.agrees, or have the lesson supply it"
    )


def _is_future(statement: Statement) -> bool:
    return statement.source.startswith("from __future__")


def _imported_from_given(tree: ast.Module) -> Iterable[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom) and (node.level, node.module) == (1, GIVEN):
            yield from (each.name for each in node.names)


def _words_in_strings(tree: ast.Module) -> Iterable[str]:
    """What the lines of steps and explainers may name. Titles and docstrings are not lines."""
    nodes = list(ast.walk(tree))
    prose = [node.value for node in nodes if isinstance(node, ast.Expr)]
    for node in nodes:
        if isinstance(node, ast.Call) and getattr(node.func, "attr", "") == "step":
            prose += node.args
    for node in nodes:
        if isinstance(node, ast.Constant) and isinstance(node.value, str) and node not in prose:
            yield from re.findall(r"(?<![.\w])\w+", node.value)
