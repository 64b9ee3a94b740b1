"""A graded folder. Any computer can read it, with neither the submissions nor the settings."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from filelock import FileLock, Timeout

from cardbook.base.errors import CardbookError
from cardbook.base.files import write_new, write_whole
from cardbook.base.text import read_text
from cardbook.grading.store.assignments import Assignment, Student, digest
from cardbook.grading.store.marks import Marks
from cardbook.marking.marker import Marked
from cardbook.results.codec import from_json, to_json

FORMAT = 2
Record = TypeVar("Record")


@dataclass
class _Index:
    format: int
    current: str = ""
    assignments: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)


class Term:
    """The assignments in a folder, in the order in which they were first graded, and their marks.

    The files at the top of the folder show the `current` assignment, the one that was graded last.
    """

    def __init__(self, folder: Path) -> None:
        self.folder, self.store = folder, folder / "store"
        self.assignments: dict[str, Assignment] = {}
        self.current = ""
        self.removed: list[str] = []
        self._stamps: dict[Path, tuple[int, int]] = {}
        self.marks = Marks(folder / "marks")
        self.refresh()

    def refresh(self) -> bool:
        """Read what has changed on the disk. Returns whether anything had."""
        index, changed = self.store / "term.json", self.marks.refresh()
        if not index.exists():
            return changed
        head = self.read(index, _Index)
        if head.format != FORMAT:
            raise CardbookError(f"{index}: format {head.format} is from a later cardbook")
        # Two computers may each have added an assignment, while the index has only one of them.
        found = sorted(path.parent.name for path in self.store.glob("assignments/*/class.json"))
        assignments = {}
        for id in dict.fromkeys(id for id in [*head.assignments, *found] if id not in head.removed):
            path = self.file(id, "class.json")
            stamp = (path.stat().st_size, path.stat().st_mtime_ns)
            is_new = self._stamps.get(path) != stamp or id not in self.assignments
            assignments[id] = self.read(path, Assignment) if is_new else self.assignments[id]
            self._stamps[path], changed = stamp, changed or is_new
        self.assignments, self.current, self.removed = assignments, head.current, head.removed
        return changed

    def named(self, name: str) -> Assignment | None:
        """The assignment of that name, in any capitals."""
        found = (a for a in self.assignments.values() if a.name.casefold() == name.casefold())
        return next(found, None)

    def removed_id(self, name: str) -> str | None:
        """The id of an assignment that had this name when it was taken out."""
        stored = (self.read(self.file(id, "class.json"), Assignment) for id in self.removed)
        return next((a.id for a in stored if a.name.casefold() == name.casefold()), None)

    def work(self, student: Student) -> Marked:
        """A student's results, code and prose. They are read each time, to keep memory flat."""
        return self.read(self._work(student.work), Marked) if student.work else Marked()

    def keep_work(self, marked: Marked) -> str:
        """Store results under a name that their content gives. Returns that, for `Student.work`."""
        name = digest(text := to_json(marked))
        write_new(self._work(name), text)
        return name

    def save(self, assignment: Assignment, *, current: bool = False) -> None:
        """Store an assignment, and if asked make it the current one."""
        self.assignments[assignment.id] = assignment
        self.current = assignment.id if current else self.current
        self.removed = [id for id in self.removed if id != assignment.id]
        _write_changed(self.file(assignment.id, "class.json"), to_json(assignment))
        self._save_index()

    def remove(self, assignment: Assignment) -> None:
        """Take an assignment out of the term. Its stored files and its marks are not deleted."""
        del self.assignments[assignment.id]
        self.removed.append(assignment.id)
        self.current = self.current if self.current in self.assignments else [*self.assignments][-1]
        self._save_index()

    def _save_index(self) -> None:
        head = _Index(FORMAT, self.current, list(self.assignments), self.removed)
        _write_changed(self.store / "term.json", json.dumps(vars(head), indent=1))

    def drop_unused_work(self, before: Iterable[str]) -> None:
        """Delete those of these results that no student has any longer."""
        used = {s.work for assignment in self.assignments.values() for s in assignment.students}
        for name in set(before) - used:
            self._work(name).unlink(missing_ok=True)

    def file(self, assignment: str, name: str) -> Path:
        """Where one of an assignment's stored files is."""
        return self.store / "assignments" / assignment / name

    def read(self, path: Path, kind: type[Record]) -> Record:
        """A stored file."""
        try:
            return from_json(read_text(path), kind)
        except (ValueError, CardbookError):
            advice = "if the folder is shared, wait until it has synced; or else restore the file"
            raise CardbookError(f"{path} is missing or damaged; {advice}") from None

    def _work(self, name: str) -> Path:
        return self.store / "work" / f"{name}.json"


def _write_changed(path: Path, text: str) -> None:
    """A synced drive would take the same text, written again, for a change."""
    if not path.exists() or path.read_bytes() != text.encode("utf-8"):
        write_whole(path, text)


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Keep other runs on this computer out of a folder. Hand marks need no lock."""
    folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / ".lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        raise CardbookError(f"{folder}: another run is writing here; wait for it to end") from None
    try:
        yield
    finally:
        lock.release()
