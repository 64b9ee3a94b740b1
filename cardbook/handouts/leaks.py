"""Finding an answer in the files of a handout, however it is laid out there.

Code is compared as words and operators, so spacing, brackets, quotes and comments hide nothing. A
function is also known by its syntax tree, so neither do other names for it and its variables.
"""

import ast
import io
import json
import re
import zipfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from cardbook.base.errors import CardbookError
from cardbook.course.book import Book
from cardbook.course.chapters import Chapter
from cardbook.course.editions import is_ours
from cardbook.handouts.own_answers import OwnAnswers, is_public
from cardbook.source.cells import Cell
from cardbook.source.parsing import parse_cell
from cardbook.source.statements import Statement
from cardbook.source.trees import without_docstrings

_TOKEN = re.compile(r"\w+|[-+*/%<>=!&|^~@]")
_ESCAPED_SPACE = re.compile(r"\\+[nrt]")
_Function = ast.FunctionDef | ast.AsyncFunctionDef
_MOST = 0.8
"""A text that has this share of an answer has the answer."""
_TELLING = 12
"""A function of fewer tokens than this is one that two people could well write alike."""
_QUOTATION = 4
"""A hint with this many tokens of an answer in a row quotes it."""


def _words(text: str) -> str:
    """The tokens, with a space on either side of each."""
    return f" {' '.join(_TOKEN.findall(_ESCAPED_SPACE.sub(' ', text)))} "


def _size(lines: Iterable[str]) -> int:
    return sum(line.count(" ") - 1 for line in lines)


@dataclass(frozen=True)
class _Piece:
    """A function's body, or a statement outside any."""

    lines: frozenset[str]
    shape: str = ""


def _pieces(statements: Iterable[Statement]) -> Iterator[_Piece]:
    nodes: list[ast.stmt] = []
    for statement in statements:
        nodes += without_docstrings(ast.parse(ast.unparse(statement.node))).body
    for node in nodes:
        if isinstance(node, ast.ClassDef):
            nodes += node.body
        elif not isinstance(node, ast.Import | ast.ImportFrom):
            for inner in ast.walk(node):
                if isinstance(inner, ast.Raise) and isinstance(inner.exc, ast.Call):
                    inner.exc = inner.exc.func  # a message is no secret, and may be reworded
            body = node.body if isinstance(node, _Function) else [node]
            lines = map(_words, ast.unparse(ast.Module(body, [])).splitlines())
            telling = frozenset(line for line in lines if _size([line]) > 1)
            yield _Piece(telling, _shape(node) if isinstance(node, _Function) else "")


def _shape(function: _Function) -> str:
    """The body, with its variables numbered in the order in which they are used."""
    nodes = [node for statement in function.body for node in ast.walk(statement)]
    names = [node for node in nodes if isinstance(node, ast.Name)]
    own = {node.arg for node in ast.walk(function) if isinstance(node, ast.arg)}
    own |= {function.name, *(n.id for n in names if isinstance(n.ctx, ast.Store))}
    numbers: dict[str, str] = {}
    for name in names:
        if name.id in own:
            name.id = numbers.setdefault(name.id, f"_{len(numbers)}")
    return re.sub(r"arg='\w+'", "", ast.dump(ast.Module(function.body, [])))


class _Text:
    """One file, or one cell or string of one."""

    def __init__(self, text: str) -> None:
        self.text, self.words = text, _words(text)

    @cached_property
    def shapes(self) -> set[str]:
        blocks = re.findall(r"```\w*\n(.*?)```", self.text, re.DOTALL)
        code = [text for text in [self.text, *blocks] if "def " in text]
        statements = [s for text in code for s in parse_cell(Cell("handout", text))[0]]
        return {piece.shape for piece in _pieces(statements)} - {""}


class Secret:
    """What the answer to one exercise adds to all that its lesson openly gives."""

    def __init__(self, chapter: Chapter, name: str, parts: Iterable[Statement]) -> None:
        self.name, lesson = name, chapter.lesson
        self._corrects_ours = any(
            each.name == chapter.name and is_ours(each) for each in Book().chapters
        )
        own = [s for cell in lesson.statements.values() for s in cell]
        supplied = {each for s in own for each in s.binds} - {name}
        given = [s for s in own if s.binds & {n for part in parts for n in part.binds}]
        given += lesson.statements[lesson.stubs[name].cell.source]
        shown = {line for piece in _pieces(given) for line in piece.lines}
        pieces = _pieces(part for part in parts if not part.binds <= supplied)
        self._pieces = [_Piece(piece.lines - shown, piece.shape) for piece in pieces]
        self._lines = {line for piece in self._pieces for line in piece.lines}
        self._lesson = _words("\n".join(cell.source for cell in lesson.cells))

    def is_in(self, text: _Text, *, whole: bool) -> bool:
        """Whether a text has most of the answer or, unless `whole`, all of one of its functions."""
        found = {line for line in self._lines if line in text.words}
        telling = [piece for piece in self._pieces if _size(piece.lines) >= _TELLING]
        found.update(*(piece.lines for piece in telling if piece.shape in text.shapes))
        if not whole and any(piece.lines <= found for piece in telling):
            return True
        return _size(found) > 2 and _size(found) >= _MOST * _size(self._lines)

    def is_in_the_kit(self, text: _Text) -> bool:
        """The same for one of cardbook's own files, which are many enough to match by chance."""
        if self._corrects_ours or _size(self._lines) < _TELLING:
            return False
        return all(line in text.words for line in self._lines)

    def is_quoted_by(self, hint: str) -> bool:
        """Whether a hint has a stretch of the answer that the lesson does not show."""
        words = _words(hint)
        for tokens in map(str.split, self._lines):
            for start in range(max(len(tokens) - _QUOTATION, 0) + 1):
                stretch = f" {' '.join(tokens[start : start + _QUOTATION])} "
                if len(tokens) > 2 and stretch in words and stretch not in self._lesson:
                    return True
        return False


def secrets_of(chapter: Chapter) -> list[Secret]:
    """The answers of a chapter that students must not get."""
    answers, home = OwnAnswers(chapter).answers, chapter.reference.home
    return [Secret(chapter, n, parts) for n, parts in answers.items() if not is_public(home(n))]


def refuse_leaks(files: Mapping[str, bytes], chapters: Iterable[Chapter]) -> None:
    """Raise an error that names the place, if any of these files has an answer to a chapter."""
    secrets = [secret for chapter in chapters for secret in secrets_of(chapter)]
    for name, content in files.items() if secrets else ():
        for place, raw, is_lesson in _texts(name, content):
            text, is_kit = _Text(raw), name.endswith(".whl")
            for secret in secrets:
                if secret.is_in_the_kit(text) if is_kit else secret.is_in(text, whole=is_lesson):
                    raise CardbookError(
                        f"{place} would give away the answer to {secret.name}, so nothing was "
                        "written; "
                        + ("set an exercise that the book has not solved" if is_kit else _MEND)
                    )


_MEND = "take it out, and compare with the reference through probe.agrees"


def _texts(name: str, content: bytes) -> Iterator[tuple[str, str, bool]]:
    """The texts in a file, each with its place, and whether it is a lesson's code.

    A worked example may well share one method with an answer, so only a whole answer counts there.
    """
    if zipfile.is_zipfile(io.BytesIO(content)):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            for member in archive.namelist():
                yield from _texts(f"{name}/{member}", archive.read(member))
        return
    text = content.decode("utf-8", errors="replace")
    with suppress(ValueError):
        data = json.loads(text)
        if isinstance(data, dict) and "nbformat" in data:
            for number, cell in enumerate(data["cells"], start=1):
                place = f"{name}, cell {number},"
                yield place, "".join(_strings(cell["source"])), cell["cell_type"] == "code"
                yield place, "\n".join(_strings(cell | {"source": ""})), False
            data = data["metadata"]
        text = "\n".join(_strings(data))
    yield name, text, False


def _strings(data: Any) -> Iterator[str]:
    if isinstance(data, dict):
        data = [*data, *data.values()]
    if isinstance(data, list):
        for item in data:
            yield from _strings(item)
    else:
        yield str(data)
