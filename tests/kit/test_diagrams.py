"""Diagrams drawn from source text, and the measure of a change."""

from xml.etree import ElementTree

import pytest

from cardbook.base.errors import CardbookError
from cardbook.diagrams import Versions, change_between, source_diagram

GAME = '''
class Die:
    def roll(self):
        """Some number."""
        return 4

class Cup:
    SIZE = 5

    def __init__(self):
        self.dice = [Die() for _ in range(self.SIZE)]

    def total(self):
        return sum(die.roll() for die in self.dice)
'''


def texts(diagram):
    return [node.text for node in ElementTree.fromstring(diagram.svg)]


@pytest.mark.parametrize(
    ("body", "fact"),
    [
        ("def __init__(self): self.one = Die()", "Cup has Die."),
        ("def __init__(self, first: Die): self.one = first", "Cup has Die."),
        ("def __init__(self, dies): self._dies = dies", "Cup has Die."),
        ("def fill(self): self.all.append(Die())", "Cup has Die."),
        ("contents: list[Die]", "Cup has Die."),
        ("def throw(self): return Die().roll()", "Cup uses Die."),
        ("def throw(self, die): return die.roll()", "Cup uses Die."),
        ("def throw(self): return 4", "Die. Cup."),
    ],
)
def test_has_is_told_from_uses(body, fact):
    assert source_diagram(f"class Die: ...\nclass Cup:\n    {body}").alt == f"Class diagram. {fact}"


def test_classes_that_hold_each_other_are_drawn():
    diagram = source_diagram("class A(B):\n    b: C\nclass B(A): ...\nclass C:\n    a: A")
    assert diagram.alt == "Class diagram. A extends B. A has C. B extends A. C has A."


def test_nothing_is_run_and_broken_code_costs_only_itself():
    diagram = source_diagram(f"raise SystemExit\n{GAME}\nclass <script>:\n    pass")
    assert {"Cup", "total()", "Code with a syntax error is left out."} <= set(texts(diagram))
    assert "script" not in diagram.svg


def test_a_huge_design_gives_a_small_picture():
    everything = ", ".join(f"C{n}" for n in range(100))
    crowded = "\n".join(f"class C{n}:\n    {'x' * 500} = {everything}" for n in range(100))
    assert "Only part of the design is drawn." in texts(source_diagram(crowded))
    assert len(source_diagram(crowded).svg) < 100_000
    assert source_diagram("x = 1\n" * 100_000).alt.endswith("too long to draw.")


def test_only_the_code_counts_as_a_change():
    die, cup = GAME.split("class Cup")
    tidied = f"import random\nclass Cup{cup}  # all of them\n{die.replace('Some', 'A')}"
    change = change_between(GAME, tidied.replace("Die() for", "\n Die()\n for"))
    assert (change.touched, change.added, change.lines_before) == ((), (), 9)


def test_edits_removals_and_additions_are_told_apart():
    after = GAME.replace("5", "6").replace("total", "score") + "class Loaded(Die): ...\n"
    change = change_between(GAME, after)
    assert (change.edited, change.removed) == (("Cup",), ("Cup.total",))
    assert change.added == ("Cup.score", "Loaded")
    assert (change.lines_touched, change.lines_added) == (3, 4)


def test_a_line_put_into_a_method_touches_it_once():
    after = GAME.replace("        return 4", "        if self:\n            return 4")
    assert change_between(GAME, after).lines_touched == 1


@pytest.mark.parametrize("bad", ["def f(:", "x = 1\n" * 3001], ids=["invalid", "long"])
def test_what_cannot_be_compared_is_refused(bad):
    with pytest.raises(CardbookError, match="cannot be compared"):
        change_between(GAME, bad)


def test_a_version_outlasts_the_kernel_and_a_second_run(tmp_path, capsys):
    path = tmp_path / "versions.json"
    Versions(path).keep("plain", "suit = '♣'")
    Versions(path).keep("plain", "what the program has become since")
    assert Versions(path)["plain"] == "suit = '♣'"
    assert "again=True" in capsys.readouterr().out


def test_only_the_latest_version_can_be_replaced(tmp_path):
    versions = Versions(tmp_path / "versions.json")
    for label, source in [("a", "1"), ("a", "2"), ("b", "3"), ("a", "4"), ("b", "")]:
        versions.keep(label, source, again=True)
    assert (versions["a"], versions["b"]) == ("2", "3")
    with pytest.raises(CardbookError, match='no version "c"'):
        versions["c"]


@pytest.mark.parametrize("content", ["{", "[]", '{"format": 2, "versions": {}}'])
def test_a_file_that_is_not_ours_is_left_alone(tmp_path, content):
    path = tmp_path / "versions.json"
    path.write_text(content, encoding="utf-8")
    with pytest.raises(CardbookError, match="not a file of versions"):
        Versions(path).keep("plain", "x = 1")
    assert path.read_text(encoding="utf-8") == content


def test_arrows_that_add_nothing_are_left_out():
    source = f"""{GAME}
class Cheat:
    def peek(self, cup): ...
class BoldCheat(Cheat):
    def peek(self, cup): ...
def set_up():
    return Cup(Die())
"""
    facts = "(functions) uses Cup. Cup has Die. Cheat uses Cup. BoldCheat extends Cheat."
    assert source_diagram(source).alt == f"Class diagram. {facts}"
