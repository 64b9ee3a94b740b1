"""Edits of grades.csv, markers' files, rubrics and lateness, on a class that is graded once."""

import json
import shutil
import zipfile
from dataclasses import replace

import pytest

from cardbook.base.errors import CardbookError
from cardbook.grading import outputs
from cardbook.grading.lateness import late_warnings, lateness
from cardbook.grading.outputs import publish
from cardbook.grading.scores import scores_of
from cardbook.grading.store.assignments import Assignment, Late, RubricItem, Student
from cardbook.grading.store.folder import Term, locked
from cardbook.grading.store.marks import Mark, Marks
from cardbook.grading.store.rubrics import rubric_change, rubric_of
from gradebooks import column_of, points_in, results_in, rows_of, run_grade, save_rows, type_into
from support import edited, notebook, write, write_zip

BEFORE = {"Ann": 46, "Bob": 22.5, "Cy": None, "Dee": None}
SHEET = "Student,ID,Cards (7)\nPoints Possible,,46\nAnn,00123,\nBob,12,\nCy,13,\nDee,14,\n"


@pytest.fixture(scope="module")
def once(tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    slip = edited("Chip", "return self.value *", "return self.value +")
    files = {
        "ann_00123_901_01_card.ipynb": notebook(),
        "bob_LATE_12_902_01_card.ipynb": notebook(Chip=slip + "  # <b>mine</b>"),
        "cy_13_903_01_card.pdf": "%PDF",
    }
    write(folder / "gradebook.csv", SHEET)
    settings = write(folder / "course.toml", "[late]\npenalty = 0.5")
    run_grade(write_zip(folder / "s.zip", files), "--out", folder / "out", "--settings", settings)
    assert points_in(folder / "out") == BEFORE
    return folder / "out"


@pytest.fixture
def out(once, tmp_path):
    return shutil.copytree(once, tmp_path / "out")


def typed(out, **changes):
    """Type in grades.csv, and publish twice: the second must change nothing."""
    type_into(out / "grades.csv", **changes)
    warnings = publish(out, "Tam")
    text = (out / "grades.csv").read_bytes()
    publish(out, "Tam")
    assert (out / "grades.csv").read_bytes() == text
    return "\n".join(warnings)


def uploaded(out, name):
    return column_of(out / "canvas.csv", "Cards (7)")[name]


@pytest.mark.parametrize(
    ("name", "cells", "points"),
    [
        ("Ann", {"override": "10"}, 10),
        ("Ann", {"points": "10,5"}, 10.5),
        ("Ann", {"adjustment": "+2"}, 48),
        ("Ann", {"chapter_1": "40", "adjustment": "-1"}, 39),
        ("Ann", {"late": "Late"}, 23),
        ("Ann", {"days_late": "2"}, 23),
        ("Ann", {"points": "46.00", "id": "123", "format": "1.0"}, 46),
        ("Ann", {"override": "10", "id": "123", "row": "", "student": "Anne"}, 10),
        ("Bob", {"late": ""}, 45),
        ("Bob", {"days_late": "0"}, 45),
        ("Bob", {"chapter_1": "40"}, 20),
        ("Cy", {"chapter_1": "40"}, 40),
        ("Dee", {"override": "0"}, 0),
    ],
)
def test_a_typed_mark_counts_and_reaches_the_upload(out, name, cells, points):
    typed(out, **{name: cells})
    assert points_in(out) == BEFORE | {name: points}
    assert float(uploaded(out, name)) == points


def test_a_mark_can_be_taken_back_and_each_change_has_who_when_and_why(out):
    typed(out, Ann={"override": "10", "why": "copied"}, Bob={"late": "no"})
    typed(out, Ann={"override": ""}, Bob={"late": "auto"})
    assert points_in(out) == BEFORE
    history = [row for row in rows_of(out / "history.csv") if row["student"] == "Ann"]
    overrides = [(r["who"], r["why"], r["points"]) for r in history if r["item"] == "override"]
    assert overrides == [("Tam", "copied", "10"), ("Tam", "typed in grades.csv", "")]
    assert [row["points"] for row in history if row["item"] == "total"] == ["46", "10", "46"]
    assert all(row["when"] and row["why"] for row in history)


@pytest.mark.parametrize("cells", [{"override": "500"}, {"points": "-5"}, {"chapter_1": "47"}])
def test_a_mark_out_of_range_is_blank_until_it_is_confirmed(out, cells):
    typed(out, Ann=cells)
    assert (points_in(out)["Ann"], uploaded(out, "Ann")) == (None, "")
    assert "is not between 0 and 46" in column_of(out / "grades.csv", "query")["Ann"]
    assert "not between" not in (out / "feedback" / "Ann.html").read_text(encoding="utf-8")
    typed(out, Ann={"query": "OK"})
    assert [uploaded(out, "Ann")] == list(cells.values())


def test_an_adjustment_beside_an_override_is_kept_and_queried(out):
    typed(out, Ann={"override": "10", "adjustment": "2"})
    ann = results_in(out)["Ann"]
    assert (ann["points"], ann["adjustment"]) == (10, 2)
    assert "adjustment changes nothing" in ann["queries"][0]


def test_text_is_kept_wherever_it_is_typed(out):
    said = typed(out, Ann={"Seen by": "=Tam", "flags": "asked her"})
    assert '"Seen by" is kept' in said and '"your flags"' in said
    row = rows_of(out / "grades.csv")[0]
    assert (row["Seen by"], row["your flags"]) == ("'=Tam", "asked her")
    assert "asked her" not in (out / "feedback" / "Ann.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ({"late": "5"}, "days goes in days_late"),
        ({"points": "10", "override": "12"}, "disagrees with another edit"),
        ({"late": "late", "days_late": "0"}, "disagrees with the late column"),
        ({"chapter_2": "10"}, "chapter that this assignment does not have"),
        ({"student": "Zed", "id": "99"}, "is not who this row was for"),
    ],
)
def test_an_edit_that_is_unclear_is_refused_and_nothing_is_written(out, cells, cause):
    type_into(out / "grades.csv", Ann=cells)
    before = (out / "grades.csv").read_bytes()
    with pytest.raises(CardbookError, match=f"line 2.*{cause}"):
        publish(out, "Tam")
    assert (out / "grades.csv").read_bytes() == before and points_in(out) == BEFORE


def test_a_renamed_heading_is_refused_and_a_deleted_one_loses_no_mark(out):
    typed(out, Ann={"override": "10"})
    rows = rows_of(out / "grades.csv")
    rest = [{title: cell for title, cell in row.items() if title != "override"} for row in rows]
    save_rows(out / "grades.csv", [row | {"final": "12"} for row in rest])
    with pytest.raises(CardbookError, match='"override" is gone and "final" is new'):
        publish(out, "Tam")
    save_rows(out / "grades.csv", rest[1:])
    publish(out, "Tam")
    assert points_in(out) == BEFORE | {"Ann": 10}


def test_rows_of_totals_are_no_students_but_a_new_name_is(out):
    rows = rows_of(out / "grades.csv")[::-1]
    totals = [{"student": "Total", "points": "68.5"}, {"points": "=SUM(D2:D5)"}]
    totals += [{"student": "Yhteensä", "points": "68.5", "max_points": "184", "format": "4"}]
    save_rows(out / "grades.csv", [*rows, *totals, {"student": "Zed", "points": "30"}])
    assert "row of totals" in "".join(publish(out, "Tam"))
    assert points_in(out) == BEFORE | {"Zed": 30}
    typed(out, Zed={"override": ""})
    assert points_in(out) == BEFORE and not (out / "feedback" / "Zed.html").exists()


def test_a_save_in_the_middle_of_a_run_is_taken_in(out, monkeypatch):
    def scores_while_saving(*given):
        monkeypatch.undo()
        type_into(out / "grades.csv", Bob={"override": "7"})
        return scores_of(*given)

    type_into(out / "grades.csv", Ann={"override": "10"})
    monkeypatch.setattr(outputs, "scores_of", scores_while_saving)
    publish(out, "Tam")
    assert points_in(out) == BEFORE | {"Ann": 10, "Bob": 7}


def test_an_old_copy_changes_only_what_was_typed_in_it_and_a_clash_is_shown(out):
    old = (out / "grades.csv").read_bytes()
    typed(out, Ann={"override": "10"}, Bob={"override": "11"})
    copy = write(out / "grades (Uma's conflicted copy).csv", old)
    type_into(copy, Bob={"override": "12"}, Cy={"override": "13"})
    assert "has edits that were not read" in "".join(publish(out, "Tam"))
    copy.replace(out / "grades.csv")
    publish(out, "Uma")
    assert points_in(out) == BEFORE | {"Ann": 10, "Bob": None, "Cy": 13}
    query = results_in(out)["Bob"]["queries"][0]
    assert "Tam gave 11" in query and "Uma gave 12" in query
    typed(out, Bob={"override": "12"})
    assert points_in(out)["Bob"] == 12


def test_typing_in_a_file_that_is_not_read_is_kept_and_said(out):
    text = (out / "canvas.csv").read_text(encoding="utf-8").replace("22.5", "33.3")
    write(out / "canvas.csv", text)
    assert "only grades.csv is read" in "".join(publish(out, "Tam"))
    assert [path.read_text("utf-8") for path in out.glob("store/typed/*canvas.csv")] == [text]


def test_a_second_run_is_refused(out):
    with locked(out), pytest.raises(CardbookError, match="another run"):
        publish(out, "Tam")


def tick(term, key, who, *ticks, **rest):
    student = next(s for s in term.assignments["chapter-1"].students if s.key == key)
    rest = {"answer": student.answers["1.Chip"]} | rest
    term.marks.add([mark := Mark("chapter-1", key, "1.Chip", who, "review", ticks=ticks, **rest)])
    return mark


@pytest.fixture
def term(out):
    term = Term(out)
    items = [RubricItem("1.Chip", "names", "Good <names>", 4), RubricItem("1.Chip", "x", "No", -1)]
    term.marks.add(rubric_change(term.assignments["chapter-1"], i, "Tam", "new") for i in items)
    return term


def test_a_rubric_counts_towards_the_maximum_and_a_change_reaches_everyone(out, term):
    tick(term, "00123", "Tam", "names", comment="Well <i>put</i>")
    publish(out, "Tam")
    assert [(s["points"], s["max_points"]) for s in results_in(out).values()][:2] == [
        (50, 50), (None, 50),
    ]  # fmt: skip
    assert "still to be marked" in results_in(out)["Bob"]["queries"][0]
    tick(term, "12", "Uma", "names", "x")
    assignment = term.assignments["chapter-1"]
    seen = rubric_of(assignment, term.marks).seen["1.Chip", "names"]
    item = RubricItem("1.Chip", "names", "Good <names>", 6)
    term.marks.add([rubric_change(assignment, item, "Uma", "more", seen)])
    publish(out, "Tam")
    assert points_in(out) == BEFORE | {"Ann": 52, "Bob": 25}
    with zipfile.ZipFile(out / "feedback.zip") as archive:
        ann, bob = (archive.read(name).decode("utf-8") for name in archive.namelist()[:2])
    assert "Good &lt;names&gt;" in ann and "Well &lt;i&gt;put" in ann and "<script" not in ann
    assert "&lt;b&gt;mine" in bob and "Ann" not in bob


def test_an_override_is_queried_when_the_maximum_changes(out, request):
    typed(out, Ann={"override": "46"})
    request.getfixturevalue("term")
    publish(out, "Tam")
    assert results_in(out)["Ann"]["queries"][0].startswith("override 46 was out of 46, not 50")
    typed(out, Ann={"query": "ok"})
    assert points_in(out)["Ann"] == 46


def test_markers_who_did_not_see_each_other_conflict_whatever_their_clocks_say(term):
    def ann():
        return scores_of(term.assignments["chapter-1"], term.marks)[0]

    first = tick(term, "00123", "Tam", "names", when="2040-01-01T00:00:00+00:00")
    agreeing = tick(term, "00123", "Vic", "names")
    assert ann().points == 50
    second = tick(term, "00123", "Uma")
    assert ann().points is None and "Uma gave no item" in ann().queries[0].text
    seen = (first.id, agreeing.id, second.id)
    last = tick(term, "00123", "Uma", "x", when="1999-01-01T00:00:00+00:00", supersedes=seen)
    assert ann().points == 45
    tick(term, "00123", "Uma", "names", answer="an older answer", supersedes=(last.id,))
    assert ann().points is None and "needs another look" in ann().queries[0].text


def test_settings_that_change_under_a_markers_change_are_a_conflict(term):
    item = RubricItem("1.Bet", "a", "Short", 1)
    assignment = replace(term.assignments["chapter-1"], rubric=[item])
    term.marks.add([rubric_change(assignment, replace(item, points=2), "Tam", "more")])
    for points, clashes in ((1, False), (2, False), (3, True)):
        rubric = rubric_of(replace(assignment, rubric=[replace(item, points=points)]), term.marks)
        assert (rubric.most("1.Bet"), bool(rubric.conflicts)) == (2, clashes)


def test_a_torn_line_and_a_conflicted_copy_lose_nothing_else(tmp_path):
    one, two, three = (Mark("a", key, "override", "Tam", "why", 0) for key in "123")
    Marks(tmp_path).add([one, two])
    [path] = tmp_path.iterdir()
    shutil.copy(path, tmp_path / f"{path.stem} (conflicted copy 2027-01-02).jsonl")
    path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n")[:-30])
    Marks(tmp_path).add([three])
    marks = Marks(tmp_path)
    assert [marks.standing("a", key, "override").entries for key in "123"] == [
        (one,), (two,), (three,),
    ]  # fmt: skip
    assert len(marks.faults) == 1 and "line 2 is cut short" in marks.faults[0]
    write(tmp_path / "later.jsonl", json.dumps({"format": 2, "id": "x", "when": ""}))
    with pytest.raises(CardbookError, match="later cardbook"):
        marks.refresh()


RULES = Late(0.1, 0.2, 15, "2027-01-10T12:00:00", extensions={"ext": "2027-01-12T12:00:00"})


@pytest.mark.parametrize(
    ("name", "called_late", "handed_in", "share"),
    [
        ("a", False, "2027-01-10T12:15:00", 0),
        ("a", True, "2027-01-10T12:15:00", 0),
        ("a", False, "2027-01-10T12:16:00", 0.3),
        ("a", False, "2027-01-11T12:01:00", 0.5),
        ("a", False, "2027-03-01T00:00:00", 1),
        ("Ext", True, "2027-01-12T11:00:00", 0),
        ("Ext", True, "2027-01-12T13:00:00", 0.3),
        ("a", False, "", 0),
        ("a", True, "", None),
        ("Ext", True, "", None),
    ],
)
def test_lateness_by_the_day(name, called_late, handed_in, share):
    found = lateness(Student(name, name, late=called_late, handed_in=handed_in), RULES, None)
    assert (None if found.doubt else round(found.share(RULES), 2)) == share


def test_late_settings_that_cannot_apply_say_so():
    students = [Student("1", "Ann", "1", earned={1: 46})]
    week = Assignment("b", "b", system="Canvas", students=students, late=RULES)
    said = "\n".join(late_warnings(week, [Assignment("a", "a", late=RULES), week]))
    for part in ("name ext, who", "due and grace_minutes and", "on top of", "same due time"):
        assert part in said


def test_two_markers_entries_within_one_second_keep_their_order(tmp_path):
    for who in ("Zed", "Abe"):
        mark = Mark("week", "ann", "1.Card", who, "a reason", 1)
        Marks(tmp_path).add([mark])
    assert [mark.who for mark in Marks(tmp_path).history()] == ["Zed", "Abe"]
