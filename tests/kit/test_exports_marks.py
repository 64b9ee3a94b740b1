"""What export filled in earns nothing, whatever becomes of the reference."""

import pytest

from cardbook.running.script import Script
from cardbook.source.cells import Cell
from cardbook.source.exports import filled_in, is_as_exported, sealed
from support import BOOK, answer, edited

EARLIER = edited("Chip", "self.value * count", "count * self.value")


def is_answered(text):
    return "Chip" in Script([Cell("blackjack.py", text)], BOOK.owners(BOOK.chapter(1))).answers


def test_an_earlier_reference_is_not_an_answer_even_in_an_edited_file():
    assert not is_answered(f"mine = 1\n{filled_in(EARLIER)}\n")


def test_an_untouched_export_of_format_1_is_not_an_answer():
    assert not is_answered(sealed(f"# Still the reference's answer.\n{EARLIER}\n", format=1))


@pytest.mark.parametrize("source", [answer("Chip"), EARLIER])
def test_it_counts_once_it_is_rewritten(source):
    assert is_answered(sealed(filled_in(source)).replace("def worth", "# mine\n    def worth"))


def test_a_seal_of_either_format_shows_an_edit():
    for text in (sealed("a = 1\n"), sealed("a = 1\n", format=1)):
        assert is_as_exported(text) and not is_as_exported(text + "b = 2\n")
