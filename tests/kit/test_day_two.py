"""A new kernel beside a saved notebook, and what only a live notebook can go through."""

import pytest

from support import BOOK, answer, edited, full_marks, notebook, run_in, write

FULL = full_marks(1)
SLIP = edited("Chip", "* count", "+ count")


@pytest.fixture
def run(kernel):
    return lambda *cells, **options: run_in(kernel[0], *cells, **options)


@pytest.fixture
def reopen(kernel, run):
    """Save a notebook, forget all that was run, and run its first cell."""

    def reopen(made, name="01_card.ipynb"):
        for old in kernel[1].glob("*.ipynb"):
            old.unlink()
        write(kernel[1] / name, made)
        run(
            "import cardbook.notebook as n; n._session = type(n._session)()\n"
            "%reset -f\nget_ipython().history_manager.reset()"
        )
        return run(next(c["source"] for c in made["cells"] if "begin(" in c["source"]))

    return reopen


def stubs(chapter, *names):
    return {name: BOOK.chapter(chapter).lesson.stubs[name].source for name in names}


def test_the_first_cell_brings_back_the_work(reopen, run):
    assert "Your saved work is back: Chip, Bet" in reopen(notebook(), "Copy of mine.ipynb")
    assert f"{FULL} of {FULL} points" in run("progress()")
    assert "Card: all 12 steps pass" in run("check('Card')")


def test_it_carries_on_with_what_the_earlier_cells_import_and_define(reopen, run):
    reopen(notebook(**stubs(1, "DataCard"), last=["open('ran', 'w').close()"]))
    assert "Next: DataCard" in run("progress()")
    assert "Domino" in run("Domino")
    assert "DataCard: all" in run(answer("DataCard"), "check('DataCard')")
    assert run("__import__('os').path.exists('ran')") == "False"


def test_a_blank_notebook_has_nothing_to_bring_back(reopen, run):
    assert "saved work" not in reopen(notebook(**stubs(1, *BOOK.chapter(1).lesson.names)))
    assert "NameError" in run("Domino")


def test_a_slip_near_the_top_hides_no_later_work(reopen, run):
    reopen(notebook(Chip=SLIP))
    assert "as it was last saved" in run("check('Chip')")
    assert f"{FULL - 1} of {FULL} points" in run(SLIP, "check('Chip')", "progress()")
    assert f"{FULL} of {FULL} points" in run(answer("Chip"), "progress()")


def test_running_the_first_cell_again_keeps_newer_work(reopen, run):
    reopen(notebook(Chip=SLIP))
    assert "all 3 steps" in run(answer("Chip"), "begin('01_card')", "check('Chip')")


def test_what_came_back_follows_a_parent_that_is_run_again(reopen, run):
    reopen(notebook(2, first=[], FaceCard=f"{answer('Card')}\n{answer('FaceCard', 2)}"))
    assert "AceCard: all" in run(answer("Card"), "check('AceCard')")


@pytest.mark.parametrize(
    "broken",
    [edited("Chip", "-> int:", "-> int"), edited("Chip", "class Chip:", "class Chip(Nothing):")],
)
def test_an_answer_whose_cell_raises_is_never_not_attempted(reopen, run, broken):
    reopen(notebook(Chip=broken))
    assert "Chip: cannot be checked yet" in run("check('Chip')")
    reopen(notebook(**stubs(1, "Chip")))
    assert "Chip: cannot be checked yet" in run(broken, "check('Chip')")


def test_a_cell_that_raises_above_its_answer_is_named(reopen, run):
    reopen(notebook(**stubs(1, "Chip")))
    assert "ZeroDivisionError" in run(f"1 / 0\n{answer('Chip')}", "check('Chip')")


def test_among_two_copies_it_says_what_to_run_unless_it_is_told_which(reopen, run, kernel):
    reopen(notebook(**stubs(1, *BOOK.chapter(1).lesson.names)))
    write(kernel[1] / "mine.ipynb", notebook())
    assert "still in the notebook: run each answer's cell" in run("progress()")
    assert f"{FULL} of {FULL}" in run("__session__ = '/elsewhere/mine.ipynb'", "progress()")


def test_an_old_attempt_in_a_lower_cell_is_pointed_out(reopen, run):
    reopen(notebook(last=[SLIP]))
    shown = run(answer("Chip"), "check('Chip')")
    assert "all 3 steps pass" in shown and "defined twice" in shown and "lower one counts" in shown


def test_it_is_pointed_out_before_the_notebook_is_saved(reopen, run):
    reopen(notebook(**stubs(1, "Chip")))
    run(SLIP, cellId="lower")
    run(answer("Chip"), cellId="upper")
    assert "defined twice" in run("check('Chip')")
    assert "defined twice" not in run("check('Chip')", deletedCells=["lower"])


def test_a_replaced_library_function_is_put_back(reopen, run):
    reopen(notebook())
    shown = run("import random\nrandom.seed = 42", "check('Chip')")
    assert "all 3 steps pass" in shown and "replaced random.seed" in shown


def test_a_helper_from_a_deleted_cell_and_a_file_are_mentioned(reopen, run, kernel):
    chip = edited("Chip", "* count", "* count * ONE")
    reopen(notebook(Chip=chip))
    assert "uses ONE, which no cell defined" in run("ONE = 1", "check('Chip')")
    write(kernel[1] / "mychip.py", answer("Chip"))
    assert "needs the file mychip.py" in run("%run mychip.py", "check('Chip')")


def test_a_slow_cell_leaves_no_half_result(reopen, run):
    slow = "seen = []\nwhile True: seen.append(0); seen.pop()\nsize = len(seen)"
    assert "run the cells above it" in reopen(notebook(last=[slow, "def report(): return size"]))
    assert "NameError" in run("seen") and "NameError" in run("size")


def test_a_file_that_is_run_is_read_again_at_each_check(reopen, run, kernel):
    reopen(notebook(**stubs(1, "Chip")))
    for count in ("count", "(count + 0)"):
        write(kernel[1] / "mychip.py", edited("Chip", "* count", f"* {count}"))
        assert f"* {count}" in run(
            "%run mychip.py", "print(__import__('cardbook').source_of('Chip'))"
        )
