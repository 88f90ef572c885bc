"""One instance at a time: solve it, count its solutions, or go through them."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

from compare import specs
from compare.outcomes import CheckFailed
from compare.runs import DEFAULT_MEMORY_MB, DEFAULT_SECONDS, Limits, Run
from compare.specs import MethodLike
from compare.verdicts import judge_counts
from compare.workers.pool import execute, stream
from compare.workers.wire import Job, Task
from problems import InputError, InvalidWitness, LimitReached, Problem, Skip
from problems.errors import brief


def solve(
    instance: Problem,
    method: MethodLike = "auto",
    *,
    witness: bool = True,
    time_limit: float = DEFAULT_SECONDS,
    memory_limit: float | str = DEFAULT_MEMORY_MB,
    workers: int = 1,
    seed: int = 0,
) -> Run:
    """Run one method in a worker and check its answer.

    A skip, a time-out or a crash is a status of the Run. An answer that the checker rejects raises
    InvalidWitness. With `witness=False` the witness is checked but not sent back.
    """
    limits = Limits.parse(time_limit, memory_limit, workers, seed)
    run = execute(_job(method, instance, limits, "solve", witness))
    if run.fault:
        raise InvalidWitness(f"{run.method} is wrong: {run.fault}")
    return run


def count(
    instance: Problem,
    method: MethodLike | Sequence[MethodLike] = "classic",
    *,
    time_limit: float = DEFAULT_SECONDS,
    memory_limit: float | str = DEFAULT_MEMORY_MB,
) -> int:
    """The exact number of distinct optimal solutions.

    Given several methods, it raises CheckFailed unless they all agree. A count that is cut short
    raises LimitReached, and one that a method does not take raises Skip.
    """
    limits = Limits.parse(time_limit, memory_limit)
    methods = specs.listed(method)
    if not methods:
        raise InputError("name at least one method")
    runs = [execute(_job(m, instance, limits, "count")) for m in methods]
    judgement = judge_counts(runs)
    if judgement.refutes:
        raise CheckFailed(judgement.reason)
    return max(map(_complete_count, runs))


def solutions(
    instance: Problem,
    method: MethodLike = "classic",
    *,
    time_limit: float = math.inf,
    memory_limit: float | str = DEFAULT_MEMORY_MB,
) -> Iterator[Any]:
    """Yield each distinct optimal witness, checked. It raises as `count` does if cut short.

    The worker waits for the consumer, and is stopped when the iterator is closed or dropped.
    """
    limits = Limits.parse(time_limit, memory_limit)
    run = yield from stream(_job(method, instance, limits, "solutions"))
    _complete_count(run)


def _complete_count(run: Run) -> int:
    if run.fault:
        raise InvalidWitness(f"{run.method} is wrong: {run.fault}")
    if run.count is None:
        kind = {"skipped": Skip, "crashed": CheckFailed}.get(run.status, LimitReached)
        raise kind(f"{run.method}: {run.note}")
    return run.count


def _job(method: MethodLike, instance: Any, limits: Limits, task: Task, keep: bool = True) -> Job:
    if not isinstance(instance, Problem):
        raise InputError(f"expected an instance such as Cut.from_grid(...), not {brief(instance)}")
    return Job(specs.parse(method), instance, limits, task, keep)
