"""Chapter 16: one entry point, five parts, and the same steps for either game."""

from cardbook.authoring import Exercise, Probe

from .explainers import deck_used_up
from .props import chosen_game, compare_view, follow, follow_seeded, follow_stacks, stacks
from .stacks import REFUSED

new_game = Exercise("new_game", explainers=[deck_used_up])


@new_game.step("says which game it is", basic=True)
def test_name(probe: Probe) -> None:
    chosen_game(probe)


@new_game.step("deals, and shows the table", points=2, basic=True)
def test_deal(probe: Probe) -> None:
    for record in stacks(probe, "deal"):
        probe.start(f"game = {record.call}")
        compare_view(probe, record, 0)


@new_game.step("lists the moves that are allowed", points=2, basic=True, part=2)
def test_moves(probe: Probe) -> None:
    follow_stacks(probe, "moves")


@new_game.step("plays ordinary turns", points=2, basic=True)
def test_turns(probe: Probe) -> None:
    follow_stacks(probe, "turns")


@new_game.step("plays eights, or lays down books", points=2)
def test_special(probe: Probe) -> None:
    follow_stacks(probe, "special")


@new_game.step("ends, and names the winners", points=2)
def test_ending(probe: Probe) -> None:
    follow_stacks(probe, "ending")


@new_game.step("refuses other moves, and changes nothing")
def test_refusal(probe: Probe) -> None:
    record = stacks(probe, "deal")[0]
    for move in REFUSED[record.referee.name]:
        probe.start(f"game = {record.call}")
        _refuses(probe, move)
        compare_view(probe, record, 0, "refusal-changes")
    for record in stacks(probe, "ending"):
        follow(probe, record)
        _refuses(probe, "pass" if len(record.moments) == 1 else record.moments[-1].move)


@new_game.step("keeps two games apart")
def test_apart(probe: Probe) -> None:
    record, other = stacks(probe, "deal")[1], stacks(probe, "turns")[0]
    probe.start(f"game = {record.call}")
    probe.run(f"other = {other.call}")
    probe.run(f"other.play({other.moments[1].move!r})")
    compare_view(probe, record, 0, "games-share")


@new_game.step("keeps every rule in 30 shuffled games", points=3)
def test_many(probe: Probe) -> None:
    follow_seeded(probe, "", 30)


@new_game.step("plays the house rule twos", points=3, part=3)
def test_twos(probe: Probe) -> None:
    follow_stacks(probe, "twos")
    follow_seeded(probe, "twos", 12)


@new_game.step("plays the house rule underdog", points=3, part=4)
def test_underdog(probe: Probe) -> None:
    follow_stacks(probe, "underdog")
    follow_seeded(probe, "underdog", 12)


@new_game.step("plays the house rule undo", points=2, part=5)
def test_undo(probe: Probe) -> None:
    follow_stacks(probe, "undo")
    follow_seeded(probe, "undo", 6)
    for record in stacks(probe, "undo"):
        follow(probe, record)
        if "undo" not in record.moments[-1].moves:
            _refuses(probe, "undo")


@new_game.step("plays all three house rules together")
def test_together(probe: Probe) -> None:
    follow_seeded(probe, "twos underdog undo", 10)
    name = chosen_game(probe)
    probe.start("game = new_game('Kc 3h Jc 4s'.split(), 2, 1, ['twos', 'underdog', 'undo'])")
    probe.equal("game.name", name)


def _refuses(probe: Probe, move: str) -> None:
    probe.raises(f"game.play({move!r})", ValueError, "not-refused")
    probe.setup.append(f"try: game.play({move!r})\nexcept ValueError: pass")
