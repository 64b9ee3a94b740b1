"""A student's copy of an instructor's chapter: the lesson and its checks, without the answers."""

import ast
import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import tomli_w

from cardbook.advising import waived_in
from cardbook.base.errors import CardbookError
from cardbook.checking.engine import Examination
from cardbook.checking.oracle import results_of
from cardbook.course import editions
from cardbook.course.book import Book
from cardbook.course.chapters import FORMAT, LESSON_COPY, RECORDED, Chapter
from cardbook.handouts.given import given_for
from cardbook.handouts.leaks import Secret, secrets_of
from cardbook.handouts.own_answers import OwnAnswers, file_of, is_public
from cardbook.handouts.sources import GIVEN, Sources, data_files, imported_modules
from cardbook.handouts.trimming import basic_only
from cardbook.isolation.jobs import reference_job
from cardbook.running.guard import Guard
from cardbook.running.loading import load
from cardbook.running.restarts import restart_for
from cardbook.running.script import Script
from cardbook.source.cells import Cell
from cardbook.source.statements import Statement


@dataclass
class Copy:
    """The files of a chapter's folder, by their path in it, and what its author should know."""

    chapter: Chapter
    exam: bool
    files: dict[str, bytes] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def add(self, name: str, text: str) -> None:
        """Add a text file."""
        self.files[name] = text.encode("utf-8")

    def note(self, text: str) -> None:
        """Add a remark."""
        self.notes.append(f"{self.chapter.name}: {text}")


def students_copy(chapter: Chapter, book: Book, when: str, *, exam: bool = False) -> Copy:
    """Make the copy. It has not yet been proved, or searched for leaks."""
    if chapter.handed_out:
        raise CardbookError(f"{chapter.folder}: this is a student's copy; name the original")
    copy = Copy(chapter, exam)
    own = OwnAnswers(chapter, [c for c in book.chapters if not editions.is_ours(c)])
    _refuse_lesson_imports(own)
    sources = Sources(own)
    if exam:
        sources.texts = basic_only(chapter, sources.texts)
    settings = {k: v for k, v in chapter.settings.items() if k in ("open", "hours", "requires")}
    settings |= {"format": FORMAT, "handed_out": when, "library": chapter.library}
    settings["reference"] = [m.__name__ for m in chapter.reference.modules if m not in own.modules]
    if exam or own.modules:
        settings |= {"withheld": True, "exam": exam, "stateful": chapter.stateful}
        settings["waived"] = {} if exam else waived_in(chapter)
        used, recorded = _rehearse(chapter, book, exam)
        copy.add(RECORDED, json.dumps(recorded, separators=(",", ":")))
        if own.modules:
            given = given_for(own, sources.texts.values(), used)
            _review_helpers(copy, book, given.helpers)
            sources.add(chapter.folder / f"{GIVEN}.py", given.text)
            settings["reference"].insert(0, f"{GIVEN}.py")
    if public := [n for n in chapter.exercises if is_public(chapter.reference.home(n))]:
        copy.note(f"every cardbook has the book's answers to {', '.join(public)}.")
    if exam and any("<details" in cell.source for cell in chapter.lesson.cells):
        copy.note("its lesson has folded text, which students can open in the exam.")
    for name, text in sources.texts.items():
        copy.add(name, text)
    lesson = editions.text_of(editions.blank(chapter))
    copy.add(LESSON_COPY, lesson)
    copy.add("chapter.toml", tomli_w.dumps(settings))
    if not exam:
        copy.add("hints.toml", tomli_w.dumps(_advice(copy, secrets_of(chapter))))
    texts = [*sources.texts.values(), *(cell.source for cell in chapter.lesson.cells)]
    copy.files = data_files(chapter, "\n".join(texts)) | copy.files
    return copy


def _refuse_lesson_imports(own: OwnAnswers) -> None:
    names = {name for m in own.modules for name in (m.__name__, file_of(m).stem)}
    for statement in own.chapter.lesson.imports:
        if found := imported_modules(statement.node) & names:
            raise CardbookError(
                f"{own.chapter.name}: its lesson imports {min(found)}, which students do not get"
            )


def _examination(chapter: Chapter, book: Book, name: str, code: str = "") -> Examination:
    """The steps of an exercise, on the solved lesson and then `code`."""
    owners = {n: chapter if c.name == chapter.name else c for n, c in book.owners(chapter).items()}
    cells = [*reference_job(chapter).cells, Cell("handout", code)]
    script, guard = Script(cells, owners, [chapter]), Guard()
    return Examination(
        script, name, load(script, guard).namespace, guard, restart_for(script, name)
    )


def _rehearse(chapter: Chapter, book: Book, exam: bool) -> tuple[set[str], dict[str, Any]]:
    """Run the steps that students get. Returns the names that they use, and what to record."""
    fresh, used = Chapter(chapter.folder), set[str]()  # no hidden step has recorded results for it
    for name, exercise in fresh.exercises.items():
        examination = _examination(fresh, book, name)
        for step in exercise.steps:
            if (step.basic or not exam) and examination.run(step).error:
                raise CardbookError(
                    f"{chapter.name}: the reference {name} fails the step “{step.title}”; "
                    "`cardbook verify` says why"
                )
        used |= examination.used
    return used, results_of(fresh)


def _review_helpers(copy: Copy, book: Book, helpers: Sequence[Statement]) -> None:
    """Say which helpers students get. One that is an answer in all but name is refused."""
    for helper in helpers:
        for name, stub in copy.chapter.lesson.stubs.items():
            if helper.defines and type(helper.node) is type(stub.node):
                renamed = re.sub(rf"\b{helper.defines}\b", name, ast.unparse(helper.node))
                code = "\n".join([*(each.source for each in helpers), renamed])
                if _examination(copy.chapter, book, name, code).passes():
                    raise CardbookError(
                        f"{copy.chapter.name}: a step uses {helper.defines}, which would give "
                        f"away an answer to {name}; compare through probe.agrees instead"
                    )
    if names := [name for helper in helpers for name in sorted(helper.binds)]:
        copy.note(f"students get {', '.join(names)} from the reference, since steps use them.")


def _advice(copy: Copy, secrets: Sequence[Secret]) -> dict[str, Any]:
    """The hints and causes, without those that quote an answer."""

    def may_show(text: str, what: str) -> bool:
        if quotes := any(secret.is_quoted_by(text) for secret in secrets):
            copy.note(f"{what} quotes the answer, and is left out.")
        return not quotes

    advice = copy.chapter.advice
    hints = {
        name: {
            id: [t for n, t in enumerate(texts, 1) if may_show(t, f"hint {n} of {name}, {id},")]
            for id, texts in steps.items()
        }
        for name, steps in advice["hints"].items()
    }
    causes = {id: t for id, t in advice["causes"].items() if may_show(t, f"the cause {id}")}
    return {"format": FORMAT, "causes": causes, "hints": hints}
