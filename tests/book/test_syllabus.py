"""The syllabus's weeks, held to the chapters' own hours and prerequisites."""

import re
from collections import Counter

from support import BOOK, ROOT

PAGE = (ROOT / "docs" / "syllabus.md").read_text(encoding="utf-8")
WEEKS = [
    ([int(number) for number in chapters.split(",")], float(hours))
    for chapters, hours in re.findall(r"^\| \d+ \| ([\d, ]+) \| ([\d.]+) \|", PAGE, re.MULTILINE)
]
ORDER = [number for numbers, _ in WEEKS for number in numbers]


def test_twelve_weeks_take_each_chapter_after_those_that_it_needs():
    assert len(WEEKS) == 12
    assert set(ORDER) == {chapter.number for chapter in BOOK.chapters}
    for chapter in BOOK.chapters:
        assert set(chapter.settings["requires"]) <= set(ORDER[: ORDER.index(chapter.number)])


def test_a_weeks_hours_are_those_of_its_chapters():
    weeks_on = Counter(ORDER)
    for numbers, hours in WEEKS:
        assert hours == sum(BOOK.chapter(n).settings["hours"] / weeks_on[n] for n in numbers)
