"""A pause of the garbage collector must not pass for code that never ends."""

import gc
import sys

from cardbook.checking.suites import Bug, Patch, try_bugs
from cardbook.running.guard import Guard


class Code:
    is_broken = False


def test_nothing_is_collected_while_a_bugs_time_runs():
    seen = []

    def test_blind():
        seen.append((Code.is_broken, gc.isenabled()))

    trial = try_bugs(test_blind, [Bug("unnoticed", Patch(Code, "is_broken", lambda _: True))])
    assert seen == [(False, True), (True, False), (False, True)]
    assert not trial.caught


def test_only_young_garbage_is_collected_while_a_steps_time_runs():
    generations, thresholds = set(), gc.get_threshold()

    def note(phase, info):
        generations.add(info["generation"])

    with Guard().watch("step", 60):
        gc.callbacks.append(note)
        try:
            # A full collection is due once the objects have grown by a quarter.
            kept = [[] for _ in range(max(sys.getallocatedblocks() // 2, 300_000))]
        finally:
            gc.callbacks.remove(note)
    assert kept and generations and 2 not in generations
    assert gc.get_threshold() == thresholds
