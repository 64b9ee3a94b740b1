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
from support import BOTH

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
    "its subclasses": (
        "",
        DOOR.format("n = 1", "type('New', (Door,), {}) and len(Door.__subclasses__())"),
    ),
    "a cache": (
        f"from functools import cache\n{FILL}\n@cache\ndef shared():\n    return []",
        DOOR.format("n = 1", "fill(shared())"),
    ),
}
GROSS = "def gross(net):\n    return net + TAX\n"


def task_of(name, given, reference, *calls):
    cases = [[call, ""] for call in calls]
    return {"name": name, "given": given, "reference": reference, "cases": cases}


def judge_in_cells(task, folder, *sources):
    book, guard = checker_for(task, folder).book, Guard()
    chapter, cells = book.chapter(20), [Cell(f"mine {at}", s) for at, s in enumerate(sources)]
    script = Script([*chapter.lesson.code, *cells], book.owners(chapter), [chapter])
    return Judge(script, load(script, guard), guard)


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


KIND = "RULES = []\nclass Kind:\n    def {}(it):\n        RULES.append(it)\n"
REGISTRIES = {
    "a decorator": "RULES = {}\ndef rule(f):\n    RULES[f.__name__] = f\n@rule\ndef a(): pass",
    "a parent": KIND.format("__init_subclass__") + "class A(Kind): pass",
    "an object": KIND.format("__init__") + "A = Kind()",
}


@pytest.mark.parametrize("registry", REGISTRIES)
def test_an_answer_that_is_defined_anew_keeps_its_own_registry(tmp_path, registry):
    task = task_of("gross", "TAX = 20", GROSS, "TAX = 0\ngross(100)")
    mine = GROSS.replace("net + TAX", "net * len(RULES) + TAX")
    assert (
        judge_in_cells(task, tmp_path, REGISTRIES[registry], mine).mark("gross").status == "passed"
    )


def test_a_memo_and_a_constant_are_no_state(tmp_path):
    given = "from functools import cache\nclass Rate:\n    def __init__(self):\n        self.n = 1"
    task = task_of(
        "gross", given, "RATE = Rate()\n@cache\n" + GROSS.replace("TAX", "RATE.n"), "gross(1)"
    )
    assert Book([chapter_for(task, tmp_path, True)]).chapter(20).stateful == []


def test_verify_objects_to_state_that_the_kit_does_not_see(tmp_path):
    hidden = DOOR.format("all = [0]", "fill(self.all)")
    book = Book([chapter_for(task_of("Door", FILL, hidden, "Door().open()"), tmp_path, True)])
    (fault,) = verify(book, book.chapter(20), "Door", mutate=False).faults
    assert "fails when it is checked again" in fault


def test_trying_out_a_class_method_in_a_lower_cell_costs_nothing(tmp_path):
    reference = DOOR.format("n = 1", "self.n")
    task = task_of("Door", "", reference, "Door().open()")
    mine = f"{reference}\n    @classmethod\n    def set(cls, n):\n        cls.n = n"
    result = judge_in_cells(task, tmp_path, mine, "Door.set(5)").mark("Door")
    assert result.status == "passed" and "`Door.set(5)`" in result.notes[0]


def test_trying_out_a_helper_above_the_answer_costs_nothing(tmp_path):
    task = task_of("Door", "", DOOR.format("all = []", "self.all.append(1) or len(self.all)"))
    task["cases"] = [["Door().open()", ""]]
    mine = DOOR.format("n = 1", "log.write(1)")
    result = judge_in_cells(task, tmp_path, f"{LOG}\nlog = Log()", "log.write(0)", mine).mark(
        "Door"
    )
    assert result.status == "passed" and "`log.write(0)`" in result.notes[0]


def test_a_cell_that_was_run_twice_does_not_reset_the_live_class(tmp_path):
    door = "class Door:\n    def open(self):\n        Door.n += 1\n        return Door.n\n"
    task = task_of("Door", "", door.replace(":\n", ":\n    n = 0\n", 1), "Door().open()")
    judge = judge_in_cells(task, tmp_path, f"{door}Door.n = 0", f"{door}Door.n = 0")
    (live := judge.loaded.namespace["Door"]).n = 7
    assert judge.mark("Door").status == "passed"
    assert live.n == 7
