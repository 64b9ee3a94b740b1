"""Judge part one's samples under this process's hash seed, which is one of 1 to 20.

Every seed takes the solutions and the right samples, which run each step to its end, and each
wrong sample that hashes something itself. The other wrong samples take turns, two seeds to each.
"""

import os
import re
import sys

from cardbook.course.book import Book
from cardbook.course.samples import Sample, samples_of
from cardbook.proving.verify import judged, sample_fault

HASHES = re.compile(r"hash|set\(|\{[^{}:\n]*(,| for )[^{}:\n]*\}")


def faults(seed):
    book = Book()
    for chapter in book.select("1-6"):
        for name in chapter.exercises:
            solution = Sample(name, "the solution", chapter.answer(name))
            known = set(solution.code.splitlines())
            for turn, sample in enumerate([solution, *samples_of(chapter, name)]):
                own = "\n".join(set(sample.code.splitlines()) ^ known)
                due = sample.right or HASHES.search(own) or (turn - seed) % 10 == 0
                if due and (fault := sample_fault(sample, judged(book, chapter, sample)[1])):
                    yield f"{name}, {sample.name}: {fault}"


if __name__ == "__main__":
    sys.exit("\n".join(faults(int(os.environ["PYTHONHASHSEED"]))) or 0)
