"""Lines that do something else than they seem to. The tasks and programs are model-written."""

import pytest

from cardbook.explaining import experiments
from support import BOTH


@BOTH
@pytest.mark.parametrize(
    ("stem", "sign", "cause", "line"),
    [
        ("browser_tab", "self.prevs = self.nexts", "one-for-two-names", "self.prevs = self.nexts"),
        ("squash_runs", "if j - i > 1:", "loop-variable-set", "i = j"),
        ("column_totals", "row.index(item)", "index-of-first", "out[row.index(item)]"),
        ("drop_brackets", 'text[i] = ""', "never-equal", 'if i == "(":'),
        ("hangman", "elif letter not in self.old:", "never-equal", "if self.view == self.word:"),
        ("weigh_box", '== "int":\n            ', "class-as-value", 'if type(box[i]) == "int":'),
        ("weigh_box", "if part is list:", "class-as-value", "if part is list:"),
        ("tutors_by_subject", "swapped[key] = []", "set-has-no-order", "swapped[v] = list(set("),
        ("squash_runs", "go(rest[1:], ch, n + 1)", "result-dropped", "go(rest[1:], ch, n + 1)"),
        ("capped_card", "self.cap -= money", "not-called", 'return f"{super().__str__}'),
        ("span", "copy = other", "changes-its-argument", "copy = other"),
        ("weigh_box", "top = box.pop()", "changes-its-argument", "top = box.pop()"),
        ("span", "self._low, self._high = low, high", "only-private", "self._low, self._high ="),
        ("hangman", "self.lives = 6", "misspelt-method", "def str(self):"),
        ("triangle", 'print("ValueError")', "not-an-error", 'print("ValueError")'),
        ("car_park", "def calc_fee(mins):", "missing-self", "def calc_fee(mins):"),
        ("car_park", "self.bay_of = {}", "leaves-before", "return 0"),
        ("capped_card", "assert cap > 0, ", "assert-as-validation", "assert cap > 0"),
        ("polynomial", 'return IndexError("no such', "error-returned", "return IndexError("),
        ("seat_map", 'print("".join(line))', "prints-instead", 'print("".join(line))'),
        ("weigh_box", "inside += index", "recursion", "inside += weigh_box(box)"),
        ("colour", "@rgb.setter", "not-read-only", "@rgb.setter"),
        ("fuel_tank", "def set_level(self, value):", "missing-setter", "def set_level("),
        ("stock_after", "have -= amount", "changes-a-copy", "have -= amount"),
        ("late_titles", "ans = ()", "no-such-position", "while i <= len(loans):"),
    ],
)
def test_the_cause_is_shown_with_its_own_line(judged, handout, stem, sign, cause, line):
    result = judged(stem, sign, handout)
    assert result.failures[0].cause == cause
    assert any(each.startswith(line) for each in result.lines)


@BOTH
@pytest.mark.parametrize(
    ("stem", "sign", "mended"),
    [
        ("taxi_fare", "cost + extra // 500 * 60", "(extra + 499) // 500 * 60"),
        ("column_totals", "n = len(row)", "n = max(n, len(row))"),
        ("column_totals", "longest = max(table)", "max(table, key=len)"),
        ("word_tally", "return len(self.words)", "len(set(self.words))"),
        ("squash_runs", "chars[0] == current and len(chars) > 0", "> 0 and chars[0] == current"),
        ("stock_after", "have -= amount", "stock[item] -= amount"),
        ("hide_words", "banned == []", "banned == []:\n        return text"),
        ("coin_purse", 'return ValueError("invalid coin")', 'raise ValueError("invalid coin")'),
        ("tile_rack", 'self._s.replace(ch, "")', 'replace(ch, "", 1)'),
        ("metronome", "(self.total - 1) % 4", "(self.total - 1) % self.beats"),
        ("tutors_by_subject", "todo = offers[who]", "todo = list(offers[who])"),
    ],
)
def test_the_mend(judged, handout, stem, sign, mended):
    assert mended in judged(stem, sign, handout).mended


def test_a_bad_argument_is_traced_to_the_call_that_handed_it_in(judged):
    result = judged("clock_time", "return cls(lst[0], lst[1])", True)
    assert result.lines[1:] == ("return cls(lst[0], lst[1])",)


def test_a_default_that_is_filled_and_never_stored(judged):
    assert judged("week_planner", "current.append(entry)", True).failures[0].cause == (
        "default-not-stored"
    )


@BOTH
def test_a_sort_that_is_needless_is_taken_out_and_not_turned_round(task_called, handout):
    task, check = task_called("parcel", handout)
    (program,) = [each for each in task["wrong"] if "self.stickers.sort()" in each]
    assert ".sort(" not in check(program).mended
    # The order of its set varies from run to run, and so only without that is there one mend.
    program = program.replace("list(set(", "list(tuple(")
    mended = check(program).mended
    assert mended.split() == program.replace("self.stickers.sort()", "").split()


@pytest.mark.parametrize(
    ("stem", "program"),
    [
        (  # a closing `i += 1` does no harm
            "squash_runs",
            "def squash_runs(text):\n    out = ''\n    for i in range(len(text)):\n"
            "        out += text[i]\n        i += 1\n    return out\n",
        ),
        (  # the helper's work is to change the list, so its result may be dropped
            "squash_runs",
            "def put(out, ch):\n    out.append(ch)\n    return out\n\n"
            "def squash_runs(text):\n    out = []\n    for ch in text:\n        put(out, ch)\n"
            "    return ''.join(out)\n",
        ),
        (  # the changed number is put back
            "stock_after",
            "def stock_after(stock, orders):\n    for item, n in orders:\n"
            "        have = stock.get(item, 0)\n        have -= n\n"
            "        stock[item] = have\n    return stock\n",
        ),
        (  # the items are of several kinds
            "weigh_box",
            "def weigh_box(box):\n    total = 0\n    for item in box + [0]:\n"
            "        if item == 'books':\n            total += 99\n    return total\n",
        ),
    ],
)
def test_a_harmless_look_alike_is_no_trap(task_called, stem, program):
    result = task_called(stem, True)[1](program)
    assert result.failures
    assert result.failures[0].cause not in ("loop-variable-set", "result-dropped", "never-equal")
    assert result.failures[0].cause != "changes-a-copy"


@pytest.mark.parametrize(
    ("ours", "theirs", "is_alike"),
    [
        ("{'a': [1], 'b': []}", "{'b': [], 'a': [1]}", True),
        ("[{'a': 1, 'b': 2}]", "[{'b': 2, 'a': 1}]", True),
        ("{'a': [1, 2]}", "{'a': [2, 1]}", False),
        ("{1: 0}", "{'1': 0}", False),
    ],
)
def test_a_mend_may_build_its_dict_in_any_order(ours, theirs, is_alike):
    results = (experiments.result_of((each,), {}) for each in (ours, theirs))
    assert experiments.is_alike(*results) is is_alike


def test_a_mend_is_tried_on_an_empty_list_only_if_some_step_has_one():
    assert ("f([])",) not in experiments.variations([("f([1])",), ("f([1, 2, 3])",)], 30)
    assert ("f([], 1)",) in experiments.variations([("f([1, 2], 1)",), ("f([], 2)",)], 30)
