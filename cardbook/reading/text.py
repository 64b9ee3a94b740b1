"""Text files, in whichever encoding an editor or a spreadsheet saved them."""

import codecs
from pathlib import Path

from cardbook.errors import UnreadableError


def decode(data: bytes) -> str:
    """UTF-8, or UTF-16 with its mark, or else Windows-1252; with every line ending as \\n."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        text = data.decode("utf-16", errors="replace")
    else:
        try:
            # Not final: a file that was cut inside its last character is still UTF-8.
            text = codecs.getincrementaldecoder("utf-8-sig")().decode(data, final=False)
        except UnicodeDecodeError:
            text = data.decode("cp1252", errors="replace")
    return text.replace("\r\n", "\n").replace("\r", "\n")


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
    return decode(read_bytes(path))
