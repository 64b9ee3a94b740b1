"""The grader's static pages, opened from the disk as an instructor opens them."""

import pytest
from axe_playwright_python.sync_playwright import Axe

from gradebooks import run_grade
from support import edited, notebook, write

PHONE = {"width": 360, "height": 700}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    slip = edited("Chip", "return self.value *", "return self.value +")
    work = {"ann": notebook(), "bob": notebook(Chip=slip), "cy": "{", "dee": notebook(Card="")}
    for name, content in work.items():
        write(folder / "class" / f"{name}.ipynb", content)
    run_grade(folder / "class", "--out", folder / "out")
    return folder / "out"


@pytest.fixture
def page(chromium):
    page = chromium.new_page(viewport=PHONE)
    yield page
    page.close()


def test_the_table_sorts_with_blanks_last(graded, page):
    page.goto((graded / "report.html").as_uri())
    for order in (["dee", "bob", "ann", "cy"], ["ann", "bob", "dee", "cy"]):
        page.get_by_role("button", name="Points").click()
        assert page.locator(".sorts tbody td:first-child").all_inner_texts() == order


def test_a_count_leads_to_a_student_and_so_to_their_code(graded, page):
    page.goto((graded / "report.html").as_uri())
    failed = page.get_by_role("row", name="1.Chip").locator("details").nth(1)
    failed.locator("summary").click()
    failed.get_by_role("link", name="bob").click()
    assert "self.value + count" in page.locator(":target .cardbook-source").inner_text()


@pytest.mark.parametrize("name", ["report.html", "term.html", "feedback/bob.html"])
def test_a_page_fits_a_phone_and_is_accessible(graded, page, name):
    page.goto((graded / name).as_uri())
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    assert [each["id"] for each in Axe().run(page).response["violations"]] == []
