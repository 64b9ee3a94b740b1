"""What students really hand in: every kind at once, in one batch."""

import csv
import io
import json
import os
import re
import shutil
import zipfile
from xml.etree import ElementTree

import pytest

from support import (
    BOOK,
    answer,
    as_bytes,
    checked,
    code,
    edited,
    full_marks,
    graded,
    notebook,
    python,
    write,
    write_zip,
)  # fmt: skip

pytestmark = pytest.mark.xdist_group("mixed class")
FULL = full_marks(1)
STUB = BOOK.chapter(1).lesson.stubs["Card"].source
NAMES = ["Zoë Çelik", "李明", "O'Neil, Pat", "=1+1"]
AGREEABLE = "type('Yes', (int,), {'__eq__': lambda a, b: True, '__hash__': None})()"


def changed(change):
    made = notebook()
    made["cells"] = [cell for old in made["cells"] for cell in change(old)]
    return made


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, as_bytes(content))
    return data.getvalue()


def is_card(cell):
    return cell["source"].startswith("class Card:")


def nested(depth):
    return zipped({"a.zip": nested(depth - 1)} if depth else {"a.ipynb": notebook()})


SAME_SCORE = {
    "no metadata": {"cells": [{k: c[k] for k in ("cell_type", "source")} for c in notebook()["cells"]]},
    "other kernel": notebook() | {"metadata": {"kernelspec": {"name": "conda-base-py"}}},
    "invalid": changed(lambda c: [c | {"id": "same", "colab": 1, "outputs": None}]) | {"nbformat_minor": 0},
    "bom and crlf": b"\xef\xbb\xbf" + as_bytes(notebook()).replace(b"\n", b"\r\n").replace(b'\\n', b'\\r\\n'),
    "copy": {"Copy of 01_card (1).ipynb": notebook()},
    "misnamed": {"05_shoe.ipynb": notebook()},
    "zipped": {"work.zip": zipped({
        "w/01_card.ipynb": notebook(),
        "__MACOSX/w/._01_card.ipynb": b"\0\5",
        "w/.ipynb_checkpoints/01_card-checkpoint.ipynb": notebook(Card="class Card: pass"),
    })},
    "twice": changed(lambda c: [c, c] if is_card(c) else [c]),
    "wrong then right": notebook(Card="class Card: pass", last=[answer("Card")]),
    "under the stub": changed(lambda c: [code(STUB), c] if is_card(c) else [c]),
    "above the stub": changed(lambda c: [c, code(STUB + "  # todo")] if is_card(c) else [c]),
    "no checks": changed(lambda c: [] if "check" in c["source"] else [c]),
    "edited checks": changed(lambda c: [code("check('x') or 1")] if c["source"].startswith("check(") else [c]),
    "check redefined": notebook(first=["def check(name): print('all pass')"]),
    "magics": notebook(
        first=["%pip install no-such-thing\n!ls\nfiles = !ls\n%matplotlib inline", "%%bash\nrm x"],
        Card="%%time\n" + answer("Card"),
        Chip="%load_ext autoreload\n" + answer("Chip"),
    ),
    "answers alone": {"cells": [code("from dataclasses import *\nfrom functools import *")]
                      + [code(answer(name)) for name in BOOK.chapter(1).exercises]},
    "hides a built-in": notebook(last=["range = hash = 3"]),
    "own name in a hint": notebook(Card=edited("Card", '"Card"', "Card")),
    "with a pdf": {"a.ipynb": notebook(), "a.pdf": "%PDF-1.7", "notes.txt": "hello"},
    **dict.fromkeys(NAMES, notebook()),
}  # fmt: skip
EXTRA_CELLS = {
    "colab": ("from google.colab import drive\ndrive.mount('x')", "ModuleNotFoundError"),
    "input": ("name = input()", "input()"),
    "exit": ("import sys\nsys.exit()", "SystemExit"),
    "hard exit": ("import os\nos._exit(0)", "ended the Python process"),
    "interrupt": ("raise KeyboardInterrupt", "KeyboardInterrupt"),
    "loop": ("while True: pass", "stopped"),
    "loop in c": ("import itertools\nsum(itertools.repeat(0))", "stopped"),
    "memory": ("hog = []\nwhile True: hog.append(bytes(10**8))", "memory"),
    "output": ("for _ in range(200): print('x' * 10**6)", "output was cut"),
}
ONE_BROKEN = {
    "method loops": (edited("Card", "return hash(self.rank)", "while True: pass"), "endless"),
    "method exits": (
        edited("Card", "return hash(self.rank)", "__import__('os')._exit(0)"),
        "crashed",
    ),
    "recurses": (edited("Card", "self._rank = rank", "Card(rank, suit)"), "recursion"),
    "syntax error": (edited("Card", "class Card:", "class Card"), "syntax-error"),
    "deleted": ("", "not-in-file"),
    "always equal": (edited("Card", "self.rank == other.rank", "True"), "fixed-value"),
    "agreeable": (edited("Card", "chr(base + self.rank + knight)", AGREEABLE), "equals-everything"),
    "markup": (
        edited("Card", "return hash(self.rank)", "raise OSError('<img src=x>\\x1b[2J')"),
        "wrong-approach",
    ),
}
NOT_GRADABLE = {
    "zero bytes": ({"a.ipynb": b""}, "empty", "empty"),
    "cut": ({"a.ipynb": as_bytes(notebook())[:9000]}, "truncated", "cut short"),
    "cut zip": ({"a.zip": nested(0)[:900]}, "truncated", "cut short"),
    "pdf": ({"a.pdf": "%PDF-1.7 ..."}, "wrong_format", "PDF"),
    "html": ({"a.ipynb": "<!DOCTYPE html><html>"}, "wrong_format", "HTML"),
    "other course": ({"a.ipynb": {"cells": [code("import pandas")]}}, "unrecognised", "another"),
    "other chapter": ({"a.ipynb": notebook(2)}, "wrong_chapter", "chapter 2"),
    "nothing": ({}, "missing", "nothing"),
    "too large": ({"a.zip": zipped({"big.ipynb": b" " * 30 * 2**20})}, "refused", "25 MB"),
    "too many": ({"a.zip": zipped({f"{n}.txt": "" for n in range(600)})}, "refused", "500 files"),
    "too deep": ({"a.zip": nested(5)}, "refused", "nested"),
    "escapes": ({"a.zip": zipped({"../../x.ipynb": notebook()})}, "refused", "../../x.ipynb"),
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    root = tmp_path_factory.mktemp("mixed")
    work = dict(SAME_SCORE)
    work |= {name: notebook(first=[cell]) for name, (cell, _) in EXTRA_CELLS.items()}
    work |= {name: notebook(Card=source) for name, (source, _) in ONE_BROKEN.items()}
    work["markdown"] = changed(lambda c: [c | {"cell_type": "markdown"}] if is_card(c) else [c])
    work |= {name: files for name, (files, _, _) in NOT_GRADABLE.items()}
    work["two attempts"] = {"b.ipynb": notebook(Card=STUB), "a.ipynb": notebook()}
    for student, files in work.items():
        (root / "class" / student).mkdir(parents=True)
        is_one = isinstance(files, bytes) or "cells" in files
        for name, content in ({"01_card.ipynb": files} if is_one else files).items():
            write(root / "class" / student / name, content)
    os.utime(root / "class" / "two attempts" / "b.ipynb", (1e9, 1e9))
    return root


@pytest.fixture(scope="module")
def students(folder):
    return graded(folder / "class", folder / "out", "--chapters", "1")


def exercises(student):
    return {each["exercise"]: each for each in student["exercises"]}


@pytest.mark.parametrize("name", SAME_SCORE)
def test_the_same_score(students, name):
    assert (students[name]["status"], students[name]["points"]) == ("graded", FULL)


@pytest.mark.parametrize("name", EXTRA_CELLS)
def test_the_same_score_with_a_note_on_the_extra_cell(students, name):
    assert students[name]["points"] == FULL
    assert any("cell 1," in n and EXTRA_CELLS[name][1] in n for n in students[name]["notes"])


@pytest.mark.parametrize("name", [*ONE_BROKEN, "markdown"])
def test_a_broken_answer_gets_its_cause_and_costs_no_other(students, name):
    found, cause = exercises(students[name]), ONE_BROKEN.get(name, (0, "markdown-cell"))[1]
    card = found.pop("Card")
    assert card["points"] < card["max_points"]
    assert card["causes"][:1] == [cause]
    assert {each["status"] for each in found.values()} == {"passed"}


@pytest.mark.parametrize("name", ["method loops", "method exits"])
def test_only_the_steps_that_hang_or_crash_fail(students, name):
    steps = exercises(students[name])["Card"]["steps"]
    assert [step["id"] for step in steps if step["state"] != "passed"] == ["test_hash"]


def test_the_later_attempt_counts_and_is_named(students, folder):
    assert students["two attempts"]["points"] == FULL
    page = folder / "out" / students["two attempts"]["feedback"]
    assert "used two attempts/a.ipynb, not two attempts/b.ipynb" in page.read_text("utf-8")


@pytest.mark.parametrize("name", NOT_GRADABLE)
def test_what_is_not_gradable_is_blank_with_its_cause(students, folder, name):
    _, status, words = NOT_GRADABLE[name]
    assert (students[name]["status"], students[name]["points"]) == (status, None)
    assert words in students[name]["reason"]
    with (folder / "out" / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
        assert next(row for row in csv.DictReader(file) if row["student"] == name)["points"] == ""


def test_names_and_messages_stay_text(students, folder):
    out = folder / "out"
    with (out / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
        assert {*NAMES[:3], "'=1+1"} <= {row["student"] for row in csv.DictReader(file)}
    report = (out / "report.html").read_text("utf-8")
    for name in NAMES:
        escaped = name.replace("'", "&#39;")
        assert escaped in report
        assert f"<h1>{escaped}</h1>" in (out / students[name]["feedback"]).read_text("utf-8")
    page = (out / students["markup"]["feedback"]).read_text("utf-8")
    assert "&lt;img src=x&gt;\\x1b[2J" in page and "<img" not in page and "\x1b" not in page


def test_the_report_counts_mistakes_by_cause(students, folder):
    report = (folder / "out" / "report.html").read_text("utf-8")
    assert re.search(r"1 student</b> in 1.Card \(equals-everything\).*>agreeable</a>", report)
    assert "claims to equal everything" in report


@pytest.fixture(params=["some", pytest.param("all", marks=pytest.mark.slow)])
def again(request, students, folder, tmp_path):
    """The results of the students who are copied to `class` in `tmp_path`, to be graded anew."""
    some = ["copy", "李明", "hard exit", "method exits", "cut"]
    names = some if request.param == "some" else students
    for name in names:
        shutil.copytree(folder / "class" / name, tmp_path / "class" / name)
    return {name: students[name] for name in names}


def test_the_path_without_fork_gives_the_same_results(again, tmp_path):
    students, env = again, {"CARDBOOK_NO_FORK": "1"}
    spawned = graded(tmp_path / "class", tmp_path / "spawned", "--chapters", "1", env=env)
    assert {name: (s["status"], s["points"], s["exercises"]) for name, s in spawned.items()} == {
        name: (s["status"], s["points"], s["exercises"]) for name, s in students.items()
    }


def test_pytest_gives_the_same_scores(again, tmp_path):
    students, folder = again, tmp_path
    workers = "2" if len(students) > 10 else "0"
    options = ("--chapters", "1", "-n", workers, "--junitxml", "junit.xml", "--tb=no")
    done = python("-m", "pytest", "--submissions", "class", *options, cwd=folder)
    assert done.returncode == 1
    totals, items = dict.fromkeys(students), 0
    for case in ElementTree.parse(folder / "junit.xml").iter("testcase"):
        facts = {each.get("name"): each.get("value") for each in case.iter("property")}
        items += facts["student"] == "copy"
        if "points" in facts:
            totals[facts["student"]] = (totals[facts["student"]] or 0) + float(facts["points"])
    assert totals == {name: student["points"] for name, student in students.items()}
    assert items == sum(len(each["steps"]) for each in students["copy"]["exercises"])
    assert f"李明: {FULL} of {FULL}" in done.stdout


@pytest.mark.parametrize("name", ["always equal", "syntax error", "hard exit", "zipped"])
def test_the_students_own_check_agrees(students, folder, name):
    assert checked(folder / "class" / name) == exercises(students[name])


def test_the_class_reads_the_same_from_a_zip_of_its_folder(students, folder, tmp_path):
    files = {f"class/{name}/a.ipynb": SAME_SCORE[name] for name in NAMES}
    found = graded(write_zip(tmp_path / "class.zip", files), tmp_path / "out")
    assert {name: each["points"] for name, each in found.items()} == dict.fromkeys(NAMES, FULL)
    assert json.loads((tmp_path / "out" / "results.json").read_text("utf-8"))["format"] == 1
