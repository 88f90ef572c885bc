"""Runs on a Dask cluster, seen from the coordinator."""

import contextlib
import logging
import pickle
import queue
import time
import uuid
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError
from dataclasses import replace
from typing import Any

from compare.studies.plan.planning import PlannedRun
from compare.studies.run import remote
from compare.studies.run.local import Finished
from compare.studies.store.records import RunKey
from compare.workers.inputs import seen_from_here
from compare.workers.pool import Cancelled
from problems import InputError
from problems.errors import brief

_CONNECT_SECONDS = 10
_RECOUNT_SECONDS = 1.0
_ATTEMPTS = 3  # at one run, while no other ends

log = logging.getLogger("solvetwice")


@contextlib.contextmanager
def connected(scheduler: Any) -> Iterator[Any]:
    """A Client for an address. One that the caller gave stays open."""
    try:
        from distributed import Client
    except ImportError:
        raise InputError(
            "a scheduler needs Dask: install solvetwice with the extra `cluster`, "
            'as in pip install ".[cluster]"'
        ) from None
    if isinstance(scheduler, Client):
        yield scheduler
        return
    if not (isinstance(scheduler, str) and scheduler.strip()):
        raise InputError(f"the scheduler is an address or a Dask Client, not {brief(scheduler)}")
    try:
        client = Client(scheduler, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot reach a Dask scheduler at {scheduler}: {error}") from None
    try:
        yield client
    finally:
        # If the scheduler is gone, Dask would log its attempts to reconnect as tracebacks.
        before = logging.root.manager.disable
        logging.disable(logging.ERROR)
        try:
            client.close()
        finally:
            logging.disable(before)


def run(tasks: Sequence[PlannedRun], client: Any) -> Finished:
    """Yield each run as it ends. Dask itself repeats those of a worker that is lost."""
    from distributed import KilledWorker

    study = uuid.uuid4().hex
    waiting = deque(tasks)
    running: dict[Any, PlannedRun] = {}
    ended: queue.SimpleQueue[Any] = queue.SimpleQueue()
    attempts: Counter[RunKey] = Counter()
    capacity = _Capacity(client)
    try:
        while waiting or running:
            # Few are queued, so that the planned order holds and the scheduler's memory is small.
            # An adaptive cluster starts its first worker only when a task waits.
            room = max(1, 2 * capacity.threads()) - len(running)
            for task in [waiting.popleft() for _ in range(min(room, len(waiting)))]:
                future = client.submit(remote.perform, remote.parcel(task), study, pure=False)
                running[future] = task
                future.add_done_callback(ended.put)
            try:
                future = ended.get(timeout=_RECOUNT_SECONDS)
            except queue.Empty:
                continue
            task = running.pop(future)
            try:
                result, host = pickle.loads(future.result())
            except (KilledWorker, Cancelled, CancelledError) as error:
                attempts[task.key] += 1
                if attempts[task.key] == _ATTEMPTS:
                    raise _gave_up(
                        f"the cluster keeps losing a run of {task.setup.method}"
                    ) from error
                waiting.append(task)
                continue
            future.release()
            attempts.clear()  # a cluster that still finishes runs is only replacing its workers
            yield task, replace(result, inputs=seen_from_here(result.inputs, task.job.spec)), host
    except ImportError as error:
        raise InputError(f"every Dask worker needs solvetwice installed: {error}") from None
    except Exception as error:
        if isinstance(error, OSError) or client.status != "running":
            raise _gave_up("the Dask scheduler is gone") from None
        raise
    finally:
        if running and client.status == "running":
            with contextlib.suppress(OSError):
                client.cancel(list(running))  # which stops no task that has begun
                client.run(remote.abandon, study, on_error="ignore")


class _Capacity:
    """The cluster's task threads. They come and go, as a batch system grants them."""

    def __init__(self, client: Any) -> None:
        self._client = client
        self._threads = -1
        self._due = 0.0

    def threads(self) -> int:
        if time.monotonic() >= self._due:
            if self._client.status != "running":
                raise ConnectionError
            before, self._threads = self._threads, sum(self._client.nthreads().values())
            self._due = time.monotonic() + _RECOUNT_SECONDS
            if before and not self._threads:
                log.warning("The scheduler has no workers; waiting for some.")
        return self._threads


def _gave_up(cause: str) -> InputError:
    return InputError(f"{cause}. Finished runs are stored, and the same command does the rest")
