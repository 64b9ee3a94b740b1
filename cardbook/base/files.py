"""Writing files so that nobody's work is overwritten, and nothing is left half written."""

import os
import threading
from collections.abc import Iterator
from pathlib import Path

from cardbook.base.errors import CardbookError


def write_whole(path: Path, content: str | bytes | Iterator[str]) -> None:
    """Replace a file in one move: after a crash it has either its old content or the new."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{os.getpid()}-{threading.get_ident()}.part")
    try:
        with draft.open("wb") as file:
            for part in [content] if isinstance(content, str | bytes) else content:
                file.write(part.encode("utf-8", "replace") if isinstance(part, str) else part)
        try:
            draft.replace(path)
        except PermissionError:
            raise CardbookError(f"{path}: cannot replace it; is it open elsewhere?") from None
    finally:
        draft.unlink(missing_ok=True)


def write_new(path: Path, content: str | bytes) -> bool:
    """Write a file only if there is none of that name. Returns whether it did."""
    if path.exists() or path.is_symlink():
        return False
    write_whole(path, content)
    return True
