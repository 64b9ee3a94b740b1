"""What was made with the first release, commit c2b6f51, still works.

format_1.zip holds what that release wrote: solved and begun notebooks, an export, an author's
chapter, the marks that it gave each, and a list of its public names, flags, keys and steps.
"""

import functools
import importlib
import inspect
import json
import zipfile
from pathlib import Path

import pytest
import typer.main

from cardbook.commands.app import app
from support import BOOK, cardbook

ARCHIVE = Path(__file__).with_name("format_1.zip")
SURFACE, MARKS = (
    json.loads(zipfile.Path(ARCHIVE, name).read_text(encoding="utf-8"))
    for name in ("surface.json", "marks.json")
)


@pytest.fixture
def old(tmp_path):
    with zipfile.ZipFile(ARCHIVE) as archive:
        archive.extractall(tmp_path)
    return tmp_path


@pytest.mark.parametrize("kind", MARKS)
def test_stored_work_gets_the_same_marks(old, kind):
    found = json.loads(cardbook("check", old / kind, "--json").stdout)
    marks = {f"{each['chapter']}.{each['exercise']}": each["points"] for each in found["exercises"]}
    assert marks == MARKS[kind]
    assert kind == "begun" or found["notes"] == []
    assert set(SURFACE["keys"][0]) <= found.keys()
    assert set(SURFACE["keys"][1]) <= found["exercises"][0].keys()


def test_an_authors_chapter_still_verifies(old):
    done = cardbook("verify", old / "author" / "20_dice")
    assert done.returncode == 0, done.stdout


def test_a_chapter_whose_checks_import_its_answers_still_starts(old):
    folder = old / "author" / "20_dice"
    with (folder / "checks.py").open("a", encoding="utf-8") as file:
        file.write("\nfrom .answers import Die as Model\n")
    done = cardbook("start", old / "mine", "--no-open", "--extra", folder, "--chapters", "20")
    assert done.returncode == 0 and "WITH ITS ANSWERS" in done.stdout
    assert cardbook("check", old / "mine").returncode == 1


def test_an_export_is_still_known_to_be_unedited(old):
    assert (
        cardbook("export", old / "solved" / "01_card.ipynb", "--out", old / "export").returncode
        == 0
    )


def test_every_step_keeps_its_id_and_points():
    for key, steps in SURFACE["steps"].items():
        number, name = key.split(".")
        assert {s.id: s.points for s in BOOK.chapter(int(number)).exercises[name].steps} == steps


def test_every_flag_remains():
    for words, flags in SURFACE["flags"].items():
        command = typer.main.get_command(app)
        for word in words.split():
            command = command.commands[word]
        assert set(flags) <= {o for p in command.params for o in [*p.opts, *p.secondary_opts]}


def test_every_public_name_remains_with_its_parameters():
    for key, parameters in SURFACE["names"].items():
        module, path = key.split(":")
        value = functools.reduce(getattr, path.split("."), importlib.import_module(module))
        if parameters is not None:
            now = inspect.signature(value).parameters
            assert [name for name in now if name in parameters] == parameters, key
            added = [p for p in now.values() if p.name not in parameters]
            assert all(p.default is not p.empty for p in added), key
