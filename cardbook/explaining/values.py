"""The likely cause when an answer gives the wrong value. These rules hold in any exercise."""

import inspect
import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from cardbook.checking.probe import NOTHING
from cardbook.checking.values import Pattern, equals_everything, show
from cardbook.results.causes import Cause

_OTHER_COLOUR = {"BLACK": "WHITE", "WHITE": "BLACK"}
_VOWEL_SOUND = re.compile(r"(?!one|uni|us[ae])[aeiou]", re.IGNORECASE)
_DEFAULT_TEXT = re.compile(r"<[\w.]+\.\w+ object at 0x\w+>")


def value_cause(got: Any, wanted: Any, printed: str) -> Cause | None:
    """The cause that the first matching rule names."""
    return None if got is NOTHING else next(_causes(got, wanted, printed), None)


def is_error_class(value: object) -> bool:
    """Whether this is an exception class, as `Probe.raises` expects."""
    return isinstance(value, type) and issubclass(value, BaseException)


def _causes(got: Any, wanted: Any, printed: str) -> Iterator[Cause]:
    if is_error_class(wanted):
        if isinstance(got, BaseException) or is_error_class(got):
            yield Cause("error-returned")
        return
    if got is NotImplementedError or isinstance(got, NotImplementedError):
        yield Cause("not-implemented-mixup")
    if got is None:
        yield Cause("prints-instead" if printed else "missing-return")
    if inspect.isgenerator(got) and got.gi_code.co_name == "__next__":
        yield Cause("next-yields", name="__next__", error="StopIteration")
    if hasattr(type(got), "__next__") and not hasattr(type(got), "__iter__"):
        yield Cause("half-an-iterator", name=type(got).__name__)
    if equals_everything(got):
        yield Cause("equals-everything")
    if inspect.isroutine(got) and not callable(wanted):
        yield Cause("not-called")
    if isinstance(got, type) and not isinstance(wanted, type):
        yield Cause("class-for-instance", name=got.__name__)
    texts = got if type(got) in (list, tuple) else [got]
    if any(type(each) is str and _DEFAULT_TEXT.fullmatch(each) for each in texts):
        yield Cause("default-text")
    if isinstance(got, str) and isinstance(wanted, str):
        yield from _text_causes(got, wanted)
    elif (
        type(got) is not type(wanted)
        and not isinstance(wanted, Pattern)
        and _bare(got) == _bare(wanted)
    ):
        yield Cause("wrong-type", found=_a(type(got)), wanted=_a(type(wanted)))


def _text_causes(got: str, wanted: str) -> Iterator[Cause]:
    if "<bound method " in got:
        yield Cause("not-called")
    for character in got:
        if unicodedata.category(character) in ("Mn", "Cf") and character not in wanted:
            yield Cause("invisible-character", found=f"U+{ord(character):04X}")
    if got.split() == wanted.split() or got.replace(" ", "") == wanted.replace(" ", ""):
        yield Cause("spacing")
    yield from look_alikes(got, wanted)


def look_alikes(got: str, wanted: str) -> Iterator[Cause]:
    """The cause, if two texts differ only in characters that look alike."""
    if len(got) == len(wanted):
        pairs = [(a, b) for a, b in zip(got, wanted, strict=True) if a != b]
        if pairs and all(_outline(a) == _outline(b) for a, b in pairs):
            found, right = (f"{c} (U+{ord(c):04X})" for c in pairs[0])
            yield Cause("look-alike", found=found, wanted=right)


def other_form(character: str) -> str:
    """A filled symbol made hollow, or a hollow one filled.

    >>> other_form("♦"), other_form("♡"), other_form("a")
    ('♢', '♥', 'a')
    """
    colour, _, shape = unicodedata.name(character, "").partition(" ")
    with suppress(KeyError):
        return unicodedata.lookup(f"{_OTHER_COLOUR[colour]} {shape}")
    return character


def _outline(character: str) -> str:
    """The same for a symbol's filled and hollow forms, and for a letter's typographic ones."""
    name = unicodedata.name(unicodedata.normalize("NFKC", character)[0], character)
    return name.removeprefix("BLACK ").removeprefix("WHITE ")


def _bare(value: object) -> str:
    """A value's text, without the quotes or the one pair of brackets that tell its type."""
    text = show(value)
    return (text[1:-1] if isinstance(value, str | list | tuple | set) else text).strip("'\",")


def kind_of(value: object) -> str:
    """A value's type in words, such as "an int"."""
    is_unnamed = type(value).__name__.endswith("iterator") or type(value).__module__ == "itertools"
    if isinstance(value, Iterator) and is_unnamed:
        return "an iterator"  # any will do
    return "None" if value is None else _a(type(value))


def _a(kind: type) -> str:
    return f"{'an' if _VOWEL_SOUND.match(kind.__name__) else 'a'} {kind.__name__}"
