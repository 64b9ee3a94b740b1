"""A cause speaks of the code that the student wrote, and not of the reference's or a mend's."""

import pytest

from benchmarks.explaining import checker_for

POP = "def best(xs):\n    secret = max(xs)\n    xs.remove(secret)\n    return secret\n"
EVENS = "def best(n):\n    yield from range(0, n, 2)\n"
COUNT = "def best(text):\n    return {word: text.count(word) for word in text}\n"


@pytest.fixture(params=[False, True], ids=["with the reference", "in a student's copy"])
def failure_of(request, tmp_path):
    def check(reference, calls, code):
        cases = [[call, ""] for call in calls]
        task = {"name": "best", "given": "", "reference": reference, "cases": cases}
        checker = checker_for(task, tmp_path, handout=request.param)
        return checker.check(checker.book.chapter(20), "best", code)[0].failures[0]

    return check


def test_neither_a_variable_of_the_references_nor_a_line_of_the_mends_is_blamed(failure_of):
    code = "def best(xs):\n    xs.sort()\n    return xs.pop()"
    said = failure_of(POP, ["best([])", "best([1, 3, 2])"], code).explanation
    assert "secret" not in said and "only reports" not in said


def test_printing_where_a_generator_is_wanted(failure_of):
    code = "def best(n):\n    for i in range(0, n, 2):\n        print(i)"
    failure = failure_of(EVENS, ["best(0)", "best(5)"], code)
    assert failure.cause == "prints-for-yield" and "`return`" not in failure.explanation


def test_a_default_that_is_filled_by_key_is_shared(failure_of):
    code = """def best(text, counts={}):
    for word in text:
        counts[word] = counts.get(word, 0) + 1
    return counts"""
    assert failure_of(COUNT, ["best('aba')", "best('cc')"], code).cause == "shared-default"


@pytest.mark.parametrize(
    ("task", "number", "line", "untrue"),
    [
        ("league_table", 7, "self.points = {}", "parentheses"),
        ("polynomial", 4, "self.coefficients = list(coefficients)", "counts as true"),
        ("polynomial", 25, "number += self.row[i] * x * i", "`coefficient`"),
        ("polynomial", 29, 'raise ValueError("need at least one number")', "gives None"),
        ("keypad_safe", 16, "if not code.isdigit or len(code) != 4:", "wrong order"),
        ("keypad_safe", 29, "self.counter =- 1", "one of its methods"),
        ("league_table", 25, None, "stores"),
        ("league_table", 27, None, "wrong comparison"),
        ("thermostat", 17, "self.target = self.target + step", "has to be refused"),
        ("thermostat", 22, "if not isinstance(newtemp, (int, float)):", "wrong name"),
        ("league_table", 1, "l.sort(key=lambda p: (p[1], p[0]), reverse=True)", "likely"),
        ("league_table", 11, "return self.appeared.count(name)", "likely"),
        ("page_range", 7, "return self.pageSet[idx]", "no items"),
        ("phone_book", 18, "self.pages[name] = list(number)", "is missing"),
        ("washing_machine", 10, "if self.isOpen or self.load == 0:", "holds the wrong value"),
        ("washing_machine", 27, "return", "is returned"),
        ("washing_machine", 22, "washes = self.washes + 1", "first value"),
        ("keypad_safe", 28, "self.shots = 0", "likely"),
    ],
)
def test_a_model_written_program_is_told_nothing_untrue(task_called, task, number, line, untrue):
    task, check = task_called(task)
    result = check(task["wrong"][number])
    assert untrue not in result.failures[0].explanation
    assert line is None or line in result.lines


@pytest.mark.parametrize(
    ("task", "number", "said"),
    [
        ("washing_machine", 5, "`drum` belongs to the class"),
        ("washing_machine", 9, "A likely cause: `self.load + kg`"),
        ("page_range", 14, "A likely cause: "),
    ],
)
def test_a_students_copy_states_no_more_than_it_has_shown(task_called, task, number, said):
    task, check = task_called(task, handout=True)
    assert said in check(task["wrong"][number]).failures[0].explanation
