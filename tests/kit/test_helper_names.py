"""Two open exercises whose helpers have the same name."""

from cardbook.checking.judge import Judge
from cardbook.running.guard import Guard
from cardbook.running.loading import load
from cardbook.running.script import Script
from cardbook.source.cells import Cell
from support import BOOK


def test_a_later_exercises_helper_does_not_cost_an_earlier_one_its_marks():
    chapter, guard = BOOK.chapter(14), Guard()
    first = chapter.answer("knockout").replace("Contestant", "Rules")
    second = chapter.answer("trick_winner").replace("Ranking", "Rules")
    cells = [*chapter.lesson.code, Cell("cell 1", first), Cell("cell 2", second)]
    script = Script(cells, BOOK.owners(chapter), [chapter])
    judge = Judge(script, load(script, guard), guard)
    earlier, later = judge.verdict("knockout"), judge.verdict("trick_winner")
    assert (earlier.status, later.status) == ("passed", "passed")
    assert "`class Rules" in earlier.notes[0]
    assert "shields" in script.source_of("knockout")
