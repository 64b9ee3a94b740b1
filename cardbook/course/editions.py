"""The notebooks that are made from a lesson: the student's blank copy, and the solved one."""

import copy
import tempfile
from collections.abc import Mapping
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

import nbformat

from cardbook.base.errors import CardbookError
from cardbook.base.text import read_text
from cardbook.course.book import chapters_folder
from cardbook.course.chapters import Chapter
from cardbook.course.outlines import digest, outline

EXAMPLE = "nbval-check-output"
"""The tag of a worked example: its output is stored in the lesson, and nbval compares it."""

STAMP = "cardbook"
"""The key, in a notebook's metadata, of the edition that it is."""

LAST_OF_OURS = 16
_KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


def is_ours(chapter: Chapter) -> bool:
    """Whether a chapter is the book's. An instructor may keep their own in the same folder."""
    return chapter.folder.parent == chapters_folder() and chapter.number <= LAST_OF_OURS


@cache
def release() -> str:
    """The version of cardbook."""
    return version("cardbook")


def stamp(chapter: Chapter) -> dict[str, str]:
    """What a notebook says of the edition that it is."""
    cells = ",".join(outline(chapter))
    return {"chapter": chapter.name, "version": release(), "edition": digest(cells), "cells": cells}


def source_of(chapter: Chapter) -> Any:
    """The lesson as it is stored."""
    return nbformat.reads(read_text(chapter.lesson.path), as_version=4)


def text_of(notebook: Any) -> str:
    """A notebook as a file's text."""
    return f"{nbformat.writes(notebook)}\n"


def blank(chapter: Chapter) -> Any:
    """The student's copy. It has no outputs, so that "predict what this prints" is a question."""
    notebook = source_of(chapter)
    notebook.metadata[STAMP] = stamp(chapter)
    notebook.metadata.setdefault("kernelspec", dict(_KERNEL))  # or Jupyter would ask for one
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.update(outputs=[], execution_count=None)
            if EXAMPLE in cell.metadata.get("tags", []):
                cell.metadata.tags.remove(EXAMPLE)
    return notebook


def solved(chapter: Chapter, answers: Mapping[str, str] | None = None) -> Any:
    """The lesson with each stub replaced by the reference answer, or by one from `answers`."""
    notebook = source_of(chapter)
    notebook.metadata[STAMP] = stamp(chapter)
    for name, stub in chapter.lesson.stubs.items():
        answer = (answers or {}).get(name, chapter.answer(name))
        for cell in notebook.cells:
            if cell.cell_type == "code" and cell.source.rstrip() == stub.cell.source:
                cell.source = chapter.with_answer(name, answer)
    return notebook


def executed(chapter: Chapter) -> Any:
    """The solved notebook, run from top to bottom in a fresh kernel."""
    from nbclient import NotebookClient
    from nbclient.exceptions import CellExecutionError

    notebook = solved(chapter)
    client = NotebookClient(notebook, record_timing=False, timeout=600)
    client.coalesce_streams = True
    client.extra_arguments = ["--IPKernelApp.log_level=ERROR"]
    try:
        with tempfile.TemporaryDirectory() as scratch:  # one of our lessons writes a file
            client.execute(cwd=scratch if is_ours(chapter) else str(chapter.folder))
    except CellExecutionError as error:
        raise CardbookError(f"{chapter.name}: the solved notebook fails: {error}") from None
    return notebook


def refresh(chapter: Chapter) -> Path:
    """Store the current output of each worked example in the lesson, and drop all other output."""
    notebook = source_of(chapter)
    for number, (cell, run) in enumerate(zip(notebook.cells, executed(chapter).cells, strict=True)):
        tags = cell.metadata.get("tags", [])
        cell.update(id=f"cell-{number + 1}", metadata={"tags": tags} if tags else {})
        if cell.cell_type == "code":
            outputs = copy.deepcopy(run.outputs) if EXAMPLE in tags else []
            cell.update(outputs=outputs, execution_count=run.execution_count if outputs else None)
    notebook.update(nbformat_minor=5, metadata={"kernelspec": _KERNEL})
    chapter.lesson.path.write_text(text_of(notebook), encoding="utf-8", newline="\n")
    return chapter.lesson.path
