"""How much a likeness weighs: the logarithm of how much likelier it is in a copy than by chance.

Sets of hand-ins are the bits of an integer, so that counting who has some traits is a few steps.
"""

from collections import Counter, defaultdict, deque
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import exp, inf, log

from cardbook.grading.likeness.traits import MISTAKE, NAME, PHRASE, SHAPE, TEXT, WORDING, Trait

HandIn = dict[str, tuple[Trait, ...]]
"""The traits of each answer. One that a student repeats is under the first answer that has it."""

_SURPRISE = {  # with no class to go by: a trait's weight for each word or token, and at most
    SHAPE: (0.16, 2.0),
    WORDING: (0.6, 4.0),
    NAME: (0.4, 0.4),
    MISTAKE: (1.0, 1.0),
    PHRASE: (0.3, 1.5),
    TEXT: (1.0, 1.0),
}
_UNSHARED = {SHAPE: 1.0, PHRASE: 0.2}
"""What counts against copying when only one has it. Other traits are too easily changed."""
_PRIOR = 2
"""How many students' worth of trust goes to `_SURPRISE`, beside what the class shows."""
_RAREST, _NEIGHBOURS, _RIVALS = 30, 4, 3
_SAMPLE, _NEARLY_ALL = 24, 0.75


@dataclass(frozen=True)
class Shared:
    """What two hand-ins share in one answer. So many `others` have all of that too."""

    question: str
    weight: float
    others: int


class Crowd:
    """A class's hand-ins, which show how rare each trait is."""

    def __init__(self, hand_ins: Sequence[HandIn], reference: Collection[Trait]) -> None:
        self._hand_ins, self._reference = hand_ins, reference
        self._holders: dict[Trait, int] = defaultdict(int)
        self._answered: dict[str, int] = defaultdict(int)
        for number, hand_in in enumerate(hand_ins):
            bit = 1 << number
            for question, traits in hand_in.items():
                self._answered[question] |= bit
                for trait in traits:
                    self._holders[trait] |= bit
        self._counts = {trait: holders.bit_count() for trait, holders in self._holders.items()}

    def candidates(self) -> Iterator[tuple[int, int]]:
        """A few pairs for each hand-in: it, and the earlier ones with most of its rarest traits."""
        latest: dict[object, deque[int]] = defaultdict(lambda: deque(maxlen=_NEIGHBOURS))
        count = self._counts.__getitem__
        for number, hand_in in enumerate(self._hand_ins):
            answers = [[t for t in traits if count(t) > 1] for traits in hand_in.values()]
            shapes = [[trait for trait in traits if trait[0] == SHAPE] for traits in answers]
            keys: list[object] = [*sorted((t for a in answers for t in a), key=count)[:_RAREST]]
            keys += pairwise(min(sorted(traits), key=count) for traits in shapes if traits)
            votes = Counter(other for key in keys for other in latest[key])
            yield from ((other, number) for other, _ in votes.most_common(_RIVALS))
            for key in keys:
                latest[key].append(number)

    def compare(self, first: int, second: int) -> list[Shared]:
        """Either may be the copy, and what was added to a copy should not count for it."""
        one, other, pair = self._hand_ins[first], self._hand_ins[second], 1 << first | 1 << second
        ways = self._weigh(one, other, pair), self._weigh(other, one, pair)
        return max(ways, key=total)

    def compare_with(self, reference: HandIn, number: int) -> list[Shared]:
        """What a hand-in has of the reference."""
        return self._weigh(reference, self._hand_ins[number], 1 << number, is_reference=True)

    def _weigh(
        self, source: HandIn, copy: HandIn, pair: int, *, is_reference: bool = False
    ) -> list[Shared]:
        """Each trait is as rare as it is among those who have the answer's commoner shared traits.
        So ten lines that always go together weigh little more than one."""
        held = {trait for traits in copy.values() for trait in traits}
        asked = {question: traits for question, traits in source.items() if question in copy}
        shapes = [trait for traits in asked.values() for trait in traits if trait[0] == SHAPE]
        outsiders, found = ~(pair | self._kin(shapes, held)), []
        for question, traits in asked.items():
            everyone = crowd = self._answered[question] & outsiders
            size = crowd.bit_count()
            class_size, shared = size + _PRIOR, [trait for trait in traits if trait in held]
            weight = -sum(_UNSHARED.get(trait[0], 0.0) for trait in traits if trait not in held)
            for trait in sorted(shared, key=self._counts.__getitem__, reverse=True):
                chance = _chance(trait)
                if is_reference and trait[0] == WORDING:
                    weight -= log(chance)  # however many have it, none came to it by chance
                    continue
                if trait in self._reference and not is_reference:
                    chance = chance**0.5 if trait[0] == SHAPE else 1  # the brief leads there
                most = -log(chance) if is_reference else inf  # the lesson leads towards it
                holders = self._holders[trait] & everyone
                chance = max(chance, (holders.bit_count() + _PRIOR * chance) / class_size)
                crowd &= holders
                before, size = size, crowd.bit_count()
                weight += min(log((before + _PRIOR) / (size + _PRIOR * chance)), most)
            found.append(Shared(question, weight, size))
        return found

    def _kin(self, shapes: Sequence[Trait], held: set[Trait]) -> int:
        """If a pair is long and nearly the same, the others who are too. They say nothing of what
        is common, or else a copy would be hidden by being handed in many times."""
        shared = [trait for trait in shapes if trait in held]
        if len(shared) < max(_SAMPLE, _NEARLY_ALL * len(shapes)):
            return 0
        sample = sorted(shared, key=self._counts.__getitem__)[:_SAMPLE]
        lacking = [-1] * (1 + int(len(sample) * (1 - _NEARLY_ALL)))  # who lacks at most 0, 1, ...
        for trait in sample:
            holders = self._holders[trait]
            lacking = [now & holders | fewer for fewer, now in pairwise([0, *lacking])]
        return lacking[-1]


def total(answers: Sequence[Shared]) -> float:
    """A whole pair's weight. Any answer may be the student's own, so none counts far below 0."""
    return sum(max(a.weight, 0) + log((1 + exp(-abs(a.weight))) / 2) for a in answers)


def _chance(trait: Trait) -> float:
    each, most = _SURPRISE[trait[0]]
    return exp(-min(each * (trait.count(" ") + 1), most))
