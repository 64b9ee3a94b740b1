"""A chapter as a page: the stubs, the solved notebook's outputs, and the solutions folded away."""

import ast
import re
from collections.abc import Sequence
from typing import Any

from nbformat.v4 import new_markdown_cell

from cardbook.course import editions
from cardbook.course.chapters import Chapter
from cardbook.site.courses import HANDOUT, page_of

_CHECK = re.compile(r"""check\(["'](\w+)["'](, part=\d+)?\)""")
_COLUMNS = re.compile(r"side_by_side\(([^)]*)\)")
_FOLDED = re.compile(r"<details>\s*<summary>(.*?)</summary>(.*?)</details>", re.DOTALL)
_ANSWER_HERE = (
    "```{container} your-answer no-search\n"
    "**Your answer** goes here in the notebook, in a few sentences.\n```"
)


def chapter_page(chapter: Chapter, run: Any, *, solutions: bool, in_browser: bool) -> Any:
    """The notebook that myst-nb renders. `run` is the same notebook, with the outputs to show."""
    page = editions.blank(chapter)
    blanks = {question.blank for question in chapter.lesson.questions.values()}
    checks = [_CHECK.fullmatch(cell.source.strip()) for cell in page.cells]
    last_checks = {check[1]: check for check in checks if check}
    cells = []
    for cell, ran, check in zip(page.cells, run.cells, checks, strict=True):
        if cell.cell_type != "code":
            text = _FOLDED.sub(lambda found: _folded(found[1], found[2]), cell.source)
            cell.source = _ANSWER_HERE if text.rstrip() in blanks else text
            cells.append(cell)
        elif check:
            cells.append(cell)
            if check is last_checks[check[1]]:
                cells.append(new_markdown_cell(_after_exercise(chapter, check[1], solutions)))
        elif cell.source.startswith("side_by_side("):
            groups = [re.findall(r"\w+", names) for names in _COLUMNS.findall(cell.source)]
            own = "In the notebook, your own two versions appear here, in columns."
            texts = [_columns(chapter, names) for names in groups] if solutions else [own]
            cells.append(new_markdown_cell("\n\n".join(texts)))
        elif cell.source.strip() != "progress()":
            cell.update(outputs=ran.outputs, execution_count=ran.execution_count)
            cells.append(cell)
    if cells[0].cell_type != "markdown" or not cells[0].source.startswith("# "):
        cells.insert(0, new_markdown_cell(f"# {chapter.name}"))
    title, _, rest = cells[0].source.partition("\n")
    cells[0].source = f"{title}\n\n{_ways_in(chapter, in_browser)}\n{rest}"
    page.cells = cells
    page.metadata.update(mystnb={"execution_mode": "off"}, language_info={"name": "python"})
    return page


def _ways_in(chapter: Chapter, in_browser: bool) -> str:
    name = f"{chapter.name}.ipynb"
    blank = f'href="../../notebooks/{name}" download="{chapter.name}_blank.ipynb"'
    if chapter.handed_out:  # its notebook is of no use without its checks
        blank = f'href="../../notebooks/{HANDOUT}" download="blank_{HANDOUT}"'
    link = f"<a {blank}>download a blank copy</a>"
    advice = f"To work on your own computer, {link}, and see [getting started](/docs/students.md)."
    advice += " The [glossary](/docs/glossary.md) explains the terms."
    buttons = ""
    if in_browser:
        buttons = (
            f'<div class="ways-in"><a href="../../lite/lab/index.html?path={name}" target="_blank">'
            "Work on this in your browser</a>"
            f'<button class="my-work" data-lite="../../lite/" data-notebook="{name}">'
            'Download my work</button><span role="status"></span></div>\n\n'
        )
        advice = (
            "[The browser keeps your work](/docs/students.md#in-the-browser), on this computer "
            f"only. To hand it in, press **Download my work**.\n\n{advice}"
        )
    return f"```{{container}} how-to-work no-search\n{buttons}{advice}\n```\n"


def _folded(title: str, text: str, classes: str = "discussion") -> str:
    return f"``````{{dropdown}} {title}\n:class-container: {classes}\n\n{text.strip()}\n``````"


def _after_exercise(chapter: Chapter, name: str, solutions: bool) -> str:
    parts = []
    if solutions:
        code = f"````python\n{chapter.answer(name)}\n````"
        parts.append(_folded(f"Solution: {name}", code, "solution"))
    library = chapter.reference.modules[0]
    if name in getattr(library, "__all__", ()) and not chapter.handed_out:
        parts.append(f"In the API reference: {{py:obj}}`{library.__name__}.{name}`.")
    return "\n\n".join(parts)


def _columns(chapter: Chapter, names: Sequence[str]) -> str:
    columns = "".join(
        f"````{{grid-item}}\n**`{name}`**\n```python\n"
        f"{_without_docstrings(chapter.answer(name))}\n```\n````\n"
        for name in names
    )
    grid = f"`````{{grid}} 1 1 2 2\n:gutter: 2\n:margin: 0\n{columns}`````"
    return _folded(f"Solutions side by side: {' and '.join(names)}", grid, "side-by-side")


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
    parts = parts if len(chapters) > 1 else []
    for chapter in chapters:
        goals = re.search(r"^- .*(?:\n[- ] .*)*", chapter.lesson.cells[0].source, re.MULTILINE)
        hours, needs = chapter.settings.get("hours", 1), chapter.settings.get("requires", [])
        before = f"Builds on chapter{'s' * (len(needs) > 1)} {', '.join(map(str, needs))}."
        parts += [
            f"## {chapter.lesson.title}",
            f"About {hours:g} hour{'s' * (hours != 1)}. "
            f"{before if needs else 'Needs only functions, lists and dicts.'} "
            f"[Read it](/{page_of(chapter)}.ipynb){', and you can:' if goals else '.'}",
            goals[0] if goals else "",
        ]
    return "\n\n".join(parts)
