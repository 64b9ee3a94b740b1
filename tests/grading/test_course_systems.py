"""Canvas, Moodle, Blackboard and Gradescope, in and out."""

import csv
import json
import shutil
import subprocess
import sys
import zipfile

import pytest

from cardbook.base.errors import CardbookError
from cardbook.grading.intake import take_in
from cardbook.grading.sheets import read_sheet
from support import BOOK, cardbook, full_marks, graded, notebook, write, write_zip

FULL = full_marks(1)
LESS = notebook(Chip="")
CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Cards (77),Current Score
    Points Possible,,,,,12.50,(read only)
"Çelik, Zoë",11,s1,z,A,,
=1+1,12,s2,f,A,,
"Absent, A",13,s3,a,A,4.00,
"""
MOODLE = """\
Identifier,Full name,Email address,Status,Grade,Maximum Grade,Grade can be changed,\
Last modified (submission),Last modified (grade),Feedback comments
Participant 5,Zoë Çelik,,Submitted for grading,,12.50,Yes,"Friday, 1 May",-,
Participant 6,Zoë Çelik,,Submitted for grading - 2 hours late,,12.50,Yes,"Friday, 1 May",-,
Participant 7,李明,,No submission,,12.50,Yes,-,-,
"""
GERMAN = """\
ID;Vollständiger Name;Status;Bewertung;Bestwertung;Bewertung kann geändert werden;\
Zuletzt geändert (Abgabe);Zuletzt geändert (Bewertung);Feedback als Kommentar
Teilnehmer/in5;Zoë Çelik;Abgegeben;;12,50;Ja;-;-;
Teilnehmer/in7;李明;Keine Abgabe;;12,50;Ja;-;-;
"""


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


@pytest.mark.parametrize(
    ("system", "names", "expected"),
    [
        ("Canvas", ["doejo_11_901_a_1_2.ipynb", "doejo_11_905_a-1.ipynb", "o_neil_LATE_12_7_b.py"],
         [("doejo", "11", False, 2), ("o_neil", "12", True, 1)]),
        ("Canvas", ["anon_aB3xZ_5_a.ipynb", "LATE_anon_77_6_a.ipynb"],
         [("anon aB3xZ", "aB3xZ", False, 1), ("anon 77", "77", True, 1)]),
        ("Moodle", ["A B_5_assignsubmission_file_/a.ipynb", "C_D_6_assignsubmission_file/x/a.py"],
         [("A B", "5", False, 1), ("C_D", "6", False, 1)]),
        ("Moodle", ["all/A B_5_assignsubmission_file_a.ipynb"], [("A B", "5", False, 1)]),
        ("Blackboard", ["HW_1_a_b_attempt_2027-01-02-03-04-05_x.ipynb",
                        "HW_1_a_b_attempt_2027-01-02-03-04-05.txt",
                        "HW_1_cd_attempt_2027-01-02-03-04-05.txt"],
         [("a_b", "a_b", False, 1), ("cd", "cd", False, 0)]),
        ("plain", ["a.ipynb", "a (1).ipynb", "b/x.ipynb", "c.zip", "readme.txt"],
         [("a", "", False, 2), ("b", "", False, 1), ("c", "", False, 1)]),
        ("plain", ["a_01_card.ipynb", "a_03_factory.ipynb", "b.py"],
         [("a", "", False, 2), ("b", "", False, 1)]),
        ("plain", ["01_card.ipynb", "02_face_and_ace.ipynb"], [("in", "", False, 2)]),
    ],
)  # fmt: skip
def test_a_download_is_recognised_without_flags(tmp_path, system, names, expected):
    intake = take_in(write_zip(tmp_path / "in.zip", dict.fromkeys(names, "x")), BOOK)
    assert intake.system == system
    assert [(s.student, s.id, s.late, len(s.entries)) for s in intake.submissions] == expected


def test_canvas_from_zip_to_upload(tmp_path):
    files = {
        "celikzoe_11_905_01_card-1.ipynb": notebook(),
        "celikzoe_11_99_01_card.ipynb": LESS,
        "11_LATE_12_903_01_card.ipynb": notebook(),
    }
    write(tmp_path / "gradebook.csv", CANVAS)
    write(tmp_path / "cardbook.toml", "[late]\npenalty = 0.2")
    found = graded(write_zip(tmp_path / "s.zip", files), tmp_path / "out", cwd=tmp_path)
    assert (found["Çelik, Zoë"]["points"], found["Absent, A"]["status"]) == (FULL, "missing")
    filled = rows(tmp_path / "out" / "canvas.csv")
    assert filled[:2] == rows(tmp_path / "gradebook.csv")[:2]
    assert [(r[0], r[5]) for r in filled[2:]] == [
        ("Çelik, Zoë", "12.5"), ("'=1+1", "10"), ("Absent, A", "4.00"),
    ]  # fmt: skip


def test_moodle_from_zip_to_upload(tmp_path):
    files = {f"Zoë Çelik_{n}_assignsubmission_file/a.ipynb": notebook() for n in (5, 6)}
    sheet = write(tmp_path / "elsewhere" / "sheet.csv", MOODLE)
    found = graded(write_zip(tmp_path / "s.zip", files), tmp_path / "out", "--sheet", sheet)
    assert [(name, each["late"]) for name, each in found.items()] == [
        ("Zoë Çelik (5)", False), ("Zoë Çelik (6)", True), ("李明", False),
    ]  # fmt: skip
    filled = rows(tmp_path / "out" / "moodle.csv")
    assert [(row[4], row[8]) for row in filled[1:]] == [("12.5", "-"), ("12.5", "-"), ("", "-")]
    assert filled[1][9] == f"{FULL} of {FULL} points."


def test_blackboards_later_attempt_counts_and_can_be_late(tmp_path):
    files = {
        "HW_ab_attempt_2027-01-03-00-00-00_a.ipynb": notebook(),
        "HW_ab_attempt_2027-01-01-00-00-00_z.ipynb": LESS,
    }
    write(tmp_path / "cardbook.toml", "[late]\npenalty = 0.5\ndue = 2027-01-02")
    found = graded(write_zip(tmp_path / "s.zip", files), tmp_path / "out", cwd=tmp_path)
    assert found["ab"]["points"] == FULL / 2


def with_semicolons(text):
    lines = [";".join(row) for row in csv.reader(text.splitlines())]
    return "\n".join(lines).replace("12.50", "12,50")


@pytest.mark.parametrize("text", [CANVAS, MOODLE], ids=["canvas", "moodle"])
@pytest.mark.parametrize(
    "save",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        with_semicolons,
        lambda text: "sep=;\n" + with_semicolons(text),
        lambda text: "My class\n\n" + text.replace("\n", "\n,,,\n\n"),
    ],
)
def test_a_sheet_reads_the_same_however_it_was_saved(tmp_path, text, save):
    plain, saved = (read_sheet(write(tmp_path / "a.csv", each)) for each in (text, save(text)))
    assert (saved.seats, saved.grade_column) == (plain.seats, plain.grade_column)
    assert {seat.maximum for seat in saved.seats.values()} == {12.5}


def test_moodles_headers_may_be_in_another_language(tmp_path):
    sheet = read_sheet(write(tmp_path / "a.csv", GERMAN))
    assert (sheet.grade_column, sheet.comment_column) == (3, 8)
    assert [(id, s.name, s.maximum) for id, s in sheet.seats.items()] == [
        ("5", "Zoë Çelik", 12.5), ("7", "李明", 12.5),
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (CANVAS.replace("Current Score", "Quiz (78)"), "name the one to fill with --column"),
        (CANVAS.replace("12.50", '"1,250"'), "line 2.*decimal comma or a thousands comma"),
        (CANVAS.replace(",13,", ",12,"), "lines 4 and 5: both have the id 12"),
        (CANVAS.replace(",13,", ",1.3E+5,"), "line 5.*spreadsheet"),
        (CANVAS.replace('"Absent, A"', "Absent, A"), "line 5"),
        (MOODLE.replace("Maximum Grade", "Scale"), 'no "Maximum Grade"'),
        ("a,b\n1,2\n", "not a Canvas gradebook or a Moodle"),
        ("", "empty"),
    ],
    ids=range(8),
)
def test_an_ambiguous_sheet_names_the_cause(tmp_path, text, cause):
    with pytest.raises(CardbookError, match=cause):
        read_sheet(write(tmp_path / "a.csv", text))


def test_a_column_can_be_named(tmp_path):
    text = CANVAS.replace("Current Score", "Quiz (78)").replace("(read only)", "5")
    assert read_sheet(write(tmp_path / "a.csv", text), "quiz").seats["11"].maximum == 5


def test_the_sample_class_grades_as_the_guide_says(tmp_path):
    assert cardbook("sample", "demo", "--students", "14", cwd=tmp_path).returncode == 0
    found = graded("demo/submissions.zip", tmp_path / "demo" / "graded", cwd=tmp_path)
    assert {each["status"] for each in found.values()} == {"graded", "truncated", "missing"}
    assert sum(bool(row[3]) for row in rows(tmp_path / "demo/graded/canvas.csv")[2:]) == 12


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
    write(root / "submission" / "mine.ipynb", LESS)
    found = results()
    assert found["score"] == FULL - 3 + 5
    assert [(t["name"], t["score"], t["max_score"], t["status"]) for t in found["tests"][::5]] == [
        ("1. Chip", 0, 3, "failed"), ("1. private checks", 0, 1, "failed"),
    ]  # fmt: skip
    assert "secret" not in json.dumps(found)
