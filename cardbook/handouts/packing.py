"""The zip that an instructor hands out."""

import hashlib
import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from cardbook.course import editions
from cardbook.course.book import Book
from cardbook.course.chapters import FORMAT, Chapter
from cardbook.handouts.copies import students_copy
from cardbook.handouts.first_cell import filled, first_cell
from cardbook.handouts.leaks import refuse_leaks
from cardbook.handouts.notebooks import blank_notebook, text_of
from cardbook.handouts.own_answers import OwnAnswers, file_of, is_public
from cardbook.handouts.proof import prove
from cardbook.handouts.received import MANIFEST, digest_of
from cardbook.handouts.wheels import wheel, zipped


@dataclass(frozen=True)
class Packed:
    """The zip, the one folder in it, and what the instructor should know."""

    content: bytes
    folder: str
    notes: list[str]


def now() -> str:
    """The time, as text that sorts."""
    return datetime.now(UTC).isoformat(timespec="microseconds")


def pack(
    book: Book,
    chapters: Sequence[Chapter],
    title: str,
    *,
    exam: bool = False,
    repository: bool = False,
    address: str = "",
) -> Packed:
    """Make a handout and prove it. One that would not work, or would leak, is refused.

    Its files are in a folder that no other handout has, so unzipping it overwrites no work.
    """
    when = now()
    own = [chapter for chapter in chapters if exam or not editions.is_ours(chapter)]
    copies = [students_copy(chapter, book, when, exam=exam) for chapter in own]
    files = {f"{c.chapter.name}/{name}": data for c in copies for name, data in c.files.items()}
    listed = {}
    for chapter in chapters:
        cell = first_cell(chapter, address)
        files[f"{chapter.name}.ipynb"] = text_of(blank_notebook(chapter, cell)).encode("utf-8")
        listed[chapter.name] = {"first_cell": cell, "cells": editions.stamp(chapter)["cells"]}
        if chapter not in own:
            listed[chapter.name]["digest"] = digest_of(chapter)
    name, kit = _kit()
    files[name] = kit
    names = "\n".join(f"- `{c.name}.ipynb`: {c.lesson.title}" for c in chapters)
    manifest = {"format": FORMAT, "made": when, "version": editions.release(), "chapters": listed}
    texts = {
        MANIFEST: json.dumps(manifest, indent=1),
        "README.md": filled("README.md", title=title, notebooks=names, wheel=name),
    }
    if repository:
        numbers = ",".join(str(chapter.number) for chapter in chapters)
        texts["test_handout.py"] = filled("test_handout.txt", chapters=numbers)
        texts[".github/workflows/classroom.yml"] = filled("classroom.yml", wheel=name)
        texts[".gitignore"] = "__pycache__/\n.ipynb_checkpoints/\n.venv/\n.cardbook/\n"
    files |= {path: text.encode("utf-8") for path, text in texts.items()}
    refuse_leaks(files, own)
    prove(copies)
    stem = re.sub(r"[^\w-]+", "-", title)
    folder = f"{stem}-{when[:10]}-{hashlib.sha256(when.encode()).hexdigest()[:4]}"
    content = zipped({f"{folder}/{path}": data for path, data in files.items()})
    return Packed(content, folder, [note for copy in copies for note in copy.notes])


def _kit() -> tuple[str, bytes]:
    """The wheel, without any chapter that an instructor keeps among ours."""
    own = [chapter for chapter in Book().chapters if not editions.is_ours(chapter)]
    modules = [m for chapter in own for m in OwnAnswers(chapter).modules if not is_public(m)]
    return wheel([*(chapter.folder for chapter in own), *map(file_of, modules)])
