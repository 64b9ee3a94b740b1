"""The authors' guide, followed outside the checkout."""

import json
import re

import nbformat
import pytest

from cardbook.course import editions
from cardbook.course.book import Book
from cardbook.proving.verify import judge_of
from cardbook.rendering.report import evidence
from support import ROOT, assert_refused, blocks_in, cardbook, checked, code, graded, python, write

GUIDE = (ROOT / "docs" / "authors.md").read_text(encoding="utf-8")


def built_from(text, folder):
    """The chapter that some of the guide builds, with a notebook of the cells that it shows."""
    makers = {"code": nbformat.v4.new_code_cell, "Markdown": nbformat.v4.new_markdown_cell}
    cells = []
    for caption, block in re.findall(r":caption: (.+?)\n\n(.*?)```", text, re.DOTALL):
        if caption.startswith("cell "):
            cells.append(makers[caption.split()[-1]](block.strip()))
        elif caption != "20_dice.py":
            write(folder / caption, block)
    write(folder / "20_dice.ipynb", nbformat.writes(nbformat.v4.new_notebook(cells=cells)))
    return folder


def test_the_first_section_alone_makes_a_chapter_with_good_feedback(tmp_path):
    folder = built_from(GUIDE.partition("## Comparing")[0], tmp_path / "20_dice")
    assert len(list(folder.iterdir())) == 4
    done = cardbook("verify", "20_dice", "--strict", cwd=tmp_path)
    assert f"$ cardbook verify 20_dice\n{done.stdout}" == blocks_in("authors.md", "console")[0]
    book = Book([folder])
    wrong = book.chapter(20).answer("Die").replace("7 - self", "6 - self")
    result = judge_of(book, book.chapter(20), wrong).verdict("Die")
    assert evidence(result.failures[0])[:3] == blocks_in("authors.md", "text")[0].splitlines()
    assert result.lines == ("return 6 - self.top",)


def test_the_guides_question_is_found(tmp_path):
    chapter = Book([built_from(GUIDE, tmp_path / "20_dice")]).chapter(20)
    assert list(chapter.lesson.questions) == ["sides"]


def change(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    write(path, text.replace(old, new))


def test_the_guides_chapter_verifies_as_the_guide_shows(dice):
    done = cardbook("verify", "20_dice", cwd=dice.parent)
    assert done.returncode == 0
    assert f"$ cardbook verify 20_dice\n{done.stdout}" == blocks_in("authors.md", "console")[1]


def test_its_steps_are_pytest_tests(dice):
    assert "2 passed" in python("-m", "pytest", "20_dice", cwd=dice.parent).stdout


def test_a_weak_step_leaves_a_survivor(dice):
    change(dice / "checks.py", "0, 7]", "0]")
    done = cardbook("verify", dice)
    assert done.returncode == 1
    assert (
        "survives: __init__: `if top not in range(1, 7):` -> `if top not in range(1, 8):`"
        in done.stdout
    )


def test_a_wrong_cause_and_a_failing_right_sample_are_faults(dice):
    change(dice / "samples.toml", '"6 - self"', '"5 - self"')
    change(dice / "samples.toml", "top > 6", "top > 5")
    done = cardbook("verify", dice, "--no-mutations")
    assert done.returncode == 1
    assert "must get the cause sum-is-six" in done.stdout
    assert "two comparisons must pass" in done.stdout


EXPLAINER = '"sum-is-six"})\n\n@die.explain\ndef why(probe):\n    return '


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("0, 7]", '0, 7], "oops"', "hints.toml has no cause 'oops'"),
        ('"sum-is-six"})', EXPLAINER + '"oops" if 0 else None', "hints.toml has no cause 'oops'"),
        ('"sum-is-six"})', EXPLAINER + "probe.evidense", "explainer raised AttributeError"),
        ("test_top(probe: Probe", "test_top(probe, tmp_path", "test_top asks for tmp_path"),
        ("Die({}).top", "Die({}).tpo", "the reference cannot run 'Die(1).tpo'"),
    ],
)
def test_an_authors_slip_is_a_fault(dice, old, new, fault):
    change(dice / "checks.py", old, new)
    done = cardbook("verify", dice, "--no-mutations")
    assert done.returncode == 1
    assert fault in done.stdout


def test_what_only_makes_feedback_worse_is_a_warning(dice):
    change(dice / "checks.py", 'probe.start("die = Die(2)")', "probe.let(die=probe.answer(2))")
    change(dice / "20_dice.ipynb", 'begin(\\"20_dice\\")', 'begin(\\"20_dice\\"); top = 3')
    done = cardbook("verify", dice, "--no-mutations")
    assert done.returncode == 0
    assert "'die.bottom' cannot be pasted: the lesson does not define die" in done.stdout
    assert "leaves `top`, which would hide a forgotten `self.` in Die" in done.stdout
    assert cardbook("verify", dice, "--no-mutations", "--strict").returncode == 1


def test_a_broken_chapter_is_named(dice):
    assert_refused(cardbook("verify", dice.parent), "no chapter.toml")
    change(dice / "checks.py", "die = ", "die == ")
    assert_refused(cardbook("verify", dice), "cannot load checks.py: NameError")
    change(dice / "checks.py", "die == ", "die = (")
    assert_refused(cardbook("verify", dice), "checks.py, line ")


def test_it_is_handed_out_checked_and_graded(dice, tmp_path):
    cardbook("start", tmp_path / "mine", "--no-open", "--extra", dice, "--chapters", "20")
    path = tmp_path / "mine" / "20_dice.ipynb"
    notebook = json.loads(path.read_text(encoding="utf-8"))
    notebook["cells"][-2]["source"] = (dice / "answers.py").read_text(encoding="utf-8")
    write(path, notebook)
    assert checked(path)["Die"]["status"] == "passed"
    run = python("-m", "pytest", "--nbval-lax", "--nbval-current-env", path, cwd=path.parent)
    assert run.returncode == 0, run.stdout
    write(tmp_path / "class" / "one.ipynb", notebook)
    settings = write(dice.parent / "cardbook.toml", 'extra_chapters = ["20_dice"]')
    assert (
        graded(tmp_path / "class", tmp_path / "out", "--settings", settings)["one"]["points"] == 3
    )


def class_with(dice, folder, **answers):
    """What grading gives the students who wrote these answers."""
    notebook = json.loads((dice / "20_dice.ipynb").read_text(encoding="utf-8"))
    for student, answer in answers.items():
        notebook["cells"][-2]["source"] = answer
        write(folder / "class" / student / "20_dice.ipynb", notebook)
    settings = write(dice.parent / "cardbook.toml", 'extra_chapters = ["20_dice"]')
    return graded(folder / "class", folder / "out", "--settings", settings)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Die({}).top", "Die({}).tops"),
        ("die = Die(2)", "die = Dice(2)"),
        ('bottom", 5', 'bottom", 55'),
    ],
)
def test_a_step_that_fails_the_reference_too_gives_a_blank_grade(dice, tmp_path, old, new):
    right = (dice / "answers.py").read_text(encoding="utf-8")
    change(dice / "checks.py", old, new)
    student = class_with(dice, tmp_path, one=right)["one"]
    assert (student["status"], student["points"]) == ("faulty_check", None)
    assert "of Die fails the reference answer too" in student["reason"]
    change(dice / "checks.py", new, old)
    assert class_with(dice, tmp_path, one=right)["one"]["points"] == 3


def test_a_fault_in_the_reference_alone_changes_no_mark(dice, tmp_path):
    right = (dice / "answers.py").read_text(encoding="utf-8")
    change(dice / "answers.py", "7 - self", "8 - self")
    students = class_with(dice, tmp_path, one=right, two=right.replace("7 - self", "6 - self"))
    assert [students[name]["points"] for name in ("one", "two")] == [3, 1]


def test_no_line_of_the_students_is_blamed_for_a_slip_in_a_step(dice):
    change(dice / "checks.py", "Die({}).top", "Die({}).tpo")
    book = Book([dice])
    result = judge_of(book, book.chapter(20), book.chapter(20).answer("Die")).verdict("Die")
    assert (result.failures[0].cause, result.lines) == ("faulty-step", ())


def test_a_notebook_whose_chapter_is_not_listed_is_not_taken_for_one_of_ours(dice, tmp_path):
    solved = editions.solved(Book([dice]).chapter(20))
    solved["cells"].append(code("class Card: pass"))
    path = write(tmp_path / "class" / "a" / "work.ipynb", json.dumps(solved))
    assert_refused(
        cardbook("check", path, cwd=tmp_path), "it is chapter 20_dice, which is not here"
    )
    student = graded(tmp_path / "class", tmp_path / "out", cwd=tmp_path)["a"]
    assert student["status"] == "unrecognised"
    assert "extra_chapters" in json.dumps(student)
    write(tmp_path / "cardbook.toml", 'extra_chapters = ["course/20_dice"]')
    assert checked(path, cwd=tmp_path)["Die"]["status"] == "passed"


def test_a_step_that_no_notebook_could_run_is_a_warning(dice):
    line = (
        'probe.run("import asyncio; asyncio.run(asyncio.sleep(0))")\n    probe.equal("die.bottom"'
    )
    change(dice / "checks.py", 'probe.equal("die.bottom"', line)
    done = cardbook("verify", dice, "--no-mutations")
    assert done.returncode == 0
    assert "asyncio.run cannot be called in a notebook" in done.stdout


def test_an_answer_that_needs_a_helper_of_its_file_is_told_what_to_do(dice):
    change(dice / "answers.py", "class Die:", "SUM = 7\n\n\nclass Die:")
    change(dice / "answers.py", "self.top = top", "self.top = top % SUM")
    done = cardbook("verify", dice, "--no-mutations")
    assert done.returncode == 1
    assert "taken from its file without SUM" in done.stdout
