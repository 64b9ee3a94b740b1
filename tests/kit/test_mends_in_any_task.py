"""In a chapter with no causes of its own, a failure blames only what is wrong, and says why.

The tasks and their wrong programs are model-written.
"""

import json
from functools import cache

import pytest

from benchmarks.explaining import checker_for
from support import ROOT


@pytest.fixture(scope="module")
def judged(tmp_path_factory):
    @cache
    def task_called(name):
        task = json.loads((ROOT / f"benchmarks/tasks/{name}.json").read_text(encoding="utf-8"))
        return task["wrong"], checker_for(task, tmp_path_factory.mktemp(name), agrees=False)

    def judge(name, sign):
        programs, checker = task_called(name)
        (program,) = [each for each in programs if sign in each]
        return checker.check(checker.book.chapter(20), name, program)[0]

    return judge


@pytest.mark.parametrize(
    ("task", "lines"),
    [
        ("count_coins", ["back = back % p", "pieces = pieces + back // p"]),
        ("count_coins", ["tally = 1", "chnage = change % coin"]),
        ("count_coins", ["return a + b + d + e"]),
        ("count_coins", ["return sum(given)"]),
        ("big_spenders", ["if bills[name] > limit:"]),
        ("big_spenders", ["for n, cost in tally:", "print(sorted(output))"]),
        ("missing_ingredients", ["if recipe[k] > pantry[k]:", "need[k] = recipe[k] - pantry[k]"]),
        ("split_into_rows", ["small = small + (thing)"]),
        ("split_into_rows", ["grid = [[None] * width] * num_rows"]),
        ("longest_dry_spell", ["counts = counts.sort()"]),
        ("make_acronym", ['if word != "OF" or word != "THE" or word != "AND":']),
    ],
)
def test_only_the_faulty_lines_are_quoted_and_changed(judged, task, lines):
    result = judged(task, lines[0])
    assert list(result.lines) == lines
    assert result.mended


def test_a_line_that_is_right_keeps_the_students_wording(judged):
    assert "tally = tally + change // coin" in judged("count_coins", "chnage").mended


@pytest.mark.parametrize(
    ("task", "sign", "untrue"),
    [
        ("count_coins", "options.remove(o)", "`price > paid`"),
        ("missing_ingredients", "return {i: q for", "`1`"),
        ("missing_ingredients", "lst.append((ing, diff))", "a copy"),
        ("missing_ingredients", "dic[key] += value", "Call the class"),
        ("split_into_rows", "size = len(items) // width", "takes no account"),
        ("split_into_rows", "lst[i * width:(i + 1) * width]", "wrong name"),
        ("make_acronym", "letter.isupper()", "no part to play"),
        ("make_acronym", 'p.replace("of", "")', "wrong attribute"),
    ],
)
def test_no_cause_is_given_that_the_mend_does_not_bear_out(judged, task, sign, untrue):
    explanation = judged(task, sign).failures[0].explanation
    assert explanation
    assert untrue not in explanation


def test_lines_that_a_mend_leaves_unused_are_pointed_at(judged):
    result = judged("make_acronym", 'p.replace("of", "")')
    assert any(line.startswith("p = ") for line in result.lines)


def test_a_trap_whose_line_was_never_reached_is_not_the_cause(judged):
    result = judged("big_spenders", "a[1] += b[1]")
    assert result.lines == ("a[1] += b[1]", "for a in purchases:")  # and where `a` comes from
    assert "tuple" in result.failures[0].explanation


def test_a_trap_that_is_quoted_is_named(judged):
    result = judged("make_acronym", "print(i[0].upper)")
    assert result.lines == ('if i != "of" or "the" or "and":',)
    assert "always counts as true" in result.failures[0].explanation


def test_a_test_that_cannot_keep_a_return_from_running_is_not_quoted(judged):
    lines = judged("big_spenders", "return res.sort()").lines
    assert "return res.sort()" in lines
    assert "if p[0] in d:" not in lines


@pytest.mark.parametrize(
    ("task", "sign", "added"),
    [
        ("make_acronym", "return [w[0] for w in", '"".join('),
        ("big_spenders", "def total_for", "dict.fromkeys"),
    ],
)
def test_a_list_is_joined_or_rid_of_its_repeats(judged, task, sign, added):
    assert added in judged(task, sign).mended


@pytest.mark.parametrize(
    ("task", "sign", "cause"),
    [
        ("split_into_rows", "small + (thing)", "not-a-tuple"),
        ("split_into_rows", "[[None] * width] * num_rows", "one-list-repeated"),
        ("split_into_rows", "n = len(items) / width", "not-a-whole-number"),
        ("split_into_rows", "buf.clear()", "not-copied"),
        ("longest_dry_spell", "len(max(parts))", "nothing-to-choose"),
        ("missing_ingredients", "def lookup", "does-too-much"),
    ],
)
def test_the_cause_is_that_of_the_failure_which_is_shown(judged, task, sign, cause):
    assert judged(task, sign).failures[0].cause == cause


def test_a_missing_attribute_is_told_of_once(judged):
    explanation = judged("split_into_rows", "items.split(width)").failures[0].explanation
    assert explanation.count("split") == 1


def test_a_mend_is_written_plainly(judged):
    assert "items + (None,) *" in judged("split_into_rows", '("None",)').mended
    assert "return []" in judged("split_into_rows", "rows = rows.append").mended


@pytest.mark.parametrize(
    ("task", "sign", "mended"),
    [
        ("hide_words", "lst = text.lower().split()", ["lst = text.split()", "if x.lower() in"]),
        ("column_totals", "z[a] += table[a][b]", ["z[b] += table[a][b]", "return list("]),
    ],
)
def test_two_faults_that_spoil_one_case_are_told_apart_by_later_cases(judged, task, sign, mended):
    result = judged(task, sign)
    assert all(each in result.mended for each in mended)
