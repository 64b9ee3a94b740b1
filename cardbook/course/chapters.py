"""A chapter's folder: the lesson, its settings, its checks and its hints."""

import importlib
import json
import re
import sys
import tomllib
import zlib
from functools import cached_property
from pathlib import Path
from types import ModuleType
from typing import Any

from cardbook.base.errors import CardbookError
from cardbook.base.text import read_text
from cardbook.course.exercises import Exercise
from cardbook.course.lessons import Lesson
from cardbook.course.reference import Reference, statements_of
from cardbook.source.statements import as_cell, needed_for

FORMAT = 1
_PACKAGE = "cardbook_chapters_"
RECORDED = "recorded.json"
LESSON_COPY = "lesson.json"  # not an .ipynb, which a student might open and work in


def read_toml(path: Path) -> dict[str, Any]:
    """A TOML file of ours, refused if a later release wrote it."""
    try:
        table = tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise CardbookError(f"{path}: {error}") from None
    if (found := table.pop("format", FORMAT)) != FORMAT:
        raise CardbookError(f"{path}: format {found!r} is unknown; this cardbook reads {FORMAT}")
    return table


class Chapter:
    """One folder named like `01_card`. Each part is read when it is first needed."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()
        self.name = self.folder.name
        if not (self.folder / "chapter.toml").is_file():
            raise CardbookError(f"{folder}: not a chapter's folder, since it has no chapter.toml")
        if not (named := re.fullmatch(r"(\d+)_\w+", self.name)):
            raise CardbookError(f"{folder}: name a chapter's folder like 20_dice, number first")
        self.number = int(named[1])

    def __repr__(self) -> str:
        return f"<Chapter {self.name}>"

    @cached_property
    def settings(self) -> dict[str, Any]:
        """The contents of chapter.toml."""
        settings = read_toml(self.folder / "chapter.toml")
        if not isinstance(settings.get("reference"), list) or not settings["reference"]:
            raise CardbookError(
                f'{self.folder / "chapter.toml"}: needs a list such as reference = ["answers.py"]'
            )
        return settings

    @property
    def handed_out(self) -> str:
        """When this copy was made for students, in ISO form; empty in the author's own folder."""
        return str(self.settings.get("handed_out", ""))

    @property
    def withheld(self) -> bool:
        """Whether this is a student's copy, with no answers or samples.

        Its `reference` has the lesson's stubs in the place of the answers, so it has every name
        but is no model of behaviour. What the steps need of that is `recorded`.
        """
        return bool(self.settings.get("withheld"))

    @property
    def exam(self) -> bool:
        """Whether this is a withheld copy that has only the basic steps, and gives no help."""
        return bool(self.settings.get("exam")) and self.withheld

    @cached_property
    def recorded(self) -> dict[str, dict[str, Any]]:
        """What a withheld reference gave for the lines that the steps compare with it."""
        path = self.folder / RECORDED
        return json.loads(read_text(path)) if self.withheld and path.is_file() else {}

    @property
    def library(self) -> str:
        """What the answers add up to. Chapters of one library build on each other's names."""
        first: str = self.settings["reference"][0]
        named = f"{self.name}/{first}" if first.endswith(".py") else first
        return str(self.settings.get("library", named))

    @cached_property
    def lesson(self) -> Lesson:
        """The notebook."""
        copy = self.folder / LESSON_COPY
        return Lesson(copy if copy.is_file() else self.folder / f"{self.name}.ipynb")

    @cached_property
    def reference(self) -> Reference:
        """The reference answers."""
        return Reference([self._module(source) for source in self.settings["reference"]])

    @cached_property
    def given_classes(self) -> set[str]:
        """The classes, other than exercises, that the lesson spells out as the reference does."""
        shared = {name for name, value in self.reference.names.items() if isinstance(value, type)}
        shared.difference_update(self.lesson.names)
        shown = [s for cell in self.lesson.statements.values() for s in cell if s.defines in shared]
        modules = self.reference.modules if shown else ()
        shapes = {s.shape for each in modules for s in statements_of(each) if s.defines in shared}
        return {str(s.defines) for s in shown if s.shape in shapes}

    @cached_property
    def stateful(self) -> list[str]:
        """The exercises that keep state between calls, whose answers are checked as if new.

        Only an answer in the chapter's own files counts: a library may be slow to make again.
        And the chapter must use `agrees`, since the steps of a chapter that was written for
        release 0.1.0 may count on what earlier exercises have left.
        """
        if self.withheld or not any(each.endswith(".py") for each in self.settings["reference"]):
            return list(self.settings.get("stateful", ()))
        homes = {
            n: getattr(self.reference.names.get(n), "__module__", "") for n in self.lesson.names
        }
        own = [name for name, home in homes.items() if home.startswith(_PACKAGE)]
        paths = self.folder.glob("*.py") if own else ()
        texts = [text for path in paths if b".agrees(" in (text := path.read_bytes())]
        checks = b"\n".join(texts).decode("utf-8")
        return [name for name in own if texts and self.reference.keeps_state(name, checks)]

    def anew(self, name: str) -> dict[str, Any]:
        """The reference's names that have to be made again before each trial of an exercise."""
        if name not in self.stateful:
            return {}
        return self.reference.anew(name, self.lesson.defined_after(name))

    @cached_property
    def checks(self) -> ModuleType:
        """The module checks.py."""
        return self._module("checks.py")

    @cached_property
    def exercises(self) -> dict[str, Exercise]:
        """The exercises by name, in the lesson's order."""
        declared = {e.name: e for e in vars(self.checks).values() if isinstance(e, Exercise)}
        if odd := declared.keys() ^ set(self.lesson.names):
            raise CardbookError(
                f"{self.name}: {', '.join(sorted(odd))} must have both an Exercise in checks.py "
                "and a check cell in the notebook"
            )
        return {name: declared[name] for name in self.lesson.names}

    @cached_property
    def advice(self) -> dict[str, Any]:
        """The contents of hints.toml: `hints` by exercise and step, and `causes` by id."""
        path = self.folder / "hints.toml"
        return {"hints": {}, "causes": {}, **(read_toml(path) if path.is_file() else {})}

    def hints(self, name: str, step_id: str) -> list[str]:
        """A step's hints, from gentle to explicit."""
        exercise = self.exercises[name]
        if own := self.advice["hints"].get(name, {}).get(step_id):
            return list(own)
        inherited = self.hints(exercise.like.name, step_id) if exercise.like else []
        return [exercise.rename(hint) for hint in inherited]

    def answer(self, name: str) -> str:
        """The reference answer as a cell: with those of its helpers that the lesson lacks.

        What stands in the stub's own cell is the student's to replace, so it is not relied on.
        """
        if self.withheld:
            raise CardbookError(f"The answer to {name} is withheld: your instructor has it.")
        if not self.settings.get("open"):
            return self.reference.statement(name).source
        home, own = self.reference.home(name), self.lesson.stubs[name].cell.source
        cells = [cell for text, cell in self.lesson.statements.items() if text != own]
        given = {each for cell in cells for statement in cell for each in statement.binds}
        needed = needed_for([name], [s for s in statements_of(home) if not s.binds <= given])
        return as_cell(needed)

    def with_answer(self, name: str, answer: str) -> str:
        """The text of an exercise's cell, with an answer in the place of its stub."""
        stub = self.lesson.stubs[name]
        return (
            answer if self.settings.get("open") else stub.cell.source.replace(stub.source, answer)
        )

    def _module(self, source: str) -> ModuleType:
        """A module given by its name, or by a path from this folder."""
        try:
            if not source.endswith(".py"):
                return importlib.import_module(source)
            return _import_file((self.folder / source).resolve())
        except Exception as error:
            raise CardbookError(
                f"{self.name}: cannot load {source}: {type(error).__name__}: {error}"
            ) from error


def chapters_in(workbook: Path) -> list[Path]:
    """The chapters' folders in a workbook, or in handouts unzipped there: the latest of each."""
    tops = ("", "[!.]*/", "[!.]*/*/")  # Windows puts one more folder around what it unzips
    folders = [path.parent for top in tops for path in workbook.glob(f"{top}[0-9]*_*/chapter.toml")]
    found = [Chapter(f) for f in folders if f.parent == workbook or (f / LESSON_COPY).is_file()]
    found.sort(key=lambda chapter: (chapter.number, chapter.handed_out))
    return list({chapter.name: chapter.folder for chapter in found}.values())


def _import_file(path: Path) -> ModuleType:
    """Import a file so that it can use `from .sibling` and `from ..shared`."""
    if not path.is_file():
        raise FileNotFoundError(path)
    root = path.parent.parent
    package = f"{_PACKAGE}{zlib.crc32(bytes(root)):08x}"
    subpackage = f"{package}.{path.parent.name}"
    for name, folder in ((package, root), (subpackage, path.parent)):
        if name not in sys.modules:
            sys.modules[name] = ModuleType(name)
            sys.modules[name].__path__ = [str(folder)]
    return importlib.import_module(f"{subpackage}.{path.stem}")
