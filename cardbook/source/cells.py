"""Notebooks and Python files as lists of cells.

A notebook is read as plain JSON, not through nbformat: Colab's fail validation, and nothing here
may depend on ids, tags or metadata.
"""

import codecs
import json
import re
from pathlib import Path
from typing import Any, NamedTuple

from cardbook.base.errors import UnreadableError
from cardbook.base.text import decode, read_bytes


class Cell(NamedTuple):
    """A cell's text. `label` says where it is: "cell 7", or a Python file's name."""

    label: str
    source: str
    is_code: bool = True


def read_cells(path: Path) -> list[Cell]:
    """The cells of a file on disk."""
    return parse_cells(read_bytes(path), str(path))


def parse_cells(data: bytes, name: str) -> list[Cell]:
    """The cells of a notebook, or a Python file as one cell. The contents decide which it is."""
    start = data[:1000].removeprefix(codecs.BOM_UTF8).lstrip().lower()
    if start.startswith((b"%pdf", b"<!doctype html", b"<html")):
        kind = "a PDF" if start.startswith(b"%") else "an HTML"
        raise UnreadableError("wrong_format", f"{name}: this is {kind} export, not the .ipynb file")
    if b"\0\0" in start:
        raise UnreadableError("wrong_format", f"{name}: not a notebook or a Python file")
    text = decode(data, name).lstrip("\ufeff")
    if not text or text.isspace():
        raise UnreadableError("empty", f"{name}: the file is empty")
    if "\0" in text[:1000]:
        raise UnreadableError("unreadable", f"{name}: not UTF-8 text; save it again, as UTF-8")
    if start.startswith(b"{") or name.lower().endswith(".ipynb"):
        return _notebook_cells(text, name)
    if _ends_in_mid_statement(text):
        raise UnreadableError("truncated", f"{name}: the file is cut short, in mid-statement")
    return [Cell(re.split(r"[/\\]", name)[-1], text)]


def _notebook_cells(text: str, name: str) -> list[Cell]:
    try:
        notebook = json.loads(text, strict=False)
    except RecursionError:
        raise UnreadableError("refused", f"{name}: its JSON is nested too deeply") from None
    except ValueError as error:
        raise _damage(error, text, name) from None
    try:
        if "worksheets" in notebook:  # nbformat 3
            notebook = notebook["worksheets"][0]
        cells = [
            Cell(f"cell {number}", _source(cell), cell.get("cell_type", "code") == "code")
            for number, cell in enumerate(notebook["cells"], start=1)
            if isinstance(cell, dict)
        ]
    except (LookupError, TypeError):
        raise UnreadableError("wrong_format", f"{name}: JSON, but not a notebook") from None
    if not any(cell.source for cell in cells):
        raise UnreadableError("empty", f"{name}: the notebook is empty")
    return cells


def _source(cell: dict[str, Any]) -> str:
    source = cell.get("source") or cell.get("input") or ""
    source = source if isinstance(source, str) else "".join(source)
    source = source.encode("utf-8", errors="replace").decode("utf-8")  # JSON allows half a pair
    return (re.sub(r"\r\n?", "\n", source) if "\r" in source else source).rstrip()


def _damage(error: ValueError, text: str, name: str) -> UnreadableError:
    if not text.lstrip().startswith("{"):
        return UnreadableError("wrong_format", f"{name}: not a notebook, since it is not JSON")
    if re.search(r"^<<<<<<< ", text, re.MULTILINE):
        return UnreadableError("unreadable", f"{name}: it holds an unresolved git merge conflict")
    at_end = getattr(error, "pos", 0) >= len(text.rstrip()) - len("false")
    if at_end or "Unterminated" in str(error):
        return UnreadableError("truncated", f"{name}: the notebook is cut short; save it again")
    return UnreadableError("unreadable", f"{name}: the notebook's JSON is damaged: {error}")


def _ends_in_mid_statement(text: str) -> bool:
    """Whether Python text was cut off, which is not the same as having a syntax error inside."""
    if text.endswith("\n"):
        return False
    try:
        compile(text, "<file>", "exec", dont_inherit=True)
    except SyntaxError as error:
        rest = text.split("\n")[error.lineno or 0 :]
        left_open = "never closed" in error.msg or "unterminated triple" in error.msg
        return not rest or (left_open and not any(re.match(r"class |def ", line) for line in rest))
    except (ValueError, RecursionError, MemoryError):
        pass
    return False
