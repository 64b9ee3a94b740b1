"""Files in folders and zips, listed alike. Nothing is unpacked to a path that a zip gives."""

import io
import os
import re
import time
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path, PurePosixPath

from cardbook.base.errors import UnreadableError
from cardbook.base.text import read_bytes
from cardbook.running.guard import Limits

WORK = (".ipynb", ".py", ".zip")
MAYBE_A_NOTEBOOK = ("", ".json", ".txt")
EXPORTS = (".pdf", ".html", ".htm")
ARCHIVES = (".7z", ".rar", ".tar", ".gz", ".tgz", ".bz2", ".xz", ".zipx")
OTHER_FORMATS = (*EXPORTS, *ARCHIVES, ".doc", ".docx", ".odt", ".rtf", ".pages", ".url", ".lnk")
"""What students hand in by mistake in place of a notebook."""
_JUNK = {"__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini"}
_JUNK |= {"venv", "site-packages", "node_modules", "handout.json", "test_handout.py"}
_NOT_THE_STUDENTS = {"pyvenv.cfg", "chapter.toml"}  # in an environment, or a chapter
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)


@dataclass(frozen=True)
class Entry:
    """A file; or, with no `read`, a folder. Of two attempts, the greater `when` is the later."""

    name: str
    size: int = 0
    when: tuple[float, ...] = ()
    read: Callable[[], bytes] | None = None
    refusal: str = ""
    given: str = ""
    """The student's own name for it, where a course system has put something before that."""
    listed: bool = False
    """Whether it was found by listing a folder, and not named by anyone."""

    @property
    def own_path(self) -> PurePosixPath:
        """The name by which the student's other files know it."""
        return PurePosixPath(self.given or self.name)

    @property
    def path(self) -> PurePosixPath:
        """The name, to take apart."""
        return PurePosixPath(self.name)


def _is_junk(part: str) -> bool:
    return part in _JUNK or (part.startswith(".") and part not in (".", ".."))


def _clean(name: str) -> str:
    """The same name for Zoë from macOS and from Windows, and one that UTF-8 can hold."""
    return unicodedata.normalize("NFC", name.encode("utf-8", "replace").decode("utf-8"))


def file_entry(path: Path, name: str) -> Entry:
    """The entry for a file on disk."""
    try:
        status = path.stat()
    except OSError:
        return Entry(name, read=partial(read_bytes, path))  # which names the cause
    return Entry(_clean(name), status.st_size, (status.st_mtime,), partial(read_bytes, path))


def folder_entries(root: Path, *, skip: Path | None = None) -> Iterator[Entry]:
    """What is under a folder. A link is followed only at the top, where no student put it."""
    for top in sorted(root.iterdir()):
        if _is_junk(top.name) or top.resolve() == skip:
            continue
        if top.is_file():
            yield replace(file_entry(top, top.name), listed=True)
        for parent, folders, files in os.walk(top):
            folders[:] = sorted(name for name in folders if not _is_junk(name))
            if _NOT_THE_STUDENTS & set(files):  # `python -m venv .` leaves the notebooks there
                kept = [name for name in files if name.endswith(".ipynb")]
                folders[:], files[:] = [], kept * ("pyvenv.cfg" in files)
            yield Entry(_clean(Path(parent).relative_to(root).as_posix()))
            for path in (Path(parent, name) for name in sorted(files) if not _is_junk(name)):
                entry = replace(file_entry(path, path.relative_to(root).as_posix()), listed=True)
                if path.is_symlink() and not path.resolve().is_relative_to(top.resolve()):
                    yield replace(entry, refusal="is a link that points outside its folder")
                elif path.is_file():
                    yield entry


def zip_entries(source: Path | io.BytesIO, label: str) -> list[Entry]:
    """What is in a zip."""
    try:
        archive = zipfile.ZipFile(source)
    except _ZIP_ERRORS:
        raise UnreadableError("truncated", f"{label}: the zip is cut short or damaged") from None
    entries = []
    for info in archive.infolist():
        name = info.filename
        if not info.flag_bits & 0x800:  # macOS writes UTF-8 without saying so
            with suppress(UnicodeError):
                name = name.encode("cp437").decode("utf-8")
        name = _clean(name).replace("\\", "/").removeprefix("./").rstrip("/")
        outside = re.search(r"^/|^\w:|(^|/)\.\.(/|$)", name)
        if outside or (name and not any(map(_is_junk, name.split("/")))):
            read = None if info.is_dir() else partial(_read, archive, info, label)
            refusal = "points outside its folder" if outside else ""
            when = time.mktime((*info.date_time, 0, 0, -1))
            entries.append(Entry(name, info.file_size, (when,), read, refusal))
    foreign = {entry.path.parent for entry in entries if entry.path.name in _NOT_THE_STUDENTS}
    foreign -= {PurePosixPath()}

    def is_kept(entry: Entry) -> bool:
        is_notebook = entry.path.suffix == ".ipynb" and entry.path.parent in foreign
        return bool(entry.refusal) or is_notebook or foreign.isdisjoint(entry.path.parents)

    return list(filter(is_kept, entries)) if foreign else entries


def _read(archive: zipfile.ZipFile, info: zipfile.ZipInfo, label: str) -> bytes:
    try:
        with archive.open(info) as file:
            return file.read(info.file_size)  # no more than was declared, and held to the limit
    except _ZIP_ERRORS as error:
        why = "it needs a password" if info.flag_bits & 1 else str(error)
        raise UnreadableError(
            "unreadable", f"{label}: cannot read {info.filename}: {why}"
        ) from None


def opened(entries: Iterable[Entry], limits: Limits) -> list[Entry]:
    """One student's files, with zips opened.

    A file that is past a limit raises when it is read, so that it costs no other file. The whole
    is refused if something points outside its folder, or if the notebooks alone are too many.
    """
    files, pending = [], [(entry, 0) for entry in sorted(entries, key=_precedence)]
    count = total = 0
    for entry, depth in pending:
        suffix = entry.path.suffix.lower()
        if entry.refusal:
            raise UnreadableError("refused", f"{entry.name} {entry.refusal}")
        if not entry.read:
            continue
        if suffix not in WORK + MAYBE_A_NOTEBOOK + EXPORTS:  # it is never read as work
            files.append(entry)
            continue
        count, most = count + 1, limits.file_mb * (4 if suffix == ".zip" else 1)
        reasons = {
            f"{limits.files} files": count > limits.files,
            f"{most} MB for a file": entry.size > most << 20,
            f"{4 * limits.file_mb} MB in all": total + entry.size > 4 * limits.file_mb << 20,
            f"{limits.zip_depth} nested zips": suffix == ".zip" and depth >= limits.zip_depth,
        }
        try:
            if reason := next((reason for reason, holds in reasons.items() if holds), None):
                raise UnreadableError("refused", f"{entry.name} is past the limit of {reason}")
            total += entry.size
            if not entry.size or suffix != ".zip":
                files.append(entry)
                continue
            for each in sorted(zip_entries(io.BytesIO(entry.read()), entry.name), key=_precedence):
                name, given = f"{entry.name}/{each.name}", f"{entry.own_path}/{each.name}"
                inner = replace(each, name=name, given=given, when=entry.when + each.when)
                pending.append((inner, depth + 1))
        except UnreadableError as error:
            if count > limits.files and suffix == ".ipynb":
                raise
            if count <= limits.files + 1:  # one word of that limit is enough
                files.append(replace(entry, read=partial(_raise, error)))
    return files


def _precedence(entry: Entry) -> int:
    """What is likeliest to be work has first call on the limits."""
    suffix = entry.path.suffix.lower()
    return {".ipynb": 0, ".zip": 1, ".py": 2}.get(suffix, 3)


def _raise(error: Exception) -> bytes:
    raise error
