"""Putting checked work into an assignment, beside the students who are already there."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime

from cardbook.base.files import write_whole
from cardbook.course.book import Book
from cardbook.grading.batch import Records
from cardbook.grading.intake import Submission
from cardbook.grading.likeness.matching import BASIS, Likeness
from cardbook.grading.merging import merged, version_of, without
from cardbook.grading.roster import Roster
from cardbook.grading.stamps import (
    Stamps,
    of_added_work,
    of_the_same_work,
    set_stamps,
    stamp_in,
    stamps_of,
)
from cardbook.grading.store.assignments import Assignment, Stamp, Student, answer_digests
from cardbook.grading.store.folder import Term
from cardbook.grading.systems.plain import owner_of
from cardbook.marking.attempts import PASSED_OVER
from cardbook.marking.marker import Marked
from cardbook.marking.weights import worth
from cardbook.results.codec import to_json

_VANISHED = "an earlier download had their work, but the last one does not"
_GONE = "the last download does not have them"
_USE_ADD = "To put a download beside an earlier one, grade it with --add."


class Enrolment:
    """One run's changes to an assignment's students. `warnings` gains what they should know."""

    def __init__(self, term: Term, assignment: Assignment, book: Book, warnings: list[str]) -> None:
        self._term, self._assignment, self._book = term, assignment, book
        self._chapters = [book.chapter(number) for number in assignment.chapters]
        self._warnings, self._roster = warnings, Roster(assignment.students)
        self._students = {student.key: student for student in assignment.students}
        self._likeness, self._entered = Likeness(self._chapters), set[str]()

    def whole(self, submissions: Sequence[Submission], records: Records, *, only: bool) -> None:
        """Take it as the class. Added work outlives an old download, unless that is the `only`."""
        for student in self._students.values() if only else ():
            student.added_over = None
        vanished = []
        for submission in submissions:
            old, handed = self._old(submission, submissions), records.handed[submission.key]
            if (
                old
                and old.added_over is not None
                and old.work
                and self._outlives(old, submission, records)
            ):
                old.address = submission.address or old.address
                continue
            student = self._student(submission, old, records)
            if old and not handed and (old.earned or old.doubt == _VANISHED):
                student.doubt = _VANISHED
                vanished.append(student)
            stamps = stamps_of(submission, marked := records[submission])
            if old and handed and old.handed == handed:
                stamps = self._as_before(old, stamps)
            elif old and old.earned and handed and not submission.stamps:
                stamps = self._as_new(old, stamps)
            self._enter(student, marked, stamps)
        if vanished:
            self._warnings.append(f"Had work before, but none now: {_some(vanished)}. {_USE_ADD}")
        gone = [s for s in self._others() if s.added_over is None and s.listed]
        for student in gone:
            self._students[student.key] = Student(
                student.key, student.name, student.id, reason=_GONE, doubt=_GONE, listed=False
            )
        if gone:
            self._warnings.append(
                f"Not in this download, so taken out: {_some(gone)}. Their hand marks are kept. "
                + _USE_ADD
            )

    def _as_before(self, old: Student, stamps: Stamps) -> Stamps:
        """The stamps for files that are just as they were."""
        kept = {n: of_the_same_work(stamp_in(old, n), each) for n, each in stamps.items()}
        if any(kept[number].time < each.time for number, each in stamps.items()):
            self._warnings.append(
                f"{old.name} has handed in again, but these are the same files, so they keep "
                "their earlier time. If this download is an old one, download it again."
            )
        return kept

    def _as_new(self, old: Student, stamps: Stamps) -> Stamps:
        """The stamps for files that have changed, of which the sheet may not know yet."""
        if not old.handed_in or any(each.time != old.handed_in for each in stamps.values()):
            return stamps
        self._warnings.append(
            f"{old.name} has new files, but the sheet has the time of the old ones. Export it "
            "again, and grade this download again."
        )
        return {number: replace(each, is_guess=True) for number, each in stamps.items()}

    def _outlives(self, old: Student, submission: Submission, records: Records) -> bool:
        """Keep each added chapter for which a download has no new work. False if there is none."""
        handed, marked = records.handed[submission.key], records[submission]
        before, is_known = self._term.work(old), handed in ("", *(old.added_over or ()))
        versions = {number: version_of(marked, number) for number in marked.files}
        same = {n for n in before.files if versions.get(n) == version_of(before, n)}
        stale = {n for n, its in old.replaced.items() if versions.get(n) in (None, *its)}
        added = {n: its for n, its in old.replaced.items() if is_known or n in same | stale}
        if not is_known and (added != old.replaced or not (added or handed == old.handed)):
            self._warnings.append(f"{old.name}'s new files replace those that you added.")
        if not (is_known or added):
            return False
        stamps, new = {n: stamp_in(old, n) for n in before.files}, stamps_of(submission, marked)
        is_checked = is_known and old.checks == self._assignment.checks
        for number in before.files.keys() | marked.files.keys():
            if number in added:
                stamps[number] = of_added_work(stamp_in(old, number), new.get(number))
            elif number in same:
                stamps[number] = of_the_same_work(stamps[number], new[number])
            elif number in new and not is_checked:
                stamps[number] = new[number]
        if not handed or is_checked:
            set_stamps(old, stamps or {"": stamp_in(old, "")})
            return True
        student = self._student(submission, old, records)
        student.added_over, student.replaced = [handed] * bool(stale), added
        self._enter(student, self._beside(student, without(marked, stale), old, before), stamps)
        return True

    def _beside(self, student: Student, marked: Marked, old: Student, before: Marked) -> Marked:
        """New results, with the old ones of other chapters. Those may have had other checks."""
        kept, now = before.files.keys() - marked.files.keys(), student.checks
        checks = {n: old.older_checks.get(n, old.checks) for n in kept}
        if older := sorted(set(checks.values()) - {now}):
            student.checks = older[0]
            student.older_checks = dict.fromkeys(marked.files, now) | checks
        return merged(marked, before, self._assignment.chapters)

    def add(
        self, submissions: Sequence[Submission], records: Records, handed_in: datetime | None
    ) -> None:
        """Change these students only. Chapters that their new files lack stay as they were."""
        for submission in submissions:
            old, marked = self._old(submission, submissions), records[submission]
            student = self._student(submission, old, records)
            if old and submissions[1:] and student.handed in (old.added_over or ()):
                continue  # an old download, whose file has since been replaced
            student.added_over = [*(old.added_over or ()), old.handed] if old else []
            student.added_over = [each for each in student.added_over if each != student.handed]
            if not old:
                self._warnings.append(f"{student.name} was not in this class, and has been added.")
            elif old.group and not student.group:
                self._warnings.append(f"The others in {old.group} keep the marks that they had.")
            before = self._term.work(old) if old else Marked()
            marked = self._less_blanks(student, marked, before, records.chapters[submission.key])
            student.replaced = dict(old.replaced if old and old.added_over is not None else {})
            for number in marked.files:
                versions = [*student.replaced.get(number, ()), version_of(before, number)]
                student.replaced[number] = list(dict.fromkeys(versions))
            stamps = self._stamps_of_an_addition(submission, marked, old, handed_in)
            if old:
                if faults := "; ".join(text for _, text in marked.faults):
                    self._warnings.append(f"{student.name}: {faults}.")
                marked = self._beside(student, marked, old, before)
            stamps = {n: stamps.get(n) or stamp_in(old, n) for n in marked.files or [""]}
            self._enter(student, marked, stamps)

    def _less_blanks(
        self, student: Student, marked: Marked, before: Marked, begun: Mapping[int, bool]
    ) -> Marked:
        """A notebook with no answers, sent by mistake, does not replace one that has some."""
        tried = {r.chapter for r in before.results if r.status != "not_attempted"}
        blank = [str(number) for number in sorted(tried) if begun.get(number) is False]
        for number in blank:
            name = marked.files[number]
            self._warnings.append(f"{student.name}: {name} has no answers, so it was left out.")
        return without(marked, blank) if blank else marked

    def _stamps_of_an_addition(
        self, submission: Submission, marked: Marked, old: Student | None, time: datetime | None
    ) -> Stamps:
        stamps = {n: each for n, each in stamps_of(submission, marked).items() if n}
        if time:
            return {n: replace(each, time=time.isoformat()) for n, each in stamps.items()}
        if submission.stamps or any(each != Stamp() for each in stamps.values()):
            return stamps
        if stamps and (self._assignment.late.penalty or self._assignment.late.per_day):
            taken = "as the sheet says" if old and (old.late or old.handed_in) else "as on time"
            taken = "as their earlier file was" if old and old.earned else taken
            self._warnings.append(
                f"When {submission.student} handed this in is not known, so it counts {taken}. "
                "If that is wrong, type late or days_late in grades.csv."
            )
        return {number: replace(stamp_in(old, number), is_guess=True) for number in stamps}

    def finish(self) -> None:
        """Score those who were left as they were by today's weights, and look for copies."""
        for student in self._others():
            self._summarise(student, self._term.work(student))
        students = sorted(self._students.values(), key=lambda student: student.name.casefold())
        self._assignment.students, self._assignment.matches = students, self._likeness.flag()
        write_whole(self._term.file(self._assignment.id, BASIS), to_json(self._likeness.basis))

    def _others(self) -> list[Student]:
        return [student for key, student in self._students.items() if key not in self._entered]

    def _old(self, submission: Submission, submissions: Sequence[Submission]) -> Student | None:
        old = self._roster.student_of(submission)
        if (
            old
            and (old.name, old.id) != (submission.student, submission.id)
            and not (old.id and submission.id)
        ):
            rivals = [s for s in submissions if self._roster.student_of(s) is old]
            return old if rivals == [submission] else None
        return old

    def _student(self, submission: Submission, old: Student | None, records: Records) -> Student:
        key = old.key if old else submission.key
        while not old and key in self._students:
            key += "+"
        handed = records.handed[submission.key]
        return Student(
            key,
            submission.student,
            submission.id or (old.id if old else ""),
            address=submission.address or (old.address if old else ""),
            owner="" if submission.id else owner_of(submission.student, self._book),
            group=submission.group,
            doubt=submission.doubt,
            answers=old.answers if old and handed and old.handed == handed else {},
            handed=handed,
            checks=self._assignment.checks,
        )

    def _enter(self, student: Student, marked: Marked, stamps: Stamps) -> None:
        set_stamps(student, stamps)
        student.work = self._term.keep_work(marked)
        self._students[student.key] = student
        self._entered.add(student.key)
        self._summarise(student, marked)
        self._warnings += [f"{student.name}: {n}" for n in marked.notes if PASSED_OVER in n]

    def _summarise(self, student: Student, marked: Marked) -> None:
        student.flags = [] if student.version else student.flags
        if not student.work:
            return
        numbers = [n for n in self._assignment.chapters if str(n) in marked.files]
        student.status, student.reason = marked.status(self._chapters)
        if student.status == "graded" and not numbers:
            number, name = next(iter(marked.files.items()))
            why = f"{name}: it is chapter {number}, which is not in this assignment"
            student.status, student.reason = "wrong_chapter", why
        elif student.status == "missing" and student.doubt:
            student.reason = student.doubt
        student.earned = earned(self._assignment, marked)
        asked = {question.key for question in self._assignment.questions}
        # The same files keep their digests, though a corrected lesson makes more seem their own.
        digests = answer_digests(marked)
        student.answers = {k: student.answers.get(k, digests[k]) for k in digests if k in asked}
        self._likeness.add(student, marked)


def earned(assignment: Assignment, marked: Marked) -> dict[int, float]:
    """The checks' points for each of the assignment's chapters that was handed in."""
    points = {number: 0.0 for number in assignment.chapters if str(number) in marked.files}
    for result in assignment.results(marked):
        if result.chapter in points:
            points[result.chapter] += worth(result, assignment.weights).points
    return points


def _some(students: Sequence[Student]) -> str:
    more = f" and {len(students) - 10} more" if students[10:] else ""
    return "; ".join(student.name for student in students[:10]) + more
