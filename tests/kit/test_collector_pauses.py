"""A pause of the garbage collector must not pass for a test that never ends under a bug."""

import gc

from cardbook.checking.suites import Bug, Patch, try_bugs


class Code:
    is_broken = False


def test_nothing_is_collected_while_a_bugs_time_runs():
    seen = []

    def test_blind():
        seen.append((Code.is_broken, gc.isenabled()))

    trial = try_bugs(test_blind, [Bug("unnoticed", Patch(Code, "is_broken", lambda _: True))])
    assert seen == [(False, True), (True, False), (False, True)]
    assert not trial.caught
