"""With no mend and no reference, as in a student's copy, the run itself shows where to look."""

import pytest

from benchmarks.explaining import checker_for
from support import lines_of

JAR = """class Jar:
    def __init__(self, sweets):
        self._sweets = sweets
        self._eaten = 0

    @property
    def sweets(self):
        return self._sweets

    @property
    def eaten(self):
        return self._eaten

    def eat(self, count):
        self._sweets -= count
        self._eaten += count

    def label(self):
        if self.sweets > 20:
            return "plenty"
        return "a few"

    def code(self):
        return f"J{self._sweets:04X}"

    def share(self, people):
        return round(self._sweets / people, 2)

    def halved(self):
        return Jar(self._sweets // 2 + 17)
"""


@pytest.fixture
def failure_of(tmp_path):
    def check(call, old, new):
        task = {"name": "Jar", "given": "", "reference": JAR, "cases": [[call, ""]]}
        checker = checker_for(task, tmp_path, handout=True)
        assert old in JAR
        result, _ = checker.check(checker.book.chapter(20), "Jar", JAR.replace(old, new))
        assert not result.mended
        return result.failures[0]

    return check


def test_a_method_that_ends_without_a_result_after_calling_another(failure_of):
    failure = failure_of("(Jar(30).label(), Jar(3).label())", '        return "a few"\n', "")
    assert (failure.cause, lines_of(failure)) == ("missing-return", ["if self.sweets > 20:"])
    assert failure.quotes[0].lead == "The function ends after this line of Jar.label:"


def test_the_values_are_those_of_the_call_that_went_wrong(failure_of):
    wrong = 'return "J" + hex(self._sweets).upper()[2:]'
    call = "[Jar(4096).code(), Jar(171).code(), Jar(5000).code()]"
    failure = failure_of(call, 'return f"J{self._sweets:04X}"', wrong)
    assert lines_of(failure) == [wrong]
    assert failure.quotes[0].values == "where self._sweets was 171"


def test_a_part_of_the_result_that_has_the_wrong_type(failure_of):
    wrong = 'return "{:.2f}".format(self._sweets / people)'
    call = "jar = Jar(10)\n(jar.sweets, jar.share(3))"
    failure = failure_of(call, "return round(self._sweets / people, 2)", wrong)
    assert (failure.cause, lines_of(failure)) == ("wrong-type", [wrong])


@pytest.mark.parametrize(
    "wrong", ["return (self._sweets, 'half')", "return Jar(int(self._sweets**0.5))"]
)
def test_a_new_object_is_traced_to_the_method_that_made_it(failure_of, wrong):
    call = "small = Jar(900).halved()\nsmall.sweets"
    assert lines_of(failure_of(call, "return Jar(self._sweets // 2 + 17)", wrong)) == [wrong]


def test_a_getter_is_traced_to_what_stored_its_value(failure_of):
    wrong = "self._eaten = len(str(count * 1000))"
    call = "jar = Jar(90)\njar.eat(11)\njar.eat(26)\njar.eaten"
    assert lines_of(failure_of(call, "self._eaten += count", wrong)) == [wrong]


def test_a_method_that_left_an_update_out_is_suspected_though_it_feeds_nothing(failure_of):
    old = "        self._sweets -= count\n        self._eaten += count\n"
    call = "jar = Jar(90)\njar.eat(11)\njar.eat(26)\njar.share(7)"
    lines = lines_of(failure_of(call, old, "        self._eaten += 1\n        del count\n"))
    assert "self._eaten += 1" in lines and "self._sweets = sweets" not in lines


def test_a_call_that_ends_after_a_getter_lacks_its_return_in_the_grader_too(tmp_path, monkeypatch):
    monkeypatch.setattr("cardbook.explaining.findings.BUDGET", 0)
    task = {"name": "Jar", "given": "", "reference": JAR, "cases": [["Jar(3).label()", ""]]}
    checker = checker_for(task, tmp_path)
    code = JAR.replace('        return "a few"\n', "")
    result, _ = checker.check(checker.book.chapter(20), "Jar", code)
    assert (result.failures[0].cause, result.mended) == ("missing-return", "")


@pytest.mark.parametrize(
    ("kind", "cause", "lines"),
    [("Box", "wrong-parents", ["class Jar(object):"]), ("Box | dict", "", [])],  # that has no mend
)
def test_a_right_result_is_not_blamed_for_an_isinstance_beside_it(tmp_path, kind, cause, lines):
    call = f"jar = Jar(9)\n(jar.sweets, isinstance(jar, {kind}))"
    reference = JAR.replace("class Jar:", "class Jar(Box):")
    task = {"name": "Jar", "given": "class Box: ...", "reference": reference, "cases": [[call, ""]]}
    checker = checker_for(task, tmp_path, handout=True)
    code = JAR.replace("class Jar:", "class Jar(object):")
    (failure,) = checker.check(checker.book.chapter(20), "Jar", code)[0].failures
    assert (failure.gave, failure.cause, lines_of(failure)) == ("(9, False)", cause, lines)
