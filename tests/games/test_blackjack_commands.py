"""`cardbook play blackjack` and `cardbook simulate blackjack`, as a user runs them."""

import json
import os
import random
import re
import subprocess
import sys

import pytest

from cardbook.games.blackjack_classes import assemble, quick_classes
from cardgames import blackjack
from cardgames.blackjack.quick import QuickRandom
from support import hear_ctrl_c

COMMAND = [sys.executable, "-m", "cardbook"]
STACKED = """
from cardgames.blackjack import StackedShoe

def Shoe(decks, stopDeal, rng):
    return StackedShoe({!r})
"""


def run(*arguments, keys="", **environment):
    done = subprocess.run(
        [*COMMAND, *map(str, arguments)],
        input=keys.encode(),
        capture_output=True,
        env=os.environ | {"PYTHONIOENCODING": "utf-8"} | environment,
        timeout=120,
    )
    out, err = (raw.decode().replace("\r\n", "\n") for raw in (done.stdout, done.stderr))
    return done.returncode, out, err


def simulated(*arguments):
    status, out, err = run("simulate", "blackjack", "--json", "--seed", 1, *arguments)
    assert status == 0, err
    return json.loads(out)


@pytest.fixture
def module(tmp_path):
    def write(code):
        path = tmp_path / "blackjack.py"
        path.write_text(code, encoding="utf-8")
        return path

    return write


@pytest.fixture
def terminal(module):
    pexpect = pytest.importorskip("pexpect") if os.name != "nt" else pytest.skip("no terminals")
    children = []

    def start(cards, **environment):
        arguments = ["play", "blackjack", "--pause", "0.01", "--module"]
        usual = {"TERM": "xterm", "NO_COLOR": "", "PYTHONIOENCODING": "utf-8"}
        child = pexpect.spawn(
            COMMAND[0],
            [*COMMAND[1:], *arguments, str(module(STACKED.format(cards)))],
            env=os.environ | usual | environment,
            encoding="utf-8",
            timeout=60,
            preexec_fn=hear_ctrl_c,
        )
        children.append(child)
        return child

    yield start
    for child in children:
        child.close()


def answer(child, question, keys):
    child.expect_exact(question)
    child.sendline(keys)
    return child.before


def test_a_round_in_a_terminal_and_then_ctrl_c(terminal):
    child = terminal("K♣ 6♣ 5♣ Q♡ 5♣ 2♣")
    answer(child, "Bet [5]?", "20")
    before = answer(child, "15 against 6.", "h")
    assert "░" in before and "Q" not in before and "\x1b[3" in before
    answer(child, "20 against 6.", "s")
    before = answer(child, "Bet [20]?", "")
    assert re.search("Dealer: 16.*♥.*Dealer: 18.*won \\$20", before, re.DOTALL)
    child.expect_exact("against 6.")
    child.sendintr()
    assert re.search("called off.*You: \\$120, up \\$20", child.read(), re.DOTALL)
    assert child.wait() == 0


def test_no_color_in_a_terminal_and_then_ctrl_d(terminal):
    child = terminal("K♡ 6 5 Q", NO_COLOR="1")
    before = answer(child, "Bet [5]?", "")
    child.expect_exact("against 6.")
    before += child.before
    child.sendeof()
    assert "You: $100, level" in (rest := child.read())
    assert "♥" in before and not re.search("\x1b\\[[0-9;]*m", before + rest)
    assert child.wait() == 0


def test_bad_answers_are_asked_again(module):
    path = module(STACKED.format("K A 9 7"))
    keys = "\n".join(["ten", "4", "101", "-5", "7.5", "²", "$10", "?", "y", "x", "p", "", "S", "q"])
    status, out, _ = run("play", "blackjack", "--advice", "--module", path, keys=keys)
    assert status == 0 and "\x1b" not in out
    assert out.count("Bet a whole number from 5 to 100") == 6
    assert out.count("Type one of h, s, d,") == 2
    for text in ("Type y or n", "Splitting takes a pair", "says: stand", "insurance loses $5"):
        assert text in out
    assert "You: $105, up $5." in out


def test_seats_leave_one_by_one(module):
    path = module(STACKED.format("A K 9 K 2 9"))
    options = ["--seats", 2, "--money", 5, "--target", 10, "--module", path]
    _, out, _ = run("play", "blackjack", *options, keys="\n\ns\n")
    assert "Seat 1 reached the target" in out and "Seat 2 cannot meet" in out
    assert "Seat 1: $12.50, up $7.50.\nSeat 2: $0, down $5." in out


@pytest.mark.parametrize("encoding", ["ascii", "cp1252"])
def test_a_console_without_unicode(encoding):
    status, out, _ = run("play", "blackjack", "--seed", 3, keys="5\ns\n", PYTHONIOENCODING=encoding)
    assert status == 0 and out.isascii() and "\\u" not in out
    assert "|#####|" in out and "The dealer turns over QS." in out and "After 1 round" in out


def test_a_seed_gives_the_same_game():
    games = [run("play", "blackjack", "--seed", 8, keys="5\nn\ns\n" * 4) for _ in range(2)]
    assert games[0] == games[1]


@pytest.mark.parametrize(
    "arguments",
    [
        "play blackjack --seats 8",
        "play blackjack --money 4",
        "play blackjack --target 100",
        "play blackjack --payout 4:3",
        "play blackjack --module nowhere.py",
        "simulate blackjack --decks 2 --stop-deal 2",
        "simulate blackjack --rounds 1",
        "simulate blackjack --plot chart.txt",
    ],
)
def test_a_bad_call_is_one_line(arguments):
    status, out, err = run(*arguments.split())
    assert (status, out, err.count("\n")) == (2, "", 1)


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("class Hand(\n", "line 1: SyntaxError"),
        ("x = 1\n", "none of the game's classes"),
        ("def settle(*arguments):\n    return 1 / 0\n", "line 2: ZeroDivisionError"),
    ],
)
def test_a_faulty_module_is_named(module, code, message):
    options = ["--rounds", 20_000, "--jobs", 2, "--module", module(code)]
    status, out, err = run("simulate", "blackjack", *options)
    assert (status, out) == (2, "")
    assert message in err and "Traceback" not in err


def test_the_reference_is_rebuilt_on_the_names_of_a_partial_module(module):
    code = "from cardgames import blackjack\nprint('hello')\nclass Hand(blackjack.Hand):\n"
    path = module(code + "    def value(self): return 21\n    def blackjack(self): return False\n")
    status, out, err = run("simulate", "blackjack", "--json", "--rounds", 200, "--module", path)
    assert status == 0 and "using Hand from blackjack.py, and the reference for the rest" in err
    assert json.loads(out)["deviation"] == 0  # every hand, the dealer's too, is an ordinary 21


def test_only_what_depends_on_a_given_name_is_defined_again():
    class Hand(blackjack.Hand):
        pass

    classes = assemble({"Hand": Hand, "Dealer": blackjack.Dealer})
    assert classes.AceCard is blackjack.AceCard and classes.Shoe is blackjack.Shoe
    assert type(classes.Dealer(*blackjack.parse_cards("A K")).hand) is Hand


def test_a_seed_gives_the_same_result_on_any_number_of_cores(tmp_path):
    options = ["--strategy", "dealer", "--rounds", 25_000]
    one = simulated(*options, "--jobs", 1)
    assert one == simulated(*options, "--jobs", 2, "--plot", tmp_path / "edge.svg")
    assert one["rounds"] == 25_000 and one["stderr"] == pytest.approx(0.98 / 25_000**0.5, rel=0.02)
    assert abs(one["house_edge"] - 0.0569) < 3 * one["stderr"]
    assert "CopyDealer" in (tmp_path / "edge.svg").read_text(encoding="utf-8")


def test_table_rules_reach_the_simulation():
    usual, mean = simulated("--rounds", 5000), simulated("--rounds", 5000, "--payout", "1:1")
    assert mean["house_edge"] - usual["house_edge"] == pytest.approx(0.0227, abs=0.005)


@pytest.mark.parametrize("strategy", ["BasicStrategy", "CopyDealer", "HiLo"])
@pytest.mark.parametrize("rules", [{}, {"decks": 1, "hit_soft_17": True}])
def test_the_quick_classes_play_the_same_rounds_as_the_plain(strategy, rules):
    def rounds(classes, rng):
        player = getattr(classes, strategy)()
        return list(classes.play_rounds(player, 3000, classes.Rules(**rules), rng=rng))

    assert rounds(quick_classes(), QuickRandom(1)) == rounds(blackjack, random.Random(1))
