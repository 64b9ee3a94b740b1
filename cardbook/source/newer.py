"""Python that is newer than 3.11, which the browser runs and an instructor's machine may not."""

import ast
import re
import sys
from collections.abc import Iterator

from cardbook.source.statements import Statement

_PARAMETERS = r"\[(?:[^][\n]|\[[^][\n]*\])*\]"
_RESPELLINGS = [
    (rf"(?m)^([ \t]*(?:class|def) \w+){_PARAMETERS}", r"\1"),
    (rf"(?m)^([ \t]*)type (\w+)(?:{_PARAMETERS})? *=(.+)", lambda m: f"{m[1]}{m[2]} = object"),
    (r"(?m)^([ \t]*except )([\w.]+(?:, *[\w.]+)+) *:", r"\1(\2):"),
]
_OPENING = re.compile(r"""#.*|(?:\b([rRfFbB]{1,2}))?("{3}|'{3}|["'])""")
_LIBRARY = {
    (3, 12): "itertools.batched math.sumprod random.binomialvariate typing.override",
    (3, 13): "copy.replace math.fma typing.ReadOnly typing.TypeIs warnings.deprecated",
    (3, 14): "functools.Placeholder heapq.heappop_max heapq.heappush_max operator.is_none",
}
_MEMBERS = {name.partition(".")[2] for names in _LIBRARY.values() for name in names.split()}


def in_older_syntax(text: str) -> str:
    """The same program, line for line, without the syntax that came after Python 3.11.

    >>> print(in_older_syntax('''f"{" " if rank < 10 else ""}{rank:>2}" + f"{suit}"'''))
    "{}{:>2}".format((" " if rank < 10 else ""), (rank)) + f"{suit}"
    """
    for pattern, replacement in _RESPELLINGS:
        text = re.sub(pattern, replacement, text)  # type: ignore[call-overload]
    parts, at = [], 0
    try:
        while found := _OPENING.search(text, at):
            respelt, end = _literal(text, found) if found[2] else (found[0], found.end())
            parts += [text[at : found.start()], respelt]
            at = end
    except (IndexError, RecursionError):  # a string that never ends is wrong in every version
        pass
    return "".join([*parts, text[at:]])


def _literal(text: str, opening: re.Match[str]) -> tuple[str, int]:
    """The string that starts at `opening`, as 3.11 can read it, and where it ends."""
    prefix, quote, at = (opening[1] or "").lower(), opening[2], opening.end()
    template, fields = "", list[str]()
    while not text.startswith(quote, at):
        size = 2 if text[at] == "\\" or text[at : at + 2] == "{{" else 1
        if text[at] == "\n" and len(quote) == 1:
            raise IndexError
        template, at = template + text[at : at + size], at + size
        if "f" in prefix and size == 1 and template.endswith("{"):
            field, at = _field(text, at)
            fields.append(field)
    end = at + len(quote)
    if not any(quote in f or "\\" in f or ("\n" in f and len(quote) == 1) for f in fields):
        return text[opening.start() : end], end
    values = ", ".join(f"({field})" for field in fields)
    return f"{prefix.replace('f', '')}{quote}{template}{quote}.format({values})", end


def _field(text: str, at: int) -> tuple[str, int]:
    """The expression that starts here in an f-string, and where it ends."""
    field, depth = "", 0
    while depth or text[at] not in "}:!" or text[at : at + 2] == "!=":
        if (inner := _OPENING.match(text, at)) and inner[2]:
            part, at = _literal(text, inner)
        else:
            part, at = text[at], at + 1
            depth += (part in "([{") - (part in ")]}")
        field += part
    return field, at


def newer_names(
    statement: Statement, than: tuple[int, ...] = sys.version_info[:2]
) -> Iterator[str]:
    """Each thing of the standard library that the code uses, and that version does not have."""
    for node in ast.walk(statement.node) if statement.words & _MEMBERS else ():
        used = []
        if isinstance(node, ast.ImportFrom):
            used = [f"{node.module}.{alias.name}" for alias in node.names]
        elif isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name):
            used = [f"{node.value.id}.{node.attr}"]
        for name in used:
            for (major, minor), names in _LIBRARY.items():
                if (major, minor) > than and name in names.split():
                    yield f"{name} needs Python {major}.{minor}"
