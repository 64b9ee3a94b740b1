"""The text of one exported module, with the answers as they earned their marks."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property

from cardbook.course.chapters import Chapter
from cardbook.exporting.writing import module_text
from cardbook.results.exercises import ExerciseResult
from cardbook.running.linking import Linker, in_running_order
from cardbook.running.script import Script
from cardbook.running.spoilers import in_a_file


class Module:
    """A library with the student's answers in it. `local` names each library's exported module."""

    def __init__(self, linker: Linker, local: Mapping[str, str]) -> None:
        self.linker, self._local = linker, local
        library = next(iter(linker.owners.values())).reference.modules[0]
        self.is_game = library.__name__ == linker.library and hasattr(library, "__all__")
        self.public: list[str] = library.__all__ if self.is_game else list(linker.owners)
        self.theirs = [name for name in linker.owners if linker.is_theirs(name)]

    @cached_property
    def text(self) -> str:
        """Its source."""
        linker, public = self.linker, self.public
        found = [linker.exercise(n) for n in linker.owners if n in public or n in self.theirs]
        rest = [linker.from_module(linker.library, n) for n in public if n not in linker.owners]
        roots = [*found, *filter(None, rest)]
        others = {name: module for name, module in self._local.items() if name != linker.library}
        return module_text(linker, in_running_order(roots), roots, {} if self.is_game else others)

    @cached_property
    def text_to_check(self) -> str:
        """The same on top of the reference, which is what a chapter's steps use."""
        return self.text if self.is_game else Module(self.linker, {}).text

    def with_script(self, chapter: Chapter, script: Script) -> "Module":
        """The same, with another reading of one notebook."""
        scripts = {**self.linker.scripts, chapter: script}
        return Module(Linker(self.linker.owners, scripts, self.linker.library), self._local)


def unspoilt(
    module: Module, check: Callable[[Module], Sequence[ExerciseResult]]
) -> tuple[Module, list[str]]:
    """The module without the experiments that cost it points, and the answers that still fail."""
    results = check(module)
    for name in module.theirs:
        chapter = module.linker.owners[name]
        script = module.linker.scripts[chapter]
        for left_out in in_a_file(script, name) if name in _failing(results) else ():
            other = module.with_script(chapter, script.without(left_out))
            if other.text != module.text and _points(tried := check(other)) > _points(results):
                module, results = other, tried
                if name not in _failing(results):
                    break
    return module, _failing(results)


def _failing(results: Sequence[ExerciseResult]) -> list[str]:
    return [result.exercise for result in results if result.status == "failed"]


def _points(results: Sequence[ExerciseResult]) -> float:
    return sum(result.points for result in results)
