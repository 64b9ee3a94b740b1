"""From a class's work to its matches, ranked, and to the flags that name them."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import comb, log

from cardbook.course.chapters import Chapter
from cardbook.grading.likeness.traits import (
    TEXT,
    Reader,
    Trait,
    mistakes,
    phrases,
    text_of,
    words_in,
)
from cardbook.grading.likeness.weighing import Crowd, HandIn, Shared, total
from cardbook.grading.store.assignments import Match, Student
from cardbook.marking.marker import Marked

BASIS = "likeness.json"
_ENOUGH, _ENOUGH_OF_REFERENCE = 10.0, 12.0
_FOR_EACH_TRY = 1.1
"""Times the logarithm of how many matches there could be, this is added to what is enough: the
more pairs a class has, the more the closest of them shares by chance."""
_WORTH_SHOWING = 0.5
_NAMED = 3


@dataclass(frozen=True)
class Basis:
    """What the review page needs of the chapters in order to show a match."""

    words: list[str]
    given: list[Trait]
    """The lessons' own traits, which are evidence of nothing."""
    reference: dict[str, str]


class Likeness:
    """Takes in a class one student at a time, and keeps only the traits of their answers."""

    def __init__(self, chapters: Sequence[Chapter]) -> None:
        code = [cell.source for chapter in chapters for cell in chapter.lesson.code]
        reference = {
            f"{chapter.number}.{name}": chapter.answer(name)
            for chapter in chapters
            for name in ([] if chapter.withheld else chapter.lesson.names)
        }
        words = words_in(code)
        self._reader, self._known = Reader(words), dict[Trait, Trait]()
        self._given = {trait for text in code for trait in self._reader.code(text)}
        for question in (q for chapter in chapters for q in chapter.lesson.questions.values()):
            self._given.update(t for t, _, _ in phrases(f"{question.prompt} {question.after}"))
        self.basis = Basis(words, sorted(self._given), reference)
        self._reference = self._hand_in({k: self._reader.code(t) for k, t in reference.items()})
        self._owners: list[list[Student]] = []
        self._hand_ins: list[HandIn] = []
        self._groups: dict[str, list[Student]] = {}

    def add(self, student: Student, marked: Marked) -> None:
        """Take in the answers that a student gave. A group's hand-in counts once."""
        if not student.answers:
            return
        if student.group in self._groups:
            self._groups[student.group].append(student)
            return
        errors = {f"{r.chapter}.{r.exercise}": mistakes(r) for r in marked.results}
        answers = {
            key: [*self._reader.code(text), text_of(text), *errors.get(key, ())]
            for key, text in marked.answers.items()
            if key in student.answers
        }
        for key in filter(student.answers.__contains__, marked.written):
            answers[key] = [trait for trait, _, _ in phrases(marked.written[key])]
        self._hand_ins.append(self._hand_in(answers))
        self._owners.append([student])
        if student.group:
            self._groups[student.group] = self._owners[-1]

    def flag(self) -> list[Match]:
        """Add flags to the students. Returns the matches, the weightiest first."""
        matches = sorted(self._matches(), key=lambda match: (-match.weight, match.students))
        owners = {group[0].key: group for group in self._owners}
        for match in matches:
            for key in match.students:
                others = [owners[other][0] for other in match.students if other != key]
                whom = (others[0].group or others[0].name) if others else "the reference"
                for student in owners[key]:
                    if len(student.flags) < _NAMED:
                        student.flags.append(f"resembles {whom} in {_some(match.answers)}")
        return matches

    def _matches(self) -> Iterator[Match]:
        """Those who resemble the reference are compared with others on the rest of their work."""
        official = {trait for traits in self._reference.values() for trait in traits}
        crowd, size, rest = Crowd(self._hand_ins, official), len(self._hand_ins), [*self._hand_ins]
        for number, hand_in in enumerate(self._hand_ins):
            answers = crowd.compare_with(self._reference, number)
            if total(answers) >= _ENOUGH_OF_REFERENCE + _FOR_EACH_TRY * log(size):
                yield self._match(answers, number)
                rest[number] = {
                    key: tuple(t for t in traits if t not in official and t[0] != TEXT)
                    for key, traits in hand_in.items()
                }
        crowd = crowd if rest == self._hand_ins else Crowd(rest, official)
        for pair in crowd.candidates():
            answers = crowd.compare(*pair)
            if total(answers) >= _ENOUGH + _FOR_EACH_TRY * log(comb(size, 2)):
                yield self._match(answers, *pair)

    def _match(self, answers: list[Shared], *numbers: int) -> Match:
        ranked = sorted(answers, key=lambda answer: -answer.weight)
        shown = {a.question: a.others for a in ranked if a.weight >= _WORTH_SHOWING}
        keys = tuple(self._owners[number][0].key for number in numbers)
        return Match(keys, round(total(answers)), shown)

    def _hand_in(self, answers: Mapping[str, Iterable[Trait]]) -> HandIn:
        hand_in, seen = HandIn(), set[Trait]()
        for key, traits in answers.items():
            new = [t for t in dict.fromkeys(traits) if t not in seen and t not in self._given]
            seen.update(new)
            hand_in[key] = tuple(map(self._known.setdefault, new, new))  # one string for all
        return hand_in


def _some(questions: Collection[str]) -> str:
    names = [question.partition(".")[2] for question in questions]
    more = f" and {len(names) - _NAMED} more" if names[_NAMED:] else ""
    return ", ".join(names[:_NAMED]) + more
