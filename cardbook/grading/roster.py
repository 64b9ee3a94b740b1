"""Telling which student of an assignment some files, or a typed name, are for."""

from collections.abc import Sequence
from dataclasses import replace

from cardbook.base.errors import CardbookError
from cardbook.course.book import Book
from cardbook.grading.intake import Submission
from cardbook.grading.store.assignments import Assignment, Student
from cardbook.grading.systems.model import words
from cardbook.grading.systems.plain import owner_of
from cardbook.grading.tables import plain, same_id


class Roster:
    """Finds the students of an assignment by id or by name."""

    def __init__(self, students: Sequence[Student]) -> None:
        self._by_id = {student.id: student for student in students if student.id}
        self._by_name: dict[str, list[Student]] = {}
        for student in students:
            for name in {plain(student.name), plain(student.owner or student.name)}:
                self._by_name.setdefault(name, []).append(student)

    def find(self, name: str, id: str) -> Student | None:
        """The same student. Two with different ids are never the same, whatever their names."""
        named = [s for s in self._by_name.get(plain(name), []) if not (id and s.id)]
        named = [student for student in named if student.name == name] or named
        return self._by_id.get(id) or (named[0] if len(named) == 1 else None)

    def called(self, typed: str) -> Student | None:
        """The student whose id or name a person typed, with its words in any order."""
        alike = [s for s in self._by_id.values() if sorted(words(s.name)) == sorted(words(typed))]
        found = self._by_id.get(same_id(typed, self._by_id) or "") or self.find(typed, "")
        return found or (alike[0] if len(alike) == 1 else None)

    def student_of(self, submission: Submission) -> Student | None:
        """The same student, whose files may have been graded before there was a sheet."""
        found = self.find(submission.student, submission.id)
        return found or (self.find(submission.was, submission.id) if submission.was else None)


def name_additions(
    submissions: Sequence[Submission], assignment: Assignment, typed: str | None, book: Book
) -> list[Submission]:
    """Tell whose added files are, where their names do not."""
    roster, named = Roster(assignment.students), []
    nobodys = {"workbook", *(chapter.name for chapter in book.chapters)}
    if typed:
        entries = [entry for submission in submissions for entry in submission.entries]
        if len({submission.id for submission in submissions}) > 1:
            raise CardbookError("--student is for one student's files, and these are several")
        if not (student := roster.called(typed)):
            advice = "export the sheet again, and give it with --sheet and no submissions"
            if not any(each.id for each in assignment.students):
                advice = f"put their files in late/{typed}, and grade late with --add"
            lacking = f"--student: {assignment.name} has no student {typed}"
            raise CardbookError(f"{lacking}. If they are new to the class, {advice}")
        only = replace(submissions[0], student=student.name, id=student.id, entries=entries)
        return [only if submissions[0].id == student.id != "" else replace(only, address="")]
    for submission in submissions:
        student = roster.find(submission.student, submission.id)
        student = student or (
            None if submission.id else roster.called(owner_of(submission.student, book))
        )
        if student:
            address = submission.address if submission.id else ""
            named.append(replace(submission, student=student.name, id=student.id, address=address))
        elif submission.id or (assignment.system == "plain" and submission.student not in nobodys):
            named.append(submission)
        else:
            raise CardbookError(f"whose is {submission.student}? Give a name or id with --student")
    if len({submission.key for submission in named}) < len(named):
        raise CardbookError("two of these are one student's; add them together with --student")
    return named
