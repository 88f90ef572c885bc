"""The workers of this process. They are started on demand, reused, and safe to share by threads."""

import atexit
import os
import threading
from collections.abc import Generator, Hashable
from pathlib import Path
from typing import Any

from compare.methods import specs
from compare.methods.plugins.scripts import before_a_run
from compare.methods.specs import MethodLike, Spec
from compare.runs import Limits
from compare.workers.jobs import Declared, Job, Load, Reply, Unfinished
from compare.workers.supervisor import Worker, kind_for
from problems import InputError, Problem

_MOST_RESERVED = max(16, 4 * (os.cpu_count() or 1))

_lock = threading.RLock()
_idle: list[Worker] = []
_busy: set[Worker] = set()


class Cancelled(Exception):
    """The run was ended by `shutdown`, so it says nothing about the method."""


def prepare(method: MethodLike | Spec, problem: type[Problem], folder: Path | None = None) -> Spec:
    """Parse a method and load it once in a worker, so that a bad one is an InputError now."""
    declared_by(spec := specs.parse(method, folder), problem)
    return spec


def declared_by(spec: Spec, problem: type[Problem]) -> list[Declared]:
    """Each method that its name may stand for."""
    try:
        return execute(Load(spec, None, Limits(seconds=1), problem))
    except Unfinished as failure:
        raise InputError(f"cannot load {spec.label}: {failure.run.note}") from None


def execute(job: Job[Reply]) -> Reply:
    steps = stream(job)
    try:
        while True:
            next(steps)
    except StopIteration as finished:
        return finished.value


def stream(job: Job[Reply]) -> Generator[Any, None, Reply]:
    """Yield any solutions that the job streams, and return its reply."""
    before_a_run()
    worker = _take(job.owner, job.spec)
    try:
        run, product = yield from worker.perform(job)
    finally:
        with _lock:
            cancelled = worker not in _busy
            _busy.discard(worker)
            if keep := worker.reusable and not cancelled:
                _idle.append(worker)
        if not keep:
            worker.close()
    if cancelled:
        raise Cancelled
    return job.reply(run, product)


@atexit.register
def shutdown() -> None:
    """Kill every worker. Runs in progress on other threads raise Cancelled."""
    with _lock:
        for worker in _busy:
            worker.kill()
        _busy.clear()
        while _idle:
            _idle.pop().close()


def _take(owner: Hashable, spec: Spec) -> Worker:
    """A worker that this owner has reserved, or else the free one that was used last."""
    with _lock:
        reserved = [worker for worker in _idle if worker.owner is not None]
        alike = [worker for worker in _idle if worker.kind == kind_for(spec)]
        fit = [w for w in alike if w.owner is None] + [w for w in alike if w.owner == owner]
        spent = {*reserved[:-_MOST_RESERVED], *(w for w in fit if w.is_stale_for(spec))}
        for worker in [w for w in _idle if not w.alive or w in spent]:
            _idle.remove(worker)
            worker.close()
        fit = [worker for worker in fit if worker in _idle]
        worker = fit[-1] if fit else Worker(spec)
        if fit:
            _idle.remove(worker)
        _busy.add(worker)
        return worker


def _forget() -> None:
    """A forked child must not talk to its parent's workers."""
    global _lock
    _lock = threading.RLock()
    _idle.clear()
    _busy.clear()


os.register_at_fork(after_in_child=_forget)
