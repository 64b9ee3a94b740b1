"""What changes after an assignment was graded: its sheet, its class, its files and its name."""

import os
import time
from pathlib import Path

import pytest

from cardbook.base.errors import CardbookError
from gradebooks import OUT, column_of, grade, points_in, rows_of, type_into
from support import notebook, write, write_zip

NAMES = {1: "Adams, Ann", 2: "Brown, Bob", 3: "Cruz, Cy", 4: "Diaz, Di"}
ANN, BOB, CY, DI = NAMES.values()
FIRST = ("--sheet", "sheet.csv", "--column", "HW1")
LESS = notebook(Chip="")


pytestmark = pytest.mark.usefixtures("here")


def export(ids=(1, 2, 3), excused=(), name="sheet.csv"):
    """Canvas's gradebook, saved later than anything that has been graded."""
    rows = [f'"{NAMES[id]}",{id},{"EX" * (id in excused)},' for id in ids]
    lines = ["Student,ID,HW1 (11),HW2 (12)", "Points Possible,,46,46", *rows]
    os.utime(write(Path(name), "\n".join(lines)), (time.time() + 5,) * 2)


def file_of(id, number=1, name="a.ipynb"):
    return f"{NAMES[id].replace(', ', '').lower()}_{id}_{900 + 10 * id + number}_{name}"


def download(name="1.zip", work=LESS, ids=(1, 2, 3), **more):
    return write_zip(Path(name), {file_of(id): work for id in ids} | more)


def uploaded():
    grades = column_of(OUT / "canvas.csv", "HW1 (11)")
    return {name: grade for name, grade in grades.items() if name in NAMES.values()}


@pytest.mark.parametrize("files", [(), ("a.ipynb", "--student", "Di Diaz"), (file_of(4),)])
@pytest.mark.parametrize("name", ["sheet.csv", "later.csv"])
def test_a_later_export_is_taken_in(files, name):
    export()
    grade(download(), *FIRST)
    export(NAMES, excused=[2], name=name)
    for file in files[:1]:
        write(Path(file), notebook())
    grade(*files, *(("--sheet", name, "--column", "HW1") if name == "later.csv" else ()))
    assert uploaded() == {ANN: "43", BOB: "EX", CY: "43", DI: "46" if files else ""}
    assert points_in(OUT)[DI] == (46 if files else None)


def test_an_older_file_or_another_classs_does_not_replace_the_sheet():
    export()
    grade(download(), *FIRST)
    export(excused=[2])
    os.utime("sheet.csv", (0, 1e9))
    grade()
    export([4])
    grade()
    assert uploaded() == {ANN: "43", BOB: "43", CY: "43"}
    with pytest.raises(CardbookError, match="is not a sheet of chapter-1"):
        grade("--sheet", "sheet.csv")


def test_a_grade_that_has_no_row_to_go_in_is_mentioned():
    export()
    grade(download(), *FIRST)
    assert "diazdi is not on the sheet" in grade(write(Path(file_of(4)), notebook()))


def test_an_excused_student_is_not_given_zero():
    export(NAMES, excused=[4])
    grade(download(), *FIRST, "--missing", "zero")
    assert column_of(OUT / "term.csv", "chapter-1")[DI] == "EX"
    assert points_in(OUT)[DI] is None
    export(NAMES)
    grade()
    assert points_in(OUT)[DI] == 0


def test_an_excused_assignment_is_left_out_of_the_term_total():
    export(NAMES, excused=[2, 4])
    grade(download(), *FIRST)
    second = download("2.zip", notebook(), NAMES)
    grade(second, "--assignment", "again", "--sheet", "sheet.csv", "--column", "HW2")
    rows = {row["student"]: list(row.values())[2:] for row in rows_of(OUT / "term.csv")}
    assert rows[ANN] == ["43", "46", "89", "92"]
    assert rows[BOB] == rows[DI] == ["EX", "46", "46", "46"]
    assert (OUT / "term.html").read_text(encoding="utf-8").count(">46 of 46<") == 2


def test_the_late_settings_know_a_name_either_way_round():
    export()
    write(Path("cardbook.toml"), '[late]\npenalty = 0.5\nstudents = ["Ann Adams"]')
    assert "not in this class" not in grade(download(), *FIRST)
    assert (points_in(OUT)[ANN], points_in(OUT)[BOB]) == (21.5, 43)


def test_last_weeks_chapters_do_not_let_this_weeks_download_replace_it():
    write(Path("cardbook.toml"), 'chapters = "1"')
    grade(download())
    with pytest.raises(CardbookError, match=r"2\.zip is chapter 2.*chapter-1"):
        grade(download("2.zip", notebook(2)))
    assert set(points_in(OUT).values()) == {43}


def test_a_resit_for_another_column_needs_a_name_and_a_correction_does_not():
    export()
    grade(download(), *FIRST)
    resit = (download("resit.zip", notebook(), [1]), "--sheet", "sheet.csv", "--column", "HW2")
    with pytest.raises(CardbookError, match="Give a new name"):
        grade(*resit)
    grade("1.zip", *resit[1:])
    assert column_of(OUT / "canvas.csv", "HW2 (12)")[ANN] == "43"
    grade(*resit, "--assignment", "resit")
    assert column_of(OUT / "term.csv", "chapter-1")[ANN] == "43"


def test_an_added_chapter_gives_way_only_to_new_answers_for_that_chapter():
    def regraded(one, two):
        files = {file_of(id, 2, "b.ipynb"): notebook(2) for id in (2, 3)}
        files |= {
            file_of(1): one,
            file_of(1, 2, "b.ipynb"): two,
            file_of(1, 3, "c.txt"): next(notes),
        }
        grade(download(**{name: each for name, each in files.items() if each}), "--chapters", "1-2")
        return points_in(OUT)["adamsann"]

    notes, slip = iter("abcde"), notebook(2, HoleCard="")
    before = regraded(LESS, slip)
    grade(write(Path("two.ipynb"), notebook(2)), "--student", "1")
    assert before < regraded(LESS, slip) == 43 + 50
    assert regraded(notebook(), slip) == regraded(notebook(), None) == 46 + 50
    assert regraded(notebook(), notebook(2, DataAceCard="")) < 46 + 50


def test_marks_follow_a_folder_to_its_row_of_a_sheet():
    for name in ("Ann Adams", "brownbob", "3"):
        write(Path("work", name, "a.ipynb"), LESS)
    grade("work")
    type_into(OUT / "grades.csv", **{name: {"override": "5"} for name in points_in(OUT)})
    export()
    grade("work", *FIRST)
    assert uploaded() == {ANN: "5", BOB: "5", CY: "5"}
    assert len(rows_of(OUT / "term.csv")) == 3


def test_a_renamed_assignment_that_was_removed_has_its_marks_back():
    grade(download())
    grade(download("2.zip", notebook(2)))
    type_into(OUT / "grades.csv", adamsann={"override": "10"})
    named = (f'[[assignment]]\nname = "W{n}"\nchapters = {n}\n' for n in (1, 2))
    write(Path("cardbook.toml"), "".join(named))
    grade()
    grade("--assignment", "W2", "--remove")
    grade("2.zip")
    assert points_in(OUT)["adamsann"] == 10


def test_settings_that_reach_no_assignment_are_mentioned():
    write(Path("cardbook.toml"), "")
    grade(download())
    grade(download("2.zip", notebook(2)))
    assert "settings" not in grade("--assignment", "chapter-1")
    write(Path("cardbook.toml"), '[weights]\n"2" = 2')
    assert "again with --assignment chapter-2" in grade()
    grade("--assignment", "chapter-2")
    assert points_in(OUT)["adamsann"] == 100


def test_moodles_students_are_joined_through_the_term_by_their_addresses():
    def week(number, people):
        head = "Identifier,Full name,Email address,Grade,Maximum Grade"
        seats = list(enumerate(people, 100 * number))
        rows = [f"Participant {id},{name},{user}@example.org,,100" for id, (name, user, _) in seats]
        files = {f"{name}_{id}_assignsubmission_file/a.ipynb": w for id, (name, _, w) in seats}
        sheet = write(Path(f"{number}.csv"), "\n".join([head, *rows]))
        grade(write_zip(Path(f"{number}.zip"), files), "--sheet", sheet)

    two = notebook(2)
    week(1, [("Wei Li", "a", LESS), ("Wei Li", "b", notebook()), ("Di Diaz", "d", LESS)])
    week(2, [("Wei Li", "b", two), ("Wei Li", "a", two), ("Di Smith", "d", two)])
    totals = {row["id"][0]: row["total"] for row in rows_of(OUT / "term.csv")}
    assert totals == {"a": "93", "b": "96", "d": "93"}


def test_a_column_is_known_by_its_id_when_it_is_renamed():
    export()
    grade(download(), *FIRST)
    export()
    text = Path("sheet.csv").read_text(encoding="utf-8")
    write(Path("later.csv"), text.replace("HW1", "Cards").replace(",46,46", ",92,46"))
    grade("--sheet", "later.csv")
    assert column_of(OUT / "canvas.csv", "Cards (11)")[ANN] == "86"


def test_an_export_that_cannot_be_read_is_mentioned():
    export()
    grade(download(), *FIRST)
    Path("sheet.csv").write_bytes("Student,ID\nJosé,1".encode("cp1252"))
    os.utime("sheet.csv", (time.time() + 5,) * 2)
    assert "sheet.csv has been saved again, but was not taken in" in grade()


def test_the_upload_has_both_sections_and_each_sheet_replaces_only_its_own_rows():
    export([1, 2])
    grade(download(ids=[1, 2]), *FIRST)
    export([3, 4], name="b.csv")
    grade(download("b.zip", notebook(), [3, 4]), "--add", "--sheet", "b.csv")
    assert uploaded() == {ANN: "43", BOB: "43", CY: "46", DI: "46"}
    export([1, 2], excused=[1])
    grade()
    assert uploaded() == {ANN: "EX", BOB: "43", CY: "46", DI: "46"}


def test_hand_marks_that_an_older_copy_has_wiped_out_are_named():
    grade(download())
    older = {path: path.read_bytes() for path in OUT.glob("marks/*.jsonl")}
    type_into(OUT / "grades.csv", brownbob={"override": "30"})
    assert "are gone" not in grade()
    for path, data in older.items():
        path.write_bytes(data)
    assert "gone since the last run: brownbob, override 30" in grade()


@pytest.mark.parametrize("order", [slice(None), slice(None, None, -1)])
def test_new_private_checks_reach_an_added_chapter_and_a_downloaded_one_in_either_order(order):
    write(Path("cardbook.toml"), 'chapters = "1-2"')
    twos = {file_of(id, 2, "b.ipynb"): notebook(2) for id in (2, 3)}
    runs = [[download(**twos)], [write(Path("two.ipynb"), notebook(2)), "--student", "1"]]
    for run in runs:
        grade(*run)
    write(Path("p.py"), "def test_ranks(Card): assert Card(5, '♣').rank == 5")
    private = '[[private]]\nfile = "p.py"\nchapter = 1\npoints = 2'
    write(Path("cardbook.toml"), f'chapters = "1-2"\n{private}')
    for run, points in zip(runs[order], (None, 43 + 50 + 2), strict=True):
        grade(*run)
        assert points_in(OUT)["adamsann"] == points


def test_a_second_sections_sheet_shows_who_handed_nothing_in():
    export([1, 2])
    grade(download(ids=[1, 2]), *FIRST, "--missing", "zero")
    export([3, 4], name="b.csv")
    grade(download("b.zip", ids=[3]), "--add", "--sheet", "b.csv")
    grade("1.zip", *FIRST)
    assert uploaded() == {ANN: "43", BOB: "43", CY: "43", DI: "0"}


def test_a_student_who_has_left_is_not_given_zero_for_having_a_comment():
    grade(download(ids=NAMES), "--missing", "zero")
    type_into(OUT / "grades.csv", diazdi={"comment": "Well done"})
    grade(download())
    assert column_of(OUT / "grades.csv", "points")["diazdi"] == ""
