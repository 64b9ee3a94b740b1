"""A cell's lines as plain Python, with each line still in its place.

IPython's own transformer would hide a `%%time` body in a string, and renumber the lines.
"""

import ast
import re
import shlex
import warnings
from contextlib import suppress
from pathlib import PurePosixPath

RUN = "__run_file__"
"""`%run chip.py` becomes a call of this name, which a script replaces by the file's statements."""

_RUNS_ITS_BODY = re.compile(r"\s*%%(time|timeit|capture|prun|ipytest)\b.*")
_WRITES = re.compile(r"\s*%%(?:writefile|file) (.*)\n((?s:.*))")
_MAGIC = re.compile(r"(\s*)(?:[%!?].*|[\w, ]+=\s*[%!].*|[\w.]+\?\??\s*|(?:pip|conda|ls|cd) .*)")
_PROMPT = re.compile(r"^(>>>|\.\.\.|In \[\d+\]:| {3,}\.{3,}:)( |$)")
_TOKEN = re.compile(r"""#.*|"{3}|'{3}|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|[][(){}]""")


def body_of(lines: list[str]) -> list[str]:
    """The lines of a cell that are Python, given what a `%%` magic at its top does with them."""
    first = next((number for number, line in enumerate(lines) if line.strip()), 0)
    if _RUNS_ITS_BODY.fullmatch(lines[first]):
        return [*lines[:first], "", *lines[first + 1 :]]
    return [] if lines[first].startswith("%%") else lines


def file_written_by(source: str) -> tuple[str, str, bool] | None:
    """For a `%%writefile` cell: the file's name, its text, and whether that is appended."""
    if (found := _WRITES.match(source)) and (name := _file_in(found[1])):
        return name, f"{found[2]}\n", not {"-a", "--append"}.isdisjoint(found[1].split())
    return None


def without_magics(lines: list[str]) -> list[str]:
    """The lines, with `pass` for each magic or shell command that stands where a statement may.

    The prompts of code that was pasted from a console are taken off too, as IPython does.
    """
    plain, depth, quote, joined, dropping, pasted = [], 0, "", False, False, False
    for line in lines:
        if pasted or not quote:
            line, prompts = _PROMPT.subn("", line)
            pasted = bool(prompts or quote)  # a pasted docstring has prompts inside it too
        magic = None if depth > 0 or quote or joined else _MAGIC.fullmatch(line)
        if dropping or (magic and not _is_python(line)):
            plain.append(magic[1] + _stand_in(line.strip()) if magic else "")
            dropping = joined = line.endswith("\\")
            continue
        plain.append(line)
        at, joined = 0, line.endswith("\\")
        while found := (re.compile(quote) if quote else _TOKEN).search(line, at):
            at, token = found.end(), found[0]
            depth += (token in "([{") - (token in ")]}")
            quote = token if token in ('"' * 3, "'" * 3) and not quote else ""
    return plain


def _is_python(line: str) -> bool:
    with suppress(SyntaxError, ValueError), warnings.catch_warnings(action="ignore"):
        return line.lstrip()[0] not in "%!?" and bool(ast.parse(line.strip()))
    return bool(re.match(r"\s*\w+ = [^%!]", line))  # the start of a longer statement


def _stand_in(magic: str) -> str:
    name, _, rest = magic.partition(" ")
    if name == "%run" and (file := _file_in(rest)):
        return f"{RUN}({file!r})"
    return rest.strip() if name == "%time" and rest else "pass"


def _file_in(arguments: str) -> str | None:
    """The file that a magic's arguments name, if it is in or below the notebook's folder."""
    with suppress(ValueError, StopIteration):
        words = shlex.split(arguments.replace("\\", "/"))
        path = PurePosixPath(next(word for word in words if not word.startswith("-")))
        if not path.is_absolute() and ".." not in path.parts and ":" not in str(path):
            return str(path)
    return None
