"""The steps of chapter 6. The answers are tests, and are judged by the bugs that they catch."""

import sys
from functools import partial

from cardbook.authoring import Exercise, Probe
from cardbook.testing import Bug, Trial, try_bugs

from . import explainers
from . import props as bugs


class Hunt(Exercise):
    """An exercise whose first step is to pass on correct code, and whose others are bugs."""

    def __init__(self, name: str, *, test_case: bool = False) -> None:
        super().__init__(name, explainers=[partial(explainers.why, test_case)])
        self.test_case = test_case
        self.bugs: list[Bug] = []
        title = "passes on correct code, and is able to fail"
        seconds = None if sys.platform == "emscripten" else 4  # a browser's limits are longer
        self.step(title, basic=True, seconds=seconds)(self.test_correct_code)

    def catches(self, step_id: str, what: str, *these: Bug, points: int = 1) -> None:
        """Add a step that passes when the tests fail under each of these bugs."""

        def test(probe: Probe) -> None:
            trial = self.sound_trial(probe)
            if missed := [bug for bug in these if bug not in trial.caught]:
                self.got_through(probe, trial, missed[0])

        test.__name__ = step_id
        self.bugs += these
        self.step(f"catches {what}", points=points)(test)

    def test_correct_code(self, probe: Probe) -> None:
        trial = self.sound_trial(probe)
        missed = [bug.description for bug in self.bugs if bug not in trial.caught]
        if len(missed) > 1:
            total = len(self.bugs)
            probe.note(f"{len(missed)} of the {total} bugs got through: {'; '.join(missed)}.")
        if not trial.caught:
            self.got_through(probe, trial, self.bugs[0])

    def trial(self, probe: Probe) -> Trial:
        """One session of pytest serves all the steps of a check, even if it has to be stopped."""
        if "trial" not in probe.memo:
            try:
                probe.memo["trial"] = try_bugs(probe.answer, self.bugs)
            except BaseException as stopped:
                probe.memo["trial"] = stopped
        trial: Trial | BaseException = probe.memo["trial"]
        if isinstance(trial, BaseException):
            raise trial
        return trial

    def sound_trial(self, probe: Probe) -> Trial:
        """The trial, if at least one test ran and none failed on correct code."""
        call = f"run_tests({self.name})"
        with probe.standing_for(call, "every test to pass"):
            trial = self.trial(probe)
        if (failure := trial.failure) and failure.error is not None:
            call += f"  # {failure.name}, on correct code" if failure.collected else ""
            if failure.missing_fixture:
                probe.fail(call, gave=failure.problem, expected="the test to pass")
            with probe.standing_for(call, "the test to pass"):
                raise failure.error  # the kit finds the student's line in it
        if not trial.passed:
            cause = next(explainers.why_none_ran(probe, trial))
            probe.fail(call, gave="no tests ran", expected="at least one to run", cause=cause)
        if self.test_case and not explainers.is_test_case(probe.answer):
            call = f"issubclass({self.name}, unittest.TestCase)"
            probe.fail(call, gave="False", expected="True", cause="not-a-test-case")
        return trial

    def got_through(self, probe: Probe, trial: Trial, bug: Bug) -> None:
        probe.let(missed=bug)
        call = f"run_tests({self.name})  # with a planted bug: {bug.description}"
        probe.fail(call, gave=f"{len(trial.passed)} passed, 0 failed", expected="a test to fail")


ace = Hunt("test_ace_points")
ace.catches("test_hard", "a wrong hard value", bugs.HARD_ACE)
ace.catches("test_soft", "a wrong soft value", bugs.SOFT_ACE)

face = Hunt("TestFaceCard", test_case=True)
face.catches("test_points", "wrong points", *bugs.FACE_POINTS)
face.catches("test_letters", "misprints", *bugs.FACE_LETTERS)
face.catches("test_order", "a wrong order", *bugs.FACE_ORDER)
face.catches("test_ten", "a ten that gets in", bugs.FACE_TEN)

refusals = Hunt("test_bad_cards")
refusals.catches("test_ranks", "bad ranks that get in", *bugs.BAD_RANKS)
refusals.catches("test_suits", "bad suits that get in", *bugs.BAD_SUITS)
refusals.catches("test_error", "the wrong kind of error", bugs.WRONG_ERROR)

deck = Hunt("TestDeck")
deck.catches("test_new_deck", "a faulty new deck", *bugs.NEW_DECK)
deck.catches("test_shuffle", "faulty shuffles", *bugs.SHUFFLING)
deck.catches("test_deal", "faulty deals", *bugs.DEALING)
deck.catches("test_stale_deal", "a deal that outlives a shuffle", bugs.STALE_DEAL)

shoe = Hunt("TestShoe")
shoe.catches("test_size", "an extra deck", bugs.EXTRA_DECK)
shoe.catches("test_seed", "a shuffle that ignores rng", bugs.IGNORED_RNG)
shoe.catches("test_stop_deal", "an ignored stopDeal", bugs.IGNORED_STOP)
shoe.catches("test_cut", "a cut that is off by one", *bugs.CUTS, points=2)
shoe.catches("test_one_deck", "a one-deck shoe that deals every card", bugs.ONE_DECK)
