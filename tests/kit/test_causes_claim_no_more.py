"""A cause says no more than its evidence shows. The mistakes are those of a model-written set."""

import pytest

from cardbook.rendering.report import message
from mistakes import Answers, judged
from support import answer

RIGHT = Answers("tuning_7")
mistaken = RIGHT.mistaken
SAFE_DISCARD = "\n\n    def safe_discard(self):\n        return not self.is_red()"


@pytest.mark.parametrize(
    ("chapter", "name", "old", "new", "cause"),
    [
        (2, "OneEyedJack", "super().__str__()", "self.__str__()", "recursion"),
        (3, "HouseCard", "return HouseCard.make(", "return self.make(", "no-object-here"),
        (3, "full_pack", "factory(n", "self.factory(n", "no-object-here"),
        (5, "PiquetDeck", "__init__(rng=rng)", "__init__(rng)", "not-by-name"),
        (5, "burn", "in cards:", "in list(cards):", "not-lazy"),
        (5, "cut_point", "    miss =", "    rng = random.Random()\n    miss =", "extra-statement"),
        (7, "DrawPile", "        self.cards = self.cards[count:]\n", "", "effect-missing"),
        (7, "Scorer", "for c in cards:", "for c in cards[:]:", "iterator-for-list"),
        (9, "Tally", "result ** 2", "result ^ 2", "xor-for-power"),
        (11, "score", "Pairs(),", "Pairs,", "class-for-instance"),
        (12, "Trey", SAFE_DISCARD, "", "missing-member"),
        (12, "Wild", "return True", "return isinstance(other, Wild)", "value-differs"),
        (13, "evaluate", "best = 7462", "best = 0", "wrong-constant"),
    ],
)
def test_the_cause_fits_the_mistake(chapter, name, old, new, cause):
    assert mistaken(chapter, name, old, new).failures[0].cause == cause


@pytest.mark.parametrize(
    ("chapter", "name", "old", "new", "untrue"),
    [
        (2, "OneEyedJack", "super().__str__()", "self.__str__()", "a super is needed"),
        (5, "Shoe", "self.stopDeal * 52", "self.decks * 52", "Multiply it by 52"),
        (5, "Shoe", "burn(super().__iter__(),", "burn(self,", "one of its attributes"),
        (2, "DataFaceCard", "names[self.rank]", '"JQK"[self.rank - 9]', "depends on the case"),
        (9, "expected_gain", "[c for c in shoe]", "shoe.cards", "another one is meant"),
        (13, "evaluate", "best = 7462", "best = 0", "comes out worse"),
        (13, "is_flush", "0b1111 << 12", "cards[0]", "where an int is needed"),
    ],
)
def test_what_the_run_does_not_bear_out_is_not_said(chapter, name, old, new, untrue):
    assert untrue not in mistaken(chapter, name, old, new).failures[0].explanation


def test_giving_up_the_generator_is_no_step_towards_a_mend():
    result = mistaken(5, "cut_point", "rng.choice(range(-6, 7))", "rng.uniform(-6, 6)")
    assert not result.improved or "rng." in result.improved
    assert "miss = rng.uniform(-6, 6)" in result.lines


def test_a_class_is_not_quoted_because_a_mend_stops_naming_it():
    result = mistaken(11, "Deck", "cls.make_card(r, s)", "Deck.make_card(r, s)")
    assert result.lines == ("made.append(Deck.make_card(r, s))",)


def test_a_value_that_is_returned_unfinished_is_shown_with_its_return():
    result = mistaken(3, "data_card_factory", "return which(rank, suit)", "return which")
    assert "return which" in result.lines


def test_endless_recursion_is_shown_at_the_call_and_not_where_the_room_ran_out():
    call = "super().__init__(rng=self.rng)"
    assert mistaken(5, "DataShoe", "super().__post_init__()", call).lines == (call,)


def test_the_items_of_an_iterator_are_what_is_expected():
    failure = mistaken(5, "burn", "seen > count", "False").failures[0]
    assert failure.expected.startswith("[")


def test_a_runaway_recursion_is_not_blamed_on_the_helper_in_which_the_room_ran_out():
    helpers = "".join(f"{answer(name, 5)}\n\n" for name in ("burn", "cut_point"))
    code = helpers + RIGHT[5, "Shoe"].replace("super().__iter__()", "iter(self)", 1)
    result = judged(5, "Shoe", code)
    said = message(result.failures[0])
    assert "Shoe.__iter__ calls itself" in said
    assert "in cut_point" not in said
