"""An instructor's exercise whose answer keeps something on its class, or in its module."""

import pytest

from benchmarks.explaining import checker_for
from cardbook.advising import advised
from cardbook.checking.judge import Judge
from cardbook.course.book import Book
from cardbook.explaining import Explainer
from cardbook.live.watching import replay_of
from cardbook.proving.verify import judge_of
from cardbook.source.cells import Cell
from cardbook.source.parsing import parse_cell
from cardbook.source.state import lasting_state
from support import BOTH, write
from support import code as code_cell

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
        ("Seat", f"{SEAT}\nSeat.issued = 41\nSeat.taken.add('a')"),
        ("Seat", SEAT.replace("issued = 0", "issued = None") + "\nSeat.issued = 0"),
        ("note", NOTE),
        ("note", f"{NOTE}\nLOG = ['old']\nLOG.append('older')"),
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
    assert "keeps state" in results[0].notes[0]


def test_a_count_that_starts_too_low_does_not_catch_up_at_the_next_check(judge_for):
    judge = judge_for("Seat", SEAT.replace("issued = 0", "issued = -1"))
    assert [result.failures[0].gave for result in three_checks(judge, "Seat")] == ["0"] * 3


def test_watch_starts_where_the_check_did(judge_for):
    judge = judge_for("Seat", SEAT.replace("issued += 1", "issued += 2"))
    assert replay_of(judge, "Seat", None).scenes[-1].outcome == "gave 2 (expected 1)"


@pytest.mark.parametrize(("name", "code"), [("Seat", SEAT), ("note", NOTE)])
def test_state_that_the_brief_asks_for_gets_no_remark(judge_for, name, code):
    judge = judge_for(name, code)
    result = advised(judge, judge.mark(name))
    assert (result.status, result.advice) == ("passed", ())


GAME = """class Game:
    known = []

    def __init_subclass__(cls):
        Game.known.append(cls.__name__)
"""
SNAP = "class Snap(Game):\n    pass\n"
LISTED = "def listed():\n    return sorted(Game.known)\n"


@pytest.fixture
def games(tmp_path):
    """A chapter whose three exercises share a registry."""
    answers = {"Game": GAME, "Snap": SNAP, "listed": LISTED}
    call = "class Rummy(Game): pass\n{}".format
    calls = {"Game": call("Game.known"), "Snap": "Game.known", "listed": call("listed()")}
    checks, cells = "from cardbook.authoring import Exercise\n", []
    for name, answer in answers.items():
        checks += f"{name} = Exercise({name!r})\n@{name}.step('agrees')\n"
        checks += f"def test_{name}(probe): probe.agrees({calls[name]!r})\n"
        cells += [
            f"{answer.splitlines()[0]}\n    def f(): raise NotImplementedError",
            f'check("{name}")',
        ]
    home = write(tmp_path / "20_games" / "checks.py", checks).parent
    write(home / "answers.py", "\n".join(answers.values()))
    write(home / "chapter.toml", 'reference = ["answers.py"]')
    write(home / "20_games.ipynb", {"cells": list(map(code_cell, cells))})
    book = Book([home])
    return lambda name, *code: judge_of(book, book.chapter(20), "\n".join(code)).verdict(name)


@pytest.mark.parametrize("later", ["", SNAP, "class Mine(Game): pass"])
def test_an_exercise_does_not_depend_on_what_comes_after_it(games, later):
    assert games("Game", GAME, later).status == "passed"


@pytest.mark.parametrize("earlier", ["", GAME, GAME + SNAP, GAME.replace("cls.__name__", "cls")])
def test_a_wrong_or_missing_earlier_answer_costs_a_later_one_nothing(games, earlier):
    assert games("listed", earlier, LISTED).status == "passed"
    assert games("listed", earlier, LISTED.replace("sorted", "list")).status == "failed"


def test_an_error_inside_a_stand_in_does_not_quote_the_reference(games):
    result = games("listed", "def listed():\n    return Game.__init_subclass__.__func__(1)")
    assert result.failures[0].line == "return Game.__init_subclass__.__func__(1)"
    assert "known.append" not in repr(result)


def test_a_chapter_without_agrees_may_count_on_what_was_left(tmp_path):
    cases = [["note('b')", "2"]]
    task = {"name": "note", "given": "LOG = []", "reference": NOTE, "cases": cases}
    book = checker_for(task, tmp_path, agrees=False).book
    assert judge_of(book, book.chapter(20), f"{NOTE}note('a')").mark("note").status == "passed"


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


WAGE = "class Wage:\n    rate = 3\n\n    def of(self, hours):\n        return self.rate * hours\n"


@BOTH
@pytest.mark.parametrize("order", [1, -1])
def test_what_a_steps_own_lines_set_on_the_class_does_not_last(tmp_path, order, handout):
    cases = [["Wage().of(2)", ""], ["Wage.rate = 5\nWage().of(2)", ""]][::order]
    task = {"name": "Wage", "given": "", "reference": WAGE, "cases": cases}
    book = checker_for(task, tmp_path, handout=handout).book
    right, wrong = (judge_of(book, book.chapter(20), WAGE.replace("3", n)) for n in "34")
    assert [result.status for result in three_checks(right, "Wage")] == ["passed"] * 3
    assert [result.status for result in three_checks(wrong, "Wage")] == ["failed"] * 3
    assert right.loaded.namespace["Wage"].rate == 3
