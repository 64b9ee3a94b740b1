"""The files that a student names on the command line."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from cardbook.base.errors import CardbookError
from cardbook.course.book import Book
from cardbook.marking.attempts import Choice, choose
from cardbook.marking.entries import Entry, file_entry, folder_entries
from cardbook.marking.settings import Settings
from cardbook.running.shadows import hides_a_module, shadow_warnings


def own_work(
    paths: Sequence[Path], chapters: str | None, *, strict: bool = True
) -> tuple[Settings, Choice]:
    """Read one student's files and folders; with none, `workbook` or else the current folder.

    With `strict`, it is a fault if a file that is named is no work on the chapters.
    """
    paths = paths or [Path("workbook") if Path("workbook").is_dir() else Path()]
    entries: list[Entry] = []
    for path in paths:
        if not path.exists():
            raise CardbookError(f"{path}: no such file or folder")
        if path.is_dir():
            # Only work is looked at: a student's own folder may hold anything else, of any size.
            found = [e for e in folder_entries(path) if e.path.suffix in (".ipynb", ".py", ".zip")]
            if not found:
                raise CardbookError(f"{path}: there is no notebook or Python file in it")
            entries += [replace(entry, name=(path / entry.name).as_posix()) for entry in found]
        else:
            entries.append(file_entry(path, path.as_posix()))
    folders = {path if path.is_dir() else path.parent for path in paths}
    book = Book(sorted(p.parent for folder in folders for p in folder.glob("*/chapter.toml")))
    settings = Settings(book, None if chapters is None else book.select(chapters))
    choice = choose(entries, book, settings.chapters, settings.limits)
    if not choice.files:
        raise choice.why_nothing
    named = tuple(f"{path.as_posix()}:" for path in paths if strict and not path.is_dir())
    choice.faults += [error for error in choice.strangers if str(error).startswith(named)]
    # A file may import the modules beside it.
    beside = [p for path in paths if not path.is_dir() for p in path.parent.glob("*.py")]
    for path in beside:
        if path.is_file() and not hides_a_module(path) and path.stat().st_size < 2**20:
            choice.modules.setdefault(path.name, path.read_bytes())
    choice.notes += [warning for warning in shadow_warnings(beside) if warning not in choice.notes]
    return settings, choice
