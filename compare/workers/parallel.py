"""Work on several workers at once, with the results in order."""

from collections import deque
from collections.abc import Callable, Collection, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from itertools import count, islice
from typing import Any, TypeVar

from compare.workers import pool

T = TypeVar("T")
R = TypeVar("R")


def in_order(
    work: Callable[[T], R], items: Iterable[T], jobs: int, ahead: int
) -> Generator[R, None, None]:
    """Like `map`, up to `ahead` items for each job before the consumer.

    It gets so far ahead only step by step, so that the first result does not wait for many items
    to be made. Closing it drops the work that has not begun, and waits for the rest.
    """
    if jobs == 1:
        yield from map(work, items)
        return
    waiting = iter(items)
    pending: deque[Future[R]] = deque()
    with ThreadPoolExecutor(jobs) as executor:
        try:
            for lead in count(jobs):
                wanted = min(lead, ahead * jobs) - len(pending)
                pending += (executor.submit(work, item) for item in islice(waiting, wanted))
                if not pending:
                    return
                result = pending[0].result()
                pending.popleft()
                yield result
        except KeyboardInterrupt:
            end_runs([future for future in pending if not future.cancel()])
            raise
        finally:
            executor.shutdown(wait=False, cancel_futures=True)


def end_runs(futures: Collection[Future[Any]]) -> None:
    while not all(future.done() for future in futures):
        pool.shutdown()  # again and again, as a thread may be just starting its worker
        wait(futures, timeout=0.02)
