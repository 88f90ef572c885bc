"""One worker process, seen from outside: send it a job, watch its time and memory, kill it."""

import contextlib
import functools
import logging
import math
import os
import pickle
import selectors
import signal
import subprocess
import time
from collections.abc import Generator, Hashable
from dataclasses import replace
from typing import Any

import psutil

from compare import runs
from compare.methods.plugins.pickling import dumps
from compare.methods.plugins.user_code import place_in_dump
from compare.methods.programs import ending
from compare.methods.specs import Catalogued, Spec
from compare.runs import Limits, Run, amended
from compare.workers import wire
from compare.workers.inputs import Record, changed
from compare.workers.jobs import Job
from compare.workers.launching import environment, folder, launch
from compare.workers.status import Phase, Status
from compare.workers.system import kill_descendants
from problems import InputError
from problems.contract.budget import MB
from problems.hooks import unpacked

IMPORT_SECONDS = 15.0  # for a plug-in to load, unless the time limit is longer
_POLL_SECONDS = 0.02
_CHECK_SECONDS = 300.0
_QUICK_COMPILE_SECONDS = 1.0

log = logging.getLogger("solvetwice")


def kind_for(spec: Spec) -> str:
    """Users' code never shares a worker with the catalogue: it cannot tamper with what it is
    checked against, and killing it costs no warm kernels."""
    side = "catalogue" if isinstance(spec, Catalogued) else "user"
    return f"recorded {side}" if spec.is_recorded else side


class _Watch:
    """The clock and the memory gauge of one job."""

    def __init__(self, process: psutil.Process, status: Status, limits: Limits) -> None:
        self._process, self._status, self._limits = process, status, limits
        self._allowed = {
            Phase.LOADING: min(max(IMPORT_SECONDS, limits.seconds), 4 * IMPORT_SECONDS),
            Phase.RUNNING: limits.seconds + limits.grace,
            Phase.CHECKING: _CHECK_SECONDS,
        }
        self._sampled = time.monotonic()
        self._peak_mb = 0.0
        self._children: list[psutil.Process] = []
        self._polls = 0

    def breach(self) -> tuple[runs.Status, str] | None:
        now = time.monotonic()
        if now - self._sampled < _POLL_SECONDS:
            return None
        self._sampled = now
        phase, spent = self._status.phase, now - self._status.since
        if phase != self._status.phase:
            return None
        if phase == Phase.COMPILING and spent > _QUICK_COMPILE_SECONDS:
            _announce(self._status.blank().method)
        if spent > self._allowed.get(phase, math.inf):
            doing = {Phase.LOADING: "loading", Phase.CHECKING: "being checked"}.get(phase)
            return "timeout", f"still {doing or 'running'} after {spent:.1f} s"
        if phase == Phase.RUNNING:
            taken = (self._resident() - self._status.idle_bytes) / MB
            if self._status.phase == Phase.RUNNING:
                self._peak_mb = max(self._peak_mb, taken)
            if self._peak_mb > self._limits.memory_mb:
                return "memout", self._too_much()
        return None

    def finished(self, run: Run) -> Run:
        self._peak_mb = max(self._peak_mb, run.peak_mb)
        if self._peak_mb > self._limits.memory_mb:  # between two samples
            blank = self._status.blank()
            run = replace(blank, status="memout", note=self._too_much(), seconds=run.seconds)
        return run if run.peak_mb == self._peak_mb else replace(run, peak_mb=self._peak_mb)

    def lost(self, status: runs.Status, note: str) -> Run:
        wall = cpu = 0.0
        if self._status.phase == Phase.RUNNING:
            wall = time.monotonic() - self._status.since
            with contextlib.suppress(psutil.Error):
                cpu = max(0.0, sum(self._process.cpu_times()[:2]) - self._status.cpu_at_start)
        seconds = {"build": 0.0, "solve": wall, "check": 0.0, "cpu": cpu}
        blank = self._status.blank()
        return replace(blank, status=status, note=note, seconds=seconds, peak_mb=self._peak_mb)

    def _too_much(self) -> str:
        return f"it took {self._peak_mb:,.0f} MB, and the limit is {self._limits.memory_mb:,.0f}"

    def _resident(self) -> int:
        total = 0
        with contextlib.suppress(psutil.Error):
            if self._polls % 10 == 0:  # listing processes costs far more than asking after one
                self._children = self._process.children(recursive=True)
            self._polls += 1
            total = self._process.memory_info().rss
        for child in self._children:
            with contextlib.suppress(psutil.Error):
                total += child.memory_full_info().uss  # a fork shares most of its pages
        return total


@functools.cache
def _announce(method: str) -> None:
    """Once, though several workers may be at it."""
    log.info("compiling the kernels of %s; this happens once", method)


@functools.lru_cache(maxsize=8)
def _fixed_during(check: str, problem: type) -> tuple[Any, dict[type, bytes]]:
    """What every job of a check carries. Packing it anew would take as long as a small solve."""
    return (folder(), environment()), {problem: dumps(problem, problem)}


class Worker:
    """A fresh interpreter, never a fork, so that scripts need no `__main__` guard."""

    def __init__(self, spec: Spec) -> None:
        self.kind = kind_for(spec)
        self._record = Record() if spec.is_recorded else None
        launched = launch(self._environment(), is_plain=self.kind == "catalogue")
        self._popen, self._channel, self._lifeline, self._dump, shared = launched
        with shared:
            self._status = Status.in_file(shared.fileno())
        self._process = psutil.Process(self._popen.pid)
        self._selector = selectors.PollSelector()
        self._selector.register(self._channel, selectors.EVENT_READ)
        self._incumbent: Any = None
        self.reusable = True
        self.owner: Hashable = None  # the only plug-in whose jobs it takes

    @property
    def alive(self) -> bool:
        return self._popen.poll() is None

    def is_stale_for(self, spec: Spec) -> bool:
        """Whether something that it has read, and may still hold, has changed."""
        return bool(self._record and changed(self._record.inputs, spec))

    def kill(self) -> None:
        """End the worker and all that it started. Safe from any thread."""
        self.reusable = False
        if self._popen.returncode is None:
            kill_descendants(self._process)
            self._signal_group(signal.SIGKILL)

    def close(self) -> None:
        self.kill()
        self._popen.wait()
        self._channel.close()
        self._dump.close()
        os.close(self._lifeline)
        if self._record:
            self._record.close()

    def reserve(self, owner: Hashable) -> None:
        """Freeze what a plug-in has left running, so that it takes no time from other methods."""
        self.owner = owner
        self._signal_group(signal.SIGSTOP)

    def perform(self, job: Job[Any]) -> Generator[Any, None, tuple[Run, Any]]:
        """Yield any solutions that the job streams, and return its run and its product."""
        if self.kind == "catalogue":
            pickled = dumps(job, job.problem)
        elif job.traced_as and not self._record:
            world, ready = _fixed_during(job.traced_as, job.problem)
            pickled = dumps(replace(job, world=world), job.problem, ready=ready)
        else:
            pickled = dumps(replace(job, world=(folder(), self._environment())), job.problem)
        self._status.reset(job.spec.label)
        self.reusable, self._incumbent = False, None
        if self.owner is not None:
            self._signal_group(signal.SIGCONT)
        began = time.time_ns()
        try:
            run, product = yield from self._supervised(job, pickled)
        finally:
            if self._record:
                self._record.update(job.spec, began)
                if self._record.is_one_methods:
                    self.reserve(job.owner)
        run = job.salvage(run, self._status.value, self._status.bound, self._incumbent)
        return amended(run, inputs=dict(self._record.inputs)) if self._record else run, product

    def _environment(self) -> dict[str, str]:
        return self._record.added_to(environment()) if self._record else environment()

    def _supervised(self, job: Job[Any], pickled: bytes) -> Generator[Any, None, tuple[Run, Any]]:
        watch = _Watch(self._process, self._status, job.limits)
        try:
            wire.send(self._channel, pickled)
            while not (breach := watch.breach()):
                if not self._selector.select(_POLL_SECONDS):
                    continue
                match wire.receive(self._channel):
                    case wire.Done(run, product, state):
                        self.reusable = state != "worn out"
                        if state == "occupied":
                            self.reserve(job.owner)
                        else:
                            self.owner = None
                        run = watch.finished(run)
                        return run, None if run.status == "memout" else product
                    case wire.Refused(reason):
                        self.reusable = self.owner is None
                        raise InputError(reason)
                    case wire.Incumbent(sent):
                        self._incumbent = sent
                    case wire.Listed(sent):
                        yield unpacked(job.instance, sent)
                        wire.send(self._channel, pickle.dumps(None))
            return self._lost(watch, *breach, self._place()), None
        except (EOFError, ConnectionError):
            with contextlib.suppress(subprocess.TimeoutExpired):
                self._popen.wait(timeout=1)
            code = self._popen.returncode
            what = "closed its connection" if code is None else ending(code)
            run = self._lost(watch, "crashed", f"its process {what}", self._dumped_place())
            return replace(run, details={"return_code": code}), None

    def _lost(self, watch: _Watch, status: runs.Status, reason: str, place: str) -> Run:
        run = watch.lost(status, reason + place)
        self.kill()
        if self._status.phase == Phase.LOADING:
            raise InputError(f"cannot load {run.method}: {run.note}")
        return run

    def _signal_group(self, number: int) -> None:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(self._popen.pid, number)

    def _place(self) -> str:
        """Where in the user's code the worker is now."""
        self._popen.send_signal(signal.SIGUSR1)
        for _ in range(20):
            time.sleep(0.005)
            if os.fstat(self._dump.fileno()).st_size:
                break
        time.sleep(0.005)
        return self._dumped_place()

    def _dumped_place(self) -> str:
        return place_in_dump(os.pread(self._dump.fileno(), 2**16, 0).decode(errors="replace"))
