"""watch: the failing example, line by line, and its objects."""

import pytest

from cardbook.base.errors import CardbookError
from cardbook.live.watching import replay_of
from cardbook.proving.verify import judge_of
from cardbook.rendering.replays import replay_html, replay_text
from support import BOOK, answer, edited

TWO_HANDS = "a, b = Hand(), Hand()\na.add(Card(7, '♣'))\nlen(b)"
IN_THE_CLASS = edited("Hand", "self.cards = list(cards)", "self.cards.extend(cards)", 7)
IN_THE_CLASS += "\n    cards = []"


def watched(chapter, name, source, code=None):
    return replay_of(judge_of(BOOK, BOOK.chapter(chapter), source), name, code)


def test_it_shows_each_line_with_what_it_saw_and_did():
    text = replay_text(watched(1, "Chip", edited("Chip", "* count", "+ count")))
    assert "in Chip.worth:" in text
    line = next(line for line in text.splitlines() if "return self.value + count" in line)
    assert "self.value is " in line and "count is " in line and "→ returns " in line
    assert "→ self.color = 'red'" in text and "(expected " in text


@pytest.mark.parametrize(
    "source",
    [IN_THE_CLASS, "ALL = []\n" + edited("Hand", "list(cards)", "ALL", 7)],
    ids=["in the class", "in a global"],
)
def test_two_hands_that_share_a_list_point_at_one_box(source):
    replay = watched(7, "Hand", source, TWO_HANDS)
    hands = [box for box in replay.boxes if box.title == "Hand"]
    (target,) = {box.slots[0].target for box in hands}
    assert len(hands) == 2 and replay.boxes[target].title == "list"
    assert "`a.cards` and `b.cards` are one and the same list" in replay_text(replay)
    assert "<img" in replay_html(replay)


def test_hands_with_lists_of_their_own_share_nothing():
    replay = watched(7, "Hand", answer("Hand", 7), TWO_HANDS)
    assert [box.title for box in replay.boxes].count("list") == 2
    assert not any(box.sharing for box in replay.boxes)
    assert replay.scenes[-1].outcome == "gave 0"


@pytest.mark.parametrize("last", ["a", "a.cards"])
def test_a_variable_is_not_shown_to_share_with_itself(last):
    replay = watched(7, "Hand", answer("Hand", 7), f"a = Hand()\n{last}")
    assert replay.boxes and not any(box.sharing for box in replay.boxes)


def test_an_error_ends_the_replay_at_its_line():
    replay = watched(1, "Chip", edited("Chip", "self.value * count", "value * count"))
    assert replay.scenes[-1].moments[-1].did == "raises NameError"
    assert replay.scenes[-1].outcome.startswith("raised NameError")


def test_an_endless_loop_is_cut_short():
    loop = edited("Chip", "return self.value * count", "while True:\n            count += 1")
    scene = watched(1, "Chip", loop).scenes[-1]
    assert len(scene.moments) < 40 and "so it was stopped" in scene.outcome


def test_a_students_text_stays_text():
    replay = watched(1, "Chip", answer("Chip"), "chips = [Chip('<script>', 1)]")
    assert "<script>" not in replay_html(replay) and "&lt;script&gt;" in replay_html(replay)


def test_there_is_nothing_to_replay_for_a_pass_or_a_stub():
    assert watched(1, "Chip", answer("Chip")) is watched(1, "Chip", "") is None
    with pytest.raises(CardbookError, match="not Python"):
        watched(1, "Chip", answer("Chip"), "Chip(")


def test_the_failing_example_shows_whose_list_it_is():
    assert "belongs to the class Hand" in replay_text(watched(7, "Hand", IN_THE_CLASS))


def test_a_cached_function_is_replayed_and_keeps_its_cache():
    source = "from functools import cache\n@cache\n" + edited("bit_field", "- 1", "+ 1", 13)
    judge = judge_of(BOOK, BOOK.chapter(13), source)
    judge.mark("bit_field")
    before = judge.loaded.namespace["bit_field"].cache_info()
    assert "+ 1" in replay_of(judge, "bit_field", None).scenes[-1].moments[0].line
    assert judge.loaded.namespace["bit_field"].cache_info() == before


def test_a_value_that_is_stored_on_the_class_is_drawn():
    source = edited("Chip", "self.value = value", "Chip.value = value")
    replay = watched(1, "Chip", source, "a, b = Chip('red', 5), Chip('blue', 10)")
    assert "value (of the class) = 10" in replay_text(replay)


def test_a_failure_that_needs_what_other_calls_have_left_says_so():
    replay = watched(7, "Hand", IN_THE_CLASS)
    assert "other calls have left" in replay.title
    assert not replay.scenes[-1].outcome.startswith("gave ''")


def test_one_that_does_not_is_replayed_on_a_copy():
    source = edited("Chip", "* count", "+ count").replace(
        "self.value = value", "self.value = value\n        Chip.made += 1"
    )
    judge = judge_of(BOOK, BOOK.chapter(1), f"{source}\n    made = 0")
    judge.mark("Chip")
    before = judge.loaded.namespace["Chip"].made
    assert "other calls" not in replay_of(judge, "Chip", None).title
    assert judge.loaded.namespace["Chip"].made == before > 0


def test_a_long_run_keeps_the_quoted_line_and_counts_the_others():
    lines = [
        *(f"n{at} = {at}" for at in range(40)),
        "count += 1",
        *(f"m{at} = 1" for at in range(40)),
    ]
    body = "\n        ".join([*lines, "return self.value * count"])
    judge = judge_of(BOOK, BOOK.chapter(1), edited("Chip", "return self.value * count", body))
    moments = replay_of(judge, "Chip", None, ["count += 1"]).scenes[-1].moments
    shown = [each.line for each in moments if each.line]
    assert len(moments) < 36 and {"count += 1", "return self.value * count"} <= set(shown)
    hidden = sum(int(each.did.split()[1]) for each in moments if not each.line)
    assert len(shown) + hidden == len(lines) + 1 + 2  # with those of __init__


def test_an_error_that_no_handler_catches_is_not_shown_as_a_result():
    body = "try:\n            return {}[count]\n        except IndexError:\n            return 0"
    replay = watched(1, "Chip", edited("Chip", "return self.value * count", body))
    assert replay.scenes[-1].moments[-1].did == "the error goes on"


def test_a_recursion_stays_on_the_page():
    replay = watched(1, "Chip", edited("Chip", "self.value * count", "self.worth(count)"))
    assert max(each.depth for each in replay.scenes[-1].moments) == 8


def test_a_list_of_hands_does_not_read_as_a_list_of_cards():
    replay = watched(7, "Hand", answer("Hand", 7), "[Hand(Card(7, '♣')), Hand(Card(8, '♣'))]")
    assert replay.scenes[-1].outcome.count("Hand") == 2


def test_what_a_line_prints_is_shown_beside_it():
    source = edited("Chip", "return self.value * count", "print('n', count)\n        return 0")
    rows = replay_text(watched(1, "Chip", source, "Chip('red', 5).worth(3)")).splitlines()
    assert [row.endswith("→ prints 'n 3'") for row in rows if "print" in row] == [True]
