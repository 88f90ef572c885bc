"""What a method may spend on one run, and where it records its progress."""

import copy
import functools
import math
import mmap
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import psutil

from problems.errors import LimitReached

MB = 2**20
_OFFER_SHARE = 0.02


class Runner:
    """The other side of a budget, which all the stages of a run share: its clock and its record.

    This one hears nothing. A worker has its own, which passes on what the method hands in.
    """

    def __init__(self) -> None:
        self.start = time.perf_counter()
        self.held_bytes = resident_bytes()  # which are not the run's
        self.build_seconds = 0.0
        self.trace: list[tuple[float, int | None, int | None]] = []  # seconds, value and bound
        self.next_offer = math.inf
        self.deadline = math.inf  # seconds after which nothing more is wanted of the run
        self._paused_at: float | None = None

    def elapsed(self) -> float:
        return (self._paused_at or time.perf_counter()) - self.start

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Time that is not the method's."""
        self._paused_at = paused_at = time.perf_counter()
        try:
            yield
        finally:
            self.start += time.perf_counter() - paused_at
            self._paused_at = None

    def hear(self, value: int | None, bound: int | None, witness: Any) -> None:
        pass

    def warm_up(self, stage: Any, may_compile: bool) -> bool:
        """Make a stage ready, off the clock; False if that takes a compiler and none is allowed."""
        with self.paused():
            stage.method.warm_up()
        return True


class Budget:
    """Time, memory, threads and the seed of one run. The clock starts when it is made.

    The runner enforces both limits from outside. A method that watches them can stop by itself
    and hand in its best so far.
    """

    def __init__(
        self,
        seconds: float = math.inf,
        memory_mb: float = 4096,
        workers: int = 1,
        seed: int = 0,
        *,
        runner: Runner | None = None,
    ) -> None:
        self.workers = workers
        self.seed = seed
        self.runner = runner or Runner()
        self._seconds, self._bytes = seconds, memory_mb * MB

    def elapsed(self) -> float:
        return self.runner.elapsed()

    def remaining(self) -> float:
        """Seconds left; may be infinite."""
        return max(0.0, min(self._seconds, self.runner.deadline) - self.elapsed())

    def expired(self) -> bool:
        return self.elapsed() >= min(self._seconds, self.runner.deadline)

    def free_bytes(self) -> int:
        """How much more memory the run may take."""
        taken = resident_bytes() - self.runner.held_bytes
        return max(0, int(min(self._bytes - taken, 2**62)))

    def require(self, extra_bytes: int = 0) -> None:
        """Raise LimitReached if the time is up, or if that much more memory is not to be had."""
        if self.expired():
            raise LimitReached("the time limit was reached")
        if extra_bytes and extra_bytes > self.free_bytes():
            raise LimitReached("the next step would pass the memory limit")

    def within(self, seconds: float) -> "Budget":
        """A budget for one stage: it ends within `seconds`, and records into this one."""
        stage = copy.copy(self)
        stage._seconds = min(self._seconds, self.elapsed() + seconds)
        return stage

    @contextmanager
    def building(self) -> Iterator[None]:
        """The time in this block is counted as building a model. It is still on the clock."""
        started = self.elapsed()
        try:
            yield
        finally:
            self.runner.build_seconds += self.elapsed() - started

    def note(self, value: int | None = None, bound: int | None = None, witness: Any = None) -> None:
        """Hand in a new incumbent's value, a proven bound or a solution.

        Values and bounds make the convergence curves. If the method is later stopped or crashes,
        the best of what it has handed in is its answer.
        """
        value, bound = (None if each is None else int(each) for each in (value, bound))
        if value is not None or bound is not None:
            self.runner.trace.append((self.elapsed(), value, bound))
        self.runner.hear(value, bound, witness)

    def offer(self, witness: Callable[[], Any]) -> None:
        """Hand in a solution that is costly to make, if that takes a small share of the run."""
        started = time.perf_counter()
        if self.elapsed() >= self.runner.next_offer:
            self.note(witness=witness())
            cost = time.perf_counter() - started
            self.runner.next_offer = self.elapsed() + cost / _OFFER_SHARE


def resident_bytes() -> int:
    if sys.platform == "linux":  # psutil takes ten times as long, and each run asks thrice
        return int(os.pread(own_file("statm"), 100, 0).split()[1]) * mmap.PAGESIZE
    return psutil.Process().memory_info().rss


@functools.cache
def own_file(name: str, flags: int = os.O_RDONLY) -> int:
    """A descriptor of this process's file in /proc, which is kept open."""
    return os.open(f"/proc/self/{name}", flags)


os.register_at_fork(after_in_child=own_file.cache_clear)
