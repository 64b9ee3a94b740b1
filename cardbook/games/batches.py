"""A long simulation as fixed, seeded batches, spread over the cores."""

import multiprocessing
import signal
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from typing import TypeVar

from rich.console import Console
from rich.progress import Progress

from cardbook.base.machine import cores

Result = TypeVar("Result")


def run_batches(
    work: Callable[[str, int], Result], total: int, *, size: int, seed: int, jobs: int | None
) -> Iterator[Result]:
    """Yield `work(batch_seed, count)` for each batch, in order, under a progress bar.

    The batches and their seeds do not depend on `jobs`, so neither does the result. `work` must
    pickle, since workers are spawned; only a few batches are in memory at a time.
    """
    batches = ((f"{seed}:{start}", min(size, total - start)) for start in range(0, total, size))
    jobs = min(jobs or cores(), -(-total // size))
    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as progress:
        task = progress.add_task("Playing", total=total)
        results = (work(*b) for b in batches) if jobs <= 1 else _in_pool(work, batches, jobs)
        for result in results:
            progress.advance(task, size)
            yield result


def _in_pool(
    work: Callable[[str, int], Result], batches: Iterator[tuple[str, int]], jobs: int
) -> Iterator[Result]:
    context = multiprocessing.get_context("spawn")
    pool = ProcessPoolExecutor(jobs, context, _leave_interrupts_to_the_parent)
    pending: deque[Future[Result]] = deque()
    try:
        for batch in batches:
            pending.append(pool.submit(work, *batch))
            if len(pending) > 2 * jobs:
                yield pending.popleft().result()
        yield from (future.result() for future in pending)
    finally:
        pool.shutdown(cancel_futures=True)


def _leave_interrupts_to_the_parent() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
