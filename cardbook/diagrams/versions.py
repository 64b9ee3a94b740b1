"""Versions of a growing program, kept in a file so that they outlast the kernel."""

import json
from pathlib import Path

from cardbook.base.errors import CardbookError
from cardbook.base.files import write_whole
from cardbook.base.text import read_text

FORMAT = 1


class Versions:
    """Source texts by label, in a JSON file, to be compared with `change_between`.

    A notebook is run again from the top on another day, when its program has moved on. So the
    first text that is kept under a label stays.
    """

    def __init__(self, path: str | Path) -> None:
        self.path = Path(path)

    def keep(self, label: str, source: str, *, again: bool = False) -> None:
        """Keep a version, and say what was done. `again` replaces it, if it is still the latest."""
        kept = self._read()
        if not source:
            print("There is no code to keep yet.")
        elif label not in kept or (again and label == list(kept)[-1]):
            content = {"format": FORMAT, "versions": kept | {label: source}}
            write_whole(self.path, json.dumps(content, indent=1))
            print(f'Kept this version as "{label}", in {self.path.name}.')
        elif label != list(kept)[-1]:
            print(f'The version "{label}" stays as it was kept, since later ones build on it.')
        else:
            changed = " If you have only tidied it since, again=True replaces it."
            print(f'The version "{label}" was kept earlier.{changed * (kept[label] != source)}')

    def __getitem__(self, label: str) -> str:
        """The text of a version."""
        if label not in (kept := self._read()):
            raise CardbookError(
                f'{self.path.name} has no version "{label}". Run the cell that keeps it first.'
            )
        return kept[label]

    def _read(self) -> dict[str, str]:
        if not self.path.exists():
            return {}
        try:
            content = json.loads(read_text(self.path))
        except json.JSONDecodeError:
            content = None
        match content:
            case {"format": number, "versions": dict(kept)} if number == FORMAT:
                return {label: str(source) for label, source in kept.items()}
        raise CardbookError(
            f"{self.path}: not a file of versions that this cardbook can read. "
            "Rename it, and versions will be kept afresh."
        )
