"""Several assignments in one folder: with settings, without, and from a folder of format 1."""

import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from cardbook.base.errors import CardbookError
from cardbook.course.samples import samples_of
from cardbook.grading import students_files
from cardbook.grading.migration import open_term
from cardbook.grading.policy import read_policies
from cardbook.grading.store.marks import Mark
from cardbook.marking.settings import load_settings
from gradebooks import OUT, column_of, points_in, results_in, rows_of, run_grade, type_into
from support import BOOK, blocks_in, cardbook, notebook, write, write_zip

FORMAT_1 = Path(__file__).with_name("format-1")
"""Made by release 0.1.0, with a weight of 2 for 1.Bet and a late penalty of 0.1."""
COURSE = """
[late]
per_day = 0.1
grace_minutes = 30

[[assignment]]
name = "Cards"
chapters = 1
column = "HW1"
due = 2027-01-10 12:00:00
extensions = { bob = 2027-01-12 }

[[assignment]]
name = "Faces"
chapters = 2
column = "HW2"
due = 2027-01-17 12:00:00
missing = "zero"

[[assignment]]
name = "Factory"
chapters = 3
column = "HW3"
due = 2027-01-24 12:00:00

[[rubric]]
question = "2.HoleCard"
id = "tidy"
text = "Adds only what differs."
points = 2
"""
SHEET = """\
"Last Name","First Name","Username","HW1 [Total Pts: 46 Score] |1","HW2 [Total Pts: 52 Score] |2",\
"HW3 [Total Pts: 28 Score] |3"
"A","Ann","ann","","",""
"B","Bob","bob","","",""
"C","Cy","cy","","",""
"""


pytestmark = pytest.mark.usefixtures("here")


def blackboard(name, **work):
    files = {
        f"HW_{user}_attempt_2027-01-{at}-00_a.ipynb": each for user, (at, each) in work.items()
    }
    return write_zip(Path(name), files)


def grade(*arguments):
    return run_grade(*arguments, "--out", OUT)


def by_id(path, column="points"):
    return {row["id"]: row[column] for row in rows_of(path)}


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
def test_a_term():
    write(Path("cardbook.toml"), COURSE)
    write(Path("sheet.csv"), SHEET)

    # Week 1. Ann is within the grace, Bob has an extension, and Cy sends a file two days late.
    blackboard("1.zip", ann=("10-12-20", notebook(Chip="")), bob=("12-20-00", notebook()))
    grade("1.zip", "--sheet", "sheet.csv")
    assert by_id(OUT / "grades.csv") == {"ann": "43", "bob": "46", "cy": ""}
    type_into(OUT / "grades.csv", ann={"override": "10", "comment": "See me", "why": "copied"})
    left_open = (OUT / "grades.csv").read_bytes()

    # Week 2 is killed while it checks Bob, and then run again.
    slow = notebook(2, first=["import time; time.sleep(1)"])
    blackboard("2.zip", ann=("17-09-00", notebook(2)), bob=("18-09-00", slow))
    command = ["grade", "2.zip", "--out", "graded", "--jobs", "1", "--marker", "Tam"]
    records = set(OUT.glob(".records/*.json"))
    with subprocess.Popen([sys.executable, "-m", "cardbook", *command]) as process:
        while set(OUT.glob(".records/*.json")) <= records and process.poll() is None:
            time.sleep(0.02)
        process.kill()
    assert process.returncode == -9
    assert cardbook(*command).returncode == 0
    assert by_id(OUT / "grades.csv") == {"ann": "", "bob": "", "cy": "0"}
    assert "See me" not in (OUT / "grades.csv").read_text(encoding="utf-8")

    # Two markers work on copies of the folder, and disagree about Bob.
    for who, ticks in {"Tam": {"ann": ("tidy",), "bob": ("tidy",)}, "Uma": {"bob": ()}}.items():
        term = open_term(shutil.copytree(OUT, Path(who)))
        answers = {s.key: s.answers.get("2.HoleCard") for s in term.named("Faces").students}
        term.marks.add(
            Mark("faces", key, "2.HoleCard", who, "review", ticks=its, answer=answers[key])
            for key, its in ticks.items()
        )
    for who in ("Tam", "Uma"):
        shutil.copy(next(Path(who).glob(f"marks/{who}-*")), OUT / "marks")
    assert "Uma gave no item" in grade()
    assert by_id(OUT / "grades.csv") == {"ann": "52", "bob": "", "cy": "0"}
    term = open_term(OUT)
    seen = term.marks.standing("faces", "bob", "2.HoleCard")
    settled = Mark("faces", "bob", "2.HoleCard", "Uma", "agreed", None, "", ("tidy",), False)
    term.marks.add([Mark(**vars(settled) | {"answer": answers["bob"], "supersedes": seen.ids})])

    # Week 1's spreadsheet, which was never closed, is saved over week 2's, with one more edit.
    type_into(write(OUT / "grades.csv", left_open), bob={"adjustment": "-1"})
    write(Path("mail/01_card.ipynb"), notebook())
    grade("mail/01_card.ipynb", "--student", "cy", "--handed-in", "2027-01-12 09:00")
    assert by_id(OUT / "grades.csv") == {"ann": "10", "bob": "45", "cy": "36.8"}

    # Week 3, with a regrade of Bob's file; then week 1's old download again.
    files = {"ann": ("24-09-00", notebook(3)), "bob": ("24-09-00", notebook(3, Suit=""))}
    grade(blackboard("3.zip", **files))
    grade(blackboard("bob.zip", bob=("24-10-00", notebook(3))), "--why", "sent the wrong file")
    grade("1.zip")

    table = [
        [row[c] for c in ("id", "Cards", "Faces", "Factory")] for row in rows_of(OUT / "term.csv")
    ]
    assert table == [
        ["ann", "10", "52", "28"],
        ["bob", "45", "46.8", "28"],
        ["cy", "36.8", "0", ""],
    ]
    assert column_of(OUT / "term.csv", "total") == {"A, Ann": "90", "B, Bob": "119.8", "C, Cy": ""}
    upload = rows_of(OUT / "assignments" / "faces" / "blackboard.csv")
    assert [list(row.values())[-1] for row in upload] == ["52", "46.8", "0"]
    history = [
        tuple(row[c] for c in ("why", "id", "points")) for row in rows_of(OUT / "history.csv")
    ]
    assert {("copied", "ann", "10"), ("sent the wrong file", "bob", "28")} <= set(history)
    assert results_in(OUT)["A, Ann"]["comment"] == "See me"


def test_two_weeks_with_no_settings(monkeypatch):
    sheet = "Student,ID,HW1 (7)\nPoints Possible,,46\nAnn,11,\nBob,12,\nCy,13,\nDee,14,\n"
    write(Path("gradebook.csv"), sheet)
    names = ("ann_11_901_a.ipynb", "bob_12_902_a.ipynb", "cy_13_903_a.ipynb")
    grade(write_zip(Path("submissions.zip"), dict.fromkeys(names, notebook(Chip=""))))
    type_into(OUT / "grades.csv", Ann={"override": "10", "comment": "Week one"}, Dee={"points": 0})

    # Cy hands in last week's chapter again, and the run dies while it writes the pages.
    write_zip(Path("submissions.zip"), dict.fromkeys(names, notebook(2)) | {names[2]: notebook()})
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(students_files, "feedback_page", lambda *_: 1 / 0)
        grade("submissions.zip")
    assert not [*OUT.glob("feedback/*"), *OUT.glob("canvas.csv"), *OUT.glob("results.json")]
    said = grade("submissions.zip")
    assert "is the column of chapter-1" in said and not (OUT / "canvas.csv").exists()
    assert points_in(OUT) == {"Ann": 50, "Bob": 50, "Cy": None, "Dee": None}
    assert results_in(OUT)["Cy"]["status"] == "wrong_chapter"
    assert "Week one" not in (OUT / "results.json").read_text(encoding="utf-8")
    first = OUT / "assignments" / "chapter-1"
    assert points_in(first) == {"Ann": 10, "Bob": 43, "Cy": 43, "Dee": 0}
    assert column_of(first / "canvas.csv", "HW1 (7)")["Ann"] == "10"

    # One late file needs no flag. The 0 that was typed for no work does not silently stay.
    with pytest.raises(CardbookError, match="whose is 01_card"):
        grade(write(Path("01_card.ipynb"), notebook()))
    assert "1 added" in grade(write(Path("dee_LATE_14_904_a.ipynb"), notebook()))
    assert points_in(OUT) == {"Ann": 10, "Bob": 43, "Cy": 43, "Dee": None} and not first.exists()
    type_into(OUT / "grades.csv", Dee={"override": ""})

    # Settings that are written later take the assignment over, with its marks.
    write(Path("cardbook.toml"), '[weights]\n"1.Chip" = 0\n[[assignment]]\nname="One"\nchapters=1')
    assert "chapter-1 is now called One" in grade()
    assert points_in(OUT) == {"Ann": None, "Bob": 43, "Cy": 43, "Dee": 43}
    assert "10 was out of 46, not 43" in results_in(OUT)["Ann"]["queries"][0]
    assert list(rows_of(OUT / "term.csv")[0].values()) == ["Ann", "11", "", "50", "", "93"]


def test_a_download_replaces_the_class_and_an_addition_keeps_other_chapters():
    for name in "abc":
        write(Path("class", name, "1.ipynb"), notebook(Chip=""))
    write(Path("class/a/2.ipynb"), notebook(2))
    assert "yet it counts for everyone" in grade("class")
    type_into(OUT / "grades.csv", b={"adjustment": "1"})
    grade(write(Path("b.ipynb"), notebook(2)), "--missing", "zero")
    assert points_in(OUT) == {"a": 93, "b": 94, "c": 43}
    shutil.rmtree("class/c")
    write(Path("class/d/1.ipynb"), notebook(Chip=""))
    write(Path("class/e/1.ipynb"), notebook(Chip=""))
    assert "taken out: c" in grade("class")
    assert points_in(OUT) == {"a": 93, "b": 94, "d": 43, "e": 43}
    assert not (OUT / "feedback" / "c.html").exists()
    with pytest.raises(CardbookError, match="inside the submissions"):
        run_grade("class", "--out", "class/graded")
    assert not Path("class/graded").exists()


def test_other_chapters_of_one_download_correct_it_and_a_mistake_can_be_removed():
    for name in "ab":
        write(Path("class", f"{name}.pdf"), f"%PDF {name}")
    grade("class", "--chapters", "1-2")
    type_into(OUT / "grades.csv", a={"comment": "Kept"})
    assert "chapters-1-2 is now called chapter-1" in grade("class", "--chapters", "1")
    with pytest.raises(CardbookError, match="has no known chapter; name its --assignment"):
        grade(write(Path("a.pdf"), "%PDF again"))
    grade("class", "--chapters", "1", "--assignment", "resit")
    assert results_in(OUT)["a"]["comment"] == ""
    assert "Warning" not in grade("--assignment", "Resit", "--remove")
    assert results_in(OUT)["a"]["comment"] == "Kept" and not list(OUT.glob("assignments/*"))
    assert list(rows_of(OUT / "term.csv")[0])[2:-2] == ["chapter-1"]


@pytest.mark.parametrize("name", ["{}.pdf", "{}_{}_assignsubmission_file/a.pdf", "{}_{}_9_a.pdf"])
def test_another_class_leaves_no_page_or_sheet_of_the_first(name):
    sheet = write(Path("a/sheet.csv"), "Student,ID,HW (7)\nPoints Possible,,46\nA,1,\nB,2,\n")
    first = write_zip(Path("a/1.zip"), {"a_1_901_a.pdf": "%PDF", "b_2_902_a.pdf": "%PDF"})
    grade(first, "--sheet", sheet, "--chapters", "1")
    files = {name.format(who, id): f"%PDF {who}" for who, id in (("c", 33), ("d", 44))}
    grade(write_zip(Path("2.zip"), files), "--chapters", "1")
    assert sorted(path.stem for path in OUT.glob("feedback/*")) == ["c", "d"]
    assert not (OUT / "canvas.csv").exists()


def test_a_time_from_moodles_worksheet_outlasts_the_worksheet():
    header = "Identifier,Full name,Status,Grade,Maximum Grade,Last modified (submission)\n"
    row = 'Participant 6,Bo,Submitted,,10,"Sunday, 3 May 2026, 2:00 AM"\n'
    sheet = write(Path("a/sheet.csv"), header + row)
    write(Path("cardbook.toml"), "chapters = 1\n[late]\nper_day = 0.1\ndue = 2026-05-01")
    download = write_zip(Path("1.zip"), {"Bo_6_assignsubmission_file/a.pdf": "%PDF"})
    grade(download, "--sheet", sheet)
    type_into(OUT / "grades.csv", Bo={"chapter_1": "40"})
    grade(download)
    assert points_in(OUT) == {"Bo": 32}


def test_a_second_section_stays_beside_the_first():
    for name in ("A/a", "A/b", "B/c", "B/d", "B/e"):
        write(Path(f"{name}.pdf"), f"%PDF {name}")
    for arguments in (["A"], ["B", "--add"], ["B"], ["A"]):
        grade(*arguments, "--chapters", "1")
    assert list(points_in(OUT)) == list("abcde")
    grade("A", "--chapters", "1", "--replace")
    assert list(points_in(OUT)) == list("ab")


def test_a_student_who_is_named_by_number_survives_a_spreadsheet():
    for name in ("00123", "0456"):
        write(Path("class", f"{name}.pdf"), "%PDF")
    grade("class", "--chapters", "1")
    typed = {"00123": {"student": "123", "points": 9}, "0456": {"student": "456", "row": ""}}
    type_into(OUT / "grades.csv", **typed)
    assert "Warning" not in grade()
    assert points_in(OUT) == {"00123": 9, "0456": None}


def test_the_report_leads_from_each_count_to_the_students_code():
    wrong = next(s for s in samples_of(BOOK.chapter(1), "Card") if s.cause)
    write(Path("class/a.ipynb"), notebook(Card=wrong.code))
    grade("class")
    report = (OUT / "report.html").read_text(encoding="utf-8")
    count = report[report.index(f"({wrong.cause})") :].partition("</details>")[0]
    assert '<a href="feedback/a.html#1.Card">a</a>' in count
    page = (OUT / "feedback" / "a.html").read_text(encoding="utf-8")
    assert "<details open><summary>Your code" in page.partition('<section id="1.Card">')[2]


def old_folder():
    shutil.copytree(FORMAT_1, OUT)
    type_into(OUT / "grades.csv", Eve={"points": "40"}, Ann={"adjustment": "-2"})
    return {"Ann": 49, "Bob": 45, "Cy": 30, "Dee": None, "Eve": 40}


def test_a_folder_of_format_1_keeps_its_marks_with_neither_download_nor_settings():
    shutil.copytree(FORMAT_1, OUT)
    grade()
    for old, new in zip(rows_of(FORMAT_1 / "grades.csv"), rows_of(OUT / "grades.csv"), strict=True):
        assert list(new.items())[: len(old)] == list(old.items())
    for name, old in results_in(FORMAT_1).items():
        new = results_in(OUT)[name]
        assert {key: new[key] for key in old} == old | {"exercises": new["exercises"]}
        for before, after in zip(old["exercises"], new["exercises"], strict=True):
            assert {key: after[key] for key in before} == before
    assert column_of(OUT / "canvas.csv", "Cards (77)") == column_of(
        FORMAT_1 / "canvas.csv", "Cards (77)"
    )
    for path in ("grades.csv", "results.json", "feedback/Dee.html"):
        assert (OUT / "store/format-1" / path).read_bytes() == (FORMAT_1 / path).read_bytes()


def test_a_folder_of_format_1_takes_a_late_file_and_then_the_next_week():
    marks, late = old_folder(), write(Path("dee_14_904_a.ipynb"), notebook())
    with pytest.raises(CardbookError, match="was graded with a settings file"):
        grade(late)
    write(Path("cardbook.toml"), '[weights]\n"1.Bet" = 2\n[late]\npenalty = 0.1')
    grade(late)
    assert points_in(OUT) == marks | {"Dee": 51}
    grade(write_zip(Path("2.zip"), {"eve_15_905_a.ipynb": notebook(2)}))
    assert points_in(OUT) == {"eve": 50}
    assert points_in(OUT / "assignments" / "chapter-1") == marks | {"Dee": 51}


def test_a_grades_csv_of_format_1_is_enough():
    old_folder()
    (OUT / "results.json").unlink()
    files = {"ann_11_901_a.ipynb": notebook(), "eve_15_905_a.ipynb": notebook()}
    grade(write_zip(Path("1.zip"), files))
    assert points_in(OUT) == {"Ann": 44, "Bob": None, "Cy": 30, "Dee": None, "Eve": 40}


def test_the_manuals_assignments_are_valid():
    settings = write(Path("cardbook.toml"), blocks_in("grading.md", "toml")[1])
    policies = read_policies(load_settings(settings, None))
    first, second = policies.declared
    assert (first.late.per_day, len(first.late.extensions), first.missing) == (0.1, 1, "zero")
    assert {item.question.partition(".")[0] for item in second.rubric} == {"1", "14"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('[assignment]\nname = "a"', r"write \[\[assignment\]\]"),
        ('[[assignment]]\nname = "a"', "needs its chapters"),
        ('[[assignment]]\nname = "a"\nchapters = 1\n' * 2, "two assignments are called a"),
        ('[[assignment]]\nname = "a"\nchapters = 1\ndue = "2027-01-01"', "without quotes"),
        ('[[assignment]]\nname = "a"\nchapters = 1\nrubric = true', "has a rubric.toml"),
        ('[late]\ndue = 2027-01-01\n[[assignment]]\nname = "a"\nchapters = 1', "move it into one"),
        ("[late]\nper_day = 5", "write 0.1 for 10%"),
        ('missing = "0"', 'must be "blank" or "zero"'),
        ('[[rubric]]\nquestion = "1.card"\nid = "a"\ntext = ""\npoints = 1', "no question 1.card"),
        ('[[rubric]]\nquestion = "1.Card"\nid = "a"\ntext = ""\npoints = "1"', "must be a number"),
    ],
)
def test_a_fault_in_the_terms_settings_is_named(text, cause):
    with pytest.raises(CardbookError, match=f"cardbook.toml: .*{cause}"):
        read_policies(load_settings(write(Path("cardbook.toml"), text), None))


def test_the_gradescope_zip_can_go_in_a_folder():
    assert cardbook("gradescope", "--chapters", "1", "--out", ".").returncode == 0
    assert Path("autograder.zip").is_file()
