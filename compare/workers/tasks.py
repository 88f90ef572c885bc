"""Inside a worker: run a method against the clock and check its answer."""

import sys
import time
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import psutil

from compare import user_code
from compare.auto import Auto
from compare.external import ProgramFailed, ProgramTimedOut
from compare.runs import Run
from compare.workers import system, wire
from compare.workers.judging import judged
from compare.workers.loading import Loader, as_seen_by, identity_of
from problems import Budget, InvalidWitness, LimitReached, Method, Problem, Skip
from problems.algorithm import Algorithm
from problems.budget import MB
from problems.errors import brief

_RELEASE_ABOVE = 8 * MB
_RETIRE_ABOVE = 256 * MB  # kept after runs, so leaked by something


class Performer:
    def __init__(self, tell: Callable[..., None]) -> None:
        self._tell = tell
        self._process = psutil.Process()
        self._leaked = 0
        self._loader = Loader(tell)

    def perform(self, job: wire.Job) -> None:
        if job.world:
            system.adopt(*job.world)
        candidates = self._loader.load(job.spec, job.problem)
        if job.instance is None:
            run = Run(job.spec.label, "unknown")
        else:
            with job.spec.at_work():
                run = self._choose_and_run(job, job.instance, candidates)
        system.end_children()
        sys.stderr.flush()
        self._tell(wire.DONE, (run, self._leaked > _RETIRE_ABOVE))

    def _choose_and_run(
        self, job: wire.Job, instance: Problem, candidates: dict[str, tuple[Method, str]]
    ) -> Run:
        task = job.task if job.task in ("count", "solutions") else "solve"
        if job.task == "export":  # under an alias, the best of those with one model to write
            candidates = {
                k: v for k, v in candidates.items() if hasattr(v[0], "build")
            } or candidates
        for name, (method, identity) in candidates.items():
            blank = Run(name + job.spec.suffix, "unknown", identity=identity)
            try:
                reason = method.refusal(instance, task)
                if reason is None:
                    self._loader.warm_up(job, name, method, identity)
            except BaseException as error:
                return replace(blank, status="crashed", note=user_code.explain(error))
            if reason is None:
                return self._timed(job, as_seen_by(method, instance), method, blank)
        return Run(job.spec.label, "skipped", note=reason)

    def _timed(self, job: wire.Job, instance: Problem, method: Method, blank: Run) -> Run:
        limits = job.limits
        measures_peak = system.reset_peak_memory()
        idle = self._process.memory_info().rss
        self._tell(wire.STARTED, (blank, idle, time.process_time()))
        budget = Budget(limits.seconds, limits.memory_mb, limits.workers, limits.seed)
        cpu = system.cpu_seconds()
        answer, run = None, None
        try:
            answer = self._call(job, instance, method, budget)
        except BaseException as error:
            run = _stopped_by(error, blank)
        wall, cpu = budget.elapsed(), system.cpu_seconds() - cpu
        peak_mb = max(0, system.peak_memory() - idle) / MB if measures_peak else 0.0
        self._tell(wire.STOPPED)
        if run is None and job.task == "solve":
            run = judged(instance, answer, blank, job.keep_witness)
        elif run is None:
            run = replace(blank, status="optimal", **answer or {})
        if isinstance(method, Auto) and (by := run.details.get("by")):
            stage = next(m for name, m, _ in method.stages(instance, limits.seconds) if name == by)
            run = replace(run, method=by, identity=identity_of(stage))
        build = min(wall, float(budget.build_seconds))
        seconds = {"build": build, "solve": wall - build, "check": budget.elapsed() - wall}
        del answer
        if self._process.memory_info().rss - idle > _RELEASE_ABOVE:
            system.release_memory()
        kept = getattr(run.witness, "nbytes", 0)
        self._leaked = max(0, self._leaked + self._process.memory_info().rss - idle - kept)
        return replace(run, seconds={**seconds, "cpu": cpu}, peak_mb=peak_mb, course=budget.course)

    def _call(self, job: wire.Job, instance: Problem, method: Method, budget: Budget) -> Any:
        """A Result for `solve`; for the other tasks, the fields of the Run."""
        if job.task == "solve":
            return method.solve(instance, budget)
        if job.task == "diagnose":
            from formulations.diagnosis import rejecting_constraints

            return {"note": rejecting_constraints(method, instance, job.argument, budget)}
        if job.task == "export":
            from formulations.export import export

            return {"details": export(method, instance, job.argument, budget)}
        if job.task == "count" and isinstance(method, Algorithm) and method.counter:
            total = method.count(instance, budget)
            if not hasattr(total, "__index__") or total < 0:
                raise TypeError(f"a count must be a whole number, not {total!r}")
            return {"count": int(total)}
        return self._enumerate(job, instance, method, budget)

    def _enumerate(
        self, job: wire.Job, instance: Problem, method: Method, budget: Budget
    ) -> dict[str, Any]:
        total = 0
        values, seen = set(), set()

        def emit(witness: Any) -> None:
            nonlocal total
            witness = instance.normalise(witness)
            values.add(instance.check(witness) or 0)
            if len(values) > 1:
                raise InvalidWitness(f"the solutions differ in value: {values}")
            total += 1
            if job.spec.is_plugin and isinstance(method, Algorithm):
                seen.add(instance.parts(witness))
                if len(seen) < total:
                    raise InvalidWitness(f"it lists {brief(witness)} twice")
            if job.task == "solutions":
                self._tell(wire.SOLUTION, instance.packed(witness))

        method.solutions(instance, budget, emit)
        return {"count": total, "checked": min(values, default=None)}


def _stopped_by(error: BaseException, blank: Run) -> Run:
    match error:
        case Skip():
            return replace(blank, status="skipped", note=str(error))
        case LimitReached():
            return replace(blank, status="unknown", note=str(error))
        case InvalidWitness():
            return replace(blank, status="unknown", fault=str(error))
        case MemoryError():
            return replace(blank, status="memout", note="it ran out of memory")
        case ProgramTimedOut():
            return replace(blank, status="timeout", note="stopped at the time limit")
    ours = isinstance(error, ProgramFailed) or type(error).__name__ == "InvalidModel"
    return replace(blank, status="crashed", note=str(error) if ours else user_code.explain(error))
