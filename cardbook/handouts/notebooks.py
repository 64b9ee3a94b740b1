"""A student's notebook as plain JSON, so that nothing which we do not know of is lost from it."""

import json
from pathlib import Path
from typing import Any

import nbformat

from cardbook.base.errors import CardbookError
from cardbook.base.text import read_text
from cardbook.course import editions
from cardbook.course.chapters import Chapter
from cardbook.handouts.first_cell import with_first_cell


def blank_notebook(chapter: Chapter, first_cell: str = "") -> dict[str, Any]:
    """A chapter's notebook as a student first gets it."""
    notebook: dict[str, Any] = json.loads(editions.text_of(editions.blank(chapter)))
    if first_cell:
        notebook["cells"] = with_first_cell(notebook["cells"], first_cell)
    return notebook


def read_notebook(path: Path) -> dict[str, Any]:
    """A file that `read_cells` has accepted as a notebook."""
    notebook: dict[str, Any] = json.loads(read_text(path), strict=False)
    if "cells" not in notebook:
        notebook = json.loads(nbformat.writes(nbformat.reads(read_text(path), as_version=4)))
    if not all(
        isinstance(part, dict) for part in [notebook.get("metadata") or {}, *notebook["cells"]]
    ):
        raise CardbookError(f"{path}: JSON, but not a notebook")
    return notebook


def text_in(cell: dict[str, Any]) -> str:
    """A cell's source."""
    return "".join(cell.get("source") or "").replace("\r\n", "\n").rstrip()


def text_of(notebook: dict[str, Any]) -> str:
    """A notebook as a file's text. Its cells may come from several, so ids are made to differ."""
    cells, seen = [], set[str]()
    for cell in notebook["cells"]:
        id = stem = str(cell.get("id") or "cell")
        while id in seen:
            id = f"{stem[:50]}-{len(seen)}" if id == stem else f"{id}x"
        seen.add(id)
        cells.append(cell | {"id": id})
    whole = notebook | {"cells": cells, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(whole, indent=1, ensure_ascii=False, sort_keys=True) + "\n"
