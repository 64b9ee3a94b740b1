"""The site's pages: links, pictures, accessibility, and the build without solutions."""

import html
import re
from collections import Counter
from urllib.parse import unquote, urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe

from cardbook.site import pages, runs
from support import BOOK, ROOT

CHAPTERS = [f"chapters/{c.name}/{c.name}.html" for c in BOOK.chapters]
MANUAL = [p.relative_to(ROOT).with_suffix(".html").as_posix() for p in ROOT.glob("docs/**/*.md")]
PAGES = ["index.html", *CHAPTERS, *sorted(MANUAL)]
SAMPLE = ["index.html", *CHAPTERS[::4], CHAPTERS[-1], "docs/students.html", "docs/api/kit.html"]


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
        folded = Counter(re.findall(r'<details class="[^"]* ([\w-]+)">', page))
        assert folded["solution"] == len(chapter.exercises)
        assert folded["side-by-side"] or chapter.number > 5
        assert folded["discussion"] >= page.count('"your-answer') == len(chapter.lesson.questions)
        assert "Write a few sentences here" not in page


def test_the_chapters_are_listed_in_reading_order(site):
    for page, pattern in (
        ("index", r'toctree-l1"><a [^>]*"chapters/(\d+)'),
        ("docs/syllabus", r"<h[23]>(\d+)\. "),
    ):
        found = re.findall(pattern, (site / f"{page}.html").read_text(encoding="utf-8"))
        assert list(map(int, dict.fromkeys(found))) == [
            *range(1, 7),
            14,
            7,
            8,
            15,
            *range(9, 14),
            16,
        ]


def test_the_glossary_and_the_sections_link_to_each_other(site):
    glossary = (site / "docs/glossary.html").read_text(encoding="utf-8").partition("<article")[2]
    links = re.findall(r'href="../(chapters/[^"]*)"><span[^>]*>Chapter', glossary)
    assert len(links) > 50 and [link for link in links if "#" not in link] == []
    entry = glossary.partition('id="term-class-attribute"')[2].partition("</dd>")[0]
    assert "01_card.html#refusing-bad-values" in entry
    for name in CHAPTERS:
        assert "glossary.html" in (site / name).read_text(encoding="utf-8").partition("<article")[2]
    assert "#term-class-attribute" in (site / CHAPTERS[0]).read_text(encoding="utf-8")


def test_no_page_shows_an_answer_once_solutions_are_switched_off(site):
    for chapter, name in zip(BOOK.chapters, CHAPTERS, strict=True):
        run = runs.run_of(chapter, ROOT / "_build" / "doctrees" / "cardbook")
        cells = pages.chapter_page(chapter, run, solutions=False, in_browser=False).cells
        outputs = [output for cell in cells for output in cell.get("outputs", [])]
        texts = [o.get("text") or o.get("data", {}).get("text/plain", "") for o in outputs]
        without = "\n".join([*(cell.source for cell in cells), *texts])
        assert "lite/" not in without
        for source in map(chapter.answer, chapter.exercises):
            assert source in text_of(site / name) and source not in without


def test_search_lands_on_the_section_and_quotes_no_menu(open_page, address):
    page = open_page(f"{address}/search.html?q=dataclass")
    page.wait_for_selector("text=Search finished")
    result = page.locator("#search-results li", has=page.locator("a[href*='01_card.html']")).first
    assert "dataclass" in result.locator("p.context").inner_text()
    assert result.locator("a").get_attribute("href").endswith("#letting-python-write-it")

    page.goto(f"{address}/search.html?q=mixin")
    page.wait_for_selector("text=Search finished")
    page.wait_for_load_state("networkidle")
    assert "Canasta" in page.locator("#search-results").inner_text()
    quotes = " ".join(page.locator("#search-results p.context").all_inner_texts())
    assert "mixin" in quotes
    assert not re.search("Contents|Work on this|blank copy", quotes)


def test_side_by_side_code_is_folded_and_keeps_its_indentation_on_a_phone(open_page, address):
    page = open_page(f"{address}/{CHAPTERS[0]}", viewport={"width": 375, "height": 800})
    folded = page.locator("details.side-by-side")
    assert not folded.locator("pre").first.is_visible()
    folded.locator("summary").click()
    # For each line: where its text begins, and where the leftmost of its wrapped pieces does.
    starts = folded.evaluate("""box => [...box.querySelectorAll('.code-line')].flatMap(line => {
        const words = [...line.children].filter(word => word.textContent.trim());
        const boxes = words.flatMap(word => [...word.getClientRects()]);
        const wrapped = boxes.filter(box => box.top > boxes[0].bottom - 2).map(box => box.left);
        return wrapped.length ? [[boxes[0].left, Math.min(...wrapped)]] : [];
    })""")
    assert starts and all(first < wrapped for first, wrapped in starts)
    assert all(code.bounding_box()["width"] > 300 for code in folded.locator("pre").all())


@pytest.mark.parametrize(
    ("width", "scheme", "names"),
    [(375, "dark", PAGES), (1300, "light", SAMPLE)],
    ids=["phone", "desktop"],
)
def test_pages_fit_and_axe_finds_nothing_serious(open_page, address, width, scheme, names):
    page = open_page(address, viewport={"width": width, "height": 800}, color_scheme=scheme)
    faults = []
    for name in names:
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
