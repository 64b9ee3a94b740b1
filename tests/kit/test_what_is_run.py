"""Checking a file runs the student's own cells, and no more of the lesson than they need."""

import zipfile

import pytest

from cardbook.running.guard import Guard
from cardbook.running.loading import load, runs_only_answers
from cardbook.running.script import Script
from cardbook.source.cells import Cell, parse_cells
from cardbook.source.parsing import parse_cell
from cardbook.source.statements import needed_by
from support import BOOK, ROOT


@pytest.mark.parametrize(
    ("lines", "users", "needed"),
    [
        (["a = 1", "print(a)", "a = 2"], [1], [0]),
        (["a = 1", "print(a)", "a = 2", "print(a + 1)"], [1, 3], [0, 2]),
        (["def f(): return b", "b = 1", "f()", "b = 2"], [2], [0, 1]),
        (["def f(): return b", "b = 1", "c = 2"], [0], [1]),
    ],
)
def test_a_statement_needs_what_is_above_it_and_a_definition_what_is_anywhere(lines, users, needed):
    statements = parse_cell(Cell("cell 1", "\n".join(lines)))[0]
    found = needed_by({statements[row] for row in users}, statements)
    assert found == {statements[row] for row in needed}


def test_an_experiment_does_not_set_off_a_long_loop_below_it_that_shares_a_name():
    chapter = BOOK.chapter(11)
    cells = [Cell("cell 1", "hand = 3\ntwice = hand * 2"), *chapter.lesson.code]
    loaded = load(Script(cells, BOOK.owners(chapter), [chapter]), Guard())
    assert any("for hand, starter, count in shows" in cell.source for cell in cells)
    assert (loaded.namespace["twice"], loaded.notes) == (6, [])
    assert "shows" not in loaded.namespace


@pytest.mark.parametrize("number", range(1, 14))
def test_cells_of_the_first_release_are_not_taken_for_the_students_experiments(number):
    chapter = BOOK.chapter(number)
    with zipfile.ZipFile(ROOT / "tests" / "released" / "format_1.zip") as archive:
        cells = parse_cells(archive.read(f"solved/{chapter.name}.ipynb"), "solved.ipynb")
    script = Script(cells, BOOK.owners(chapter), [chapter])
    assert (runs_only_answers(script), load(script, Guard()).notes) == (True, [])
