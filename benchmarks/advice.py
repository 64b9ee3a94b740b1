"""Advice: how many bad designs get a remark, and how many sound ones do.

python benchmarks/advice.py [--show] [FILE ...]
"""

import argparse
import tomllib
from collections import Counter
from pathlib import Path

from cardbook.advising import advised
from cardbook.course.book import Book
from cardbook.proving.verify import judge_of


def measure(path: Path, show: bool) -> None:
    """Print the counts for one file of labelled answers."""
    book, tried, remarked = Book(), Counter[str](), Counter[str]()
    for answer in tomllib.loads(path.read_text(encoding="utf-8"))["answer"]:
        name, label = answer["exercise"], answer["label"]
        judge = judge_of(book, book.chapter(answer["chapter"]), answer["code"])
        result = advised(judge, judge.mark(name))
        label = label if result.status == "passed" else "failing"
        tried[label] += 1
        remarked[label] += bool(result.advice)
        if show:
            print(f"{label:8}{answer['chapter']}.{name}: {answer['why']}")
            print("".join(f"        {r.id}: {r.line}\n" for r in result.advice), end="")
    counts = (f"{remarked[label]} of {tried[label]} {label}" for label in sorted(tried))
    print(f"{path.name}: remarks on {', '.join(counts)}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="*")
    parser.add_argument("--show", action="store_true", help="list each answer and its remarks")
    options = parser.parse_args()
    for each in options.files or sorted(Path(__file__).parent.glob("designs*.toml")):
        measure(each, options.show)
