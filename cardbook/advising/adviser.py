"""Running the rules on an answer that passes, and choosing what is worth saying."""

import tomllib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from cardbook.advising import inheritance, jobs, kinds, repetition, state
from cardbook.advising.design import Design, Finding
from cardbook.advising.models import model_of
from cardbook.checking.judge import Judge
from cardbook.course.chapters import Chapter
from cardbook.results.exercises import ExerciseResult, Remark

_MOST_REMARKS = 2
_LONGEST_ANSWER = 50_000  # characters
# Each rule, with the earliest remark that it can make. No rule runs before that has been taught.
RULES = {
    inheritance.false_is_a: "false-is-a",
    inheritance.repeats_parent: "repeats-parent",
    inheritance.names_parent: "names-parent",
    inheritance.redoes_parents_part: "redoes-parent",
    kinds.asks_for_class: "asks-class",
    kinds.switches_on_kind: "switches-on-kind",
    state.shared_state: "global-state",
    state.scratch_attributes: "scratch-attributes",
    state.reaches_in: "reaches-in",
    state.does_its_work: "does-its-work",
    repetition.works_out_again: "works-out-again",
    repetition.copies_a_sibling: "works-out-again",
    repetition.passes_over_an_exercise: "works-out-again",
    repetition.written_out: "written-out",
    repetition.repeats_itself: "repeats-itself",
    jobs.talks_as_it_works: "talks-as-it-works",
    jobs.long_function: "long-function",
    jobs.class_of_many_jobs: "many-jobs",
}


def read_models(chapter: Chapter) -> None:
    """Read the designs of a chapter's reference answers, so that no check has to wait for that."""
    _book()
    with suppress(Exception):  # an answer may have no source to read, and advice is only a bonus
        for name in () if chapter.exam else chapter.lesson.names:
            if model := model_of(chapter, name):
                model.codes  # noqa: B018


def advised(judge: Judge, result: ExerciseResult) -> ExerciseResult:
    """The result, with remarks on the design if the answer passes. They never cost a point."""
    name = result.exercise
    chapter = judge.script.owners[name]
    if result.status != "passed" or chapter.exam or name.lower().startswith("test"):
        return result
    try:
        advice = tuple(remarks_on(judge, name))[:_MOST_REMARKS]
    except Exception:  # a class can answer a look at it in any way, and advice is only a bonus
        return result
    return replace(result, advice=advice) if advice else result


def remarks_on(judge: Judge, name: str) -> Iterator[Remark]:
    """Every remark that an answer earns, the most telling first.

    A rule that the reference answer breaks too is left out: the brief must be asking for that.
    """
    script, chapter = judge.script, judge.script.owners[name]
    parts = script.parts_of(name)
    if sum(len(statement.source) for statement in parts) > _LONGEST_ANSWER:
        return
    model = model_of(chapter, name)
    before = [statement for statement in script.statements if statement not in parts]
    is_open = bool(chapter.settings.get("open"))
    design = Design(
        name,
        parts,
        judge.namespace_of(name),
        lambda _: before,
        model,
        is_open,
        frozenset(script.owners),
    )
    place, waived = _place(chapter), chapter.settings.get("waived", {}).get(name, ())
    noticed = (each for each in reversed(_findings(design, place)) if each.id not in waived)
    findings = {f.id: f for f in noticed if f.key not in _excused(model, place)}
    if not findings:
        return
    lines = (
        set() if is_open else {"", *map(str.strip, chapter.lesson.stubs[name].source.split("\n"))}
    )
    lines = {line for line in lines if not line.startswith(("def ", "class "))}
    for id, remark in _book()["remarks"].items():
        finding = findings.get(id)
        if finding and place >= remark["from"] and finding.line not in lines:
            lines.add(finding.line)
            text = " ".join(remark["text"].split()).format_map(finding.fields)
            number, heading = remark["see"]
            yield Remark(id, finding.line, f"{text} (Chapter {number}: “{heading}”)")


def waived_in(chapter: Chapter) -> dict[str, list[str]]:
    """The remarks that each reference answer would get, for a copy that has to do without them."""
    found = {name: _excused(model_of(chapter, name), _place(chapter)) for name in chapter.exercises}
    return {name: sorted({id for id, _ in keys}) for name, keys in found.items() if keys}


def _place(chapter: Chapter) -> int:
    place: int = _book()["read_after"].get(str(chapter.number), chapter.number)
    return place


def _findings(design: Design, place: int) -> list[Finding]:
    remarks = _book()["remarks"]
    due = (rule for rule, id in RULES.items() if place >= remarks[id]["from"])
    return [finding for rule in due for finding in rule(design)]


@cache
def _excused(model: Design | None, place: int) -> set[tuple[str, object]]:
    """The remarks that the reference would get itself."""
    return {each.key for each in _findings(replace(model, model=model), place)} if model else set()


@cache
def _book() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("remarks.toml").read_text(encoding="utf-8"))
