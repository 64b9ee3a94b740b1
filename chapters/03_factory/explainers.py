"""The causes that belong to factories, whichever step they show up in."""

import ast

from cardbook.authoring import Cause, Probe


def faulty_table(probe: Probe) -> str | None:
    """A table of classes is looked up with no thought for a miss, or holds the wrong things."""
    error, refusal = probe.error, probe.failure.expected.startswith("ValueError")
    if isinstance(error, LookupError | UnboundLocalError) or "'NoneType' object" in str(error):
        return "lookup-error" if refusal else None
    tables = [node.values for node in ast.walk(probe.tree) if isinstance(node, ast.Dict)]
    made = [value for table in tables for value in table if isinstance(value, ast.Call)]
    return "every-rank-refused" if isinstance(error, ValueError) and len(made) > 1 else None


def not_static(probe: Probe) -> Cause | None:
    """A static method is written as if it had an object."""
    for name in ("make", "parse") if isinstance(probe.error, TypeError) else ():
        member = vars(probe.answer).get(name)
        code = getattr(getattr(member, "__func__", member), "__code__", None)
        plain = not isinstance(member, staticmethod | classmethod)
        if code and f".{name}(" in probe.failure.call and (plain or "self" in code.co_varnames):
            return Cause("not-static", name=name)
    return None
