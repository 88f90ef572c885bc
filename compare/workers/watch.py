"""The clock and the memory gauge of one job, read from outside the worker."""

import contextlib
import functools
import logging
import math
import time
from dataclasses import replace

import psutil

from compare import runs
from compare.runs import Limits, Run
from compare.workers.status import Phase, Status
from problems.contract.budget import MB

POLL_SECONDS = 0.02
_CHECK_SECONDS = 300.0
_QUICK_COMPILE_SECONDS = 1.0

log = logging.getLogger("solvetwice")


class Watch:
    def __init__(
        self, process: psutil.Process, status: Status, limits: Limits, import_seconds: float
    ) -> None:
        self._process, self._status, self._limits = process, status, limits
        self._allowed = {
            Phase.LOADING: min(max(import_seconds, limits.seconds), 4 * import_seconds),
            Phase.RUNNING: limits.seconds + limits.grace,
            Phase.CHECKING: _CHECK_SECONDS,
        }
        self._sampled = time.monotonic()
        self._peak_mb = 0.0
        self._children: list[psutil.Process] = []
        self._polls = 0

    def breach(self) -> tuple[runs.Status, str] | None:
        now = time.monotonic()
        if now - self._sampled < POLL_SECONDS:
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
