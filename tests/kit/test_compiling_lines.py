"""Lines that share a compilation must behave just as Python's own would."""

import warnings

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cardbook.checking import expressions
from cardbook.checking.expressions import CALL, READ, compile_line

VALUES = ["0", "7", "1000", "-1", "1.5", "2j", "1.j", "007", "0x10", "''", "'♣'", '"♣"', "'a b'"]
VALUES += ["'f(1)'", "'a, 1, b'", '"(", ")"', r"'\n'", "'''a'''", "'a' 'b'", "b'a'", "f'{f(1)=}'"]
FORMS = ["f(?)", "f(?, ?)", "f(?, k=?)", "f(*[?, ?])", "[?, ?, ?]", "(?, ?)", "{?, ?, ?}", "(?)"]
FORMS += ["? + ?", "? * 2", "? % ?", "?[?]", "f(?)[0]", "not(?)", "? if(?) else ?", "? in [?, ?]"]
FORMS += [
    "[f(?) for _ in [?]]",
    "(lambda: f(?))()",
    "f(?).count(?)",
    "are_one(?, ?)",
    "f(?) # f(?)",
]


def filled(form, parts):
    return form.replace("{", "{{").replace("}", "}}").replace("?", "{}").format(*parts)


def around(inner):
    return st.builds(filled, st.sampled_from(FORMS), st.tuples(inner, inner, inner))


def outcome(line, compiler):
    names = {"f": lambda *given, **named: [*given, named], READ: getattr, CALL: getattr}
    names["are_one"] = lambda a, b: isinstance(a, str | int) and a is b
    try:
        with warnings.catch_warnings(action="ignore"):
            return repr(eval(compiler(line), names)), repr(names.get("x"))
    except Exception as error:
        return type(error), None if isinstance(error, SyntaxError) else str(error)


@settings(derandomize=True, max_examples=600, deadline=None)
@given(around(st.recursive(st.sampled_from(VALUES), around, max_leaves=3)), st.booleans())
def test_any_line_gives_what_python_gives(line, is_statement):
    line, mode = (f"x = {line}", "exec") if is_statement else (line, "eval")
    assert outcome(line, compile_line) == outcome(line, lambda text: compile(text, "", mode))


@pytest.mark.parametrize("value", ["1000", "'♣'"])
def test_equal_arguments_are_one_object_as_they_are_in_a_pasted_line(value):
    assert outcome(f"are_one({value}, {value})", compile_line)[0] == "True"


def test_a_lambda_with_a_default_is_not_taken_for_an_assignment():
    assert eval(compile_line("lambda a = 1: a"))() == 1


def test_lines_that_differ_in_their_arguments_are_compiled_once(monkeypatch):
    texts, compiled = [], expressions._compiled
    monkeypatch.setattr(expressions, "_compiled", lambda text: texts.append(text) or compiled(text))
    lines = [f"f({rank}, 'seen once').index({rank})" for rank in range(13)]
    assert {outcome(line, compile_line)[0] for line in lines} == {"0"}
    assert len(texts) == 1
