"""Telling a lesson's cells from a student's, even after the lesson has been reworded."""

import hashlib
import json
from functools import cache
from pathlib import Path

from cardbook.base.text import read_text
from cardbook.course.chapters import Chapter


def digest(text: str) -> str:
    """The same for two cells that differ only in blank lines, or in spaces at the ends of lines."""
    lines = filter(None, map(str.rstrip, text.splitlines()))
    return hashlib.sha256("\n".join(lines).encode("utf-8", "replace")).hexdigest()[:8]


def outline(chapter: Chapter) -> list[str]:
    """The digest of each cell, then " =Card" for a stub, or " ?id" for a written answer's cell.

    That is enough to tell later which cells of a notebook are the lesson's.
    """
    lesson = chapter.lesson
    roles = {stub.cell.source: f" ={name}" for name, stub in lesson.stubs.items()}
    roles |= {question.blank: f" ?{id}" for id, question in lesson.questions.items()}
    return [digest(cell.source) + roles.get(cell.source, "") for cell in lesson.cells]


@cache
def format_1_outlines() -> dict[str, str]:
    """The outlines of release 0.1.0, whose notebooks do not say which edition they are."""
    return dict(json.loads(read_text(Path(__file__).with_name("format_1_outlines.json"))))


def was_given(text: str, chapter: Chapter) -> bool:
    """Whether release 0.1.0 had this cell in the chapter, other than as a stub."""
    return digest(text) in format_1_outlines().get(chapter.name, "").split(",")
