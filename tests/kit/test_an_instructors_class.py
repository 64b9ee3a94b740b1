"""A class that one step checks with `agrees`, in a chapter with no causes of its own.

The tasks and their wrong programs are model-written.
"""

import pytest

from support import BOTH


@pytest.mark.parametrize(
    "stem", ["clock_time", "parcel", "printer", "shopping_list", "capped_card"]
)
def test_every_right_program_passes(task_called, stem):
    task, check = task_called(stem)
    assert {check(program).status for program in task["right"]} == {"passed"}


@pytest.mark.parametrize(
    ("stem", "line", "cause"),
    [
        ("parcel", "if self.grams < 0 or self.grams > 20000:", "boundary"),
        ("parcel", "if self.grams < 1 or self.grams > 2000:", "wrong-constant"),
        ("printer", "self.inside =+ count", "operator-backwards"),
    ],
)
def test_the_first_fault_is_shown_though_another_keeps_the_step_failing(judged, stem, line, cause):
    result = judged(stem, line)
    assert (result.lines, result.failures[0].cause) == ((line,), cause)
    assert result.improved and not result.mended


@pytest.mark.parametrize(
    ("stem", "line", "cause"),
    [
        ("parcel", "if self.grams < 1 and self.grams > 20000:", "and-or"),
        ("shopping_list", "self.contents[name] += 1", "fixed-value"),
    ],
)
def test_a_change_that_gets_one_more_call_right_is_built_on(judged, stem, line, cause):
    result = judged(stem, line)
    assert (result.lines[0], result.failures[0].cause) == (line, cause)
    assert result.mended


def test_a_return_that_has_to_go_is_shown_with_its_test(judged):
    result = judged("parcel", "return 300\n        c=")
    assert result.lines[:2] == ("if self.grams<=1000:", "return 300")
    assert result.failures[0].cause == "returns-early" and result.mended


@pytest.mark.parametrize(
    ("stem", "sign"),
    [
        ("printer", "current = self.current - b"),
        ("shopping_list", "self._pairs[i][1] += quantity"),
        ("shopping_list", "s = e[1]"),
        ("kitchen_measure", "@teaspoons.setter"),
    ],
)
def test_no_change_is_offered_that_suits_only_the_failing_call(judged, stem, sign):
    assert judged(stem, sign).improved == ""


@pytest.mark.parametrize(
    ("stem", "sign", "words"),
    [
        ("clock_time", "return self._mins == other._mins", "Test it with `isinstance` first"),
        ("clock_time", "cls.hour = int(data[0])", "`cls.hour` is stored on the class"),
        ("printer", "Printer.paper += put", "`Printer.paper` is stored on the class"),
        ("parcel", "self.grams -= 1000", "`postage` changes `self.grams`. It is only asked"),
        ("shopping_list", "def len(self):", "`__len__`, and ShoppingList has none"),
        ("shopping_list", "        sorted(result)", "throws it away"),
        ("printer", "if (count > self.maxPaper):", "The fault is in Printer.load"),
        ("capped_card", "f'{super()} (", "the go-between that `super()` gives"),
        ("capped_card", "self.balance -= amount", "a read-only property of the parent class"),
        ("capped_card", "class CappedCard:", "top_up should be inherited from TravelCard"),
        ("darts_leg", "number > 20 or number != 25", "are joined in the wrong way"),
        ("darts_leg", "self.remaining = start", "`remaining` can be set from outside"),
        ("kitchen_measure", "@teaspoons.setter", "`teaspoons` can be set from outside"),
        ("kitchen_measure", "one_person = self.small", "takes no account of `servings`"),
        ("printer", "return accepted", "There is more to put right in Printer.print_job."),
        ("rain_gauge", "self.stored.append(self.capacity)", "The function carries on after this"),
        ("rain_gauge", 'return f"{sum(self._rain):.1f}"', "a str here, where a float is needed"),
        ("rain_gauge", "self.sum += mm", "`self.sum` holds the wrong value"),
    ],
)
def test_the_cause_is_the_true_one(judged, stem, sign, words):
    assert words in judged(stem, sign).failures[0].explanation


@pytest.mark.parametrize(
    ("stem", "sign", "mend"),
    [
        ("parcel", "kilos = self.grams // 1000", "kilos = (self.grams - 1) // 1000"),
        ("clock_time", "return self._mins == other._mins", "if not isinstance(other, ClockTime):"),
    ],
)
def test_a_mend_is_right_beyond_the_steps_own_cases(judged, stem, sign, mend):
    assert mend in judged(stem, sign).mended


@pytest.mark.parametrize(
    ("stem", "sign", "value"),
    [
        ("clock_time", "self.hour <= other.hour and self.minute <", "other.hour was 10"),
        ("kitchen_measure", "return str(self) == str(other)", "other was '1 tbsp'"),
        ("kitchen_measure", "one_person = self.small", "original was 4"),
    ],
)
def test_the_values_are_of_the_call_that_went_wrong_among_several(judged, stem, sign, value):
    assert value in judged(stem, sign).failures[0].quotes[0].values


@pytest.mark.parametrize(
    ("stem", "right", "wrong"),
    [
        ("printer", "{1._capacity} sheets'", "{1._capacity} sheet'"),
        ("capped_card", "'%s (%d/%d today)'", "'%s(%d/%d today)'"),
        (
            "darts_leg",
            "start=501",
            "start=500",
        ),  # one has a `__repr__`, which the brief leaves free
    ],
)
def test_a_slip_is_put_right_in_a_design_unlike_the_references(task_called, stem, right, wrong):
    task, check = task_called(stem)
    programs = [each.replace('"', "'") for each in task["right"]]
    assert (programs := [each for each in programs if right in each])
    for program in programs:
        assert right in check(program.replace(right, wrong)).mended


@pytest.mark.parametrize(
    ("stem", "test"),
    [
        ("tomato_plant", "if self._c == 0:"),
        ("capped_card", "if self.__used >= self.__cap:"),
    ],
)
def test_a_right_condition_is_not_bent_so_as_to_shut_out_the_fault(judged, stem, test):
    result = judged(stem, test)
    assert result.mended
    assert result.failures[0].cause not in ("wrong-attribute", "boundary")


def test_a_number_that_the_reference_has_too_is_not_called_wrong(task_called):
    task, check = task_called("tomato_plant")
    result = check(task["wrong"][1])
    assert "if self.height >= 30:" in task["wrong"][1]
    assert result.mended and result.failures[0].cause != "wrong-constant"


def test_a_member_that_the_brief_asks_for_is_not_blamed_for_going_unused(judged):
    line = "return self.postage < other.postage"
    assert judged("parcel", line).lines == (line,)


def test_a_line_that_the_failing_call_did_not_reach_has_no_values_from_an_earlier_call(judged):
    (quote,) = judged("car_park", "if (len(self.occupied) == self.total):").failures[0].quotes
    assert "if (self.__contains__(plate)):" in quote.lines
    assert quote.values == ""


def test_a_loop_with_one_pass_is_shown_with_the_line_that_ends_it(judged):
    result = judged("count_coins", "for b in coins:")
    assert (result.mended, result.lines) == ("", ("for b in coins:", "return -1"))


def test_a_wrong_constant_of_the_class_itself_is_shown(task_called):
    task, check = task_called("parcel")
    program = task["reference"].replace("300", "self.BASE")
    result = check(program.replace("    recipient:", "    BASE = 301\n    recipient:"))
    assert result.lines == ("BASE = 301",)


@BOTH
@pytest.mark.parametrize(
    ("stem", "number", "cause"),
    [
        ("hotel_stay", 12, "needless-result"),
        ("hotel_stay", 14, "missing-self-dot"),
        ("hotel_stay", 18, "off-by-one"),
        ("hotel_stay", 29, "attribute-hides-method"),
        ("kettle", 25, "misspelt-method"),
        ("playlist", 0, "shared-attribute"),
        ("playlist", 8, "attribute-hides-method"),
        ("poll", 26, ""),
    ],
)
def test_a_students_copy_is_as_truthful_as_the_instructors(
    task_called, handout, stem, number, cause
):
    task, check = task_called(stem, handout)
    result = check(task["wrong"][number])
    assert result.failures[0].cause == cause
    assert {fault["line"] for fault in task["faults"][number]} & set(result.lines)


def test_no_mend_stores_a_value_over_a_method(task_called):
    task, check = task_called("hotel_stay")
    assert "self.extend =" not in check(task["wrong"][29]).improved


def test_a_value_that_was_read_first_is_not_said_to_be_lost(judged):
    result = judged("hotel_stay", "date(old.year, old.month, old.day + extra)")
    assert result.mended and result.failures[0].cause != "sets-for-adds"


def test_a_number_that_cures_only_the_failing_call_is_given_as_a_guess(task_called):
    task, check = task_called("colour", handout=True)
    assert check(task["wrong"][24]).failures[0].explanation.startswith("A likely cause: `1`")


@BOTH
def test_a_change_that_spoils_a_later_case_is_no_cure(task_called, handout):
    task, check = task_called("hangman", handout=handout)
    result = check(task["wrong"][23])
    assert "if any(c in self.hits for c in self.word):" in result.lines


@pytest.mark.parametrize(
    ("stem", "number", "cause"),
    [("rain_gauge", 15, "falls-through"), ("tile_rack", 10, "not-in-list")],
)
def test_no_result_is_asked_of_a_call_that_gives_none(task_called, stem, number, cause):
    task, check = task_called(stem, handout=True)
    assert check(task["wrong"][number]).failures[0].cause == cause


def test_a_float_for_an_int_of_another_size_is_no_matter_of_type(judged, monkeypatch):
    monkeypatch.setattr("cardbook.explaining.findings.stale_store", lambda survey, change: None)
    explanation = judged("rain_gauge", "self.sum += mm").failures[0].explanation
    assert explanation == "`self.sum` gives 59.0 here, where 44 is needed."


@pytest.mark.parametrize(
    ("stem", "number", "cause", "line"),
    [
        ("seat_map", 2, "not-refused", "if row>self.rows or seat>self.width:"),
        ("seat_map", 8, "not-compared", "if rows and width < 1:"),
        ("seat_map", 16, "off-by-one", "return (row - 1) * self.rows + seat - 1"),
        ("seat_map", 19, "shared-default", "self.sold = sold"),
        ("fuel_tank", 14, "chain-for-either", "if 0 > val > self._volume:"),
        ("fuel_tank", 19, "unchecked-attribute", "self.level = level"),
        ("fuel_tank", 23, "error-returned", 'return ValueError("invalid")'),
        ("stamp_card", 12, "wrong-parents", "class StampCard:"),
        ("stamp_card", 24, "not-called", "self.update"),
        ("stamp_card", 29, "result-is-none", 'self.history=self.log("stamp")'),
        ("word_tally", 1, "not-copied", "new.d = self.d"),
        ("word_tally", 10, "result-of-another-kind", "return sums"),
        ("word_tally", 13, "misspelt-method", "def __in__(self, word):"),
        ("car_park", 4, "missing-decorator", "def free(self):"),
    ],
)
def test_a_students_copy_shows_the_line_and_its_cause(task_called, stem, number, cause, line):
    task, check = task_called(stem, handout=True)
    result = check(task["wrong"][number])
    assert (result.failures[0].cause, line in result.lines) == (cause, True)


def test_a_misspelt_post_init_counts_only_if_it_would_change_the_failure(task_called):
    task, check = task_called("parcel")
    misspelt = task["wrong"][2]
    assert check(misspelt).failures[0].cause == "misspelt-method"
    idle = task["reference"].replace("__post_init__", "position").replace("raise ", "print, ")
    assert check(idle).failures[0].cause != "misspelt-method"


def test_no_mend_rests_on_the_order_of_a_set(task_called):
    task, check = task_called("seat_map")
    assert check(task["wrong"][7]).failures[0].cause == "returns-in-loop"


def test_a_cause_does_not_say_this_line_under_several(task_called):
    task, check = task_called("seat_map")
    result = check(task["wrong"][13])
    assert len(result.lines) > 1
    assert result.failures[0].explanation.startswith("`num = 0` runs on every pass")


def test_the_line_that_set_a_returned_attribute_is_suspected(task_called):
    task, check = task_called("stamp_card")
    assert "self.stamps = 0  # new card" in check(task["wrong"][16]).lines


@BOTH
@pytest.mark.parametrize(
    ("stem", "line", "cause"),
    [
        ("grid_step", 'ValueError("negative not allowed")', "not-raised"),
        ("grid_step", "return self.as_pair == other.as_pair", "not-called"),
        ("pizza_order", "delivery_fee = amount", "variable-for-class"),
        ("week_planner", "return self.__plan[day]", "not-copied"),
    ],
)
def test_the_cause_names_the_slip_on_the_line(task_called, handout, stem, line, cause):
    task, check = task_called(stem, handout)
    (number,) = [n for n, faults in enumerate(task["faults"]) if faults[0]["line"] == line]
    result = check(task["wrong"][number])
    assert (result.failures[0].cause, result.lines[0]) == (cause, line)


def test_a_setter_is_no_misspelling_of_what_it_sets(task_called):
    task, check = task_called("pizza_order", True)
    result = check(task["wrong"][23])
    assert (result.failures[0].cause, *result.lines) == ("kept-on-objects", "self.delivery_fee = 3")


def test_turning_a_test_round_to_suit_one_call_gives_only_a_guess(task_called):
    task, check = task_called("week_planner", True)
    assert check(task["wrong"][20]).failures[0].explanation.startswith("A likely cause")


@pytest.mark.parametrize(
    ("stem", "sign", "lucky"),
    [
        ("kettle", "elif self._ml + ml <= self.capacity:", "self._ml + self._ml"),
        ("poll", "self.votes[max(self.votes)]", "min(self.votes)"),
        ("triangle", "hash((self.__a, self.__b, self.__c))", "not hash("),
        ("capped_card", "self.morning_balance - self.balance", "max(0, self.morning_balance"),
    ],
)
def test_a_change_that_suits_only_the_calls_of_the_step_is_no_mend(judged, stem, sign, lucky):
    result = judged(stem, sign)
    assert result.lines and lucky not in result.improved


@BOTH
def test_a_class_that_leaves_equality_to_python_lacks_eq(task_called, handout):
    task, check = task_called("dice_handful", handout=handout)
    result = check(task["wrong"][9])
    assert "no `__eq__` of its own" in result.failures[0].explanation and not result.lines


@BOTH
def test_a_plain_method_that_is_assigned_to_should_be_a_property(task_called, handout):
    task, check = task_called("standing_desk", handout=handout)
    result = check(task["wrong"][20])
    assert (result.failures[0].cause, result.lines) == ("assigned-over", ("def height(self):",))


def test_no_mend_compares_a_value_with_itself(task_called):
    task, check = task_called("dice_handful")
    assert 'if self.data["s"] != other.data["s"]:' in check(task["wrong"][29]).improved


@pytest.mark.parametrize(
    ("stem", "number", "handout", "untrue", "said"),
    [
        ("park_lorry", 7, False, "on every pass", "as soon as it is found"),
        ("one_way_links", 4, False, "`list` is the wrong thing", "needs another order"),
        ("clip_caption", 2, True, "never changes", "`max_len`"),
    ],
)
def test_a_mend_s_cause_is_about_the_student_s_code(
    task_called, stem, number, handout, untrue, said
):
    task, check = task_called(stem, handout=handout)
    explanation = check(task["wrong"][number]).failures[0].explanation
    assert untrue not in explanation and said in explanation
