"""A made-up class, whose answers are the chapters' own samples, restyled by program."""

import json
import random
import zipfile
from collections.abc import Sequence
from pathlib import Path

from cardbook.base.errors import CardbookError
from cardbook.course import editions
from cardbook.course.chapters import Chapter, read_toml
from cardbook.course.samples import samples_of
from cardbook.grading.sample_styles import restyled
from cardbook.grading.tables import csv_text

_SLOW = ("endless", "out-of-memory")  # real classes have few, and each waits out a time limit
_SAME_CODE = {9: 4, 22: 17}  # the likenesses that there are to find


class Maker:
    """Makes notebooks of one chapter. Each of its written answers is used once."""

    def __init__(self, chapter: Chapter) -> None:
        self.chapter = chapter
        self._lesson = json.dumps(editions.blank(chapter))
        self._answers: dict[tuple[str, bool], list[str]] = {}
        for name in chapter.exercises:
            self._answers[name, True] = [chapter.answer(name)]
            for sample in samples_of(chapter, name):
                if sample.cause not in _SLOW:
                    self._answers.setdefault((name, sample.right), []).append(sample.code)
        prose = read_toml(Path(__file__).with_name("sample_prose.toml"))
        self._prose = {
            question.blank: iter(prose.get(f"{chapter.number}.{id}", ()))
            for id, question in chapter.lesson.questions.items()
        }

    def notebook(self, rng: random.Random, skill: float) -> str:
        """A notebook in which each answer is right with the probability `skill`."""
        notebook = json.loads(self._lesson)
        for name, stub in self.chapter.lesson.stubs.items():
            right = rng.random() < skill
            if (name, right) not in self._answers or not right and rng.random() < 0.25:
                continue
            answer = restyled(rng.choice(self._answers[name, right]), rng)
            for cell in notebook["cells"]:
                if cell["source"].rstrip() == stub.cell.source:
                    cell["source"] = self.chapter.with_answer(name, answer)
        for cell in notebook["cells"]:
            prose = self._prose.get(cell["source"].rstrip())
            if prose and rng.random() < 0.8 and (text := next(prose, "")):
                label = cell["source"].partition("\n")[0]
                cell["source"] = f"{label}\n\n{text}"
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
            author = f"{seed} {_SAME_CODE.get(number, number)}"
            skill, late = random.Random(author).uniform(0.3, 1), "_LATE" * (number % 10 == 5)
            for maker in makers if number % 25 != 13 else ():
                text = maker.notebook(random.Random(f"{author} {maker.chapter.name}"), skill)
                name = f"sample{number:03}{late}_{1000 + number}_{rng.randrange(10**6)}"
                cut_short = number % 25 == 7
                archive.writestr(
                    f"{name}_{maker.chapter.name}.ipynb", text[:900] if cut_short else text
                )
    sheet.write_text(csv_text(rows), encoding="utf-8", newline="")
    return download, sheet
