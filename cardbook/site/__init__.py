"""The Sphinx extension that turns the chapters into pages. conf.py lists it."""

from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective
from sphinx.util.typing import ExtensionMetadata

from cardbook.base.files import write_whole
from cardbook.course import editions
from cardbook.course.book import Book
from cardbook.site import browser, pages, runs


class Syllabus(SphinxDirective):
    """Each chapter's hours, prerequisites and goals, taken from the chapter itself."""

    def run(self) -> list[nodes.Node]:
        """Parse the syllabus as Markdown."""
        self.env.note_reread()
        return self.parse_text_to_nodes(
            pages.syllabus(Book().chapters), allow_section_headings=True
        )


def _cache(app: Sphinx) -> Path:
    return Path(app.config.cardbook_cache or Path(app.doctreedir, "cardbook"))


def _run_chapters(app: Sphinx, *_: object) -> list[str]:
    """Run the solved notebooks. Their pages are always read again: an answer may have changed."""
    runs.run_all(Book().chapters, _cache(app))
    return [name for name in app.env.found_docs if name.startswith("chapters/")]


def _read_chapter(app: Sphinx, name: str, source: list[str]) -> None:
    if name.startswith("chapters/"):
        chapter = Book().chapter(Path(name).name)
        page = pages.chapter_page(
            chapter,
            runs.run_of(chapter, _cache(app)),
            solutions=app.config.cardbook_solutions,
            in_browser=app.config.cardbook_browser,
        )
        source[0] = editions.text_of(page)


def _add_notebooks(app: Sphinx, error: Exception | None) -> None:
    if error or app.builder.format != "html":
        return
    for chapter in Book().chapters:
        path = Path(app.outdir, "notebooks", chapter.lesson.path.name)
        write_whole(path, editions.text_of(editions.blank(chapter)))
    if app.config.cardbook_browser:
        browser.build(Path(app.confdir), Path(app.outdir, "lite"), _cache(app))


def setup(app: Sphinx) -> ExtensionMetadata:
    """Add the settings, the `syllabus` directive, and the chapters' pages."""
    app.add_config_value("cardbook_solutions", True, "env", bool)
    app.add_config_value("cardbook_browser", False, "env", bool)
    app.add_config_value("cardbook_cache", "", "", str)
    app.add_directive("syllabus", Syllabus)
    app.connect("env-get-outdated", _run_chapters)
    app.connect("source-read", _read_chapter)
    app.connect("build-finished", _add_notebooks)
    return {"parallel_read_safe": True}
