"""Annotations that do not stop a definition, as in Python 3.14.

An answer that names its own class in one passes in the browser, and must pass when it is graded on
3.11. The others keep their values, which a dataclass may look at.
"""

import ast
import copy
import sys

from cardbook.source.trees import annotations_in


def forgiving(node: ast.stmt) -> ast.stmt:
    """A copy in which each annotation that cannot be worked out becomes its own text."""
    node = copy.deepcopy(node)
    for holder, field, annotation in list(annotations_in(node)):
        call = f"__import__({__name__!r}, fromlist='_').value_of({ast.unparse(annotation)!r})"
        setattr(holder, field, ast.parse(call, mode="eval").body)
    return node


def value_of(annotation: str) -> object:
    """An annotation's value where the caller stands, or failing that, its text."""
    caller = sys._getframe(1)
    try:
        return eval(annotation, caller.f_globals, caller.f_locals)
    except Exception:
        return annotation
