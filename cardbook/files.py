"""Writing files so that nobody's work is overwritten, and nothing is left half written."""

import os
import threading
from pathlib import Path


def write_whole(path: Path, content: str | bytes) -> None:
    """Replace a file in one move: after a crash it has either its old content or the new."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{os.getpid()}-{threading.get_ident()}.part")
    try:
        draft.write_bytes(content.encode("utf-8") if isinstance(content, str) else content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_new(path: Path, content: str | bytes) -> bool:
    """Write a file only if there is none of that name. Returns whether it did."""
    if path.exists() or path.is_symlink():
        return False
    write_whole(path, content)
    return True
