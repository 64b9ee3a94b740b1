"""Changes that pass some steps by luck, and causes that were once untrue. All are model-written."""

import pytest

from mistakes import judged
from support import answer, edited

FIFTEENS = """class Fifteens(Rule):
    def find(self, hand, starter):
        five = list(hand) + [starter]
        for size in range(2, len(five)):
            for group in combinations(five, size):
                if sum(card.pips for card in group) == 15:
                    yield Combination("fifteen", group, 2)
"""
DISCARD = """def discard(hand):
    if len(hand) <= 4:
        return []
    if hand[-4].rank == hand[-1].rank:
        gone = hand[-4:]
        del hand[-4:]
        return gone
    if hand[-4].suit == hand[-1].suit:
        gone = hand[-3:-1]
        del hand[-3:-1]
        return gone
"""
LETTERS = """
    def __str__(self):
        letters = ["J", "K", "Q"]
        return f" {letters[self.rank - 11]}{self.suit}"
"""
WORTH = "        return self.value * count"


def test_a_range_that_is_one_short_is_not_mended_by_the_length_of_a_text():
    assert "range(2, len(five) + 1)" in judged(11, "Fifteens", FIFTEENS).mended


def test_a_table_in_the_wrong_order_is_not_read_from_its_end():
    result = judged(2, "FaceCard", answer("FaceCard", 2) + LETTERS)
    assert result.lines == ('letters = ["J", "K", "Q"]',)


def test_no_change_is_offered_that_passes_one_step_and_spoils_cases_of_another():
    result = judged(10, "discard", DISCARD)
    assert result.failures[0].cause == "missing-return"
    assert "<= 5" not in result.improved


def test_a_number_that_only_counts_as_true_is_made_a_bool():
    code = "def is_flush(cards):\n    a, b, c, d, e = cards\n    return a & b & c & d & e & 0xF000"
    assert "return bool(a & b" in judged(13, "is_flush", code).mended


def test_a_change_to_the_callers_list_is_not_mended_by_a_line_that_does_nothing():
    code = FIFTEENS.replace("five = list(hand) + [starter]", "hand.append(starter)")
    result = judged(11, "Fifteens", code.replace("five", "hand").replace(".pips", ".rank"))
    assert "hand.append(starter)" in result.lines
    assert "    [*hand, starter]\n" not in result.improved


IMAGE = """def card_image(rank, suit):
    row = "♠♡♢♣".index(suit) * 10
    skip = 1 if rank > 11 else 0
    return chr(0x1F0A0 + row + rank + skip)
"""
CUT = "import random\ndef cut_point(target, rng):\n    return target + random.randrange(-6, 6)"


@pytest.mark.parametrize("chapter, name, code", [(1, "card_image", IMAGE), (5, "cut_point", CUT)])
def test_no_one_value_is_called_needed_where_others_would_do(chapter, name, code):
    result = judged(chapter, name, code)
    assert result.mended and " here, where " not in result.failures[0].explanation


def test_a_second_method_that_is_quoted_is_accounted_for():
    code = edited("Chip", WORTH, "        self.value *= count\n        return self.value")
    result = judged(1, "Chip", code.replace("self.color!r", "self.color"))
    assert len(result.lines) == 3
    assert result.failures[0].explanation.count("more to put right in Chip.__repr__") == 1


@pytest.mark.parametrize(
    "chapter, name, old, new, senseless",
    [
        (9, "HiLo", "2 * int(self.true_count())", "int(2 * self.true_count())", "int(2 * int("),
        (1, "Bet", "not self.Minimum <= amount <= self.Maximum", "5 > amount > 500", "< amount >"),
    ],
)
def test_a_mend_leaves_no_needless_half_behind(chapter, name, old, new, senseless):
    result = judged(chapter, name, edited(name, old, new, chapter))
    assert result.mended and senseless not in result.mended


def test_a_meld_that_is_matched_against_its_second_card_fails():
    code = answer("is_meld", 12).replace("def is_meld", "def right")
    code += "\ndef is_meld(cards, *, going_out=False):\n"
    code += "    if len(cards) == 3 and isinstance(cards[1], Wild) and right(cards[:1] * 3):\n"
    code += "        return isinstance(cards[0], Natural) and isinstance(cards[2], Natural)\n"
    code += "    return right(cards, going_out=going_out)"
    assert "K♠ Joker 5♢" in judged(12, "is_meld", code).failures[0].setup
