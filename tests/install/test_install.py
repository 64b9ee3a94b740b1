"""cardbook installed as its users install it, each time into a new environment."""

import json
import os
import shutil
import subprocess
import sys
import venv
import zipfile

import pytest

from support import BOOK, ROOT, full_marks, needs, python

pytestmark = pytest.mark.slow
ALL_ADDED = f"{len(BOOK.chapters)} notebooks added"


@pytest.fixture
def clone(tmp_path):
    needs(shutil.which("git") and (ROOT / ".git").exists(), "git and a checkout")
    subprocess.run(["git", "clone", "--quiet", ROOT, tmp_path / "clone"], check=True)
    return tmp_path / "clone"


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_runs_every_chapter_outside_the_checkout(clone, tmp_path, source):
    target = f"git+{clone.as_uri()}"
    if source == "wheel":
        assert python("-m", "pip", "wheel", "--no-deps", clone, cwd=tmp_path).returncode == 0
        target = next(tmp_path.glob("*.whl"))
    venv.create(tmp_path / "env", with_pip=True)
    scripts = tmp_path / "env" / ("Scripts" if sys.platform == "win32" else "bin")
    (tmp_path / "home").mkdir()

    def run(program, *arguments, status=0):
        env = {"PATH": os.pathsep.join([str(scripts), os.environ["PATH"]])}
        done = python(*arguments, executable=scripts / program, cwd=tmp_path / "home", env=env)
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout

    run("python", "-m", "pip", "install", "--quiet", target)
    clone.rename(tmp_path / "gone")
    assert ALL_ADDED in run("cardbook", "start", "--no-open")
    assert json.loads(run("cardbook", "check", "--json", status=1))["points"] == 0
    run("cardbook", "handout", "--chapters", "1")
    with zipfile.ZipFile(tmp_path / "home" / "handout.zip") as handout:
        packed = handout.open(next(name for name in handout.namelist() if name.endswith(".whl")))
        for built in tmp_path.glob("*.whl"):
            assert {*zipfile.ZipFile(packed).namelist()} == {*zipfile.ZipFile(built).namelist()}
    run("cardbook", "solve", "solved")
    assert json.loads(run("cardbook", "check", "solved", "--json"))["points"] == full_marks(
        *(chapter.number for chapter in BOOK.chapters)
    )
    run("pytest", "--nbval-lax", "-n", "auto", "--dist", "loadfile", "solved")


def test_run_py_sets_up_a_fresh_clone(clone):
    first = python("run.py", "--no-open", cwd=clone)
    assert ALL_ADDED in first.stdout, first.stderr
    second = python("run.py", "check", "--chapters", "1", cwd=clone)
    assert (second.returncode, second.stderr) == (1, "")
    assert f"0 of {full_marks(1)} points" in second.stdout
