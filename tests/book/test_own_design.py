"""Chapter 16: its second game, its model designs at each stage, and what its lesson claims."""

import re
from itertools import pairwise, product

import pytest

from cardbook.diagrams import change_between
from cardbook.proving.mutations import mutants_of
from cardbook.proving.verify import judge_of
from cardbook.running.guard import Guard, Limits
from cardgames.designs import against_robots, eights_parts, fish_parts, model_source, shuffled_deck
from cardgames.designs.history import DESIGNS, GAMES, STAGES
from support import BOOK

CHAPTER = BOOK.chapter(16)
MODULES = {"Crazy Eights": eights_parts, "Go Fish": fish_parts}


@pytest.mark.parametrize(("game", "design", "stage"), list(product(GAMES, DESIGNS, STAGES)))
def test_a_model_has_just_the_rules_of_its_stage(game, design, stage):
    source = model_source(game, design, stage)
    result = judge_of(BOOK, CHAPTER, source).mark("new_game")
    last_part = 2 + STAGES.index(stage)
    wanted = [step.part <= last_part for step in CHAPTER.exercises["new_game"].steps]
    assert [step.passed for step in result.steps] == wanted
    assert not any(rule in source.lower() for rule in STAGES[STAGES.index(stage) + 1 :])


@pytest.mark.parametrize("game", GAMES)
def test_the_models_take_turns_to_win_as_the_lesson_says(game):
    parts, snapshots = (
        [
            change_between(*(model_source(game, design, s) for s in pair))
            for pair in pairwise(STAGES)
        ]
        for design in DESIGNS
    )
    parts_wins = [a.lines_touched < b.lines_touched for a, b in zip(parts, snapshots, strict=True)]
    assert parts_wins == [True, False, True]
    assert parts[0].touched == parts[2].touched == ("new_game",)
    assert len(snapshots[1].touched) == 1 and len(parts[1].touched) >= 5
    assert parts[2].lines_added > snapshots[2].lines_added + snapshots[2].lines_touched


@pytest.mark.parametrize("game", GAMES)
def test_the_game_under_the_rules_goes_as_its_table_says(game):
    [text] = [cell.source for cell in CHAPTER.lesson.cells if cell.source.startswith(f"### {game}")]
    _, _, *rows = ([c.strip() for c in row.split("|")] for row in re.findall(r"\| ?(.*)\|", text))
    deck = re.search(r"from the deck\s`(.*?)`", text)[1].split()
    played = MODULES[game].new_game(deck, 2, len(rows[0][1].split()), [])
    for move, first, second, *_, stock, turn in rows:
        if move != "the deal":
            played.play(move.strip('`"'))
        view = played.view()
        assert list(map(set, view["hands"])) == [set(first.split()), set(second.split())]
        assert view["stock"] == stock.split()
        assert view["turn"] == (int(turn) if turn.isdigit() else None)
    assert view["winners"]


@pytest.mark.parametrize("game", GAMES)
def test_a_person_can_undo_and_play_to_the_end(game, capsys):
    def after(moves):
        played = MODULES[game].new_game(shuffled_deck(3), 3, 5, STAGES[1:])
        against_robots(played, moves)
        return played

    moves = [after([]).moves()[0]]
    assert after([*moves, "undo"]).view() == after([]).view()
    after(["fold"])
    assert "'fold' is not allowed" in capsys.readouterr().out
    while allowed := after(moves).moves():
        moves.append(allowed[0])
    assert "The game is over" in capsys.readouterr().out


def test_a_person_is_told_what_came_of_their_latest_move(capsys):
    deck = ["Kc", "Kh", "Kd", "Ks", "5d", "9h", "9c", "9d", "Jc", "4s", "7s"]
    against_robots(fish_parts.new_game(deck, 2, 3, []), ["ask 1 K"])
    assert capsys.readouterr().out.startswith("You: ask 1 K (a book of K)\n")
    against_robots(fish_parts.new_game(deck, 2, 3, []), ["ask 1 K", "ask 1 5"])
    assert capsys.readouterr().out.splitlines()[:2] == [
        "You: ask 1 5 (1 from the stock; you get 9c)",
        "Player 1: ask 0 9 (you lose 9c)",
    ]


# These play the same game: imports for annotations, a guard, and a rank of one character.
EQUIVALENT = ("drop `from collections.abc", "frozen=False", "kinds.get(name[:1]")


@pytest.mark.slow
@pytest.mark.parametrize("design", DESIGNS)
def test_the_steps_catch_the_mutants_of_go_fish(design):
    _, _, program = model_source("Go Fish", design).split('"""', 2)
    survivors = []
    for mutant in mutants_of(program):
        judge = judge_of(BOOK, CHAPTER, mutant.code, Guard(Limits(cell_seconds=0.2)))
        if not judge.loaded.failures and judge.examination("new_game", judge.loaded).passes():
            survivors.append(mutant.name)
    assert [name for name in survivors if not any(part in name for part in EQUIVALENT)] == []
