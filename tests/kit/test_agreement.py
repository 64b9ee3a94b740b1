"""A saved file earns what the notebook showed."""

import json
import os
import subprocess
import sys
import time
from contextlib import closing

import psutil
import pytest

from cardbook.isolation.supervisor import Supervisor
from cardbook.marking.marker import Marker
from cardbook.marking.own_work import own_work
from cardbook.source import magics, parsing
from cardbook.source.cells import Cell
from cardbook.source.newer import in_older_syntax
from support import BOOK, ROOT, answer, cardbook, edited, full_marks, notebook, python, write

FULL = full_marks(1)
CHIP = answer("Chip")
SPOIL = "import random\ndef spoil(): random.seed = 1"
VALIDATING = edited(
    "DataCard",
    "    def __post_init__(self) -> None:\n",
    "    def again(self) -> DataCard: ...\n\n"
    "    def __post_init__(self) -> None:\n"
    "        for f in __import__('dataclasses').fields(self):\n"
    "            assert isinstance(getattr(self, f.name), f.type)\n",
)


def indented(source):
    return "    " + source.replace("\n", "\n    ")


def worth(body):
    return edited("Chip", "return self.value * count", body)


@pytest.fixture(scope="module")
def supervisor():
    with closing(Supervisor()) as supervisor:
        yield supervisor


@pytest.fixture
def mark(supervisor, tmp_path):
    def mark(made, name="work.ipynb"):
        settings, choice = own_work([write(tmp_path / name, made)], None)
        return Marker(settings).mark(choice, supervisor)

    return mark


def points(marked):
    return sum(result.points for result in marked.results)


@pytest.mark.parametrize(
    "cell",
    [
        "import random\nrandom.seed = 42",
        "import random\nrandom.getstate = random.Random.shuffle = None",
        "import json as j\nj.dumps = None",
        "import builtins\nbuiltins.isinstance = builtins.len = builtins.vars = 0",
        "import sys\nsys.setrecursionlimit(40)\nsys.path.clear()\nsys.stdout = None",
        "import time, signal\ntime.monotonic = time.process_time = signal.signal = 0",
        "import dataclasses, math\ndel dataclasses.replace\nmath.isclose = 1",
        "import os\nos.chdir('/')",
        "from cardgames import blackjack\nblackjack.Card.__init__ = None",
    ],
)
def test_nothing_done_to_a_library_breaks_the_checker(mark, cell):
    assert points(mark(notebook(last=[cell]))) == FULL


@pytest.mark.parametrize(
    "answers",
    [
        {"Chip": worth("__import__('random').seed = 1\n        return self.value * count")},
        {"Chip": worth("import random; random.seed = 1\n        return self.value * count")},
        {"Chip": worth("import builtins; builtins.sorted = 1\n        return self.value * count")},
        {"Chip": worth("print.__self__.sorted = 1\n        return self.value * count")},
        {"Chip": worth("setattr(random, 'se' + 'ed', 1)\n        return self.value * count")}
        | {"first": ["import random"]},
        {"Chip": worth("spoil()\n        return self.value * count")}
        | {"first": [f"%%writefile helps.py\n{SPOIL}", "from helps import spoil"]},
        {"DataCard": VALIDATING},
        {"Chip": "from __future__ import annotations\n" + edited("Chip", "-> int", "-> 1 / 0")},
        {"Chip": f'if __name__ == "__main__":\n{indented(CHIP)}\n    print(Chip("red", 1))'},
        {"Chip": f"if '__main__' == __name__ and True:\n{indented(CHIP)}"},
        {"Chip": "%run mychip.py", "first": [f"%%writefile mychip.py\n{CHIP}"]},
        {"Chip": "from mychip import Chip", "first": [f"%%writefile mychip.py\n{CHIP}"]},
        {"Chip": worth('return int(f"{"0" if count < 10 else ""}{self.value * count:>1}")')},
        {"Chip": "type Count = int\n" + edited("Chip", "def worth(", "def worth[T: int](")},
        {"Chip": worth("try: return self.value * count\n        except KeyError, OSError: pass")},
        {"Chip": f"import matplotlib.pyplot as plt\n{CHIP}\nplt.plot([1, 2])\nplt.show()"},
        {"Chip": ">>> " + CHIP.replace("\n", "\n... ")},
        {"Chip": "In [7]: " + CHIP.replace("\n", "\n   ...: ")},
        {"Chip": f'{CHIP}\n\n>>> Chip("red", 5).worth(3)'},
        {"Chip": "!ls 'it\n" * 2000 + CHIP},
    ],
)
def test_what_passes_in_a_notebook_passes_without_a_note(mark, answers):
    marked = mark(notebook(**answers))
    assert (points(marked), marked.notes) == (FULL, [])


def test_a_file_that_is_run_counts_and_is_asked_for_when_absent(mark, tmp_path):
    absent = mark(notebook(Chip="%run -i mychip.py"))
    assert points(absent) == FULL - 3
    assert "mychip.py: no such file. Hand it in" in absent.notes[0]
    write(tmp_path / "mychip.py", CHIP)
    assert points(mark(notebook(Chip="%run -i mychip.py"))) == FULL


def test_a_failed_import_of_an_answer_is_its_cause(mark):
    chip = mark(notebook(Chip="from mychip import Chip")).results[0]
    assert chip.status == "failed" and "mychip" in chip.obstacle.raised


@pytest.mark.parametrize("cell", ['Card = Card(7, "♣")', "for Card in range(3): pass", "del Card"])
def test_a_variable_with_an_answers_name_costs_only_a_note(mark, cell):
    marked = mark(notebook(last=[cell]))
    assert points(marked) == FULL
    assert "gives the name Card to something else" in marked.notes[0]


def test_of_two_answers_the_note_says_which_counts(mark):
    marked = mark(notebook(last=[worth("return 0")]))
    assert points(marked) < FULL
    assert "Chip is defined twice" in marked.notes[0] and "lower one counts" in marked.notes[0]


@pytest.mark.parametrize(
    "filling",
    [
        'LETTERS.extend("JQK")',
        'for letter in "JQK":\n    LETTERS.append(letter)',
        'def fill():\n    LETTERS.extend("JQK")\n\nfill()',
        'def fill(table):\n    table += "JQK"\n\nfill(LETTERS)',
    ],
)
def test_a_table_that_is_filled_in_later_stays_whole(mark, tmp_path, filling):
    face = f"LETTERS = []\n{filling}\n" + edited(
        "FaceCard", "return 10", "return 7 + len(LETTERS)", 2
    )
    broken = edited("Card", "self._suit = suit", "self._suit = '♣'")
    marked = mark(notebook(2, FaceCard=f"{broken}\n{face}"))
    assert next(r.status for r in marked.results if r.exercise == "FaceCard") == "passed"
    if filling.startswith("LETTERS"):
        cardbook("export", tmp_path)
        assert filling in (tmp_path / "blackjack.py").read_text(encoding="utf-8")


def test_an_export_behaves_as_the_notebook_did(tmp_path):
    slips = ['Card = Card(7, "♣")', "import random\nrandom.seed = 42"]
    write(tmp_path / "one.ipynb", notebook(DataCard=VALIDATING, last=slips))
    assert "Not passing" not in cardbook("export", tmp_path).stdout
    script = "from blackjack import *; print(DataCard(7, '♣'), Card(8, '♣'), len(list(Deck())))"
    assert python("-c", script, cwd=tmp_path).stdout == " 7♣  8♣ 52\n"


@pytest.mark.skipif(sys.version_info >= (3, 12), reason="this Python has itertools.batched")
def test_what_needs_a_later_library_is_blank_with_the_cause(mark):
    marked = mark(notebook(Chip=worth("from itertools import batched\n        return 1")))
    assert marked.results == []
    assert "itertools.batched needs Python 3.12" in marked.faults[0][1]


@pytest.mark.parametrize(
    ("newer", "value"),
    [
        ('f"{" " if 7 < 10 else ""}{7}"', " 7"),
        ("""f'{{{ {'a': 1}['a']!r:>{2}}}}'""", "{ 1}"),
        ('f"{"\\n".join(["a", f"{"b"}"])}"', "a\nb"),
        ('f"{1 != 2}" + "{"  # "', "True{"),
    ],
)
def test_newer_f_strings_mean_the_same(newer, value):
    assert eval(in_older_syntax(newer)) == value


def test_magics_are_dropped_in_one_pass(monkeypatch):
    parses = []
    tree = parsing._tree
    monkeypatch.setattr(parsing, "_tree", lambda lines: parses.append(1) or tree(lines))
    statements, broken = parsing.parse_cell(Cell("cell 1", "!ls\nx = !ls\n" * 1000 + "y = 1"))
    assert ([s.line for s in statements], broken, len(parses)) == ([2001], [], 2)


def test_what_only_looks_like_a_magic_is_kept():
    lines = [
        "a = (7",
        "     % 2)",
        'b = """',
        "!ls",
        ">>> 1",
        '"""',
        "ls = [",
        "]",
        "!ls \\",
        " -l",
        "c = 1",
    ]
    assert magics.without_magics(lines) == [*lines[:-3], "pass", "", "c = 1"]


def test_one_stray_byte_is_named_and_never_guessed_at(tmp_path):
    path = write(tmp_path / "blackjack.py", answer("Card").encode() + b"\n# caf\xe9\n")
    done = cardbook("check", path)
    assert done.returncode == 2
    assert f"line {answer('Card').count(chr(10)) + 2} is not UTF-8" in done.stderr


@pytest.mark.slow
@pytest.mark.skipif(os.name == "nt", reason="needs SIGSTOP")
def test_a_laptop_that_sleeps_costs_no_marks(tmp_path):
    wait = "import time\n        open('started', 'w')\n        for _ in range(5): time.sleep(0.1)"
    write(tmp_path / "a.ipynb", notebook(Chip=worth(f"{wait}\n        return self.value * count")))
    command = [sys.executable, "-m", "cardbook", "check", tmp_path]
    temporary = tmp_path / ".temporary"
    temporary.mkdir()
    with subprocess.Popen(command, env={**os.environ, "TMPDIR": str(temporary)}) as process:
        while not list(temporary.glob("*/work/started")):
            assert process.poll() is None
            time.sleep(0.02)
        family = [psutil.Process(process.pid), *psutil.Process(process.pid).children(True)]
        for each in family:
            each.suspend()
        time.sleep(20)
        for each in family:
            each.resume()
    assert process.returncode == 0


@pytest.mark.parametrize(
    "chapter",
    [
        pytest.param(chapter, id=chapter.name, marks=[pytest.mark.slow] * (chapter.number != 2))
        for chapter in BOOK.chapters
    ],
)
def test_every_sample_gets_the_same_verdict_live_and_from_a_file(chapter, tmp_path):
    done = python(ROOT / "tests" / "both_ways.py", chapter.number, cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    verdicts = json.loads(done.stdout.splitlines()[-1])
    assert {"passed", "failed"} <= {live[0] for _, live, _ in verdicts}
    assert [each for each in verdicts if each[1] != each[2]] == []


@pytest.mark.parametrize("own", ["", answer("Card") + "\n"], ids=["imported", "its own"])
def test_a_parent_that_a_lower_cell_replaces_costs_the_earlier_answer_nothing(mark, own):
    face = own + edited("FaceCard", "super().__init__(", "Card.__init__(self, ", 2)
    ace = answer("Card").replace("_rank", "_r").replace("suit: str)", "suit: str, *, n)")
    marked = mark(notebook(2, FaceCard=face, AceCard=f"{ace}\n{answer('AceCard', 2)}"))
    statuses = {result.exercise: result.status for result in marked.results}
    assert statuses["FaceCard"] == statuses["OneEyedJack"] == "passed"
