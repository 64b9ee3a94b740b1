"""The notebooks in a real kernel, through nbval."""

import re

import pytest

from cardbook.course import editions
from support import BOOK, python, write


def for_each_chapter(quick):
    """Only the chapters that are numbered in `quick` are run by default."""
    cases = [
        pytest.param(c, id=c.name, marks=[] if c.number in quick else [pytest.mark.slow])
        for c in BOOK.chapters
    ]
    return pytest.mark.parametrize("chapter", cases)


def nbval(folder, chapter, notebook, *options):
    path = write(folder / chapter.lesson.path.name, editions.text_of(notebook))
    return python("-m", "pytest", "--nbval-lax", "--nbval-current-env", *options, path, cwd=folder)


@for_each_chapter(quick=[1])
def test_a_blank_notebook_fails_at_its_first_check(chapter, tmp_path):
    done = nbval(tmp_path, chapter, editions.blank(chapter), "-x")
    assert done.returncode == 1
    assert f"{chapter.lesson.names[0]} is not attempted yet" in done.stdout


@for_each_chapter(quick=[1, 6, 8, 14])
def test_a_solved_notebook_passes_with_its_examples_compared(chapter, tmp_path):
    solved = editions.solved(chapter)
    assert any(editions.EXAMPLE in c.metadata.get("tags", []) and c.outputs for c in solved.cells)
    done = nbval(tmp_path, chapter, solved)
    assert done.returncode == 0, done.stdout


@pytest.mark.parametrize("chapter", BOOK.chapters, ids=lambda chapter: chapter.name)
def test_a_lesson_holds_no_path_or_address(chapter):
    text = chapter.lesson.path.read_text(encoding="utf-8")
    assert not re.findall(r"/(?:tmp|home|root|work|Users)/|ipykernel_| at 0x", text)
