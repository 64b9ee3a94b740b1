"""Publishing: edits of grades.csv go into the store, and every derived file is written from it."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from cardbook.base.errors import CardbookError
from cardbook.base.files import write_new, write_whole
from cardbook.grading import gradebook, overview
from cardbook.grading.edits import Edits, edits_in
from cardbook.grading.kept_sheets import stored_sheet
from cardbook.grading.lateness import late_warnings
from cardbook.grading.pages import class_page, is_feedback
from cardbook.grading.returns import UPLOAD_NAMES, Grade, upload
from cardbook.grading.scores import Score, scores_of
from cardbook.grading.seating import not_seated
from cardbook.grading.store.assignments import Assignment, digest
from cardbook.grading.store.folder import Term, locked
from cardbook.grading.store.marks import TOTAL, Mark
from cardbook.grading.store.rubrics import rubric_of
from cardbook.grading.students_files import write_students_files
from cardbook.grading.tables import figure
from cardbook.results.codec import to_json

PUBLISHED = "published.json"
_REPORTS = ("report.html", "results.json", "feedback.zip")


@dataclass
class Published:
    """What the derived files were last written from."""

    top: str = ""
    """The assignment whose files are at the top of the folder."""
    editions: dict[str, str] = field(default_factory=dict)
    stamps: dict[str, str] = field(default_factory=dict)
    """For each assignment whose files are complete, a digest of all that they depend on."""
    tables: dict[str, str] = field(default_factory=dict)
    """A digest of each CSV file but grades.csv, by which typing in it is noticed."""


@dataclass(frozen=True)
class Report:
    """What to tell the instructor of the current assignment."""

    assignment: Assignment
    scores: list[Score]
    warnings: list[str]
    upload: Path
    changed: int
    """How many grades differ from those of the last run."""
    assignments: int
    added: int = 0


def publish(folder: Path, who: str, why: str = "hand marks changed") -> list[str]:
    """Rebuild a graded folder's sheets and pages after hand marks. Returns any warnings."""
    with locked(folder):
        return Publisher(Term(folder), who).publish(why, []).warnings


class _SavedAgainError(Exception):
    """A grades.csv was saved after it was read."""


class Publisher:
    """Writes a folder that its caller has locked. A kill leaves files absent, and never stale."""

    def __init__(self, term: Term, who: str) -> None:
        self._term, self._who, self._folder = term, who, term.folder
        self._path = term.store / PUBLISHED
        self._last = term.read(self._path, Published) if self._path.exists() else Published()
        self._read: dict[Path, bytes] = {}
        self._warnings: list[str] = []
        self._changed = 0

    def read_edits(self) -> dict[Path, Edits]:
        """What has been typed in each grades.csv. Raises if any of it cannot be understood."""
        homes = {self._below(id): id for id in (*self._term.assignments, *self._term.removed)}
        self._read, found = {}, {}
        for folder, home in (homes | {self._folder: self._last.top}).items():
            if (path := folder / gradebook.NAME).exists():
                self._read[path] = path.read_bytes()
                found[path] = edits_in(path, self._term, self._last.editions, home, self._who)
        return found

    def publish(self, why: str, warnings: Sequence[str]) -> Report:
        """Take in the edits, and write whatever they or anything else have outdated."""
        term, self._warnings = self._term, list(warnings)
        while True:
            with suppress(_SavedAgainError):
                scores = self._write_gradebooks(why)
                break
        current = term.assignments[term.current]
        for id, assignment in term.assignments.items():
            if id not in self._last.stamps and assignment is not current:
                self._write_assignment(assignment, scores[id], [])
        self._warnings += term.marks.faults + self._unread_copies() + _stray_marks(term)
        self._warnings += self._write_table("term.csv", overview.term_csv(term, scores))
        self._warnings += self._write_table("history.csv", overview.history_csv(term))
        write_whole(self._folder / "term.html", overview.term_page(term, scores))
        path, said = self._write_assignment(current, scores[current.id], self._warnings)
        write_whole(self._path, to_json(self._last))
        return Report(current, scores[current.id], said, path, self._changed, len(scores))

    def _below(self, id: str) -> Path:
        return self._folder / "assignments" / id

    def _place(self, id: str) -> Path:
        return self._folder if id == self._term.current else self._below(id)

    def _take_in(self) -> None:
        term = self._term
        term.marks.refresh()
        for path, edits in self.read_edits().items():
            if edits.marks or edits.warnings:
                self._keep_copy(path, self._read[path])
            for id, student in (each for each in edits.students if each[0] in term.assignments):
                if student.key not in {each.key for each in term.assignments[id].students}:
                    term.assignments[id].students.append(student)
                    term.save(term.assignments[id])
            term.marks.add(edits.marks)
            self._warnings += edits.warnings
            for id in {mark.assignment for mark in edits.marks} - {term.current, *term.removed}:
                name = term.assignments[id].name
                self._warnings.append(
                    f"Your edits to {name} are in {self._below(id)}; upload again."
                )

    def _keep_copy(self, path: Path, data: bytes) -> Path:
        name = f"{datetime.now():%Y-%m-%d}-{digest(data)[:8]}-{path.name}"
        write_new(copy := self._term.store / "typed" / name, data)
        return copy

    def _write_gradebooks(self, why: str) -> dict[str, list[Score]]:
        """Write each grades.csv as soon as can be after reading it, and clear what it outdates."""
        term, last = self._term, self._last
        self._take_in()
        scores = {id: scores_of(each, term.marks) for id, each in term.assignments.items()}
        for id in sorted(scores, key=term.current.__eq__):
            edition = gradebook.edition_of(term.assignments[id], scores[id])
            name, path = edition.keep(term), self._place(id) / gradebook.NAME
            if self._read.get(path) != (data := edition.text(name).encode("utf-8", "replace")):
                self._require_unchanged(path)
                write_whole(path, data)
            is_whole = all((self._place(id) / report).exists() for report in _REPORTS)
            if (
                id == term.current
                or not is_whole
                or last.stamps.get(id) != self._stamp(id, scores[id])
            ):
                self._clear(self._place(id))
                last.stamps.pop(id, None)
            self._log_totals(id, scores[id], name, why)
            last.editions[id] = name
        for moved in filter(Path.exists, map(self._below, [term.current, *term.removed])):
            self._require_unchanged(moved / gradebook.NAME)
            self._clear(moved)
            (moved / gradebook.NAME).unlink(missing_ok=True)
            for folder in (moved / "feedback", moved):
                with suppress(OSError):  # it holds a file that is not ours
                    folder.rmdir()
        last.top = term.current
        write_whole(self._path, to_json(last))
        return scores

    def _require_unchanged(self, path: Path) -> None:
        if (path.read_bytes() if path.exists() else None) != self._read.get(path):
            raise _SavedAgainError

    def _stamp(self, id: str, scores: Sequence[Score]) -> str:
        term, assignment = self._term, self._term.assignments[id]
        marks = [(s.points, [standing.ids for standing in s.marks.values()]) for s in scores]
        rubric = rubric_of(assignment, term.marks)
        return digest(to_json(assignment), marks, rubric.seen, id == term.current)

    def _log_totals(self, id: str, scores: Sequence[Score], name: str, why: str) -> None:
        """Record each grade that has changed, whatever changed it."""
        if (before := self._last.editions.get(id)) == name:
            return
        rows = gradebook.stored_edition(self._term, before).rows if before else []
        self._warnings += _lost_marks(rows, self._term)
        was = {row.key: row.cells.get("computed", "") for row in rows}
        changed = [s for s in scores if was.get(s.student.key, "") != figure(s.points)]
        self._changed += len(changed) if before and id == self._term.current else 0
        self._term.marks.add(
            Mark(id, s.student.key, TOTAL, self._who, why, s.points, out_of=s.max_points)
            for s in changed
        )

    def _clear(self, folder: Path) -> None:
        """Delete an assignment's derived files, but for grades.csv."""
        for path in (folder / name for name in UPLOAD_NAMES):
            if self._key(path) in self._last.tables:
                self._warnings += self._rescue(path)
                path.unlink(missing_ok=True)
                del self._last.tables[self._key(path)]
        pages = filter(is_feedback, list(folder.glob("feedback/*.html")))
        for path in (*(folder / name for name in _REPORTS), *pages):
            path.unlink(missing_ok=True)

    def _key(self, path: Path) -> str:
        return path.relative_to(self._folder).as_posix()

    def _rescue(self, path: Path) -> list[str]:
        """Keep a copy of a table that is not as we wrote it. Returns a warning, if it was not."""
        if not path.exists() or digest(data := path.read_bytes()) == self._last.tables.get(
            self._key(path)
        ):
            return []
        copy = self._keep_copy(path, data)
        return [f"{path} had been changed, but only grades.csv is read. Your copy is {copy}."]

    def _write_table(self, name: str | Path, text: str) -> list[str]:
        path, data = self._folder / name, text.encode("utf-8", "replace")
        warnings = self._rescue(path)
        self._last.tables[self._key(path)] = digest(data)
        write_whole(self._path, to_json(self._last))
        write_whole(path, data)
        return warnings

    def _unread_copies(self) -> list[str]:
        """A synced drive keeps the loser of two saves under another name."""
        warnings, term = [], self._term
        known = {mark.id for mark in term.marks.history()}
        for id in term.assignments:
            for path in sorted(self._place(id).glob("grades?*.csv")):
                with suppress(CardbookError):
                    edits = edits_in(path, term, self._last.editions, id, self._who)
                    if any(mark.id not in known for mark in edits.marks):
                        advice = f"To take them in, rename it {gradebook.NAME} and run this again."
                        warnings.append(f"{path} has edits that were not read. {advice}")
        return warnings

    def _write_assignment(
        self, assignment: Assignment, scores: list[Score], notes: list[str]
    ) -> tuple[Path, list[str]]:
        """Returns the file to upload, and all the warnings."""
        term, folder = self._term, self._place(assignment.id)
        tally, warnings = write_students_files(term, assignment, scores, folder)
        warnings += [*assignment.warnings, *late_warnings(assignment, term.assignments.values())]
        grades = {s.student.id: Grade(s.points, s.max_points, s.remark) for s in scores}
        path = folder / gradebook.NAME
        if known := stored_sheet(term, assignment):
            marked = (s.student for s in scores if s.points is not None and s.student.id)
            warnings += [not_seated(each.name) for each in marked if each.id not in known.seats]
        if sheet := upload(assignment.system, known, grades):
            path = folder / sheet.name
            warnings += sheet.warnings + self._write_table(self._key(path), sheet.text)
        warnings = list(dict.fromkeys(warnings + notes))
        home = "" if folder == self._folder else "../../"
        write_whole(folder / "report.html", class_page(assignment, scores, tally, warnings, home))
        self._last.stamps[assignment.id] = self._stamp(assignment.id, scores)
        return path, warnings


def _lost_marks(rows: Sequence[gradebook.Row], term: Term) -> list[str]:
    """A marker's file only ever grows, so an entry that is gone was lost to an older copy."""
    seen = [(row, item, id) for row in rows for item, ids in row.seen.items() for id in ids]
    known = {mark.id for mark in term.marks.history()} if seen else set()
    lost = [
        f"{row.cells.get('student')}, {item} {row.cells[item]}"
        for row, item, id in seen
        if id not in known and item in row.cells
    ]
    why = f"Has a file in {term.folder / 'marks'} been replaced by an older copy?"
    return [f"These hand marks are gone since the last run: {'; '.join(lost)}. {why}"] * bool(lost)


def _stray_marks(term: Term) -> list[str]:
    """A marker's file may reach this computer before the class that it is about."""
    known = {
        (a.id, key) for a in term.assignments.values() for key in ("", *(s.key for s in a.students))
    }
    strays = {
        (mark.assignment, mark.student)
        for mark in term.marks.history()
        if mark.assignment not in term.removed
    } - known
    why = "who is not in it here; has the folder finished syncing?"
    return [f"{name} has marks for {key}, {why}" for name, key in sorted(strays)[:3]]
