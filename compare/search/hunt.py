"""The search for a counterexample, on the boards that the methods keep up with."""

import threading
import time
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, nullcontext, suppress
from dataclasses import dataclass, field, replace
from typing import Any

from compare.methods.specs import Spec
from compare.outcomes import Outcome
from compare.runs import Run
from compare.search.checking import CrossCheck
from compare.search.panel import Trial
from compare.search.sequence import OPENING, Scope, Step, steps
from compare.search.subjects import Subject
from compare.verdicts import judge
from compare.workers.jobs import Inspect, Solve, Unfinished
from compare.workers.parallel import in_order
from compare.workers.pool import execute
from formulations.analysis.probing import Probed, probe
from problems import Problem
from problems.hooks import rules_of

SEARCH_SECONDS = 30.0
_BOARDS_IN_A_SEARCH = 30  # one board gets this part of the search's time, and at least a second
_GRACE_SECONDS = 0.2
_OPTIMUM_SECONDS = 0.1
_MOST_SLOW_PROBES = 2  # after which no board as large is probed
_AHEAD = 32  # boards for each job, so that a slow one does not leave the others idle
_TINY_CELLS, _TINY_SECONDS = 6, 10.0  # no method is merely slow on these
_SLOW_START_SECONDS = 0.2  # a longer wait outside all runs is for a new worker
_STARTING_SECONDS = 4.0  # of such waits are not counted
# After a failure, some more small boards show what the method behaves like.
_FURTHER_BOARDS, _FURTHER_CELLS, _FURTHER_SECONDS = 120, 25, 2.0
_SECONDS_AFTER_A_CRASH = 5.0


@dataclass
class _Attempt:
    """One board. Its trial leaves out the methods that did not keep up, and is None if all are."""

    step: Step
    given: list[Subject]
    runs: dict[Spec, Run] = field(default_factory=dict)
    trial: Trial | None = None
    waited: float = 0.0


class Hunt:
    def __init__(
        self,
        check: CrossCheck,
        subjects: Sequence[Subject],
        scope: Scope,
        seconds: float,
        jobs: int,
    ) -> None:
        self._check, self._subjects, self._scope = check, subjects, scope
        self._seconds, self._jobs = seconds, jobs
        self._start_up = dict.fromkeys(subjects, 0.0)  # such as that of a program's runtime
        self._slow_probes: dict[Subject, list[int]] = {subject: [] for subject in subjects}
        self._failed: Step | None = None
        self._cores = threading.Semaphore(jobs)  # shrinking takes one too
        self._for_starting = _STARTING_SECONDS
        self.spent = 0.0

    @property
    def seconds_a_board(self) -> float:
        usual = max(1.0, self._seconds / _BOARDS_IN_A_SEARCH) + 3 * max(self._start_up.values())
        return min(usual, self._check.panel.limits.seconds)

    def outcomes(self) -> Generator[Outcome, None, None]:
        """It ends when the time is up, or soon after the last of the methods is refuted."""
        deadline, further, until = self._seconds, 0, 0.0
        refuted: set[Spec] = set()
        if not any(s.is_installed for s in self._subjects[: self._check.panel.named or None]):
            deadline = 0.0  # one board, for the reason to skip it
        for attempt in self._attempts():
            if trial := attempt.trial:
                with self._cores if trial.judgement.refutes else nullcontext():
                    outcome = self._check.outcome(attempt.step.name, trial, shrink_repeats=False)
                yield outcome
                further -= 1
                if suspects := {trial.specs[i] for i in trial.judgement.suspects} - refuted:
                    refuted |= suspects
                    self._failed = attempt.step
                    further, until = _FURTHER_BOARDS, self.spent + _FURTHER_SECONDS
                elif trial.judgement.verdict in ("error", "inconclusive"):
                    deadline = min(deadline, self.spent + _SECONDS_AFTER_A_CRASH)
            if self._failed and (further <= 0 or self.spent > until):
                self._failed = None
                for subject in self._subjects:
                    subject.retired = subject.spec in refuted
                if not self._can_go_on():
                    return
            if self.spent >= deadline:
                return

    def _can_go_on(self) -> bool:
        """Whether one of the user's methods still stands, and has a rival."""
        left = [subject for subject in self._subjects if not subject.retired]
        has_rival = len(left) > 1 or bool(self._check.panel.standby)
        return has_rival and any(subject.is_users for subject in left)

    def _attempts(self) -> Iterator[_Attempt]:
        """The clock stands still while the consumer shrinks a failure."""
        sequence = steps(self._scope, self._check.panel.limits.seed)
        with closing(in_order(self._take, sequence, self._jobs, _AHEAD)) as results:
            started = time.monotonic()
            for attempts in results:
                if not attempts[0].step.name.startswith(OPENING):
                    self.spent += max(0.0, time.monotonic() - started - self._excused(attempts))
                for attempt in attempts:
                    self._record(attempt)
                    yield attempt
                started = time.monotonic()

    def _excused(self, attempts: list[_Attempt]) -> float:
        """The time that went on compiling, and on starting the first workers."""
        compiling = sum(run.compiling for each in attempts for run in each.runs.values())
        starting = sum(each.waited for each in attempts) - compiling
        starting = min(starting, self._for_starting) if starting > _SLOW_START_SECONDS else 0.0
        self._for_starting -= starting
        return compiling + starting

    def _record(self, attempt: _Attempt) -> None:
        step, trial = attempt.step, attempt.trial
        for subject in attempt.given:
            run = attempt.runs.get(subject.spec)
            settled = bool(trial and trial.settles(subject.spec))
            skipped = bool(run and run.status == "skipped")
            if run:
                subject.record(step.instance, run, settled)
            if run and not skipped and not (trial and subject.spec in trial.specs):
                subject.unsettled.append(step)
            subject.advance(step, settled, skipped)

    # The rest runs on the threads that wait for workers.

    def _take(self, step: Step) -> list[_Attempt]:
        with self._cores:
            return self._solve_or_probe(step)

    def _solve_or_probe(self, step: Step) -> list[_Attempt]:
        if step.witnesses is None:
            return [self._solve(step)]
        models = [subject for subject in self._subjects if self._can_probe(subject, step)]
        witnesses = step.witnesses or (self._optimum(step.instance) if models else ())
        leads = [lead for model in models for lead in self._probe(model, step, witnesses)]
        found = (
            replace(step, name=f"{step.name}-lead-{i}", instance=lead, witnesses=None)
            for i, lead in enumerate(dict.fromkeys(leads))
        )
        return [_Attempt(step, []), *map(self._solve, found)]

    def _is_wanted(self, subject: Subject, step: Step) -> bool:
        failed = self._failed
        if failed and (
            step.cells > _FURTHER_CELLS or rules_of(step.instance) != rules_of(failed.instance)
        ):
            return False
        return not subject.is_beyond_reach(step)

    def _can_probe(self, subject: Subject, step: Step) -> bool:
        if self._failed or not (subject.builds_model and subject.is_given(step)):
            return False
        slow = sum(cells <= step.cells for cells in self._slow_probes[subject])
        return slow < _MOST_SLOW_PROBES and not subject.is_beyond_reach(replace(step, forcing=True))

    def _optimum(self, board: Problem) -> list[Any]:
        panel = self._check.panel
        runs = (
            execute(Solve(s, board, panel.limits.within(_OPTIMUM_SECONDS)))
            for s in panel.standby[:1]
        )
        return [run.witness for run in runs if run.checked is not None]

    def _probe(self, subject: Subject, step: Step, witnesses: Sequence[Any]) -> list[Problem]:
        limits = self._check.panel.limits.within(self.seconds_a_board)
        seed = step.name if step.witnesses else None
        started, found = time.monotonic(), Probed(0, [])
        with suppress(Unfinished):  # a crash shows again when such a board is solved
            job = Inspect(subject.spec, step.instance, limits, probe, (witnesses, seed))
            found = execute(job).found
        if time.monotonic() - started > limits.seconds:
            self._slow_probes[subject].append(step.cells)
        subject.probed += found.solutions
        return found.boards(like=step.instance)

    def _solve(self, step: Step) -> _Attempt:
        given = [subject for subject in self._subjects if subject.is_given(step)]
        active = [subject for subject in given if self._is_wanted(subject, step)]
        if not active:
            return _Attempt(step, given)
        panel, is_tiny = self._check.panel, step.cells <= _TINY_CELLS
        limits = panel.limits.within(_TINY_SECONDS if is_tiny else self.seconds_a_board)
        specs = tuple(subject.spec for subject in active)
        named = sum(spec in panel.specs[: panel.named] for spec in specs)
        panel = replace(
            panel, specs=specs, named=named, limits=replace(limits, grace=_GRACE_SECONDS)
        )
        started = time.monotonic()
        runs = panel.runs_on(step.instance)
        waited = time.monotonic() - started - sum(run.wall for run in runs.values())
        counters = {subject.spec for subject in active if subject.only_counts and panel.counts}
        took = {s: run for s, run in runs.items() if run.status != "skipped" or s in counters}
        if took.keys().isdisjoint(specs):
            return _Attempt(step, given, runs, None, waited)
        if not is_tiny and not judge(list(took.values())).refutes:
            took = {spec: run for spec, run in took.items() if _kept_up(run) or spec in counters}
        trial = panel.judged(step.instance, took)
        runs |= zip(trial.specs, trial.runs, strict=True)
        unsettled = trial.judgement.verdict == "inconclusive"
        behind = {
            s for s in specs if runs[s].status != "skipped" and not _kept_up(runs[s])
        } - counters
        for subject in active:
            run = runs[subject.spec]
            if is_tiny and run.proved:
                self._start_up[subject] = min(self._start_up[subject] or run.wall, run.wall)
            if run.status != "skipped" and (subject.spec in behind or (unsettled and not behind)):
                subject.misses.append(step)
        return _Attempt(step, given, runs, None if unsettled and not is_tiny else trial, waited)


def _kept_up(run: Run) -> bool:
    return run.proved or (run.status == "crashed" and not run.too_deep)
