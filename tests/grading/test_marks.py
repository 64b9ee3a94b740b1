"""Settings, private checks, the instructor's own marks, and resuming."""

import dataclasses
import signal
import subprocess
import sys
import time

import pytest

from cardbook.marking.settings import load_settings
from cardbook.running.guard import Limits
from gradebooks import type_into
from support import (
    assert_refused,
    blocks_in,
    cardbook,
    edited,
    full_marks,
    graded,
    hear_ctrl_c,
    notebook,
    write,
)  # fmt: skip

FULL = full_marks(1)


@pytest.fixture
def grade(tmp_path):
    write(tmp_path / "class" / "a.ipynb", notebook())
    write(tmp_path / "class" / "b.ipynb", notebook(Chip=""))
    return lambda: graded("class", tmp_path / "out", cwd=tmp_path)


def test_the_manuals_settings_and_private_check_work(tmp_path, grade):
    write(tmp_path / "cardbook.toml", blocks_in("grading.md", "toml")[0])
    write(tmp_path / "private" / "test_cards.py", blocks_in("grading.md", "python")[0])
    limits = load_settings(tmp_path / "cardbook.toml", None).limits
    assert dataclasses.asdict(limits) == dataclasses.asdict(Limits())
    found = grade()
    assert found["a"]["points"] == found["b"]["points"] == FULL - 3 + 2
    assert found["a"]["max_points"] == full_marks(1, 2, 3, 4, 5, 5) - 3 + 2


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("chapter = 1", "unknown setting chapter; did you mean chapters?"),
        ("[weights]\n1.card = 2", "1.card is no chapter or exercise"),
        ('[weights]\n1 = "2"', "must be a number"),
        ("[late]\npenalty = 10", "write 0.1 for 10%"),
        ("[limits]\nmemory_mb = -1", "must not be negative"),
        ("format = 2", "format 2 is unknown"),
        ("chapters = ", "cardbook.toml"),
        ('[[private]]\nfile = "gone.py"\nchapter = 1', "no such file"),
        ('[[private]]\nfile = "bad.py"\nchapter = 1', "test_x does not pass on the reference"),
    ],
)
def test_a_fault_in_the_settings_is_named(tmp_path, grade, text, cause):
    write(tmp_path / "cardbook.toml", text)
    write(tmp_path / "bad.py", "def test_x(Card): assert not Card")
    assert_refused(cardbook("grade", "class", "--out", "out", cwd=tmp_path), cause)


def test_private_source_reaches_nothing_that_a_student_gets(tmp_path, grade):
    private = """
import pytest

@pytest.mark.parametrize("count", [7, 77])
def test_SECRET(Chip, count):
    assert Chip("SECRET", 2).worth(count) == 2 * count, "SECRET"
"""
    write(tmp_path / "hidden.py", private)
    write(tmp_path / "cardbook.toml", '[[private]]\nfile = "hidden.py"\nchapter = 1')
    tells = edited(
        "Chip", "return self.value *", "assert count < 50, self.color; return self.value *"
    )
    write(tmp_path / "class" / "c.ipynb", notebook(Chip=tells))
    assert [each["exercises"][-1]["points"] for each in grade().values()] == [2, 0, 1]
    written = [path for path in (tmp_path / "out").rglob("*") if path.is_file()]
    assert not [path for path in written if b"SECRET" in path.read_bytes()]


def test_manual_marks_and_comments_survive_a_regrade(tmp_path, grade):
    write(tmp_path / "class" / "c.pdf", "%PDF")
    grade()
    typed = {"a": {"adjustment": "-1,5", "comment": "<b>Zoë</b>; see\nme"}, "c": {"points": "30"}}
    type_into(tmp_path / "out" / "grades.csv", ";", **typed)
    write(tmp_path / "class" / "b.ipynb", notebook())
    for _ in range(2):
        found = grade()
        assert [each["points"] for each in found.values()] == [FULL - 1.5, FULL, 30]
    page = (tmp_path / "out" / "feedback" / "a.html").read_text(encoding="utf-8")
    assert "&lt;b&gt;Zoë&lt;/b&gt;; see\nme" in page
    (tmp_path / "class" / "c.pdf").unlink()
    assert grade()["c"]["points"] == 30


def test_a_mark_that_is_no_number_stops_the_regrade_and_loses_nothing(tmp_path, grade):
    grade()
    sheet = tmp_path / "out" / "grades.csv"
    type_into(sheet, b={"override": "ten"})
    before = sheet.read_bytes()
    assert_refused(cardbook("grade", "class", "--out", "out", cwd=tmp_path), "line 3, override")
    assert sheet.read_bytes() == before


def test_a_chapter_that_cannot_be_read_holds_the_grade_but_one_not_handed_in_does_not(tmp_path):
    for student in "ab":
        write(tmp_path / "class" / student / "1.ipynb", notebook())
    write(tmp_path / "class" / "a" / "2.ipynb", '{"cells": [')
    found = graded(tmp_path / "class", tmp_path / "out", "--chapters", "1-2")
    assert [(s["status"], s["points"]) for s in found.values()] == [
        ("truncated", None),
        ("graded", FULL),
    ]
    assert sum(each["points"] for each in found["a"]["exercises"]) == FULL


def test_a_file_past_its_time_limit_is_blank(tmp_path, grade):
    write(tmp_path / "cardbook.toml", "[limits]\nfile_seconds = 5\ncell_seconds = 60")
    write(tmp_path / "class" / "c.ipynb", notebook(first=["import time; time.sleep(600)"]))
    found = grade()
    assert (found["c"]["status"], found["c"]["points"]) == ("timed_out", None)


@pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")
@pytest.mark.parametrize("how", ["SIGINT", "SIGKILL"])
def test_an_interrupted_run_resumes(tmp_path, grade, how):
    write(tmp_path / "class" / "c.ipynb", notebook(first=["import time; time.sleep(3)"]))
    command = [sys.executable, "-m", "cardbook", "grade", "class", "--out", "out", "--jobs", "1"]
    records = tmp_path / "out" / ".records"
    with subprocess.Popen(command, cwd=tmp_path, preexec_fn=hear_ctrl_c) as process:
        while len(list(records.glob("*.json"))) < 2 and process.poll() is None:
            time.sleep(0.02)
        process.send_signal(getattr(signal, how))
    assert process.returncode == {"SIGINT": 130, "SIGKILL": -9}[how]
    assert not (tmp_path / "out" / "grades.csv").exists()
    done = cardbook("grade", "class", "--out", "out", cwd=tmp_path)
    assert "3 graded (2 unchanged since the last run)" in done.stdout
    assert [each["points"] for each in grade().values()] == [FULL, FULL - 3, FULL]
