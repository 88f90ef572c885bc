"""Several methods on one instance."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from compare import catalogue
from compare.methods.loosened import Loosened
from compare.methods.specs import Catalogued, MethodLike, Spec
from compare.runs import Limits, Run
from compare.verdicts import Judgement, judge, judge_counts, only_engine
from compare.workers.jobs import Count, Solve, SolveBatch
from compare.workers.pool import execute, prepare
from problems import InputError, Problem
from problems.boards.board import Board
from problems.hooks import expression_of
from problems.problem import name_of

_REFEREE_SECONDS = 2.0
_BATCH_SECONDS = 1.0  # for each run in a batch; a slower one is done again by itself


@dataclass(frozen=True)
class Trial:
    """A run for each of `specs`, and what they amount to.

    A `referee` is one of them only if it changes the verdict.
    """

    instance: Problem
    specs: tuple[Spec, ...]
    runs: tuple[Run, ...]
    judgement: Judgement
    named: int = 0
    referee: Run | None = None
    has_stopped: bool = False  # its one method hangs on the instance

    def settles(self, spec: Spec) -> bool:
        """Whether this method's answer was confirmed or refuted."""
        if spec not in self.specs or self.judgement.verdict == "inconclusive":
            return False
        run = self.runs[self.specs.index(spec)]
        return run.claims_something and run.status != "crashed"

    @property
    def is_meaningless(self) -> bool:
        """Whether the checker or every one of several methods crashed on the instance."""
        crashes = [run for run in self.runs if run.status == "crashed"]
        return any(run.broke_checker for run in crashes) or len(crashes) == len(self.runs) > 1

    def with_rival(self, suspect: int) -> list[int]:
        rival = self.judgement.rival(self.runs, suspect)
        return [suspect] if rival is None else [suspect, rival]

    @property
    def shared_engine(self) -> str | None:
        """The engine on which an agreement rests alone."""
        runs = [*self.runs, self.referee] if self.referee else self.runs
        return only_engine(runs) if self.judgement.verdict == "agree" else None


@dataclass(frozen=True)
class Panel:
    """The methods to compare. The first `named` of them are those that the user asked for."""

    specs: tuple[Spec, ...]
    limits: Limits
    named: int = 0
    counts: bool = False
    keep_witness: bool = True
    asks_referee: bool = False
    standby: tuple[Spec, ...] = ()  # each runs only if an answer still lacks a second opinion
    traced_as: str = ""
    hints: Sequence[Any] | None = None  # for a loosened model, in a search; which is then hasty

    def only(self, specs: Sequence[Spec], seconds: float) -> "Panel":
        return Panel(tuple(specs), self.limits.within(seconds), counts=self.counts)

    def replay(self, instance: Problem, *more: Problem) -> str:
        """The call that tries these methods on the instance again."""
        given = ", ".join(map(expression_of, [instance, *more]))
        arguments = [
            f"[{given}]" if more else given,
            f"[{', '.join(s.expression for s in self.specs if not isinstance(s, Loosened))}]",
        ]
        arguments += ["counts=True"] if self.counts else []
        arguments += [f"seed={self.limits.seed}"] if self.limits.seed else []
        return f"crosscheck({', '.join(arguments)})"

    def try_on(self, instance: Problem) -> Trial:
        return self.judged(instance, self.runs_on(instance))

    def try_on_all(self, instances: Sequence[Problem]) -> list[Trial]:
        """For many tiny instances of one problem."""
        first, *others = instances
        limits, columns = self.limits.within(_BATCH_SECONDS), []
        for spec in self.specs:
            runs = execute(
                SolveBatch(spec, first, limits, others, self.keep_witness, traced_as=self.traced_as)
            )
            columns.append(runs + [self._solved(spec, board) for board in instances[len(runs) :]])
        rows = (dict(zip(self.specs, row, strict=True)) for row in zip(*columns, strict=True))
        return list(map(self.judged, instances, rows))

    def runs_on(self, instance: Problem) -> dict[Spec, Run]:
        runs: dict[Spec, Run] = {}
        for spec in self.specs:
            rival = runs.get(self.specs[0]) if len(self.specs) == 2 else None
            runs[spec] = self._solved(spec, instance, rival)
        is_open = any(run.claims_something or run.status == "crashed" for run in runs.values())
        if not (is_open or self.counts):
            return runs
        engines = {run.engine for run in runs.values()}
        for spec in sorted(self.standby, key=lambda spec: spec.name in engines):
            sound = {s: run for s, run in runs.items() if run.proved and not run.fault}
            # Programs seldom show a witness, so they cannot settle each other.
            if len({"exec" if s.is_program else run.origin for s, run in sound.items()}) > 1:
                break
            if spec not in runs:
                runs[spec] = self._solved(spec, instance)
                if runs[spec].proved and runs[spec].engine not in engines and not self.counts:
                    break
        return runs

    def judged(self, instance: Problem, runs: Mapping[Spec, Run]) -> Trial:
        named = sum(spec in runs for spec in self.specs[: self.named])
        ordered = tuple(runs.values())
        trial = Trial(instance, tuple(runs), ordered, judge(ordered, range(named)), named)
        if self.asks_referee and trial.shared_engine is not None:
            trial = self._refereed(trial, self._other_engine(trial))
        elif self.asks_referee and trial.judgement.verdict == "inconclusive":
            trial = self._refereed(trial, self._loosened(trial))
        return self._counted(trial) if self.counts and trial.judgement.verdict == "agree" else trial

    def _solved(self, spec: Spec, instance: Problem, rival: Run | None = None) -> Run:
        """It need not go on to a proof once its only rival stands refuted."""
        limits = self.limits.within(_REFEREE_SECONDS) if rival and rival.fault else self.limits
        enough = rival.interval[0] if rival else -math.inf
        job = Solve(
            spec, instance, limits, self.keep_witness, traced_as=self.traced_as, enough=enough
        )
        return execute(job)

    def _other_engine(self, trial: Trial) -> Spec | None:
        """Methods that share an engine may share its faults, so ask one that does not."""
        others = [s for s in catalogue.references(type(trial.instance)) if s != trial.shared_engine]
        return Catalogued(name=others[0]) if others else None

    def _loosened(self, trial: Trial) -> Spec | None:
        """A user's model whose proof nothing confirms may still be refuted by the checker."""
        runs = zip(trial.specs, trial.runs, strict=True)
        models = [spec for spec, run in runs if spec.is_plugin and run.proved and run.is_modelled]
        if not models or (isinstance(trial.instance, Board) and self.hints is not None):
            return None
        return Loosened.of(models[0], self.hints or (), thorough=self.hints is None)

    def _refereed(self, trial: Trial, spec: Spec | None) -> Trial:
        if spec is None or spec in trial.specs:
            return trial
        limits = self.limits.within(_REFEREE_SECONDS)
        referee = execute(Solve(spec, trial.instance, limits, self.keep_witness))
        runs = (*trial.runs, referee)
        spec = replace(spec, thorough=True) if isinstance(spec, Loosened) else spec
        if (judgement := judge(runs, range(trial.named))).refutes:
            return Trial(
                trial.instance, (*trial.specs, spec), runs, judgement, trial.named, referee
            )
        return replace(trial, referee=referee)

    def _counted(self, trial: Trial) -> Trial:
        counted = [
            _held_to(run, execute(Count(spec, trial.instance, self.limits)))
            for run, spec in zip(trial.runs, trial.specs, strict=True)
        ]
        runs = tuple(
            _with_count(run, tally) for run, tally in zip(trial.runs, counted, strict=True)
        )
        return replace(trial, runs=runs, judgement=judge_counts(counted, range(trial.named)))


def _with_count(solved: Run, counted: Run) -> Run:
    if solved.status == "skipped" and counted.status != "skipped":  # its method only counts
        solved = replace(counted, status="unknown", checked=None) if counted.proved else counted
    return replace(solved, count=counted.count, fault=counted.fault)


def _held_to(solved: Run, counted: Run) -> Run:
    """A count, in the light of the same method's optimum."""
    if solved.proved and counted.status == "skipped":
        return replace(counted, status="unknown")  # it took the board, so it owes a count
    if solved.proved and counted.cost not in (math.inf, solved.interval[0]):
        return replace(counted, fault=f"it is worth {counted.checked}, not {solved.answer}")
    return counted


def assemble(
    problem: type[Problem],
    methods: Sequence[MethodLike],
    limits: Limits,
    *,
    everything: bool = False,
    counts: bool = False,
) -> Panel:
    """The methods that the user named, then those that join them."""
    named = _told_apart(list(dict.fromkeys(prepare(method, problem) for method in methods)))
    if everything:
        joining = list(catalogue.methods(problem))
    elif sum(spec.is_program for spec in named) > 1:
        joining = list(catalogue.references(problem))[:1]
    else:
        joining = list(catalogue.references(problem)) if len(named) < 2 else []
    others = [Catalogued(name=name) for name in joining if name not in [s.label for s in named]]
    if not named and not others:
        raise InputError(f"{name_of(problem)} has no catalogue: name the methods to compare")
    return Panel((*named, *others), limits, len(named), counts, asks_referee=True)


def _told_apart(specs: list[Spec]) -> list[Spec]:
    """Two functions may share a name; their results must not."""
    labels = [spec.label for spec in specs]
    return [
        replace(spec, name=f"{spec.name}#{earlier + 1}")
        if (earlier := labels[:i].count(spec.label))
        else spec
        for i, spec in enumerate(specs)
    ]
