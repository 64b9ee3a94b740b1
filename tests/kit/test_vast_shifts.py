"""A change that hands a vast number to another answer's `<<` does not use up the search's time."""

from cardbook.checking.engine import Examination
from cardbook.explaining.meters import Exhausted
from cardbook.explaining.trials import workshop_for
from cardbook.proving.verify import judge_of
from support import BOOK, answer

CODE = f"""{answer("bit_field", 13)}

def is_flush(cards):
    return bit_field(1, 0, 1_000_000) == 0
"""


def test_a_vast_shift_in_an_earlier_answer_is_stopped_in_a_trial_and_nowhere_else():
    judge = judge_of(BOOK, BOOK.chapter(13), CODE)
    examination = Examination(judge.script, "is_flush", judge.loaded.namespace, judge.guard)
    with workshop_for(examination) as workshop:
        workshop.build(workshop.original)
        error = workshop.ticked(lambda: workshop.names["is_flush"]([]), 100)
    assert isinstance(error, Exhausted)
    assert judge.loaded.namespace["bit_field"](1, 0, 1_000_000) == 1
