"""Comparing two versions of an answer on the lines that the steps try, and on others like them.

The others are made by changing one literal in a line. They stay near what the steps give, since a
brief often promises something of its inputs: a number keeps within the range of those seen, and a
list only loses items, so that it stays sorted, or free of repeats. No list is left empty or of
odd length, and the rows of a grid stay alike in length, unless some step has them otherwise.
"""

import ast
import random
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import filterfalse, islice, pairwise, zip_longest
from math import inf
from types import CodeType
from typing import Any

from cardbook.base.text import without_addresses
from cardbook.checking.values import same, show
from cardbook.explaining.trials import Workshop

Experiment = tuple[str, ...]
"""Lines to run. The result is the value of the last."""

_ATOM = r"""(?<![\w.])-?\d+(?![\w.])|'[^'\\\n]*'|"[^"\\\n]*\""""
_ITEM = rf"(?:{_ATOM}|\((?:{_ATOM}|[, ])*\))"
_LITERAL = re.compile(rf"(?<![\w)\]])[(\[](?:{_ITEM}(?:, {_ITEM})*,?)?[)\]]|{_ATOM}")
_A_CALL = re.compile(r"\w+\.\w+\(")
_value_of = lru_cache(maxsize=2000)(ast.literal_eval)
_COST = 60
_LONGEST = 500
AFFORDABLE = 4000
"""What one round of experiments may cost."""


class Raised(str):
    """The name of an error, as the result of an experiment."""


class Shown(str):
    """The `repr` of an object of the course's or the student's, which a brief may leave free."""


def results(workshop: Workshop, experiments: Sequence[Experiment], most: float = inf) -> list[Any]:
    """What each experiment gives on the version at hand, until they have cost `most`."""
    found: list[Any] = []
    names, limit = workshop.at_hand, workshop.spent + most

    def conduct(lines: Experiment) -> None:
        found.append(result_of(lines, names | workshop.anew()))

    for lines in experiments:
        if workshop.spent > limit:
            break
        random.seed(0)
        workshop.spent += _COST * len(lines)
        count = len(found)
        if error := workshop.briefly(partial(conduct, lines)):
            found[count:] = [Raised(type(error).__name__)]
    return found


def differences(ours: Sequence[Any], theirs: Sequence[Any]) -> set[int]:
    """The places at which two lists of results differ."""
    return {at for at, pair in enumerate(zip(ours, theirs, strict=True)) if not is_alike(*pair)}


def spread(experiments: Sequence[Experiment], most: int) -> list[Experiment]:
    """Some of the experiments, from first to last."""
    return list(experiments[:: -(-len(experiments) // most) or 1])


def variations(experiments: Sequence[Experiment], most: int) -> list[Experiment]:
    """Experiments that the steps do not make, each one literal away from one that they do."""
    texts = ["\n\n".join(lines) for lines in experiments]
    pools: dict[str, list[str]] = {}
    for text in texts:
        for literal in _LITERAL.finditer(text):
            pools.setdefault(_role_of(literal), []).append(literal[0])
    each = [_varied(text, pools) for text in texts]
    fresh = [text for text in dict.fromkeys(islice(_in_turn(*each), 8 * most)) if text not in texts]
    if not any(map(_is_ragged, texts)):
        fresh = list(filterfalse(_is_ragged, fresh))
    return spread([tuple(text.split("\n\n")) for text in fresh], most)


def rearrangements(experiments: Sequence[Experiment], most: int) -> list[Experiment]:
    """Experiments that make the steps' own calls on an object, but in other orders.

    >>> rearrangements([("s = S()", "s.a()", "s.b()", "s.c")], 2)
    [('s = S()', 's.b()', 's.a()', 's.c'), ('s = S()', 's.b()', 's.c')]
    """
    scenes = [each for each in experiments if len(each) > 1] if most else []
    each = [_rearranged(lines, scenes[at + 1 :] + scenes[:at]) for at, lines in enumerate(scenes)]
    found = dict.fromkeys(islice(_in_turn(*each), 2 * most))
    return [lines for lines in found if lines not in scenes][:most]


def _rearranged(lines: Experiment, others: list[Experiment]) -> Iterator[Experiment]:
    calls = [at for at, line in enumerate(lines[:-1]) if _A_CALL.match(line)]
    name = lines[0].partition(" = ")[0]
    akin = [each for each in others if each[0].startswith(f"{name} = ")]
    swapped = (
        (*lines[:at], lines[to], lines[at], *lines[to + 1 :])
        for at, to in pairwise(calls)
        if to == at + 1
    )
    joined = ((*lines[:-1], *other[1:]) for other in akin if calls)
    dropped = ((*lines[:at], *lines[at + 1 :]) for at in calls)
    doubled = ((*lines[: at + 1], *lines[at:]) for at in calls[::-1])
    return _in_turn(swapped, joined, dropped, doubled)


def _in_turn(*rows: Iterable[Any]) -> Iterator[Any]:
    """The first of each row, then the second of each, and so on.

    >>> "".join(_in_turn("abc", "d"))
    'adbc'
    """
    return (each for round in zip_longest(*rows) for each in round if each)


def _is_ragged(text: str) -> bool:
    """Whether a line has two lists side by side that differ in length.

    >>> _is_ragged("f([[1, 2], [3]])"), _is_ragged("f([[1, 2], [3, 4]], 5)")
    (True, False)
    """
    rows = (each for each in _LITERAL.finditer(text) if each[0][0] in "([")
    pairs = ((a[0], b[0]) for a, b in pairwise(rows) if text[a.end() : b.start()] == ", ")
    return any(len(re.findall(_ITEM, a[1:])) != len(re.findall(_ITEM, b[1:])) for a, b in pairs)


def _role_of(literal: re.Match[str]) -> str:
    """The same for two literals in the same place of one form of line, or of a class's call."""
    before, after = literal.string[: literal.start()], literal.string[literal.end() :]
    before = _LITERAL.sub("_", before)
    made = re.search(r"\b[A-Z]\w*\((_, )*$", before)
    return made[0] if made else f"{before}?{_LITERAL.sub('_', after)}"


def _varied(text: str, pools: dict[str, list[str]]) -> Iterator[str]:
    literals = list(_LITERAL.finditer(text))
    beside = [
        int(n) for each in literals for n in re.findall(r"-?\d+", each[0]) if each[0][0] in "(["
    ]
    options = [_others(each[0], pools[_role_of(each)], beside) for each in literals]
    for round in zip_longest(*options):
        for literal, new in zip(literals, round, strict=True):
            if new:
                yield text[: literal.start()] + new + text[literal.end() :]


def _others(literal: str, pool: list[str], beside: list[int]) -> list[str]:
    near: list[object] = []
    try:
        value, seen = _value_of(literal), [_value_of(each) for each in set(pool)]
    except (ValueError, SyntaxError):
        return []
    if type(value) is int:
        numbers = [each for each in seen if type(each) is int]
        steps = [*beside[:1], *beside[-1:], value + 1, value - 1, *beside]
        near += [n for n in steps if min(numbers) <= n <= max(numbers)]
    elif isinstance(value, list | tuple) and len({len(str(each).split(",")) for each in seen}) > 1:
        fewer = [value[1:], value[:-1], value[:1], value[::2]] if value else []
        sizes = {len(each) for each in seen if isinstance(each, list | tuple)}
        if len(sizes) > 2 and not any(n % 2 for n in sizes):
            fewer = [value[2:], value[:-2]]
        near += [each for each in fewer if each or not all(seen)]
    mixed = _in_turn(map(repr, near), dict.fromkeys(pool[::-1]))
    return [new for new in mixed if new != literal][:10]


@lru_cache(maxsize=5000)
def _compiled(line: str) -> CodeType:
    try:
        return compile(line, "<experiment>", "eval", dont_inherit=True)
    except SyntaxError:
        return compile(line, "<experiment>", "exec", dont_inherit=True)


def result_of(lines: Experiment, names: dict[str, Any]) -> Any:
    """What an experiment gives, in a copy of these names."""
    names, value = dict(names), None
    for line in lines:
        value = eval(_compiled(line), names)
    return _plain(value)


def _plain(value: Any) -> Any:
    """A value that can be compared with another version's, whose classes are not the same."""
    if type(value) is str:
        return without_addresses(value)
    if value is None or type(value) in (bool, int, float):
        return value
    if isinstance(value, Iterator | list | tuple):
        items = list(islice(value, _LONGEST))
        are_objects = items and type(items[0]).__module__ != "builtins"  # and so slow to show
        return [len(items), *map(_plain, items[: 6 if are_objects else None])]
    if isinstance(value, dict) and type(value).__name__ != "OrderedDict":  # in any order
        return {show(key): _plain(value[key]) for key in islice(value, _LONGEST)}
    if type(value).__name__ == "Decimal":
        return value
    return show(value) if type(value).__module__ == "builtins" else Shown(show(value))


def is_alike(ours: Any, theirs: Any) -> bool:
    """Whether two results are the same."""
    return isinstance(ours, Raised) == isinstance(theirs, Raised) and same(ours, theirs)
