"""Several methods on one instance."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from compare.runs import Limits, Run
from compare.specs import Spec
from compare.verdicts import Judgement, judge, judge_counts
from compare.workers.pool import execute
from compare.workers.wire import Job
from problems import Problem


@dataclass(frozen=True)
class Trial:
    """A run for each method of a panel, in its order, and what they amount to."""

    instance: Problem
    runs: tuple[Run, ...]
    judgement: Judgement


@dataclass(frozen=True)
class Panel:
    """The methods to compare. The first `named` of them are those that the user asked for."""

    specs: tuple[Spec, ...]
    limits: Limits
    named: int = 0
    counts: bool = False
    keep_witness: bool = True

    def only(self, positions: Sequence[int], seconds: float) -> "Panel":
        limits = replace(self.limits, seconds=min(seconds, self.limits.seconds))
        return Panel(tuple(self.specs[i] for i in positions), limits, counts=self.counts)

    def try_on(self, instance: Problem) -> Trial:
        jobs = [Job(spec, instance, self.limits, "solve", self.keep_witness) for spec in self.specs]
        runs = [execute(job) for job in jobs]
        judgement = judge(runs, range(self.named))
        if self.counts and judgement.verdict == "agree":
            counted = [
                _held_to(run, execute(replace(job, task="count")))
                for run, job in zip(runs, jobs, strict=True)
            ]
            judgement = judge_counts(counted, range(self.named))
            runs = [
                replace(run, count=tally.count, fault=tally.fault)
                for run, tally in zip(runs, counted, strict=True)
            ]
        return Trial(instance, tuple(runs), judgement)


def _held_to(solved: Run, counted: Run) -> Run:
    """A count, in the light of the same method's optimum."""
    if solved.proved and counted.status == "skipped":
        return replace(counted, status="unknown")  # it took the board, so it owes a count
    if solved.proved and counted.checked not in (None, solved.interval[0]):
        return replace(counted, fault=f"it is worth {counted.checked}, not {solved.answer}")
    return counted
