"""A student's work in the browser edition, in Chromium and in Firefox. The tests share one tab."""

import json
import re

import pytest

from lab import Lab

APP = "window.jupyterapp"
NOTEBOOK = f"{APP}.shell.currentWidget"
SPARE = "tray ="  # a cell of chapter 1 that nothing needs


def chapter_page(profile, address, name):
    page = profile.new_page()
    page.goto(f"{address}/chapters/{name}/{name}.html")
    return page


def work_on(profile, address, name):
    page = chapter_page(profile, address, name)
    with profile.expect_page() as opened:
        page.get_by_role("link", name="Work on this in your browser").click()
    opened.value.wait_for_function(
        f"() => window.jupyterapp && {NOTEBOOK}?.context?.path == '{name}.ipynb'"
    )
    page.close()
    return Lab(opened.value)


@pytest.fixture(scope="module")
def lab(each_profile, address):
    return work_on(each_profile, address, "01_card")


def write(lab, text):
    """Put a line under the first of the spare cell, and return that cell's number."""
    at = lab.go_to(SPARE)
    lab.fill_in({at: f"{SPARE} []\n{text}"})
    return at


def wait_until_stored(lab, text, path="01_card.ipynb"):
    stored = f"{APP}.serviceManager.contents.get('{path}', {{content: true}})"
    has = f"async text => JSON.stringify((await {stored}).content).includes(text)"
    for _ in range(600):
        if lab.page.evaluate(has, text):
            return
        lab.page.wait_for_timeout(100)
    pytest.fail(f"{text} was never saved")


def downloaded(page, press):
    with page.expect_download() as download:
        press()
    text = download.value.path().read_text(encoding="utf-8")
    name = re.sub(r"\(\d+\)", "", download.value.suggested_filename)  # Firefox numbers a repeat
    return name, json.dumps(json.loads(text))


def start(lab):
    """Run the current cell with the keyboard, and do not wait for its end."""
    lab.page.locator(".jp-Cell.jp-mod-active .cm-content").click()
    lab.page.keyboard.press("ControlOrMeta+Enter")
    lab.page.wait_for_function(f"() => {NOTEBOOK}.sessionContext.session.kernel.status == 'busy'")


def stop(lab):
    lab.page.locator("[data-command='notebook:interrupt-kernel']:visible").click()
    lab.page.get_by_text("Python was restarted, to stop the cell").last.wait_for()
    lab.wait_for_kernel()


def test_endless_printing_leaves_the_page_alive_and_says_the_way_out(lab):
    at = write(lab, 'while True: print("x")')
    start(lab)
    outputs = f"JSON.stringify({NOTEBOOK}.model.cells.get({at}).toJSON().outputs)"
    lab.page.wait_for_function(f"() => {outputs}.includes('press Stop')")
    stop(lab)
    write(lab, "print(*range(3))")
    assert lab.run(SPARE) == "0 1 2"


def test_stop_ends_a_silent_loop(lab):
    write(lab, "while True: pass")
    start(lab)
    stop(lab)
    write(lab, "print('alive')")
    assert lab.run(SPARE) == "alive"


def test_a_blank_copy_says_so_and_one_button_gives_the_students_own_work(lab, address):
    page = chapter_page(lab.page.context, address, "02_face_and_ace")
    page.get_by_role("button", name="Download my work").click()
    page.get_by_text("This browser holds no work of yours").wait_for()

    write(lab, "# my own")
    wait_until_stored(lab, "# my own")
    page.goto(f"{address}/chapters/01_card/01_card.html")
    name, text = downloaded(page, page.get_by_role("link", name="download a blank copy").click)
    assert name == "01_card_blank.ipynb" and "# my own" not in text
    for each in (page, lab.page):
        each.bring_to_front()
        name, text = downloaded(each, each.get_by_role("button", name="Download my work").click)
        assert name == "01_card.ipynb" and "# my own" in text
    page.close()


def test_a_download_during_an_autosave_gives_the_file_and_saving_goes_on(lab):
    write(lab, "# before")
    lab.run_all()
    # With storage this slow, a second save always starts while the first is half done.
    slow = f"""() => {{
        const contents = {APP}.serviceManager.contents, save = contents.save.bind(contents);
        contents.save = async (...all) => {{
            const saved = await save(...all);
            await new Promise(resolve => setTimeout(resolve, 1500));
            return saved;
        }};
    }}"""
    lab.page.get_by_role("menuitem", name="File").click()
    lab.page.wait_for_timeout(600)  # Jupyter overlooks a change within half a second of its own
    lab.page.evaluate(slow)
    lab.page.evaluate(f"() => void {NOTEBOOK}.context.save()")
    name, text = downloaded(lab.page, lab.page.get_by_role("menuitem", name="Download").click)
    lab.page.evaluate(f"() => delete {APP}.serviceManager.contents.save")
    assert name == "01_card.ipynb" and "# before" in text
    write(lab, "# after")
    wait_until_stored(lab, "# after")
    assert lab.page.locator(".jp-Dialog").count() == 0


def test_a_second_tab_shows_the_current_work_and_overwrites_none(lab, address):
    second = Lab.open(work_on(lab.page.context, address, "05_shoe").page, "01_card.ipynb")
    lab.page.bring_to_front()
    at = write(lab, "print('newer')")
    wait_until_stored(lab, "newer")
    second.page.bring_to_front()
    source = f"{NOTEBOOK}.model.cells.get({at}).sharedModel.source"
    second.page.wait_for_function(f"() => {source}.includes('newer')")
    assert second.run(SPARE) == "newer"

    # Both are edited before either hears of the other: one stays, and the other is kept as a copy.
    hold = """() => new Promise(held => {
        const wait = () => new Promise(free => { window.free = free; held() });
        navigator.locks.request(`cardbook saved ${new URL("..", location)}`, wait);
    })"""
    lab.page.evaluate(hold)
    write(lab, "# from the first")
    write(second, "# from the second")
    lab.page.evaluate("() => window.free()")
    wait_until_stored(lab, "01_card (copy).ipynb", "")
    for each in (lab, second):
        each.page.evaluate(f"() => {NOTEBOOK}.context.save()")
    read = f"path => {APP}.serviceManager.contents.get(path, {{content: true}})"
    both = str([lab.page.evaluate(read, f"01_card{end}.ipynb") for end in ("", " (copy)")])
    assert "# from the first" in both and "# from the second" in both
    assert lab.page.evaluate(source) == second.page.evaluate(source)
    assert [each.page.locator(".jp-Dialog").count() for each in (lab, second)] == [0, 0]
    second.page.close()
    lab.page.bring_to_front()


def hold_saves(lab):
    """Make each save of this notebook wait halfway, until `let_a_save_go`."""
    hold = f"""() => {{
        const contents = {APP}.serviceManager.contents, get = contents.get.bind(contents);
        const notebook = {NOTEBOOK}.context.path;
        window.held = [];
        contents.get = async (path, options) => {{
            if (path == notebook && !options?.content) await new Promise(go => held.push(go));
            return get(path, options);
        }};
    }}"""
    lab.page.evaluate(hold)


def wait_for_a_save(lab):
    lab.page.wait_for_function("() => held.length")


def let_a_save_go(lab):
    lab.page.evaluate("() => held.shift()()")


def let_all_saves_go(lab):
    lab.page.evaluate(f"() => delete {APP}.serviceManager.contents.get")
    lab.page.evaluate("() => held.forEach(go => go())")


def close(lab, answer):
    lab.page.locator(".lm-DockPanel-tabBar .lm-mod-current .lm-TabBar-tabCloseIcon").click()
    lab.page.locator(".jp-Dialog button", has_text=answer).click(timeout=20_000)


def test_what_is_typed_during_a_save_is_asked_about_on_closing(lab):
    hold_saves(lab)
    write(lab, "# sent")
    wait_for_a_save(lab)
    write(lab, "# typed meanwhile")
    let_a_save_go(lab)
    wait_for_a_save(lab)
    close(lab, "Save")
    let_all_saves_go(lab)
    lab.page.locator(".jp-NotebookPanel").wait_for(state="detached")
    assert "# typed meanwhile" in str(Lab.open(lab.page, "01_card.ipynb").cells())


def test_discarding_a_change_during_its_save_is_no_error(lab):
    hold_saves(lab)
    write(lab, "# unwanted")
    wait_for_a_save(lab)
    lab.page.evaluate(f"() => void (window.saved = {NOTEBOOK}.context.save())")  # next in turn
    close(lab, "Discard")
    lab.page.locator(".jp-NotebookPanel").wait_for(state="detached")
    let_all_saves_go(lab)
    lab.page.evaluate("() => window.saved")
    assert "# unwanted" not in str(Lab.open(lab.page, "01_card.ipynb").cells())
