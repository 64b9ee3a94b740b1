import shutil

import pytest

from gradebooks import run_grade
from support import BOOK, edited, notebook, write

SLIP = edited("Chip", "return self.value *", "return self.value +")
MARKUP = '</div><img src=x onerror="document.title=1"><script>document.title=1</script>'


def written(chapter, prose, **answers):
    """A notebook with the same prose in answer to each of its questions."""
    made = notebook(chapter, **answers)
    blanks = [question.blank for question in BOOK.chapter(chapter).lesson.questions.values()]
    for cell in made["cells"]:
        cell["source"] += f"\n\n{prose}" * (cell["source"] in blanks)
    return made


@pytest.fixture(scope="session")
def graded_once(tmp_path_factory):
    """Ann and Bob have the same Chip, Cy's is wrong, and Dee is missing. All three wrote prose."""
    folder = tmp_path_factory.mktemp("review")
    write(folder / "in/ann_11_901_01_card.ipynb", written(1, "A flag on the card."))
    write(folder / "in/bob_12_902_01_card.ipynb", written(1, "The `Hand` should know."))
    write(folder / "in/cy_13_903_01_card.ipynb", written(1, MARKUP, Chip=f"{SLIP}  # {MARKUP}"))
    rows = "Student,ID,Cards (7)\nPoints Possible,,46\nAnn,11,\nBob,12,\nCy,13,\nDee,14,\n"
    sheet = write(folder / "gradebook.csv", rows)
    run_grade(folder / "in", "--out", folder / "out", "--sheet", sheet, "--jobs", 1)
    return folder / "out"


@pytest.fixture
def out(graded_once, tmp_path):
    return shutil.copytree(graded_once, tmp_path / "out")


@pytest.fixture
def resubmit(out, tmp_path):
    """Adds a new file of Ann's, with other prose."""

    def resubmit(prose):
        late = write(tmp_path / "late/01_card.ipynb", written(1, prose))
        run_grade(late, "--out", out, "--student", "Ann")

    return resubmit


@pytest.fixture(scope="session")
def design(tmp_path_factory):
    """A graded folder of chapter 16, with the chapter's own rubric."""
    folder = tmp_path_factory.mktemp("design")
    write(folder / "in/ann/16_your_own_design.ipynb", written(16, "The rules are an object."))
    asked = '[[assignment]]\nname = "design"\nchapters = "16"\nrubric = true'
    settings = write(folder / "course.toml", asked)
    run_grade(folder / "in", "--out", folder / "out", "--settings", settings)
    return folder / "out"
