"""Answers that were written whole, and not made by spoiling a right one. All are model-written."""

import pytest

from cardbook.checking.values import show
from cardbook.proving.verify import judge_of
from mistakes import in_a_task, judged
from support import BOOK, answer, edited

CARRIED_OVER = "# after the check's earlier calls"
SWALLOWING = """class Bet:
    Minimum, Maximum = 5, 500

    def __init__(self, amount):
        try:
            if amount > 500 or amount < 5:
                raise ValueError("bad bet")
            self._amount = amount
        except ValueError as error:
            print("Refused:", error)

    amount = property(lambda self: self._amount)
    doubled = property(lambda self: 2 * self._amount)

    def __str__(self):
        return f"${self._amount}"
"""
RUNS = """class Runs(Rule):
    def find(self, hand, starter):
        cards = sorted([*hand, starter], key=lambda card: card.rank)
        done, size = False, 5
        while size >= 3 and not done:
            for group in combinations(cards, size):
                for i in range(size - 1):
                    if group[i + 1].rank == group[i].rank + 1:
                        ok = True
                    else:
                        ok = False
                if ok:
                    done = True
                    yield Combination("run", group, len(group))
            size -= 1
"""
SHUFFLE = """def fair_shuffle(items, rng):
    hat, result = list(items), []
    while hat:
        result.append(hat.pop(rng.randrange(len(hat))))
    items = result
"""
PACK = """cards = []
def full_pack(factory):
    for suit in "♣♢♡♠":
        for rank in range(1, 14):
            cards.append(factory(rank, suit))
    return cards
"""
BURN = """def burn(cards, count):
    rest = iter(cards)
    for i in range(count):
        next(rest)
    yield from rest
"""
FLUSH = """def is_flush(cards):
    shared = cards[0] and cards[1] and cards[2] and cards[3] and cards[4]
    return shared & 0xF000 != 0
"""
DEALER = """class CopyDealer(Strategy):
    def choose(self, hand, up, moves):
        total = hand.value
        return "hit" if total < 17 else "stand"
"""
SCORE = """def score(hand, starter, *, crib=False):
    found = []
    found.append(Fifteens().find(hand, starter))
    found.append(Pairs().find(hand, starter))
    found.append(Runs().find(hand, starter))
    found.append(Flush(crib=crib).find(hand, starter))
    found.append(Nobs().find(hand, starter))
    return Score(hand, starter, found)
"""
SCORER = """class Scorer:
    scores = {}

    def __init__(self, table):
        for key in table:
            self.scores[key] = table[key]

    def points(self, card):
        return self.scores.get(card.rank, 0)

    def total(self, cards):
        return sum(map(self.points, cards))
"""
HIDING = edited("Chip", "return self.value * count", "self.worth = self.value * count")
HIDING = HIDING.replace("* count", "* count\n        return self.worth")
COUNTING = """class Deck:
    def __init__(self, *, rng=None):
        self.rng = rng or random.Random()
        self.cards = full_pack(card_factory)
        self.version = 1

    def __len__(self):
        return len(self.cards)

    def shuffle(self):
        self.rng.shuffle(self.cards)
        ++self.version

    def __iter__(self):
        return self._deal(self.version)

    def _deal(self, version):
        for card in self.cards:
            if version != self.version:
                raise RuntimeError("shuffled")
            yield card
"""


@pytest.mark.parametrize(
    ("chapter", "name", "code", "said", "line", "mended"),
    [
        (1, "Bet", SWALLOWING, "this `except` catches it", "except ValueError", "  raise\n"),
        (1, "Chip", HIDING, "hides the method", "self.worth =", "return worth"),
        (3, "full_pack", PACK, "is made once", "cards = []", "(factory):\n    cards = []"),
        (4, "fair_shuffle", SHUFFLE, "to a new list", "items = result", "items[:] = result"),
        (4, "Deck", COUNTING, "Python has no `++`", "++self", "self.version += 1"),
        (5, "burn", BURN, "leaves out an argument", "next(rest)", "next(rest, None)"),
        (9, "CopyDealer", DEALER, "with parentheses", "total = hand", "hand.value()"),
        (11, "Runs", RUNS, "only the last pass", "ok = False", f"False\n{' ' * 24}break"),
        (13, "is_flush", FLUSH, "cards[0] and", "shared =", "cards[0] & cards[1] & cards[2]"),
    ],
    ids=lambda value: value if isinstance(value, str) and value.isidentifier() else "",
)  # fmt: skip
def test_the_slip_is_named_and_mended_where_it_is(chapter, name, code, said, line, mended):
    result = judged(chapter, name, code)
    assert said in result.failures[0].explanation
    assert any(each.startswith(line) for each in result.lines)
    assert mended in result.mended


def test_a_change_that_passes_a_trap_by_is_not_offered():
    result = judged(11, "score", SCORE)
    assert result.failures[0].cause == "appends-a-generator" and not result.improved


def test_a_comparison_is_not_put_where_a_number_is_compared():
    code = edited(
        "Money", "not 0 < amount <= self.balance", "amount < 1 or amount > self.balance", 8
    )
    assert (mended := judged(8, "Money", code).mended) and "(0 <" not in mended


def test_a_table_that_only_an_earlier_step_has_filled_is_named():
    failure = (result := judged(7, "Scorer", SCORER)).failures[0]
    assert (failure.cause, result.lines) == ("shared-attribute", ("scores = {}",))
    assert failure.setup.startswith(CARRIED_OVER)


def test_a_default_is_not_shown_with_what_earlier_calls_have_put_in_it():
    code = edited("Hand", "*cards: Card", "cards=[]", 7).replace("list(cards)", "cards")
    assert "(self, cards=[])" in judged(7, "Hand", code).failures[0].explanation


def test_a_line_at_the_margin_is_said_to_be_in_no_function():
    assert judged(3, "full_pack", PACK).failures[0].quotes[0].lead == "Look at this line:"


def test_a_value_that_prints_as_nothing_is_still_shown():
    hand = judge_of(BOOK, BOOK.chapter(10), answer("Hand", 10)).loaded.namespace["Hand"]()
    assert show(hand) == "<a Hand that prints as nothing>"


@pytest.mark.parametrize(("wrong", "right"), [("yield pair", "yield from pair"), (" / ", " // ")])
def test_a_mend_is_not_held_to_the_reference_on_lists_of_odd_length(wrong, right):
    code = "def riffle(cards):\n    for pair in zip(cards, cards[len(cards) // 2 :]):\n"
    code += "        yield from pair"
    assert judged(4, "riffle", code.replace(right, wrong)).mended == code


def test_a_field_that_must_not_be_compared_is_named():
    code = edited(
        "DataCard",
        "@total_ordering\n@dataclass(frozen=True, eq=False)",
        "@dataclass(frozen=True, order=True)",
    )
    result = judged(1, "DataCard", code[: code.index("    def __hash__")])
    assert result.lines == ("suit: str",) and "suit: str = field(compare=False)" in result.mended


def test_several_stores_give_way_to_one_call_of_the_parent():
    stores = "self.rank = rank\n        self.suit = suit"
    result = judged(2, "FaceCard", edited("FaceCard", "super().__init__(rank, suit)", stores, 2))
    assert result.mended == answer("FaceCard", 2)


def test_a_position_that_is_looked_up_in_a_loop_over_a_slice_is_named():
    code = "def riffle(cards):\n    half = len(cards) // 2\n    for card in cards[:half]:\n"
    code += "        yield card\n        yield cards[cards.index(card) + half]"
    assert judged(4, "riffle", code).failures[0].cause == "index-of-first"


def test_a_store_that_a_mend_only_returns_before_is_quoted():
    head = answer("Pile", 7).partition("    def discard(")
    mine = """    def discard(self, card):
        hits = self.find(card.rank, card.suit)
        if not hits:
            raise ValueError
        found = self.cards[hits[0]]
        self.cards = [each for at, each in enumerate(self.cards) if at not in hits]
        return found

"""
    result = judged(7, "Pile", head[0] + mine + head[2][head[2].index("    def ") :])
    assert any(line.startswith("self.cards = [each") for line in result.lines)


def test_a_comprehension_of_appends_is_named(tmp_path):
    right = "def grown(rows, n):\n    return [row + [n] for row in rows]"
    wrong = right.replace("row + [n]", "row.append(n)")
    result = in_a_task(tmp_path, "grown", right, ["grown([[1], []], 2)"], wrong)
    assert (result.failures[0].cause, result.mended) == ("result-is-none", right)


BAG = """class Bag:
    def __init__(self):
        self.items = []

    def add(self, item):
        self.items.append(item)
        return self

    def drop(self):
        self.items.pop()
        return self

    def __len__(self):
        return len(self.items)
"""


def test_the_method_that_leaves_a_count_behind_is_quoted(tmp_path):
    wrong = BAG.replace("[]", "[]\n        self.size = 0").replace("len(self.items)", "self.size")
    wrong = wrong.replace("append(item)", "append(item)\n        self.size += 1")
    result = in_a_task(tmp_path, "Bag", BAG, ["len(Bag().add(1).drop().add(2)), len(Bag())"], wrong)
    assert "self.items.pop()" in result.lines


def test_a_position_that_is_looked_up_in_a_row_of_a_grid_is_named(tmp_path):
    right = "def places(grid):\n    return list(range(len(grid[0])))"
    wrong = "def places(grid):\n    found = []\n    for item in grid[0]:\n"
    wrong += "        found.append(grid[0].index(item))\n    return found"
    result = in_a_task(tmp_path, "places", right, ["places([[5, 5, 7]])"], wrong)
    assert result.failures[0].cause == "index-of-first"


def test_a_hand_whose_list_is_in_the_class_is_told_so():
    code = edited("Hand", "self.cards = list(cards)", "self.cards.extend(cards)", 7)
    result = judged(7, "Hand", f"{code}\n    cards = []")
    assert (result.failures[0].cause, result.lines) == ("shared-attribute", ("cards = []",))
