"""Which of a student's files counts, what is passed over, and what lies beside it."""

import os

import pytest

from cardbook.grading.intake import take_in
from cardbook.marking.attempts import PASSED_OVER, choose
from cardbook.marking.entries import file_entry, folder_entries
from cardbook.marking.own_work import own_work
from cardbook.running.guard import Limits
from support import BOOK, answer, as_bytes, cardbook, notebook, write, write_zip

ONE = BOOK.chapter(1)
DONE, DRAFT = as_bytes(notebook()), as_bytes(notebook(Chip=ONE.lesson.stubs["Chip"].source))
SMALL = Limits(file_mb=1, files=20)
VIDEO = os.urandom(2**20 + 1)


def chosen(folder, files, *, times=(), at_home=False):
    for number, (name, content) in enumerate(files.items()):
        when = 1e9 + (times[number] if times else 0)
        os.utime(write(folder / name, content), (when, when))
    return choose(list(folder_entries(folder)), BOOK, None, SMALL, at_home=at_home)


def downloaded(folder, files):
    [student] = take_in(write_zip(folder / "download.zip", files), BOOK).submissions
    return choose(student.entries, BOOK, None, SMALL)


@pytest.mark.parametrize("other", ["01_card_backup", "01_card FINAL", "Copy of 01_card", "zz"])
@pytest.mark.parametrize("times", [(0, 0), (0, 0.5)])
def test_of_two_files_with_one_time_the_finished_one_counts(tmp_path, other, times):
    for done, draft in [("01_card", other), (other, "01_card")]:
        files = {f"{done}.ipynb": DONE, f"{draft}.ipynb": DRAFT}
        choice = chosen(tmp_path / done, files, times=times)
        assert choice.notes == [f"Chapter 1: used {done}.ipynb, not {draft}.ipynb"]


@pytest.mark.parametrize(
    ("files", "times", "counts"),
    [
        ({"a.ipynb": DONE, "a FINAL.ipynb": DONE}, (0, 0), "a FINAL.ipynb"),
        ({"a.ipynb": DONE, "a_backup.ipynb": DONE}, (0, 60), "a.ipynb"),
        ({"a.ipynb": DONE, "old/a.ipynb": DONE}, (0, 60), "a.ipynb"),
        ({"a.ipynb": DONE, "b.ipynb": DRAFT}, (0, 60), "b.ipynb"),
        ({"a FINAL.ipynb": DONE, "a.ipynb": DONE}, (0, 60), "a.ipynb"),
    ],
    ids=range(5),
)
def test_otherwise_the_later_counts_unless_it_is_a_backup(tmp_path, files, times, counts):
    assert chosen(tmp_path, files, times=times).files[ONE].entry.name == counts


def test_canvass_order_of_upload_does_not_make_a_draft_count(tmp_path):
    choice = downloaded(tmp_path, {"a_1_900_a FINAL.ipynb": DONE, "a_1_950_a.ipynb": DRAFT})
    assert choice.files[ONE].entry.given == "a FINAL.ipynb"


@pytest.mark.parametrize(
    ("name", "time", "is_told"),
    [("b.ipynb", 60, True), ("b.7z", 0, True), ("b.ipynb", -60, False), ("b.pdf", 60, False)],
)
def test_a_later_file_that_cannot_be_read_is_told_of(tmp_path, name, time, is_told):
    choice = chosen(tmp_path, {"a.ipynb": DRAFT, name: DONE[:900]}, times=(0, time))
    assert choice.files[ONE].entry.name == "a.ipynb"
    assert any(PASSED_OVER in note and name in note for note in choice.notes) == is_told


@pytest.mark.parametrize("name", ["b.7z", "b.docx", "b.tar.gz", "b.RAR", "02_face_and_ace.png"])
def test_what_may_be_another_chapter_is_a_fault(tmp_path, name):
    choice = chosen(tmp_path, {"a.ipynb": DONE, name: b"\0\0\1"})
    assert [(fault.status, name in str(fault)) for fault in choice.faults] == [
        ("wrong_format", True)
    ]


STRAYS = {
    "video": {"demo.mp4": VIDEO},
    "venv": {f"venv/lib/{n}.py": "" for n in range(30)},
    "other environment": {"e/pyvenv.cfg": "", **{f"e/bin/{n}": "" for n in range(30)}},
    "handout": {"20_x/chapter.toml": "", "20_x/given.py": "class Chip(", "test_handout.py": "("},
    "pictures": {f"pictures/{n}.png": "" for n in range(30)},
    "data": {f"data/{n}.txt": "" for n in range(30)} | {"big.json": VIDEO},
    "untitled": {"Untitled.ipynb": b"", "Untitled1.ipynb": {"cells": []}, "untitled.py": b""},
    "scratch": {"scratch.py": "print((1,", "latin.py": b"# \xe9\n"},
}


@pytest.mark.parametrize("kind", STRAYS)
def test_what_is_plainly_not_work_costs_nothing(tmp_path, kind):
    files = STRAYS[kind] | {"zz.ipynb": DONE}
    archive = write_zip(tmp_path / "made.zip", files).read_bytes()
    for choice in (chosen(tmp_path / "a", files), chosen(tmp_path / "b", {"w.zip": archive})):
        assert (list(choice.files), choice.faults, choice.notes) == ([ONE], [], [])


def test_a_file_that_a_student_names_is_read_whatever_its_ending(tmp_path):
    entry = file_entry(write(tmp_path / "a.json", DONE), "a.json")
    assert list(choose([entry], BOOK, None, SMALL, at_home=True).files) == [ONE]


def test_when_nothing_counts_a_limit_is_named_before_a_stray_file(tmp_path):
    choice = chosen(tmp_path, {f"{n}.txt": "" for n in range(30)})
    assert "limit of 20 files" in str(choice.why_nothing)


def test_an_environment_made_in_the_workbook_itself_hides_no_notebook(tmp_path):
    files = {"w/pyvenv.cfg": "", "w/a.ipynb": DONE, "w/share/b.ipynb": b"{"}
    archive = write_zip(tmp_path / "made.zip", files).read_bytes()
    for choice in (chosen(tmp_path / "a", files), chosen(tmp_path / "b", {"w.zip": archive})):
        assert (list(choice.files), choice.faults) == ([ONE], [])


def test_a_students_own_folder_may_hold_anything_but_a_damaged_chapter(tmp_path):
    files = {"a.ipynb": DONE, "b.ipynb": b"", "syllabus.pdf": "%PDF", "c.zip": "PK", "d.txt": "1"}
    choice = chosen(tmp_path, files, at_home=True)
    assert (choice.faults, choice.modules) == ([], {"d.txt": b"1"})
    faults = chosen(tmp_path, {"02_face_and_ace.ipynb": b""}, at_home=True).faults
    assert [fault.status for fault in faults] == ["empty"]


@pytest.mark.parametrize(
    "prefix",
    [
        "doe/w/",
        "doe_11_901_",
        "Jo Doe_5_assignsubmission_file_",
        "Jo Doe_5_assignsubmission_file/",
        "HW_doe_attempt_2027-01-02-03-04-05_",
    ],
)
def test_the_files_beside_a_notebook_have_their_true_names(tmp_path, prefix):
    files = {
        "a.ipynb": DONE,
        "helpers.py": "h",
        "my chip.py": "c",
        "hands.csv": "d",
        "random.py": "r",
    }
    choice = downloaded(tmp_path, {prefix + name: content for name, content in files.items()})
    assert choice.modules == {"helpers.py": b"h", "my chip.py": b"c", "hands.csv": b"d"}
    assert len(choice.notes) == 1 and "random.py" in choice.notes[0]


def test_a_module_that_canvas_numbered_replaces_the_first(tmp_path):
    files = {"a_1_7_a.ipynb": DONE, "a_1_8_helpers.py": "old", "a_1_9_helpers-1.py": "new"}
    assert downloaded(tmp_path, files).modules["helpers.py"] == b"new"


def test_folders_beside_a_notebook_keep_their_shape(tmp_path):
    files = {
        "w/a.ipynb": DONE,
        "w/kit/x.py": "1",
        "w/data/y.txt": "2",
        "w/C:z.txt": "3",
        "q.txt": "",
    }
    choice = downloaded(tmp_path, {f"doe_1_2_w/{name}": text for name, text in files.items()})
    assert set(choice.modules) == {"kit/x.py", "x.py", "data/y.txt"}


def test_check_and_export_use_what_lies_beside_and_ignore_an_empty_notebook(tmp_path):
    cell = 'assert open("data/hands.txt").read() == "21"\n%run mychip.py'
    path = write(tmp_path / "01_card.ipynb", notebook(Chip=cell))
    write(tmp_path / "mychip.py", answer("Chip"))
    write(tmp_path / "data" / "hands.txt", "21")
    write(tmp_path / "Untitled.ipynb", {"cells": []})
    for named in (tmp_path, path):
        done = cardbook("check", "--json", "--chapters", "1", named)
        assert done.returncode == 0, done.stdout + done.stderr
        assert "hands.txt" not in done.stdout and "FileNotFoundError" not in done.stdout
    assert own_work(sorted(tmp_path.glob("*.ipynb")), None, strict=False)[1].faults == []
