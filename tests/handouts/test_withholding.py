"""What a handout has of an instructor's chapter, and what it refuses to be written for."""

import json
import shutil
import textwrap
import zipfile

import pytest

from cardbook.base.errors import CardbookError
from cardbook.course import editions
from cardbook.course.book import Book
from cardbook.course.chapters import Chapter
from cardbook.handouts import packing
from cardbook.handouts.leaks import refuse_leaks
from cardbook.handouts.wheels import zipped
from cardbook.proving.form import faults_of_form
from cardbook.proving.verify import judge_of, verify
from support import BOOK, ROOT, write

pytestmark = pytest.mark.usefixtures("small_wheel")
EXAM = ROOT / "exams" / "90_practice_exam"
COUNTING = "def pairs(ranks):\n    return sum(ranks[:at].count(r) for at, r in enumerate(ranks))"


@pytest.fixture
def unproved(monkeypatch):
    """Saves starting a process, where a test is about something else."""
    monkeypatch.setattr(packing, "prove", lambda copies: None)


def verdict(folder, name, code):
    book = Book([folder])
    return judge_of(book, book.chapter(folder.resolve()), code).verdict(name)


def all_text(folder):
    files = [path for path in folder.rglob("*") if path.is_file()]
    return "".join(path.read_text(encoding="utf-8", errors="replace") for path in files)


def test_recorded_results_stand_in_for_the_reference(course, unzip, tmp_path):
    for name in ("solved.ipynb", "answers.py.bak", "old/draft.py", "rubric.toml", "answers.pyc"):
        write(course.folder / name, course.answers["pairs"])
    write(course.folder / "samples.toml", f"[[pairs.right]]\ncode = '''{COUNTING}'''")
    folder = unzip(course.hand_out()[0], tmp_path / "mine") / "21_pairs"
    names = {"chapter.toml", "checks.py", "given.py", "hints.toml", "lesson.json", "recorded.json"}
    assert {path.name for path in folder.iterdir()} == names
    assert verdict(folder, "pairs", COUNTING).status == "passed"
    wrong = verdict(folder, "pairs", "def pairs(ranks):\n    return len(ranks) - len(set(ranks))")
    assert (wrong.points, wrong.failures[0].expected) == (1, "6")
    early = verdict(folder, "score", course.answers["score"])
    assert "builds on pairs" in " ".join(early.notes)
    with pytest.raises(CardbookError, match="withheld"):
        Chapter(folder).answer("pairs")


def test_an_exam_has_no_trace_of_its_other_steps_or_hints(course, unzip, tmp_path):
    course.append("hints.toml", '[hints.pairs]\ntest_one = ["Think of triangles."]')
    course.append("props.py", "RARE = [8, 8, 8]\n\ndef unused():\n    return 'sly'")
    course.append("checks.py", "from .props import RARE\nGIVEN = {'RARE': RARE}")
    course.append(
        "checks.py",
        "for rank in (313, 414):\n    @score.step(f'scores {rank}')\n"
        "    def test_rare(probe):\n        probe.agrees('score(RARE)')",
    )
    course.append("checks.py", "@pairs.explain\ndef why(probe):\n    return 'off-by-one'")
    course.append(
        "checks.py", "HARD.append([6, 6, 6])\nEASY = []\nfor n in (2, 3): EASY.append([n])"
    )
    course.replace("checks.py", "[[5, 5, 6]]", "[[5, 5, 6], *EASY]")
    folder = unzip(course.hand_out("--exam")[0], tmp_path / "mine")
    text = all_text(folder / "21_pairs").partition("handed_out")
    for secret in ("royal", "7, 7", "trap", "triangles", "8, 8", "sly", "(313", "off-by", "jacks"):
        assert secret not in text[0] + text[2], secret
    chapter = Chapter(folder / "21_pairs")
    assert chapter.exam and [step.id for step in chapter.exercises["pairs"].steps] == ["test_one"]
    assert "6, 6, 6" not in "".join(text) and "EASY.append" in "".join(text)
    assert verdict(chapter.folder, "score", "").status == "not_attempted"


def test_helpers_of_the_reference_and_of_other_folders_come_along(course, unzip, tmp_path):
    course.append("answers.py", "JACK = 11\n\ndef jacks(n):\n    return [JACK] * n\n\nSPARE = 99")
    write(course.root / "shared" / "hands.py", "HAND = [3, 3]")
    write(course.folder / "hand.txt", "[4, 4]")
    course.append(
        "checks.py",
        textwrap.dedent("""
        from pathlib import Path
        from ..shared.hands import HAND
        from .answers import JACK

        @score.step("scores many jacks")
        def test_many(probe):
            probe.equal("[score(jacks(n)) for n in (1, 2)]", [1, 4])
            probe.agrees("score", [HAND, [JACK]])
            probe.equal(f"score({Path(__file__).with_name('hand.txt').read_text()})", 2)
        """),
    )
    out, said = course.hand_out()
    assert "students get JACK, jacks from the reference" in said
    assert "SPARE" not in all_text(unzip(out, tmp_path / "mine"))


def step(*lines):
    return "@score.step('more')\ndef test_more(probe):\n    " + "\n    ".join(lines)


@pytest.mark.parametrize(
    ("answers", "checks", "cause"),
    [
        ("", "from .answers import pairs as model", "import pairs from the reference"),
        ("", "from . import answers", "import answers.py, which students do not get"),
        ("def twice(r): return 2 * pairs(r)", step("probe.value('twice([])')"), "uses twice"),
        (
            COUNTING.replace("pairs", "slowly"),
            step("probe.equal('pairs([1, 1]) == slowly([1, 1])', True)"),
            "slowly, which would give away an answer to pairs",
        ),
        ("", step("probe.equal('score([])', 1)"), "reference score fails the step “more”"),
        (
            "",
            step("import os", "probe.agrees('score', [[os.getpid()]])"),
            "fails in a student's copy",
        ),
    ],
)
def test_other_uses_of_the_reference_are_refused(course, answers, checks, cause):
    course.append("answers.py", answers)
    course.append("checks.py", checks)
    with pytest.raises(CardbookError, match=cause):
        course.hand_out()
    assert not (course.root / "week.zip").exists()


def test_steps_that_a_stub_passes_are_refused(course):
    course.replace("checks.py", 'probe.agrees("score", [[11, 11, 3], [2, 2]])', "pass")
    with pytest.raises(CardbookError, match="stub of score passes"):
        course.hand_out()


def test_an_answer_in_the_lesson_is_refused(course):
    course.cells.append(f"<details>\n\n```python\n{course.answers['score']}```\n</details>")
    course.save()
    with pytest.raises(CardbookError, match="cell 14, would give away the answer to score"):
        course.hand_out()


REFORMATTED = """def pairs( ranks ):
\tcounts=Counter( ranks ).values( )  # how many
\treturn sum(
\t\t(count*(count-1))//2
\t\tfor count in counts )
"""
RENAMED = """def model(hand: list) -> int:
    'The oracle.'
    sizes = Counter(hand).values()
    return sum(n * (n - 1) // 2 for n in sizes)
"""
OUTPUT = {"cell_type": "code", "source": "", "outputs": [{"text": REFORMATTED.splitlines(True)}]}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("props.py", REFORMATTED),
        ("props.py", RENAMED),
        ("props.py", textwrap.indent(REFORMATTED, "# ")),
        ("props.py", f"MODEL = {REFORMATTED!r}"),
        ("notes.md", f"Try:\n\n```python\n{RENAMED}```"),
        ("recorded.json", json.dumps({"source()": {"gave": REFORMATTED}})),
        ("lesson.json", json.dumps({"nbformat": 4, "metadata": {}, "cells": [OUTPUT]})),
        ("data.zip", zipped({"deep/a.py": REFORMATTED.encode()})),
        ("kit.whl", zipped({"cardgames/mine.py": REFORMATTED.encode()})),
    ],
)
def test_an_answer_is_found_in_any_form(course, name, content):
    content = content if isinstance(content, bytes) else content.encode()
    with pytest.raises(CardbookError, match=f"{name}.* the answer to pairs"):
        refuse_leaks({name: content}, [Chapter(course.folder)])


def test_hints_that_quote_the_answer_are_left_out(dice, run, unzip, unproved, tmp_path):
    said = run("handout", "--extra", dice, "--out", tmp_path / "week.zip")
    assert "hint 2 of Die, test_bottom, quotes the answer" in said
    folder = unzip(tmp_path / "week.zip", tmp_path / "mine")
    assert Chapter(folder / "20_dice").hints("Die", "test_bottom") == ["It is computed from `top`."]
    assert "7 - self.top" not in all_text(folder)


def test_start_gives_out_no_answers_either(dice, run, tmp_path):
    run("start", tmp_path / "mine", "--no-open", "--extra", dice, "--chapters", "20")
    assert Chapter(tmp_path / "mine" / "20_dice").withheld
    assert "7 - self" not in all_text(tmp_path / "mine")


def test_our_own_chapters_need_only_their_notebooks(run, tmp_path):
    run("handout", "--chapters", "3,14", "--out", tmp_path / "week3.zip")
    with zipfile.ZipFile(tmp_path / "week3.zip") as archive:
        names = {name.partition("/")[2] for name in archive.namelist()}
    rest = {"README.md", "handout.json", "cardbook-0.whl"}
    assert names == {"03_factory.ipynb", "14_refactoring.ipynb", *rest}
    assert all(map(editions.is_ours, BOOK.chapters))


def test_one_of_ours_can_be_an_exam_or_be_corrected(run, unzip, tmp_path):
    said = run("handout", "--chapters", "1", "--exam", "--out", tmp_path / "exam.zip")
    assert "every cardbook has the book's answers" in said
    assert Chapter(unzip(tmp_path / "exam.zip", tmp_path) / "01_card").exam
    for name in ("01_card", "shared"):
        shutil.copytree(ROOT / "chapters" / name, tmp_path / "course" / name)
    run("handout", "--extra", tmp_path / "course" / "01_card", "--out", tmp_path / "week.zip")
    copy = Chapter(unzip(tmp_path / "week.zip", tmp_path) / "01_card")
    assert copy.answer("Card") == BOOK.chapter(1).answer("Card")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "say which chapters"),
        (["--chapters", "77"], "no chapter 77"),
        (["--chapters", "1", "--out", "week"], "name a zip file"),
        (["--chapters", "1", "--address", "cardbook"], "begins with https"),
    ],
)
def test_a_bad_call_is_named(run, arguments, cause):
    with pytest.raises(CardbookError, match=cause):
        run("handout", *arguments)


def test_the_practice_exam_is_sound_and_can_be_handed_out(run, unzip, tmp_path):
    book = Book([EXAM])
    exam = book.chapter(90)
    assert not list(faults_of_form(exam))
    headings = [cell.source for cell in exam.lesson.cells if cell.source.startswith("## ")]
    for (name, exercise), heading in zip(exam.exercises.items(), headings, strict=False):
        assert not verify(book, exam, name).faults
        assert f"`{name}` ({sum(step.points for step in exercise.steps)} points" in heading
        assert not any(name in chapter.lesson.names for chapter in BOOK.chapters)
    run("handout", "--extra", EXAM, "--exam", "--out", tmp_path / "exam.zip")
    copy = Chapter(unzip(tmp_path / "exam.zip", tmp_path) / EXAM.name)
    assert [len(exercise.steps) for exercise in copy.exercises.values()] == [1] * 5
    said = run("check", copy.folder.parent, status=1)
    assert "basic steps only" in said and "0 of 5 points" in said
