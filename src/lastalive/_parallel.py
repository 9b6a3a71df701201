"""Run jobs in order, in this process or across several, with a progress bar."""

import multiprocessing
import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor
from contextlib import ExitStack, contextmanager
from typing import TypeVar

from lastalive._checks import whole
from lastalive._progress import progress

Job = TypeVar("Job")
Result = TypeVar("Result")
MAX_WORKERS = 256
_AHEAD = 2 * MAX_WORKERS  # Jobs in flight on a caller's executor, whose size we cannot ask.


@contextmanager
def run_jobs(
    work: Callable[[Job], Result],
    jobs: Iterable[Job],
    total: int,
    unit: str,
    workers: int = 1,
    executor: Executor | None = None,
) -> Iterator[Iterable[Result]]:
    """Give the results of `work` on each of `total` jobs, in order. Leaving stops the rest."""
    workers = min(whole("workers", workers, 1, MAX_WORKERS), total)
    if executor is not None and not isinstance(executor, Executor):
        raise ValueError("executor must be a concurrent.futures.Executor")
    with ExitStack() as stack:
        results: Iterable[Result] = map(work, jobs)
        if executor is not None:
            results = _in_order(work, jobs, executor, _AHEAD, stack)
        elif workers > 1:
            results = _in_order(work, jobs, stack.enter_context(_pool(workers)), 4 * workers)
        yield stack.enter_context(progress(results, total, unit))


def _in_order(
    work: Callable[[Job], Result],
    jobs: Iterable[Job],
    executor: Executor,
    ahead: int,
    cancel_on: ExitStack | None = None,
) -> Iterator[Result]:
    """Like `Executor.map`, but with a bounded queue, so memory does not grow with the jobs."""
    queue: deque[Future[Result]] = deque()
    if cancel_on is not None:
        cancel_on.callback(lambda: [future.cancel() for future in queue])
    for job in jobs:
        queue.append(executor.submit(work, job))
        if len(queue) >= ahead:
            yield queue.popleft().result()
    while queue:
        yield queue.popleft().result()


@contextmanager
def _pool(workers: int) -> Iterator[Executor]:
    """A process pool whose workers leave Ctrl-C to the parent, which then kills them."""
    others = set(multiprocessing.active_children())
    with ProcessPoolExecutor(workers, initializer=_obey_parent) as pool:
        try:
            yield pool
        except BaseException:
            for worker in set(multiprocessing.active_children()) - others:
                worker.kill()
            raise


def _obey_parent() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
