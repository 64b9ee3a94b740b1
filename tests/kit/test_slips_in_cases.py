"""Code that misses a case: a count, a tie, a least value, an equal item. All is model-written."""

import pytest

from mistakes import in_a_task, judged
from support import edited

SHIELDS = """def f(events):
    shields, hurt = 0, 0
    for event in events:
        if event == "gain":
            shields += 1
        elif shields:
            shields -= 1
        else:
            hurt += 1
    return hurt
"""
FLAG = SHIELDS.replace("shields += 1", "shields = True").replace("shields -= 1", "shields = False")
STAKE = """def f(gains):
    stake = 10
    for gain in gains:
        if gain < 0:
            stake *= 2
        elif gain > 0:
            stake = 10
    return stake
"""
BONUS = """def f(wins):
    count = bonus = 0
    for _ in range(wins):
        count += 1
        if count % 3 == 0:
            bonus += 5
    return bonus
"""
LEAST = "def f(stake):\n    usual = 10\n    return max(10, stake - 5) if stake else usual"
FIRST = "def f(rows):\n    return min(rows, key=lambda row: row[0])"
DRAWN = "def f(draw):\n    card = draw()\n    return [card, draw()]"
SLIPS = {
    "flag-for-count": (SHIELDS, FLAG, "f(['gain', 'gain', 'hit', 'hit']), f(['hit', 'gain'])"),
    "else-takes-equal": (STAKE, STAKE.replace("elif gain > 0", "else"), "f([-1, 0]), f([-1, 1])"),
    "only-once": (BONUS, BONUS.replace("% 3 == 0", "== 3"), "f(7), f(2), f(3), f(9)"),
    "below-least": (LEAST, LEAST.replace("max(10, stake - 5)", "stake - 5"), "f(12), f(30), f(0)"),
    "ties-go-on": (
        FIRST,
        "def f(rows):\n    return min(rows)",
        "f([(2, 'c'), (1, 'b'), (1, 'a')])",
    ),
    "called-once": (DRAWN, DRAWN.replace("card, draw()", "card, card"), "f(['a', 7, None].pop)"),
}


@pytest.mark.parametrize("cause", SLIPS)
def test_the_slip_is_mended_and_named(tmp_path, cause):
    right, wrong, call = SLIPS[cause]
    result = in_a_task(tmp_path, "f", right, [call], wrong)
    assert result.mended and result.failures[0].cause == cause


def test_a_card_that_is_removed_for_its_equal_is_pointed_at():
    code = (
        "def fair_shuffle(items, rng):\n    hat = list(items)\n    for at in range(len(items)):\n"
    )
    code += "        items[at] = card = rng.choice(hat)\n        hat.remove(card)"
    assert "hat.remove(card)" in judged(4, "fair_shuffle", code).lines


def test_a_comprehensions_loops_in_the_wrong_order_are_named():
    code = "def full_pack(factory):\n    return [factory(r, s) for r in range(1, 14) for s in Suit]"
    assert judged(3, "full_pack", code).failures[0].cause == "loops-swapped"


def test_a_default_list_is_shown_as_it_was_written():
    code = "def riffle(cards, more, seen=[1]):\n    return cards"
    assert "seen=[1]" in judged(4, "riffle", code).failures[0].explanation


def test_a_range_that_leaves_out_its_end_is_named():
    old, new = "not self.Minimum <= amount <= self.Maximum", "amount not in range(5, Bet.Maximum)"
    explanation = judged(1, "Bet", edited("Bet", old, new)).failures[0].explanation
    assert "stops just before 500" in explanation


def test_a_crash_in_place_of_a_refusal_shows_the_test_that_let_the_call_by(tmp_path):
    right = "def f(rows, skip):\n    if len(rows[skip:]) < 2:\n        raise ValueError\n"
    right += "    return sum(rows[skip : skip + 2])"
    wrong = "def f(rows, skip):\n    if len(rows) < 2:\n        raise ValueError\n"
    wrong += "    two = rows[skip : skip + 2]\n    return two[0] + two[1]"
    calls = ["f([1, 2], 0)", "f([1, 2, 3], 2)", "f([1, 2, 3, 4], 2)"]
    assert "if len(rows) < 2:" in in_a_task(tmp_path, "f", right, calls, wrong, handout=True).lines
