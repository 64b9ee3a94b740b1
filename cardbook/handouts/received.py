"""The handouts that a student has, whether they have been unzipped or not."""

import hashlib
import json
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any

from cardbook.base.errors import CardbookError
from cardbook.base.text import decode
from cardbook.course.chapters import FORMAT, Chapter
from cardbook.course.versions import files_in

MANIFEST = "handout.json"
_LARGEST_MB = 200
_NAME = re.compile(r"\d+_\w+")
_WANTED = re.compile(r"handout\.json|\d+_\w+(/(?!\.\.)[^/\\:]+)+")


@dataclass(frozen=True)
class Handout:
    """One handout, without its notebooks: in a folder, those may be a student's work by now."""

    path: Path
    made: str
    version: str
    chapters: dict[str, dict[str, Any]]
    files: dict[str, bytes]

    def folder_of(self, name: str) -> dict[str, bytes]:
        """The files of a chapter's folder. There are none for a chapter that cardbook has."""
        inside = {path: data for path, data in self.files.items() if path.startswith(f"{name}/")}
        return {path.partition("/")[2]: data for path, data in inside.items()}


def numbers_in(version: str) -> list[int]:
    """A release's numbers, to compare it with another."""
    return [int(number) for number in re.findall(r"\d+", version)[:3]]


def digest_of(chapter: Chapter) -> str:
    """The same for two installs of cardbook only if they have the same edition of a chapter."""
    contents = (path.read_bytes().replace(b"\r\n", b"\n") for path in files_in(chapter.folder))
    return hashlib.sha256(b"".join(sorted(contents))).hexdigest()[:16]


def handouts_in(folder: Path, also: Iterable[Path] = ()) -> list[Handout]:
    """Those in a workbook, and those named in `also`, oldest first."""
    found = list(_handouts_at(folder))
    for path in also:
        if not (named := list(_handouts_at(path))):
            raise CardbookError(f"{path}: not a handout's zip, or a folder that holds one")
        found += named
    return sorted(found, key=lambda handout: handout.made)


def damaged_zips(folder: Path) -> list[str]:
    """A remark on each zip that cannot be opened, and so may be a handout or may not."""
    damaged = [path for path in sorted(folder.glob("[!.]*.zip")) if not zipfile.is_zipfile(path)]
    return [f"{path} is not a whole zip file; download it again." for path in damaged]


def folders_of_handouts(folder: Path) -> list[Path]:
    """Where handouts have been unzipped. Windows puts one more folder around each."""
    patterns = (MANIFEST, f"[!.]*/{MANIFEST}", f"[!.]*/[!.]*/{MANIFEST}")
    return [path.parent for pattern in patterns for path in sorted(folder.glob(pattern))]


def _handouts_at(path: Path) -> Iterator[Handout]:
    for folder in folders_of_handouts(path):
        paths = [p for top in folder.glob("[0-9]*_*/") for p in files_in(top)]
        paths.append(folder / MANIFEST)
        yield _handout(folder, {p.relative_to(folder).as_posix(): p.read_bytes() for p in paths})
    for file in [path] if path.is_file() else sorted(path.glob("[!.]*.zip")):
        if zipfile.is_zipfile(file) and (files := _unzipped(file)):
            yield _handout(file, files)


def _unzipped(path: Path) -> dict[str, bytes]:
    try:
        with zipfile.ZipFile(path) as archive:
            names = map(PurePosixPath, archive.namelist())
            top = next((f"{name.parent}/" for name in names if name.name == MANIFEST), None)
            members = {m.filename.removeprefix(top): m for m in archive.infolist()} if top else {}
            if sum(member.file_size for member in members.values()) > _LARGEST_MB * 2**20:
                raise CardbookError(f"{path}: a handout unzips to {_LARGEST_MB} MB at most")
            return {n: archive.read(m) for n, m in members.items() if _WANTED.fullmatch(n)}
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError):
        raise CardbookError(f"{path}: the zip is damaged; download it again") from None


def _handout(path: Path, files: dict[str, bytes]) -> Handout:
    try:
        manifest = json.loads(decode(files[MANIFEST], str(path / MANIFEST)))
        if manifest["format"] != FORMAT:
            raise CardbookError(f"{path}: it needs a later cardbook; install the wheel in it")
        chapters = {n: dict(c) for n, c in manifest["chapters"].items() if _NAME.fullmatch(n)}
        return Handout(path, str(manifest["made"]), str(manifest["version"]), chapters, files)
    except (ValueError, LookupError, TypeError, AttributeError):
        raise CardbookError(f"{path}: its {MANIFEST} is damaged; download it again") from None
