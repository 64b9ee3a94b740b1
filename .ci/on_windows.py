"""What .ci/windows runs with Python for Windows. It needs only cardbook and pywin32."""

import csv
import json
import subprocess
import sys
from contextlib import closing

import pytest
import win32con
import win32file

from cardbook.course.book import Book


def cardbook(*arguments):
    command = [sys.executable, "-m", "cardbook", *map(str, arguments)]
    return subprocess.run(command, input="", capture_output=True, text=True, errors="replace")


def succeeds(*arguments):
    done = cardbook(*arguments)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def open_in_excel(path):
    """Excel holds a sheet open for writing, and lets others read it and nothing more."""
    access = win32con.GENERIC_READ | win32con.GENERIC_WRITE
    share, mode = win32con.FILE_SHARE_READ, win32con.OPEN_EXISTING
    return closing(win32file.CreateFile(str(path), access, share, None, mode, 0, None))


def points(out):
    results = json.loads((out / "results.json").read_text(encoding="utf-8"))
    return {student["student"]: student["points"] for student in results["students"]}


def full_marks(chapters):
    return sum(step.points for c in chapters for e in c.exercises.values() for step in e.steps)


@pytest.fixture(scope="module")
def solved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("work") / "Zoë's cards"
    succeeds("solve", folder)
    return folder


def test_every_solved_chapter_earns_full_marks(solved):
    result = json.loads(succeeds("check", "--json", solved))
    assert result["points"] == full_marks(Book().chapters)


def test_a_class_is_graded_and_a_sheet_that_is_open_in_excel_is_named(solved, tmp_path):
    work, out = tmp_path / "class", tmp_path / "graded"
    work.mkdir()
    right = (solved / "01_card.ipynb").read_text(encoding="utf-8")
    endless = right.replace("return self.value * count", "while True: pass")
    (work / "ada.ipynb").write_text(right, encoding="utf-8")
    (work / "bo.ipynb").write_text(endless, encoding="utf-8")
    succeeds("grade", work, "--out", out)
    first = points(out)
    assert 0 < first["bo"] < first["ada"] == full_marks(Book().select("1"))

    (work / "bo.ipynb").write_text(right, encoding="utf-8")
    sheet = out / "grades.csv"
    before = sheet.read_bytes()
    with open_in_excel(sheet):
        done = cardbook("grade", work, "--out", out)
    said = " ".join(done.stderr.split())
    assert done.returncode == 2 and "Traceback" not in said, said
    assert "grades.csv" in said and "open" in said, said
    assert sheet.read_bytes() == before

    succeeds("grade", work, "--out", out)
    assert points(out) == {"ada": first["ada"], "bo": first["ada"]}
    with sheet.open(encoding="utf-8-sig", newline="") as file:
        assert len(list(csv.DictReader(file))) == 2
