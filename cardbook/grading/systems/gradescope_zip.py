"""The autograder zip for Gradescope. It holds this very copy of cardbook, and the settings."""

import dataclasses
import io
import zipfile
from importlib.metadata import version
from pathlib import Path

import tomli_w

from cardbook.base.errors import CardbookError
from cardbook.course.versions import files_in, product_folders
from cardbook.marking.marker import Marker
from cardbook.marking.settings import DEFAULT_NAME, Settings
from cardbook.running.guard import Limits

MEMORY_MB = 512
"""Gradescope's default container has 768 MB in all, and loses every result if that runs out."""
LIBRARIES = ("cattrs", "psutil", "pytest")
"""All that the autograder may import, besides what these need. It gets releases like ours."""


def autograder(settings: Settings) -> bytes:
    """The zip."""
    if not settings.chapters:
        raise CardbookError("say which chapters the assignment has, with --chapters or in settings")
    Marker(settings)  # tries the private checks now, and not on the first student
    needed = [f"{name}~={'.'.join(version(name).split('.')[:2])}" for name in LIBRARIES]
    files: dict[str, str | bytes] = {
        "requirements.txt": "".join(f"{r}\n" for r in needed),
        DEFAULT_NAME: _settings_text(settings),
    }
    for script in ("setup.sh", "run_autograder"):
        files[script] = Path(__file__).with_name(script).read_text(encoding="utf-8")
    for number, check in enumerate(settings.private):
        files[f"private/{number}.py"] = check.source
    folders = {f"lib/{name}": folder for name, folder in product_folders().items()}
    folders |= {f"extra/{folder.name}": folder for folder in settings.book.extra}
    for name, folder in folders.items():
        for path in files_in(folder):
            files[f"{name}/{path.relative_to(folder).as_posix()}"] = path.read_bytes()
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in files.items():
            info = zipfile.ZipInfo(name)
            info.create_system = 3  # Unix, so that the mode below counts when made on Windows
            info.external_attr = (
                0o100755 if name in ("setup.sh", "run_autograder") else 0o100644
            ) << 16
            archive.writestr(info, content, zipfile.ZIP_DEFLATED)
    return data.getvalue()


def _settings_text(settings: Settings) -> str:
    """The settings again, with paths into the zip. Gradescope has its own late policy."""
    limits = settings.limits
    if limits.memory_mb == Limits().memory_mb:
        limits = dataclasses.replace(limits, memory_mb=MEMORY_MB)
    table = {
        "format": 1,
        "chapters": [chapter.number for chapter in settings.chapters or ()],
        "extra_chapters": [f"extra/{folder.name}" for folder in settings.book.extra],
        "weights": dict(settings.weights),
        "limits": dataclasses.asdict(limits),
        "private": [
            {"file": f"private/{n}.py", "chapter": check.chapter.number, "points": check.points}
            for n, check in enumerate(settings.private)
        ],
    }
    return tomli_w.dumps(table)
