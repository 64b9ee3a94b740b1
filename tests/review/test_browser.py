"""The review page in Chromium, by the keyboard alone."""

import threading
from contextlib import ExitStack

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from cardbook.grading.store.folder import Term
from cardbook.review.desk import Desk
from cardbook.review.guard import Guard
from cardbook.review.server import address, listen
from gradebooks import column_of, points_in

pytestmark = pytest.mark.slow
expect.set_options(timeout=60_000)


@pytest.fixture
def sit(open_page):
    """Starts a marker's own server, and opens a question or some other page of it."""
    faults = []
    with ExitStack() as stack:

        def sit(folder, place="mark/1.face_up/", who="Tam", **options):
            guard = Guard()
            server = stack.enter_context(listen(Desk(Term(folder), who), guard))
            threading.Thread(target=server.serve_forever, daemon=True).start()
            stack.callback(server.shutdown)
            page = open_page(address(server, guard.token), **options)
            page.on("pageerror", lambda error: faults.append(error))
            page.on("console", lambda line: "Policy" in line.text and faults.append(line.text))
            page.goto(page.url + place)
            return press(page)

        yield sit
    assert faults == []


def press(page, *keys):
    """Press keys with no pause between them, and wait until all that they did is saved."""
    for key in keys:
        page.keyboard.press(key)
    expect(page.locator("body[aria-busy=true]")).to_have_count(0)
    return page


def add_item(page, text, points):
    press(page, "a", *text, "Tab", *points, "Enter")


def publish(page):
    press(page, "g")
    expect(page.get_by_text("have every mark")).to_be_visible()


def test_a_question_is_marked_from_nothing_to_the_upload(sit, out):
    page = sit(out)
    add_item(page, "Chooses", "2")
    add_item(page, "Rambles", "-0.5")
    press(page, "1", "2", "c", *"Say why, jk 1.", "Control+Enter")
    press(press(page, "f"), "c", *"why", "ArrowDown", "Enter", "Enter")
    press(page, "p", "1", "Enter", "Enter")
    expect(page.locator("#finished")).to_be_visible()
    press(page, "e", "1")
    expect(page.locator("#item-users")).to_contain_text("have it: 2")
    press(page, "Tab", "3", "Enter")
    press(page, "k")
    expect(page.locator("#comment")).to_have_value("Say why, jk 1.")
    before = points_in(out)
    publish(page)
    gains = [points - before[name] for name, points in points_in(out).items() if points]
    assert sorted(gains) == [1, 2.5, 3]
    assert float(column_of(out / "canvas.csv", "Cards (7)")["Ann"]) > 0
    pages = [path.read_text(encoding="utf-8") for path in out.glob("feedback/*.html")]
    assert sum("Say why, jk 1." in text for text in pages) == 2


def test_fast_keys_reach_the_right_answers_and_a_reload_loses_nothing(sit, out):
    page = sit(out)
    add_item(page, "A", "1")
    add_item(page, "B", "2")
    press(page, *["1", "Enter", "2", "Enter", "1", "2", "1", "1", "Enter", "k", "k"])
    page.reload()
    for total in ("1", "2", "3"):
        expect(page.locator("#total")).to_have_text(f"{total} of 3")
        press(page, "j")
    press(page, "k", "j", "c", *"Ahead", "Escape", "k")
    expect(page.locator("#comment")).to_have_value("")
    expect(press(page, "j").locator("#comment")).to_have_value("Ahead")
    press(page, "u")
    expect(page.locator("#progress")).to_have_text("2 of 3 marked")
    press(page, "c", *"Unsent")
    page.get_by_role("link", name="chapter-1").click()
    expect(page.get_by_role("row", name="face down")).to_contain_text("3 of 3")


def test_a_conflict_stops_the_marker_until_they_choose(sit, out):
    tam = sit(out)
    add_item(tam, "A", "1")
    add_item(tam, "B", "2")
    kit = sit(out, who="Kit")
    press(tam, "1")
    press(kit, "2", "Enter")
    expect(kit.locator("#whose")).to_contain_text("Answer 1 of 3marks conflict")
    press(kit, kit.get_by_role("button", name="Tam: 1 points").locator("kbd").inner_text())
    expect(kit.locator("#whose")).to_contain_text("marked by Kit")
    expect(kit.locator("#total")).to_have_text("1 of 3")


def test_a_mark_that_is_refused_is_said_and_the_page_stays(sit, out):
    page = press(sit(out), "p", *"500", "Enter", "j")
    expect(page.locator("#problem")).to_contain_text("Not saved. The points must be")
    expect(page.locator("#whose")).to_contain_text("Answer 1 of 3")
    press(page, "p", "5", "Enter", "Enter")
    expect(page.locator("#whose")).to_contain_text("Answer 2 of 3")
    expect(page.locator("#problem")).to_be_hidden()


def test_text_stays_text_and_names_can_be_hidden(sit, out):
    page = sit(out)
    add_item(page, "<i>x</i>", "1")
    seen = []
    for _ in range(3):
        seen.append(page.locator("main").inner_text())
        assert page.locator("main img, main script, #rubric i").count() == 0
        press(page, "j")
    assert sum("<script>" in text and "Cy" in text for text in seen) == 1
    press(page, "h")
    expect(page.locator("#whose")).to_contain_text("Student ")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_every_page_is_accessible_and_fits_a_phone(sit, out, scheme):
    page = sit(out, "", color_scheme=scheme, viewport={"width": 390, "height": 800})
    home = page.url
    for place in ("", "mark/1.Chip/", "mark/1.face_up/", "alike/", "alike/1"):
        page.goto(home + place)
        press(page)
        found = Axe().run(page)
        assert found.violations_count == 0, found.generate_report()
        assert page.evaluate("document.documentElement.scrollWidth") <= 390, place


def test_the_diagram_of_a_design_is_drawn(sit, design):
    page = sit(design, "mark/16.defence/")
    expect(page.locator("figure img")).not_to_have_js_property("naturalWidth", 0)
