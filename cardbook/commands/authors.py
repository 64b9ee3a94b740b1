"""The commands for people who write chapters."""

import textwrap
from pathlib import Path
from typing import Annotated

import typer

from cardbook.commands.options import Chapters
from cardbook.course.book import Book
from cardbook.course.chapters import Chapter
from cardbook.rendering.console import say

Folders = Annotated[
    list[Path] | None,
    typer.Argument(metavar="CHAPTER_DIR", help="Chapters' folders; by default, all of ours."),
]


def _chosen(folders: list[Path] | None, numbers: str | None) -> tuple[Book, list[Chapter]]:
    book = Book(folders or ())
    named = [book.chapter(folder.resolve()) for folder in folders or ()]
    return book, named or book.select(numbers)


def solve(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where to write them.")],
    chapters: Chapters = None,
) -> None:
    """Write the solved notebooks. A file that is already there is left alone."""
    from cardbook.base.files import write_new
    from cardbook.course import editions

    for chapter in Book().select(chapters):
        path = folder / chapter.lesson.path.name
        written = write_new(path, editions.text_of(editions.solved(chapter)))
        say(f"wrote {path}" if written else f"kept  {path}, which was already there")


def verify(
    folders: Folders = None,
    chapters: Chapters = None,
    exercise: Annotated[str | None, typer.Option(help="Only the exercise of this name.")] = None,
    mutations: Annotated[bool, typer.Option(help="Also try mutants of the reference.")] = True,
    strict: Annotated[bool, typer.Option("--strict", help="Count warnings as faults.")] = False,
) -> None:
    """Prove a chapter's checks. Stubs fail, right answers pass, wrong ones get their cause."""
    from cardbook.base.errors import CardbookError
    from cardbook.proving.form import faults_of_form, hiding_globals
    from cardbook.proving.verify import verify as verify_exercise

    book, chosen = _chosen(folders, chapters)
    if exercise and not (chosen := [c for c in chosen if exercise in c.exercises]):
        raise CardbookError(f"no exercise is called {exercise}")
    for chapter in chosen:
        if chapter.handed_out:
            raise CardbookError(f"{chapter.folder} is a student's copy; verify the original")
    faults = mutants = survivors = 0
    warnings: list[str] = []
    for chapter in chosen:
        say(chapter.name, "headline")
        for fault in () if exercise else faults_of_form(chapter):
            faults += 1
            say(f"  ✗ {fault}", "failed")
        for warning in () if exercise else hiding_globals(chapter):
            warnings.append(warning)
            say(f"  ! {warning}")
        for name in [exercise] if exercise else chapter.exercises:
            found = verify_exercise(book, chapter, name, mutate=mutations)
            line = f"{name}: {found.right} right and {found.wrong} wrong samples"
            if mutations:
                line += (
                    f", {found.mutants - len(found.survivors)} of {found.mutants} mutants caught"
                )
            say(f"  {'✗' if found.faults else '✓'} {line}", "failed" if found.faults else "passed")
            for survivor, reason in found.survivors.items():
                if reason:
                    say(f"      equivalent: {survivor}\n        {reason}")
            for fault in found.faults:
                say(textwrap.indent(fault, "      "))
            for warning in found.warnings:
                warnings.append(warning)
                say(f"    ! {warning}")
            faults += len(found.faults)
            mutants += found.mutants
            survivors += len(found.survivors)
    if mutants:
        say(f"{mutants - survivors} of {mutants} mutants caught ({1 - survivors / mutants:.1%}).")
    if strict or not folders:  # the book's own chapters are held to everything
        faults += len(warnings)
    elif warnings:
        say(f"Warnings, which change no mark: {len(warnings)}.")
    say(f"Faults to mend: {faults}." if faults else "Verified.", "headline")
    raise typer.Exit(1 if faults else 0)


def refresh(folders: Folders = None, chapters: Chapters = None) -> None:
    """Store a lesson's example outputs. They come from running it, solved."""
    from cardbook.course import editions

    for chapter in _chosen(folders, chapters)[1]:
        say(f"wrote {editions.refresh(chapter)}")
