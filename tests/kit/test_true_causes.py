"""A mend takes the fault out, and does not just make up for it. What is said of it is true."""

import re

import pytest

from cardbook.explaining import findings
from cardbook.explaining.drafts import Draft, Edit
from cardbook.explaining.evasions import is_idle
from cardbook.explaining.trials import Workshop
from mistakes import Answers, judged
from support import answer

RIGHT = Answers("tuning_3")
mistaken = RIGHT.mistaken


@pytest.mark.parametrize(
    ("chapter", "name", "old", "new", "cause"),
    [
        (3, "HouseCard", "HouseCard.make(number", "HouseCard(number", "wrong-function"),
        (2, "HoleCard", "super().__str__()", "str(super())", "super-as-object"),
        (3, "card_factory", "range(11, 14)", "(11, 13)", "ends-for-range"),
        (4, "fair_shuffle", "randrange(i, n)", "randrange(i + 1, n)", "never-stays"),
        (5, "Shoe", "self.cards * decks", "[self.cards] * decks", "list-of-one"),
        (5, "burn", "yield card", "return card", "return-for-yield"),
        (8, "Dealer", "total != self.hand.hard()", "self.hand.soft() == 17", "not-soft"),
        (8, "Game", "self.next_card,", "self.next_card(),", "needless-call"),
        (10, "Card", "((self.rank, self.suit))", "(self.rank, self.suit)", "arguments-not-packed"),
        (10, "play", "Hand()", "[]", "wrong-kind"),
        (11, "Deck", "cls([])", "cls()", "missing-argument"),
        (12, "Deck", "super().__init__(cards)", "self.cards = cards", "kept-from-parent"),
        (13, "straight_top", "[0, 1, 2, 3, 12]", "[2, 3, 4, 5, 14]", "no-wheel"),
    ],
)
def test_the_mend_undoes_the_mistake_and_one_cause_is_given(chapter, name, old, new, cause):
    result = mistaken(chapter, name, old, new)
    assert (result.failures[0].cause, old in result.mended) == (cause, True)
    assert any(new in line for line in result.lines)
    assert "likely" not in result.failures[0].explanation


def test_an_attribute_that_only_happens_to_serve_is_not_said_to_be_meant():
    result = mistaken(5, "PiquetDeck", "c.rank == 1 or c.rank >= 7", "c.rank >= 7")
    assert result.failures[0].cause == "aces-dropped"
    assert "attribute" not in result.failures[0].explanation


def test_the_shape_of_a_mend_is_not_added_to_a_chapters_cause():
    result = mistaken(7, "Pile", "spots.append(i)", "spots.append(self.cards.index(c))")
    assert result.failures[0].explanation.endswith("Count the places with `enumerate`.")


@pytest.mark.parametrize(
    ("line", "old", "new", "idle"),
    [
        ("j = i + 1", "+", "*", True),
        ("j = i + 1", "1", "0", True),
        ("j = i + 1", "1", "0.5", False),
        ("j = i * 2", "2", "10", False),
        ("j = i ** 2", "2", "1", False),
        ("items = list(items)", "list(items)", "items", True),
        ("if len(a) > 0: pass", ">", ">=", True),
        ("j = i * 1 + 2", "2", "3", False),
    ],
)
def test_an_edit_that_leaves_code_with_nothing_to_do_is_not_tried(line, old, new, idle):
    start = line.index(old)
    assert is_idle(Draft(f"{line}\n"), Edit(start, start + len(old), new, 0)) is idle


def test_a_field_that_a_dataclass_refuses_is_the_line_shown():
    result = mistaken(4, "DataDeck", "rng: random.Random = field(", "rng = field(")
    assert result.lines[0].startswith("rng = field(")


def test_without_a_mend_an_error_keeps_its_own_line(monkeypatch):
    monkeypatch.setattr(findings, "BUDGET", 0)
    code = "def riffle(cards):\n    for card in [1]:\n        seen.add(card)\n        return card"
    result = judged(4, "riffle", code)
    assert (result.failures[0].cause, result.lines) == ("undefined-name", ("seen.add(card)",))


def test_a_list_that_grows_by_itself_is_never_added_to_itself(monkeypatch):
    tried, build = [], Workshop.build

    def noting(self, draft, edit=None, **options):
        tried.append(edit.text if edit else "")
        return build(self, draft, edit, **options)

    monkeypatch.setattr(Workshop, "build", noting)
    result = mistaken(10, "Deck", "self.append(Card(r, s))", "self = self + [Card(r, s)]")
    assert result.lines == ("self = self + [Card(r, s)]",)
    assert not any("+= self" in text for text in tried)


def test_a_shuffle_above_a_loop_of_games_is_among_the_lines():
    code = """def tally(deals, rng):
    ends, pack = Counter(), Deck()
    rng.shuffle(pack)
    for game in range(deals):
        left = play(pack)
        ends[len(left)] += 1
    return ends"""
    assert "rng.shuffle(pack)" in judged(10, "tally", code).lines


def test_a_flag_that_each_pass_overwrites_is_the_line_shown():
    flag = """live = False
            for player in players:
                for wager in player.wagers:
                    live = wager.live()
            if live:"""
    old = "if any(wager.live() for player in players for wager in player.wagers):"
    result = judged(8, "Game", answer("Game", 8).replace(old, flag))
    assert (result.failures[0].cause, result.lines[0]) == ("sets-for-adds", "live = wager.live()")


def test_no_trial_extends_a_list_with_an_iterator_over_itself():
    copies = "one_deck = self.cards\n        for _ in range(decks):\n            "
    copies += "self.cards.extend(one_deck)"
    result = judged(5, "Shoe", answer("Shoe", 5).replace("self.cards *= decks", copies))
    assert "Shoe.__init__" in result.failures[0].explanation or result.mended  # it ran to its end


def test_a_trap_is_shown_at_its_own_line_whichever_line_is_mended():
    test = "if amount <= 0:\n            raise ValueError\n        if not self.covers:"
    code = re.sub(r"if not 0 < amount.*:", test, answer("Money", 8))
    assert any("self.covers" in line for line in judged(8, "Money", code).lines)


def test_a_constant_result_is_traced_to_what_its_test_reads():
    code = """def card_color(card):
    reds = ["Diamonds", "Hearts"]
    if card.suit in reds:
        return "red"
    return "black"
"""
    assert 'reds = ["Diamonds", "Hearts"]' in judged(7, "card_color", code).lines


def test_the_values_of_a_line_that_raised_are_those_of_that_turn():
    code = """def fair_shuffle(items, rng):
    for i in range(len(items)):
        j = rng.randrange(i + 1, len(items))
        items[i] = items[j]
        items[j] = items[i]"""
    assert "i was 19" in judged(4, "fair_shuffle", code).failures[0].quotes[0].values


def test_a_condition_that_is_written_anew_is_not_said_to_have_a_part_too_many():
    code = answer("is_meld", 12).replace(
        "all(card.safe_discard() for card in cards)", "not wilds and naturals[0].safe_discard()"
    )
    result = judged(12, "is_meld", code)
    assert result.mended and "does not belong" not in result.failures[0].explanation
