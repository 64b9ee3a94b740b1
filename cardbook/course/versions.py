"""A key for caches of anything that the kit, the answers or the chapters produce."""

import hashlib
from collections.abc import Iterable, Iterator
from pathlib import Path

import cardgames
from cardbook.course.book import chapters_folder


def product_folders() -> dict[str, Path]:
    """The folders that make up cardbook, by their place in an installed copy."""
    beside = chapters_folder().parent
    return {
        "cardbook": Path(__file__).parent.parent,
        "cardgames": Path(cardgames.__file__).parent,
        "cardbook/bundled/chapters": beside / "chapters",
        "cardbook/bundled/tests/examples": beside / "tests" / "examples",
    }


def files_in(folder: Path) -> Iterator[Path]:
    """The files under a folder, in order, without Python's and Jupyter's caches."""
    for path in sorted(folder.rglob("*")):
        if path.is_file() and not {"__pycache__", ".ipynb_checkpoints"} & set(path.parts):
            yield path


def code_version(extra: Iterable[Path] = ()) -> str:
    """A digest of every file of cardbook's, and of those in the `extra` folders."""
    digest = hashlib.sha256()
    for folder in [*product_folders().values(), *extra]:
        for path in files_in(folder):
            digest.update(path.read_bytes())
    return digest.hexdigest()
