"""Trying the methods on one step. This runs on the threads that wait for workers."""

import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from compare.methods.specs import Spec
from compare.runs import Run
from compare.search.panel import Panel, Trial
from compare.search.sources.source import Cost, Step
from compare.search.tested import TestedMethod
from compare.verdicts import judge
from compare.workers.jobs import Inspect, Solve, Unfinished
from compare.workers.pool import execute
from formulations.analysis.probing import Probed, probe
from problems import Problem

_SHARE_OF_A_SEARCH = 1 / 30  # of its time, for one instance; but at least a second
_GRACE_SECONDS = 0.2
_OPTIMUM_SECONDS = 0.1
_TINY_SECONDS = 10.0
_MOST_SLOW_PROBES = 2  # after which no instance as large is probed


@dataclass
class Attempt:
    """`given` are the methods that take the instance. The trial leaves out those that did not keep
    up, and is None if all are."""

    step: Step
    given: Sequence[TestedMethod] = ()
    runs: dict[Spec, Run] = field(default_factory=dict)
    trial: Trial | None = None
    waited: float = 0.0  # seconds outside all runs
    probed: dict[TestedMethod, int] = field(default_factory=dict)  # solutions


def in_full(panel: Panel, methods: Sequence[TestedMethod], steps: list[Step]) -> list[Attempt]:
    """For instances that were asked for: every method gets its whole time limit."""
    instances = [step.instance for step in steps]
    trials = panel.try_on_all(instances) if instances[1:] else [panel.try_on(instances[0])]
    return [
        Attempt(step, methods, dict(zip(trial.specs, trial.runs, strict=True)), trial)
        for step, trial in zip(steps, trials, strict=True)
    ]


class WithinReach:
    """For a search: an instance gets a moment, and only from the methods that may keep up."""

    def __init__(
        self, panel: Panel, methods: Sequence[TestedMethod], search_seconds: float
    ) -> None:
        self._panel, self._methods, self._search_seconds = panel, methods, search_seconds
        self._slow_probes: dict[TestedMethod, list[int]] = {method: [] for method in methods}

    @property
    def seconds(self) -> float:
        """For one run."""
        start_up = max(method.start_up for method in self._methods)
        usual = max(1.0, self._search_seconds * _SHARE_OF_A_SEARCH) + 3 * start_up
        return min(usual, self._panel.limits.seconds)

    def attempts(self, step: Step, cost: Cost) -> list[Attempt]:
        if step.witnesses is None:
            return [self._solved(step, cost)]
        models = [method for method in self._methods if self._can_probe(method, step, cost)]
        witnesses = step.witnesses or (self._optimum(step.instance) if models else ())
        found = {model: self._probed(model, step, cost, witnesses) for model in models}
        leads = dict.fromkeys(b for each in found.values() for b in each.boards(step.instance))
        steps = (
            replace(step, name=f"{step.name}-lead-{i}", instance=lead, witnesses=None)
            for i, lead in enumerate(leads)
        )
        probed = Attempt(step, probed={model: each.solutions for model, each in found.items()})
        return [probed, *(self._solved(each, cost) for each in steps)]

    def _can_probe(self, method: TestedMethod, step: Step, cost: Cost) -> bool:
        slow = sum(size <= cost.size for size in self._slow_probes[method])
        if slow >= _MOST_SLOW_PROBES or not (method.builds_model and method.takes(step.instance)):
            return False
        return not method.is_beyond_reach(step, cost._replace(forcing=True))

    def _optimum(self, instance: Problem) -> list[Any]:
        limits = self._panel.limits.within(_OPTIMUM_SECONDS)
        runs = (execute(Solve(spec, instance, limits)) for spec in self._panel.standby[:1])
        return [run.witness for run in runs if run.checked is not None]

    def _probed(self, method: TestedMethod, step: Step, cost: Cost, witnesses: Any) -> Probed:
        limits = self._panel.limits.within(self.seconds)
        seed = step.name if step.witnesses else None
        started, found = time.monotonic(), Probed(0, [])
        with suppress(Unfinished):  # a crash shows again when such an instance is solved
            job = Inspect(method.spec, step.instance, limits, probe, (witnesses, seed))
            found = execute(job).found
        if time.monotonic() - started > limits.seconds:
            self._slow_probes[method].append(cost.size)
        return found

    def _solved(self, step: Step, cost: Cost) -> Attempt:
        given = [method for method in self._methods if method.takes(step.instance)]
        active = {each.spec: each for each in given if not each.is_beyond_reach(step, cost)}
        if not active:
            return Attempt(step, given)
        limits = self._panel.limits.within(_TINY_SECONDS if cost.tiny else self.seconds)
        panel = replace(
            self._panel,
            specs=tuple(active),
            named=sum(spec in active for spec in self._panel.specs[: self._panel.named]),
            limits=replace(limits, grace=_GRACE_SECONDS),
        )
        started = time.monotonic()
        runs = panel.runs_on(step.instance)
        waited = time.monotonic() - started - sum(run.wall for run in runs.values())
        counters = {spec for spec, method in active.items() if method.only_counts and panel.counts}
        took = {s: run for s, run in runs.items() if run.status != "skipped" or s in counters}
        if took.keys().isdisjoint(active):
            return Attempt(step, given, runs, None, waited)
        if not cost.tiny and not judge(list(took.values())).refutes:
            took = {spec: run for spec, run in took.items() if _kept_up(run) or spec in counters}
        trial = panel.judged(step.instance, took)
        runs |= zip(trial.specs, trial.runs, strict=True)
        is_open = trial.judgement.verdict == "inconclusive"
        ran = [spec for spec in active if runs[spec].status != "skipped"]
        behind = [spec for spec in ran if not _kept_up(runs[spec]) and spec not in counters]
        for spec in behind or (ran if is_open else []):
            active[spec].misses.append(step)
        for spec in (spec for spec in ran if cost.tiny and runs[spec].proved):
            active[spec].start_up = min(active[spec].start_up or runs[spec].wall, runs[spec].wall)
        return Attempt(step, given, runs, None if is_open and not cost.tiny else trial, waited)


def _kept_up(run: Run) -> bool:
    return run.proved or (run.status == "crashed" and not run.too_deep)
