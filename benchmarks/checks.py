"""How long a passing `check` takes in a real kernel, against another installed release's.

python benchmarks/checks.py [--peer PATH/TO/ANOTHER/VENV/bin/python] [--rounds 3]
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path
from statistics import mean, median

import nbformat
from jupyter_client.manager import start_new_kernel

from cardbook.course import editions
from cardbook.course.book import Book

REPEATS = 7
Timed = tuple[str, float, float]
"""An exercise, its first check and the median of its later ones, in ms by the clock."""
Rounds = dict[str, defaultdict[str, list[float]]]
"""For each release and each exercise, the ms that it took in each round."""


def times_in(number: int) -> Iterator[Timed]:
    """Run a chapter's solved notebook in a new kernel, as far as each check in turn."""
    chapter = Book().chapter(number)
    notebook, name = editions.solved(chapter), chapter.lesson.path.name
    nbformat.write(notebook, name)
    manager, client = start_new_kernel(
        env={**os.environ, "JPY_SESSION_NAME": name}, stderr=subprocess.DEVNULL
    )

    def ms(code: str) -> float:
        start = time.perf_counter()
        reply = client.execute_interactive(code, output_hook=lambda message: None)
        if reply["content"]["status"] != "ok":
            raise RuntimeError(f"{code}: {reply['content']['evalue']}")
        return 1000 * (time.perf_counter() - start)

    try:
        for cell in (cell for cell in notebook.cells if cell.cell_type == "code"):
            first = ms(cell.source)
            if call := re.match(r'check\("(\w+)"\)', cell.source):
                yield f"{number}.{call[1]}", first, median(map(ms, [call[0]] * REPEATS))
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


def measured(python: Path, number: int) -> Iterator[Timed]:
    """`times_in`, with the cardbook that this Python has. It waits until it is asked for more."""
    env = {**os.environ, "PATH": os.pathsep.join([str(python.parent), os.environ["PATH"]])}
    command = [str(python), str(Path(__file__).resolve()), "--only", str(number)]
    with (
        tempfile.TemporaryDirectory() as scratch,  # some lessons write a file
        subprocess.Popen(
            command, bufsize=0, cwd=scratch, env=env, stdin=subprocess.PIPE, stdout=subprocess.PIPE
        ) as process,
    ):
        assert process.stdin and process.stdout
        for name, first, later in map(bytes.split, process.stdout):
            yield name.decode("utf-8"), float(first), float(later)
            process.stdin.write(b"\n")
    if process.returncode:
        sys.exit(f"{python} could not run chapter {number}")


def report(which: str, rounds: Rounds) -> None:
    """Print each release's times for one kind of check, and how the two compare."""
    times = {who: {name: median(ms) for name, ms in its.items()} for who, its in rounds.items()}
    for who, its in times.items():
        slowest = max(its, key=its.__getitem__)
        print(
            f"{which}, {who}: median {median(its.values()):.1f} ms, "
            f"mean {mean(its.values()):.1f} ms, most {its[slowest]:.0f} ms ({slowest})"
        )
    ours, theirs = times["this"], times.get("peer", {})
    if ratios := [ours[name] / theirs[name] for name in ours.keys() & theirs.keys()]:
        print(
            f"{which}, this over peer: median {median(ratios):.2f}, from {min(ratios):.2f} to "
            f"{max(ratios):.2f}; {sum(r > 1 for r in ratios)} of {len(ratios)} exercises are slower"
        )


def main() -> None:
    """Time each exercise with both releases in turn, so that they meet the same load."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer", type=Path, help="a Python that has another release installed")
    parser.add_argument("--chapters", default="1-13")
    parser.add_argument("--rounds", type=int, default=3, help="an exercise counts as their median")
    parser.add_argument("--only", type=int, help="time one chapter, and wait after each exercise")
    options = parser.parse_args()
    if options.only:
        for timed in times_in(options.only):
            print(*timed, flush=True)
            input()
        return
    pythons = {"this": Path(sys.executable)}
    pythons |= {"peer": options.peer.absolute()} if options.peer else {}
    firsts: Rounds = {who: defaultdict(list) for who in pythons}
    laters: Rounds = {who: defaultdict(list) for who in pythons}
    for chapter in Book().select(options.chapters) * options.rounds:
        pythons = dict(reversed(pythons.items()))
        for turn in zip_longest(*(measured(p, chapter.number) for p in pythons.values())):
            for who, each in zip(pythons, turn, strict=True):
                if each:
                    name, first, later = each
                    firsts[who][name].append(first)
                    laters[who][name].append(later)
    report("first check", firsts)
    report("later checks", laters)


if __name__ == "__main__":
    main()
