"""The solved notebooks with their outputs, run once for each state of the code."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import nbformat

from cardbook.base.files import write_whole
from cardbook.base.machine import cores
from cardbook.course import editions
from cardbook.course.chapters import Chapter
from cardbook.course.versions import code_version


def run_all(chapters: Sequence[Chapter], cache: Path) -> None:
    """Run each notebook that the cache lacks, on all cores."""
    version = code_version()

    def run(chapter: Chapter) -> None:
        path = cache / chapter.lesson.path.name
        if not path.exists() or run_of(chapter, cache).metadata.get("cardbook") != version:
            notebook = editions.executed(chapter)
            notebook.metadata["cardbook"] = version
            write_whole(path, editions.text_of(notebook))

    with ThreadPoolExecutor(cores()) as pool:
        list(pool.map(run, chapters))


def run_of(chapter: Chapter, cache: Path) -> Any:
    """The notebook that `run_all` left."""
    return nbformat.reads((cache / chapter.lesson.path.name).read_text(encoding="utf-8"), 4)
