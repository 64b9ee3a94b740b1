"""The command with which an instructor hands chapters out."""

from pathlib import Path
from typing import Annotated

import typer

from cardbook.base.errors import CardbookError
from cardbook.commands.options import Chapters, Extra, SettingsFile
from cardbook.rendering.console import say


def handout(
    chapters: Chapters = None,
    out: Annotated[Path, typer.Option(help="The zip to write.")] = Path("handout.zip"),
    exam: Annotated[
        bool, typer.Option("--exam", help="Leave out hints, mends and all but the basic steps.")
    ] = False,
    settings_file: SettingsFile = None,
    extra: Extra = None,
    repository: Annotated[
        bool, typer.Option("--repository", help="Add a test for pytest, and a GitHub workflow.")
    ] = False,
    address: Annotated[
        str, typer.Option(metavar="URL", help="Where you will publish the zip, for Colab to fetch.")
    ] = "",
) -> None:
    """Write the zip that students get. It has no answers to your own chapters."""
    from cardbook.base.files import write_whole
    from cardbook.course.book import Book
    from cardbook.handouts.packing import pack
    from cardbook.marking.settings import load_settings

    if out.suffix.lower() != ".zip" or out.is_dir():
        raise CardbookError(f"{out}: name a zip file to write, such as week3.zip")
    if address and not address.startswith(("https://", "http://")):
        raise CardbookError(f"{address}: an address begins with https://")
    settings = load_settings(settings_file, None)
    book = Book([*settings.book.extra, *(extra or ())])
    named = [book.chapter(folder.resolve()) for folder in extra or ()] or settings.chapters or []
    if not (numbers := chapters or ",".join(str(chapter.number) for chapter in named)):
        raise CardbookError("say which chapters to hand out, with --chapters or in settings")
    chosen = book.select(numbers)
    packed = pack(book, chosen, out.stem, exam=exam, repository=repository, address=address)
    write_whole(out, packed.content)
    for note in packed.notes:
        say(f"Note: {note}")
    say(f"wrote {out}: {', '.join(c.name for c in chosen)}, in the folder {packed.folder}")
