"""Trying the methods on one step. This runs on the threads that wait for workers."""

import math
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
from compare.verdicts import Judgement, judge
from compare.workers.jobs import Inspect, Unfinished
from compare.workers.pool import execute
from formulations.analysis.probing import Probed

_SHARE_OF_A_SEARCH = 1 / 30  # of its time, for one instance; but at least a second
_GRACE_SECONDS = 0.2
_TINY_SECONDS, _CONFIRMING_SECONDS = 10.0, 5.0
_DEEP_SIZE = 200  # from which an honest recursion may use up Python's stack
_PROBING_SECONDS, _PROBING_SHARE = 1.0, 0.2  # the ration: at first, and of the time for solving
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
    is_alone: bool = False  # the answer is proved, but there is no second method to confirm it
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
        self._ration = _PROBING_SECONDS if methods[1:] else math.inf

    @property
    def seconds(self) -> float:
        """For one run."""
        start_up = max(method.start_up for method in self._methods)
        usual = max(1.0, self._search_seconds * _SHARE_OF_A_SEARCH) + 3 * start_up
        return min(usual, self._panel.limits.seconds)

    def attempts(self, step: Step, cost: Cost) -> list[Attempt]:
        if step.probe is None:
            return [self._solved(step, cost)]
        if step.probe.is_rationed and self._ration <= 0:
            return [Attempt(step)]
        models = [method for method in self._methods if self._can_probe(method, step, cost)]
        arguments = step.probe.arguments(self._panel) if models else ()
        found = {model: self._probed(model, step, cost, arguments) for model in models}
        attempts = [Attempt(step, probed={model: each.solutions for model, each in found.items()})]
        for number, lead in enumerate(lead for each in found.values() for lead in each.leads):
            if following := step.probe.step_for(number, lead.data):
                hints = [] if lead.witness is None else [lead.witness]
                attempts.append(self._solved(replace(following, hints=hints), cost))
        return attempts

    def sudden_stop(self, method: TestedMethod) -> Attempt | None:
        """An instance on which a method hangs, and is not merely slow."""
        step = method.suspicious_hang(self.seconds)
        if step is None or (step.cost and step.cost.tiny):  # which has had as long, and its outcome
            return None
        panel = replace(self._panel.only([method.spec], _CONFIRMING_SECONDS), named=1)
        trial = panel.try_on(step.instance)
        if (run := trial.runs[0]).proved or run.status in ("crashed", "skipped"):
            return None
        reason = (
            f"{method.spec.label} stops answering, which its times on smaller instances do not "
            f"explain: {run.note or run.answer}"
        )
        return Attempt(
            step,
            trial=replace(trial, judgement=Judgement("inconclusive", reason), has_stopped=True),
        )

    def _can_probe(self, method: TestedMethod, step: Step, cost: Cost) -> bool:
        slow = sum(size <= cost.size for size in self._slow_probes[method])
        if slow >= _MOST_SLOW_PROBES or not (method.builds_model and method.takes(step.instance)):
            return False
        return not method.is_beyond_reach(step, cost._replace(forcing=True))

    def _probed(self, method: TestedMethod, step: Step, cost: Cost, arguments: Any) -> Probed:
        assert step.probe is not None
        limits = self._panel.limits.within(self.seconds)
        started, found = time.monotonic(), Probed(0, [])
        with suppress(Unfinished):  # a crash shows again when such an instance is solved
            job = Inspect(method.spec, step.instance, limits, step.probe.function, arguments)
            found = execute(job).found
        spent = time.monotonic() - started
        self._ration -= spent if step.probe.is_rationed else 0
        if spent > limits.seconds + _GRACE_SECONDS:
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
            hints=step.hints,
        )
        started = time.monotonic()
        runs = panel.runs_on(step.instance)
        spent = time.monotonic() - started
        self._ration += _PROBING_SHARE * spent
        waited = spent - sum(run.wall for run in runs.values())
        counters = {spec for spec, method in active.items() if method.only_counts and panel.counts}
        took = {s: run for s, run in runs.items() if run.status != "skipped" or s in counters}
        if took.keys().isdisjoint(active):
            return Attempt(step, given, runs, None, waited)
        if not cost.tiny and not judge(list(took.values())).refutes:
            took = {
                spec: run for spec, run in took.items() if _kept_up(run, cost) or spec in counters
            }
        trial = panel.judged(step.instance, took)
        runs |= zip(trial.specs, trial.runs, strict=True)
        is_open = trial.judgement.verdict == "inconclusive"
        is_everyone = len(active) == len(self._methods) and not panel.standby
        is_alone = is_open and is_everyone and all(run.proved for run in runs.values())
        is_open &= not is_alone
        ran = [spec for spec in active if runs[spec].status != "skipped"]
        behind = [spec for spec in ran if not _kept_up(runs[spec], cost) and spec not in counters]
        for spec in behind or (ran if is_open else []):
            active[spec].misses.append(step)
        for spec in ran:
            active[spec].note(step, cost, runs[spec])
        return Attempt(
            step, given, runs, None if is_open and not cost.tiny else trial, waited, is_alone
        )


def _kept_up(run: Run, cost: Cost) -> bool:
    """A crash is an answer of a kind."""
    is_at_limit = run.too_deep and cost.size >= _DEEP_SIZE
    return run.proved or (run.status == "crashed" and not is_at_limit)
