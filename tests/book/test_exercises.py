"""Every exercise of every chapter: the stub earns nothing, and the samples get their verdicts."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from cardbook.base.machine import cores
from cardbook.proving.form import faults_of_form
from cardbook.proving.verify import judge_of, verify
from support import BOOK, cardbook, full_marks

EXERCISES = [
    pytest.param(chapter, name, id=f"{chapter.name}-{name}")
    for chapter in BOOK.chapters
    for name in chapter.lesson.names
]


def test_the_book_is_whole():
    assert [chapter.number for chapter in BOOK.chapters] == list(range(1, 14))


@pytest.mark.parametrize("chapter", BOOK.chapters, ids=lambda chapter: chapter.name)
def test_form(chapter):
    assert list(faults_of_form(chapter)) == []
    assert 4 <= len(chapter.exercises) <= 6
    assert "By the end of this chapter you can:" in chapter.lesson.cells[0].source
    assert any("## Questions and answers" in cell.source for cell in chapter.lesson.cells)
    assert chapter.lesson.cells[-1].source == "progress()"


@pytest.mark.parametrize(("chapter", "name"), EXERCISES)
def test_the_stub_earns_nothing_and_the_solution_everything(chapter, name):
    stub = judge_of(BOOK, chapter, "").verdict(name)
    solution = judge_of(BOOK, chapter, chapter.reference.statement(name).source).verdict(name)
    assert (stub.status, stub.points) == ("not_attempted", 0)
    assert (solution.status, solution.points) == ("passed", solution.max_points)


@pytest.mark.parametrize(("chapter", "name"), EXERCISES)
def test_importing_the_reference_earns_nothing(chapter, name):
    home = chapter.reference.home(name).__name__
    line = f"import sys\n{name} = sys.modules[{home!r}].{name}"
    result = judge_of(BOOK, chapter, line).verdict(name)
    assert (result.points, result.failures[0].cause) == (0, "borrowed")


@pytest.mark.parametrize("part", [(1, 6), (7, 9), (10, 13)], ids=str)
def test_samples_get_their_verdicts_and_mutants_are_caught(part):
    chapters = BOOK.select("{}-{}".format(*part))
    found = [verify(BOOK, chapter, name) for chapter in chapters for name in chapter.exercises]
    assert [fault for each in found for fault in each.faults] == []
    survivors, mutants = sum(len(e.survivors) for e in found), sum(e.mutants for e in found)
    assert survivors / mutants <= 0.02


@pytest.mark.slow
def test_part_one_verdicts_do_not_depend_on_the_hash_seed():
    def run(seed):
        env = {"PYTHONHASHSEED": str(seed)}
        return cardbook("verify", "--chapters", "1-6", "--no-mutations", env=env)

    with ThreadPoolExecutor(cores()) as pool:
        runs = list(pool.map(run, range(1, 21)))
    assert [done.stdout for done in runs if done.returncode] == []


def test_saved_notebooks_score_nothing_blank_and_everything_solved(tmp_path):
    cardbook("start", tmp_path / "blank", "--no-open")
    cardbook("solve", tmp_path / "solved")
    blank, solved = (cardbook("check", tmp_path / name, "--json") for name in ("blank", "solved"))
    assert (blank.returncode, solved.returncode) == (1, 0)
    blank, solved = json.loads(blank.stdout), json.loads(solved.stdout)
    assert {exercise["status"] for exercise in blank["exercises"]} == {"not_attempted"}
    assert (blank["points"], solved["points"]) == (0, full_marks(*range(1, 14)))
    assert blank["notes"] == solved["notes"] == []
