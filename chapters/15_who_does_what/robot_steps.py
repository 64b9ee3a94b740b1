"""The two robot exercises. They share their behaviour, and differ in how many classes they make."""

from itertools import product

from cardbook.authoring import Exercise, Probe

PLAYING, BETTING = ["careful", "dealer", "bold"], ["flat", "doubling", "climbing"]
HANDS = ["5 6", "K 2", "K 6", "K 7", "A 6", "A 7", "A 8", "A 6 K"]
GAINS = [-10, -1, 0, -20, 1, -10, 20, 15, 10, 10]

family = Exercise("robot_from_family")
parts = Exercise("robot_from_parts")


def try_ways(probe: Probe, name: str, ways: list[tuple[str, str]]) -> None:
    """Each combination must play and bet as the reference's does, and mind its own results."""
    for playing, betting in ways:
        make = f"{name}({playing!r}, {betting!r})"
        probe.start(f"robot, other = {make}, {make}")
        probe.equal("robot.bet(), robot.bet()", (10, 10), "shared-part")
        probe.run("robot.settled(-10)")
        probe.equal("other.bet()", 10, "shared-part")
        probe.start(f"robot = {make}")
        probe.agrees("robot.hits(blackjack.Hand(*parse_cards({})))", HANDS)
        histories = [GAINS[:rounds] for rounds in (1, 2, 3, 4, 5, 7, 10)]
        probe.agrees("for gain in {}: robot.settled(gain)\nrobot.bet()", histories)


def add_steps(exercise: Exercise, title: str, one_class: bool, cause: str) -> None:
    """The same three steps for either design."""
    name = exercise.name
    first = list(product(PLAYING[:2], BETTING[:2]))
    every = list(product(PLAYING, BETTING))

    def try_shape(probe: Probe, ways: list[tuple[str, str]]) -> None:
        probe.start(f"robots = [{name}(*ways) for ways in {ways}]")
        probe.equal("len({type(robot) for robot in robots})", 1 if one_class else len(ways), cause)

    @exercise.step("plays and bets in four combinations", points=2, basic=True)
    def test_four_robots(probe: Probe) -> None:
        try_ways(probe, name, first)

    @exercise.step(title)
    def test_shape(probe: Probe) -> None:
        try_shape(probe, first)

    @exercise.step("plays boldly and climbs, in every combination", points=2, part=2)
    def test_nine_robots(probe: Probe) -> None:
        try_ways(probe, name, [ways for ways in every if ways not in first])
        try_shape(probe, every)


add_steps(family, "has a class for each combination", False, "not-a-family")
add_steps(parts, "makes every robot from one class", True, "not-one-class")
