"""The modules and data files that lie beside a student's notebook, for its code to find."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path, PurePosixPath

from cardbook.base.errors import UnreadableError
from cardbook.marking.entries import OTHER_FORMATS, Entry, file_entry, folder_entries
from cardbook.running.guard import Limits
from cardbook.running.shadows import hides_a_module

_LARGEST = 5 * 2**20
_OF_NO_USE = {".ipynb", ".zip", ".mp4", ".mov", ".mkv", ".webm", ".pyc", ".whl", *OTHER_FORMATS}
_COPY = re.compile(r"(?:-\d+| ?\(\d+\))(?=\.\w+$)")


def companions(files: Iterable[Entry], homes: Sequence[Entry], limits: Limits) -> dict[str, bytes]:
    """Files by their paths from the folders of `homes`. Of two with one path, the later is kept.

    A module is also found from any other folder, and under the name that it had before a course
    system or a browser numbered it. Modules come first when not everything fits the limits.
    """
    folders = {home.own_path.parent for home in homes}
    places: dict[str, tuple[tuple[object, ...], Entry]] = {}
    for entry in files:
        path = entry.own_path
        is_wanted = entry.size <= _LARGEST and path.suffix.lower() not in _OF_NO_USE
        if entry.refusal or not entry.read or not is_wanted:
            continue
        near = [path.relative_to(folder) for folder in folders if path.is_relative_to(folder)]
        paths = [(True, each) for each in near] + [(False, PurePosixPath(path.name))]
        for is_near, each in paths if path.suffix == ".py" else paths[:-1]:
            for name in filter(_is_usable, {str(each), _COPY.sub("", str(each))}):
                is_itself = name == str(each) or path.suffix == ".py"
                claim = is_near, is_itself, entry.when, name != str(each)
                if name not in places or claim > places[name][0]:
                    places[name] = claim, entry
    found, room = {}, limits.file_mb << 20
    ordered = sorted(places, key=lambda name: (not name.endswith(".py"), name.count("/"), name))
    for name in ordered[: limits.files]:
        entry = places[name][1]
        if entry.read and entry.size <= room:
            with suppress(UnreadableError):
                found[name] = entry.read()
                room -= entry.size
    return found


def companions_of(path: Path, limits: Limits) -> dict[str, bytes]:
    """The same for one file on disk. Its folder may be a whole home, so not all is searched."""
    near = [file_entry(each, each.name) for each in path.parent.glob("[!.]*") if each.is_file()]
    with suppress(OSError):
        near += islice(folder_entries(path.parent), 4 * limits.files)
    return companions(near, [Entry(path.name)], limits)


def _is_usable(name: str) -> bool:
    """Whether the name stays inside a folder on any computer, and hides no module of Python's."""
    parts = name.split("/")
    as_module = PurePosixPath(f"{parts[0]}.py" if parts[1:] else name)
    odd = re.search(r'[\\:*?"<>|\0-\x1f]', name) or {"", ".."} & set(parts)
    return not odd and not (name.endswith(".py") and hides_a_module(as_module))
