"""`cardbook simulate solitaire`."""

import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from cardbook.base.errors import CardbookError
from cardbook.commands.app import app
from cardgames import solitaire


def run(*options):
    arguments = ["simulate", "solitaire", "--seed", "1", *map(str, options)]
    result = CliRunner().invoke(app, arguments, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def figures(*options):
    return json.loads(run("--json", *options))


def student_module(folder, old, new):
    source = Path(solitaire.__file__).read_text(encoding="utf-8")
    assert old in source
    path = folder / "solitaire.py"
    path.write_text(source.replace(old, new), encoding="utf-8")
    return path


@pytest.mark.parametrize("option", ["--deals", "--games", "--rounds"])
def test_the_figures_agree_with_the_histogram(option):
    found = figures(option, 500)
    left = {int(size): count for size, count in found["cards_left"].items()}
    assert sum(left.values()) == found["deals"] == 500
    assert found["wins"] == left[0] == pytest.approx(500 * found["win_rate"])
    assert found["mean_cards_left"] == sum(size * count for size, count in left.items()) / 500


def test_a_run_with_no_win_is_reported():
    assert run("--deals", 1).startswith("Won 0 of 1 with seed 1.\nCards left")


def test_workers_and_a_module_do_not_change_the_result(monkeypatch):
    monkeypatch.setattr("cardbook.games.solitaire._BATCH", 100)
    alone = figures("--deals", 250, "--jobs", 1)
    assert figures("--deals", 250, "--jobs", 2, "--module", solitaire.__file__) == alone


def test_a_trace_shows_every_card_dealt():
    lines = run("--trace").splitlines()
    assert sum(line.startswith("deal") for line in lines) == 52
    left = len(lines[-2].partition("|")[2].split())
    assert lines[-1] == f"Game 1 with seed 1 is lost, with {left} cards left."


def test_until_win_gives_a_deal_that_wins():
    game = figures("--until-win", "--trace")
    assert game["won"] and game["moves"][-1]["hand"] == []
    assert not solitaire.play(solitaire.Card(*face) for face in game["cards"])
    assert run("--until-win").endswith(f"Game {game['deals']} with seed 1 is won.\n")


def test_a_plot_is_saved(tmp_path):
    assert figures("--deals", 50, "--plot", tmp_path / "left.svg")["deals"] == 50
    assert "<svg" in (tmp_path / "left.svg").read_text(encoding="utf-8")


def test_a_module_is_really_used_and_its_printing_spoils_no_json(tmp_path):
    path = student_module(tmp_path, "    if len(hand) < 4:", "    if print('hello') is None:")
    assert figures("--deals", 3, "--module", path)["cards_left"] == {"52": 3}


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("len(hand) < 4", "len(hand) < 1", r"solitaire.py, line \d+: IndexError"),
        ("def play(", "def play((", r"solitaire.py, line \d+: SyntaxError"),
        ("def tally(", "def count(", "does not define tally"),
        ("range(deals)", "range(1, deals)", "does not count each deal"),
    ],
)
def test_a_faulty_module_is_one_line(tmp_path, old, new, message):
    with pytest.raises(CardbookError, match=message):
        run("--deals", 3, "--module", student_module(tmp_path, old, new))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--deals 0", "--deals must be at least 1"),
        ("--jobs -1", "--jobs must be at least 1"),
        ("--plot left.txt", "must end in"),
        ("--trace --deals 5", "show one game"),
        ("--until-win --plot left.png", "show one game"),
        ("--module absent.py", "no such file"),
        ("--module 10_solitaire.ipynb", "takes a .py file"),
    ],
)
def test_bad_input_is_refused(options, message):
    with pytest.raises(CardbookError, match=message):
        run(*options.split())
