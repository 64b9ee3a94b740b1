"""In an open exercise, a step that is worth nothing guards what worked already."""

from cardbook.proving.verify import judge_of
from support import BOOK


def test_breaking_what_worked_costs_the_last_step():
    chapter = BOOK.chapter(14)
    broken = chapter.answer("side_bet").replace("else 12", "else 120")
    result = judge_of(BOOK, chapter, broken).verdict("side_bet")
    assert (result.status, result.points, result.max_points) == ("failed", 3, 5)
    assert "earns its points once “still does what it did” passes" in result.notes[0]
