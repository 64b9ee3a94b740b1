import json
import zipfile

import nbformat
import pytest
from typer.testing import CliRunner

from cardbook.commands.app import app
from cardbook.handouts import packing, wheels
from support import write

LESSON = [
    "# 21. Pairs\n\nA hand is a list of ranks.",
    'from collections import Counter\n\nfrom cardbook import begin, check\n\nbegin("21_pairs")',
    "## Counting\n\n`Counter` counts things, and remembers how many of each it saw.",
    'Counter("banana")',
    "`pairs(ranks)` is the number of ways to choose two cards of one rank.",
    "def pairs(ranks):\n    raise NotImplementedError",
    'check("pairs")',
    "`score(ranks)` is two points for each pair, and one for each jack.",
    "def score(ranks):\n    raise NotImplementedError",
    'check("score")',
    "### Choose and defend: why count?",
    "**Your answer (why):**\n\n*Write a few sentences here.*",
    "## The end",
]
PAIRS = """def pairs(ranks):
    counts = Counter(ranks).values()
    return sum(count * (count - 1) // 2 for count in counts)
"""
SCORE = "def score(ranks):\n    return 2 * pairs(ranks) + ranks.count(11)\n"
CHECKS = """from cardbook.authoring import Exercise

HARD = [[7, 7, 7, 7], [9, 9, 9, 4, 4]]
pairs, score = Exercise("pairs"), Exercise("score")


@pairs.step("finds one pair", basic=True)
def test_one(probe):
    probe.agrees("pairs", [[5, 5, 6]])


# Four of a kind is the trap.
@pairs.step("finds pairs royal", points=2)
def test_royal(probe):
    probe.agrees("pairs", HARD)


@score.step("adds the jacks")
def test_jacks(probe):
    probe.agrees("score", [[11, 11, 3], [2, 2]])
"""


class Course:
    """An instructor's folder with one chapter, whose steps compare with the reference."""

    answers = {"pairs": PAIRS, "score": SCORE}

    def __init__(self, root):
        self.root, self.folder, self.cells = root, root / "21_pairs", list(LESSON)
        self.settings = write(root / "cardbook.toml", 'extra_chapters = ["21_pairs"]')
        write(self.folder / "chapter.toml", 'reference = ["answers.py"]')
        write(self.folder / "answers.py", f"from collections import Counter\n{PAIRS}{SCORE}")
        write(self.folder / "checks.py", CHECKS)
        self.save()

    def save(self):
        new = nbformat.v4
        cells = [
            new.new_markdown_cell(text) if text[0] in "#`*<" else new.new_code_cell(text)
            for text in self.cells
        ]
        write(self.folder / "21_pairs.ipynb", json.loads(new.writes(new.new_notebook(cells=cells))))

    def append(self, name, text):
        path = self.folder / name
        write(path, (path.read_text(encoding="utf-8") if path.exists() else "") + f"\n{text}\n")

    def replace(self, name, old, new):
        text = (self.folder / name).read_text(encoding="utf-8")
        assert old in text
        write(self.folder / name, text.replace(old, new))

    def hand_out(self, *options):
        """The zip, and what the command said."""
        out = self.root / "week.zip"
        said = run("handout", "--chapters", 21, "--settings", self.settings, "--out", out, *options)
        return out, said


def run(*arguments, status=0):
    """What a command prints, run in this process."""
    done = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert done.exit_code == status, done.output
    return done.output


def unzip(path, into):
    """Unzip a handout, and return its folder."""
    with zipfile.ZipFile(path) as archive:
        archive.extractall(into)
        return into / archive.namelist()[0].partition("/")[0]


@pytest.fixture
def course(tmp_path):
    return Course(tmp_path / "course")


@pytest.fixture
def new_course(tmp_path):
    """Makes another folder of the same chapter: a process reads each folder only once."""
    return lambda name: Course(tmp_path / name)


@pytest.fixture
def small_wheel(monkeypatch):
    """Saves packing and searching the real one."""
    monkeypatch.setattr(packing, "wheel", lambda without: ("cardbook-0.whl", wheels.zipped({})))


@pytest.fixture(name="run")
def run_fixture():
    return run


@pytest.fixture(name="unzip")
def unzip_fixture():
    return unzip
