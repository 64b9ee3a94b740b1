"""How long a passing `check` takes in a real kernel, against another installed release's.

python benchmarks/checks.py [--peer PATH/TO/ANOTHER/VENV/bin/python]
"""

import argparse
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import nbformat
from jupyter_client.manager import start_new_kernel

from cardbook.course import editions
from cardbook.course.book import Book

REPEATS = 7


def times_in(number: int) -> dict[str, list[float]]:
    """For each exercise, its first check and the median of its later ones, by the clock."""
    chapter, times = Book().chapter(number), {}
    notebook, name = editions.solved(chapter), chapter.lesson.path.name
    nbformat.write(notebook, name)
    manager, client = start_new_kernel(
        env={**os.environ, "JPY_SESSION_NAME": name}, stderr=subprocess.DEVNULL
    )

    def seconds(code: str) -> float:
        start = time.perf_counter()
        reply = client.execute_interactive(code, output_hook=lambda message: None)
        if reply["content"]["status"] != "ok":
            raise RuntimeError(f"{code}: {reply['content']['evalue']}")
        return time.perf_counter() - start

    try:
        for cell in (cell for cell in notebook.cells if cell.cell_type == "code"):
            first = seconds(cell.source)
            if call := re.match(r'check\("(\w+)"\)', cell.source):
                times[call[1]] = [first, statistics.median(map(seconds, [call[0]] * REPEATS))]
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)
    return times


def measured(python: Path, number: int) -> dict[str, list[float]]:
    """The times of one chapter, with the cardbook that this Python has."""
    env = {**os.environ, "PATH": os.pathsep.join([str(python.parent), os.environ["PATH"]])}
    command = [str(python), str(Path(__file__).resolve()), "--only", str(number)]
    with tempfile.TemporaryDirectory() as scratch:  # some lessons write a file
        done = subprocess.run(command, cwd=scratch, env=env, stdout=subprocess.PIPE, check=True)
    times: dict[str, list[float]] = json.loads(done.stdout)
    return times


def main() -> None:
    """Time each chapter with both releases in turn, so that they meet the same load."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer", type=Path, help="a Python that has another release installed")
    parser.add_argument("--chapters", default="1-13")
    parser.add_argument("--only", type=int, help="print one chapter's times as JSON")
    options = parser.parse_args()
    if options.only:
        print(json.dumps(times_in(options.only)))
        return
    pythons = {"this": Path(sys.executable)}
    pythons |= {"peer": options.peer.absolute()} if options.peer else {}
    times = {who: dict[str, list[float]]() for who in pythons}
    for chapter in Book().select(options.chapters):
        for who, python in pythons.items():
            found = measured(python, chapter.number)
            times[who] |= {f"{chapter.number}.{name}": each for name, each in found.items()}
    for at, which in enumerate(["first check", "later checks"]):
        for who, its in times.items():
            column = {key: 1000 * pair[at] for key, pair in its.items()}
            slowest, values = max(column, key=column.__getitem__), column.values()
            print(
                f"{which}, {who}: median {statistics.median(values):.1f} ms, "
                f"mean {statistics.mean(values):.1f} ms, most {column[slowest]:.0f} ms ({slowest})"
            )


if __name__ == "__main__":
    main()
