"""Workbooks: what they remember, and how corrections reach work that has been begun."""

import json
import re
import shutil
import zipfile

import nbformat
import pytest

from cardbook.base.errors import CardbookError
from cardbook.course import editions
from cardbook.course.chapters import Chapter
from cardbook.handouts import packing
from cardbook.handouts.notebooks import text_in
from support import BOOK, ROOT, code, write

MINE = "def pairs(ranks):\n    return sum(n * (n - 1) for n in Counter(ranks).values()) // 2"
WRITTEN = "**Your answer (why):**\n\nCounting is quicker than comparing."
FOR_ANSWERS = ("# Your code below needs", "# The corrected lesson has")


@pytest.fixture(autouse=True)
def quick(monkeypatch, small_wheel):
    monkeypatch.setattr(packing, "prove", lambda copies: None)


def read(path):
    return json.loads(path.read_text(encoding="utf-8"))


def texts(path):
    nbformat.validate(read(path))
    return [text for text in map(text_in, read(path)["cells"]) if "_find_cardbook" not in text]


def edit(path, start, *new, keep=False):
    """Put cells in the place of the one that starts so, or with `keep`, after it."""
    notebook = read(path)
    cells = notebook["cells"]
    at = next(at for at, cell in enumerate(cells) if text_in(cell).startswith(start))
    made = [
        nbformat.v4.new_markdown_cell(t) if t[0] == "*" else nbformat.v4.new_code_cell(t)
        for t in new
    ]
    cells[at + keep : at + 1] = made
    write(path, notebook)


def strip(path):
    notebook = read(path)
    cells = [
        {k: v for k, v in c.items() if k != "id"} | {"metadata": {}} for c in notebook["cells"]
    ]
    write(path, notebook | {"metadata": {}, "cells": cells, "nbformat_minor": 0})


def snapshot(folder):
    files = (path for path in folder.rglob("*") if "__pycache__" not in path.parts)
    return {path: path.read_bytes() for path in files if path.is_file()}


@pytest.fixture
def begun(course, unzip, tmp_path):
    path = unzip(course.hand_out()[0], tmp_path / "mine") / "21_pairs.ipynb"
    edit(path, "def pairs", MINE, "pairs([1, 1])")
    edit(path, "**Your answer", WRITTEN, "*And it reads well.*")
    return path


@pytest.fixture
def corrected(new_course):
    return new_course("corrected")


@pytest.fixture
def update(begun, corrected, run, unzip, tmp_path):
    def update():
        corrected.save()
        before = begun.read_bytes()
        unzip(corrected.hand_out()[0], tmp_path / "mine")
        assert begun.read_bytes() == before
        said = run("update", tmp_path / "mine")
        after = snapshot(tmp_path / "mine")
        assert "0 notebooks updated" in run("update", tmp_path / "mine")
        assert snapshot(tmp_path / "mine") == after
        assert before in after.values()
        return said

    return update


def with_my_work(cells):
    mine = {"def pairs": [MINE, "pairs([1, 1])"], "**Your an": [WRITTEN, "*And it reads well.*"]}
    return [text for cell in cells for text in mine.get(cell[:9], [cell])]


@pytest.mark.parametrize("stripped", [False, True])
def test_work_is_carried_into_a_corrected_lesson(begun, corrected, update, stripped):
    if stripped:
        strip(begun)
    cells = corrected.cells
    cells[4] = cells[4].replace("two cards", "two different cards")
    cells[5] = cells[5].replace("ranks", "hand")
    cells[8] = cells[8].replace("ranks", "hand")
    cells[10] = "### Choose and defend: why count at all?"
    cells[3:4] = []
    cells[6:6] = ["## Scoring"]
    corrected.replace("checks.py", "[9, 9, 9, 4, 4]", "[9, 9, 9]")
    said = update()
    assert texts(begun) == with_my_work(cells)
    assert "9, 9, 9]" in (begun.parent / "21_pairs" / "checks.py").read_text(encoding="utf-8")
    for line in ("3 cells corrected", "1 cell added under “Scoring”", "1 cell removed", "stub of"):
        assert line in said
    assert "your pairs; 1 written answer; 2 cells of your own" in said
    assert "Its checks have changed" in said


def test_corrected_checks_alone_leave_the_notebook_untouched(begun, corrected, update):
    before = begun.read_bytes()
    corrected.replace("checks.py", "[5, 5, 6]", "[5, 5]")
    assert "Its checks have changed" in update()
    assert begun.read_bytes() == before
    assert "pairs([5, 5])" in Chapter(begun.parent / "21_pairs").recorded


def test_an_answer_moves_with_its_exercise(begun, corrected, update):
    cells = corrected.cells
    cells[4:12] = cells[7:12] + cells[4:7]
    update()
    assert texts(begun) == with_my_work(cells)


def test_the_students_edits_and_deletions_stand(begun, corrected, update):
    edit(begun, 'Counter("banana")', 'Counter("bandana")')
    edit(begun, "## The end")
    edit(begun, 'check("score")', 'check("pairs")', keep=True)
    expected = texts(begun)
    expected[0] = corrected.cells[0] = "# 21. Pairs\n\nA hand is a list of ranks, from 1 to 13."
    update()
    assert texts(begun) == expected


def test_a_cell_that_both_have_changed_is_there_twice(begun, corrected, update):
    edit(begun, 'Counter("banana")', 'Counter("bandana")')
    corrected.cells[3] = 'Counter("banana").total()'
    assert "with the version that you had" in update()
    assert texts(begun)[3:5] == ['Counter("banana").total()', 'Counter("bandana")']


def test_what_an_answer_needs_of_the_old_lesson_is_kept(begun, corrected, update):
    corrected.cells[1] = corrected.cells[1].replace("from collections import Counter\n\n", "")
    corrected.cells[2:4] = []
    corrected.cells[3] = f"JACK = 11\n\n{corrected.cells[3]}"
    corrected.replace("answers.py", "Counter(ranks).values()", "map(ranks.count, set(ranks))")
    update()
    above = "\n".join(texts(begun)[: texts(begun).index(MINE)])
    assert "from collections import Counter" in above and "JACK = 11" in above


def test_a_renamed_notebook_far_from_any_record_loses_nothing(begun, corrected, run, tmp_path):
    strip(begun)
    path = write(tmp_path / "elsewhere" / "homework.ipynb", begun.read_bytes())
    before = texts(path)
    assert "folder 21_pairs is not beside it" in run("update", path.parent, status=2)
    corrected.cells[2:3] = ["## Counting\n\n`Counter` counts things, and says how many of each."]
    corrected.cells.append("## One more thing")
    corrected.save()
    run("update", path.parent, "--from", corrected.hand_out()[0])
    assert {*before, *with_my_work(corrected.cells)} == set(texts(path))
    assert "0 notebooks updated" in run("update", path.parent)


def test_an_older_handout_undoes_nothing(begun, course, corrected, run):
    corrected.cells.append("## One more thing")
    corrected.save()
    run("update", begun.parent, "--from", corrected.hand_out()[0])
    assert "0 notebooks updated" in run("update", begun.parent, "--from", course.root / "week.zip")
    assert texts(begun)[-1] == "## One more thing"


def test_notebooks_of_the_first_release_are_brought_up_to_date(run, tmp_path):
    with zipfile.ZipFile(ROOT / "tests" / "released" / "format_1.zip") as archive:
        for name in archive.namelist():
            if re.match(r"solved/0[1-8]", name):
                archive.extract(name, tmp_path)
    before = {path: texts(path) for path in tmp_path.rglob("*.ipynb")}
    assert "8 notebooks updated" in run("update", tmp_path)
    for path, old in before.items():
        chapter = BOOK.chapter(path.stem)
        expected = [cell.source for cell in chapter.lesson.cells]
        for name, stub in chapter.lesson.stubs.items():
            answer = next(t for t in old if re.search(rf"^(class|def) {name}\b", t, re.M))
            expected[expected.index(stub.cell.source)] = answer
        assert [text for text in texts(path) if not text.startswith(FOR_ANSWERS)] == expected
        assert read(path)["metadata"]["cardbook"] == editions.stamp(chapter)


def test_a_damaged_or_later_notebook_is_left_alone(run, tmp_path):
    run("start", tmp_path, "--no-open", "--chapters", "1-2")
    write(tmp_path / "01_card.ipynb", '{"cells": [')
    later = read(tmp_path / "02_face_and_ace.ipynb")
    later["metadata"]["cardbook"]["version"] = "99.0"
    write(tmp_path / "02_face_and_ace.ipynb", later)
    write(tmp_path / "notes.ipynb", {"cells": [code("1 + 1")]})
    before = snapshot(tmp_path)
    said = run("update", tmp_path, status=2)
    assert "cut short" in said and "from cardbook 99.0" in said and "notes" not in said
    assert snapshot(tmp_path) == before


def notebooks(folder):
    return sorted(path.name[:2] for path in folder.rglob("*.ipynb"))


def test_a_workbook_remembers_its_chapters(course, run, tmp_path):
    folder = tmp_path / "workbook"
    run("start", folder, "--no-open", "--chapters", "1-2")
    (folder / "01_card.ipynb").unlink()
    assert "1 notebooks added, 1 already there" in run("start", folder, "--no-open")
    run("start", folder, "--no-open", "--chapters", "4")
    course.hand_out()[0].rename(folder / "week.zip")
    run("start", folder, "--no-open")
    assert notebooks(folder) == ["01", "02", "04", "21"]
    assert Chapter(folder / "21_pairs").withheld


def test_an_unzipped_handout_is_a_workbook_of_its_own_chapters(begun, corrected, run):
    for folder in (begun.parent, begun.parent.parent):
        assert "0 notebooks added, 1 already there" in run("start", folder, "--no-open")
    corrected.replace("checks.py", "[5, 5, 6]", "[5, 5]")
    corrected.hand_out()[0].rename(begun.parent / "again.zip")
    assert "`cardbook update` brings that in" in run("start", begun.parent, "--no-open")


def test_a_workbook_with_no_record_gets_the_whole_book_as_before(run, tmp_path):
    write(tmp_path / "01_card.ipynb", "my work")
    run("start", tmp_path, "--no-open")
    assert len(notebooks(tmp_path)) == len(BOOK.chapters)


def test_a_zip_writes_nothing_outside_the_workbook(course, run, tmp_path):
    out = course.hand_out()[0]
    with zipfile.ZipFile(out, "a") as archive:
        top = archive.namelist()[0].partition("/")[0]
        archive.writestr(f"{top}/21_pairs/../../escaped.txt", "")
    write(tmp_path / "mine" / "week.zip", out.read_bytes())
    write(tmp_path / "mine" / "cut.zip", out.read_bytes()[:500])
    assert "cut.zip is not a whole zip" in run("start", tmp_path / "mine", "--no-open")
    assert not list(tmp_path.rglob("escaped.txt"))
    with pytest.raises(CardbookError, match="not a handout"):
        run("update", tmp_path / "mine", "--from", course.settings)


def test_the_release_is_shown(run):
    assert run("--version") == f"cardbook {editions.release()}\n"


def test_a_chapter_from_extra_is_corrected_by_extra(course, corrected, run, tmp_path):
    path = tmp_path / "mine" / "21_pairs.ipynb"
    shutil.copytree(course.folder, path.with_suffix(""))  # as the first release laid it out
    shutil.copy(course.folder / path.name, path)
    edit(path, "def pairs", "def pairs(ranks:")
    corrected.cells[4:6] = ["`pairs(hand)` counts pairs.", "def pairs(hand):\n    raise ValueError"]
    corrected.save()
    run("update", path.parent, "--extra", corrected.folder)
    assert texts(path) == [*corrected.cells[:5], "def pairs(ranks:", *corrected.cells[6:]]
    assert Chapter(path.with_suffix("")).withheld


def test_a_handout_from_another_cardbook_asks_for_its_wheel(run, unzip, tmp_path, monkeypatch):
    run("handout", "--chapters", "1", "--out", tmp_path / "week.zip")
    assert "0 notebooks updated" in run("update", unzip(tmp_path / "week.zip", tmp_path / "same"))
    monkeypatch.setattr(packing, "digest_of", lambda chapter: "corrected")
    run("handout", "--chapters", "1", "--out", tmp_path / "week.zip")
    folder = unzip(tmp_path / "week.zip", tmp_path / "other")
    assert "install the wheel" in run("start", folder, "--no-open")
    assert "install the wheel" in run("update", folder, status=2)


def test_an_answer_that_is_an_assignment_keeps_its_place(begun, corrected, update):
    mine = "pairs = lambda ranks: sum(n * (n - 1) for n in Counter(ranks).values()) // 2"
    edit(begun, "def pairs", mine)
    corrected.cells[5] = corrected.cells[5].replace("ranks", "hand")
    assert "The stub of pairs has changed" in update()
    assert [text for text in texts(begun) if text.startswith(("def pairs", "pairs ="))] == [mine]
