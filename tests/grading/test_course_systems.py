"""Canvas, Moodle and Blackboard, in and out."""

import csv
import io
import zipfile
from datetime import datetime

import pytest

from cardbook.base.errors import CardbookError
from cardbook.grading.intake import seat, take_in, timing
from cardbook.grading.returns import Grade, feedback_zip, upload
from cardbook.grading.seating import read_sheet
from cardbook.grading.systems.model import Sheet
from cardbook.grading.tables import same_id
from cardbook.results.codec import from_json, to_json
from support import BOOK, answer, cardbook, full_marks, graded, notebook, write, write_zip

TENTH = BOOK.chapter(10).name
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
BLACKBOARD = """\
Last Name,First Name,Username,Student ID,Total [Total Pts: up to 60 Score] |7,\
Cards [Total Pts: 12.50 Score] |9
Çelik,Zoë,z_celik,1,,Needs Grading
Li,Ming,123,2,,
Absent,A,aa,3,4,4
"""
TEAMS = """\
Identifier,Full name,Status,Group,Grade,Maximum Grade,Last modified (grade)
Participant 1,Ann Ash,Submitted,Team A,,10,-
Participant 2,Bob Beech,Submitted,Team A,,10,-
Participant 3,Cy Cedar,Submitted,Team_B,,10,-
Participant 4,Di Elm,No submission,Team C,,10,-
"""
HALF, NOTHING = Grade(23, 46, "23 of 46 points."), Grade(None, 46, "Not graded: nothing.")


def rows(text, delimiter=","):
    return list(csv.reader(io.StringIO(text.removeprefix("\ufeff")), delimiter=delimiter))


def called(folder, files, sheet=None, *, given=True, column=None, known=None):
    """The intake of a download, with a sheet that is given or that only lies beside it."""
    files = files if isinstance(files, dict) else dict.fromkeys(files, "x")
    source = write_zip(folder / "download.zip", files)
    path = sheet and write(folder / "sheet.csv", sheet)
    intake = take_in(source, BOOK)
    seat(intake, source, path if given else None, column, out=folder / "out", known=known)
    return intake


def who(intake):
    return {s.student: [e.name for e in s.entries] for s in intake.submissions}


def uploaded(intake, **grades):
    """The upload, from the sheet as it is stored. A keyword's leading _ is not part of the id."""
    sheet = intake.sheet and from_json(to_json(intake.sheet), Sheet)
    return upload(intake.system, sheet, {id.lstrip("_"): grade for id, grade in grades.items()})


def packed(intake):
    data = feedback_zip((s.address, s.student) for s in intake.submissions)
    archive = zipfile.ZipFile(io.BytesIO(data))
    return {name: archive.read(name).decode() for name in archive.namelist()}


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
        ("plain", ["alice_101_01_card.ipynb", "bob_101_01_card.ipynb"],
         [("alice_101_01_card", "", False, 1), ("bob_101_01_card", "", False, 1)]),
        ("plain", ["al_101_2_hw.ipynb", "bo_101_2_hw.ipynb"],
         [("al_101_2_hw", "", False, 1), ("bo_101_2_hw", "", False, 1)]),
        ("plain", [f"al_7_{TENTH}.ipynb"], [(f"al_7_{TENTH}", "", False, 1)]),
        ("Canvas", ["team_1_52_901_a.py", "team_2_LATE_53_902_a.py", "doe_5400_9003_2027_a.py"],
         [("team_1", "52", False, 1), ("team_2", "53", True, 1), ("doe", "5400", False, 1)]),
        ("Blackboard", ["HW_ab_poging_2027-01-02-03-04-05_x.py",
                        "HW_cd_попытка_2027-01-02-03-04-05_x.py"],
         [("ab", "ab", False, 1), ("cd", "cd", False, 1)]),
        ("plain", ["01_card.ipynb", "02_face_and_ace.ipynb"], [("in", "", False, 2)]),
    ],
)  # fmt: skip
def test_a_download_is_recognised_without_flags(tmp_path, system, names, expected):
    intake = take_in(write_zip(tmp_path / "in.zip", dict.fromkeys(names, "x")), BOOK)
    assert intake.system == system
    assert [(s.student, s.id, s.late, len(s.entries)) for s in intake.submissions] == expected


def test_two_names_with_one_id_are_not_merged(tmp_path):
    names = [f"{name}_{id}_9{id}_a.py" for name, id in zip("abcde", "11234", strict=True)]
    with pytest.raises(CardbookError, match="of a and of b both have the id 1"):
        called(tmp_path, names)


@pytest.mark.parametrize(
    ("names", "students"),
    [
        (["Section A/al/a.ipynb", "Section A/bo/a.ipynb"], ["al", "bo"]),
        (["Sec A/al/a.ipynb", "Sec A/bo/a.ipynb", "Sec B/cy/a.ipynb"], ["al", "bo", "cy"]),
        (["Mon/al/a.ipynb", "Mon/bo/a.ipynb", "Tue/cy/a.ipynb", "Tue/di/a.ipynb"],
         ["al", "bo", "cy", "di"]),
        (["lab 1/al.ipynb", "lab 1/bo.ipynb", "lab 2/cy.ipynb"], ["al", "bo", "cy"]),
        (["al/draft/a.ipynb", "al/final/a.ipynb", "bo/v1/a.ipynb", "bo/v2/a.ipynb"], ["al", "bo"]),
        ([f"{s}/cards_{v}.ipynb" for s in "xy" for v in ("v1", "v2", "3", "final")], ["x", "y"]),
        ([f"Mon/s00{n}/a.ipynb" for n in (1, 2)], ["s001", "s002"]),
        (["al/a.ipynb", "al/b.ipynb", "bo/a.ipynb", "bo/b.ipynb"], ["al", "bo"]),
    ],
)  # fmt: skip
def test_a_section_is_not_a_student(tmp_path, names, students):
    for name in names:
        write(tmp_path / "class" / name, LESS)
    whole = write_zip(tmp_path / "a.zip", dict.fromkeys(names, LESS))
    for source in (tmp_path / "class", whole):
        assert [s.student for s in take_in(source, BOOK).submissions] == students


def test_one_folder_that_may_hold_several_people_is_asked_about(tmp_path):
    names = ["al/a.ipynb", "bo/a.ipynb", "cy/di/a.ipynb", "cy/ed/a.ipynb"]
    intake = called(tmp_path, dict.fromkeys(names, LESS))
    assert list(who(intake)) == ["al", "bo", "cy"]
    assert intake.warnings == ["cy is taken as one student. Are di and ed in it students?"]


def test_a_folder_for_each_chapter_is_one_students(tmp_path):
    files = {f"{s}/{f}/a.ipynb": notebook(n) for s in "xy" for f, n in (("cards", 1), ("aces", 2))}
    assert list(who(called(tmp_path, files))) == ["x", "y"]


@pytest.mark.parametrize(
    ("inside", "question"),
    [
        (["al/a.ipynb", "bo/a.ipynb"], "al is in both hw1 and hw2"),
        (["al_11_901_a.ipynb", "bo_12_902_a.ipynb"], "hw1 looks like a Canvas download"),
        (["01_card.ipynb"], "are hw1 and hw2 students?"),
    ],
)
def test_a_folder_of_assignments_gets_a_question(tmp_path, inside, question):
    for name in ("hw1.zip", "hw2.zip"):
        write_zip(tmp_path / name, dict.fromkeys(inside, LESS))
    with pytest.raises(CardbookError, match=question):
        take_in(tmp_path, BOOK)


def test_one_students_late_zip_is_theirs_and_a_class_named_alike_is_not(tmp_path):
    late = write_zip(tmp_path / "doe_LATE_11_901_work.zip", {"01_card.ipynb": "x"})
    whole = write_zip(tmp_path / "cs_101_2027_fall.zip", {"al.ipynb": "x", "bo.ipynb": "x"})
    assert [(s.id, s.late) for s in take_in(late, BOOK).submissions] == [("11", True)]
    assert [s.student for s in take_in(whole, BOOK).submissions] == ["al", "bo"]


def test_a_later_file_is_seated_on_the_sheet_of_an_earlier_run(tmp_path):
    known = called(tmp_path / "a", ["celikzoe_11_9_a.py"], CANVAS).sheet
    for name in ("absenta_LATE_13_10_a.py", "A Absent.ipynb", "13.ipynb"):
        later = called(tmp_path / name, [name], known=known)
        assert [(s.student, s.id) for s in later.submissions if s.entries] == [("Absent, A", "13")]


def test_canvas_from_zip_to_upload(tmp_path):
    files = {
        "celikzoe_11_905_01_card-1.ipynb": notebook(),
        "celikzoe_11_99_01_card.ipynb": LESS,
        "11_LATE_12_903_01_card.ipynb": notebook(Chip="from helpers import Chip"),
        "11_LATE_12_904_helpers.py": "from dataclasses import *\n" + answer("Chip"),
    }
    write(tmp_path / "gradebook.csv", CANVAS)
    write(tmp_path / "cardbook.toml", "[late]\npenalty = 0.2")
    found = graded(write_zip(tmp_path / "s.zip", files), tmp_path / "out", cwd=tmp_path)
    assert (found["Çelik, Zoë"]["points"], found["Absent, A"]["status"]) == (FULL, "missing")
    filled = rows((tmp_path / "out" / "canvas.csv").read_text(encoding="utf-8"))
    assert [(r[0], r[5]) for r in filled[1:]] == [
        ("    Points Possible", "12.50"), ("Çelik, Zoë", "12.5"), ("'=1+1", "10"),
        ("Absent, A", "4.00"),
    ]  # fmt: skip


def test_canvas_gets_back_one_column_and_keeps_an_excused_student(tmp_path):
    text = (
        CANVAS.replace("Current Score", "Quiz (78)").replace("f,A,,", "f,A,EX,3") + "Total,,,,,4,3"
    )
    intake = called(tmp_path, ["celikzoe_11_9_a.py", "11_12_10_a.py"], text, column="cards")
    made = uploaded(intake, _11=HALF, _12=HALF, _13=NOTHING)
    assert [row[4:] for row in rows(made.text)] == [
        ["Section", "Cards (77)"], ["", "12.50"], ["A", "6.25"], ["A", "EX"], ["A", "4.00"],
    ]  # fmt: skip
    assert (made.name, made.warnings) == (
        "canvas.csv",
        ["=1+1 is excused on the sheet, and stays so."],
    )


def test_canvas_with_two_name_columns_and_decimal_commas(tmp_path):
    text = "LastName;FirstName;ID;Section;Cards (77);Quiz (78)\nPoints Possible;;;;25;5\n"
    intake = called(tmp_path, ["doejo_11_9_a.py"], text + "Doe;Jo;11;A;;4,50\n", column="Cards")
    assert list(who(intake)) == ["Doe, Jo"]
    assert rows(uploaded(intake, _11=HALF).text, ";")[2] == ["Doe", "Jo", "11", "A", "12,5"]


def test_canvas_gets_its_own_headings_back_in_its_own_order(tmp_path):
    intake = called(tmp_path, ["doejo_11_9_a.py"], "section,Cards (77),id,STUDENT\nA,,11,Jo Doe\n")
    assert rows(uploaded(intake, _11=HALF).text) == [
        ["Student", "ID", "Section", "Cards (77)"], ["Jo Doe", "11", "A", "23"],
    ]  # fmt: skip


def test_a_filled_column_beside_the_download_is_not_replaced_unasked(tmp_path):
    text, files = CANVAS.replace("Cards", "Midterm"), ["absenta_13_9_a.py"]
    intake = called(tmp_path, files, text, given=False)
    assert intake.sheet is None
    assert '"Midterm (77)"' in intake.warnings[0] and "sheet.csv" in intake.warnings[0]
    asked = uploaded(called(tmp_path, files, text), _13=HALF)
    assert asked.warnings == ['The upload replaces 1 of the grades in "Midterm (77)" (Absent, A).']


def test_an_empty_column_beside_the_download_is_used_and_named(tmp_path):
    intake = called(tmp_path, ["celikzoe_11_9_a.py"], CANVAS, given=False)
    assert intake.warnings == [f'The grades go in "Cards (77)", from {tmp_path / "sheet.csv"}.']


def test_a_canvas_group_is_said_to_be_one(tmp_path):
    text = CANVAS + '"One, User",1,s4,u,A,,\n'
    intake = called(tmp_path, ["team_1_11_901_a.py", "absenta_13_12_902_a.py"], text)
    found = {s.id: (s.group, bool(s.entries), bool(s.doubt)) for s in intake.submissions}
    assert found == {
        "11": ("team_1", True, False), "13": ("", True, False),
        "12": ("", False, True), "1": ("", False, True),
    }  # fmt: skip
    assert "team_1 (Çelik, Zoë)" in intake.warnings[0]


def test_canvas_finds_the_user_and_attachment_in_each_pages_name(tmp_path):
    names = ["team_1_52_901_a.py", "7_LATE_53_902_a.py", "doe_54_text.html", "anon_aB3_903_a.py"]
    names += ["li_55_904_a.ipynb", "li_55_905_demo.mp4"]
    assert packed(called(tmp_path, names)) == {
        "li_55_904_feedback.html": "li",
        "team1_52_901_feedback.html": "team_1",
        "student7_53_902_feedback.html": "7",
        "anon_aB3_903_feedback.html": "anon aB3",
    }


def test_moodle_from_download_to_upload(tmp_path):
    text = MOODLE.replace("1 May", "1 May 2026, 3:04 PM")
    intake = called(tmp_path, [f"Zoë Çelik_{n}_assignsubmission_file/a.py" for n in (5, 6)], text)
    when = datetime(2026, 5, 1, 15, 4)
    assert [(s.student, *timing(s, [])) for s in intake.submissions] == [
        ("Zoë Çelik (5)", False, when), ("Zoë Çelik (6)", True, when), ("李明", False, None),
    ]  # fmt: skip
    assert intake.times_known and intake.says_late
    filled = rows(uploaded(intake, _5=HALF, _7=NOTHING).text)
    assert [(row[4], row[9]) for row in filled[1:]] == [
        ("6.25", HALF.remark), ("", ""), ("", NOTHING.remark),
    ]  # fmt: skip
    assert list(packed(intake)) == [
        f"{name}_assignsubmission_file_/feedback.html"
        for name in ("Zoë Çelik_5", "Zoë Çelik_6", "李明_7")
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("before", "grade", "after"),
    [
        (("", "Not graded: nothing was handed in."), HALF, ("6.25", HALF.remark)),
        (("1.00", "<p>3.5 of 46 points. Late.</p>"), HALF, ("6.25", HALF.remark)),
        (("1.00", "See me."), HALF, ("6.25", "See me.")),
        (("12.00", ""), NOTHING, ("12.00", "")),
        (("12.00", "Not graded: nothing was handed in."), NOTHING, ("12.00", "")),
    ],
)
def test_a_moodle_regrade_replaces_our_comment_and_no_other(tmp_path, before, grade, after):
    text = MOODLE.replace(",,12.50,Yes,-,-,", ",{},12.50,Yes,-,-,{}".format(*before))
    intake = called(tmp_path, ["李明_7_assignsubmission_file/a.py"], text)
    row = rows(uploaded(intake, _7=grade).text)[3]
    assert (row[4], row[9]) == after


@pytest.mark.parametrize(
    "text",
    [TEAMS, "ID,Name,Status,Gruppe,Bewertung,Bestwertung,Geändert\n" + TEAMS.partition("\n")[2]],
    ids=["english", "german"],
)
def test_each_member_of_a_moodle_group_gets_its_files(tmp_path, text):
    a, b = "Team A_3_assignsubmission_file/a.py", "Team B_1_assignsubmission_file/b.py"
    intake = called(tmp_path, [a, b], text, given=False)
    assert who(intake) == {"Ann Ash": [a], "Bob Beech": [a], "Cy Cedar": [b], "Di Elm": []}
    assert [name.partition("_ass")[0] for name in packed(intake)] == ["Team A_3", "Team B_1"]


@pytest.mark.parametrize("stranger", ["Team Z_3", "Team B_2"])
def test_a_moodle_id_is_not_trusted_over_the_name(tmp_path, stranger):
    names = [f"{name}_assignsubmission_file/a.py" for name in ("Team A_9", "Team B_8", stranger)]
    intake = called(tmp_path, names, TEAMS)
    assert [s.id for s in intake.submissions if s.entries and s.id in "1234" and s.id] == (
        ["1", "2", "3"] if stranger == "Team Z_3" else ["1", "2"]
    )
    assert names[2] not in who(intake)["Cy Cedar"]
    assert "is in no row of the sheet" in intake.warnings[0]


def test_blackboard_gets_its_own_column_by_user_name(tmp_path):
    names = [f"HW_1_{user}_attempt_2027-01-02-03-04-05_a.py" for user in ("z_celik", "00123")]
    intake = called(tmp_path, names, BLACKBOARD, given=False)
    assert list(who(intake)) == ["Çelik, Zoë", "Li, Ming", "Absent, A"]
    made = uploaded(intake, z_celik=HALF, _00123=HALF, aa=NOTHING)
    assert (made.name, made.text.splitlines()) == (
        "blackboard.csv",
        ['"Username","Cards [Total Pts: 12.50 Score] |9"', '"z_celik","6.25"', '"00123","6.25"'],
    )


def test_blackboard_needs_no_sheet_and_its_receipt_gives_the_user(tmp_path):
    head = "HW_1_z_celik_attempt_2027-01-02-03-04-05"
    intake = called(tmp_path, {f"{head}_a.py": "x", f"{head}.txt": "Name: Zoë (z_celik)\r\n"})
    made = uploaded(intake, z_celik=HALF)
    assert rows(made.text) == [["Username", "cardbook"], ["z_celik", "23"]]
    assert "new column" in made.warnings[0]


def test_only_the_files_that_count_can_be_late(tmp_path):
    first, second = (f"HW_ab_attempt_2027-01-0{day}-00-00-00_a.zip" for day in (1, 3))
    [student] = called(tmp_path, [first, second]).submissions
    assert timing(student, [f"{first}/a.ipynb"]) == (False, datetime(2027, 1, 1))
    assert timing(student, [f"{second}/a.ipynb"]) == (False, datetime(2027, 1, 3))
    [student] = called(tmp_path, ["ab_1_8_a.py", "ab_LATE_1_9_a.py"]).submissions
    assert [timing(student, [e.name])[0] for e in student.entries] == [False, True]


@pytest.mark.parametrize(
    ("typed", "found"),
    [("123", "00123"), ("123.0", "00123"), ("7", None), ("07", "07"), ("AB", "ab"), ("12", None)],
)
def test_an_id_that_a_spreadsheet_changed_is_found_if_only_one_fits(typed, found):
    assert same_id(typed, ["00123", "07", "007", "ab"]) == found


def test_pages_whose_names_clash_are_all_kept():
    data = feedback_zip([("al.html", "1"), ("AL.html", "2"), ("", "3")])
    assert zipfile.ZipFile(io.BytesIO(data)).namelist() == ["al.html", "AL (2).html"]


def with_semicolons(text):
    lines = [";".join(row) for row in csv.reader(text.splitlines())]
    return "\n".join(lines).replace("12.50", "12,50")


@pytest.mark.parametrize("text", [CANVAS, MOODLE, BLACKBOARD], ids=["canvas", "moodle", "bb"])
@pytest.mark.parametrize(
    "save",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        with_semicolons,
        lambda text: text.replace(",12.50,Yes", ",,Yes", 1),
        lambda text: "sep=;\n" + with_semicolons(text),
        lambda text: "My class\n\n" + text.replace("\n", "\n,,,\n\n"),
        lambda text: text + "Total,,,36,,4\n",
        lambda text: text + "Average:,12,,,,4\n",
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
        (CANVAS.replace(",13,", ",12,"), "line 5: an earlier row has the id 12"),
        (CANVAS.replace(",13,", ",1.3E+5,"), "line 5.*spreadsheet"),
        (CANVAS.replace('"Absent, A"', "Absent, A"), "line 5"),
        (MOODLE.replace("Maximum Grade", "Scale"), 'no "Maximum Grade"'),
        ("a,b\n1,2\n", "not the sheet of Canvas"),
        (MOODLE.replace("12.50", "10", 1), "not the same in every row"),
        ("", "empty"),
        (CANVAS.encode("utf-16"), "CSV UTF-8"),
        (CANVAS.encode("cp1252"), "line 3.*CSV UTF-8"),
    ],
    ids=range(11),
)
def test_an_ambiguous_sheet_names_the_cause(tmp_path, text, cause):
    with pytest.raises(CardbookError, match=cause):
        read_sheet(write(tmp_path / "a.csv", text))


def test_a_column_can_be_named(tmp_path):
    text = CANVAS.replace("Current Score", "Quiz (78)").replace("(read only)", "5")
    assert read_sheet(write(tmp_path / "a.csv", text), "quiz").seats["11"].maximum == 5


@pytest.mark.slow
def test_the_sample_class_grades_as_the_guide_says(tmp_path):
    assert cardbook("sample", "demo", "--students", "14", cwd=tmp_path).returncode == 0
    found = graded("demo/submissions.zip", tmp_path / "demo" / "graded", cwd=tmp_path)
    assert {each["status"] for each in found.values()} == {"graded", "truncated", "missing"}
    sheet = (tmp_path / "demo/graded/canvas.csv").read_text(encoding="utf-8")
    assert sum(bool(row[3]) for row in rows(sheet)[2:]) == 12
