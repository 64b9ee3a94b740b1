"""Who is flagged. The hand-ins are the benchmark's, which a model wrote independently."""

import random
import runpy
import tomllib
import zipfile
from dataclasses import replace

import pytest

from cardbook.course.samples import samples_of
from cardbook.grading.likeness.matching import Likeness
from cardbook.grading.likeness.traits import Reader
from cardbook.grading.sample_class import write_sample_class
from cardbook.grading.sample_styles import restyled
from cardbook.grading.store.assignments import Student
from cardbook.grading.store.folder import Term
from cardbook.marking.marker import Marked
from cardbook.proving.verify import judge_of
from cardbook.results.exercises import ExerciseResult, Failure
from gradebooks import results_in, run_grade
from support import BOOK, ROOT, full_marks, notebook, write

CHAPTERS = BOOK.select("2-4")
REFERENCE = {f"{c.number}.{name}": c.answer(name) for c in CHAPTERS for name in c.lesson.names}
DISGUISES = {d.__name__: d for d in runpy.run_path(ROOT / "benchmarks/disguises.py")["DISGUISES"]}
KEPT = {"self", "rank", "suit", "rng", "cards", "shuffle", *(key[2:] for key in REFERENCE)}
HONEST = {}
for each in tomllib.loads((ROOT / "benchmarks/honest.toml").read_text(encoding="utf-8"))["answer"]:
    key = f"{each['chapter']}.{each['exercise']}"
    HONEST.setdefault(f"w{each['writer']}", {})[key] = each["code"]


def disguised(work, how="renamed", seed=0):
    rng = random.Random(seed)
    return {key: DISGUISES[how](code, rng, KEPT) for key, code in work.items()}


def matches(works, **groups):
    likeness = Likeness(CHAPTERS)
    for name, work in works.items():
        marked = work if isinstance(work, Marked) else Marked(answers=work)
        answers = marked.answers | marked.written
        likeness.add(Student(name, name, answers=answers, group=groups.get(name, "")), marked)
    return likeness.flag()


def flagged(works, **groups):
    return {match.students for match in matches(works, **groups)}


@pytest.mark.parametrize("how", DISGUISES)
def test_copies_are_found_and_nobody_else(how):
    copies = {"a": HONEST["w2"], "b": HONEST["w15"], "c": REFERENCE}
    works = HONEST | {name: disguised(work, how, name) for name, work in copies.items()}
    assert flagged(works) == {("w2", "a"), ("w15", "b"), ("c",)}


def test_a_class_of_two_is_judged_without_a_crowd():
    assert flagged({"a": HONEST["w1"], "b": disguised(HONEST["w1"])}) == {("a", "b")}
    assert not flagged({"a": HONEST["w1"], "b": HONEST["w8"]})
    assert not flagged({name: {"3.card_factory": HONEST["w1"]["3.card_factory"]} for name in "ab"})


def test_short_answers_that_coincide_in_a_large_class_are_no_evidence():
    rng, keys = random.Random(0), ["2.HoleCard", "2.AceCard", "3.card_factory"]
    forms = [disguised({key: HONEST[f"w{n}"][key] for key in keys}) for n in range(1, 6)]
    assert not flagged({str(n): {key: rng.choice(forms)[key] for key in keys} for n in range(150)})


@pytest.mark.parametrize(("source", "how"), [(REFERENCE, "padded"), (HONEST["w6"], "renamed")])
def test_a_copy_does_not_hide_by_being_common(source, how):
    ring = {f"r{n}": disguised(source, how, n) for n in range(25)}
    found = flagged({name: HONEST[name] for name in ("w1", "w2", "w3", "w4")} | ring)
    assert {name for match in found for name in match} == set(ring)
    assert all(len(match) == 1 for match in found) is (source is REFERENCE)


def test_one_copied_chapter_is_found_and_named():
    chapter_4 = {key: code for key, code in HONEST["w5"].items() if key.startswith("4.")}
    work = disguised(HONEST["w4"]) | chapter_4
    (match,) = matches({name: HONEST[name] for name in HONEST if name != "w4"} | {"c": work})
    assert match.students == ("w5", "c") and next(iter(match.answers)) == "4.Deck"


def test_comments_mistakes_and_prose_each_add_weight():
    work = Marked(answers=HONEST["w1"])
    failure = Failure(call="AceCard(1, '♠').order", gave="41")
    fuller = [
        replace(work, answers=work.answers | {"3.Suit": work.answers["3.Suit"] + "# ask Sam why"}),
        replace(work, results=[ExerciseResult(2, "AceCard", "failed", (), failure)]),
        replace(work, written={"2.spoken": "I would put it in a table, as one edit is enough."}),
    ]
    plain, *others = (matches({"a": each, "b": each})[0].weight for each in [work, *fuller])
    assert all(weight > plain for weight in others)


def test_a_group_is_not_compared_with_itself():
    works = dict.fromkeys("abc", HONEST["w1"])
    assert flagged(works, a="Team 1", b="Team 1", c="Team 2") == {("a", "c")}


def test_the_lessons_own_code_is_no_evidence():
    given = "\n".join(cell.source for chapter in CHAPTERS for cell in chapter.lesson.code)
    assert not flagged({name: {"4.Deck": given} for name in "ab"})


def test_layout_and_names_leave_a_shape_alone_and_broken_code_is_read():
    reader = Reader(["rank"])

    def shapes(code):
        return [trait for trait in reader.code(code) if trait[0] == "s"]

    one = "def f(c: Card) -> int:\n    if c.rank in (1, 2): n: int = 3; return [n, 'x']"
    other = 'def g(d):\n  if (d.rank in (1,\n 2,)):  # hm\n    m = 3\n    return [m, "x"]'
    assert shapes(one) == shapes(other) and len(shapes(one)) == 3
    assert reader.lines_with(other, set(shapes(one)[:1])) == {2, 3}
    for broken in ('x = f("""' * 20_000, "(" * 10**6, "y = ')\n]\n\ud800 = z + 1", "'\\" * 30_000):
        assert len(shapes(broken)) <= 2


def test_flags_reach_the_instructor_change_no_mark_and_survive_an_addition(tmp_path):
    own = samples_of(BOOK.chapter(1), "Card")[0].code
    for name, card in {"ann": own, "bob": own.replace("other", "that")}.items():
        write(tmp_path / "in" / f"{name}.ipynb", notebook(Card=card, DataCard="", Bet="", Chip=""))
    run_grade(tmp_path / "in", "--out", tmp_path / "out", "--jobs", 1)
    run_grade(write(tmp_path / "cy.ipynb", notebook()), "--out", tmp_path / "out", "--add")
    found = results_in(tmp_path / "out")
    assert any(flag.startswith("resembles bob in Card") for flag in found["ann"]["flags"])
    assert found["cy"]["flags"][0].startswith("resembles the reference in Card")
    assert found["cy"]["points"] == full_marks(1)
    assert "Work that is alike" in (tmp_path / "out/report.html").read_text(encoding="utf-8")
    assert "resembles" not in (tmp_path / "out/feedback/ann.html").read_text(encoding="utf-8")


def test_what_the_first_release_solved_is_flagged(tmp_path):
    with zipfile.ZipFile(ROOT / "tests/released/format_1.zip") as archive:
        for number in (1, 3, 7, 11):
            name = BOOK.chapter(number).lesson.path.name
            write(tmp_path / "in" / str(number) / name, archive.read(f"solved/{name}"))
    run_grade(tmp_path / "in", "--out", tmp_path / "out", "--jobs", 1)
    flags = [student["flags"] for student in results_in(tmp_path / "out").values()]
    assert len(flags) == 4 and all("resembles the reference" in flag for (flag,) in flags)


@pytest.mark.slow
def test_the_sample_class_has_prose_to_mark_and_only_its_planted_pairs(tmp_path):
    download, _ = write_sample_class(tmp_path, BOOK.select("1"), 30, seed=0)
    run_grade(download, "--out", tmp_path / "out", "--jobs", 1)
    (assignment,) = Term(tmp_path / "out").assignments.values()
    assert {match.students for match in assignment.matches} == {("1004", "1009"), ("1017", "1022")}
    assert len({student.answers.get("1.face_up") for student in assignment.students}) > 15


def test_restyling_keeps_a_right_answer_right():
    chapter, rng = BOOK.chapter(1), random.Random(0)
    for name in chapter.exercises:
        right = [sample.code for sample in samples_of(chapter, name) if sample.right]
        for code in [chapter.answer(name), *right]:
            assert judge_of(BOOK, chapter, restyled(code, rng)).mark(name).status == "passed"
