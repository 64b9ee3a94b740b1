"""A wheel of this very copy of cardbook. It is packed from the installed files, with no network."""

import base64
import hashlib
import io
import zipfile
from collections.abc import Collection, Mapping
from importlib.metadata import distribution
from pathlib import Path

from cardbook.course.versions import files_in, product_folders

_WHEEL = "Wheel-Version: 1.0\nGenerator: cardbook\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def zipped(files: Mapping[str, bytes]) -> bytes:
    """A zip of files by name."""
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def wheel(without: Collection[Path] = ()) -> tuple[str, bytes]:
    """The wheel's name and content. It lacks the folders in `without`."""
    installed = distribution("cardbook")
    files = {
        f"{name}/{path.relative_to(folder).as_posix()}": path.read_bytes()
        for name, folder in product_folders().items()
        for path in files_in(folder)
        if not any(map(path.resolve().is_relative_to, without))
    }
    stem = f"cardbook-{installed.version}"
    for name in ("METADATA", "entry_points.txt", "licenses/LICENSE"):
        if text := installed.read_text(name):
            files[f"{stem}.dist-info/{name}"] = text.encode("utf-8")
    files[f"{stem}.dist-info/WHEEL"] = _WHEEL.encode("ascii")
    record = [f'"{name}",sha256={_digest(data)},{len(data)}\n' for name, data in files.items()]
    record.append(f"{stem}.dist-info/RECORD,,\n")
    files[f"{stem}.dist-info/RECORD"] = "".join(record).encode("utf-8")
    return f"{stem}-py3-none-any.whl", zipped(files)


def _digest(data: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode("ascii").rstrip("=")
