"""A chapter's samples.toml: answers whose verdicts are known."""

from dataclasses import dataclass
from typing import Any

from cardbook.base.errors import CardbookError
from cardbook.course.chapters import Chapter, read_toml

_KEYS = {"name", "cause", "code", "edit", "edits", "of", "steps_lost"}


@dataclass(frozen=True)
class Sample:
    """An answer. A wrong one must fail and, if it has a `cause`, get that first."""

    exercise: str
    name: str
    code: str
    right: bool = True
    cause: str | None = None
    steps_lost: int | None = None


def samples_of(chapter: Chapter, exercise: str) -> list[Sample]:
    """An exercise's right samples, and then its wrong ones."""
    table = _table(chapter, exercise)
    samples: list[Sample] = []
    for kind in ("right", "wrong"):
        for number, entry in enumerate(table.get(kind, []), start=1):
            name = entry.get("name") or f"{kind} sample {number}"
            where = f"{chapter.name}/samples.toml, {exercise}, {name}"
            if unknown := entry.keys() - _KEYS:
                raise CardbookError(f"{where}: unknown key {min(unknown)!r}")
            if "cause" in entry and kind == "right":
                raise CardbookError(f"{where}: a right sample has no cause")
            bases = {None: chapter.answer(exercise)}
            code = _code(entry, bases | {s.name: s.code for s in samples}, where)
            cause, lost = entry.get("cause"), entry.get("steps_lost")
            samples.append(Sample(exercise, name, code, kind == "right", cause, lost))
    return samples


def equivalents_of(chapter: Chapter, exercise: str) -> dict[str, str]:
    """The mutations that change nothing which the brief states, each with the reason why."""
    return dict(_table(chapter, exercise).get("equivalent", {}))


def _table(chapter: Chapter, exercise: str) -> dict[str, Any]:
    path = chapter.folder / "samples.toml"
    tables = read_toml(path) if path.is_file() else {}
    if unknown := tables.keys() - chapter.exercises.keys():
        raise CardbookError(f"{chapter.name}/samples.toml: {min(unknown)} is not an exercise")
    return dict(tables.get(exercise, {}))


def _code(entry: dict[str, Any], bases: dict[Any, str], where: str) -> str:
    if entry.get("of") not in bases:
        raise CardbookError(f"{where}: no earlier sample is called {entry['of']!r}")
    code: str = entry.get("code", bases[entry.get("of")])
    edits = [entry["edit"]] if "edit" in entry else entry.get("edits", [])
    if not edits and "code" not in entry:
        raise CardbookError(f"{where}: give it `code`, `edit` or `edits`")
    for edit in edits:
        if not isinstance(edit, list) or len(edit) != 2:
            raise CardbookError(f'{where}: an edit is a pair, ["old", "new"]')
        if edit[0] not in code:
            raise CardbookError(f"{where}: the code to edit does not contain {edit[0]!r}")
        code = code.replace(*edit)
    return code
