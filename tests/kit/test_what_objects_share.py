"""Objects that share what each should have of its own, with the reference and without it."""

import pytest

from benchmarks.explaining import checker_for

TRAY = """class Tray:
    made = 0
    size = 0

    def __init__(self):
        Tray.made += 1
        self.number = Tray.made
        self.chips = {"red": [], "blue": []}

    def put(self, colour, worth):
        self.chips[colour].append(worth)
        self.size += 1
        return self

    def count(self, colour):
        return sum(self.chips[colour])

    def plus(self, colour, worth):
        new = Tray()
        for name, chips in self.chips.items():
            new.chips[name] = list(chips)
        return new.put(colour, worth)

    @classmethod
    def padded(cls):
        tray = cls()
        tray.size = 2
        return tray
"""
CASES = [
    "t = Tray()\nt.put('red', 5).put('red', 1)\n(t.count('red'), t.count('blue'), t.size)",
    "a = Tray()\nb = Tray()\na.put('red', 5)\n(b.size, b.number - a.number)",
    "a = Tray()\nb = a.plus('red', 5)\n(a.count('red'), b.count('red'))",
    "a = Tray.padded()\n(a.size, Tray().size)",
]
PLUS = TRAY[TRAY.index("new = Tray()") : TRAY.index("\n\n    @classmethod")]
ON_THE_CLASS = ("self.size += 1", "Tray.size += 1")


@pytest.fixture(params=[False, True], ids=["with the reference", "in a student's copy"])
def result_of(request, tmp_path):
    task = {"name": "Tray", "given": "", "reference": TRAY, "cases": [[c, ""] for c in CASES]}
    checker = checker_for(task, tmp_path, handout=request.param)

    def result(*edits):
        code = TRAY
        for old, new in edits:
            assert code.count(old) == 1
            code = code.replace(old, new)
        return checker.check(checker.book.chapter(20), "Tray", code)[0]

    return result


def told(result):
    return result.failures[0].cause, *result.lines


@pytest.mark.parametrize(
    "lines",
    [
        ("self.chips[colour] += [worth]", "return self"),
        ("new = self", "new.chips[colour].append(worth)", "return new"),
    ],
)
def test_a_method_that_returns_its_own_object_for_a_new_one(result_of, lines):
    result = result_of((PLUS, "\n        ".join(lines)))
    assert told(result) == ("returns-itself", *lines)
    assert "deepcopy" not in (result.mended or "")


def test_a_method_that_is_meant_to_return_its_own_object_is_not_blamed(result_of):
    result = result_of(("sum(self.chips[colour])", "len(self.chips[colour])"))
    assert result.lines[0] == "return len(self.chips[colour])"


def test_a_count_that_is_kept_on_the_class(result_of):
    result = result_of(ON_THE_CLASS)
    assert told(result)[:2] == ("stored-on-class", "Tray.size += 1")
    assert "self.size += 1" in result.mended


def test_a_classmethod_that_sets_the_class_and_not_its_new_object(result_of):
    assert told(result_of(("tray.size = 2", "cls.size = 2")))[:2] == (
        "stored-on-class",
        "cls.size = 2",
    )


def test_a_count_that_belongs_on_the_class_is_not_blamed(result_of):
    result = result_of(("self.size += 1", "self.size += worth"))
    assert result.lines[0] == "self.size += worth"
    assert "stored on the class" not in result.failures[0].explanation


def test_one_list_for_every_key(result_of):
    shared = 'dict.fromkeys(["red", "blue"], [])'
    result = result_of(('{"red": [], "blue": []}', shared))
    assert told(result) == ("one-for-every-key", f"self.chips = {shared}")
    assert "fromkeys" not in result.mended
