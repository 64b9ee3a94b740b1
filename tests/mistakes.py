"""Answers with one mistake in them, and what the explainer says of those."""

import tomllib

from cardbook.explaining import Explainer
from cardbook.proving.verify import judge_of
from support import BOOK, ROOT


def judged(chapter, name, code, book=BOOK):
    return judge_of(book, book.chapter(chapter), code, None, Explainer(strict=True)).verdict(name)


class Answers(dict):
    """The right answers of a set in benchmarks/mistakes: the first for each chapter and name."""

    def __init__(self, stem):
        text = (ROOT / "benchmarks" / "mistakes" / f"{stem}.toml").read_text(encoding="utf-8")
        for each in tomllib.loads(text)["answer"]:
            self.setdefault((each["chapter"], each["exercise"]), each["code"])

    def mistaken(self, chapter, name, old, new):
        assert old in self[chapter, name]
        return judged(chapter, name, self[chapter, name].replace(old, new, 1))
