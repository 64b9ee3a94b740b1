"""Answers that match the reference or one another. They are flagged, and never marked down."""

from collections.abc import Sequence
from dataclasses import dataclass

from cardbook.course.chapters import Chapter
from cardbook.grading.scores import Score
from cardbook.source.fingerprints import fingerprint

_NAMED = 3


@dataclass(frozen=True)
class Match:
    """Students whose answers to an exercise are the same but for disguises."""

    exercise: str
    scores: list[Score]
    is_reference: bool


class Likeness:
    """Groups a class's answers by fingerprint, in time that grows only with the class."""

    def __init__(self, chapters: Sequence[Chapter]) -> None:
        self._groups: dict[tuple[str, str], list[Score]] = {}
        self._reference = {
            (f"{chapter.number}.{name}", fingerprint(chapter.reference.statement(name), stub))
            for chapter in chapters
            for name, stub in chapter.lesson.stubs.items()
        }

    def add(self, score: Score, fingerprints: dict[str, str]) -> None:
        """Take in one student's answers."""
        for key in fingerprints.items():
            self._groups.setdefault(key, []).append(score)

    def flag(self) -> list[Match]:
        """Add flags to the scores, and return the matches, smallest group first."""
        matches = [
            Match(key[0].partition(".")[2], scores, key in self._reference)
            for key, scores in self._groups.items()
            if len(scores) > 1 or key in self._reference
        ]
        for match in matches:
            for score in match.scores:
                others = [s.student for s in match.scores[: _NAMED + 1] if s is not score][:_NAMED]
                more = len(match.scores) - 1 - len(others)
                whom = ", ".join(others) + (f" and {more} more" if more else "")
                whom = "the reference" if match.is_reference else whom
                score.flags.append(f"{match.exercise} matches {whom}")
        return sorted(matches, key=lambda match: len(match.scores))
