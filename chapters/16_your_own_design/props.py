"""Following a student's game through a record, and stopping where it first breaks a rule."""

from collections import Counter
from typing import Any, NoReturn

from cardbook.authoring import Probe

from .records import Moment, Record, seeded, stacked
from .referees import REFEREES, SUITS, View
from .stacks import STACKS

FIRST_GAME = "game = new_game('Kc 3h 5d 9h Jc 4s'.split(), 2, 2, [])"


def chosen_game(probe: Probe) -> str:
    """Which of the two games the student built."""
    probe.start(FIRST_GAME)
    names = list(REFEREES)
    expected = " or ".join(map(repr, names))
    return str(probe.holds("game.name", lambda name: name in names, expected))


def stacks(probe: Probe, topic: str) -> list[Record]:
    """The stacked games that try one topic in the student's game."""
    game = chosen_game(probe)
    return [stacked(game, *stack) for stack in STACKS[game][topic]]


def follow_stacks(probe: Probe, topic: str) -> None:
    for record in stacks(probe, topic):
        follow(probe, record)


def follow_seeded(probe: Probe, house: str, count: int) -> None:
    for record in seeded(chosen_game(probe), house, count):
        follow(probe, record)


def follow(probe: Probe, record: Record) -> None:
    """Make the record's moves in a new game, and compare the two after each."""
    probe.start(f"game = {record.call}")
    for number, moment in enumerate(record.moments):
        if number:
            probe.value(f"game.play({moment.move!r})")
            # One line for all the moves keeps the transcript short enough to be shown whole.
            made = [each.move for each in record.moments[1 : number + 1]]
            probe.setup[1:] = [f"for move in {made}: game.play(move)"]
        compare_view(probe, record, number)
        _compare_moves(probe, record, number)


def compare_view(probe: Probe, record: Record, number: int, cause: str = "") -> None:
    """Expect the game to look as the record does after that many moves."""
    wanted, got = record.moments[number].view, probe.value("game.view()")
    if not isinstance(got, dict) or not got.keys() >= wanted.keys():
        expected = f"a dict with the keys {list(wanted)}"
        probe.holds("game.view()", lambda _: False, expected, "view-form")
    for key, value in wanted.items():
        if got[key] != value and _plain(key, got[key]) != _plain(key, value):
            cause = cause or _rule_broken(record, number, key, got)
            _fail(probe, record, number, f"game.view()[{key!r}]", got[key], value, cause)


def _compare_moves(probe: Probe, record: Record, number: int) -> None:
    moment, got = record.moments[number], probe.value("game.moves()")
    if (offered := _names(got)) == sorted(moment.moves):
        return
    if offered is None:
        probe.holds("game.moves()", lambda _: False, "a list of strings")
        return
    differing = set(offered) ^ set(moment.moves)
    if differing == {"undo"} and "undo" in record.referee.house:
        cause = "undo"
    elif moment.view["winners"]:
        cause = record.referee.ending
    elif not differing:
        cause = "move-twice"
    elif differing == {"undo"} or offered == _moves_with_underdog(record, moment):
        cause = "house-rule-always-on"
    else:
        # Whether one may draw or pass follows from the cards, so those come first.
        move = min(differing, key=lambda move: (move in ("draw", "pass", "undo"), move))
        cause = record.referee.rule_on(moment.view, move)
    _fail(probe, record, number, "game.moves()", got, moment.moves, cause)


def _moves_with_underdog(record: Record, moment: Moment) -> list[str] | None:
    """The moves if that house rule were on, in a game in which it is off."""
    if "underdog" in record.referee.house:
        return None
    return sorted(type(record.referee)(["underdog"]).moves(moment.view))


def _bites_unasked(record: Record, number: int, got: View) -> bool:
    """Whether the view is what twos would make of this move, in a game without that rule."""
    if not number or record.moments[number].rule in ("twos", "undo"):
        return False
    before, move = record.moments[number - 1].view, record.moments[number].move
    view, rule = type(record.referee)(["twos"]).after(before, move)
    return rule == "twos" and all(_plain(key, got[key]) == _plain(key, view[key]) for key in view)


def _underdog_plays_on(record: Record, number: int) -> bool:
    """Whether the game would have ended with this move, but for what the underdog may play."""
    moment = record.moments[number]
    if not number or moment.view["winners"] or moment.rule == "undo":
        return False
    without = type(record.referee)(set(record.referee.house) - {"underdog"})
    view, _ = without.after(record.moments[number - 1].view, moment.move)
    return bool(view["winners"])


def _rule_broken(record: Record, number: int, key: str, got: View) -> str:
    moment = record.moments[number]
    wanted = moment.view
    if _plain(key, got[key]) is NotImplemented:
        return "view-form"
    if _bites_unasked(record, number, got):
        return "house-rule-always-on"
    if key == "winners" or (key == "turn" and None in (got[key], wanted[key])):
        if _underdog_plays_on(record, number):
            return "eights-underdog-end"
        return record.referee.ending if moment.move or wanted["winners"] else "deal"
    if moment.rule == "undo":
        return "undo"
    if key == "books" or (key == "hands" and "books" in wanted and _owned(got) == _owned(wanted)):
        return "fish-book"
    if Counter(_in_play(got)) - Counter(record.deck):
        return "cards-appear"
    return moment.rule


def _owned(view: View) -> list[list[str]]:
    """Each player's cards, with those in their books."""
    hands, books = _plain("hands", view["hands"]), _plain("books", view["books"])
    if hands is NotImplemented or books is NotImplemented:
        return []
    pairs = zip(hands, books, strict=False)
    return [sorted({*hand, *(r + s for r in ranks for s in SUITS)}) for hand, ranks in pairs]


def _in_play(view: View) -> list[str]:
    hands = _plain("hands", view["hands"])
    return [card for cards in (*hands, _names(view["stock"]) or []) for card in cards]


def _names(value: Any) -> list[str] | None:
    """Some strings in order, or None if the value is anything else."""
    is_group = isinstance(value, list | tuple | set | frozenset)
    return sorted(value) if is_group and all(isinstance(v, str) for v in value) else None


def _plain(key: str, value: Any) -> Any:
    """A value of a view, less the differences that do not matter; NotImplemented if malformed."""
    if key in ("hands", "books"):
        groups = list(map(_names, value)) if isinstance(value, list | tuple) else [None]
        return NotImplemented if None in groups else groups
    if key == "stock":
        return NotImplemented if _names(value) is None else list(value)
    if key == "winners":
        is_group = isinstance(value, list | tuple | set | frozenset)
        return sorted(value, key=str) if is_group else NotImplemented
    return value if isinstance(value, int | None if key == "turn" else str) else NotImplemented


def _fail(
    probe: Probe, record: Record, number: int, call: str, got: object, wanted: object, cause: str
) -> NoReturn:
    moment = record.moments[number]
    when = f"after move {number}" if number else "straight after the deal"
    lines = [f"This is {when}, when the table should be:", *_table(moment.view)]
    if number and call != "game.moves()":
        before = record.moments[number - 1].view
        fault = f"move {number}, {moment.move!r} by player {before['turn']}"
        lines = [f"All was well until {fault}. Just before it:", *_table(before)]
    probe.fail(call, gave=repr(got), expected=repr(wanted), cause=cause, picture="\n".join(lines))


def _table(view: View) -> list[str]:
    lines = []
    for seat, hand in enumerate(view["hands"]):
        books = view["books"][seat] if "books" in view else []
        extras = f"; books of {' '.join(books)}" if books else ""
        extras += " (to move)" if seat == view["turn"] else ""
        lines.append(f"  player {seat}  {' '.join(hand) or 'no cards'}{extras}")
    if "top" in view:
        lines.append(f"  top       {view['top']}, with {view['suit']} to follow")
    stock = " ".join(view["stock"][:6]) + " ..." * (len(view["stock"]) > 6)
    return [*lines, f"  stock     {stock or 'empty'}"]
