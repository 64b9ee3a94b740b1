"""A student's folder of notebooks, and what it remembers of how it was filled."""

import json
import shutil
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from operator import itemgetter
from pathlib import Path

from cardbook.base.errors import CardbookError
from cardbook.base.files import write_new, write_whole
from cardbook.base.text import read_text
from cardbook.course import editions
from cardbook.course.book import Book
from cardbook.course.chapters import FORMAT, Chapter, chapters_in
from cardbook.course.versions import files_in
from cardbook.handouts.copies import students_copy
from cardbook.handouts.leaks import refuse_leaks
from cardbook.handouts.notebooks import blank_notebook, text_of
from cardbook.handouts.packing import now
from cardbook.handouts.proof import prove
from cardbook.handouts.received import (
    Handout,
    damaged_zips,
    digest_of,
    folders_of_handouts,
    handouts_in,
    numbers_in,
)
from cardbook.marking.settings import DEFAULT_NAME

OURS = ".cardbook"
"""The folder of the record and the backups. It is hidden, so nothing in it is graded."""


@dataclass
class Record:
    """The chapters that a workbook was given, and the outline of each edition that it has had."""

    whole_book: bool | None = None
    """None until `start` has run with a record."""
    chapters: list[str] = field(default_factory=list)
    editions: dict[str, list[str]] = field(default_factory=dict)
    format: int = FORMAT


class Workbook:
    """A folder of notebooks. `also` names handouts that are not in it."""

    def __init__(self, folder: Path, also: Iterable[Path] = ()) -> None:
        if folder.exists() and not folder.is_dir():
            raise CardbookError(f"{folder}: this is a file, not a folder")
        self.folder, self.handouts = folder, handouts_in(folder, also)
        self.notes = damaged_zips(folder)
        self._path = folder / OURS / "workbook.json"
        self.record = self._read_record() if self._path.exists() else Record()
        self._copies: dict[str, dict[str, bytes]] = {}

    def _read_record(self) -> Record:
        try:
            record = Record(**json.loads(read_text(self._path)))
        except (ValueError, TypeError):
            raise CardbookError(f"{self._path}: cannot read it; delete it, and try again") from None
        if record.format != FORMAT:
            raise CardbookError(f"{self._path}: a later cardbook wrote it; install that one")
        return record

    def save(self) -> None:
        """Write the record."""
        text = json.dumps(vars(self.record), indent=1)
        if not self._path.exists() or read_text(self._path) != text:
            write_whole(self._path, text)

    def remember(self, chapter: Chapter) -> None:
        """Keep an edition's outline, for a notebook that loses its own with its metadata."""
        outline, known = editions.stamp(chapter)["cells"], self.record.editions
        if outline not in known.setdefault(chapter.name, []):
            known[chapter.name].append(outline)

    def has_had(self, chapter: Chapter, folder: Path) -> bool:
        """Whether a notebook in this folder may have been made from this very edition."""
        unzipped = [each for each in self.handouts if each.path == folder]
        outlines = [each.chapters.get(chapter.name, {}).get("cells") for each in unzipped]
        outlines += self.record.editions.get(chapter.name, [])
        return editions.stamp(chapter)["cells"] in outlines

    @cached_property
    def latest(self) -> dict[str, Handout]:
        """The last handout to have each chapter."""
        return {name: handout for handout in self.handouts for name in handout.chapters}

    def first_cell(self, name: str) -> str:
        """The first cell that a chapter's notebook has, if it came in a handout."""
        return str(self.latest[name].chapters[name]["first_cell"]) if name in self.latest else ""

    def mismatch(self, chapter: Chapter) -> str:
        """What to do, if one of our chapters was handed out in an edition that is not installed."""
        handout = self.latest.get(chapter.name)
        if not handout or numbers_in(handout.version) < numbers_in(editions.release()):
            return ""
        if handout.chapters[chapter.name].get("digest") == digest_of(chapter):
            return ""
        return (
            f"{handout.path} has another edition of {chapter.name} than this cardbook; install "
            "the wheel from that handout with `pip install --force-reinstall`, and update"
        )

    def add_extra(self, book: Book) -> None:
        """Make students' copies of an instructor's chapters, to be put beside their notebooks."""
        chapters = [book.chapter(folder) for folder in book.extra]
        for chapter in chapters:
            handed_out = chapter.handed_out
            self._copies[chapter.name] = (
                _contents(chapter.folder) if handed_out else self._copy(chapter, book)
            )
            if chapter.folder == (self.folder / chapter.name).resolve():
                del self._copies[chapter.name]  # the workbook is the instructor's own folder

    def _copy(self, chapter: Chapter, book: Book) -> dict[str, bytes]:
        """A chapter without its answers; or whole, as release 0.1.0 gave it, if it needs them."""
        chapter.exercises  # noqa: B018 (a chapter that cannot be loaded is refused)
        try:
            copy = students_copy(chapter, book, now())
            refuse_leaks({f"{chapter.name}/{n}": data for n, data in copy.files.items()}, [chapter])
            prove([copy])
        except CardbookError as error:
            self.notes.append(
                f"{chapter.name} was copied WITH ITS ANSWERS, so do not give this folder to "
                f"students. It cannot do without them: {error}"
            )
            for name, content in _contents(chapter.folder).items():
                write_new(self.folder / chapter.name / name, content)
            return {}
        self.notes += copy.notes
        return copy.files

    def _newest_copy(self, name: str) -> dict[str, bytes]:
        """The latest student's copy of a chapter. It is empty where cardbook's own is meant."""
        offers = [(h.made, h.folder_of(name)) for h in self.handouts if name in h.chapters]
        for folder in chapters_in(self.folder):
            if folder.name == name:
                offers.append((Chapter(folder).handed_out, _contents(folder)))
        return self._copies.get(name) or max(offers, key=itemgetter(0), default=("", {}))[1]

    def _changes(self, folder: Path) -> list[str]:
        """The files in which a chapter's folder is behind the latest copy."""
        old, new = _contents(folder), self._newest_copy(folder.name)
        is_original = old and not _dating(old) and (folder.parent / DEFAULT_NAME).exists()
        if is_original or not (_dating(new) or _dating(old)):
            return []
        return [name for name in sorted(old | new) if _undated(old, name) != _undated(new, name)]

    def bring_checks(self, folder: Path) -> list[str]:
        """Make a chapter's folder the latest copy. Returns the files in which it was behind."""
        changes, files = self._changes(folder), self._newest_copy(folder.name)
        if was_there := changes and folder.exists():
            if (folder / "chapter.toml").exists():
                self.remember(Chapter(folder))
            shutil.move(folder, backup := self.backup_for(folder))
            self.notes.append(f"{folder} is replaced. As it was: {backup}")
        for path, content in files.items() if changes else ():
            write_whole(folder / path, content)
        return changes if was_there else []

    @cached_property
    def _backups(self) -> Path:
        stem = self.folder / OURS / "backups" / f"{datetime.now():%Y-%m-%d-%H%M%S}"
        taken = len(list(stem.parent.glob(f"{stem.name}*")))
        return stem.with_name(f"{stem.name}-{taken + 1}") if taken else stem

    def backup_for(self, path: Path) -> Path:
        """Where the present content of a file or folder is to be kept."""
        backup = self._backups / path.relative_to(self.folder)
        backup.parent.mkdir(parents=True, exist_ok=True)
        return backup

    def notebook_of(self, name: str) -> Path:
        """Where a chapter's notebook is: at the top, unless an unzipped handout has it."""
        top = self.folder / f"{name}.ipynb"
        paths = [top, *(folder / top.name for folder in folders_of_handouts(self.folder))]
        return next(filter(Path.exists, paths), top)

    def lay_out(self, numbers: str | None, extra: Sequence[Path]) -> dict[Path, bool]:
        """Add the notebooks that are missing. Returns each notebook, and whether it is new.

        They are those of `numbers`; with none, those of every chapter that it has been given.
        """
        offered = Book(extra)
        own = {folder.name for folder in offered.extra} | self.latest.keys()
        self.add_extra(offered)
        for name in sorted(own):
            folder = self.notebook_of(name).with_name(name)
            if folder.exists() and self._changes(folder):
                self.notes.append(f"{name} has been corrected: `cardbook update` brings that in.")
            if name in self._copies or not folder.exists():
                self.bring_checks(folder)
        book, record = Book(chapters_in(self.folder)), self.record
        if record.whole_book is None:
            record.chapters = [c.name for c in book.chapters if self.notebook_of(c.name).exists()]
            record.whole_book = numbers is None and not self.handouts
        chosen = book.select(numbers)
        if numbers is None and not record.whole_book:
            chosen = [c for c in chosen if c.name in own or c.name in record.chapters]
        for name in sorted(self.latest.keys() - {chapter.name for chapter in book.chapters}):
            self.notes.append(f"{name} needs the cardbook in {self.latest[name].path}.")
        self.notes += filter(None, map(self.mismatch, filter(editions.is_ours, chosen)))
        notebooks = {}
        for chapter in chosen:
            path = self.notebook_of(chapter.name)
            text = text_of(blank_notebook(chapter, self.first_cell(chapter.name)))
            notebooks[path] = write_new(path, text)
            if notebooks[path]:
                self.remember(chapter)
        record.chapters = sorted({*record.chapters, *(chapter.name for chapter in chosen)})
        self.save()
        return notebooks


def _contents(folder: Path) -> dict[str, bytes]:
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files_in(folder)}


def _dating(files: Mapping[str, bytes]) -> bytes:
    """The line that says when a student's copy was made. An author's folder has none."""
    lines = files.get("chapter.toml", b"").splitlines()
    return next((line for line in lines if line.startswith(b"handed_out")), b"")


def _undated(files: Mapping[str, bytes], name: str) -> bytes:
    """A file's content, apart from that line, and from git's way with line endings."""
    return files.get(name, b"").replace(b"\r\n", b"\n").replace(_dating(files), b"")
