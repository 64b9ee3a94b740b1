"""One layout of a report, as text, HTML and JSON."""

import html
import re
from dataclasses import replace

import pytest

from cardbook.rendering.markup import answer_html, code_html, lines_html, report_html
from cardbook.rendering.report import as_text, exercise_json, lines_of
from cardbook.results.exercises import ExerciseResult, Failure, Quote, Remark, StepResult

SOURCE = "class Ace:\n    def hard(self):\n        return 1\n    def soft(self):\n        return 1"
QUOTE = Quote("Look at this line of Ace.soft:", ("return 1",), (5,))
WRONG = Failure(call="Ace().soft()", gave="1", expected="11", explanation="Why.", quotes=(QUOTE,))
STEPS = (
    StepResult("a", "is worth 1 or 11", 1, "failed", WRONG),
    StepResult("b", "prints", 1, "failed", Failure(call="str(Ace())", gave="<script>")),
)
FAILED = ExerciseResult(1, "Ace", "failed", STEPS, lines=("return 1",), mended="return 6 + 5")


def words(page):
    return html.unescape(re.sub(r"<[^>]+>", " ", page)).split()


def marks(page):
    return [" ".join(words(found)) for found in re.findall(r"<mark.*?</mark>", page)]


def test_a_failure_quotes_its_line():
    assert as_text(FAILED).splitlines()[1:8] == [
        "  ✗ is worth 1 or 11",
        "      Ace().soft()",
        "      gave      1",
        "      expected  11",
        "      Look at this line of Ace.soft:",
        "          return 1",
        "    Why.",
    ]


def test_html_has_the_words_of_the_text():
    assert words(lines_html(lines_of(FAILED))) == as_text(FAILED).split()


def test_a_page_details_every_failure_and_escapes_it():
    assert "&lt;script&gt;" in report_html(FAILED)
    assert "script" not in as_text(FAILED)


def test_only_json_holds_the_mend():
    assert exercise_json(FAILED)["mended"] == "return 6 + 5"
    assert "6 + 5" not in report_html(FAILED) + as_text(FAILED)
    assert "6 + 5" not in str(exercise_json(FAILED)["messages"])


def test_advice_follows_the_steps():
    step = StepResult("a", "adds up", 1, "passed")
    remark = Remark("asks-type", "if isinstance(card, Ace):", "Hand asks.")
    assert as_text(ExerciseResult(1, "Hand", "passed", (step,), advice=(remark,))).endswith(
        "  One thing to think about, which costs no points:\n"
        "      if isinstance(card, Ace):\n"
        "    Hand asks."
    )


def test_of_two_like_lines_only_the_quoted_one_is_marked():
    assert marks(answer_html(SOURCE, FAILED)) == ["return 1"]
    assert marks(answer_html(SOURCE, replace(FAILED, steps=()))) == ["return 1"] * 2


def test_code_is_escaped_and_marked_across_long_strings():
    page = code_html('\ntext = """<b>\n\x1b"""\nend = 1', [4])
    assert "&lt;b&gt;" in page
    assert "\x1b" not in page
    assert marks(page) == ["end = 1"]


@pytest.mark.parametrize(
    ("code", "shown"),
    [
        ("if notable is None: pass", "<b>if</b> notable <b>is</b> <b>None</b>: <b>pass</b>"),
        ("x = 'if # <' # it's or", "x = 'if # &lt;' <i># it's or</i>"),
        ('"""A "b"\n\nor c."""\nnot a', '<i>"""A "b"</i>\n\n<i>or c."""</i>\n<b>not</b> a'),
        ('x = """if\nin"""', 'x = """if\nin"""'),
        ('x = "left open\nif a', 'x = "left open\n<b>if</b> a'),
    ],
)
def test_keywords_are_bold_only_in_code(code, shown):
    assert f">{shown}</div>" in code_html(code)
