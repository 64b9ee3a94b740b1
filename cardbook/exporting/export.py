"""Which modules a workbook gives, and writing them without losing anyone's edits."""

from collections.abc import Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from cardbook.base.errors import CardbookError
from cardbook.base.files import write_new, write_whole
from cardbook.base.text import read_text
from cardbook.course.book import Book
from cardbook.course.chapters import Chapter
from cardbook.exporting.modules import Module, unspoilt
from cardbook.isolation.jobs import Job
from cardbook.isolation.supervisor import Supervisor
from cardbook.marking.own_work import own_work
from cardbook.marking.settings import Settings
from cardbook.results.exercises import ExerciseResult
from cardbook.running.linking import Linker
from cardbook.running.script import Script
from cardbook.source.cells import Cell
from cardbook.source.exports import is_as_exported, sealed

# pytest looks upwards for its settings, and would take those of the project around the workbook.
_PYTEST_INI = "[pytest]\npythonpath = .\n"


@dataclass(frozen=True)
class Exported:
    """What became of one module."""

    headline: str
    is_current: bool
    details: list[str]


def export_workbook(folder: Path, out: Path) -> Iterator[Exported]:
    """Write a module for each game that has an answer, and the tests that go with it."""
    notebooks = sorted(folder.glob("*.ipynb")) if folder.is_dir() else [folder]
    if not notebooks:
        raise CardbookError(f"{folder}: there is no notebook in it")
    settings, choice = own_work(notebooks, None, strict=False)
    if choice.faults:  # its answers would silently become the reference's
        raise choice.faults[0]
    book, scripts, beside = settings.book, {}, folder if folder.is_dir() else folder.parent
    for chapter, attempt in choice.files.items():
        lessons = attempt.found.chapters if attempt.found.from_lesson else []
        scripts[chapter] = Script(attempt.cells, book.owners(chapter), lessons, beside)
    files = {c.library: name for c in book.chapters if (name := _file_name(c))}
    begun = [c for c, script in scripts.items() if script.answers.keys() & set(c.lesson.names)]
    games = {files.get(c.library, "").removeprefix("test_") for c in begun or list(scripts)[:1]}
    if not games & set(files.values()):
        raise CardbookError(f"{folder}: none of these chapters has a module to export")
    files = {key: name for key, name in files.items() if name.removeprefix("test_") in games}
    local = {library: name.removesuffix(".py") for library, name in files.items()}
    for library, name in files.items():
        path = (out.parent if out.is_file() else out) / name
        yield _export(path, Module(_linker(book, library, scripts), local), settings)


def _file_name(chapter: Chapter) -> str | None:
    """A game, which is a module at the top of the reference library, exports under its own name."""
    game = chapter.library.partition(".")[2]
    default = f"{game}.py" if game.isidentifier() and "/" not in chapter.library else None
    name: str | None = chapter.settings.get("export", default)
    return name


def _linker(book: Book, library: str, scripts: Mapping[Chapter, Script]) -> Linker:
    last = [chapter for chapter in book.chapters if chapter.library == library][-1]
    return Linker(book.owners(last), scripts, library)


def _export(path: Path, module: Module, settings: Settings) -> Exported:
    if path.exists() and not is_as_exported(read_text(path)):
        advice = "To export again, rename it, or use --out for another folder."
        return Exported(f"Kept {path}, because you have edited it.", False, [advice])
    linker, theirs, failing = module.linker, module.theirs, list[str]()
    if theirs:
        numbers = sorted({linker.owners[name].number for name in theirs})
        with closing(Supervisor(settings.book.extra)) as supervisor:

            def check(version: Module) -> list[ExerciseResult]:
                job = Job([Cell(path.name, version.text_to_check)], numbers, [], settings.limits)
                return supervisor.run(job, str(path), {}).results

            write_whole(path, sealed(module.text))  # should checking it break down, it is there
            module, failing = unspoilt(module, check)
    write_whole(path, sealed(module.text))
    if path.name.startswith("test_"):
        write_new(path.with_name("pytest.ini"), _PYTEST_INI)
    lists = {
        "Yours": theirs,
        "Still the reference's": [
            n for n in linker.owners if n in module.public and n not in theirs
        ],
        "Left out, for a syntax error": [
            name
            for chapter, script in linker.scripts.items()
            for broken in script.broken
            for name in broken.names
            if linker.owners.get(name) is chapter and name not in theirs
        ],
        f"Not passing there yet (see `cardbook check {path}`)": failing,
    }
    details = [f"{title}: {', '.join(names)}" for title, names in lists.items() if names]
    return Exported(f"Wrote {path}", True, details)
