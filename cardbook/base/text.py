"""Reading text, and making it fit to show."""

import io
import re
from pathlib import Path

from cardbook.base.errors import UnreadableError

_OF_ONE_RUN = re.compile(
    r" at 0x[0-9a-fA-F]+|(?<=[<' ])(?:__main__|submission|cardbook_chapters_\w+\.\w+\.\w+)\."
)
_LONGEST = 240
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_FALLBACK = str.maketrans(
    {"✓": "+", "✗": "x", "○": "o", "·": ".", "♣": "C", "♢": "D", "♡": "H", "♠": "S", "…": "..."}
)


def decode(data: bytes, name: str = "the file") -> str:
    """UTF-8, with every line ending as \\n. Any other encoding is refused, never guessed at."""
    try:
        return io.TextIOWrapper(io.BytesIO(data), encoding="utf-8-sig").read()
    except UnicodeDecodeError as error:
        if error.reason == "unexpected end of data":
            raise UnreadableError("truncated", f"{name}: it is cut short; save it again") from None
        line = error.object.count(b"\n", 0, error.start) + 1
        kind = "CSV UTF-8" if name.lower().endswith((".csv", ".tsv")) else "UTF-8"
        why = f"line {line} is not UTF-8 text; save the file again, as {kind}"
        raise UnreadableError("unreadable", f"{name}: {why}") from None


def read_bytes(path: Path) -> bytes:
    """A file's contents, or an error of one line."""
    try:
        return path.read_bytes()
    except FileNotFoundError:
        raise UnreadableError("missing", f"{path}: no such file") from None
    except OSError as error:
        raise UnreadableError("unreadable", f"{path}: {error.strerror}") from None


def read_text(path: Path) -> str:
    """A file's text, or an error of one line."""
    return decode(read_bytes(path), str(path))


def printable(text: str) -> str:
    """A student's text with control characters spelt out, so that it cannot drive a terminal."""
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text)


def for_console(text: str, encoding: str | None) -> str:
    """The text, changed only as far as a console such as Windows' cp1252 needs."""
    try:
        text.encode(encoding or "utf-8")
    except UnicodeEncodeError:
        encoded = text.translate(_FALLBACK).encode(encoding or "ascii", "backslashreplace")
        return encoded.decode(encoding or "ascii")
    return text


def shorten(text: str) -> str:
    """Text of a length fit for a report, and `without_addresses`."""
    if len(text) > _LONGEST:
        text = f"{text[: _LONGEST - 40]} … {text[-30:]}"
    return without_addresses(text)


def without_addresses(text: str) -> str:
    """Text without the addresses and module names in a `repr`, which differ from run to run."""
    return _OF_ONE_RUN.sub("", text)
