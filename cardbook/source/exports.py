"""The marks in an exported module, which tell what the student has changed since the export."""

import hashlib
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path

from cardbook.source.statements import Statement

_FORMAT = 2
_SEAL = "# cardbook export, format {}, {}. Once you edit this file, export leaves it alone.\n"
_FILLED_IN = "# Still the reference's answer."


def sealed(text: str, format: int = _FORMAT) -> str:
    """A module's text under a first line that holds its digest."""
    return _SEAL.format(format, hashlib.sha256(text.encode("utf-8")).hexdigest()[:12]) + text


def is_as_exported(text: str) -> bool:
    """Whether a module's text is still what its first line says."""
    body = text.partition("\n")[2]
    return any(text == sealed(body, format) for format in range(1, _FORMAT + 1))


def filled_in(source: str) -> str:
    """A reference answer under the remark which keeps it from earning points until it is edited."""
    return f"{_FILLED_IN} ({_digest(source)})\n{source}"


def from_the_library(source: str) -> str:
    """A definition that is no exercise, under the remark which says whose it is."""
    return f"# From the reference library.\n{source}"


def is_filled_in(statement: Statement, reference: Callable[[str], Statement]) -> bool:
    """Whether export wrote this answer, from today's `reference` or from an earlier one."""
    text = statement.cell.source
    above = text.split("\n")[statement.line - 2] if _FILLED_IN in text else ""
    if not above.startswith(_FILLED_IN):
        return False
    todays = _digest(reference(str(statement.defines)).source)
    known = {todays, *(re.findall(r"\((\w+)\)", above) or _format_1_digests())}
    return _digest(statement.source) in known or is_as_exported(text)


def _digest(source: str) -> str:
    return hashlib.sha256("".join(source.split()).encode("utf-8")).hexdigest()[:8]


@cache
def _format_1_digests() -> list[str]:
    """Format 1 wrote no digest beside its remark, so those of all its answers are kept here."""
    return Path(__file__).with_name("format_1_answers.txt").read_text(encoding="utf-8").split()
