"""However an instructor's answer keeps its state, the same code passes at every check."""

import pytest

from benchmarks.explaining import chapter_for, checker_for
from cardbook.checking.judge import Judge
from cardbook.course.book import Book
from cardbook.proving.verify import judge_of, verify
from cardbook.running.guard import Guard
from cardbook.running.loading import load
from cardbook.running.script import Script
from cardbook.source.cells import Cell

LOG = """class Log:
    def __init__(self):
        self.lines = []

    def write(self, line):
        self.lines.append(line)
        return len(self.lines)
"""
DOOR = "class Door:\n    {}\n\n    def open(self):\n        return {}\n"
FILL = "def fill(items):\n    items.append(1)\n    return len(items)"
FORMS = {
    "an object on the class": (LOG, DOOR.format("log = Log()", "self.log.write(1)")),
    "an object in the module": (f"{LOG}\nLOG = Log()", DOOR.format("n = 1", "LOG.write(1)")),
    "a counter's method": (
        "import itertools",
        DOOR.format("n = itertools.count().__next__", "self.n()"),
    ),
    "a list that is handed on": (FILL, DOOR.format("all = []", "fill(self.all)")),
    "a seeded generator": ("import random", DOOR.format("r = random.Random(1)", "self.r.random()")),
    "a cache": (
        f"from functools import cache\n{FILL}\n@cache\ndef shared():\n    return []",
        DOOR.format("n = 1", "fill(shared())"),
    ),
}
GROSS = "def gross(net):\n    return net + TAX\n"
BOTH = pytest.mark.parametrize("handout", [False, True])


def task_of(name, given, reference, *calls):
    cases = [[call, ""] for call in calls]
    return {"name": name, "given": given, "reference": reference, "cases": cases}


def statuses(task, code, folder, handout):
    book = checker_for(task, folder, handout=handout).book
    first = judge_of(book, book.chapter(20), code)
    judges = (Judge(first.script, first.loaded, first.guard) for _ in range(3))
    return {judge.mark(task["name"]).status for judge in judges}


@BOTH
@pytest.mark.parametrize("form", FORMS)
def test_the_same_code_passes_every_time(tmp_path, form, handout):
    task = task_of("Door", *FORMS[form], "Door().open()")
    assert statuses(task, f"{task['reference']}\nDoor().open()", tmp_path, handout) == {"passed"}


@BOTH
@pytest.mark.parametrize(("tax", "status"), [("TAX", "passed"), ("20", "failed")])
def test_a_step_may_change_a_setting(tmp_path, tax, status, handout):
    task = task_of("gross", "TAX = 20", GROSS, "TAX = 0\ngross(100)", "gross(100)")
    assert statuses(task, GROSS.replace("TAX", tax), tmp_path, handout) == {status}


def test_verify_objects_to_state_that_the_kit_does_not_see(tmp_path):
    hidden = DOOR.format("all = [0]", "fill(self.all)")
    book = Book([chapter_for(task_of("Door", FILL, hidden, "Door().open()"), tmp_path, True)])
    (fault,) = verify(book, book.chapter(20), "Door", mutate=False).faults
    assert "fails when it is checked again" in fault


def test_trying_out_a_class_method_in_a_lower_cell_costs_nothing(tmp_path):
    reference = DOOR.format("n = 1", "self.n")
    book = checker_for(task_of("Door", "", reference, "Door().open()"), tmp_path).book
    mine = f"{reference}\n    @classmethod\n    def set(cls, n):\n        cls.n = n"
    chapter, guard = book.chapter(20), Guard()
    cells = [*chapter.lesson.code, Cell("cell 8", mine), Cell("cell 9", "Door.set(5)")]
    script = Script(cells, book.owners(chapter), [chapter])
    result = Judge(script, load(script, guard), guard).mark("Door")
    assert result.status == "passed" and "`Door.set(5)`" in result.notes[0]
