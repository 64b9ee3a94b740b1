"""The notebooks in JupyterLite, served from a sub-path with no other server in reach."""

import json
from contextlib import closing

import pytest

from cardbook.course import editions
from lab import Lab
from support import BOOK, answer, edited, full_marks, graded

NEWER = 'f"{" " if self.rank < 10 else ""}"'


def solve(lab, chapter, **answers):
    """Put the answers in place. The browser's copy has one more cell, at the top."""
    cells = zip(editions.blank(chapter).cells, editions.solved(chapter, answers).cells, strict=True)
    lab.fill_in(
        {n: new.source for n, (old, new) in enumerate(cells, 1) if old.source != new.source}
    )


def test_chapter_one_over_two_days_from_its_page_to_a_grade(open_page, address, tmp_path):
    page = open_page(f"{address}/chapters/01_card/01_card.html")
    with page.context.expect_page() as opened:
        page.get_by_role("link", name="Work on this in your browser").click()
    lab = Lab(opened.value)
    lab.run("from cardbook")
    assert lab.page.get_by_role("img", name="2 of clubs, 7 of hearts").is_visible()
    assert "still the stub" in (lab.run("class Chip"), lab.run('check("Chip")'))[1]

    lab.replace("class Chip", edited("Chip", "self.value * count", "self.value + count"))
    assert "return self.value + count" in lab.run('check("Chip")')
    assert "Hint 1 of" in lab.replace("tray =", 'hint("Chip")')
    watched = lab.replace('hint("Chip")', 'from cardbook import watch\nwatch("Chip")')
    assert "line by line" in watched and "return self.value + count" in watched
    assert lab.page.locator(".jp-Cell.jp-mod-active .jp-OutputArea img").count()
    lab.replace("from cardbook import watch", "tray = []")
    loop = "while True:\n            try: count += 1\n            except: pass"
    lab.replace("class Chip", edited("Chip", "return self.value * count", loop))
    assert "did not finish" in lab.run('check("Chip")')

    card = f"{answer('Card')}\n\n    def padding(self):\n        return {NEWER}"
    solve(lab, BOOK.chapter(1), Card=card)
    lab.run_all()
    assert "may have 3.11" in lab.output(lab.go_to('check("Card")'))
    lab.page.wait_for_function("() => !window.jupyterapp.shell.currentWidget.model.dirty")
    lab.page.evaluate("window.jupyterapp.serviceManager.contents.copy('01_card.ipynb', '')")

    lab.page.reload()
    lab = Lab(lab.page)
    assert "Your saved work is back: Chip, Bet," in lab.run("from cardbook")
    assert f"{full_marks(1)} of {full_marks(1)} points" in lab.run("progress()")
    assert "steps pass" in lab.run('check("DataCard")')

    with lab.page.expect_download() as download:
        lab.page.get_by_role("button", name="Download my work").click()
    download.value.save_as(saved := tmp_path / "class" / "student.ipynb")
    assert json.dumps(NEWER)[1:-1] in saved.read_text(encoding="utf-8")
    assert graded(saved.parent, tmp_path / "out")["student"]["points"] == full_marks(1)


@pytest.fixture(scope="module")
def tab(chromium_profile, address):
    """One JupyterLite for all chapters, each of which gets a new kernel."""
    page = chromium_profile.new_page()
    page.goto(f"{address}/lite/lab/index.html")
    page.wait_for_function("() => window.jupyterapp")
    page.evaluate("() => window.jupyterapp.restored.then(() => 0)")
    return page


@pytest.mark.parametrize("chapter", BOOK.chapters[1:], ids=lambda chapter: chapter.name)
def test_a_solved_notebook_runs(tab, chapter):
    with closing(Lab.open(tab, f"{chapter.name}.ipynb")) as lab:
        solve(lab, chapter)
        lab.run_all()
        cells = lab.cells()
        outputs = [output for cell in cells for output in cell.get("outputs", [])]
        assert [output for output in outputs if output["output_type"] == "error"] == []
        assert "the rest is left out" not in str(outputs)
        marks = full_marks(chapter.number)
        assert f"{marks} of {marks} points" in lab.output(len(cells) - 1)


def test_a_kernel_starts_from_bytecode_and_still_has_the_source(tab):
    with closing(Lab.open(tab, "01_card.ipynb")) as lab:
        code = (
            "import inspect, os, IPython, cardbook.notebook as kit\n"
            "is_compiled = [os.path.exists(each.__spec__.cached) for each in (IPython, kit)]\n"
            "print(is_compiled, inspect.__file__[-4:], inspect.getsource(inspect.ismodule)[:12])"
        )
        assert lab.replace("from cardbook", code) == "[True, True] .pyc def ismodule"
