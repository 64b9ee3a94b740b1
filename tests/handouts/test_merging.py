"""Whatever the author and the student have each done to a lesson, the merge loses nothing."""

import random

import pytest

from cardbook.course.outlines import digest, outline
from cardbook.handouts.merging import merge
from cardbook.handouts.notebooks import text_in
from support import BOOK, code

CHAPTER = BOOK.chapter(3)
NEW = list(zip(CHAPTER.lesson.cells, outline(CHAPTER), strict=True))


def earlier_edition(rng):
    """The cells and outline of a lesson from which corrections would lead to today's."""
    cells = [(c.source, "code" if c.is_code else "markdown", entry[8:]) for c, entry in NEW]
    for number in range(rng.randrange(8)):
        at, to = rng.randrange(len(cells)), rng.randrange(len(cells))
        text, kind, role = cells.pop(at)
        match rng.choice(["lacked", "differed", "elsewhere", "had more"]):
            case "differed":
                cells.insert(at, (f"{text}\n# old {number}", kind, role))
            case "elsewhere":
                cells.insert(to, (text, kind, role))
            case "had more":
                cells[at:at] = [(text, kind, role), (f"Old words, {number}.", "markdown", "")]
    return cells, [digest(text) + role for text, _, role in cells]


@pytest.mark.parametrize("seed", range(25))
def test_the_students_cells_and_the_whole_new_lesson_are_there(seed):
    rng = random.Random(seed)
    old, base = earlier_edition(rng)
    cells, mine, answered = [], [], {}
    for number, (text, kind, role) in enumerate(old):
        if role and rng.random() < 0.7:
            text = answered[role] = f"{text}\n# answer {number}"
        cells.append(code(text, kind))
        if rng.random() < 0.1:
            mine.append(f"print({number})")
            cells.append(code(mine[-1]))
    merged = merge(cells, CHAPTER, base, base)
    texts = [t for t in map(text_in, merged.cells) if not t.startswith("# Your code below")]
    assert sorted(text for text in texts if text in mine) == sorted(mine)
    expected = [answered.get(entry[8:], cell.source) for cell, entry in NEW]
    assert [text for text in texts if text not in mine] == expected
    again = merge(merged.cells, CHAPTER, outline(CHAPTER), base)
    assert (again.cells, again.changes) == (merged.cells, [])
