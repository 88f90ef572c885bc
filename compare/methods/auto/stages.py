"""A stage of `auto` at work: its budget, what it has handed in, and a process that can pause."""

import mmap
import os
import signal
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Self

import psutil

from compare.methods.plugins.user_code import explain
from problems import Budget, LimitReached, Problem, Result, Skip
from problems.contract.budget import resident_bytes
from problems.contract.method import Stage
from problems.hooks import normalised, packed, unpacked

Listener = Callable[[int | None, int | None, Any], None]  # takes the arguments of `Budget.note`


def attempt(stage: Stage, instance: Problem, budget: Budget) -> Result:
    try:
        return stage.method.solve(instance, budget)
    except (Skip, LimitReached, MemoryError) as reason:
        return _nothing(str(reason) or "out of memory")


class StageBudget(Budget):
    """The run's budget as one stage has it. Its time is also up when `is_over` says so."""

    def __init__(self, whole: Budget, hear: Listener, is_over: Callable[[], bool]) -> None:
        vars(self).update(vars(whole))
        self._hear, self._is_over = hear, is_over

    def expired(self) -> bool:
        return super().expired() or self._is_over()

    def note(self, value: int | None = None, bound: int | None = None, witness: Any = None) -> None:
        self._hear(value, bound, witness)


@dataclass
class Notes:
    """The best that has been handed in. A witness is taken to be of the latest value."""

    value: int | None = None
    bound: int | None = None
    solution: tuple[int | None, Any] | None = None

    @property
    def is_closed(self) -> bool:
        return self.value is not None and self.bound is not None and self.bound >= self.value

    def add(
        self, value: int | None, bound: int | None, witness: Any
    ) -> tuple[int | None, int | None]:
        """Returns the value and the bound, each only if it is an improvement."""
        before = replace(self)
        if value is not None and (self.value is None or value < self.value):
            self.value = int(value)
        if bound is not None and (self.bound is None or bound > self.bound):
            self.bound = int(bound)
        if witness is not None:
            self.solution = self.value, witness
        return (
            None if self.value == before.value else self.value,
            None if self.bound == before.bound else self.bound,
        )

    def as_result(self) -> Result:
        value, witness = self.solution or (None, None)
        return Result("unknown" if value is None else "feasible", value, self.bound, witness)


class Forked:
    """A stage in a copy of this process, since a solver's native code cannot be asked to pause."""

    def __init__(self, stage: Stage, instance: Problem, budget: Budget, hear: Listener) -> None:
        from multiprocessing.connection import Pipe

        self.result: Result | None = None
        self._name, self._instance, self._budget, self._hear = stage.name, instance, budget, hear
        self._is_asked_to_end = mmap.mmap(-1, 1)
        self._reader, self._writer = Pipe(duplex=False)
        self._sending = threading.Lock()  # a solver may call back from several threads
        self._inherited = resident_bytes()
        if not (pid := os.fork()):
            try:
                self._serve(stage)
            finally:
                os._exit(0)
        self._writer.close()
        self._process = psutil.Process(pid)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._signal(signal.SIGKILL)
        os.waitpid(self._process.pid, 0)
        self._reader.close()

    def ask_to_end(self) -> None:
        self._is_asked_to_end[0] = 1

    def run_for(self, seconds: float, then_pause: bool) -> None:
        """Or until it has a result. A pause may fall in mid-message, so it is read only here."""
        if self.result is not None:
            return
        self._signal(signal.SIGCONT)
        end = time.monotonic() + seconds
        try:
            while self.result is None and self._reader.poll(max(0, end - time.monotonic())):
                self._receive()
            taken = self._process.memory_info().rss - self._inherited
            if self.result is None and taken > 0.9 * self._budget.free_bytes():
                self.result = _nothing("the memory limit was reached")
        except (EOFError, OSError, psutil.Error):
            self.result = self.result or _nothing(f"the process of {self._name} died")
        if self.result is not None or then_pause:
            self._signal(signal.SIGSTOP if self.result is None else signal.SIGKILL)

    def _signal(self, number: int) -> None:
        with suppress(ProcessLookupError):
            os.kill(self._process.pid, number)

    def _receive(self) -> None:
        message, sent = self._reader.recv()
        witness = None if sent is None else unpacked(self._instance, sent)
        if isinstance(message, Result):
            self.result = replace(message, witness=witness)
        else:
            value, bound = message
            self._hear(value, bound, witness)

    # The rest runs in the copy.

    def _serve(self, stage: Stage) -> None:
        # With the worker's socket open here, its supervisor would not see it die.
        os.closerange(3, self._writer.fileno())
        os.closerange(self._writer.fileno() + 1, os.sysconf("SC_OPEN_MAX"))
        own_budget = StageBudget(
            self._budget,
            lambda value, bound, witness: self._send((value, bound), witness),
            lambda: bool(self._is_asked_to_end[0]),
        )
        own_budget.workers = max(1, own_budget.workers - bool(stage.share))
        try:
            result = attempt(stage, self._instance, own_budget)
        except Exception as error:
            result = _nothing(f"{stage.name} crashed: {explain(error)}")
        self._send(replace(result, witness=None), result.witness)

    def _send(self, message: Any, witness: Any) -> None:
        instance = self._instance
        sent = None if witness is None else packed(instance, normalised(instance, witness))
        with self._sending:
            self._writer.send((message, sent))


def _nothing(why: str) -> Result:
    return Result("unknown", details={"note": why})
