"""check, hint, solution and progress, in a real kernel."""

import pytest

from support import BOOK, answer, edited, run_in, write


@pytest.fixture
def run(kernel):
    def run(*cells):
        return run_in(kernel[0], *cells)

    run("%reset -f\nget_ipython().history_manager.reset()")
    run("from cardbook import *\nbegin('01_card')")
    return run


def setting(chapter):
    cells = BOOK.chapter(chapter).lesson.statements.values()
    return [statement.source for cell in cells for statement in cell if statement.is_import]


def test_an_untouched_stub_is_not_attempted_and_stops_the_run(run):
    shown = run(BOOK.chapter(1).lesson.stubs["Card"].source, "check('Card'); print('after')")
    assert "Card: not attempted yet Card is still the stub" in shown
    assert "after" not in shown


def test_a_cell_that_was_not_run_is_named(run):
    assert "run that cell" in run("check('Card')")


def test_a_failure_has_the_call_the_values_and_the_cause_but_no_traceback(run):
    shown = run(edited("Card", " + knight", ""), "check('Card')")
    assert "Card(12, '♣').image gave '🃜' expected '🃝' Look at this line of Card.image" in shown
    assert shown.endswith(
        'Card is not passing yet. hint("Card") has more, and watch("Card") replays it.'
    )
    assert "Traceback" not in shown and ".py" not in shown


def test_an_error_shows_the_students_line(run):
    shown = run(edited("Chip", "self.value * count", "value * count"), "check('Chip')")
    assert "of Chip.worth: return value * count" in shown


def test_one_cause_is_reported_once(run):
    shown = run(edited("Card", "rank: int, suit: str", "suit, rank"), "check('Card')")
    assert shown.count("✗") == 1
    assert "order (suit, rank)" in shown


def test_a_changed_answer_is_never_judged_on_the_old_one(run):
    assert "all 3 steps pass" in run(answer("Chip"), "check('Chip')")
    assert "2 of 3" in run(edited("Chip", "* count", "+ count"), "check('Chip')")
    assert "After an edit, run its cell" in run("check('Chip')")
    assert "all 3 steps pass" in run(answer("Chip"), "check('Chip')")
    for broken in (edited("Chip", "-> int:", "-> int"), "1 / 0\n" + answer("Chip")):
        assert "still the old version" in run(broken, "check('Chip')")
    assert "all 3 steps pass" in run(answer("Chip") + "\ncheck('Chip')")


def test_a_cell_that_only_quotes_an_answer_does_not_outdate_it(run):
    assert "all 3 steps pass" in run(
        answer("Chip"), "text = '''\nclass Chip: pass'''", "check('Chip')"
    )


def test_an_endless_loop_is_a_failed_step(run):
    shown = run(edited("Chip", "return self.value * count", "while True: pass"), "check('Chip')")
    assert "2 of 3" in shown and "did not finish" in shown


def test_a_parent_that_was_run_again_is_named(run):
    run("begin('02_face_and_ace')", answer("Card"), answer("FaceCard", 2), answer("Card"))
    assert "Run the FaceCard cell again" in run("check('FaceCard')")


def test_marks_follow_through_as_they_do_in_a_file(run):
    run("begin('02_face_and_ace')", edited("Card", "self._suit = suit", "self._suit = '♣'"))
    shown = run(answer("FaceCard", 2), "check('FaceCard')")
    assert "FaceCard: all" in shown and "reference Card in place of yours" in shown


def test_they_follow_through_an_answer_that_python_could_not_read(run):
    run("begin('12_canasta')", *setting(12), edited("Wild", "class Wild", "class Wild(", 12))
    shown = run(answer("Joker", 12), "check('Joker')")
    assert "Joker: all" in shown and "reference Wild in place of yours" in shown


@pytest.mark.parametrize("call", ["check", "hint", "watch"])
def test_an_answer_that_calls_exit_does_not_shut_the_kernel_down(run, call):
    run("get_ipython().init_user_ns()", edited("Chip", "return self.value * count", "exit()"))
    run(f"{call}('Chip')")
    assert run("get_ipython().exit_now, 'Autocall' in repr(exit)") == "(False, True)"


def test_hints_come_one_at_a_time_for_the_failing_step(run):
    run(edited("Bet", "def __str__", "def show"))
    first, second = run("hint('Bet')"), run("hint('Bet')")
    assert "Hint 1 of 3: `str` and `print` call" in first and "Hint 2" not in first
    assert "Hint 2 of 3" in second and 'solution("Bet")' in run("hint('Bet')")
    assert "needs no hint" in run(answer("Bet"), "hint('Bet')")


def test_solution_progress_and_side_by_side(run):
    assert "def worth" in run("solution('Chip')")
    shown = run(answer("Chip") + "  # mine", "progress()")
    assert "✓ Chip 3 of 3" in shown and "Next: Bet" in shown
    assert "# mine" in run("side_by_side('Chip', 'Bet')")


def test_a_bad_call_is_one_line(run):
    assert run("check('card')") == 'No exercise here is called "card". Did you mean "Card"?'
    assert 'in quotes, like "Chip"' in run(answer("Chip"), "check(Chip)")


def test_a_students_own_random_py_is_named(run, kernel):
    path = write(kernel[1] / "random.py", "")
    try:
        assert "random.py is in the way" in run(answer("Chip"), "check('Chip')")
    finally:
        path.unlink()


def test_a_failing_answer_is_left_holding_what_it_did(run):
    shared = edited("Chip", "self.value = value", "Chip.value = value\n        self.all += [color]")
    run(f"{shared}\n    all = []", "mine = Chip('red', 5)")
    first = run("check('Chip')")
    run("hint('Chip')", "watch('Chip')")
    assert "gave" in first and run("check('Chip')").startswith(first.partition("Look at")[0])
    assert run("print(mine.value, Chip.all)") == "5 ['red']"


def test_so_is_one_whose_check_is_interrupted(run):
    chip = """class Chip:
    made = []

    def __init__(self, *arguments):
        self.made.append(self)
        raise KeyboardInterrupt
"""
    assert "KeyboardInterrupt" in run(chip, "check('Chip')")
    assert run("len(Chip.made)") == "0"
