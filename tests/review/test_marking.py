"""The review page's server, without a browser."""

import io
import re
import shutil
import signal
import subprocess
import sys
import urllib.request
import zipfile

import pytest

from cardbook.base.errors import CardbookError
from cardbook.grading.migration import open_term
from cardbook.grading.store.assignments import Match
from cardbook.grading.store.folder import Term, locked
from cardbook.review.app import make_app
from cardbook.review.desk import Desk
from cardbook.review.guard import Guard
from cardbook.review.piles import Pile
from cardbook.review.server import listen
from cardbook.review.sides import rows_of
from gradebooks import column_of, points_in, run_grade
from support import ROOT, edited, hear_ctrl_c, notebook, write

OURS = {"Origin": "http://localhost", "Accept": "application/json"}
PROSE, CHIP = "1.face_up", "1.Chip"


class Marker:
    """Does what the page's script does."""

    def __init__(self, folder, who="Tam"):
        self.desk, self.guard = Desk(Term(folder), who), Guard()
        self.client = make_app(self.desk, self.guard).test_client()
        self.client.get(f"/?token={self.guard.token}")
        self.home = f"/{self.desk.term.current}/"

    def post(self, path, **body):
        return self.client.post(self.home + path, json=body, headers=OURS)

    def look(self, key, name):
        self.desk.term.refresh()
        (assignment,) = self.desk.term.assignments.values()
        question = next(q for q in assignment.questions if q.key == key)
        answers = Pile(assignment, question, self.desk.term.marks).answers.values()
        (id,) = [a.id for a in answers if name in [s.name for s, _ in a.students]]
        return self.client.get(f"{self.home}mark/{key}/answers/{id}").json

    def mark(self, key, shown, **mark):
        answer = shown["answer"]
        return self.post(f"mark/{key}/answers/{answer['id']}", seen=answer["seen"], **mark)

    def give(self, key, name, **mark):
        return self.mark(key, self.look(key, name), **mark).json

    def item(self, key, text, points, **more):
        return self.post(f"mark/{key}/rubric", text=text, points=points, **more).json

    def points(self):
        assert self.post("publish").status_code == 303
        return points_in(self.desk.term.folder)


def test_only_a_browser_with_the_token_gets_in(out):
    guard = Guard()
    app = make_app(Desk(Term(out), "Tam"), guard)
    client, page = app.test_client(), "/chapter-1/"
    for path in (page, f"{page}?token=", f"{page}?token=é", f"{page}files/grades.csv"):
        assert client.get(path).status_code == 403
    assert client.get(f"/?token={guard.token}", headers={"Host": "a.test"}).status_code == 403
    first = client.get(f"{page}?token={guard.token}")
    assert first.location == page and "HttpOnly" in first.headers["Set-Cookie"]
    assert "script-src 'self';" in client.get(page).headers["Content-Security-Policy"]
    for origin in ({}, {"Origin": "null"}, {"Origin": "http://localhost:8888"}):
        assert client.post(f"{page}publish", headers=origin).status_code == 403
    assert client.get(f"{page}files/results.json").status_code == 404
    ticket = f"/?token={guard.ticket}"
    assert [app.test_client().get(ticket).status_code for _ in range(2)] == [302, 403]


def test_the_same_answers_are_marked_once_and_an_item_changes_for_all(out):
    tam = Marker(out)
    before, item = points_in(out), tam.item(CHIP, "Clear names", "2")["item"]
    assert tam.look(CHIP, "Ann")["answer"]["names"] == ["Ann", "Bob"]
    reply = tam.give(CHIP, "Ann", ticks=[item], comment="Well named.")
    assert tam.points() == {"Ann": 48, "Bob": 48, "Cy": None, "Dee": None}
    (shown,) = reply["pile"]["rubric"]
    assert shown["students"] == 2 and reply["pile"]["comments"] == ["Well named."]
    tam.item(CHIP, "Clear names", "3,5", id=item, seen=shown["seen"])
    tam.give(CHIP, "Cy")
    assert tam.desk.is_behind
    returned = zipfile.ZipFile(io.BytesIO(tam.client.get(f"{tam.home}files/feedback.zip").data))
    assert not tam.desk.is_behind
    assert points_in(out) == {"Ann": 49.5, "Bob": 49.5, "Cy": before["Cy"], "Dee": None}
    assert column_of(out / "grades.csv", "max_points")["Ann"] == "49.5"
    assert sum(b"Well named." in returned.read(name) for name in returned.namelist()) == 2


def test_markers_who_did_not_see_each_other_conflict_until_one_chooses(out):
    tam, kit = Marker(out), Marker(out, "Kit")
    shown = kit.look(PROSE, "Ann")
    tam.give(PROSE, "Ann", points="1")
    answer = kit.mark(PROSE, shown, points="2").json["answer"]
    assert answer["state"] == "conflict" and {m["who"] for m in answer["marks"]} == {"Tam", "Kit"}
    assert "1 in conflict" in tam.client.get(tam.home).text and tam.points()["Ann"] is None
    assert tam.give(PROSE, "Ann", points="2")["answer"]["state"] == "marked"
    assert tam.points()["Ann"] == 48
    assert tam.give(PROSE, "Ann", withdrawn=True)["answer"]["state"] == "unmarked"
    assert tam.points()["Ann"] == 46


def test_markers_who_change_one_item_conflict(out):
    tam, kit = Marker(out), Marker(out, "Kit")
    (item,) = tam.item(PROSE, "A reason", "1")["pile"]["rubric"]
    tam.item(PROSE, "A reason", "2", id=item["id"], seen=item["seen"])
    (item,) = kit.item(PROSE, "", "", id=item["id"], seen=item["seen"], remove=True)["pile"][
        "rubric"
    ]
    assert {wish["who"] for wish in item["wishes"]} == {"Tam", "Kit"}
    assert "rubric in conflict" in tam.client.get(tam.home).text
    reply = tam.item(PROSE, "", "", id=item["id"], seen=item["seen"], remove=True)
    assert reply["pile"]["rubric"] == []


@pytest.mark.parametrize("prose", ["On second thoughts, the table.", ""])
def test_a_resubmitted_answer_needs_another_look(out, resubmit, prose):
    tam = Marker(out)
    old = tam.look(PROSE, "Ann")
    tam.mark(PROSE, old, points="2")
    resubmit(prose)
    assert "replaced by a newer" in tam.mark(PROSE, old, points="3").json["error"]
    new = tam.look(PROSE, "Ann")
    assert new["answer"]["state"] == "stale" and (prose or "has no answer") in new["html"]
    assert tam.points()["Ann"] is None
    tam.mark(PROSE, new, points="1")
    assert tam.points()["Ann"] == 47


def test_a_late_copy_of_a_marked_answer_is_offered_its_mark(out, resubmit):
    tam = Marker(out)
    tam.give(PROSE, "Bob", points="2")
    resubmit("The `Hand` should know.")
    answer = tam.look(PROSE, "Ann")["answer"]
    assert (answer["state"], answer["marks"][0]["points"]) == ("unmarked", "2")


def test_points_beyond_what_a_question_is_worth_are_refused(out):
    tam = Marker(out)
    tam.item(CHIP, "Tidy", "4")
    assert "between -7 and 7" in tam.give(CHIP, "Ann", points="40")["error"]


@pytest.mark.parametrize("slip", ["class Chip\n", "class chip:\n", "class Chip:\n\tx = 1\n"])
def test_an_answer_that_defines_nothing_is_marked_like_any_other(out, tmp_path, slip):
    code = edited("Chip", "class Chip:\n", slip)
    run_grade(write(tmp_path / "a.ipynb", notebook(Chip=code)), "--out", out, "--student", "Ann")
    tam = Marker(out)
    tam.item(CHIP, "Tidy", "4")
    assert "worth" in str(tam.look(CHIP, "Ann"))
    assert tam.points()["Ann"] is None


@pytest.mark.parametrize("points", ["two", "nan", "inf", "500", "1,000.5"])
def test_points_that_cannot_be_meant_are_refused(out, points):
    tam = Marker(out)
    assert "between -46 and 46" in tam.give(PROSE, "Ann", points=points)["error"]
    assert tam.look(PROSE, "Ann")["answer"]["marks"] == []


def test_other_refusals_name_their_cause(out):
    tam = Marker(out)
    assert "needs some words" in tam.item(PROSE, " ", "1")["error"]
    assert tam.post(f"mark/{PROSE}/rubric").status_code == 400
    assert "no such question" in tam.client.get(f"{tam.home}mark/1.Nothing/").text
    with locked(out):
        assert "another run is writing" in tam.post("publish").json["error"]
    with (
        listen(tam.desk, tam.guard) as server,
        pytest.raises(CardbookError, match="cannot be used"),
    ):
        listen(tam.desk, tam.guard, server.port)


def test_an_update_that_fails_part_way_is_still_owed(out):
    tam = Marker(out)
    tam.give(PROSE, "Ann", points="1")
    (out / "term.html").unlink()
    (out / "term.html").mkdir()
    assert "term.html" in tam.post("publish").json["error"] and tam.desk.is_behind


def test_a_folder_of_the_first_release_says_to_grade_again(tmp_path):
    old = next((ROOT / "tests/grading/format-1").rglob("grades.csv")).parent
    open_term(folder := shutil.copytree(old, tmp_path / "old"))
    tam = Marker(folder)
    assert "grade it again" in tam.client.get(tam.home).text


def test_an_answer_is_shown_as_text_with_its_failure_and_no_name_if_wished(out):
    tam = Marker(out)
    tam.post("names")
    for key in (PROSE, CHIP):
        shown = tam.look(key, "Cy")
        assert "&lt;script&gt;" in shown["html"] and "<script" not in shown["html"]
        assert re.fullmatch(r"Student \w{5}", *shown["answer"]["names"])
    assert "<mark" in shown["html"] and "expected" in shown["html"]
    assert "<img" not in shown["html"]


def test_a_design_has_its_diagram_beside_the_code_and_the_prose(design):
    tam = Marker(design)
    code, prose = (tam.look(key, "ann") for key in ("16.new_game", "16.defence"))
    assert all("data:image/svg+xml" in shown["html"] for shown in (code, prose))
    assert "The rules are an object." in prose["html"] and prose["pile"]["rubric"]


@pytest.mark.skipif(sys.platform == "win32", reason="sends a signal")
def test_the_command_serves_and_carries_the_marks_in_when_it_is_stopped(out):
    command = [sys.executable, "-m", "cardbook", "review", out, "--no-browser"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, text=True, preexec_fn=hear_ctrl_c
    ) as run:
        try:
            address = next(line for line in run.stdout if line.startswith("Open ")).split()[1]
            assert address.startswith("http://127.0.0.1:")
            handlers = urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor()
            assert b"Chip" in urllib.request.build_opener(*handlers).open(address).read()
            Marker(out).give(PROSE, "Ann", points="-6")
        finally:
            run.send_signal(signal.SIGINT)
        assert "have every mark" in run.stdout.read()
    assert run.returncode == 0 and column_of(out / "canvas.csv", "Cards (7)")["Ann"] == "40"


def test_work_that_is_alike_is_ranked_and_shown_side_by_side(out):
    tam = Marker(out)
    assert "Work that is alike" in tam.client.get(tam.home).text
    assert "Ann and the reference" in tam.client.get(f"{tam.home}alike/").text
    page = tam.client.get(f"{tam.home}alike/3").text
    assert "<b>Cy</b><b>The reference</b>" in page and "<mark" in page
    assert "&lt;script&gt;" in page and "<img" not in page
    assert tam.client.get(f"{tam.home}alike/4").status_code == 404


def test_shared_prose_is_marked_on_both_sides(out):
    term = Term(out)
    (assignment,) = term.assignments.values()
    ann, bob = assignment.students[:2]
    for student, start in ((ann, "Honestly"), (bob, "<Well>")):
        work = term.work(student)
        work.written[PROSE] = f"{start}, a spot is far easier to forget, frankly"
        student.work = term.keep_work(work)
    row = rows_of(term, assignment, Match((ann.key, bob.key), 20, {PROSE: 0}))[0]
    assert [re.sub("<mark>.*</mark>", "…", side) for side in row.sides] == [
        f'<div class="prose">{start}, …</div>' for start in ("Honestly", "&lt;Well&gt;")
    ]
