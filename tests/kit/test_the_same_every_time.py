"""What a search finds depends on neither the clock, the depth of the stack, nor any address."""

import signal
import sys

import pytest

from benchmarks.explaining import checker_for
from cardbook.explaining.experiments import is_alike, result_of
from cardbook.explaining.meters import FILE, TICK, Exhausted, Sample, Ticker, Tracer, ticking
from cardbook.explaining.trials import Workshop
from cardbook.running.deadline import deadline

with_alarms = pytest.mark.skipif(not hasattr(signal, "SIGALRM"), reason="Windows has no alarms")


def ring(times):
    for _ in range(times):
        signal.raise_signal(signal.SIGALRM)


@with_alarms
@pytest.mark.parametrize("polls", [0, 40])
def test_a_traced_run_does_not_pay_for_the_deadlines_polls(polls):
    tracer = Tracer({}, lambda *event: None, 100)
    with deadline(60):
        tracer.run(lambda: ring(polls))
    assert tracer.calls == 2  # the lambda and `ring`


@with_alarms
def test_polls_do_not_use_up_a_sample_of_calls():
    sample = Sample(Ticker())
    with deadline(60):
        sample.run(lambda: ring(Sample.CALLS))
    assert sample.ticks == 0


@pytest.mark.parametrize("line", ["f'{thing}: 2'", "[str(thing.__eq__)]"])
def test_texts_that_differ_only_in_an_address_are_one_result(line):
    things = object(), object()
    assert is_alike(*(result_of((line,), {"thing": thing}) for thing in things))


def test_texts_that_differ_beside_an_address_are_two_results():
    names = {"thing": object()}
    assert not is_alike(*(result_of((f"f'{{thing}}: {n}'",), names) for n in (1, 2)))


def test_the_same_changes_are_tried_however_much_room_is_left_to_recurse(tmp_path, monkeypatch):
    right = "class Short(Exception):\n    def __init__(self, item):\n        super().__init__(item)"
    task = {"name": "Short", "given": "", "reference": right, "cases": [["str(Short('a'))", ""]]}
    checker, build, built = checker_for(task, tmp_path, handout=True), Workshop.build, []

    def noting(workshop, draft, edit=None, **options):
        built[-1].append(draft.after(edit) if edit else draft.source)
        return build(workshop, draft, edit, **options)

    monkeypatch.setattr(Workshop, "build", noting)
    limit = sys.getrecursionlimit()
    for room in (600, 3000):
        built.append([])
        sys.setrecursionlimit(room)
        try:
            checker.check(checker.book.chapter(20), "Short", right.replace("(Exception)", ""))
        finally:
            sys.setrecursionlimit(limit)
    assert any("self.__init__(" in source for source in built[0])
    assert built[0] == built[1]


def test_a_value_that_grows_fivefold_is_stopped_while_it_is_small():
    ticker, sizes = Ticker(), []
    source = "def grow(text):\n    sizes.append(len(text))\n    grow(str(list(text)))"
    names = {TICK: ticker.tick, "sizes": sizes}
    exec(compile(ticking(source), FILE, "exec"), names)
    ticker.start(10)
    with pytest.raises(Exhausted):
        names["grow"]("tea")
    assert max(sizes) < 1_000_000
