"""`cardbook update`: bringing corrected lessons and checks into the notebooks of a workbook."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from cardbook.base.errors import CardbookError
from cardbook.base.files import write_whole
from cardbook.course import editions
from cardbook.course.book import Book
from cardbook.course.chapters import LESSON_COPY, Chapter, chapters_in
from cardbook.course.outlines import digest, format_1_outlines, outline
from cardbook.course.recognition import recognise
from cardbook.handouts.first_cell import is_first_cell, with_first_cell
from cardbook.handouts.merging import merge
from cardbook.handouts.notebooks import read_notebook, text_in, text_of
from cardbook.handouts.received import numbers_in
from cardbook.handouts.workbooks import Workbook
from cardbook.source.cells import read_cells

_BEGIN = re.compile(r"""^begin\(["'](\d+_\w+)["']\)""", re.MULTILINE)


@dataclass
class Update:
    """What became of one notebook. With a `fault`, it was left alone."""

    path: Path
    changes: list[str] = field(default_factory=list)
    carried: list[str] = field(default_factory=list)
    backup: Path | None = None
    fault: str = ""


def update(workbook: Workbook) -> list[Update]:
    """Update every notebook that began as a lesson, whatever it is called now."""
    updates, begun = [], []
    book = Book(chapters_in(workbook.folder))
    for path in _notebooks_in(workbook.folder):
        try:
            if name := _chapter_of(path, book):
                begun.append((path, name))
        except CardbookError as error:
            updates.append(Update(path, fault=str(error).removeprefix(f"{path}: ")))
    folders = dict.fromkeys(path.with_name(name) for path, name in begun)
    checks = {folder: workbook.bring_checks(folder) for folder in folders}
    lessons = []
    for path, name in begun:
        updates.append(outcome := Update(path))
        try:
            lessons.append(_lesson_for(path, name, workbook))
            _update_notebook(workbook, lessons[-1], outcome)
        except CardbookError as error:
            outcome.fault = str(error)
        if changed := set(checks[path.with_name(name)]) - {LESSON_COPY, "given.py"}:
            what = "hints" if changed == {"hints.toml"} else "checks"
            outcome.changes.append(f"Its {what} have changed.")
    workbook.notes += _remarks(workbook, dict(begun), updates)
    for lesson in lessons:
        workbook.remember(lesson)
    if lessons:
        workbook.save()
    return updates


def _remarks(workbook: Workbook, names: dict[Path, str], updates: list[Update]) -> Iterator[str]:
    """Which notebook to carry on in, where there is now a blank one too; and what is not begun."""
    sound = [each for each in updates if not each.fault]
    for worked in (each for each in sound if each.carried and each.changes):
        for other in sound:
            if not other.carried and names[other.path] == names[worked.path]:
                yield f"Carry on in {worked.path}. {other.path} is a blank copy."
    for name, handout in workbook.latest.items():
        if name not in names.values() and handout.path.is_file():
            yield f"{handout.path} also has {name}. Unzip it to begin that."


def _notebooks_in(folder: Path) -> Iterator[Path]:
    for parent, folders, files in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith((".", "__")))
        if {"chapter.toml", "pyvenv.cfg"} & set(files):  # a lesson's source, or an environment
            folders[:] = files[:] = []
        yield from (Path(parent, n) for n in sorted(files) if n.endswith(".ipynb") and n[0] != ".")


def _chapter_of(path: Path, book: Book) -> str | None:
    cells = read_cells(path)
    named = {name for cell in cells if cell.is_code for name in _BEGIN.findall(cell.source)}
    if not named and (found := recognise(cells, book, book.chapters)).from_lesson:
        named = {chapter.name for chapter in found.chapters}
    named = named or {_stamp(read_notebook(path)).get("chapter", "")} - {""}
    if len(named) > 1:
        raise CardbookError(f"it holds several lessons: {', '.join(sorted(named))}")
    return named.pop() if named else None


def _stamp(notebook: dict[str, Any]) -> dict[str, str]:
    stamp = (notebook.get("metadata") or {}).get(editions.STAMP)
    return {key: str(value) for key, value in stamp.items()} if isinstance(stamp, dict) else {}


def _lesson_for(path: Path, name: str, workbook: Workbook) -> Chapter:
    """The chapter beside a notebook, or else cardbook's own, unless that is behind the notebook."""
    ours = {chapter.name: chapter for chapter in Book().chapters}
    if (path.parent / name / "chapter.toml").is_file():
        beside = Chapter(path.parent / name)
        if beside.handed_out or name not in ours:
            return beside
    if name not in ours:
        raise CardbookError(f"the folder {name} is not beside it, and no handout here has it")
    if mismatch := workbook.mismatch(ours[name]):
        raise CardbookError(mismatch)
    version = _stamp(read_notebook(path)).get("version", "")
    if numbers_in(version) > numbers_in(editions.release()):
        raise CardbookError(f"it is from cardbook {version}, which is later than this one")
    return ours[name]


def _update_notebook(workbook: Workbook, chapter: Chapter, outcome: Update) -> None:
    path, notebook = outcome.path, read_notebook(outcome.path)
    firsts = [cell for cell in notebook["cells"] if is_first_cell(text_in(cell))]
    cells = [cell for cell in notebook["cells"] if cell not in firsts[:1]]
    outlines = _outlines(workbook, chapter.name)
    base = _base(notebook, chapter, outlines, workbook.has_had(chapter, path.parent))
    merged = merge(cells, chapter, base, {entry for each in outlines for entry in each})
    outcome.carried = merged.carried
    if merged.cells == cells and not merged.changes:
        return
    if firsts:
        first = workbook.first_cell(chapter.name) or text_in(firsts[0])
        merged.cells = with_first_cell(merged.cells, first)
    outcome.backup = workbook.backup_for(path)
    write_whole(outcome.backup, path.read_bytes())
    metadata = (notebook.get("metadata") or {}) | {editions.STAMP: editions.stamp(chapter)}
    write_whole(path.resolve(), text_of(notebook | {"cells": merged.cells, "metadata": metadata}))
    outcome.changes = merged.changes


def _outlines(workbook: Workbook, name: str) -> list[list[str]]:
    """Every edition of a chapter that a notebook here may have begun as."""
    texts = [*workbook.record.editions.get(name, []), format_1_outlines().get(name, "")]
    texts += [each.chapters.get(name, {}).get("cells", "") for each in workbook.handouts]
    return [text.split(",") for text in texts if text]


def _base(
    notebook: dict[str, Any], chapter: Chapter, outlines: list[list[str]], may_be_newest: bool
) -> list[str]:
    """The outline of the edition that a notebook is: the one that it says, or the one it fits."""
    stamp, newest = _stamp(notebook), outline(chapter)
    if stamp.get("chapter") == chapter.name and stamp.get("cells"):
        return stamp["cells"].split(",")
    digests = {digest(text_in(cell)) for cell in notebook["cells"]}

    def present(entries: list[str]) -> list[str]:
        return [entry for entry in entries if entry.split()[0] in digests]

    best = max([*outlines, newest], key=lambda each: (len(present(each)), -len(each)))
    if best != newest or may_be_newest:
        return best
    # It may be of an edition that we have never seen, so a missing cell is taken to be a new one.
    return [entry for entry in newest if entry in present(newest) or " " in entry]
