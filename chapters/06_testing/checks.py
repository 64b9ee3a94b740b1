"""The steps of chapter 6. The answers are tests, and are judged by the bugs that they catch."""

from collections.abc import Iterator

from cardbook.authoring import Cause, Exercise, Probe
from cardbook.checking.probe import Mismatch
from cardbook.checking.suites import Bug, Trial, planted, try_bugs
from cardbook.running.deadline import IN_BROWSER, Stopped

from . import bugs, slips


class Hunt(Exercise):
    """An exercise whose first step is to pass on correct code, and whose others are bugs."""

    def __init__(self, name: str, *, test_case: bool = False) -> None:
        super().__init__(name)
        self.test_case = test_case
        self.bugs: list[Bug] = []
        title = "passes on correct code, and is able to fail"
        self.step(title, basic=True, seconds=None if IN_BROWSER else 4)(self.test_correct_code)
        self.explain(self.why_it_failed)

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
        """One session of pytest serves all the steps of a check."""
        memo = probe.memo
        if "trial" not in memo:
            try:
                memo["trial"] = try_bugs(probe.answer, self.bugs)
            except Stopped as stopped:
                memo["trial"] = stopped
        trial: Trial | Stopped = memo["trial"]
        if isinstance(trial, Stopped):
            raise trial
        return trial

    def sound_trial(self, probe: Probe) -> Trial:
        """The trial, if at least one test ran and none failed on correct code."""
        call = f"run_tests({self.name})"
        probe.pending = Mismatch(call, "every test to pass")
        trial = self.trial(probe)
        if (failure := trial.failure) and failure.error is not None:
            if failure.collected:
                call = f"{failure.name}, on correct code"
            if failure.missing_fixture:
                probe.fail(call, gave=failure.problem, expected="the test to pass")
            probe.pending = Mismatch(call, "the test to pass")
            raise failure.error  # the kit finds the student's line in it
        if not trial.passed:
            cause = next(slips.why_none_ran(probe.answer, trial))
            probe.fail(call, gave="no tests ran", expected="at least one to run", cause=cause)
        if self.test_case and not slips.is_test_case(probe.answer):
            call = f"issubclass({self.name}, unittest.TestCase)"
            probe.fail(call, gave="False", expected="True", cause="not-a-test-case")
        return trial

    def got_through(self, probe: Probe, trial: Trial, bug: Bug) -> None:
        probe.let(missed=bug)
        probe.fail(
            f"planted bug: {bug.description}",
            gave=f"{len(trial.passed)} passed, 0 failed",
            expected="a test to fail",
        )

    def why_it_failed(self, probe: Probe) -> Cause | str | None:
        trial = self.trial(probe)
        bug = probe.attempt("missed")
        if isinstance(bug, Bug):
            return next(why_it_got_through(probe, trial, bug))
        cause = next(slips.why_failed(probe.answer, trial), None)
        if cause and self.test_case and not slips.is_test_case(probe.answer):
            return "not-a-test-case"
        if cause == "wrong-expectation" and passes_if_suits_count(probe, trial):
            return "suits-ignored"
        return cause


def passes_if_suits_count(probe: Probe, trial: Trial) -> bool:
    """Whether the test that fails on correct code would pass if == looked at the suit."""
    with planted(Bug("", *bugs.EXACT_EQUALITY)):
        passed = try_bugs(probe.answer, []).passed
    return trial.failure is not None and trial.failure.name in passed


def why_it_got_through(probe: Probe, trial: Trial, bug: Bug) -> Iterator[Cause | str]:
    yield from slips.why_missed(probe.answer, trial)
    if bug in bugs.NEW_DECK + bugs.SHUFFLING:
        exact = Bug(bug.description, *bug.patches, *bugs.EXACT_EQUALITY)
        if try_bugs(probe.answer, [exact]).caught:
            yield "suits-ignored"
    if bug is bugs.WRONG_ERROR:
        yield "any-error-will-do"
    if bug in (*bugs.BAD_RANKS, *bugs.BAD_SUITS, bugs.FACE_TEN):
        yield "case-missing"
    if bug in bugs.FACE_ORDER:
        yield "cards-not-compared"
    if bug is bugs.IGNORED_RNG:
        yield "seeds-not-compared"
    if bug is bugs.IGNORED_STOP:
        yield "only-the-default"
    if bug in bugs.CUTS:
        yield "ends-not-tested"
    yield Cause("not-tested", bug=bug.description)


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
