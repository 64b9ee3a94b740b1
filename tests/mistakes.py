"""Answers with one mistake in them, and what the explainer says of those."""

import tomllib

from benchmarks.explaining import checker_for
from cardbook.explaining import Explainer
from cardbook.proving.verify import judge_of
from support import BOOK, ROOT


def judged(chapter, name, code, book=BOOK):
    return judge_of(book, book.chapter(chapter), code, None, Explainer(strict=True)).verdict(name)


def in_a_task(folder, name, reference, calls, code, **options):
    task = {"name": name, "given": "", "reference": reference, "cases": [[c, ""] for c in calls]}
    checker = checker_for(task, folder, **options)
    return checker.check(checker.book.chapter(20), name, code)[0]


class Answers(dict):
    """The right answers of a set in benchmarks/mistakes: the first for each chapter and name."""

    def __init__(self, stem):
        text = (ROOT / "benchmarks" / "mistakes" / f"{stem}.toml").read_text(encoding="utf-8")
        for each in tomllib.loads(text)["answer"]:
            self.setdefault((each["chapter"], each["exercise"]), each["code"])

    def mistaken(self, chapter, name, old, new):
        assert old in self[chapter, name]
        return judged(chapter, name, self[chapter, name].replace(old, new, 1))
