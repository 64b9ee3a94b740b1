"""Every shell command that a lesson prints, typed where the student would type it."""

import os
import re
import shlex
import shutil
import subprocess
import sysconfig

import pytest

from cardbook.course import editions
from support import BOOK, ROOT, write

_CONSOLE = r"^\$ (.+)$"
_INLINE = r"`((?:cardbook|pytest|python|pip|jupyter) [^`]+)`"
_COUNT = re.compile(r"--(rounds|deals) \d+")


def commands_in(chapter):
    text = "\n".join(cell.source for cell in chapter.lesson.cells if not cell.is_code)
    return [block or inline for block, inline in re.findall(f"(?m){_CONSOLE}|{_INLINE}", text)]


def with_prerequisites(chapter):
    earlier = (BOOK.chapter(number) for number in chapter.settings.get("requires", []))
    return {chapter}.union(*map(with_prerequisites, earlier))


def typed(command, project):
    """JupyterLab's terminal is in the workbook. `run.py` passes its arguments to `cardbook`."""
    folder = project if command.startswith("python run.py") else project / "workbook"
    command = command.replace("python run.py", "cardbook")
    if command.startswith("cardbook simulate blackjack") and not _COUNT.search(command):
        command += " --rounds 1000000"
    program, *arguments = shlex.split(_COUNT.sub(r"--\1 2000", command))  # millions take minutes
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    return subprocess.run(
        [shutil.which(program, path=path), *arguments],
        cwd=folder,
        env={**os.environ, "PATH": path, "PYTHONUTF8": "1"},
        input="5\ns\nq\n",
        capture_output=True,
        encoding="utf-8",
        timeout=300,
    )


def test_commands_are_found_in_blocks_and_in_sentences():
    assert {"pytest", "pytest --doctest-modules"} <= set(commands_in(BOOK.chapter(6)))


@pytest.mark.slow
@pytest.mark.parametrize("chapter", [*filter(commands_in, BOOK.chapters)], ids=lambda c: c.name)
def test_a_lessons_commands_work_in_their_order(chapter, tmp_path):
    shutil.copy(ROOT / "pyproject.toml", tmp_path)  # a workbook lies inside the project
    for each in with_prerequisites(chapter):
        solved = editions.text_of(editions.solved(each))
        write(tmp_path / "workbook" / each.lesson.path.name, solved)
    for command in commands_in(chapter):
        done = typed(command, tmp_path)
        assert done.returncode == 0, f"{command}\n{done.stdout}{done.stderr}"
        assert "Ran 0 tests" not in done.stderr, command
