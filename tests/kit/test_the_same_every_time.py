"""What a search finds depends neither on the clock nor on where objects lie in memory."""

import signal

import pytest

from cardbook.explaining.experiments import is_alike, result_of
from cardbook.explaining.meters import Sample, Ticker, Tracer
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
