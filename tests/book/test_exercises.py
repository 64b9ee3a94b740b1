"""Every exercise of every chapter: the stub earns nothing, and the samples get their verdicts."""

import ast
import json
import re
from concurrent.futures import ThreadPoolExecutor

import pytest

import cardbook as kit
from cardbook.base.machine import cores
from cardbook.course.samples import equivalents_of
from cardbook.proving.form import faults_of_form, hiding_globals
from cardbook.proving.mutations import mutants_of
from cardbook.proving.verify import judge_of, try_mutants, verify
from support import BOOK, ROOT, cardbook, full_marks, python

EXERCISES = [
    pytest.param(chapter, name, id=f"{chapter.name}-{name}")
    for chapter in BOOK.chapters
    for name in chapter.lesson.names
]


def test_the_book_is_whole():
    assert set(range(1, 14)) <= {chapter.number for chapter in BOOK.chapters}


@pytest.mark.parametrize("chapter", BOOK.chapters, ids=lambda chapter: chapter.name)
def test_form(chapter):
    assert [*faults_of_form(chapter), *hiding_globals(chapter)] == []
    assert chapter.settings.get("open") or 4 <= len(chapter.exercises) <= 6
    for name, exercise in chapter.exercises.items():
        assert [step.id for step in exercise.steps if not chapter.hints(name, step.id)] == []
    assert "By the end of this chapter you can:" in chapter.lesson.cells[0].source
    assert any("## Questions and answers" in cell.source for cell in chapter.lesson.cells)
    assert chapter.lesson.cells[-1].source == "progress()"


@pytest.mark.parametrize("path", sorted(ROOT.glob("chapters/*/*.py")), ids=lambda path: path.stem)
def test_a_chapters_code_has_a_usual_name_and_uses_only_the_kits_public_faces(path):
    props = path.with_name("props.py")
    of_props = props.is_file() and f"from .{path.stem} " in props.read_text(encoding="utf-8")
    usual = re.fullmatch(r"answers|checks|props|explainers|\w+_steps", path.stem)
    assert usual or of_props or path.parent.name == "shared"
    public = {"authoring", "testing", "charts", "diagrams", *kit.__all__}
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        assert not (isinstance(node, ast.Attribute) and node.attr == "evidence")
        for alias in node.names if isinstance(node, ast.Import | ast.ImportFrom) else ():
            parts = f"{getattr(node, 'module', None) or ''}.{alias.name}".strip(".").split(".")
            assert parts[0] != "cardbook" or set(parts[1:2]) <= public


@pytest.mark.parametrize(("chapter", "name"), EXERCISES)
def test_importing_the_reference_earns_nothing(chapter, name):
    home = chapter.reference.home(name).__name__
    line = f"import sys\n{name} = sys.modules[{home!r}].{name}"
    result = judge_of(BOOK, chapter, line).verdict(name)
    assert (result.points, result.failures[0].cause) == (0, "borrowed")


@pytest.mark.parametrize(("chapter", "name"), EXERCISES)
def test_the_stub_the_solution_and_the_samples_get_their_verdicts(chapter, name):
    found = verify(BOOK, chapter, name, mutate=False)
    assert found.faults + found.warnings == []
    assert found.right >= 2 and found.wrong >= 1


@pytest.mark.slow
@pytest.mark.parametrize(("chapter", "name"), EXERCISES)
def test_mutants_are_caught(chapter, name):
    assert try_mutants(BOOK, chapter, name).faults == []


def test_few_mutants_are_excused():
    named = [(chapter, name) for chapter in BOOK.chapters for name in chapter.exercises]
    excused = sum(len(equivalents_of(chapter, name)) for chapter, name in named)
    assert excused <= 0.02 * sum(len(mutants_of(chapter.answer(name))) for chapter, name in named)


@pytest.mark.slow
def test_part_one_verdicts_do_not_depend_on_the_hash_seed():
    def run(seed):
        return python(ROOT / "tests/book/seeded_samples.py", env={"PYTHONHASHSEED": str(seed)})

    with ThreadPoolExecutor(cores()) as pool:
        runs = list(pool.map(run, range(1, 21)))
    assert [done.stdout + done.stderr for done in runs if done.returncode] == []


def test_saved_notebooks_score_nothing_blank_and_everything_solved(tmp_path):
    cardbook("start", tmp_path / "blank", "--no-open")
    cardbook("solve", tmp_path / "solved")
    blank, solved = (cardbook("check", tmp_path / name, "--json") for name in ("blank", "solved"))
    assert (blank.returncode, solved.returncode) == (1, 0)
    blank, solved = json.loads(blank.stdout), json.loads(solved.stdout)
    assert {exercise["status"] for exercise in blank["exercises"]} == {"not_attempted"}
    assert (blank["points"], solved["points"]) == (
        0,
        full_marks(*(c.number for c in BOOK.chapters)),
    )
    assert blank["notes"] == solved["notes"] == []
