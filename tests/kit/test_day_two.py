"""A new kernel beside a saved notebook, and what only a live notebook can go through."""

import pytest

from support import BOOK, answer, code, edited, full_marks, notebook, run_in, write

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


def test_a_file_that_an_answer_only_writes_is_not_asked_for(reopen, run):
    reopen(notebook(**stubs(1, "Chip")))
    chip = edited("Chip", "return self.v", "open('log.txt', 'a').close()\n        return self.v")
    shown = run(chip, "check('Chip')")
    assert "all 3 steps pass" in shown and "needs the file" not in shown


def test_a_variable_that_only_holds_a_result_is_not_said_to_be_needed(reopen, run):
    chip = answer("Chip") + "\n\n    def note(self):\n        jot()"
    cell = f"seen = []\ndef jot(): seen.append(1)\n{chip}"
    reopen(notebook(Chip=cell))
    shown = run(cell, "mine = jot()", "check('Chip')")
    assert "all 3 steps pass" in shown and "uses mine" not in shown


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


def test_a_lower_cell_spoils_an_answer_no_more_than_it_does_in_the_file(reopen, run):
    chip = "ONE = 1\n" + edited("Chip", "* count", "* count * ONE")
    reopen(notebook(Chip=chip, last=["ONE = 2"]))
    shown = run("check('Chip')")
    assert "all 3 steps pass" in shown and "`ONE = 2`" in shown


def test_but_a_cells_earlier_version_is_never_counted(reopen, run):
    chip = edited("Chip", "* count", "* count * ONE")
    reopen(notebook(Chip=chip, first=["ONE = 2"]))
    assert "2 of 3" in run("ONE = 1", chip, "ONE = 2", "check('Chip')")


def test_the_lesson_further_down_replaces_nothing_that_comes_back(reopen, run):
    face = 'name = "JQK"\n' + edited("FaceCard", '"JQK"', "name", 2)
    reopen(notebook(2, FaceCard=face, **stubs(2, *BOOK.chapter(2).lesson.names[2:])))
    assert run("print(FaceCard(12, '♣'))") == "Q♣"


@pytest.mark.parametrize(
    "setting", [f'{answer("Card")}\n    Letters = "JQK"', 'Card.Names = "JQK"']
)
def test_what_the_student_made_of_an_imported_class_comes_back(reopen, run, setting):
    member = "Names" if "Names" in setting else "Letters"
    face = edited("FaceCard", '"JQK"', f"self.{member}", 2)
    reopen(notebook(2, FaceCard=f"{setting}\n{face}"))
    assert "FaceCard: all" in run("check('FaceCard')")


def test_a_sketch_of_that_class_in_a_lower_cell_does_not(reopen):
    assert "The king prints" in reopen(notebook(2, last=["class Card: pass"]))


@pytest.mark.parametrize("source", ["len(open('one.txt').read())", "int(input())", "_"])
def test_a_value_that_a_saved_file_would_lack_is_mentioned(reopen, run, kernel, source):
    write(kernel[1] / "one.txt", "1")
    reopen(notebook(**stubs(1, "Chip")))
    chip = edited("Chip", "* count", "* count * ONE")
    run("globals()['input'] = lambda: '1'", "1", f"ONE = {source}\n{chip}")
    shown = run("check('Chip')")
    assert "needs the file one.txt" in shown if "txt" in source else f"`ONE = {source}`" in shown


def test_an_answer_that_the_saved_file_has_lost_is_mentioned(reopen, run):
    reopen(made := notebook(**stubs(1, "Chip")))
    run(answer("Chip"), cellId="only")
    assert "Note" not in run("check('Chip')")
    assert "was deleted" in run("check('Chip')", deletedCells=["only"])
    reopen(made | {"cells": [*made["cells"], code(answer("Chip"), "markdown")]})
    assert "saved in a text cell" in run("check('Chip')")


def test_a_class_that_is_built_up_over_cells_is_not_defined_twice(reopen, run):
    reopen(notebook(**stubs(1, "Chip")))
    run(answer("Chip"), cellId="first")
    run("class Chip(Chip):\n    def more(self): pass", cellId="second")
    assert "twice" not in run("check('Chip')")


@pytest.mark.parametrize("start", ["1  ", "\ufeff", "\u200b"])
def test_what_came_with_a_paste_is_a_syntax_error_and_not_a_blank(reopen, run, start):
    reopen(notebook(**stubs(1, "Chip")))
    assert "Chip: cannot be checked yet" in run(start + answer("Chip"), "check('Chip')")


def test_a_table_that_holds_a_helpers_old_version_is_named(reopen, run):
    reopen(notebook(**stubs(1, "Chip")))
    table, chip = "WAYS = [one]", edited("Chip", "* count", "* count * WAYS[0]()")
    assert "Note" not in run("def one(): return 1", table, chip, "check('Chip')")
    shown = run("def one(): return 2 - 1", "check('Chip')")
    assert "`WAYS = [one]` was run before you last changed `one`" in shown
    assert "Note" not in run(table, "check('Chip')")


def test_a_pass_that_the_saved_file_would_not_earn_is_mentioned(reopen, run):
    chip = edited("Chip", "* count", "* count * ONE")
    reopen(notebook(Chip=chip, first=["ONE = 1", "ONE = 2"]))
    shown = run("ONE = 1", "check('Chip')")
    assert "all 3 steps pass" in shown and "last saved earns 2 of 3" in shown
    assert "last saved earns 2 of 3" in run("progress()")


def test_an_edit_that_was_saved_and_not_run_is_mentioned(reopen, run, kernel):
    reopen(notebook(Chip=SLIP))
    assert "Note" not in run(answer("Chip"), "check('Chip')")  # the file is only older
    write(kernel[1] / "01_card.ipynb", notebook(Chip=edited("Chip", "* count", "- count")))
    assert "edited after it was run" in " ".join(run("check('Chip')").split())
    assert "Note" not in run(answer("Chip"), "check('Chip')")


def test_an_experiment_with_the_precision_of_decimals_is_put_back(reopen, run):
    reopen(notebook(8), "08_blackjack.ipynb")
    shown = run("import decimal\ndecimal.getcontext().prec = 2", "check('Money')")
    assert "steps pass" in shown and "replaced decimal.getcontext().prec" in shown
    assert run("decimal.getcontext().prec") == "28"


def test_a_class_that_a_lower_cell_continues_is_not_called_a_double(reopen, run):
    first, sign, rest = answer("Chip").partition("    def worth(")
    lower = f"class Chip(Chip):\n{sign}{rest}"
    reopen(notebook(Chip=first, last=[lower]))
    shown = " ".join(run(first, lower, first, "check('Chip')").split())
    assert "earns 3 of 3 when the saved notebook is run from the top" in shown
    assert "twice" not in shown


def test_a_helper_that_was_saved_half_typed_is_not_said_to_be_gone(reopen, run):
    chip = edited("Chip", "* count", "* count * one()")
    reopen(notebook(Chip=chip, first=["def one(): return 2 -"]))
    assert "no cell defined" not in run("def one(): return 2 - 1", chip, "check('Chip')")


MELD = edited("is_meld", "isinstance(card, Natural)", "not isinstance(card, Wild)", 12)


def test_a_saved_answer_is_tried_beside_the_earlier_answers_that_its_steps_use(reopen, run):
    reopen(notebook(12, is_meld=MELD))
    said = run(answer("Wild", 12), "check('is_meld')")
    assert "all 5 steps pass" in said and "last saved" not in said


def test_an_answer_is_not_blamed_for_another_whose_parent_was_run_again(reopen, run):
    reopen(notebook(12, is_meld=MELD))
    said = run(*(answer(name, 12) for name in ("Joker", "Wild")), "check('is_meld')")
    assert "Joker still extends an earlier version of Wild" in said
    assert "all 5 steps pass" in run(answer("Joker", 12), "check('is_meld')")


def test_what_an_earlier_version_of_an_answer_did_to_a_library_is_put_back(reopen, run):
    reopen(notebook())
    meddling = "def card_image(rank, suit):\n    import string\n    string.digits = 'none'"
    run("import string", meddling, "card_image(1, '♠')")
    assert "replaced string.digits" in run(answer("card_image"), "check('card_image')")


def test_what_a_cell_prints_before_its_check_stands_above_the_report(reopen, run):
    reopen(notebook())
    shown = run("print('before')\ncheck('Chip')")
    assert shown.index("before") < shown.index("all 3 steps pass")


def test_advice_follows_an_edit(reopen, run):
    reopen(notebook())
    talking = edited("Chip", "return self.value * count", "print(count); return self.value * count")
    asked = [run(source, "check('Chip')") for source in (answer("Chip"), talking, answer("Chip"))]
    assert ["to think about" in shown for shown in asked] == [False, True, False]
