"""The notebooks in JupyterLite, served from a sub-path with no other server in reach."""

import pytest

from cardbook.course import editions
from lab import Lab
from support import BOOK, answer, checked, edited, full_marks, graded


def test_chapter_one_from_its_page_to_a_grade(open_page, address, tmp_path):
    page = open_page(f"{address}/chapters/01_card/01_card.html")
    with page.context.expect_page() as opened:
        page.get_by_role("link", name="Work on this in your browser").click()
    lab = Lab(opened.value)
    lab.run("from cardbook")
    assert lab.page.get_by_role("img", name="2 of clubs, 7 of hearts").is_visible()
    assert "still the stub" in (lab.run("class Chip"), lab.run('check("Chip")'))[1]

    lab.replace("class Chip", edited("Chip", "return self.value", "self.value"))
    assert "ends without a `return`" in lab.run('check("Chip")')
    assert "Hint 1 of 2" in lab.replace("tray =", 'hint("Chip")')
    loop = "while True:\n            try: count += 1\n            except: pass"
    lab.replace("class Chip", edited("Chip", "return self.value * count", loop))
    assert "did not finish" in lab.run('check("Chip")')
    lab.replace("class Chip", answer("Chip"))
    assert "all 3 steps pass" in lab.run('check("Chip")')
    assert f"3 of {full_marks(1)} points" in lab.run("progress()")

    lab.page.wait_for_function("() => !window.jupyterapp.shell.currentWidget.model.dirty")
    lab.page.reload()
    lab = Lab(lab.page)
    assert answer("Chip") in [cell["source"] for cell in lab.cells()]

    with lab.page.expect_download() as download:
        lab.page.get_by_role("menuitem", name="File").click()
        lab.page.get_by_role("menuitem", name="Download").click()
    download.value.save_as(saved := tmp_path / "class" / "student.ipynb")
    student = graded(saved.parent, tmp_path / "out")["student"]
    assert (student["points"], student["notes"]) == (3, [])
    assert checked(saved)["Chip"]["status"] == "passed"


@pytest.mark.parametrize("chapter", BOOK.chapters, ids=lambda chapter: chapter.name)
def test_a_solved_notebook_runs(open_page, address, chapter):
    lab = Lab(open_page(f"{address}/lite/lab/index.html?path={chapter.lesson.path.name}"))
    pairs = zip(editions.blank(chapter).cells, editions.solved(chapter).cells, strict=True)
    lab.fill_in(
        {n: new.source for n, (old, new) in enumerate(pairs, 1) if old.source != new.source}
    )
    lab.run_all()
    cells = lab.cells()
    errors = [o for cell in cells for o in cell.get("outputs", []) if o["output_type"] == "error"]
    assert errors == []
    marks = full_marks(chapter.number)
    assert f"{marks} of {marks} points" in lab.output(len(cells) - 1)
