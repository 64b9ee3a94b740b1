"""The cell that lets a handed-out notebook run where cardbook is not installed."""

from collections.abc import Sequence
from pathlib import Path
from string import Template
from typing import Any

from cardbook.base.text import read_text
from cardbook.course import editions
from cardbook.course.chapters import Chapter

Cells = list[dict[str, Any]]


def filled(template: str, **values: str) -> str:
    """One of the files in templates/, with its gaps filled."""
    return Template(read_text(Path(__file__).parent / "templates" / template)).substitute(values)


def first_cell(chapter: Chapter, address: str) -> str:
    """The cell's text. It does nothing where cardbook is imported already, as in grading."""
    values = {"notebook": f"{chapter.name}.ipynb", "release": editions.release()}
    values["address"] = address
    return filled("first_cell.txt", **{key: repr(text) for key, text in values.items()}).rstrip()


def is_first_cell(text: str) -> bool:
    """Whether a cell is that one, of any handout, with nothing of the student's around it."""
    lines = [line for line in text.splitlines() if line.strip() and line[0] not in " #"]
    return [line.partition("(")[0] for line in lines] == ["def _find_cardbook", "_find_cardbook"]


def with_first_cell(cells: Sequence[dict[str, Any]], text: str) -> Cells:
    """The cells with that one, folded, ahead of the other code."""
    at = next((at for at, cell in enumerate(cells) if cell.get("cell_type") == "code"), 0)
    folded = {"cellView": "form", "jupyter": {"source_hidden": True}}
    return [*cells[:at], code_cell(text, "find-cardbook") | {"metadata": folded}, *cells[at:]]


def code_cell(text: str, id: str) -> dict[str, Any]:
    """A cell that has not been run."""
    empty: dict[str, Any] = {"execution_count": None, "metadata": {}, "outputs": []}
    return {"cell_type": "code", "id": id, "source": text.splitlines(keepends=True), **empty}
