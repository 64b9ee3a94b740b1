"""The site's pages: links, pictures, accessibility, and the build without solutions."""

import html
import re
from urllib.parse import unquote, urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe

from support import BOOK, ROOT, python

CHAPTERS = [f"chapters/{c.name}/{c.name}.html" for c in BOOK.chapters]
MANUAL = [p.relative_to(ROOT).with_suffix(".html").as_posix() for p in ROOT.glob("docs/**/*.md")]
PAGES = ["index.html", *CHAPTERS, *sorted(MANUAL)]


def text_of(page):
    return html.unescape(re.sub(r"<[^>]+>", "", page.read_text(encoding="utf-8")))


def test_no_internal_link_is_broken_and_every_picture_has_alt_text(site):
    texts = {site / name: (site / name).read_text(encoding="utf-8") for name in PAGES}
    broken = []
    for page, text in texts.items():
        assert not [tag[:60] for tag in re.findall(r"<img [^>]*>", text) if 'alt="' not in tag]
        assert not re.findall(r'<(?:script|link|img)[^>]*(?:src|href)="(?:https?:)?//', text)
        for link in map(urlsplit, re.findall(r'(?:href|src)="([^"]+)"', text)):
            target = (page.parent / unquote(link.path)).resolve() if link.path else page
            anchored = not link.fragment or f'id="{link.fragment}"' in texts.get(target, "")
            if not link.scheme and not (target.is_file() and anchored):
                broken.append((page.name, link.geturl()))
    assert broken == []


def test_every_chapter_has_its_ways_in_outputs_and_folded_solutions(site):
    for chapter, name in zip(BOOK.chapters, CHAPTERS, strict=True):
        page = (site / name).read_text(encoding="utf-8")
        assert "Work on this in your browser" in page and "cell_output" in page
        assert len(re.findall(r"<details class=\"sd-[^>]*>", page)) == len(chapter.exercises)
        assert chapter.number > 5 or re.search(r'class="sd-container[^"]*side-by-side', page)


def test_a_switch_leaves_the_solutions_out(site, tmp_path):
    done = python("-m", "cardbook.site", tmp_path, "--no-solutions", "--no-browser", cwd=ROOT)
    assert done.returncode == 0, done.stderr
    assert not (tmp_path / "lite").exists()
    without = "".join(text_of(tmp_path / name) for name in PAGES)
    for chapter, name in zip(BOOK.chapters, CHAPTERS, strict=True):
        for exercise in chapter.exercises:
            source = chapter.reference.statement(exercise).source
            assert source in text_of(site / name) and source not in without
    assert "return self.order < other.order" not in without


def test_search_finds_a_term(open_page, address):
    page = open_page(f"{address}/search.html?q=mixin")
    page.wait_for_selector("text=Search finished")
    assert "Canasta" in page.locator("#search-results").inner_text()


@pytest.mark.parametrize(("width", "scheme"), [(1300, "light"), (375, "dark")])
def test_pages_fit_and_axe_finds_nothing_serious(open_page, address, width, scheme):
    page = open_page(address, viewport={"width": width, "height": 800}, color_scheme=scheme)
    faults = []
    for name in PAGES:
        page.goto(f"{address}/{name}")
        page.evaluate("document.querySelectorAll('article details').forEach(d => d.open = true)")
        wide = "e => e.scrollWidth > e.clientWidth + 1"
        if page.evaluate(f"[...document.querySelectorAll('html, article pre')].some({wide})"):
            faults.append((name, "clipped"))
        for found in (
            Axe().run(page, "article", {"resultTypes": ["violations"]}).response["violations"]
        ):
            if found["impact"] in ("serious", "critical"):
                faults.append((name, found["id"], found["nodes"][0]["html"][:120]))
    assert faults == []
