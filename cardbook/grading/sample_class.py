"""A made-up class, whose answers are the chapters' own right and wrong samples."""

import json
import random
import zipfile
from collections.abc import Sequence
from pathlib import Path

from cardbook.base.errors import CardbookError
from cardbook.course import editions
from cardbook.course.chapters import Chapter
from cardbook.course.samples import samples_of
from cardbook.grading.tables import csv_text

_SLOW = ("endless", "out-of-memory")  # real classes have few, and each waits out a time limit


class Maker:
    """Makes notebooks of one chapter."""

    def __init__(self, chapter: Chapter) -> None:
        self.chapter = chapter
        self._lesson = json.dumps(editions.blank(chapter))
        self._samples = {name: samples_of(chapter, name) for name in chapter.exercises}

    def notebook(self, rng: random.Random, skill: float) -> str:
        """A notebook in which each answer is right with the probability `skill`."""
        notebook = json.loads(self._lesson)
        for name, stub in self.chapter.lesson.stubs.items():
            right = rng.random() < skill
            if not right and rng.random() < 0.25:
                continue
            samples = [s for s in self._samples[name] if s.cause not in _SLOW]
            answer = rng.choice([s.code for s in samples if s.right == right])
            for cell in notebook["cells"]:
                if cell["source"].rstrip() == stub.cell.source:
                    cell["source"] = cell["source"].replace(stub.source, answer)
        return json.dumps(notebook, indent=1, ensure_ascii=False)


def write_sample_class(
    folder: Path, chapters: Sequence[Chapter], students: int, seed: int
) -> tuple[Path, Path]:
    """Write a Canvas download and its gradebook. A few students are late, absent or unlucky."""
    download, sheet = folder / "submissions.zip", folder / "gradebook.csv"
    for path in (download, sheet):
        if path.exists():
            raise CardbookError(f"{path} is already there; choose another folder")
    folder.mkdir(parents=True, exist_ok=True)
    rng, makers = random.Random(seed), [Maker(chapter) for chapter in chapters]
    rows = [["Student", "ID", "Section", "Cardbook (101)"], ["    Points Possible", "", "", "100"]]
    with zipfile.ZipFile(download, "w", zipfile.ZIP_DEFLATED) as archive:
        for number in range(1, students + 1):
            rows.append([f"Sample, {number:03}", str(1000 + number), "A", ""])
            skill, late = rng.uniform(0.3, 1), "_LATE" * (number % 10 == 5)
            for maker in makers if number % 25 != 13 else ():
                text = maker.notebook(rng, skill)
                name = f"sample{number:03}{late}_{1000 + number}_{rng.randrange(10**6)}"
                cut_short = number % 25 == 7
                archive.writestr(
                    f"{name}_{maker.chapter.name}.ipynb", text[:900] if cut_short else text
                )
    sheet.write_text(csv_text(rows), encoding="utf-8", newline="")
    return download, sheet
