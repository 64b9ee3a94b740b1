"""Which chapters a site has: the whole book, or those that an instructor has released.

A course's site is made from its handout, which has been searched for leaks. The instructor's own
folders are never read here, so their answers cannot reach a page or the wheel.
"""

import fnmatch
import json
import posixpath
import re
import shutil
import zipfile
from dataclasses import dataclass
from pathlib import Path

from cardbook.base.files import write_whole
from cardbook.base.text import read_text
from cardbook.course import editions
from cardbook.course.book import Book
from cardbook.course.chapters import Chapter

HANDOUT = "handout.zip"
_UNPACKED = "handout"
_TOCTREE = re.compile(r"```\{toctree\}\n.*?```\n", re.DOTALL)
_ENTRY = re.compile(r"^(?:chapters|docs)/\S+\n", re.MULTILINE)
_LINK = re.compile(r"\[([^\[\]]+)\]\(([\w./-]+\.(?:md|ipynb))(?:#[\w-]*)?\)")
_FOR_INSTRUCTORS = re.compile(r"^- \*\*Instructors:.*\n", re.MULTILINE)


@dataclass(frozen=True)
class Course:
    """The chapters in reading order. One with a handout also has the handout's wheel."""

    chapters: list[Chapter]
    wheel: Path | None = None

    def chapter_at(self, page: str) -> Chapter | None:
        """The chapter that a page shows, if any."""
        return next((chapter for chapter in self.chapters if page_of(chapter) == page), None)


def page_of(chapter: Chapter) -> str:
    """Sphinx's name for a chapter's page."""
    return f"chapters/{chapter.name}/{chapter.name}"


def course_in(source: Path) -> Course:
    """The course of a checkout, or of a folder that `stage` has filled."""
    chapters, wheel = Book().chapters, None
    for manifest in source.glob(f"{_UNPACKED}/*/handout.json"):
        book = Book(path.parent for path in manifest.parent.glob("*/chapter.toml"))
        chapters = [book.chapter(name) for name in json.loads(read_text(manifest))["chapters"]]
        wheel = next(manifest.parent.glob("*.whl"))
    entries = [*map(str.strip, _ENTRY.findall(read_text(source / "index.md"))), "*"]

    def place(chapter: Chapter) -> int:
        return next(
            n for n, entry in enumerate(entries) if fnmatch.filter([page_of(chapter)], entry)
        )

    return Course(sorted(chapters, key=place), wheel)


def stage(project: Path, source: Path) -> None:
    """Put beside the handout in `source` the pages that its students need."""
    with zipfile.ZipFile(source / HANDOUT) as handout:
        handout.extractall(source / _UNPACKED)
    shutil.copytree(project / "docs", source / "docs")
    index = _FOR_INSTRUCTORS.sub("", read_text(project / "index.md"))
    for toctree in _TOCTREE.findall(index):
        if ":caption: Teaching" in toctree:
            for entry in _ENTRY.findall(toctree):
                (source / f"{entry.strip()}.md").unlink()
    write_whole(source / "index.md", index)
    chapters = course_in(source).chapters
    for chapter in chapters:
        if chapter.handed_out:  # for the pictures that its lesson shows
            shutil.copytree(chapter.folder, source / "chapters" / chapter.name)
        write_whole(source / f"{page_of(chapter)}.ipynb", editions.text_of(editions.blank(chapter)))
    write_whole(source / "index.md", _with_contents_of(source, index, chapters))
    for page in [source / "index.md", *source.glob("docs/**/*.md")]:
        write_whole(page, _without_dead_links(source, page))


def _with_contents_of(source: Path, index: str, chapters: list[Chapter]) -> str:
    """The front page, listing the pages that there are and no others."""
    listed: set[str] = set()

    def kept(entry: re.Match[str]) -> str:
        pages = list(source.glob(f"{entry[0].strip()}.*"))
        listed.update(page.stem for page in pages)
        return entry[0] if pages else ""

    index = _ENTRY.sub(kept, index)
    own = "".join(f"{page_of(chapter)}\n" for chapter in chapters if chapter.name not in listed)
    added = f"```{{toctree}}\n:caption: From your instructor\n:maxdepth: 1\n\n{own}```\n\n"
    at = index.index("```{toctree}\n:caption: Reference")
    index = index[:at] + added + index[at:]
    return _TOCTREE.sub(lambda toctree: toctree[0] if _ENTRY.search(toctree[0]) else "", index)


def _without_dead_links(source: Path, page: Path) -> str:
    folder = page.parent.relative_to(source).as_posix()

    def alive(link: re.Match[str]) -> str:
        target = source / posixpath.join(folder, link[2]).lstrip("/")
        return link[0] if target.exists() else link[1]

    return _LINK.sub(alive, read_text(page))
