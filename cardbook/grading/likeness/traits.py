"""What a copy keeps of an answer: the shapes of its statements, its wording and its mistakes.

Code is read as text, so an answer that does not parse is compared like any other.
"""

import builtins
import keyword
import random
import re
import zlib
from collections.abc import Iterable, Iterator

from cardbook.results.exercises import ExerciseResult

Trait = str
"""Its first character is its kind."""
SHAPE, WORDING, NAME, MISTAKE, PHRASE, TEXT = "swnmpt"

_LONGEST = 50_000
"""No more than this many characters of an answer are read."""
_PHRASE_WORDS = 5
_STRING = "|".join(  # one that is left open ends with its line, or with the text if it is triple
    rf"{q * 3}(?:[^{q}\\]++|\\.|{q}(?!{q * 2}))*+(?:{q * 3})?|{q}(?:[^{q}\\\n]++|\\.)*+{q}?"
    for q in "'\""
)
_STOP = re.compile(rf"{_STRING}|#[^\n]*|\\\n|[][(){{}}\n;:]", re.DOTALL)
_TOKEN = re.compile(rf"[rbfRBF]{{0,2}}(?:{_STRING})|#[^\n]*|\.?\w+\(?|[^\s(),\\]", re.DOTALL)
_BLOCK = re.compile(r"\s{0,200}(if|elif|else|for|while|def|class|try|except|finally|with|case)\b")
_ANNOTATION = re.compile(r"^([\w.]+) *:[^=]*=")
_FIELD = re.compile(r"{[^{}]*}")
_WORD = re.compile(r"[^\W_]+")
_DEFINED = re.compile(r"(?:\bdef +|\bclass +|\.)([^\W\d]\w*)")
_KEYWORDS = frozenset(keyword.kwlist)
_PYTHON = {name for each in (builtins, str, list, dict, set, int, random) for name in dir(each)}


def words_in(code: Iterable[str]) -> list[str]:
    """The classes, functions and attributes of some code: names that a copier could not change."""
    return sorted({name for text in code for name in _DEFINED.findall(text) if name[0] != "_"})


class Reader:
    """Finds traits. Every name is blanked, but for Python's own and the course's `words`.

    >>> reader = Reader(["rank"])
    >>> list(reader.code("total = sum(c.rank for c in hand)  # Add up!"))
    ['sv = sum v .rank for v in v', 'ntotal', 'nhand', 'wadd up']
    """

    def __init__(self, words: Iterable[str]) -> None:
        self._fixed = _PYTHON.union(words)

    def code(self, source: str) -> dict[Trait, None]:
        """The traits of some code, in order."""
        found = (t for _, text in _statements(source) for t in self._traits_of(text))
        return dict.fromkeys(found)

    def lines_with(self, source: str, traits: set[Trait]) -> set[int]:
        """The lines, from 1, of the statements and comments that have any of these traits."""
        lines: set[int] = set()
        for start, text in _statements(source):
            if any(trait in traits and trait[0] != NAME for trait in self._traits_of(text)):
                first = source.count("\n", 0, start) + 1
                lines.update(range(first, first + text.count("\n") + 1))
        return lines

    def _traits_of(self, statement: str) -> tuple[Trait, ...]:
        shape, others = list[str](), list[Trait]()
        tokens = _TOKEN.findall(_ANNOTATION.sub(r"\1 =", statement))
        for token in tokens:
            name = token.strip(".(")
            if token[0] == "#":
                others += _wording(token)
            elif token.lstrip("rbfRBF").startswith(("'", '"')):
                text = _FIELD.sub("{}", token.lstrip("rbfRBF").strip("'\""))
                wording = [w for line in text.split("\n") for w in _wording(line)]
                shape.append("text" if wording else repr(text))
                others += wording
            elif name in _KEYWORDS or not name.isidentifier():
                shape.append(name)
            elif name in self._fixed and (name != token or not name.islower()):
                shape.append(token.rstrip("("))
            else:
                shape.append(".v" if token[0] == "." else "v")
                others += [NAME + name] * (len(name) > 2 and name not in self._fixed)
        is_plain = len(shape) < 3 or shape[0] in ("def", "class", "import", "from")
        return tuple(others) if is_plain else (SHAPE + " ".join(shape), *others)


def phrases(prose: str) -> Iterator[tuple[Trait, int, int]]:
    """Runs of words, with where each starts and ends. Any short word starts one, so that two texts
    agree on where their runs start, wherever a passage stands in each."""
    found = list(_WORD.finditer(prose[:_LONGEST]))
    words = [word[0].lower() for word in found]
    for at, last in enumerate(found[_PHRASE_WORDS - 1 :]):
        if len(words[at]) <= 3:
            yield PHRASE + " ".join(words[at : at + _PHRASE_WORDS]), found[at].start(), last.end()


def mistakes(result: ExerciseResult) -> list[Trait]:
    """What a wrong answer did in its first failing step."""
    failures = (failure for failure in result.failures[:1] if failure.gave or failure.raised)
    return [f"{MISTAKE}{f.call} {f.gave} {f.raised.partition(':')[0]}" for f in failures]


def text_of(source: str) -> Trait:
    """An answer letter for letter, but for its layout."""
    return f"{TEXT}{zlib.crc32(''.join(source.split()).encode('utf-8', 'replace'))}"


def _wording(text: str) -> list[Trait]:
    words = _WORD.findall(text.lower())
    return [WORDING + " ".join(words)] if len(words) > 1 else []


def _statements(source: str) -> Iterator[tuple[int, str]]:
    """Each simple statement or head of a block, and where it starts, however it is laid out."""
    start = depth = 0
    for stop in _STOP.finditer(source[:_LONGEST] + "\n"):
        mark = stop[0]
        if mark in "([{":
            depth += 1
        elif mark in ")]}":
            depth = max(depth - 1, 0)
        elif not depth and (mark in "\n;" or mark == ":" and _BLOCK.match(source, start)):
            if text := source[start : stop.start()].strip():
                yield start, text
            start = stop.end()
    if depth:  # a bracket was left open
        yield start, source[start:_LONGEST].strip()
