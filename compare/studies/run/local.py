"""Runs on this machine, side by side."""

import contextlib
import functools
import logging
import os
import platform
import re
import signal
import threading
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

import psutil

from compare.runs import Run
from compare.studies.plan.planning import PlannedRun
from compare.studies.plan.software import EVERYTHING, versions
from compare.workers import pool
from compare.workers.cores import usable_cores
from compare.workers.jobs import Inspect, Solve, Unfinished
from compare.workers.parallel import end_runs
from formulations.engines.formulation import Formulation
from problems.instance_json import witness_types

Finished = Generator[tuple[PlannedRun, Run, dict[str, Any]], None, None]  # the last is the host
_FROM_OUTSIDE = (-signal.SIGHUP, -signal.SIGKILL, -signal.SIGTERM)
_NO_MODEL = ("skipped", "memout", "crashed")

log = logging.getLogger("solvetwice")


class Cores:
    """Threads queue here until the cores that their run needs are free."""

    def __init__(self, count: int) -> None:
        self._count = count
        self._free = threading.Semaphore(count)
        self._turn = threading.Lock()  # or two runs could each hold half of what they need

    @contextlib.contextmanager
    def holding(self, wanted: int) -> Iterator[None]:
        held = min(wanted, self._count)
        with self._turn:
            for _ in range(held):
                self._free.acquire()
        try:
            yield
        finally:
            self._free.release(held)


def run(tasks: Sequence[PlannedRun], jobs: int) -> Finished:
    """Yield each run as it ends. The next starts only once the caller has dealt with it."""
    usable = usable_cores()
    if jobs > usable:
        log.warning("There are %d cores here, so at most that many runs go at once.", usable)
        jobs = usable
    if (widest := max((threads(task.job) for task in tasks), default=1)) > usable:
        log.warning("Runs with %d workers will share the %d cores here.", widest, usable)
    cores, stopped = Cores(usable), threading.Event()
    host = description(jobs)
    waiting = iter(tasks)
    running: dict[Future[Run], PlannedRun] = {}
    with ThreadPoolExecutor(jobs) as executor:
        try:
            while True:
                for task in islice(waiting, jobs - len(running)):
                    running[executor.submit(perform, task.job, cores, stopped)] = task
                if not running:
                    return
                future = wait(running, return_when=FIRST_COMPLETED).done.pop()
                yield running.pop(future), future.result(), host
        finally:
            stopped.set()
            end_runs(running)


def perform(job: Solve, cores: Cores, stopped: threading.Event) -> Run:
    """A run killed from outside, as when a batch job ends, gets one more chance."""
    with cores.holding(threads(job)):
        for _ in range(2):
            if stopped.is_set():
                raise pool.Cancelled
            result = pool.execute(job)
            if result.return_code not in _FROM_OUTSIDE:
                break
        if "ModuleNotFoundError" in (result.note or ""):  # no record shows that it has appeared
            result = replace(result, inputs={**result.inputs, "unknown a module was missing": ""})
        typed = witness_types(job.instance, result.witness)  # the stored witness is plain JSON
        return _measured(job, replace(result, details={**result.details, **typed}))


def _measured(job: Solve, run: Run) -> Run:
    """With its model's measures. They take a second build, which no clock sees."""
    if job.spec.name == "auto" or not run.is_modelled or run.status in _NO_MODEL:
        return run
    chosen = replace(job.spec, name=run.method.removesuffix(job.spec.suffix))  # under an alias
    solvable = run.checked is not None
    measure = Inspect(chosen, job.instance, job.limits, Formulation.measures, (solvable,))
    try:
        measures = pool.execute(measure).found
    except Unfinished:
        return run
    return replace(run, details={**measures, **run.details})


def threads(job: Solve) -> int:
    """The cores that a run keeps busy. To CP-SAT, 0 workers means all of them."""
    settings = dict(job.spec.settings)
    asked = settings.get("num_workers", settings.get("num_search_workers", job.limits.workers))
    return asked if isinstance(asked, int) and asked > 0 else os.cpu_count() or 1


@functools.cache
def description(jobs: int) -> dict[str, Any]:
    """Of this machine, with so many runs at once."""
    processor = platform.machine()
    with contextlib.suppress(OSError):
        if named := re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text()):
            processor = named[1]
    return {
        "name": platform.node(),
        "processor": processor,
        "cores": usable_cores(),
        "memory_gb": round(psutil.virtual_memory().total / 2**30),
        "system": f"{platform.system()} {platform.release()}",
        "packages": versions(["solvetwice", *EVERYTHING]),
        "jobs": jobs,
    }
