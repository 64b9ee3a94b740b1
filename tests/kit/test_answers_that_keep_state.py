"""An instructor's exercise whose answer keeps something on its class, or in its module."""

import pytest

from benchmarks.explaining import checker_for
from cardbook.checking.judge import Judge
from cardbook.explaining import Explainer
from cardbook.proving.verify import judge_of
from cardbook.source.cells import Cell
from cardbook.source.parsing import parse_cell
from cardbook.source.state import lasting_state

SEAT = """class Seat:
    taken = set()
    issued = 0

    def __init__(self, name):
        if name in Seat.taken:
            raise Taken(name)
        Seat.taken.add(name)
        Seat.issued += 1
        self.number = Seat.issued
        self.chips = []

    def bet(self, worth):
        self.chips.append(worth)
        return sum(self.chips)
"""
ERRORS = "import itertools\nclass Refused(Exception): pass\nclass Taken(Refused): pass"
SEATS = ["Seat('a').number", "Seat('b')\nSeat('c').number", "Seat('d').bet(1) + Seat('e').bet(2)"]
COUNTED = SEAT.replace("issued = 0", "ids = itertools.count(1)").replace(
    "Seat.issued += 1\n        self.number = Seat.issued", "self.number = next(self.ids)"
)
NOTE = "def note(text):\n    LOG.append(text)\n    return len(LOG)\n"
NOTES = ["note('a')", "note('b')\nLOG[-1]", "LOG = ['x']\nnote('c')"]
TASKS = {"Seat": (ERRORS, SEAT, SEATS), "note": ("LOG = []", NOTE, NOTES)}


@pytest.fixture(params=[False, True], ids=["with the reference", "in a student's copy"])
def judge_for(request, tmp_path):
    def judge(name, code):
        given, reference, cases = TASKS[name]
        cases = [[case, ""] for case in cases]
        task = {"name": name, "given": given, "reference": reference, "cases": cases}
        book = checker_for(task, tmp_path, handout=request.param).book
        return judge_of(book, book.chapter(20), code)

    return judge


def three_checks(first, name):
    judges = (Judge(first.script, first.loaded, first.guard, Explainer()) for _ in range(3))
    return [judge.verdict(name) for judge in judges]


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("Seat", SEAT),
        ("Seat", COUNTED),
        ("Seat", f"{SEAT}\nmine = Seat('a')\nprint(Seat('b').number)"),
        ("note", NOTE),
        ("note", f"{NOTE}\nnote('hello')\nn = note('again')"),
        ("note", NOTE.replace("LOG.append(text)", "global LOG\n    LOG = [*LOG, text]")),
    ],
)
def test_a_right_answer_passes_every_time_whatever_has_been_tried(judge_for, name, code):
    assert [result.status for result in three_checks(judge_for(name, code), name)] == ["passed"] * 3


@pytest.mark.parametrize(
    ("name", "code", "line"),
    [
        ("Seat", SEAT.replace("raise Taken", "raise Refused"), "raise Refused(name)"),
        ("Seat", COUNTED.replace("count(1)", "count(1, 2)"), "ids = itertools.count(1, 2)"),
        ("note", NOTE.replace("len(LOG)", "1"), "return 1"),
        ("note", NOTE.replace("append(text)", "append('a')"), "LOG.append('a')"),
    ],
)
def test_a_wrong_answer_fails_every_time_at_its_line(judge_for, name, code, line):
    results = three_checks(judge_for(name, code), name)
    assert results[0] == results[1] == results[2]
    assert line in results[0].lines


def test_a_count_that_starts_too_low_does_not_catch_up_at_the_next_check(judge_for):
    judge = judge_for("Seat", SEAT.replace("issued = 0", "issued = -1"))
    assert [result.failures[0].gave for result in three_checks(judge, "Seat")] == ["0"] * 3


def test_a_check_leaves_the_students_own_state_as_it_was(judge_for):
    judge = judge_for("note", f"{NOTE}\nnote('hello')")
    judge.verdict("note")
    assert judge.loaded.namespace["LOG"] == ["hello"]


@pytest.mark.parametrize(
    ("code", "names"),
    [
        ("n = 0\ndef f():\n  global n\n  n += 1", {"n"}),
        ("T = {}\ndef f(k): T[k] = 1", {"T"}),
        ("ids = count()\ndef f(): return next(ids)", {"ids"}),
        ("def f(): f.calls += 1", {"f"}),
        ("class A:\n  @classmethod\n  def f(cls): cls.n = 1", {"A"}),
        ("class A:\n  def f(self): type(self).n += 1", {"A"}),
        ("class A:\n  all = []\nclass B(A):\n  def f(self): self.all.append(self)", {"A"}),
        ("class A:\n  n = 0\n  def f(self): self.n += 1", set()),
        ("class A:\n  xs = []\n  def f(self): self.xs = []; self.xs.append(1)", set()),
        ("@dataclass\nclass A:\n  xs: list = field()\n  def f(self): self.xs.append(1)", set()),
        ("T = [1]\ndef f(xs): xs.extend(T)", set()),
        ("T = [1]\ndef f():\n  T = []\n  T.append(1)", set()),
    ],
)
def test_state_is_what_a_function_changes_outside_its_objects(code, names):
    assert lasting_state(parse_cell(Cell("cell", code))[0]) == names
