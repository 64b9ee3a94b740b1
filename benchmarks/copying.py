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


def by_copydetect(students: Class, chapters: Sequence[Chapter]) -> Pairs:
    """The same, with its default settings, and with the lessons' code as its boilerplate."""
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
        return {
            frozenset(Path(f).stem for f in row[2:4]) for row in detector.get_copied_code_list()
        }


def accuracy(chapters: Sequence[Chapter], judged: range) -> None:
    """For each disguise, the twenty writers and a copy of each judged one, two copies at a time."""
    honest, rng = honest_class(chapters), random.Random(0)
    writers = [name for name in honest if int(name) in judged]
    print(f"Chapters {[c.number for c in chapters]}{'':12}cardbook  copydetect")
    detectors = (by_cardbook, by_copydetect)
    flagged = [len({*writers} & set().union(*d(honest, chapters))) for d in detectors]
    _row("honest, and flagged", flagged, len(writers))
    for disguise in DISGUISES:
        found = [0, 0]
        for some in zip(writers[::2], writers[1::2], strict=False):
            copies = {f"copy of {name}": disguised(honest[name], disguise, rng) for name in some}
            for at, detect in enumerate(detectors):
                pairs = detect(honest | copies, chapters)
                found[at] += sum(frozenset([name, f"copy of {name}"]) in pairs for name in some)
        _row(disguise.__name__, found, len(writers) // 2 * 2)
    solved = {d.__name__: disguised(reference(chapters), d, rng) for d in DISGUISES}
    results = [detect(honest | solved, chapters) for detect in detectors]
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
    for size in (20, 100, 1000):
        students, times = _mixed(honest, size, random.Random(0)), []
        for detect in (by_cardbook, by_copydetect)[: 1 if size > 100 else 2]:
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
