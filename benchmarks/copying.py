"""Copies that are planted in a class of model-written hand-ins: who is flagged, and at what cost.

python -m benchmarks.copying [--writers 1-10]   (after pip install copydetect)
"""

import argparse
import ast
import random
import tempfile
import time
import tomllib
from collections.abc import Callable, Sequence
from itertools import combinations
from pathlib import Path

from copydetect import CopyDetector

from benchmarks.disguises import DISGUISES, renamed
from cardbook.course.book import Book
from cardbook.course.chapters import Chapter
from cardbook.grading.likeness.matching import Likeness
from cardbook.grading.store.assignments import Student
from cardbook.marking.marker import Marked

Work = dict[str, str]
Class = dict[str, Work]
Pairs = set[frozenset[str]]
BOOK, REFERENCE = Book(), "the reference"
TUNING, DEFAULT_THRESHOLD = range(1, 11), 0.33
PUBLIC = {"rank", "suit", "rng", "cards", "hardValue", "softValue", "order", "peek", "shuffle"}
KEPT = {"self", "symbol", "color", *PUBLIC, *(n for c in BOOK.chapters for n in c.lesson.names)}


def honest_class(chapters: Sequence[Chapter]) -> Class:
    """The twenty hand-ins, with their answers to the exercises of these chapters."""
    text = Path(__file__).with_name("honest.toml").read_text(encoding="utf-8")
    asked, found = reference(chapters), Class()
    for answer in tomllib.loads(text)["answer"]:
        if (key := f"{answer['chapter']}.{answer['exercise']}") in asked:
            found.setdefault(str(answer["writer"]), {})[key] = answer["code"]
    return found


def reference(chapters: Sequence[Chapter]) -> Work:
    """What `cardbook solve` writes."""
    return {f"{c.number}.{name}": c.answer(name) for c in chapters for name in c.lesson.names}


def disguised(work: Work, disguise: Callable[..., str], rng: random.Random) -> Work:
    """A copy. An answer that does not parse is taken as it is."""
    copy = dict(work)
    for key, code in work.items():
        try:
            ast.parse(code)
        except SyntaxError:
            continue
        copy[key] = disguise(code, rng, KEPT)
    return copy


def by_cardbook(students: Class, chapters: Sequence[Chapter]) -> Pairs:
    """The pairs that are flagged."""
    likeness = Likeness(chapters)
    for name, work in students.items():
        likeness.add(Student(name, name, answers=work), Marked(answers=work))
    return {frozenset([*match.students, REFERENCE][:2]) for match in likeness.flag()}


def by_copydetect(students: Class, chapters: Sequence[Chapter]) -> dict[frozenset[str], float]:
    """Each pair's likeness, either way round, with the lessons' code as its boilerplate."""
    with tempfile.TemporaryDirectory() as scratch:
        work, given = Path(scratch, "work"), Path(scratch, "given")
        work.mkdir()
        given.mkdir()
        lessons = "\n".join(cell.source for chapter in chapters for cell in chapter.lesson.code)
        (given / "lessons.py").write_text(lessons, encoding="utf-8")
        for name, answers in (students | {REFERENCE: reference(chapters)}).items():
            (work / f"{name}.py").write_text("\n\n".join(answers.values()), encoding="utf-8")
        options = {"extensions": ["py"], "silent": True, "encoding": "utf-8", "autoopen": False}
        detector = CopyDetector([str(work)], boilerplate_dirs=[str(given)], **options)
        detector.run()
    names, shares = [Path(f).stem for f in detector.test_files], detector.similarity_matrix
    return {
        frozenset([names[a], names[b]]): float(max(shares[a, b, 0], shares[b, a, 0]))
        for a, b in combinations(range(len(names)), 2)
    }


def accuracy(chapters: Sequence[Chapter], judged: range) -> None:
    """For each disguise, the twenty writers and a copy of each judged one, five at a time."""
    honest, rng = honest_class(chapters), random.Random(0)
    writers = [name for name in honest if int(name) in judged]
    tuning = {name: work for name, work in honest.items() if int(name) in TUNING}
    tuned = max(by_copydetect(tuning, chapters).values())

    def verdicts(students: Class) -> list[Pairs]:
        shares = by_copydetect(students, chapters).items()
        theirs = [{pair for pair, share in shares if share > t} for t in (DEFAULT_THRESHOLD, tuned)]
        return [by_cardbook(students, chapters), *theirs]

    print(f"{'':31}cardbook  copydetect  at {tuned:.2f}, which clears writers 1-10")
    flagged = [len({*writers} & set().union(*pairs)) for pairs in verdicts(honest)]
    _row("honest, and flagged", flagged, len(writers))
    for disguise in DISGUISES:
        found = [0, 0, 0]
        for some in (writers[at : at + 5] for at in range(0, len(writers), 5)):
            copies = {f"copy of {name}": disguised(honest[name], disguise, rng) for name in some}
            for at, pairs in enumerate(verdicts(honest | copies)):
                found[at] += sum(frozenset([name, f"copy of {name}"]) in pairs for name in some)
        _row(disguise.__name__, found, len(writers))
    solved = {d.__name__: disguised(reference(chapters), d, rng) for d in DISGUISES}
    results = verdicts(honest | solved)
    found = [sum(frozenset([name, REFERENCE]) in pairs for name in solved) for pairs in results]
    _row("the reference, disguised", found, len(solved))


def by_chance(chapters: Sequence[Chapter], judged: range) -> None:
    """Classes with no copy: each two writers alone, and 150 who each mix the twenty's answers."""
    honest, rng = honest_class(chapters), random.Random(0)
    writers = [name for name in honest if int(name) in judged]
    twos = [{a: honest[a], b: honest[b]} for a in writers for b in writers if a < b]
    _row("classes of 2, flagged", [sum(bool(by_cardbook(t, chapters)) for t in twos)], len(twos))
    mixed = _mixed(honest, 150, rng)
    _row("a mixed 150, flagged", [len(set().union(*by_cardbook(mixed, chapters)))], len(mixed))
    copies = {f"copy of {name}": disguised(mixed[name], renamed, rng) for name in [*mixed][:10]}
    pairs = by_cardbook(mixed | copies, chapters)
    found = sum(frozenset([name, name.removeprefix("copy of ")]) in pairs for name in copies)
    _row("renamed copies among them", [found], len(copies))


def cost(chapters: Sequence[Chapter]) -> None:
    """CPU time for each notebook. Nothing is shared between runs but the chapters."""
    honest = honest_class(chapters)
    for size in (20, 1000):
        students, times = _mixed(honest, size, random.Random(0)), []
        for detect in (by_cardbook, by_copydetect)[: 1 if size > 20 else 2]:
            start = time.process_time()
            detect(students, chapters)
            times.append(f"{1000 * (time.process_time() - start) / size / len(chapters):9.2f}")
        print(f"  {f'ms a notebook, {size} students':28}{'   '.join(times)}")


def _mixed(honest: Class, size: int, rng: random.Random) -> Class:
    """Each answer is some writer's but for names and wording, so many coincide by chance."""
    keys = sorted({key for work in honest.values() for key in work})
    pools = {key: [work[key] for work in honest.values() if key in work] for key in keys}
    return {
        str(number): disguised({k: rng.choice(pool) for k, pool in pools.items()}, renamed, rng)
        for number in range(size)
    }


def _row(title: str, counts: Sequence[int], of: int) -> None:
    print(f"  {title:28}" + "   ".join(f"{f'{count} of {of}':>9}" for count in counts))


def main() -> None:
    """Run what the arguments ask for."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--writers", default="11-20", help="whom to judge; 1-10 set the weights")
    parser.add_argument("--chapters", default="2-4")
    options = parser.parse_args()
    first, last = map(int, options.writers.split("-"))
    chapters = BOOK.select(options.chapters)
    accuracy(chapters, range(first, last + 1))
    by_chance(chapters, range(first, last + 1))
    cost(chapters)


if __name__ == "__main__":
    main()
