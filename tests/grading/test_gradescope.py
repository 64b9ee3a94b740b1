"""The autograder zip for Gradescope."""

import json
import re
import shutil
import subprocess
import sys
import tomllib
import zipfile
from importlib.metadata import packages_distributions, requires

import pytest

from cardbook.grading.systems.gradescope import results_for
from cardbook.grading.systems.gradescope_zip import autograder
from cardbook.marking.settings import load_settings
from support import cardbook, edited, full_marks, notebook, python, write

FULL = full_marks(1)
HOG = edited("Card", "return hash(self.rank)", "return bytearray(600 * 2**20) and hash(self.rank)")
LOADED = """
import runpy, sys
before = set(sys.modules)
runpy.run_module("cardbook.grading.systems.gradescope", run_name="__main__")
import cardbook.isolation.child, cardbook.isolation.server, cardbook.checking.private
print(*{name.partition(".")[0] for name in set(sys.modules) - before})
"""


def installed_by(requirements):
    names = set()
    for line in requirements:
        name = re.match(r"[\w-]+", line)[0].lower().replace("_", "-")
        if not re.search(r"extra|python_version *<|win32", line):
            names |= {name, *installed_by(requires(name) or ())}
    return names


def test_a_memory_hog_costs_one_step_and_nothing_uninstalled_is_imported(tmp_path):
    made = write(tmp_path / "a.zip", autograder(load_settings(None, "1")))
    source = tmp_path / "source"
    zipfile.ZipFile(made).extractall(source)
    write(tmp_path / "submission" / "mine.ipynb", notebook(Card=HOG))
    done = python("-P", "-c", LOADED, tmp_path, env={"PYTHONPATH": str(source / "lib")})
    assert done.returncode == 0, done.stderr
    if sys.platform == "linux":  # elsewhere, memory is only looked at now and then
        found = json.loads((tmp_path / "results" / "results.json").read_text(encoding="utf-8"))
        assert FULL - 4 <= found["score"] < FULL
        assert [test["name"] for test in found["tests"] if test["status"] != "passed"] == [
            "1. Card"
        ]
    owners = packages_distributions()
    used = {d.lower().replace("_", "-") for m in done.stdout.split() for d in owners.get(m, ())}
    listed = (source / "requirements.txt").read_text(encoding="utf-8").splitlines()
    assert used - installed_by(listed) <= {"cardbook"}


def test_each_test_of_a_damaged_notebook_gives_the_cause(tmp_path):
    write(tmp_path / "source" / "cardbook.toml", "chapters = 1")
    write(tmp_path / "submission" / "01_card.ipynb", json.dumps(notebook())[:900])
    found = results_for(tmp_path)
    assert "cut short" in found["output"]
    assert {test["output"] for test in found["tests"]} == {found["output"]}


def test_a_memory_limit_that_was_set_is_kept(tmp_path):
    path = write(tmp_path / "cardbook.toml", "[limits]\nmemory_mb = 2000")
    made = zipfile.ZipFile(write(tmp_path / "a.zip", autograder(load_settings(path, "1"))))
    assert tomllib.loads(made.read("cardbook.toml").decode())["limits"]["memory_mb"] == 2000


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="Gradescope's scripts are for bash")
def test_the_gradescope_zip_runs(tmp_path):
    write(tmp_path / "hidden.py", "def test_secret(Chip): assert Chip('a', 2).worth(2) == 4")
    settings = 'chapters = 1\n[weights]\n1.Bet = 2\n[[private]]\nfile = "hidden.py"\nchapter = 1'
    write(tmp_path / "cardbook.toml", settings)
    assert cardbook("gradescope", cwd=tmp_path).returncode == 0
    root = tmp_path / "autograder"
    zipfile.ZipFile(tmp_path / "autograder.zip").extractall(root / "source")
    shutil.copy(root / "source" / "run_autograder", root)
    (root / "submission").mkdir()

    def results():
        subprocess.run(["bash", root / "run_autograder"], check=False, capture_output=True)
        return json.loads((root / "results" / "results.json").read_text(encoding="utf-8"))

    assert "did not finish" in results()["output"]
    subprocess.run(["bash", root / "source" / "setup.sh"], check=True)
    assert "nothing was handed in" in results()["output"]
    write(root / "submission" / "mine.ipynb", notebook(Chip=""))
    found = results()
    assert found["score"] == FULL - 3 + 5
    assert [(t["name"], t["score"], t["max_score"], t["status"]) for t in found["tests"][::5]] == [
        ("1. Chip", 0, 3, "failed"), ("1. private checks", 0, 1, "failed"),
    ]  # fmt: skip
    assert "secret" not in json.dumps(found)
