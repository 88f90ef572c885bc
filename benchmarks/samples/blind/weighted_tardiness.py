"""Total weighted tardiness on one machine, with release times. The jobs are named tuples."""

from dataclasses import dataclass
from itertools import permutations
from typing import NamedTuple

from solvetwice import InvalidWitness, Problem, cpsat


class Job(NamedTuple):
    release: int
    length: int
    due: int
    weight: int


@dataclass(frozen=True)
class Tardiness(Problem):
    """Give each job a start. A job costs its weight for each unit of time that it is late."""

    jobs: tuple[Job, ...]

    def __post_init__(self):
        if not self.jobs:
            raise ValueError("there are no jobs")
        for job in self.jobs:
            if min(job.release, job.due) < 0 or min(job.length, job.weight) < 1:
                raise ValueError(f"{job} has a negative time, or no length or weight")

    def check(self, starts):
        if len(starts) != len(self.jobs):
            raise InvalidWitness("every job needs a start")
        free = cost = 0
        for start, job in sorted(zip(starts, self.jobs, strict=True)):
            if start < max(free, job.release):
                raise InvalidWitness(f"{job} cannot start at {start}")
            free = start + job.length
            cost += job.weight * max(0, free - job.due)
        return cost


PROBLEM = Tardiness


def safe_horizon(jobs):
    return max(job.release for job in jobs) + sum(job.length for job in jobs)


def machine(jobs, model, horizon):
    """Start times of jobs that do not overlap."""
    starts, spans = [], []
    for i, job in enumerate(jobs):
        starts.append(model.new_int_var(job.release, horizon - job.length, f"start{i}"))
        spans.append(model.new_fixed_size_interval_var(starts[i], job.length, f"job{i}"))
    model.add_no_overlap(spans)
    return starts


def penalty(job, start, model, most):
    late = model.new_int_var(0, most, f"late after {start}")
    model.add_max_equality(late, [0, start + job.length - job.due])
    return job.weight * late


def decoder(starts):
    return lambda solver: [solver.value(start) for start in starts]


@cpsat
def reference(data: Tardiness, model):
    """One interval for each job."""
    jobs, horizon = data.jobs, safe_horizon(data.jobs)
    starts = machine(jobs, model, horizon)
    model.minimize(sum(penalty(job, starts[i], model, horizon) for i, job in enumerate(jobs)))
    return decoder(starts)


@cpsat
def right_fancy(data: Tardiness, model):
    """Bounds the lateness of each job, and puts the more urgent of two equally long jobs first."""
    jobs, horizon = data.jobs, safe_horizon(data.jobs)
    starts = machine(jobs, model, horizon)
    for (i, a), (j, b) in permutations(enumerate(jobs), 2):
        urgent = a.release <= b.release and a.due <= b.due and a.weight >= b.weight
        if a.length == b.length and urgent and (a != b or i < j):
            model.add(starts[i] + a.length <= starts[j])
    model.minimize(
        sum(penalty(job, starts[i], model, max(0, horizon - job.due)) for i, job in enumerate(jobs))
    )
    return decoder(starts)


# Right on 60 of 60 (100%) ordinary random instances.
@cpsat
def wrong_a(data: Tardiness, model):
    """Wrong objective: a job due after the total work counts as on time, despite idle time."""
    jobs, horizon = data.jobs, safe_horizon(data.jobs)
    starts = machine(jobs, model, horizon)
    work = min(job.release for job in jobs) + sum(job.length for job in jobs)
    at_risk = [i for i, job in enumerate(jobs) if job.due < work]  # slip
    model.minimize(sum(penalty(jobs[i], starts[i], model, horizon) for i in at_risk))
    return decoder(starts)


# Right on 60 of 60 (100%) ordinary random instances.
@cpsat
def wrong_b(data: Tardiness, model):
    """Too tight: of two identical jobs, each must come before the other."""
    jobs, horizon = data.jobs, safe_horizon(data.jobs)
    starts = machine(jobs, model, horizon)
    for (i, a), (j, b) in permutations(enumerate(jobs), 2):
        urgent = a.release <= b.release and a.due <= b.due and a.weight >= b.weight
        if a.length == b.length and urgent:  # slip
            model.add(starts[i] + a.length <= starts[j])
    model.minimize(sum(penalty(job, starts[i], model, horizon) for i, job in enumerate(jobs)))
    return decoder(starts)


# Right on 60 of 60 (100%) ordinary random instances.
@cpsat
def wrong_c(data: Tardiness, model):
    """Too tight: no job may be later than in the worst case of a machine that never waits."""
    jobs, horizon = data.jobs, safe_horizon(data.jobs)
    starts = machine(jobs, model, horizon)
    end = 0
    for job in sorted(jobs):
        end = max(end, job.release) + job.length
    most = max(0, end - min(job.due for job in jobs))  # slip
    model.minimize(sum(penalty(job, starts[i], model, most) for i, job in enumerate(jobs)))
    return decoder(starts)


SAMPLE = Tardiness(
    (
        Job(release=0, length=7, due=16, weight=2),
        Job(release=3, length=4, due=12, weight=5),
        Job(release=0, length=9, due=27, weight=1),
        Job(release=8, length=6, due=21, weight=4),
        Job(release=12, length=3, due=19, weight=3),
        Job(release=5, length=8, due=33, weight=2),
        Job(release=15, length=6, due=30, weight=3),
        Job(release=10, length=11, due=38, weight=4),
    )
)

REVEALING = {
    "wrong_a": Tardiness((Job(0, 2, 5, 1), Job(10, 4, 15, 2), Job(11, 3, 15, 3))),
    "wrong_b": Tardiness((Job(0, 4, 9, 2), Job(0, 4, 9, 2), Job(2, 3, 7, 3))),
    "wrong_c": Tardiness((Job(0, 8, 8, 1), Job(2, 3, 8, 5))),
}
