"""A student's folder of notebooks."""

from collections.abc import Sequence
from pathlib import Path

from cardbook.base.errors import CardbookError
from cardbook.base.files import write_new
from cardbook.course import editions
from cardbook.course.chapters import Chapter
from cardbook.course.versions import files_in


def lay_out(folder: Path, chapters: Sequence[Chapter], extra: Sequence[Path]) -> int:
    """Add the blank notebooks that a folder lacks, and return how many that was.

    A chapter from `extra` is not installed, so its own folder is copied too, for `begin` to find.
    """
    if folder.exists() and not folder.is_dir():
        raise CardbookError(f"{folder}: this is a file, not a folder")
    for source in extra:
        for path in files_in(source):
            write_new(folder / source.name / path.relative_to(source), path.read_bytes())
    return sum(
        write_new(folder / chapter.lesson.path.name, editions.text_of(editions.blank(chapter)))
        for chapter in chapters
    )
