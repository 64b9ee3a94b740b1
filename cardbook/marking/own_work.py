"""The files that a student names on the command line."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from cardbook.base.errors import CardbookError
from cardbook.course.book import Book
from cardbook.course.chapters import chapters_in
from cardbook.marking.attempts import Choice, choose
from cardbook.marking.companions import companions_of
from cardbook.marking.entries import WORK, Entry, file_entry, folder_entries
from cardbook.marking.settings import Settings, load_settings
from cardbook.running.shadows import shadow_warnings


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
            found = list(folder_entries(path))
            if not any(entry.path.suffix in WORK for entry in found):
                raise CardbookError(f"{path}: there is no notebook or Python file in it")
            entries += [replace(entry, name=(path / entry.name).as_posix()) for entry in found]
        else:
            entries.append(file_entry(path, path.as_posix()))
    folders = {path if path.is_dir() else path.parent for path in paths}
    book = Book([chapter for folder in sorted(folders) for chapter in chapters_in(folder)])
    with suppress(CardbookError):  # an instructor's settings; `grade` says what is wrong with them
        book = Book([*load_settings(None, None).book.extra, *book.extra])
    settings = Settings(book, None if chapters is None else book.select(chapters))
    choice = choose(entries, book, settings.chapters, settings.limits, at_home=True)
    if not choice.files:
        raise choice.why_nothing
    named = tuple(f"{path.as_posix()}:" for path in paths if strict and not path.is_dir())
    choice.faults += [error for error in choice.strangers if str(error).startswith(named)]
    # A file may import the modules beside it.
    beside = [p for path in paths if not path.is_dir() for p in path.parent.glob("*.py")]
    for path in {path.parent: path for path in paths if not path.is_dir()}.values():
        choice.modules = companions_of(path, settings.limits) | choice.modules
    choice.notes += [warning for warning in shadow_warnings(beside) if warning not in choice.notes]
    return settings, choice
