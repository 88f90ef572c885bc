"""From trials to outcomes: shrinking and explaining the failures among them."""

import math
from collections import Counter
from collections.abc import Hashable, Iterator
from dataclasses import replace

from compare.methods.specs import Spec
from compare.outcomes import Counterexample, Outcome
from compare.search.diagnosis import SOLVER_FAULT, diagnose
from compare.search.lookalikes import lookalikes
from compare.search.panel import Panel, Trial
from compare.search.shrinking import Shrinker
from compare.verdicts import shared_engine_notes
from problems import Problem
from problems.files.instances import Case
from problems.hooks import key_of
from problems.schema.neighbours import Neighbours

SHRINK_SECONDS = 10.0
_IF_INVALID = "If a counterexample is no valid instance, let `__post_init__` of its class refuse it"
_TRIALS_KEPT = 200  # of those that fail and of the others, to see what a wrong method behaves like


class CrossCheck:
    """It keeps what later failures and the closing notes need."""

    def __init__(
        self,
        panel: Panel,
        shrink_seconds: float = SHRINK_SECONDS,
        keeps_kind: bool = False,
        neighbours: Neighbours | None = None,
    ) -> None:
        self.panel = panel
        self._shrink_seconds = shrink_seconds
        self._shrinker = Shrinker(
            panel, shrink_seconds, keeps_kind, neighbours.schema if neighbours else None
        )
        self._neighbours = neighbours
        self._kept: dict[bool, list[Trial]] = {True: [], False: []}
        self._shared_engines: Counter[str | None] = Counter()
        self._counterexamples: dict[tuple[Hashable, Spec], Counterexample] = {}

    @property
    def has_failures(self) -> bool:
        return bool(self._counterexamples)

    def check(self, case: Case[Problem]) -> Outcome:
        return self.outcome(case.name, self.panel.try_on(case.instance))

    def outcome(self, name: str, trial: Trial, shrink_repeats: bool = True) -> Outcome:
        """Without `shrink_repeats`, a method keeps the first counterexample that it got."""
        self._remember(trial)
        judgement, runs = trial.judgement, trial.runs
        named, joined = runs[: trial.named], runs[trial.named :]
        if len(joined) > 2:  # of a whole catalogue, only the methods that apply are shown
            joined = tuple(run for run in joined if run.status != "skipped")
        known = {
            spec: found
            for (_, spec), found in self._counterexamples.items()
            if found.runs[0].status != "crashed" or not judgement.refutes
        }
        found = [
            self._counterexample(trial, i)
            if shrink_repeats or trial.specs[i] not in known
            else known[trial.specs[i]]
            for i in sorted(judgement.to_shrink, key=lambda i: trial.specs[i] in known)
        ]
        if trial.has_stopped:
            replay = self.panel.only(trial.specs, math.inf).replay(trial.instance)
            found.append(Counterexample(trial.instance, runs, judgement.reason, replay=replay))
        skips = zip(trial.specs, named, strict=False)
        return Outcome(
            name,
            trial.instance,
            named + joined,
            judgement.verdict,
            judgement.reason,
            blamed=tuple(dict.fromkeys(runs[i].method for i in judgement.culprits)),
            skipped={spec.label: run.note for spec, run in skips if run.status == "skipped"},
            counterexamples=tuple(found),
            referee=trial.referee,
        )

    def notes(self) -> Iterator[str]:
        yield from shared_engine_notes(self._shared_engines.elements())
        if self.has_failures and self._neighbours and not self._neighbours.is_validated:
            yield _IF_INVALID
        found = self._counterexamples.items()
        excused = {spec for (_, spec), each in found if SOLVER_FAULT in (each.diagnosis or "")}
        trials = [*self._kept[True], *self._kept[False]]
        yield from lookalikes(self.panel, trials, excused, 3 * self._shrink_seconds)

    def _remember(self, trial: Trial) -> None:
        self._shared_engines[trial.shared_engine] += 1
        if len(kept := self._kept[trial.judgement.refutes]) < _TRIALS_KEPT:
            light = tuple(run if run.fault else replace(run, witness=None) for run in trial.runs)
            kept.append(replace(trial, runs=light))

    def _counterexample(self, trial: Trial, suspect: int) -> Counterexample:
        smallest = self._shrinker.shrink(trial, suspect)
        key = (key_of(smallest.instance), trial.specs[suspect])
        if key not in self._counterexamples:
            pair = self.panel.only(smallest.specs, math.inf)
            again = pair.try_on(smallest.instance)  # with the whole time limit, and the witnesses
            shown = again if 0 in again.judgement.to_shrink else smallest
            said = [diagnose(shown, 0, self.panel.limits, [trial.instance]), self._unlike(shown)]
            self._counterexamples[key] = Counterexample(
                shown.instance,
                shown.runs,
                shown.judgement.reason,
                "\n".join(filter(None, said)) or None,
                pair.replay(shown.instance),
            )
        return self._counterexamples[key]

    def _unlike(self, trial: Trial) -> str | None:
        """What an instance that its class allows has, and the samples lack."""
        broken = self._neighbours.broken(trial.instance) if self._neighbours else []
        traits = [each.breach or f"an exception to {each.text}" for each in broken if each.sure]
        return f"Unlike the samples, it has {', and '.join(traits)}." if traits else None
