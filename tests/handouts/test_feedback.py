"""What a student is told of an instructor's own exercises. The answers are model-written."""

import nbformat
import pytest

from cardbook.advising import advised
from cardbook.course.book import Book
from cardbook.explaining import Explainer
from cardbook.live.watching import replay_of
from cardbook.proving.verify import judge_of
from cardbook.rendering.replays import replay_text

pytestmark = pytest.mark.usefixtures("small_wheel")
NODE = "class Node:\n    def __init__(self, value):\n        self.value, self.next = value, None"
CHAIN = """class Chain:
    def __init__(self):
        self.head = self.tail = None
        self.log = []

    def append(self, value):
        self.log.append(value)
        node = Node(value)
        if self.tail:
            self.tail.next = node
        self.head, self.tail = self.head or node, node

    def __eq__(self, other):
        return self.log == other.log

    def __hash__(self):
        return hash(tuple(self.log))
"""
PAIR = """class Pair:
    def __init__(self, a, b):
        self.a, self.b = a, b

    def __add__(self, other):
        if isinstance(other, Pair):
            return Pair(self.a + other.a, self.b + other.b)
        return NotImplemented

    def __eq__(self, other):
        return self.a == other.a and self.b == other.b

    def __hash__(self):
        return hash((self.a, self.b))
"""
STEPS = """chain, pair = Exercise("Chain"), Exercise("Pair")
@chain.step("keeps a log")
def test_log(probe):
    probe.agrees("c = Chain()\\nc.append({})\\nc.log", [1, 2])
@pair.step("adds and hashes")
def test_pair(probe):
    probe.agrees("Pair(1, 2) + 'x'")
    probe.agrees("len({Pair(1, 2), Pair(1, 2), Pair(2, 1)})")
"""
ONE_LOG = CHAIN.replace("        self.log = []\n", "").replace(":\n", ":\n    log = []\n", 1)


@pytest.fixture
def folder(course, unzip, tmp_path):
    course.cells.append(NODE)
    for name in ("Chain", "Pair"):
        stub = f"class {name}:\n    def __init__(self):\n        raise NotImplementedError"
        course.cells += [stub, f'check("{name}")']
    course.save()
    course.append("answers.py", "\n".join([NODE, CHAIN, PAIR]))
    course.append("checks.py", STEPS)
    return unzip(course.hand_out()[0], tmp_path / "mine") / "21_pairs"


def judge(folder, code):
    book = Book([folder])
    return judge_of(book, book.chapter(21), code, None, Explainer(strict=True))


def test_no_advice_is_given_on_what_the_withheld_reference_does_too(folder):
    mine = judge(folder, CHAIN)
    result = advised(mine, mine.verdict("Chain"))
    assert (result.status, result.advice) == ("passed", ())
    talking = judge(folder, CHAIN.replace("node = Node", "print(value)\n        node = Node"))
    remarks = advised(talking, talking.verdict("Chain")).advice
    assert [each.id for each in remarks] == ["talks-as-it-works"]


def test_the_notebook_names_a_kernel(folder):
    notebook = nbformat.read(folder.with_suffix(".ipynb"), 4)
    assert notebook.metadata.kernelspec.name == "python3"


@pytest.mark.parametrize("tried", ["", "\nChain().append(7)"])
def test_a_shared_list_is_found_whether_or_not_the_student_has_tried_it_out(folder, tried):
    result = judge(folder, ONE_LOG + tried).verdict("Chain")
    failure = result.failures[0]
    assert (failure.cause, failure.gave, result.lines) == (
        "shared-attribute",
        "[1, 2]",
        ("log = []",),
    )
    assert failure.setup.startswith("# after the check's earlier calls") and result.mended


def test_lines_that_fail_by_themselves_are_not_said_to_need_earlier_calls(folder):
    code = ONE_LOG.replace("log.append(value)", "log.append(-value)")
    assert judge(folder, code).verdict("Chain").failures[0].setup.startswith("c = Chain()")


@pytest.mark.parametrize(
    ("right", "wrong", "cause"),
    [
        ("return NotImplemented", "raise NotImplementedError", "not-implemented-mixup"),
        ("hash((self.a, self.b))", "id(self)", "hash-of-identity"),
    ],
)
def test_the_last_hint_agrees_with_the_cause(folder, right, wrong, cause):
    result = judge(folder, PAIR.replace(right, wrong)).verdict("Pair")
    assert (result.failures[0].cause, result.mended) == (cause, PAIR.strip())


def test_watch_draws_every_node_and_tells_them_apart(folder):
    replay = replay_of(judge(folder, CHAIN), "Chain", "c = Chain()\nfor n in 'abcde': c.append(n)")
    nodes = [box for box in replay.boxes if box.title == "Node"]
    assert [box.slots[0].text for box in nodes] == list(map(repr, "abcde"))
    assert len({box.column for box in nodes}) == 1 and "`c.tail` and" in nodes[-1].sharing
    assert "node = <Node value='a'>" in replay_text(replay)
