"""The files that a chapter's checks need, gathered into one folder that stands alone."""

import ast
import re
from collections.abc import Iterator
from pathlib import Path

from cardbook.base.errors import CardbookError
from cardbook.base.text import read_text
from cardbook.course.chapters import Chapter
from cardbook.course.versions import files_in
from cardbook.handouts.own_answers import OwnAnswers, file_of

GIVEN = "given"
"""The module that takes the reference's place in a student's copy."""

_NEVER = re.compile(r"(chapter|hints|samples|rubric)\.toml|.*\.(py[cow]?|ipynb)|\..*")


class Sources:
    """Modules by their path in the student's copy. Only what is imported comes along."""

    def __init__(self, own: OwnAnswers) -> None:
        self._own, self._folder = own, own.chapter.folder
        self._secret = set(map(file_of, own.modules))
        self.texts: dict[str, str] = {}
        self.add(self._folder / "checks.py")

    def add(self, path: Path, text: str | None = None) -> None:
        """Take a module, and those that it imports from its own folder or one beside that."""
        is_inside = path.is_relative_to(self._folder)
        name = path.relative_to(self._folder if is_inside else self._folder.parent).as_posix()
        if name in self.texts:
            return
        if path in self._secret:
            raise self._imports_the_reference(path)
        text = self.texts[name] = read_text(path) if text is None else text
        for node in ast.walk(ast.parse(text)):
            for target in self._imported(node, path):
                if target not in self._secret or path.parent != self._folder:
                    self.add(target)
                elif isinstance(node, ast.ImportFrom) and node.module == target.stem:
                    text = re.sub(rf"\bfrom \.{target.stem}\b(?!\.)", f"from .{GIVEN}", text)
                else:
                    raise self._imports_the_reference(target)
        if path.parent == self._folder:  # the folders beside it become folders inside it
            text = re.sub(r"\bfrom \.\.(?=[\w ])", "from .", text)
        self.texts[name] = text

    def _imported(self, node: ast.AST, path: Path) -> Iterator[Path]:
        if isinstance(node, ast.ImportFrom) and node.level:
            base = path.parents[node.level - 1].joinpath(*(node.module or "").split("."))
            for stem in [base, *(base / each.name for each in node.names)]:
                files = (stem.with_name(f"{stem.name}.py"), stem / "__init__.py")
                yield from filter(Path.is_file, files)
        elif modules := imported_modules(node):
            for module in self._own.modules:
                if module.__name__ in modules:
                    raise self._imports_the_reference(file_of(module))

    def _imports_the_reference(self, path: Path) -> CardbookError:
        return CardbookError(
            f"{self._folder.name}: its checks import {path.name}, which students do not get; "
            "compare with the reference through probe.agrees, and put helpers in props.py"
        )


def imported_modules(node: ast.AST) -> set[str]:
    """The full names of the modules that an absolute import may load."""
    match node:
        case ast.Import(names):
            return {each.name for each in names}
        case ast.ImportFrom(str(module), names, 0):
            return {module, *(f"{module}.{each.name}" for each in names)}
    return set()


def data_files(chapter: Chapter, code: str) -> dict[str, bytes]:
    """The folder's other files, such as pictures, whose name or subfolder `code` has in it."""
    found = {}
    for path in files_in(chapter.folder):
        parts = path.relative_to(chapter.folder).parts
        named = rf"""(?<![\w.])(?:{re.escape(path.name)}(?![\w.])|{re.escape(parts[0])}["'/])"""
        if not any(map(_NEVER.fullmatch, parts)) and re.search(named, code):
            found["/".join(parts)] = path.read_bytes()
    return found
