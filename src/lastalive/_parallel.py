"""Run jobs in order, in this process or across several, with a progress bar."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor, wait
from contextlib import ExitStack, contextmanager
from functools import partial
from multiprocessing.process import BaseProcess
from typing import TypeVar

from lastalive._checks import whole
from lastalive._progress import progress

Job = TypeVar("Job")
Result = TypeVar("Result")
MAX_WORKERS = 256
_AHEAD = 2 * MAX_WORKERS  # Jobs in flight on a caller's executor, whose size we cannot ask.
_GRACE_SECONDS = 3  # For interrupted workers to hand in what they have.
_stopping = False  # In a worker: it has been told to stop.


@contextmanager
def run_jobs(
    work: Callable[[Job], Result],
    jobs: Iterable[Job],
    total: int,
    unit: str,
    workers: int = 1,
    executor: Executor | None = None,
    *,
    salvage: Callable[[Result], object] | None = None,
    after: tuple[type[BaseException], ...] = (),
) -> Iterator[Iterable[Result]]:
    """Give the results of `work` on each of `total` jobs, in order. Leaving stops the rest.

    If we leave by an exception listed in `after`, `salvage` gets each result that is ready but has
    not been given. Our own workers are first interrupted, so `work` that catches KeyboardInterrupt
    can return what it has.
    """
    workers = min(whole("workers", workers, 1, MAX_WORKERS), total)
    if executor is not None and not isinstance(executor, Executor):
        raise ValueError("executor must be a concurrent.futures.Executor")
    queue: deque[Future[Result]] = deque()
    others = set(multiprocessing.active_children())
    pooled = executor is None and workers > 1

    def processes() -> set[BaseProcess]:
        return set(multiprocessing.active_children()) - others if pooled else set()

    with ExitStack() as stack:
        results: Iterable[Result] = map(work, jobs)
        if executor is not None:
            stack.callback(lambda: [future.cancel() for future in queue])
            results = _in_order(work, jobs, executor, _AHEAD, queue)
        elif pooled:
            pool = stack.enter_context(ProcessPoolExecutor(workers, initializer=_obey_parent))
            results = _in_order(partial(_until_stopped, work), jobs, pool, 4 * workers, queue)
        try:
            yield stack.enter_context(progress(results, total, unit))
        except BaseException as error:
            for process in processes():
                stack.callback(process.kill)
            if salvage and isinstance(error, after):
                for process in processes():
                    process.terminate()
                ready = wait(queue, _GRACE_SECONDS if pooled else 0).done
                for future in queue:
                    if future in ready and not future.cancelled() and not future.exception():
                        salvage(future.result())
            raise


def _in_order(
    work: Callable[[Job], Result],
    jobs: Iterable[Job],
    executor: Executor,
    ahead: int,
    queue: deque[Future[Result]],
) -> Iterator[Result]:
    """Like `Executor.map`, but with a bounded `queue`, so memory does not grow with the jobs."""

    def oldest() -> Result:
        queue[0].result()  # It stays in the queue while we wait.
        return queue.popleft().result()

    for job in jobs:
        queue.append(executor.submit(work, job))
        if len(queue) >= ahead:
            yield oldest()
    while queue:
        yield oldest()


def _obey_parent() -> None:
    """A worker leaves Ctrl-C to its parent, and does not outlive it."""

    def follow() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, _stop)
    threading.Thread(target=follow, daemon=True).start()


def _until_stopped(work: Callable[[Job], Result], job: Job) -> Result:
    """In a worker, SIGTERM interrupts the job in hand, once, and no other is begun."""
    try:
        signal.signal(signal.SIGTERM, partial(_stop, at_work=True))
        if _stopping:
            raise KeyboardInterrupt
        return work(job)
    finally:
        signal.signal(signal.SIGTERM, _stop)


def _stop(*_: object, at_work: bool = False) -> None:
    global _stopping
    first, _stopping = not _stopping, True
    signal.alarm(_GRACE_SECONDS + 1)  # This ends it, should nobody else.
    if at_work and first:
        raise KeyboardInterrupt


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Hold back a Ctrl-C or a SIGTERM until the block ends. A second one is not held."""
    held: list[int] = []

    def hold(number: int, _: object) -> None:
        held.append(number)
        if len(held) > 1:
            raise KeyboardInterrupt

    with ExitStack() as stack:
        for number in signal.SIGINT, signal.SIGTERM:
            interrupts = signal.getsignal(number) is signal.default_int_handler
            if interrupts and threading.current_thread() is threading.main_thread():
                stack.callback(signal.signal, number, signal.signal(number, hold))
        yield
    if held:
        raise KeyboardInterrupt
