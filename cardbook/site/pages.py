"""A chapter as a page: the stubs, the solved notebook's outputs, and the solutions folded away."""

import ast
import re
from collections.abc import Sequence
from typing import Any

from nbformat.v4 import new_markdown_cell

from cardbook.course import editions
from cardbook.course.chapters import Chapter

_CHECK = re.compile(r'check\("(\w+)"\)')
_COLUMNS = re.compile(r"side_by_side\(([^)]*)\)")


def chapter_page(chapter: Chapter, run: Any, *, solutions: bool, in_browser: bool) -> Any:
    """The notebook that myst-nb renders. `run` is the solved notebook, with its outputs."""
    page = editions.blank(chapter)
    cells = []
    for cell, ran in zip(page.cells, run.cells, strict=True):
        if cell.cell_type != "code":
            cells.append(cell)
        elif checked := _CHECK.fullmatch(cell.source.strip()):
            cells += [cell, new_markdown_cell(_after_exercise(chapter, checked[1], solutions))]
        elif cell.source.startswith("side_by_side("):
            groups = [re.findall(r"\w+", names) for names in _COLUMNS.findall(cell.source)]
            text = "\n\n".join(_columns(chapter, names) for names in groups)
            own = "In the notebook, your own two versions appear here, in columns."
            cells.append(new_markdown_cell(text if solutions else own))
        elif cell.source.strip() != "progress()":
            cell.update(outputs=ran.outputs, execution_count=ran.execution_count)
            cells.append(cell)
    title, _, rest = cells[0].source.partition("\n")
    cells[0].source = f"{title}\n\n{_ways_in(chapter, in_browser)}\n{rest}"
    page.cells = cells
    page.metadata.update(mystnb={"execution_mode": "off"}, language_info={"name": "python"})
    return page


def _ways_in(chapter: Chapter, in_browser: bool) -> str:
    name = chapter.lesson.path.name
    links = [f'<a href="../../notebooks/{name}" download>Download the notebook</a>']
    if in_browser:
        lab = f"../../lite/lab/index.html?path={name}"
        links.insert(0, f'<a href="{lab}" target="_blank">Work on this in your browser</a>')
    advice = (
        "The browser keeps your work, on this computer only. To hand it in, choose File, then "
        "Download. See [working in the browser](/docs/students.md#in-the-browser)."
        if in_browser
        else "To work on it, see [getting started](/docs/students.md)."
    )
    return f'<div class="ways-in">{"".join(links)}</div>\n\n{advice}\n'


def _after_exercise(chapter: Chapter, name: str, solutions: bool) -> str:
    parts = []
    if solutions:
        source = chapter.reference.statement(name).source
        parts.append(f"````{{dropdown}} Solution: {name}\n```python\n{source}\n```\n````")
    library = chapter.reference.modules[0]
    if name in getattr(library, "__all__", ()):
        parts.append(f"In the API reference: {{py:obj}}`{library.__name__}.{name}`.")
    return "\n\n".join(parts)


def _columns(chapter: Chapter, names: Sequence[str]) -> str:
    columns = "".join(
        f"````{{grid-item}}\n**`{name}`**\n```python\n"
        f"{_without_docstrings(chapter.reference.statement(name).source)}\n```\n````\n"
        for name in names
    )
    options = ":gutter: 2\n:class-container: side-by-side full-width"
    return f"`````{{grid}} 1 1 2 2\n{options}\n{columns}`````"


def _without_docstrings(source: str) -> str:
    """The columns are narrow, and are there to compare the code."""
    lines: list[str | None] = list(source.split("\n"))
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.ClassDef | ast.FunctionDef) and ast.get_docstring(node):
            last = node.body[1].lineno - 1 if node.body[1:] else 0
            for number in range(node.body[0].lineno - 1, last):
                if number < (node.body[0].end_lineno or 0) or not lines[number]:
                    lines[number] = None
    return "\n".join(line for line in lines if line is not None)


def syllabus(chapters: Sequence[Chapter]) -> str:
    """The syllabus, as Markdown."""
    total = sum(chapter.settings.get("hours", 1) for chapter in chapters)
    parts = [f"The {len(chapters)} chapters take about {total:g} hours in all, by our estimate."]
    for chapter in chapters:
        goals = re.search(r"^- .*(?:\n[- ] .*)*", chapter.lesson.cells[0].source, re.MULTILINE)
        hours, needs = chapter.settings.get("hours", 1), chapter.settings.get("requires", [])
        before = f"Builds on chapter{'s' * (len(needs) > 1)} {', '.join(map(str, needs))}."
        parts += [
            f"## {chapter.lesson.title}",
            f"About {hours:g} hour{'s' * (hours != 1)}. "
            f"{before if needs else 'Needs only functions, lists and dicts.'} "
            f"[Read it](/chapters/{chapter.name}/{chapter.name}.ipynb), and you can:",
            goals[0] if goals else "",
        ]
    return "\n\n".join(parts)
