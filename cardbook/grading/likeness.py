"""Answers that match the reference or one another. They are flagged, and never marked down."""

from collections.abc import Sequence

from cardbook.course.chapters import Chapter
from cardbook.grading.store.assignments import Match, Student
from cardbook.source.fingerprints import fingerprint

_NAMED = 3


class Likeness:
    """Groups a class's answers by fingerprint, in time that grows only with the class."""

    def __init__(self, chapters: Sequence[Chapter]) -> None:
        self._groups: dict[tuple[str, str], list[Student]] = {}
        self._reference = {
            (f"{chapter.number}.{name}", fingerprint(chapter.reference.statement(name), stub))
            for chapter in chapters
            for name, stub in chapter.lesson.stubs.items()
        }

    def add(self, student: Student, fingerprints: dict[str, str]) -> None:
        """Take in one student's answers."""
        for key in fingerprints.items():
            self._groups.setdefault(key, []).append(student)

    def flag(self) -> list[Match]:
        """Add flags to the students, and return the matches, smallest group first."""
        matches = []
        for key, group in self._groups.items():
            match = Match(
                key[0].partition(".")[2], tuple(s.key for s in group), key in self._reference
            )
            if len(group) == 1 and not match.is_reference:
                continue
            matches.append(match)
            for student in group:
                others = [s.name for s in group[: _NAMED + 1] if s is not student][:_NAMED]
                more = len(group) - 1 - len(others)
                whom = ", ".join(others) + (f" and {more} more" if more else "")
                whom = "the reference" if match.is_reference else whom
                student.flags.append(f"{match.exercise} matches {whom}")
        return sorted(matches, key=lambda match: len(match.students))
