"""Inside a worker: choose a method that takes the job, and run it against the clock."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from functools import lru_cache
from typing import Any

from compare.methods.plugins import user_code
from compare.methods.plugins.tracing import Tracer
from compare.methods.programs import ProgramTimedOut
from compare.methods.specs import Spec
from compare.runs import Run, amended
from compare.workers import quiet, system, wire
from compare.workers.jobs import Declared, Job, Solve
from compare.workers.loading import Candidates, Loader, identity_of
from compare.workers.status import Phase, Status
from problems import Budget, InvalidWitness, LimitReached, Method, Problem, Skip
from problems.contract.budget import MB, Runner, resident_bytes
from problems.contract.laziness import evaluated
from problems.contract.method import Stage
from problems.errors import MethodFailed
from problems.hooks import normalised, packed, sense_of, signed

_FIRST_OFFER_SECONDS = 0.1
_LEAST_SECONDS = 2.0  # for a run that has already refuted its rival
_RELEASE_ABOVE = 8 * MB
_RETIRE_ABOVE = 256 * MB  # kept after runs, so leaked by something


class Performer:
    def __init__(self, channel: wire.Channel, status: Status) -> None:
        self._channel, self._status = channel, status
        self._leaked = 0
        self._measures_peak = False
        self._loader = Loader(status)

    def perform(self, job: Job[Any]) -> None:
        if job.world:
            system.adopt(*job.world)
        candidates, compiled = self._loader.load(job.spec, job.problem), self._loader.compiling
        if job.instance is None:
            run = Run(job.spec.label, "unknown")
            product = [Declared.by(name, method) for name, (method, _) in candidates.items()]
        else:
            work = self._batch if job.parts() else self._choose_and_run
            with job.spec.at_work():
                run, product = work(job, candidates)
        self._status.enter(Phase.WAITING)
        if self._loader.compiling > compiled:
            run = amended(run, compiling=self._loader.compiling - compiled)
        state = system.leftovers(may_stay=job.spec.is_plugin)
        sys.stderr.flush()
        self._channel.tell(
            wire.Done(run, product, "worn out" if self._leaked > _RETIRE_ABOVE else state)
        )

    def _batch(self, job: Job[Any], candidates: Candidates) -> tuple[Run, Any]:
        done = []
        for part in job.parts():
            run, product = self._choose_and_run(part, candidates)
            self._status.enter(Phase.WAITING)
            if not (run.proved or run.status == "skipped") or run.peak_mb > job.limits.memory_mb:
                break
            done.append((run, product))
        return Run(job.spec.label, "unknown"), done

    def _choose_and_run(self, job: Job[Any], candidates: Candidates) -> tuple[Run, Any]:
        """Choosing is under the limits and on the clock, since `reach` can do any work."""
        if reason := job.spec.refusal(job.problem):
            return Run(job.spec.label, "skipped", note=reason), None
        spent = 0.0
        for name, (method, identity) in candidates.items():
            blank = Run(name + job.spec.suffix, "unknown", identity=identity)
            instance = method.own_copy(job.instance) if job.spec.is_plugin else job.instance
            try:
                if job.spec.is_plugin:  # its `reach` may use what its warm-up prepares
                    self._loader.warm_up(job, name, method, identity)
                self._start(blank, spent)
                reason = method.refusal(instance, job.needs)
                stages = [] if reason else method.stages(instance, job.limits.seconds)
                spent = time.monotonic() - self._status.since
                if reason is not None:
                    continue
                self._loader.warm_up(job, name, method, identity)
                for stage in [] if isinstance(job, Solve) and job.hurried else stages:
                    self._loader.warm_up(job, stage.name, stage.method, identity_of(stage.method))
            except BaseException as error:
                return _stopped_by(error, blank), None
            if job.quiet_group:
                self._status.enter(Phase.WAITING)
            with quiet.timing(job.quiet_group):
                return self._timed(job, method, instance, blank, spent)
        return Run(job.spec.label, "skipped", note=reason), None

    def _start(self, blank: Run, spent: float) -> None:
        status = self._status
        status.name(blank.method, blank.identity)
        if status.phase != Phase.RUNNING:
            self._measures_peak = system.reset_peak_memory()
            status.idle_bytes, status.cpu_at_start = resident_bytes(), time.process_time()
        status.enter(Phase.RUNNING, spent)

    def _timed(
        self, job: Job[Any], method: Method, instance: Problem, blank: Run, choosing: float
    ) -> tuple[Run, Any]:
        limits, status = job.limits, self._status
        is_traced = job.traced_as and job.spec.is_plugin
        tracer = _tracer(job.traced_as, job.spec, method.source_file) if is_traced else None
        runner = _WorkersRunner(job, status, self._loader, self._channel)
        seconds_left = limits.seconds - choosing
        budget = Budget(seconds_left, limits.memory_mb, limits.workers, limits.seed, runner=runner)
        self._start(blank, choosing)
        answer = run = product = None
        try:
            with tracer.tracing() if tracer else nullcontext():
                answer = job.perform(method, instance, budget, runner.emit)
        except BaseException as error:
            run = _stopped_by(error, blank)
        wall = time.monotonic() - status.since
        cpu = system.cpu_seconds() - runner.cpu_before + choosing
        status.enter(Phase.CHECKING)
        runner.is_over = True
        peak = system.peak_memory() - status.idle_bytes if self._measures_peak else 0
        if run is None:
            run, product = job.conclude(answer, blank)
        if stage := getattr(answer, "stage", None):
            run = amended(run, method=stage.name, identity=identity_of(stage.method))
        build = min(wall, max(0.0, float(budget.runner.build_seconds)))
        seconds = {"build": build, "solve": wall - build, "check": time.monotonic() - status.since}
        del answer
        self._clean_up(kept=getattr(product, "nbytes", 0))
        costs = {"seconds": {**seconds, "cpu": cpu}, "peak_mb": max(0, peak) / MB}
        lines = tracer and dict(tracer.lines)
        return amended(run, course=tuple(budget.runner.trace), lines=lines, **costs), product

    def _clean_up(self, kept: int) -> None:
        grown = resident_bytes() - self._status.idle_bytes
        if grown > _RELEASE_ABOVE:
            system.release_memory()
            grown = resident_bytes() - self._status.idle_bytes
        self._leaked = max(0, self._leaked + grown - kept)


class _WorkersRunner(Runner):
    """Keeps the supervisor informed during one run."""

    def __init__(
        self, job: Job[Any], status: Status, loader: Loader, channel: wire.Channel
    ) -> None:
        super().__init__()
        self._job, self._status, self._loader, self._channel = job, status, loader, channel
        self.next_offer = _FIRST_OFFER_SECONDS
        self.cpu_before = system.cpu_seconds()
        self.is_over = False  # a method's threads may outlive it

    def hear(self, value: int | None, bound: int | None, witness: Any) -> None:
        if self.is_over:
            return
        instance, sense = self._job.instance, sense_of(self._job.instance)
        self._status.note(signed(sense, value), signed(sense, bound))
        if value is not None and isinstance(self._job, Solve) and sense * value < self._job.enough:
            self.deadline = _LEAST_SECONDS
        if witness is not None:
            with suppress(InvalidWitness):  # no solution is lost with what has no standard form
                standard = normalised(instance, evaluated(witness))
                self._channel.tell(wire.Incumbent(packed(instance, standard)))

    def emit(self, witness: Any) -> None:
        with self.paused():  # the consumer's time is not the method's
            self._channel.tell(wire.Listed(packed(self._job.instance, witness)))
            self._channel.receive()

    @contextmanager
    def paused(self) -> Iterator[None]:
        spent = time.monotonic() - self._status.since
        self._status.enter(Phase.WAITING)
        with super().paused():
            yield
        self._status.enter(Phase.RUNNING, spent)

    def warm_up(self, stage: Stage, may_compile: bool) -> bool:
        """In mid-run, with neither the time nor the memory charged to the run."""
        status, loader, identity = self._status, self._loader, identity_of(stage.method)
        if loader.is_warm(identity):
            return True
        blank, held, cpu = status.blank(), resident_bytes(), system.cpu_seconds()
        with self.paused():
            if is_ready := may_compile or loader.is_compiled(stage.method):
                loader.warm_up(self._job, stage.name, stage.method, identity)
            grown, cpu = resident_bytes() - held, system.cpu_seconds() - cpu
            self.held_bytes += grown
            status.idle_bytes += grown
            self.cpu_before += cpu
            status.cpu_at_start += cpu
            system.reset_peak_memory()
            status.name(blank.method, blank.identity)
        return is_ready


@lru_cache(maxsize=16)
def _tracer(check: str, spec: Spec, file: str) -> Tracer:
    return Tracer(file)


def _stopped_by(error: BaseException, blank: Run) -> Run:
    match error:
        case Skip():
            return amended(blank, status="skipped", note=str(error))
        case LimitReached():
            return amended(blank, status="unknown", note=str(error))
        case InvalidWitness():
            return amended(blank, status="unknown", fault=str(error))
        case MemoryError():
            return amended(blank, status="memout", note="it ran out of memory")
        case ProgramTimedOut():
            return amended(blank, status="timeout", note="stopped at the time limit")
        case MethodFailed():
            return amended(blank, status="crashed", note=str(error))
    too_deep = isinstance(error, RecursionError)
    return amended(blank, status="crashed", note=user_code.explain(error), too_deep=too_deep)
