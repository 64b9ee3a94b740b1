"""The causes that the kit names in any exercise, beyond those that the chapters' samples show."""

import pytest

from cardbook.explaining import Explainer, sorts
from cardbook.proving.verify import judge_of
from cardbook.results.causes import general_causes
from support import BOOK, answer, edited

WORTH = "return self.value * count"
TABLE = "def twice(n): return 2 * n\n"


@pytest.mark.parametrize(
    ("chapter", "name", "source", "cause"),
    [
        (1, "Chip", edited("Chip", "self.value = value", "self.value = self.worth = value"), "attribute-hides-method"),
        (1, "Chip", edited("Chip", WORTH, "return self.__repr__ * count"), "not-called"),
        (1, "Chip", edited("Chip", WORTH, "return self.value() * count"), "value-called"),
        (2, "AceCard", TABLE + edited("AceCard", "return 11", "return self.twice(5) + 1", 2), "function-as-method"),
        (1, "Chip", edited("Chip", WORTH, "return int(input())"), "asks-for-input"),
        (1, "Chip", edited("Chip", WORTH, "return str(self.value * count)"), "wrong-type"),
        (1, "Chip", edited("Chip", WORTH, "return math.prod([self.value, count])"), "undefined-name"),
        (1, "Chip", edited("Chip", "count: int", "count, extra"), "parameters-differ"),
        (1, "Chip", "class Chip:\n  def __init__(self, color, value):\n    self.color, self.value = color, value\n    def worth(self, n): return self.value * n", "nested-method"),
        (1, "Chip", "sum = 0\n" + edited("Chip", WORTH, "return sum([self.value] * count)"), "builtin-hidden"),
        (1, "Chip", "class Chip: pass", "no-init"),
        (2, "FaceCard", "class FaceCard(Card): pass", "empty-class"),
        (1, "DataCard", answer("Card") + "\nDataCard = Card", "alias"),
        (1, "DataCard", edited("DataCard", "suit: str", "suit = field()"), "field-without-type"),
        (1, "DataCard", edited("DataCard", "rank: int", "rank: int = 2"), "field-order"),
        (1, "DataCard", edited("DataCard", "suit: str", "suit: list = []"), "mutable-field-default"),
        (2, "DataAceCard", "@dataclass\n" + answer("DataAceCard", 2), "frozen-differs"),
        (2, "AceCard", edited("AceCard", "super()", "super", 2), "super-not-called"),
        (11, "Card", "class Card(ABC):\n  @abstractmethod\n  @property\n  def pips(self): ...", "decorator-order"),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "",
)  # fmt: skip
def test_the_cause_is_named(chapter, name, source, cause):
    result = judge_of(BOOK, BOOK.chapter(chapter), source, None, Explainer(search=False)).verdict(
        name
    )
    assert [failure.cause for failure in result.failures][:1] == [cause]


def test_every_cause_that_is_sorted_exists():
    tables = [value for name, value in vars(sorts).items() if name.isupper()]
    named = set().union(*tables, *sorts.BORNE_OUT_BY.values())
    assert named and named <= general_causes().keys()
