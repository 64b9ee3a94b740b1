"""The search for a mend: the line that it shows, the cause that it proves, and what it leaves."""

# ruff: noqa: E501  (each row of a table, and each answer, reads best on one line)

import itertools
import json
import sys
import tomllib
from dataclasses import replace

import pytest

import mistakes
from cardbook.base.errors import CardbookError
from cardbook.course.book import Book
from cardbook.explaining import Explainer, findings
from cardbook.explaining.drafts import lines_changed
from cardbook.explaining.meters import (
    EACH,
    RANGE,
    TICK,
    Exhausted,
    Ticker,
    short_range,
    stoppable,
    ticking,
)
from cardbook.live.hints import Hints
from cardbook.proving.verify import judge_of
from cardbook.rendering.report import as_text, exercise_json, lines_text
from cardbook.running.guard import Guard, Limits
from support import BOOK, ROOT, answer, edited, full_marks, notebook, python, write

ANSWERS = tomllib.loads((ROOT / "benchmarks/mistakes/tuning.toml").read_text(encoding="utf-8"))
RIGHT = {each["exercise"]: each for each in ANSWERS["answer"]}
REFERENCE = """
LIMITS = [3, 5]

def rank_of(score, scores):
    place = 0
    for other in scores:
        if other > score:
            place += 1
    return place
"""
CASES = "[(4, [9, 4, 1]), (1, [9, 4, 1]), (9, [9, 4, 1]), (5, [8, 7, 6, 2]), (3, [])]"
EQUAL = f"""
    for score, scores in {CASES}:
        probe.equal(f"rank_of({{score}}, {{scores}})", sum(each > score for each in scores))
"""
AGREES = f"\n    probe.agrees('rank_of', {CASES})\n"
OWN = "def rank_of(mine, rest):\n    return len([n for n in rest if n >= mine])"


def judged(name, code, chapter=None, book=BOOK):
    return mistakes.judged(chapter or RIGHT[name]["chapter"], name, code, book)


def mistaken(name, old, new):
    assert old in RIGHT[name]["code"]
    return judged(name, RIGHT[name]["code"].replace(old, new, 1))


def function(body, head="rank_of(a, b)"):
    """A function, from lines that are parted by bars and indented by single spaces."""
    rows = ("    " * (1 + len(row) - len(row.lstrip())) + row.strip() for row in body.split("|"))
    return "\n".join([f"def {head}:", *rows])


def own_book(folder, step=EQUAL, more=""):
    """An instructor's chapter with no causes, hints or samples."""
    home, stub = folder / "20_ranks", "def rank_of(score, scores):\n    raise NotImplementedError"
    cells = [{"source": stub}, {"source": 'check("rank_of")'}]
    write(home / "20_ranks.ipynb", json.dumps({"cells": cells}))
    write(home / "chapter.toml", 'reference = ["answers.py"]')
    write(home / "answers.py", REFERENCE)
    head = "from cardbook.authoring import Exercise\nrank = Exercise('rank_of')\n"
    write(home / "checks.py", f"{head}@rank.step('counts')\ndef test_counts(probe):{step}{more}")
    return Book([home])


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    return own_book(tmp_path_factory.mktemp("own"))


@pytest.mark.parametrize(
    ("name", "old", "new", "cause"),
    [
        ("Bet", " or ", " and ", "and-or"),
        ("Bet", "raise ValueError", "ValueError", "not-raised"),
        ("card_image", "0x1F0C0", "0x1F0B0", "wrong-constant"),
        ("card_image", "rank += 1", "rank + 1", "result-dropped"),
        ("card_factory", "rank <= 10", "rank < 10", "boundary"),
        ("card_factory", "(11, 12, 13)", "range(11, 13)", "off-by-one"),
        ("riffle", "        yield b", "    yield b", "outside-loop"),
        ("Hand", "c.hardValue", "c.rank", "wrong-attribute"),
        ("Pile", "found.append(i)", "found.append(card)", "wrong-name"),
        ("Pile", '        raise ValueError("no', '            raise ValueError("no', "one-pass-only"),
        ("Dealer", "= next_card()", "= next_card", "not-called"),
        ("HiLo", "min(n, 12)", "max(n, 12)", "wrong-function"),
        ("Tally", "self.sum += x", "self.sum = x", "sets-for-adds"),
        ("bit_field", "(1 << width) - 1", "1 << width - 1", "wrong-grouping"),
    ],
)  # fmt: skip
def test_the_line_and_the_kind_of_a_single_mistake(name, old, new, cause):
    result = mistaken(name, old, new)
    assert any(new.strip() in line for line in result.lines)
    assert result.failures[0].cause == cause
    assert judged(name, result.mended).status == "passed"


FIFTEENS = """
class Fifteens(Rule):
    def find(self, hand, starter):
        count = 0
        for some in powerset([starter, *hand]):
            for each in some:
                count += each.pips
            if count == 15:
                yield Combination("fifteen", some, 2)
"""
WALKER = """
class Walk:
    def __init__(self, cards):
        self.cards, self.end = cards, len(cards)
        self.at = 0

    def __iter__(self):
        return self

    def __next__(self):
        self.at += 1
        if self.at >= self.end:
            raise StopIteration
        return self.cards[self.at]


"""


@pytest.mark.parametrize(
    ("chapter", "name", "code", "line", "untrue"),
    [
        (4, "Deck", RIGHT["Deck"]["code"].replace("self.rng.sh", "rng.sh") + "rng = random.Random()", "rng.shuffle(self.cards)", "random.shuffle"),
        (5, "Shoe", RIGHT["Shoe"]["code"].replace(" * 52, self.rng)", ", self.rng) * 52"), "count = cut_point(self.stopDeal, self.rng) * 52", "Multiply"),
        (7, "card_color", "def card_color(c):\n    if c == '♢' or c == '♡':\n        return 'red'\n    return 'black'", "if c == '♢' or c == '♡':", "always true"),
        (8, "Money", answer("Money", 8).replace("balance -= amount", "balance - amount"), "self.balance - amount", "cents"),
        (11, "Fifteens", FIFTEENS, "count = 0", "starter is left out"),
        (1, "Card", answer("Card").replace("< other.order", "< other.suit"), "self.order < other.suit", "no method"),
        (7, "Hand", WALKER + RIGHT["Hand"]["code"].replace("yield from self.cards", "return Walk(self.cards)"), "self.at += 1", "new iterator"),
        (1, "Card", answer("Card").replace("if not isinstance(other, Card):\n            return NotImplemented\n        return self.rank == other.rank", "return self.order == other.order"), "return self.order == other.order", "before it has been stored"),
    ],
    ids=["global", "grouping", "whole-card", "dropped", "not-reset", "suit", "iterator", "none"],
)  # fmt: skip
def test_a_cause_that_the_mend_contradicts_is_not_given(chapter, name, code, line, untrue):
    result = judged(name, code, chapter)
    assert any(line in shown for shown in result.lines)
    assert result.failures[0].explanation
    assert untrue not in result.failures[0].explanation


@pytest.mark.parametrize(
    ("body", "lines", "cause"),
    [
        ("for s in b:| if s > a:|  n += 1|return n", ["for s in b:"], "missing-update"),
        ("n = 0|for s in b:| if s > a:|  print(s)|return n", ["print(s)"], "missing-update"),
        ("n = 0|for s in b:| if s > a:|  n =+ 1|return n", ["n =+ 1"], "operator-backwards"),
        ("n = 0|for s in b:| if s > a:|  n=+ 1|return n", ["n=+ 1"], "operator-backwards"),
        ("n = 0|for s in b:| if s > a:|  n =+1|return n", ["n =+1"], "operator-backwards"),
        ("n = 0|for s in b:| if s > a:|  n += n|return n", ["n += n"], "value-differs"),
        ("n = 0|for s in b:| if s > a:|  n += n * 2|return n", ["n += n * 2"], "does-not-belong"),
        ("n = 0|for s in b:| up = s > a|k = int(up)|n += k|return n", ["k = int(up)", "n += k"], "outside-loop"),
        ("up = []|for s in b:| if s > a:|  up += str(s * 10)|return len(up)", ["up += str(s * 10)"], "adds-its-parts"),
        ("up = {}|for s in b:| if s > a:|  up.add(s)|return len(up)", ["up = {}"], "wrong-first-value"),
        ("return sum(b(i) > a for i in range(len(b)))", ["return sum(b(i) > a for i in range(len(b)))"], "called-for-indexed"),
    ],
)  # fmt: skip
def test_slips_in_loops_that_count_or_collect(book, body, lines, cause):
    result = judged("rank_of", function(body), 20, book)
    assert set(lines) <= set(result.lines)
    assert result.failures[0].cause == cause
    assert judged("rank_of", result.mended, 20, book).status == "passed"


@pytest.mark.parametrize(
    ("body", "added"),
    [
        ("for s in b:| if s > a:|  up.append(s)|return len(up)", "up = []"),
        ("up = []|for s in b:| if s > a:|  print(s)|return len(up)", "up.append(s)"),
    ],
)
def test_a_left_out_statement_that_the_reference_has_no_match_for(book, body, added):
    assert added in judged("rank_of", function(body), 20, book).mended


def test_three_faults_are_mended_one_after_another(book):
    result = judged("rank_of", function("n = 0|for s in c:| if s < a:|  n += 1|print(n)"), 20, book)
    assert result.mended == function("n = 0|for s in b:| if s > a:|  n += 1|return n")


def test_an_endless_loop_gets_its_mend_or_else_its_line(book):
    def verdict(body):
        guard, chapter = Guard(Limits(step_seconds=0.1)), book.chapter(20)
        judge = judge_of(book, chapter, function(body), guard, Explainer(strict=True))
        return judge.verdict("rank_of")

    result = verdict("n = 0|while n < len(b) and b[n] > a:| n + 1|return n")
    assert result.lines == ("n + 1",)
    assert "n = n + 1" in result.mended
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(findings, "BUDGET", 0)
        assert verdict("n = 0|while b:| n = 1|return n").lines == ("while b:",)


def test_a_table_is_mended_and_not_got_round():
    result = mistaken("FaceCard", '12: "Q", 13: "K"', '12: "K", 13: "Q"')
    assert any('12: "K"' in line for line in result.lines)


def test_a_small_slip_is_not_named_after_a_larger_piece_of_the_reference():
    code = (
        answer("Hand", 7)
        + "\n\n    def blackjack(self):\n        return self.size == 2 and self.value() == 21"
    )
    code = code.replace("def blackjack", "def unused", 1)
    assert judged("Hand", code, 7).failures[0].cause == "not-called"


def test_a_condition_is_told_what_it_leaves_out():
    result = mistaken(
        "Bet", RIGHT["Bet"]["code"].split("if ")[1].split(":")[0], "amount < self.Minimum"
    )
    assert "takes no account of `self.Maximum`" in result.failures[0].explanation


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("return b[len(b) + 7] * 3 - 2", "`b[len(b) + 7]` asks for an item that is not there"),
        ("return {1: 2}[a] * 3", "`{1: 2}[a]` looks up 4"),
        ("return (b > a) * 3", "`b > a` puts together two kinds of value"),
    ],
)
def test_without_a_mend_an_error_is_put_in_the_answers_own_terms(book, monkeypatch, body, words):
    monkeypatch.setattr(findings, "BUDGET", 0)
    result = judged("rank_of", function(body), 20, book)
    assert result.lines == (body,)
    assert words in result.failures[0].explanation


@pytest.mark.parametrize(
    ("result", "lines"),
    [
        ("n7 - 3 * n1 + n0 * n2 - n3 + n4 * n5 - n6", ()),
        ("n7 - 3 * n1", ("n1 = a * 1 + len(b)", "n7 = a * 7 + len(b)", "return n7 - 3 * n1")),
    ],
)
def test_no_line_is_shown_where_many_are_as_likely(book, monkeypatch, result, lines):
    monkeypatch.setattr(findings, "BUDGET", 0)
    body = "|".join(f"n{at} = a * {at} + len(b)" for at in range(8)) + f"|return {result}"
    assert judged("rank_of", function(body), 20, book).lines == lines


@pytest.mark.parametrize(
    ("chapter", "name", "old", "new", "cause"),
    [
        (2, "AceCard", "(Card):", "(FaceCard):", "wrong-parents"),
        (5, "PiquetDeck", "(Deck):", "(list):", "wrong-parents"),
        (2, "OneEyedJack", "self.Hearts", '"♥"', "look-alike"),
        (15, "RedDog", "burn: int = 0", "burn: int = 1", "wrong-default"),
    ],
)
def test_a_slip_in_a_declaration_or_a_symbol(chapter, name, old, new, cause):
    result = judged(name, BOOK.chapter(chapter).answer(name).replace(old, new, 1), chapter)
    assert len(result.lines) == 1
    assert new in result.lines[0]
    assert result.failures[0].cause == cause


def test_a_filled_suit_is_named_in_an_exercise_with_no_rule_for_it(tmp_path):
    book = own_book(tmp_path, '\n    probe.equal(\'rank_of("♢", ["♣"])\', 1)\n')
    code = function('return 1 if a == "♦" else 0')
    assert judged("rank_of", code, 20, book).failures[0].cause == "look-alike"


def test_a_case_that_takes_in_too_much_gets_its_line():
    test = (
        "if ranks[:4] == list(range(ranks[0], ranks[0] + 4)) and ranks[4] == 12 and ranks[3] != 11:"
    )
    body = f"ranks = sorted(card.rank for card in cards)|{test}| return 3"
    body += "|if ranks == list(range(ranks[0], ranks[0] + 5)):| return ranks[4]"
    result = judged("straight_top", function(body, "straight_top(cards)"), 13)
    assert test in result.lines
    assert result.mended


def test_a_trial_cannot_run_on_in_a_comprehension_or_a_vast_range():
    ticker = Ticker()
    names = {TICK: ticker.tick, EACH: ticker, RANGE: short_range, "count": itertools.count}
    for code in ("[n for n in count()]", "list(range(10**9))"):
        ticker.start(100)
        with pytest.raises(Exhausted):
            eval(stoppable(ticking(code)), names)
    assert ticking("f('wait for it in [1]')") == "f('wait for it in [1]')"


def test_a_constructor_with_other_parameters_is_named():
    result = mistaken("Hand", "(self, *cards):", "(self, cards, betSize):")
    assert "parameters" in result.failures[0].explanation
    assert result.lines == ("def __init__(self, cards, betSize):",)


@pytest.mark.parametrize("step", [EQUAL, AGREES], ids=["equal", "agrees"])
def test_an_instructors_chapter_needs_no_causes(tmp_path, step):
    result = judged("rank_of", OWN, 20, own_book(tmp_path, step))
    assert result.mended == OWN.replace(">=", ">")
    assert "boundary" in as_text(result)
    assert exercise_json(result)["lines"] == ["return len([n for n in rest if n >= mine])"]


def test_the_values_are_those_of_the_pass_that_went_wrong(book):
    (quote,) = judged("rank_of", REFERENCE.replace(" > ", " >= "), 20, book).failures[0].quotes
    assert quote.values == "where other was 4, score was 4"


def test_a_second_change_is_made_on_top_of_one_that_helped(book):
    code = "def rank_of(x, xs):\n    k = 0\n    for y in xs:\n        if y >= x:\n            k += 2\n    return k"
    result = judged("rank_of", code, 20, book)
    assert set(result.lines) == {"if y >= x:", "k += 2"}
    assert lines_changed(code, result.mended) == 2


def test_a_change_that_only_fools_the_steps_is_no_mend(tmp_path):
    step = """
    for score, scores in [(1, [9, 4, 2]), (1, [8, 7]), (10, []), (3, [9])]:
        probe.equal(f"rank_of({score}, {scores})", len(scores))
"""
    code = "def rank_of(score, scores):\n    return len(scores) + 1"
    assert (
        "return len(scores)\n"
        not in judged("rank_of", code, 20, own_book(tmp_path, step)).mended + "\n"
    )


def test_the_change_is_the_last_hint_and_nowhere_else(book):
    result, hints = judged("rank_of", OWN, 20, book), Hints()
    first, last = (lines_text(hints.next(book.chapter(20), result, OWN)) for _ in range(2))
    assert "n > mine" not in as_text(result) + first
    assert "rank_of(4, [9, 4, 1])" in first
    assert "+     return len([n for n in rest if n > mine])" in last


def test_an_answer_that_is_half_written_still_gets_its_line():
    code = RIGHT["Tally"]["code"].replace("self.sum += x", "self.sum = x")
    result = judged("Tally", code.replace("half = ", "raise NotImplementedError\n        half = "))
    assert (result.lines, result.mended) == (("self.sum = x",), "")
    assert "self.sum += x" in result.improved


def test_without_a_mend_the_method_is_named():
    code = answer("Hand", 7).replace(
        "return self.hard() > 21", "n = 1\n" + "        n *= 2\n" * 5 + "        return [n]"
    )
    judge = judge_of(
        BOOK, BOOK.chapter(7), code.replace("def busted(self) -> bool:", "def busted(self):")
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(findings, "BUDGET", 0)
        result = judge.verdict("Hand")
    assert "The fault is in Hand.busted" in result.failures[0].explanation
    assert result.lines[0] == "return [n]"


def test_the_result_is_the_same_every_time(book):
    code = "def rank_of(a, b):\n    i = 0\n    while i < len(b) and b[i] < a:\n        i += 1\n    return a"
    assert judged("rank_of", code, 20, book) == judged("rank_of", code, 20, book)


def test_trials_leave_objects_output_and_files_alone(book, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    code = f"""
import sys
LIMITS = sys.modules[{book.chapter(20).reference.modules[0].__name__!r}].LIMITS
seen = []
def rank_of(score, scores):
    seen.append(score)
    print(score)
    LIMITS.append(score)
    try:
        with open("log.txt", "a") as log:
            log.write("x")
    except OSError:
        pass
    return len([n for n in scores if n >= score])
"""
    judge = judge_of(book, book.chapter(20), code, None, Explainer(strict=True))
    judge.mark("rank_of")
    names, module = judge.loaded.namespace, sys.modules["submission"]
    before = list(names["seen"]), list(names["LIMITS"]), (tmp_path / "log.txt").read_bytes()
    assert judge.verdict("rank_of").mended
    assert (names["seen"], names["LIMITS"], (tmp_path / "log.txt").read_bytes()) == before
    assert (capsys.readouterr().out, sys.modules["submission"]) == ("", module)
    assert TICK not in names


def test_ticks_go_into_every_function_and_loop_and_spare_docstrings():
    code = 'def f(\n    n,\n) -> int:  # c\n    """Doc."""\n    for i in n:\n        while i: pass'
    names = {TICK: lambda: True}
    exec(ticking(code), names)
    assert (ticking(code).count(TICK), names["f"].__doc__) == (3, "Doc.")


@pytest.mark.parametrize("body", ["return 'no-such-id'", "return 1 / 0"])
def test_a_slip_in_a_chapters_causes_is_for_its_author_alone(tmp_path, body):
    book = own_book(tmp_path, more=f"@rank.explain\ndef why(probe):\n    {body}\n")
    assert judge_of(book, book.chapter(20), OWN).verdict("rank_of").failures[0].cause == "boundary"
    with pytest.raises(CardbookError, match="rank_of, test_counts"):
        judged("rank_of", OWN, 20, book)


def test_a_cause_given_to_any_failure_is_worded_as_a_guess(tmp_path):
    book = own_book(tmp_path, "\n    probe.equal('rank_of(4, [9, 4, 1])', 1, 'ties')\n")
    write(tmp_path / "20_ranks/hints.toml", '[causes]\nties = "A tie is not above you."')
    assert (
        judged("rank_of", OWN, 20, book)
        .failures[0]
        .explanation.endswith("A likely cause: A tie is not above you.")
    )


def test_a_mark_costs_no_search_and_explaining_changes_no_mark(book, monkeypatch):
    explained = judged("rank_of", OWN, 20, book)
    monkeypatch.delattr(Explainer, "explain")
    mark = judge_of(book, book.chapter(20), OWN).mark("rank_of")
    assert [replace(s, failure=None) for s in mark.steps] == [
        replace(s, failure=None) for s in explained.steps
    ]


def test_a_trial_that_ends_the_process_changes_no_mark(tmp_path):
    # The search tries `*` for `+`, and the `finally` then ends the process.
    body = "try:\n            n = self.value + count\n            return n\n        finally:\n"
    body += "            n == 15 and os._exit(3)"
    chip = "import os\n" + edited("Chip", "return self.value * count", body)
    path = write(tmp_path / "01_card.ipynb", notebook(Chip=chip))
    found = json.loads(python("-m", "cardbook", "check", path, "--json").stdout)
    assert found["points"] == full_marks(1) - 1
    assert found["exercises"][0]["status"] == "failed"


def test_a_trial_cannot_shift_a_number_until_it_fills_the_memory():
    ticker = Ticker()
    ticker.start(100)
    names = {TICK: ticker.tick, EACH: ticker}
    exec(ticking("def f(a, b):\n    a <<= 1\n    return (1 << a - 1) + (a<<b), ' << '"), names)
    assert names["f"](2, 3) == (8 + 32, " << ")
    with pytest.raises(Exhausted):
        names["f"](2, 2**32)
