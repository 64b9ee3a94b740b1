"""The likely cause when a step's own line asks an object for what its class does not offer."""

import re
from collections.abc import Iterator

from cardbook.results.causes import Cause

_OPERATORS = {"<": "lt", "<=": "le", ">": "gt", ">=": "ge", "+": "add", "-": "sub", "*": "mul"}
# Python's words, with X for the class; what was asked of the object; and the method that does it.
_NEEDS = [
    ("object of type 'X' has no len()", "`len(...)`", "len"),
    ("argument of type 'X' is not", "`in`", "contains"),
    ("'X' object is not iterable", "a loop over an object", "iter"),
    ("'X' object is not an iterator", "`next(...)`", "next"),
    ("'X' object is not subscriptable", "square brackets", "getitem"),
    ("'X' object does not support item assignment", "an assignment to an item", "setitem"),
    ("'X' object is not callable", "the call of an object", "call"),
    *(
        (f"'{a}' not supported between instances of 'X'", f"`{a}`", b)
        for a, b in _OPERATORS.items()
    ),
    *((f"operand type(s) for {a}: 'X'", f"`{a}`", b) for a, b in _OPERATORS.items()),
]


def not_offered(message: str, answer: object) -> Iterator[Cause]:
    """Causes for an error, with this `message`, that came before any line of the answer ran."""
    if not isinstance(answer, type):
        return
    owner = answer.__name__
    for words, use, method in _NEEDS:
        is_had = any(f"__{method}__" in vars(cls) for cls in answer.__mro__[:-1])
        if words.replace("X", owner) in message and not is_had:
            yield Cause("missing-special", owner=owner, use=use, part=f"__{method}__")
    if fixed := re.search(rf"property '(\w+)' of '{owner}' object has no setter", message):
        yield Cause("missing-setter", name=fixed[1])
