"""Inside a worker: load a method, warm it up, run it against the clock and check its answer."""

import functools
import gc
import sys
import time
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any

import psutil

from compare import plugins
from compare.auto import Auto
from compare.external import Program, ProgramFailed, ProgramTimedOut
from compare.pickling import code_digest
from compare.runs import Run
from compare.specs import PluginFile, Spec
from compare.workers import system, wire
from compare.workers.judging import judged
from problems import Budget, InputError, InvalidWitness, LimitReached, Method, Problem, Skip
from problems.algorithm import Algorithm
from problems.budget import MB
from problems.errors import brief

_RELEASE_ABOVE = 8 * MB
_RETIRE_ABOVE = 256 * MB  # kept after runs, so leaked by something


class Performer:
    def __init__(self, tell: Callable[..., None]) -> None:
        self._tell = tell
        self._process = psutil.Process()
        self._warm: set[str] = set()
        self._leaked = 0
        self._load = functools.lru_cache(maxsize=64)(self._load_afresh)

    def perform(self, job: wire.Job) -> None:
        if job.world:
            system.adopt(*job.world)
        if job.instance is None:
            run = Run(job.spec.label, "unknown", details=self._inspect(job.spec, job.problem))
        else:
            candidates = self._load(job.spec, job.problem)
            run = self._choose_and_run(job, job.instance, candidates)
        system.end_children()
        sys.stderr.flush()
        self._tell(wire.DONE, (run, self._leaked > _RETIRE_ABOVE))

    def _inspect(self, spec: Spec, problem: type[Problem]) -> dict[str, Any]:
        """Load a method. For a file, find the modules that it imports, as they are on disk now."""
        self._load(spec, problem)
        if not isinstance(spec, PluginFile):
            return {}
        helpers = plugins.load(spec.path, spec.source, spec.helpers)[1]
        if not spec.helpers and not plugins.are_on_disk(Path(spec.path).parent, helpers):
            plugins.load.cache_clear()
            self._load.cache_clear()
            self._load(spec, problem)
            helpers = plugins.load(spec.path, spec.source, spec.helpers)[1]
        return {"helpers": helpers}

    def _load_afresh(self, spec: Spec, problem: type[Problem]) -> dict[str, tuple[Method, str]]:
        """Each candidate with its identity. Under an alias, those that take the settings."""
        if spec.is_plugin:
            self._tell(wire.LOADING)
        try:
            loaded = spec.load(problem)
        except InputError:
            raise
        except Exception as error:
            raise InputError(f"cannot load {spec.name}: {plugins.explain(error)}") from None
        candidates, errors = {}, []
        for name, method in loaded.items():
            if method.problem and method.problem.name != problem.name:
                raise InputError(f"{name} solves {method.problem.name}, not {problem.name}")
            try:
                candidates[name] = method.configure(**dict(spec.settings)), _identity(method)
            except InputError as error:
                errors.append(f"{name}: {error}")
        if not candidates:
            raise InputError(errors[0] if errors else f"{problem.name} has no {spec.name} method")
        return candidates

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
                    self._warm_up(job, name, method, identity)
            except BaseException as error:
                return replace(blank, status="crashed", note=plugins.explain(error))
            if reason is None:
                return self._timed(job, _as_seen_by(method, instance), method, blank)
        return Run(job.spec.label, "skipped", note=reason)

    def _warm_up(self, job: wire.Job, name: str, method: Method, identity: str) -> None:
        if isinstance(method, Auto) and job.instance:
            for stage_name, stage, _ in method.stages(job.instance, job.limits.seconds):
                self._warm_up(job, stage_name, stage, _identity(stage))
        elif identity not in self._warm and job.task != "export":
            compiles = isinstance(method, Algorithm)
            self._tell(wire.LOADING if compiles and job.spec.is_plugin else wire.WARMING, name)
            with system.taking_turns() if compiles and not job.spec.is_plugin else nullcontext():
                method.warm_up()
            self._warm.add(identity)
            system.release_memory()
            gc.freeze()  # or a collection that walks all the libraries lands in some run's time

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
            run = replace(run, method=by, identity=_identity(stage))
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
    return replace(blank, status="crashed", note=str(error) if ours else plugins.explain(error))


def _as_seen_by(method: Method, instance: Problem) -> Problem:
    """A problem in a plug-in's file is loaded here and in the caller, and so is two classes."""
    if method.problem is None or isinstance(instance, method.problem):
        return instance
    twin = object.__new__(method.problem)
    vars(twin).update(vars(instance))
    return twin


def _identity(method: Method) -> str:
    """The same for one function however it is named, configured or sent here."""
    if isinstance(method, Program):
        return repr(method.words)
    function = method.function
    return f"{getattr(function, '__qualname__', '')}@{_origin(function)}"


def _origin(function: Any) -> str:
    code = getattr(function, "__code__", None)
    if code and not plugins.is_users_file(code.co_filename) and code.co_filename != "<string>":
        return f"{function.__module__}:{code.co_firstlineno}"
    return code_digest(function)
