"""The lines that `probe.agrees` tries: a call with gaps in it, filled from each input."""

import ast
import re
import textwrap
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import count, islice
from typing import Any

from cardbook.base.errors import CardbookError
from cardbook.checking.expressions import compile_line
from cardbook.source.trees import text_of

MOST_INPUTS = 10_000
_FILLED: dict[tuple[str, object], tuple[str, ...]] = {}  # every student gets the same lines
_GAP, _NAMED_GAP = re.compile(r"\{(\w*)\}"), re.compile(r"\{([^\W\d]\w*)\}")
_ASSIGNED = re.compile(r"^(\w+) *=(?!=)")
_NONE = ((),)


@dataclass(frozen=True)
class Comparison:
    """One use of `agrees`. `setup` has the lines that the step had run; `inputs` is by size."""

    setup: tuple[str, ...]
    call: str
    inputs: tuple[Any, ...]

    @classmethod
    def of(cls, setup: Iterable[str], call: str, inputs: Iterable[Any]) -> "Comparison":
        """A comparison as an author writes it."""
        call = textwrap.dedent(call).strip()
        given = list(islice(inputs, MOST_INPUTS + 1))
        if not 0 < len(given) <= MOST_INPUTS:
            raise CardbookError(f"agrees({call!r}, ...) needs from 1 to {MOST_INPUTS:,} inputs")
        if re.fullmatch(r"[\w.]+", call) and given != [()]:
            call += "({})"
        given.sort(key=lambda each: len(repr(each)))
        return cls(tuple(setup), call, tuple(given))

    def lines(self, given: Any) -> list[str]:
        """The statements for one input. The last is the one whose value is compared.

        >>> Comparison((), "a = f({})\\na.top", ()).lines((1, "x"))
        ["a = f(1, 'x')", 'a.top']
        >>> Comparison((), "f({}) + g({})", ()).lines((1, [2]))
        ['f(1) + g([2])']
        >>> Comparison((), "a = f({})", ()).lines(1)
        ['a = f(1)', 'a']
        """
        if (key := (self.call, self.inputs == _NONE or repr(given))) not in _FILLED:
            texts = {name: literal(value) for name, value in self._arguments(given).items()}
            lines = _statements(self._filled(texts))
            _FILLED[key] = (*lines, *_ASSIGNED.findall(lines[-1]))
        return [*self.setup, *_FILLED[key]]

    def aftermath(self, given: Any) -> list[list[str]]:
        """For each list, dict or set in an input, statements that show it after the call.

        >>> Comparison((), "f({})", ()).aftermath(([2, 1], 5))
        [['argument = [2, 1]', 'f(argument, 5)', 'argument']]
        """
        values = self._arguments(given)
        texts = {key: literal(value) for key, value in values.items()}
        return [
            [
                *self.setup,
                f"argument = {texts[key]}",
                *_statements(self._filled(texts | {key: "argument"})),
                "argument",
            ]
            for key, value in values.items()
            if isinstance(value, list | dict | set)
        ]

    def _arguments(self, given: Any) -> dict[str, Any]:
        if isinstance(given, Mapping) and _NAMED_GAP.search(self.call):
            return dict(given)
        return {str(at): v for at, v in enumerate(given if type(given) is tuple else [given])}

    def _filled(self, texts: dict[str, str]) -> str:
        """Braces are Python's own in a call with no inputs, as `{}` is beside named gaps."""
        if self.inputs == _NONE:
            return self.call
        pattern = _NAMED_GAP if any(map(str.isidentifier, map(str, texts))) else _GAP
        gaps, numbers = pattern.findall(self.call), map(str, count())
        if gaps == [""]:
            return _GAP.sub(lambda _: ", ".join(texts.values()), self.call)
        keys = [gap or next(numbers) for gap in gaps]
        if set(keys) != texts.keys():
            found = ", ".join(texts.values())
            raise CardbookError(f"agrees: the input ({found}) does not fit the gaps in {self.call}")
        filling = iter(keys)
        return pattern.sub(lambda _: texts[next(filling)], self.call)


def literal(value: Any) -> str:
    """Python for a value, which is the same in every process.

    >>> literal([{"b", "a"}, (1,), {2: float("inf")}])
    "[{'a', 'b'}, (1,), {2: float('inf')}]"
    """
    kind = type(value)
    if kind is list:
        return f"[{', '.join(map(literal, value))}]"
    if kind is tuple:
        return f"({', '.join(map(literal, value))}{',' * (len(value) == 1)})"
    if kind is set and value:
        return "{" + ", ".join(sorted(map(literal, value))) + "}"
    if kind is dict:
        return "{" + ", ".join(f"{literal(k)}: {literal(v)}" for k, v in value.items()) + "}"
    text = repr(value)
    return f"float({text!r})" if kind is float and text[-1].isalpha() else text


def _statements(code: str) -> tuple[str, ...]:
    """Most have a line each, and those are only compiled, which is kept for when they are run."""
    lines = tuple(filter(None, map(str.rstrip, code.split("\n"))))
    with suppress(SyntaxError):
        if ";" not in code and "#" not in code and all(map(compile_line, lines)):
            return lines
    try:
        body = ast.parse(code).body
    except SyntaxError:
        raise CardbookError(
            f"agrees: {code!r} is not Python. An input is written with its repr."
        ) from None
    return (code,) if len(body) == 1 else tuple(text_of(each, code) for each in body)
