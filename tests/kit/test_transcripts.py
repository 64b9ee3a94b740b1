"""The lines of a failure, pasted into a cell, give what the failure says that they gave."""

import pytest

from cardbook.checking.transcripts import free_names
from cardbook.checking.values import show
from cardbook.course.book import Book
from cardbook.explaining.scenes import with_whole_scenes
from cardbook.live.watching import replay_of
from cardbook.proving.verify import judge_of
from support import BOOK, code, edited, write

TEST = "        if not 0 < amount <= self.balance:\n"
TAKES_FIRST = "        if amount > self.balance:\n            self.balance = 0\n" + TEST
MONEY = edited("Money", TEST, TAKES_FIRST, chapter=8)
BET = edited("Bet", "return 2 * self._amount", "self._amount *= 2\n        return self._amount")
BURN = "def burn(cards, count):\n    yield from list(cards)[count:]\n"


@pytest.mark.parametrize(
    ("chapter", "name", "source", "gave"),
    [(8, "Money", MONEY, "0"), (1, "Bet", BET, "50"), (5, "burn", BURN, "(3, None)")],
)
def test_an_earlier_call_that_changed_the_object_is_among_the_lines(chapter, name, source, gave):
    judge = judge_of(BOOK, BOOK.chapter(chapter), source)
    failure, names = judge.verdict(name).failures[0], dict(judge.namespace_of(name))
    exec(failure.setup, names)
    assert show(eval(failure.call, names)) == failure.gave == gave


def test_the_text_that_older_chapters_search_leaves_a_refused_call_out():
    judge = judge_of(BOOK, BOOK.chapter(8), MONEY)
    step = next(step for step in judge.verdict("Money").steps if step.failure)
    probe = judge.examinations["Money"].runs[step.id].probe
    assert probe.evidence == "money = Money()\nmoney.balance\ngave      0\nexpected  100"


STACK = """class Stack:
    def __init__(self, items):
        self._items = list(items)

    @property
    def size(self):
        return len(self._items)

    def peek(self):
        return self._items[-1]

    def pop(self):
        return self._items.pop()
"""
STEPS = """from cardbook.authoring import Exercise
stack = Exercise("Stack")
@stack.step("pops from the top")
def test_pop(probe):
    probe.start("stack = Stack([1, 2, 3])")
    probe.equal("stack.size", 3)
    probe.equal("stack.peek()", 3)
    probe.equal("stack.pop()", 3)
    probe.equal("stack.pop()", 2)
"""
KEEPS_THE_TOP = STACK.replace("self._items.pop()", "self._items[-1]")


def judge_of_a_stack(folder, source, settings="", steps=STEPS):
    home, stub = folder / "20_stack", "class Stack:\n    raise NotImplementedError"
    write(home / "20_stack.ipynb", {"cells": [code(stub), code('check("Stack")')]})
    write(home / "chapter.toml", f'reference = ["answers.py"]\n{settings}')
    write(home / "answers.py", "class Stack:\n    pass\n" if settings else STACK)
    write(home / "checks.py", steps)
    book = Book([home])
    return judge_of(book, book.chapter(20), source)


@pytest.mark.parametrize(
    ("source", "settings", "shown"),
    [
        (KEEPS_THE_TOP, "", ["stack.pop()"]),
        (KEEPS_THE_TOP, "withheld = true", ["stack.peek()", "stack.pop()"]),
        (STACK.replace("self._items[-1]", "self._items.pop()"), "", ["stack.peek()"]),
        (STACK.replace("self._items.pop()", "self._items.pop(0)"), "", []),
    ],
)
def test_an_instructors_step_shows_the_earlier_calls_that_matter(tmp_path, source, settings, shown):
    failure = judge_of_a_stack(tmp_path, source, settings).verdict("Stack").failures[0]
    assert failure.setup.split("\n") == ["stack = Stack([1, 2, 3])", *shown]
    assert failure.call == "stack.pop()"


def test_a_replay_has_the_earlier_calls_too(tmp_path):
    replay = replay_of(judge_of_a_stack(tmp_path, KEEPS_THE_TOP), "Stack", None)
    assert [scene.outcome for scene in replay.scenes] == ["", "gave 3", "gave 3 (expected 2)"]


def test_no_call_is_added_where_the_result_differs_from_run_to_run(tmp_path):
    counted = "Stack.pops += 1\n        return 3 * Stack.pops"
    source = STACK.replace("return self._items.pop()", counted) + "\n    pops = 0\n"
    failure = judge_of_a_stack(tmp_path, source).verdict("Stack").failures[0]
    comment, *lines = failure.setup.splitlines()
    assert (lines, failure.gave) == (["stack = Stack([1, 2, 3])"], "6")
    assert comment.startswith("# after the check's earlier calls")


@pytest.mark.parametrize(
    "steps",
    [
        STEPS.replace('the top"', 'the top", seconds=10'),
        STEPS.partition("    probe.equal")[0]
        + '    probe.value("stack")\n    probe.equal("stack.pop() + stack.pop()", 5)\n',
    ],
    ids=["the step is slow", "the step only read a name"],
)
def test_a_scene_is_not_run_again_in_vain(tmp_path, steps):
    source = KEEPS_THE_TOP.replace("list(items)", "list(items)\n        Stack.made += 1")
    judge = judge_of_a_stack(tmp_path, source + "\n    made = 0\n", steps=steps)
    result, stack = judge.mark("Stack"), judge.namespace_of("Stack")["Stack"]
    assert with_whole_scenes(judge.examinations["Stack"], result) == result
    assert (result.status, stack.made) == ("failed", 1)


def test_a_name_that_an_except_gives_is_not_wanted_of_the_lesson():
    assert free_names(["try:\n    f()\nexcept ValueError as e:\n    got = e.args", "got"]) == {"f"}
