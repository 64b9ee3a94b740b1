"""A new student in a real JupyterLab, started by `cardbook start`."""

import os
import re
import subprocess
import sys

import psutil
import pytest

from lab import Lab
from support import BOOK, answer, edited, full_marks, python, write


@pytest.fixture
def url(tmp_path):
    settings = "c.LabApp.expose_app_in_browser = True\nc.ServerApp.open_browser = False\n"
    settings += "c.ServerApp.ip = '127.0.0.1'\nc.LabApp.news_url = None\n"
    settings += "c.LabApp.check_for_updates_class = 'jupyterlab.NeverCheckForUpdate'\n"
    settings += "c.LabApp.extension_manager = 'readonly'\n"
    write(tmp_path / "config" / "jupyter_lab_config.py", settings)
    env = {**os.environ, "JUPYTER_CONFIG_DIR": str(tmp_path / "config")}
    command = [sys.executable, "-m", "cardbook", "start"]
    with subprocess.Popen(
        command, cwd=tmp_path, env=env, stderr=subprocess.PIPE, text=True
    ) as start:
        found = next(
            m for line in start.stderr if (m := re.search(r"http://127\S+token=\w+", line))
        )
        yield found[0]
        for server in psutil.Process(start.pid).children():
            server.terminate()
        start.communicate(timeout=60)


def test_chapter_one_from_blank_to_graded_over_two_days(url, open_page, tmp_path):
    lab = Lab(open_page(url))
    lab.run_all()
    assert "not attempted" in lab.output(lab.go_to('check("Chip")'))
    lab.replace("class Chip", edited("Chip", "__repr__", "__rep__"))
    assert "You wrote __rep__" in lab.run('check("Chip")')
    assert "Hint 1 of" in lab.replace("tray =", 'hint("Chip")')
    for name, stub in BOOK.chapter(1).lesson.stubs.items():
        lab.replace("\n".join(stub.source.splitlines()[: 1 + (name == "DataCard")]), answer(name))
    lab.run_all()
    assert "Every exercise is done" in lab.output(len(lab.cells()) - 1)
    lab.command("docmanager:save")

    lab.page.evaluate("window.jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    lab.page.reload()
    lab = Lab(lab.page)
    assert "Your saved work is back: Chip, Bet," in lab.run("from cardbook")
    assert f"{full_marks(1)} of {full_marks(1)} points" in lab.run("progress()")
    assert "steps pass" in lab.run('check("Card")')
    done = python("-m", "pytest", "--submissions", "workbook/01_card.ipynb", cwd=tmp_path)
    assert done.returncode == 0, done.stdout
    assert f"{full_marks(1)} of {full_marks(1)}" in done.stdout
