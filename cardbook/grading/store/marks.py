"""Hand marks. Each marker, on each computer, has a file that is only ever appended to.

An entry names the entries that its marker had seen and meant to replace. Whatever no entry replaces
still stands, so two markers who did not see each other's mark are found out whatever their clocks
say, and the files can be merged in any order, by git or by a synced drive, with no lock.
"""

import getpass
import json
import os
import platform
import re
import threading
import uuid
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from cardbook.base.errors import CardbookError
from cardbook.grading.store.assignments import digest
from cardbook.results.codec import from_json

FORMAT = 1
TOTAL = "total"
"""The item of an entry that only records how a student's points changed. It is no mark."""


@dataclass(frozen=True)
class Mark:
    """One entry. `item` is a question such as "1.Card", or a column of grades.csv."""

    assignment: str
    student: str
    item: str
    who: str
    why: str
    points: float | None = None
    comment: str = ""
    ticks: tuple[str, ...] = ()
    withdrawn: bool = False
    answer: str = ""
    """A digest of what was marked, by which a resubmission shows."""
    out_of: float | None = None
    """For a mark that replaces the checks' points: the maximum when it was given."""
    confirmed: bool = False
    """Whether it was queried, and the marker said that it is meant."""
    supersedes: tuple[str, ...] = ()
    when: str = field(default_factory=lambda: datetime.now().astimezone().isoformat())
    """Finer than a second, so that entries in different markers' files keep their order."""
    id: str = field(default_factory=lambda: uuid.uuid4().hex[:16])

    @property
    def value(self) -> tuple[object, ...]:
        """What two marks must share to agree."""
        return self.points, self.comment, frozenset(self.ticks), self.withdrawn


@dataclass(frozen=True)
class Standing:
    """The entries on one item that nothing supersedes."""

    entries: tuple[Mark, ...] = ()

    @property
    def conflict(self) -> bool:
        """Whether they disagree."""
        return len({entry.value for entry in self.entries}) > 1

    @property
    def mark(self) -> Mark | None:
        """The mark that counts. There is none while there is a conflict."""
        entry = self.entries[0] if self.entries and not self.conflict else None
        return None if entry is None or entry.withdrawn else entry

    @property
    def ids(self) -> tuple[str, ...]:
        """What a new entry supersedes, if its marker was shown these."""
        return tuple(entry.id for entry in self.entries)

    def is_stale(self, answer: str) -> bool:
        """Whether the mark was given to another answer than the one with this digest."""
        return bool(self.mark) and all(entry.answer != answer for entry in self.entries)


def default_marker() -> str:
    """Who is marking, if they do not say: CARDBOOK_MARKER, or else their login."""
    try:
        return os.environ.get("CARDBOOK_MARKER") or getpass.getuser()
    except (OSError, KeyError, ImportError):
        return "marker"


class Marks:
    """All the entries in a folder's files, whatever those are called. Threads may share it."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._lock = threading.RLock()
        self._stamps: dict[Path, tuple[int, int]] = {}
        self._seen: set[int] = set()
        self._faults: dict[Path, list[str]] = {}
        self._entries: dict[tuple[str, str], dict[str, dict[str, Mark]]] = {}
        self.refresh()

    @property
    def faults(self) -> list[str]:
        """A message for each line that could not be read."""
        with self._lock:
            return [fault for faults in self._faults.values() for fault in faults]

    def refresh(self) -> bool:
        """Read what other markers have added. Returns whether any file had changed."""
        with self._lock:
            stats = {path: path.stat() for path in sorted(self.folder.glob("[!.]*.jsonl*"))}
            stamps = {path: (stat.st_size, stat.st_mtime_ns) for path, stat in stats.items()}
            changed = [path for path in stamps if stamps[path] != self._stamps.get(path)]
            for path in changed:
                self._read(path)
            self._stamps = stamps
            return bool(changed)

    def add(self, marks: Iterable[Mark]) -> None:
        """Append entries to their markers' files. They are on the disk when this returns."""
        with self._lock:
            lines: dict[str, list[str]] = {}
            for mark in marks:
                if mark.id not in self._on(mark.assignment, mark.student).get(mark.item, {}):
                    lines.setdefault(mark.who, []).append(_line(mark))
            for who, new in lines.items():
                self._append(who, "".join(new))
            self.refresh()

    def standing(self, assignment: str, student: str, item: str) -> Standing:
        """What stands on one item."""
        with self._lock:
            entries = self._on(assignment, student).get(item, {})
            replaced = {id for entry in entries.values() for id in entry.supersedes}
            return Standing(tuple(entries[id] for id in sorted(entries.keys() - replaced)))

    def of(self, assignment: str, student: str) -> dict[str, Standing]:
        """What stands on each item of a student's that has ever been marked."""
        with self._lock:
            items = [item for item in self._on(assignment, student) if item != TOTAL]
            return {item: self.standing(assignment, student, item) for item in items}

    def history(self, assignment: str | None = None, student: str | None = None) -> list[Mark]:
        """Every entry, in the order of the markers' clocks."""
        with self._lock:
            found = [
                entry
                for (its_assignment, its_student), items in self._entries.items()
                if assignment in (None, its_assignment) and student in (None, its_student)
                for entries in items.values()
                for entry in entries.values()
            ]
        return sorted(found, key=lambda e: (datetime.fromisoformat(e.when), e.item == TOTAL))

    def _on(self, assignment: str, student: str) -> dict[str, dict[str, Mark]]:
        return self._entries.get((assignment, student), {})

    def _read(self, path: Path) -> None:
        faults = self._faults[path] = []
        for number, line in enumerate(path.read_bytes().splitlines(), start=1):
            if not line.strip() or hash(line) in self._seen:
                continue
            try:
                mark = _parse(line.decode("utf-8-sig"), path)
            except ValueError:
                why = (
                    "is cut short or damaged, and was passed over; if no mark is lacking, delete it"
                )
                faults.append(f"{path}, line {number} {why}.")
                continue
            self._seen.add(hash(line))
            items = self._entries.setdefault((mark.assignment, mark.student), {})
            items.setdefault(mark.item, {}).setdefault(mark.id, mark)

    def _append(self, who: str, text: str) -> None:
        name = re.sub(r"\W+", "-", who).strip("-")[:40] or "marker"
        self.folder.mkdir(parents=True, exist_ok=True)
        path = self.folder / f"{name}-{digest(who, platform.node())[:6]}.jsonl"
        with path.open("a+b", buffering=0) as file:
            if file.seek(0, os.SEEK_END):
                file.seek(-1, os.SEEK_END)
                text = "\n" * (file.read(1) != b"\n") + text  # a torn line must not spoil the next
            data = text.encode("utf-8", "replace")
            if file.write(data) != len(data):
                raise CardbookError(f"{path}: the mark could not be saved; is the disk full?")
            os.fsync(file.fileno())


def _line(mark: Mark) -> str:
    given = {k: v for k, v in vars(mark).items() if v or v == 0 and v is not False}
    head = {key: getattr(mark, key) for key in ("when", "who", "why", "assignment", "student")}
    return json.dumps({"format": FORMAT} | head | given, ensure_ascii=False, allow_nan=False) + "\n"


def _parse(text: str, path: Path) -> Mark:
    fields = json.loads(text)
    if not isinstance(fields, dict) or not {"format", "id", "when"} <= fields.keys():
        raise ValueError("not a mark")
    if fields["format"] != FORMAT:
        raise CardbookError(f"{path}: format {fields['format']} is from a later cardbook")
    mark = from_json(text, Mark)
    if datetime.fromisoformat(mark.when).tzinfo is None:
        raise ValueError("a time without its zone")
    return mark
