"""Stopping code that runs for too long, with whatever means the platform has."""

import _signal  # type: ignore[import-not-found]
import _thread
import gc
import itertools
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cache
from time import monotonic, process_time
from types import FrameType
from typing import Any

IN_BROWSER = sys.platform == "emscripten"
PATIENCE = 8
"""Limits are in CPU time, so that a busy machine fails nobody. Code that only waits is stopped
after this many times its limit by the clock."""

_GUARDS = (__name__, "cardbook.running.guard", "cardbook.running.libraries", "contextlib")
_TICK = 0.05
_LONGEST_TICK = 0.5
_EVENTS_PER_POLL = 200
_NEVER = 2**30
_YOUNG_OBJECTS = 20_000  # more than most checks make, and nearly all are gone by the end
_BROWSER_IS_SLOWER_BY = 4
_TOOL = 4  # one of the ids that sys.monitoring leaves free
_TICKING_BUFFER = """(signal, milliseconds) => {
    let last = 0;
    return {
        get 0() {
            const now = Date.now();
            if (Math.abs(now - last) < milliseconds) return 0;
            last = now;
            return signal;
        },
        set 0(cleared) {},
    };
}"""
_Poll = Callable[[FrameType], None]
_polls: list[_Poll] = []  # of the deadlines that the main thread is inside


class Stopped(BaseException):
    """Student code was stopped. It is not an Exception, so that `except Exception` misses it."""


class TimedOut(Stopped):
    """Student code did not finish in time."""


class WakingClock:
    """Seconds since it was made. A gap between readings, as when a laptop sleeps, counts little."""

    def __init__(self, longest_gap: float = _LONGEST_TICK) -> None:
        self._longest_gap, self._last, self._total = longest_gap, monotonic(), 0.0

    def __call__(self) -> float:
        before, self._last = self._last, monotonic()
        self._total += min(self._last - before, self._longest_gap)
        return self._total


def deadline(
    seconds: float, impatient: Callable[[FrameType], bool] = lambda frame: False
) -> AbstractContextManager[None]:
    """Raise `TimedOut` in the block after `seconds`; much sooner in a frame that is `impatient`."""
    signals = _has_signals()
    limit = seconds * _BROWSER_IS_SLOWER_BY if IN_BROWSER else seconds
    # A real signal comes at every tick. The other means can rightly be silent for much longer.
    clock = WakingClock(_LONGEST_TICK if signals and not IN_BROWSER else limit / 2)
    started_cpu = process_time()

    def poll(frame: FrameType) -> None:
        used = clock() if IN_BROWSER else max(process_time() - started_cpu, clock() / PATIENCE)
        if (used > limit or (used > limit / 10 and impatient(frame))) and not is_guarding(frame):
            error = TimedOut(f"still running after {limit:g} s, so it was stopped")
            if signals:
                _raise_again_if_caught(frame, error)
            raise error

    if not signals:
        return _by_monitoring(poll) if hasattr(sys, "monitoring") else _by_tracing(poll)
    if IN_BROWSER:
        return _by_buffer(poll)
    return _by_alarm(poll) if hasattr(signal, "setitimer") else _by_thread(poll)


def one_alarm() -> AbstractContextManager[None]:
    """Have the deadlines in the block share an alarm, which is slower to set than many a step."""
    has_alarms = _has_signals() and hasattr(signal, "setitimer")
    return _by_alarm(lambda frame: None) if has_alarms else nullcontext()


@contextmanager
def no_collections() -> Iterator[None]:
    """Collect no garbage at all, in a short block that a pause or a finalizer would disturb."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@contextmanager
def no_full_collections() -> Iterator[None]:
    """Collect only young garbage in the block, and seldom.

    A full collection goes through every object. In a large process it can outlast a limit, and the
    code that happened to be running would be blamed.
    """
    thresholds = gc.get_threshold()
    gc.set_threshold(thresholds[0] and max(thresholds[0], _YOUNG_OBJECTS), thresholds[1], _NEVER)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)


def _has_signals() -> bool:
    return threading.current_thread() is threading.main_thread()


def is_guarding(frame: FrameType) -> bool:
    """Whether this is our own set-up, polling or clean-up, which an error would leave half done."""
    return frame.f_globals.get("__name__") in _GUARDS


def _raise_again_if_caught(frame: FrameType | None, error: TimedOut) -> None:
    """Get past a bare `except:` in a loop, by raising again on its first line."""

    def trace(frame: FrameType, event: str, arg: object) -> Any:
        if event == "line":
            raise error
        return trace

    while frame and not str(frame.f_globals.get("__name__")).startswith("cardbook"):
        if "__file__" not in frame.f_globals:  # a cell's code: libraries must clean up in peace
            frame.f_trace = trace
        frame = frame.f_back
    if sys.gettrace() is None:
        sys.settrace(lambda frame, event, arg: None)


class _Polling:
    """For a block, has our signal call this poll in place of any other."""

    def __init__(self, poll: _Poll) -> None:
        self._poll = poll

    def __enter__(self) -> None:
        self._tracer = sys.gettrace()
        _polls.append(self._poll)

    def __exit__(self, *_: object) -> None:
        _polls.remove(self._poll)
        if sys.gettrace() is not self._tracer:
            sys.settrace(self._tracer)


def _handle(number: int, frame: FrameType | None) -> None:
    if frame and _polls:
        _polls[-1](frame)


@contextmanager
def _handling(number: int, poll: _Poll) -> Iterator[None]:
    """It goes straight to `_signal`, since `signal` spends long on making enums."""
    previous = _signal.signal(number, _handle)
    try:
        with _Polling(poll):
            yield
    finally:
        _signal.signal(number, _signal.SIG_DFL if previous is None else previous)


def _by_alarm(poll: _Poll) -> AbstractContextManager[None]:
    """Linux and macOS. An alarm of ours that is still ticking will serve."""
    is_ours = _signal.getsignal(signal.SIGALRM) is _handle
    is_ticking = is_ours and 0 < signal.getitimer(signal.ITIMER_REAL)[1] < 2 * _TICK
    return _Polling(poll) if is_ticking else _by_new_alarm(poll)


@contextmanager
def _by_new_alarm(poll: _Poll) -> Iterator[None]:
    with _handling(signal.SIGALRM, poll):
        previous = signal.setitimer(signal.ITIMER_REAL, _TICK, _TICK)
        try:
            yield
        finally:
            signal.setitimer(signal.ITIMER_REAL, *previous)


@contextmanager
def _by_thread(poll: _Poll) -> Iterator[None]:
    """Windows has no alarms, but a thread can have the main thread run a signal's handler."""
    done = threading.Event()

    def tick() -> None:
        while not done.wait(_TICK):
            _thread.interrupt_main(signal.SIGTERM)

    with _handling(signal.SIGTERM, poll):
        thread = threading.Thread(target=tick, daemon=True)
        thread.start()
        try:
            yield
        finally:
            done.set()
            thread.join()


@contextmanager
def _by_buffer(poll: _Poll) -> Iterator[None]:
    """The browser has neither alarms nor threads, but Pyodide keeps looking for a signal in its
    interrupt buffer. Ours reads the clock when it is looked at, and holds one at every tick.
    """
    from pyodide_js import setInterruptBuffer

    is_outermost = not _polls
    with _handling(signal.SIGALRM, poll):
        setInterruptBuffer(_ticking_buffer())
        try:
            yield
        finally:
            if is_outermost:
                setInterruptBuffer(None)


@cache
def _ticking_buffer() -> object:
    from pyodide.code import run_js

    return run_js(_TICKING_BUFFER)(int(signal.SIGALRM), 1000 * _TICK)


@contextmanager
def _by_tracing(poll: _Poll) -> Iterator[None]:
    """Python 3.11, outside its main thread. It raises once, so a bare `except:` can outlast it."""
    events, previous = itertools.count(), sys.gettrace()

    def trace(frame: FrameType, event: str, arg: object) -> Any:
        if "__file__" in frame.f_globals:
            return None
        frame.f_trace_opcodes = True  # a loop on one line brings no line events
        if next(events) % _EVENTS_PER_POLL == 0:
            poll(frame)
        return trace

    sys.settrace(trace)
    try:
        yield
    finally:
        sys.settrace(previous)


@contextmanager
def _by_monitoring(poll: _Poll) -> Iterator[None]:
    """Outside the main thread no signal comes, so a cell's own jumps and calls are watched.

    Unlike a trace function, a monitor is not switched off when it raises, so it gets past a bare
    `except:`.
    """
    monitoring = vars(sys)["monitoring"]  # new in Python 3.12
    thread, countdown = threading.get_ident(), 0

    def on_event(*_: object) -> object:
        nonlocal countdown
        if "__file__" in (frame := sys._getframe(1)).f_globals:
            return monitoring.DISABLE
        countdown -= 1
        if countdown < 0 and threading.get_ident() == thread:
            poll(frame)  # once this raises, it is asked again at every event
            countdown = _EVENTS_PER_POLL
        return None

    if monitoring.get_tool(_TOOL) is None:
        monitoring.use_tool_id(_TOOL, "cardbook")
    events = (monitoring.events.JUMP, monitoring.events.PY_START)
    before = monitoring.get_events(_TOOL)
    previous = [monitoring.register_callback(_TOOL, event, on_event) for event in events]
    monitoring.set_events(_TOOL, sum(events))
    try:
        yield
    finally:
        monitoring.set_events(_TOOL, before)
        for event, callback in zip(events, previous, strict=True):
            monitoring.register_callback(_TOOL, event, callback)
