"""The Sphinx extension that turns the chapters into pages. conf.py lists it."""

import shutil
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.util.docutils import SphinxDirective
from sphinx.util.typing import ExtensionMetadata

from cardbook.base.files import write_whole
from cardbook.course import editions
from cardbook.site import browser, glossary, pages, runs
from cardbook.site.courses import HANDOUT, course_in
from cardbook.site.wrapping import with_hanging_lines


class Syllabus(SphinxDirective):
    """Each chapter's hours, prerequisites and goals, taken from the chapter itself."""

    def run(self) -> list[nodes.Node]:
        """Parse the syllabus as Markdown."""
        self.env.note_reread()
        text = pages.syllabus(course_in(Path(self.env.srcdir)).chapters)
        return self.parse_text_to_nodes(text, allow_section_headings=True)


def _cache(app: Sphinx) -> Path:
    return Path(app.config.cardbook_cache or Path(app.doctreedir, "cardbook"))


def _run_chapters(app: Sphinx, *_: object) -> list[str]:
    """Run the solved notebooks. Their pages are always read again: an answer may have changed."""
    runs.run_all([c for c in course_in(Path(app.srcdir)).chapters if not c.handed_out], _cache(app))
    return [name for name in app.env.found_docs if name.startswith(("chapters/", "docs/glossary"))]


def _read_chapter(app: Sphinx, name: str, source: list[str]) -> None:
    if name.startswith("chapters/") and (chapter := course_in(Path(app.srcdir)).chapter_at(name)):
        is_own = bool(chapter.handed_out)
        page = pages.chapter_page(
            chapter,
            editions.blank(chapter) if is_own else runs.run_of(chapter, _cache(app)),
            solutions=app.config.cardbook_solutions and not is_own,
            in_browser=app.config.cardbook_browser,
        )
        source[0] = editions.text_of(page)


def _finish_page(app: Sphinx, name: str, template: str, context: dict[str, Any], _: object) -> None:
    if "body" in context:
        context["body"] = with_hanging_lines(context["body"])
    if name == "search":
        app.add_js_file("search-sections.js")
    elif name.startswith("chapters/") and app.config.cardbook_browser:
        app.add_js_file("my-work.js")


def _add_scripts(app: Sphinx, config: Config) -> None:
    config.html_static_path.append(str(Path(__file__).parent / "static"))


def _add_notebooks(app: Sphinx, error: Exception | None) -> None:
    if error or app.builder.format != "html":
        return
    course, folder = course_in(Path(app.srcdir)), Path(app.outdir, "notebooks")
    for chapter in course.chapters:
        write_whole(folder / f"{chapter.name}.ipynb", editions.text_of(editions.blank(chapter)))
    if any(chapter.handed_out for chapter in course.chapters):
        shutil.copy(Path(app.srcdir, HANDOUT), folder)
    if app.config.cardbook_browser:
        browser.build(Path(app.confdir), course, Path(app.outdir, "lite"), _cache(app))


def setup(app: Sphinx) -> ExtensionMetadata:
    """Add the settings, the `syllabus` directive, and the chapters' pages."""
    app.add_config_value("cardbook_solutions", True, "env", bool)
    app.add_config_value("cardbook_browser", False, "env", bool)
    app.add_config_value("cardbook_cache", "", "", str)
    app.add_directive("syllabus", Syllabus)
    app.connect("config-inited", _add_scripts)
    app.connect("env-get-outdated", _run_chapters)
    app.connect("source-read", _read_chapter)
    app.connect("doctree-resolved", glossary.link)
    app.connect("html-page-context", _finish_page)
    app.connect("build-finished", _add_notebooks)
    return {"parallel_read_safe": True}
