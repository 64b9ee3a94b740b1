"""An instructor's exercise that asks for a kind of exception."""

from benchmarks.explaining import checker_for
from support import BOTH

PARENT = "class Refused(Exception):\n    pass"
FORWARDS = "class Shut(Refused):\n    def __init__(self, why):\n        super().__init__(why)\n"


@BOTH
def test_it_may_add_nothing_to_its_parent(tmp_path, handout):
    cases = [["isinstance(Shut('x'), Refused), str(Shut('x'))", ""]]
    task = {"name": "Shut", "given": PARENT, "reference": FORWARDS, "cases": cases}
    checker = checker_for(task, tmp_path, handout=handout)
    chapter = checker.book.chapter(20)
    assert checker.passes(chapter, "Shut", "class Shut(Refused):\n    pass")
    assert not checker.passes(chapter, "Shut", "class Shut(Exception):\n    pass")


def test_one_that_is_no_exception_is_named(tmp_path):
    cases = [["raise Shut('x')", ""]]
    task = {"name": "Shut", "given": PARENT, "reference": FORWARDS, "cases": cases}
    checker = checker_for(task, tmp_path)
    code = FORWARDS.replace("(Refused)", "").replace("super().__init__(why)", "self.why = why")
    failure = checker.check(checker.book.chapter(20), "Shut", code)[0].failures[0]
    assert failure.cause == "not-an-exception" and not failure.raised
