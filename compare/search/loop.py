"""One whole cross-check: the methods are tried on the steps of each source in turn."""

import threading
import time
import uuid
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, nullcontext
from dataclasses import replace
from functools import partial
from itertools import islice

from compare import catalogue
from compare.methods.specs import Catalogued, Command, MethodLike, Spec, listed
from compare.outcomes import Outcome
from compare.runs import Limits
from compare.search.assumptions import Assumptions
from compare.search.attempts import Attempt, WithinReach, in_full
from compare.search.checking import CrossCheck
from compare.search.coverage import Coverage, Tally
from compare.search.panel import Panel, assemble
from compare.search.request import SEARCH_SECONDS, Request
from compare.search.several_cases import SeveralCases
from compare.search.sources.source import Source, Step
from compare.search.tested import TestedMethod
from compare.workers.cores import usable_cores
from compare.workers.jobs import Load
from compare.workers.parallel import in_order
from compare.workers.pool import execute
from problems import Problem
from problems.arguments import integer
from problems.hooks import noun_of, rules_of

_AHEAD = 32  # steps for each job in a search, so that a slow one does not leave the others idle
_SLOW_START_SECONDS = 0.2  # a longer wait outside all runs is for a new worker
_STARTING_SECONDS = 4.0  # of such waits are not counted
# After a failure, some more small instances show what the method behaves like.
_FURTHER_STEPS, _FURTHER_SIZE, _FURTHER_SECONDS = 120, 25, 2.0
_ALONE = "No mistake was found, but only a second method can confirm that an answer is optimal"
_MOMENT_SECONDS = 0.2
_SECONDS_AFTER_A_CRASH = 5.0


class Loop:
    def __init__(self, request: Request, methods: Sequence[MethodLike]) -> None:
        self._request, problem = request, request.problem
        problems = dict.fromkeys([problem, *(type(case.instance) for case in request.given)])
        panels = {each: _assembled(request, each, methods) for each in problems}
        panel = panels[problem]
        specs = panel.specs if request.everything else panel.specs[: panel.named or None]
        self._methods = [
            TestedMethod(spec, execute(Load(spec, None, Limits(seconds=1), problem)))
            for spec in specs
        ]
        self._named = self._methods[: panel.named]
        programs = [spec for spec in panel.specs if isinstance(spec, Command)]
        if programs and len(programs) == panel.named and not request.everything:
            Command.require_usable(request.limits.workers)
        self._several = [SeveralCases(request, program) for program in programs]
        self._is_alone = False
        if request.is_search and any(method.only_counts for method in self._named):
            panels[problem] = replace(panel, counts=True)
        self._sources = request.sources(self._methods, partial(_is_accepted, panel))
        self._seconds, neighbours = (
            request.search_seconds or SEARCH_SECONDS,
            self._sources[0].neighbours,
        )
        self._assumptions = Assumptions(panel, neighbours)
        self._checks = {
            each: CrossCheck(
                panels[each],
                request.shrink_seconds,
                request.family is not None,
                neighbours,
            )
            for each in problems
        }
        self._reach = WithinReach(panels[problem], self._methods, self._seconds)
        self._tallies = {
            method: Tally(method, problem, not request.is_timed) for method in self._methods
        }
        self._jobs = 1 if request.is_timed else max(1, usable_cores() // request.limits.workers)
        if request.jobs is not None:
            self._jobs = min(integer(request.jobs, "jobs", least=1), usable_cores())
        self._cores = threading.Semaphore(self._jobs)  # shrinking takes one too
        self._failed: Step | None = None  # while the further steps are tried
        self._spent, self._for_starting = 0.0, _STARTING_SECONDS

    @property
    def source(self) -> Source:
        """That of a search. Its steps can be taken again, and gain from what it has learnt."""
        return self._sources[0]

    @property
    def count(self) -> int | None:
        counts = [source.count for source in self._sources]
        return None if None in counts else sum(filter(None, counts))

    def outcomes(self) -> Generator[Outcome, None, None]:
        for source in self._sources:
            with closing(self._attempts(source)) as attempts:
                yield from (
                    self._searched(attempts) if source.is_search else map(self._outcome, attempts)
                )

        for method in self._methods if self._request.is_search else ():
            if not method.is_retired and (stop := self._reach.sudden_stop(method)):
                yield self._outcome(stop)
        for several in self._several:
            yield from several.outcomes()

    def notes(self) -> list[str]:
        notes = [note for check in self._checks.values() for note in check.notes()]
        is_standing = self._is_alone and not self._checks[self._request.problem].has_failures
        return [*notes, _ALONE] if is_standing else notes

    def coverage(self) -> list[Coverage]:
        ranges = self._sources[0].ranges()
        return [t.as_data(ranges, self._assumptions.of(m.spec)) for m, t in self._tallies.items()]

    def never_answered(self) -> list[str]:
        """The named methods with no confirmed answer in a search."""
        named = self._named if self._request.is_search else []
        return [method.spec.label for method in named if not self._tallies[method].settled]

    def statement(self) -> Iterator[str]:
        request, variant = self._request, self._request.variant
        if request.is_timed:
            return
        seconds = self._reach.seconds if request.is_search else request.limits.seconds
        for method, tally in self._tallies.items():
            is_brief = request.everything and not method.is_users
            yield from islice(tally.statement(seconds), 1 if is_brief else None)
        options = {key: map(str, listed(value)) for key, value in variant.options.items()}
        shared = [
            *sorted(variant.rules),
            *(f"{key}={'+'.join(values)}" for key, values in options.items()),
            *([f"sides up to {request.size}"] if request.is_search and request.size else []),
            *([f"the family {request.family}"] if request.is_search and request.family else []),
            *(condition for source in self._sources for condition in source.conditions()),
        ]
        if ranges := self._sources[0].ranges():
            spans = (f"{name} {low} to {high}" for name, (low, high) in ranges.items())
            yield f"Ranges: {', '.join(spans)}."
        if shared:
            yield f"Every {noun_of(request.problem)} had: {', '.join(dict.fromkeys(shared))}."
        if request.is_search:
            yield f"Searched for {self._spent:.0f} s from seed {request.limits.seed}."

    def _searched(self, attempts: Iterator[Attempt]) -> Iterator[Outcome]:
        """It ends when the time is up, or soon after the last of the methods is refuted."""
        deadline, further, until = self._seconds, 0, 0.0
        refuted: set[Spec] = set()
        if not any(method.is_installed for method in self._named or self._methods):
            deadline = 0.0  # one instance, for the reason to skip it
        for attempt in attempts:
            if trial := attempt.trial:
                yield self._outcome(attempt)
                further -= 1
                if suspects := {trial.specs[i] for i in trial.judgement.suspects} - refuted:
                    refuted |= suspects
                    self._failed = attempt.step
                    further = _FURTHER_STEPS if self._request.problem.known_rules else 0
                    until = self._spent + _FURTHER_SECONDS
                elif trial.judgement.verdict in ("error", "inconclusive") and not attempt.is_alone:
                    deadline = min(deadline, self._spent + _SECONDS_AFTER_A_CRASH)
            if self._failed and (further <= 0 or self._spent > until):
                self._failed = None
                for method in self._methods:
                    method.is_retired = method.spec in refuted
                if not self._can_go_on():
                    return
            if self._spent >= deadline:
                return

    def _can_go_on(self) -> bool:
        """Whether one of the user's methods still stands, and has a rival."""
        left = [method for method in self._methods if not method.is_retired]
        has_rival = len(left) > 1 or bool(self._checks[self._request.problem].panel.standby)
        return has_rival and any(method.is_users for method in left)

    def _outcome(self, attempt: Attempt) -> Outcome:
        step, trial = attempt.step, attempt.trial
        assert trial is not None
        for several in self._several:
            several.record(step.name, trial)
        with self._cores if trial.judgement.refutes else nullcontext():
            outcome = self._check(step).outcome(step.name, trial, shrink_repeats=step.cost is None)
        return replace(outcome, reason="") if attempt.is_alone else outcome

    def _check(self, step: Step) -> CrossCheck:
        return self._checks.get(type(step.instance)) or self._checks[self._request.problem]

    def _attempts(self, source: Source) -> Generator[Attempt, None, None]:
        """The clock stands still while the consumer shrinks a failure."""
        ahead = _AHEAD if source.is_search else 2
        with closing(in_order(self._take, source.batches(), self._jobs, ahead)) as results:
            started = time.monotonic()
            for attempts in results:
                if not attempts[0].step.is_opening:
                    self._spent += max(0.0, time.monotonic() - started - self._excused(attempts))
                started = time.monotonic()
                for attempt in attempts:
                    self._record(attempt)
                    paused = time.monotonic()
                    yield attempt
                    if attempt.trial and attempt.trial.judgement.to_shrink:
                        started += time.monotonic() - paused

    def _take(self, steps: list[Step]) -> list[Attempt]:
        """On a thread that waits for workers."""
        step, failed = steps[0], self._failed
        with self._cores:
            if step.cost is None:
                return in_full(self._check(step).panel, self._methods, steps)
            is_small = step.cost.size <= _FURTHER_SIZE and not step.probe
            if failed and not (is_small and rules_of(step.instance) == rules_of(failed.instance)):
                return [Attempt(step, [] if step.probe else self._methods)]
            return self._reach.attempts(step, step.cost)

    def _excused(self, attempts: list[Attempt]) -> float:
        """The time that went on compiling, and on starting the first workers."""
        compiling = sum(run.compiling for each in attempts for run in each.runs.values())
        starting = sum(each.waited for each in attempts) - compiling
        starting = min(starting, self._for_starting) if starting > _SLOW_START_SECONDS else 0.0
        self._for_starting -= starting
        return compiling + starting

    def _record(self, attempt: Attempt) -> None:
        step, trial = attempt.step, attempt.trial
        if trial and trial.judgement.to_shrink and step.cost and not step.is_given:
            with self._cores:
                trial = attempt.trial = self._assumptions.sifted(trial)
            if trial is None:
                return
        elif trial and step.learn:
            step.learn(trial)
        self._is_alone |= attempt.is_alone
        for method, solutions in attempt.probed.items():
            self._tallies[method].probed += solutions
        for method in attempt.given:
            run, tally = attempt.runs.get(method.spec), self._tallies[method]
            tally.record(step, run, attempt.is_alone or bool(trial and trial.settles(method.spec)))
            if run and run.status != "skipped" and not (trial and method.spec in trial.specs):
                tally.left_out.append(step.instance)


def _is_accepted(panel: Panel, instance: Problem) -> bool:
    """A crash or a rejected witness shows within a moment, even where a proof takes long."""
    runs = panel.only(panel.specs, _MOMENT_SECONDS).runs_on(instance).values()
    return not any(run.status == "crashed" or run.fault for run in runs)


def _assembled(request: Request, problem: type[Problem], methods: Sequence[MethodLike]) -> Panel:
    panel = assemble(
        problem, methods, request.limits, everything=request.everything, counts=request.counts
    )
    sides = catalogue.references(problem) if request.is_search else ()
    return replace(
        panel,
        keep_witness=request.keep_witness or request.is_search,  # to guide the shrinking
        standby=tuple(Catalogued(name=side) for side in sides),
        traced_as="" if request.is_timed else uuid.uuid4().hex,
    )
