"""The autograder zip for Gradescope. It holds this very copy of cardbook, and the settings."""

import dataclasses
import io
import json
import zipfile
from collections.abc import Iterator
from importlib.metadata import requires
from pathlib import Path

from cardbook.base.errors import CardbookError
from cardbook.course.versions import files_in, product_folders
from cardbook.marking.marker import Marker
from cardbook.marking.settings import DEFAULT_NAME, Settings


def autograder(settings: Settings) -> bytes:
    """The zip."""
    if not settings.chapters:
        raise CardbookError("say which chapters the assignment has, with --chapters or in settings")
    Marker(settings)  # tries the private checks now, and not on the first student
    needed = [
        r
        for r in requires("cardbook") or ()
        if r.startswith(("pytest<", "pytest>", "psutil", "cattrs"))
    ]
    files: dict[str, str | bytes] = {
        "requirements.txt": "".join(f"{r}\n" for r in needed if "extra" not in r),
        DEFAULT_NAME: "".join(f"{line}\n" for line in _settings_lines(settings)),
    }
    for script in ("setup.sh", "run_autograder"):
        files[script] = (Path(__file__).parent / "templates" / script).read_text(encoding="utf-8")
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


def _settings_lines(settings: Settings) -> Iterator[str]:
    """The settings again, with paths into the zip. Gradescope has its own late policy."""
    yield "format = 1"
    yield f"chapters = {[chapter.number for chapter in settings.chapters or ()]}"
    yield f"extra_chapters = {json.dumps([f'extra/{f.name}' for f in settings.book.extra])}"
    tables = {"weights": settings.weights, "limits": dataclasses.asdict(settings.limits)}
    for title, table in tables.items():
        yield f"[{title}]"
        yield from (f'"{key}" = {value}' for key, value in table.items())
    for number, check in enumerate(settings.private):
        yield f'[[private]]\nfile = "private/{number}.py"'
        yield f"chapter = {check.chapter.number}\npoints = {check.points}"
