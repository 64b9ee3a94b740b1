"""Warnings for when a saved file might not earn what the notebook shows."""

import ast
import builtins
import re
import sys
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Any

from cardbook.base.text import shorten
from cardbook.live.history import History
from cardbook.running.guard import Guard
from cardbook.running.loading import load_into
from cardbook.running.script import Script
from cardbook.source.newer import in_older_syntax, newer_names
from cardbook.source.statements import Statement
from cardbook.source.trees import annotations_in

_OLDEST = (3, 11)
_FILE_TO_READ = re.compile(
    r"""["'](\w[\w/-]{,60}\.[A-Za-z]\w{,9})["'](?!, *(?:mode *= *)?["'][wax]|\)\.write_)"""
)
_OF_THE_MOMENT = re.compile(r"input|Out|_{1,3}|_\d+")  # what was typed, or a cell's output


def differences(name: str, live: Script, saved: Script | None, history: History) -> Iterator[str]:
    """What to tell the student about an answer."""
    cells, answer = history.cells_defining(name), live.answers.get(name)
    is_continued = saved and name in saved.answers and not saved.answers[name].replaces
    if twice := saved and saved.defined_twice(name):
        yield twice
    elif cells > 1 and not is_continued and (not answer or answer.replaces):
        yield (
            f"{name} is defined twice, in two cells. Here the one that you ran last counts, but in "
            "the saved file the lower one does, so delete the one that you do not want."
        )
    if saved and name not in saved.attempted:
        if text := saved.markdown_with(name):
            yield f"{name} was saved in a text cell ({text.label}). Press Y to make it a code cell."
        elif answer and name in history.deleted and not cells:
            yield f"The cell that defined {name} was deleted, and the saved notebook has no other."
    parts = live.parts_of(name)
    for need in filter(None, map(_need_of, parts)):
        yield f"{need}, and your instructor may have 3.11. It is safer to write it another way."
    files = {s.cell.label for s in parts if s.cell.label.endswith(".py")}
    files |= {f"{module}.py" for s in parts for module in s.modules}
    files.update(file for s in parts for file in _FILE_TO_READ.findall(s.source))
    for file in sorted(files - live.files.keys()):
        if Path(file).is_file():
            yield f"{name} needs the file {file}, so hand that in with the notebook."
    bound = {each for statement in parts for each in statement.binds}
    typed = (
        s for s in parts if not s.defines and any(map(_OF_THE_MOMENT.fullmatch, s.uses - bound))
    )
    for statement in islice(typed, 1):
        yield (
            f"{name} depends on `{shorten(statement.source)}`, which cannot be run again from the "
            "saved file. Write the value itself there."
        )
    if answer and saved and name in saved.answers:
        used = bound & {each for statement in parts for each in statement.uses}
        lost = used.difference(saved.bound, vars(builtins), *(b.names for b in saved.broken))
        if answer.source == saved.answers[name].source and lost:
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
