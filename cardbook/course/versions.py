"""A key for caches of anything that the kit, the answers or the chapters produce."""

import hashlib
import os
from collections.abc import Iterable, Iterator
from functools import cache
from importlib import import_module
from pathlib import Path

from cardbook.course.book import Book, chapters_folder


@cache
def product_folders() -> dict[str, Path]:
    """The kit, the chapters and their references, by their places in an installed copy."""
    beside = chapters_folder().parent
    folders = {
        "cardbook": Path(__file__).parent.parent,
        "cardbook/bundled/chapters": chapters_folder(),
    }
    for chapter in Book().chapters:
        for source in chapter.settings["reference"]:
            if not source.endswith(".py"):
                package = source.partition(".")[0]
                folders[package] = Path(str(import_module(package).__file__)).parent
            elif (home := (chapter.folder / source).resolve().parent) != chapter.folder:
                folders[f"cardbook/bundled/{home.relative_to(beside).as_posix()}"] = home
    return folders


def files_in(folder: Path) -> Iterator[Path]:
    """The files under a folder, in order, without Python's and Jupyter's caches."""
    found = []
    for home, folders, files in os.walk(folder):
        folders[:] = set(folders) - {"__pycache__", ".ipynb_checkpoints"}
        found += [Path(home, name) for name in files]
    return filter(Path.is_file, sorted(found))


def code_version(extra: Iterable[Path] = ()) -> str:
    """A digest of every file of cardbook's, and of those in the `extra` folders."""
    digest = hashlib.sha256()
    for folder in [*product_folders().values(), *extra]:
        for path in files_in(folder):
            digest.update(path.read_bytes())
    return digest.hexdigest()
