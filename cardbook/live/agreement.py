"""Warnings for when a saved file might not earn what the notebook shows."""

import ast
import sys
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any

from cardbook.running.guard import Guard
from cardbook.running.loading import load_into
from cardbook.running.script import Script
from cardbook.source.newer import in_older_syntax, newer_names
from cardbook.source.statements import Statement
from cardbook.source.trees import annotations_in

_OLDEST = (3, 11)


def differences(name: str, live: Script, saved: Script | None, cells: int) -> Iterator[str]:
    """What to tell the student about an answer, which that many `cells` have defined."""
    if twice := saved and saved.defined_twice(name):
        yield twice
    elif cells > 1:
        yield (
            f"{name} is defined twice, in two cells. Here the one that you ran last counts, but in "
            "the saved file the lower one does, so delete the one that you do not want."
        )
    parts = live.parts_of(name)
    for need in filter(None, map(_need_of, parts)):
        yield f"{need}, and your instructor may have 3.11. It is safer to write it another way."
    files = {s.cell.label for s in parts if s.cell.label.endswith(".py")}
    files |= {f"{module}.py" for s in parts for module in s.modules}
    for file in sorted(files - live.files.keys()):
        if Path(file).is_file():
            yield f"{name} needs the file {file}, so hand that in with the notebook."
    if saved and name in live.answers.keys() & saved.answers.keys():
        is_current = live.answers[name].source == saved.answers[name].source
        lost = {each for statement in parts for each in statement.binds} - saved.bound
        if is_current and lost:
            yield f"{name} uses {min(lost)}, which no cell defined at the last save."


def mend_annotation(
    name: str, error: BaseException | None, live: Script, namespace: dict[str, Any]
) -> str | None:
    """If only an annotation stopped an answer's cell, define it as a saved file would."""
    answer, old = live.answers.get(name), namespace.get(name)
    if answer is None or not isinstance(error, NameError):
        return None
    if not any(str(error.name) in ast.unparse(each) for _, _, each in annotations_in(answer.node)):
        return None
    load_into(namespace, live, Guard(), [answer])
    if namespace.get(name) is old:
        return None
    return (
        f"The cell stopped at an annotation that names {error.name} before it exists. That costs "
        f'nothing, but the cell will run once you put the annotation in quotes: "{error.name}".'
    )


@lru_cache(maxsize=512)
def _need_of(statement: Statement) -> str | None:
    """What in a statement needs a later Python than the oldest that a grader may have."""
    if sys.version_info[:2] > _OLDEST and (line := _newer_line(statement.source)):
        return f"`{line.strip()}` needs a later Python"
    return next(newer_names(statement, _OLDEST), None)


def _newer_line(source: str) -> str | None:
    lines = source.split("\n")
    for old, new in zip(lines, in_older_syntax(source).split("\n"), strict=False):
        if old != new:
            return old
    try:
        ast.parse(source, feature_version=_OLDEST)
    except SyntaxError:
        return lines[0]
    return None
