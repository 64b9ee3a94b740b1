"""Ways to make a student's files, and to run cardbook on them."""

import json
import os
import re
import signal
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from cardbook.course import editions
from cardbook.course.book import Book

ROOT = Path(__file__).resolve().parent.parent
BOOK = Book()
BOTH = pytest.mark.parametrize("handout", [False, True])  # with the reference, and without


def answer(name, chapter=1):
    return BOOK.chapter(chapter).reference.statement(name).source


def edited(name, old, new, chapter=1):
    source = answer(name, chapter)
    assert old in source
    return source.replace(old, new)


def full_marks(*numbers):
    exercises = [e for n in numbers for e in BOOK.chapter(n).exercises.values()]
    return sum(step.points for exercise in exercises for step in exercise.steps)


def code(source, kind="code"):
    return {"cell_type": kind, "source": source, "metadata": {}, "outputs": []}


def notebook(chapter=1, *, first=(), last=(), **answers):
    """A solved notebook as plain JSON, with other `answers` and extra cells at either end."""
    made = json.loads(json.dumps(editions.solved(BOOK.chapter(chapter), answers)))
    made["cells"] = [*map(code, first), *made["cells"], *map(code, last)]
    return made


def as_bytes(content):
    if isinstance(content, dict):
        content = json.dumps(content, indent=1, ensure_ascii=False)
    return content.encode("utf-8") if isinstance(content, str) else content


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(as_bytes(content))
    return path


def write_zip(path, files):
    path.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, as_bytes(content))
    return path


def python(*arguments, cwd=None, env=None, executable=sys.executable):
    return subprocess.run(
        [executable, *map(str, arguments)],
        cwd=cwd,
        env={**os.environ, "PYTHONUTF8": "1", **(env or {})},
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=900,
    )


def run_in(client, *cells, **metadata):
    """Run cells in a kernel, and return the text that the last one shows."""
    for cell in cells:
        content = {"code": cell, "silent": False, "store_history": True, "stop_on_error": False}
        request = client.session.msg("execute_request", content, metadata=metadata)
        client.shell_channel.send(request)
        texts, shown = [], {}
        while shown.get("execution_state") != "idle":
            message = client.get_iopub_msg(timeout=120)
            if message["parent_header"].get("msg_id") == request["header"]["msg_id"]:
                shown = message["content"]
                texts.append(shown.get("text") or shown.get("data", {}).get("text/plain", ""))
                texts += shown.get("traceback", [])
    return " ".join(" ".join(texts).split())


def hear_ctrl_c():
    """A `preexec_fn`: children of a suite started in the background inherit SIGINT as ignored."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def cardbook(*arguments, **options):
    return python("-m", "cardbook", *arguments, **options)


def checked(*arguments, **options):
    """The exercises that `check --json` reports, by name."""
    done = cardbook("check", "--json", *arguments, **options)
    assert done.returncode in (0, 1), done.stderr
    return {each["exercise"]: each for each in json.loads(done.stdout)["exercises"]}


def graded(source, out, *arguments, **options):
    """The students in results.json, by name."""
    done = cardbook("grade", source, "--out", out, *arguments, **options)
    assert done.returncode == 0, done.stderr
    results = json.loads((out / "results.json").read_text(encoding="utf-8"))
    return {student["student"]: student for student in results["students"]}


def assert_refused(done, cause):
    assert (done.returncode, len(done.stderr.splitlines())) == (2, 1), done.stderr
    assert cause in done.stderr


def blocks_in(page, language):
    """The code blocks of a page of the manual."""
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


def needs(available, what):
    """Skip a test that cannot run here. In CI, where everything is installed, fail it."""
    if not available:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")


def lines_of(failure):
    return [line.strip() for quote in failure.quotes for line in quote.lines]
