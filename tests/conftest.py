import json
import os
import re
import tempfile
from functools import cache

import jupytext
import pytest
from jupyter_client.manager import KernelManager

from benchmarks.explaining import checker_for
from browsers import *  # noqa: F403 (its fixtures)
from support import ROOT, write


@pytest.fixture
def here(tmp_path, monkeypatch):
    """Work in an empty folder."""
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def dice(tmp_path):
    """The chapter that the authors' guide builds, made from the guide, outside the checkout."""
    guide = (ROOT / "docs" / "authors.md").read_text(encoding="utf-8")
    folder = tmp_path / "course" / "20_dice"
    for name, text in re.findall(r":caption: (\S+)\n\n(.*?)```", guide, re.DOTALL):
        if name == "20_dice.py":
            name, text = (
                "20_dice.ipynb",
                jupytext.writes(jupytext.reads(text, "py:percent"), "ipynb"),
            )
        write(folder / name, text)
    return folder


@pytest.fixture(scope="module")
def kernel(tmp_path_factory):
    """A real kernel. It uses socket files where it can, since another test may take its ports."""
    folder = tmp_path_factory.mktemp("kernel")
    with tempfile.TemporaryDirectory() as sockets:  # pytest's paths are too long for those
        address = {} if os.name == "nt" else {"transport": "ipc", "ip": f"{sockets}/kernel"}
        manager = KernelManager(kernel_name="python", **address)
        manager.start_kernel(cwd=str(folder))
        client = manager.client()
        try:
            client.start_channels()
            client.wait_for_ready(timeout=60)
            yield client, folder
        finally:
            client.stop_channels()
            manager.shutdown_kernel(now=True)


@pytest.fixture(scope="module")
def task_called(tmp_path_factory):
    """A task of the benchmark, and a function that checks a program for it."""

    @cache
    def load(stem, handout=False):
        task = json.loads((ROOT / f"benchmarks/tasks/{stem}.json").read_text(encoding="utf-8"))
        checker = checker_for(task, tmp_path_factory.mktemp(stem), handout=handout)
        return task, lambda code: checker.check(checker.book.chapter(20), task["name"], code)[0]

    return load


@pytest.fixture
def judged(task_called):
    """Checks the one wrong program of a task that has some text in it."""

    def judge(stem, sign, handout=False):
        task, check = task_called(stem, handout)
        (program,) = [each for each in task["wrong"] if sign in each]
        return check(program)

    return judge
