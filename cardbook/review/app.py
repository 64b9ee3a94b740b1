"""The addresses of the review page."""

import threading
from collections import Counter
from typing import Any, TypeVar

from flask import Blueprint, Flask, abort, current_app, redirect, render_template, request, url_for
from flask.helpers import send_from_directory
from flask.typing import ResponseReturnValue
from markdown_it import MarkdownIt
from markupsafe import Markup
from werkzeug.exceptions import HTTPException

from cardbook.base.errors import CardbookError
from cardbook.base.text import printable
from cardbook.grading.returns import UPLOAD_NAMES
from cardbook.grading.scores import scores_of
from cardbook.grading.store.assignments import Assignment
from cardbook.grading.store.rubrics import rubric_of
from cardbook.grading.tables import figure
from cardbook.rendering.markup import answer_html, code_html, prose_html, report_html
from cardbook.results.codec import from_json
from cardbook.review.desk import Desk, ItemChange, Verdict
from cardbook.review.exhibits import answer_facts, exhibit, pile_facts
from cardbook.review.guard import Guard
from cardbook.review.piles import Answer, Pile
from cardbook.review.sides import rows_of, students_of

Record = TypeVar("Record")
_FILES = ("grades.csv", *UPLOAD_NAMES, "feedback.zip")
_RENDERERS = {
    "answer": answer_html,
    "code": code_html,
    "prose": prose_html,
    "report": report_html,
    "markdown": MarkdownIt("js-default").render,  # for questions; a student's text stays text
}
_pages = Blueprint("review", __name__)
_reading = threading.Lock()


def make_app(desk: Desk, guard: Guard) -> Flask:
    """The application for one marker."""
    app = Flask("cardbook.review")
    app.config.update(DESK=desk, MAX_CONTENT_LENGTH=2**20)
    app.jinja_options = {
        "trim_blocks": True,
        "lstrip_blocks": True,
        "finalize": lambda value: printable(value) if type(value) is str else value,
    }
    for name, html in _RENDERERS.items():
        app.add_template_filter(lambda *given, html=html: Markup(html(*given)), name)
    app.add_template_filter(figure)
    app.jinja_env.globals.update(desk=desk)
    guard.protect(app)
    app.register_blueprint(_pages)
    for kind in (HTTPException, CardbookError, OSError):
        app.register_error_handler(kind, _refusal)
    return app


@_pages.get("/")
def _home() -> ResponseReturnValue:
    return redirect(url_for("._overview", id=_desk().term.current))


@_pages.get("/<id>/")
def _overview(id: str) -> ResponseReturnValue:
    desk, assignment = _desk(), _assignment(id)
    marks = desk.term.marks
    scores = scores_of(assignment, marks)
    return render_template(
        "overview.html",
        assignment=assignment,
        piles=[Pile(assignment, question, marks) for question in assignment.questions],
        rubric=rubric_of(assignment, marks),
        scores=scores,
        waits=Counter(q.text for s in scores for q in s.queries if q.holds).most_common(),
        files=[name for name in _FILES if (desk.home(assignment) / name).exists()],
    )


@_pages.post("/<id>/publish")
def _publish(id: str) -> ResponseReturnValue:
    _desk().publish()
    return redirect(url_for("._overview", id=id, published=1), 303)


@_pages.post("/<id>/names")
def _names(id: str) -> ResponseReturnValue:
    _desk().hide_names = not _desk().hide_names
    return {}


@_pages.get("/<id>/files/<name>")
def _file(id: str, name: str) -> ResponseReturnValue:
    desk, assignment = _desk(), _assignment(id)
    if name not in _FILES:
        abort(404)
    if desk.is_behind:
        desk.publish()
    return send_from_directory(desk.home(assignment).resolve(), name, as_attachment=True)


@_pages.get("/<id>/mark/<key>/")
def _question(id: str, key: str) -> ResponseReturnValue:
    pile = _pile(id, key)
    questions = pile.assignment.questions
    at = questions.index(pile.question)
    return render_template(
        "question.html",
        assignment=pile.assignment,
        question=pile.question,
        before=questions[at - 1] if at else None,
        after=next(iter(questions[at + 1 :]), None),
        facts=pile_facts(_desk(), pile),
    )


@_pages.get("/<id>/mark/<key>/answers/<answer_id>")
def _show(id: str, key: str, answer_id: str) -> ResponseReturnValue:
    pile = _pile(id, key)
    answer = _answer(pile, answer_id)
    shown = exhibit(_desk(), pile, answer)
    html = render_template("answer.html", question=pile.question, answer=answer, exhibit=shown)
    return _facts(pile, answer_id) | {"html": html}


@_pages.post("/<id>/mark/<key>/answers/<answer_id>")
def _mark(id: str, key: str, answer_id: str) -> ResponseReturnValue:
    pile = _pile(id, key)
    written = _desk().mark(pile, _answer(pile, answer_id).id, _sent(Verdict))
    return _facts(_pile(id, key), answer_id) | {"written": written}


@_pages.post("/<id>/mark/<key>/rubric")
def _item(id: str, key: str) -> ResponseReturnValue:
    item = _desk().change_item(_pile(id, key), _sent(ItemChange))
    return {"item": item, "pile": pile_facts(_desk(), _pile(id, key))}


@_pages.get("/<id>/alike/")
def _alike(id: str) -> ResponseReturnValue:
    assignment = _assignment(id)
    names = {student.key: _desk().name(student) for student in assignment.students}
    return render_template("alike.html", assignment=assignment, names=names)


@_pages.get("/<id>/alike/<int(min=1):rank>")
def _sides(id: str, rank: int) -> ResponseReturnValue:
    assignment = _assignment(id)
    if rank > len(assignment.matches):
        abort(404, "There is no such pair; the class may have been graded again.")
    match = assignment.matches[rank - 1]
    names = [_desk().name(student) for student in students_of(assignment, match)]
    facts = {"names": names, "rows": rows_of(_desk().term, assignment, match)}
    return render_template("sides.html", assignment=assignment, match=match, rank=rank, **facts)


def _desk() -> Desk:
    desk: Desk = current_app.config["DESK"]
    return desk


def _assignment(id: str) -> Assignment:
    """As it is on the disk now, since other markers and `cardbook grade` write there too."""
    with _reading:
        _desk().term.refresh()
    return _desk().term.assignments.get(id) or abort(404, "There is no such assignment here.")


def _pile(id: str, key: str) -> Pile:
    assignment = _assignment(id)
    for question in assignment.questions:
        if question.key == key:
            return Pile(assignment, question, _desk().term.marks)
    abort(404, f"{assignment.name} has no such question.")


def _answer(pile: Pile, id: str) -> Answer:
    gone = "That answer has been replaced by a newer hand-in. Reload the page to go on."
    return pile.answers.get(id) or abort(409, gone)


def _facts(pile: Pile, answer_id: str) -> dict[str, Any]:
    answer = pile.answers.get(answer_id)  # none is left when a mark on no answer is taken back
    return {"answer": answer and answer_facts(_desk(), answer), "pile": pile_facts(_desk(), pile)}


def _sent(kind: type[Record]) -> Record:
    try:
        return from_json(request.get_data(as_text=True), kind)
    except ValueError:
        abort(400, "The request was not understood.")


def _refusal(error: Exception) -> ResponseReturnValue:
    text, code = str(error), 409
    if isinstance(error, HTTPException):
        text, code = error.description or text, error.code or code
    if request.accept_mimetypes.best == "application/json":
        return {"error": text}, code
    return render_template("refusal.html", text=text), code
