"""Cross-checking: run, judge, shrink, explain."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from compare import plugins
from compare.diagnosing import diagnose, lookalikes
from compare.outcomes import Counterexample, Outcome, Report
from compare.runs import DEFAULT_MEMORY_MB, DEFAULT_SECONDS, Limits
from compare.searching import search
from compare.shrinking import Shrinker
from compare.specs import MethodLike, listed
from compare.trials import Panel, Trial, assemble
from problems import InputError, Problem
from problems.errors import brief
from problems.files import Case

SHRINK_SECONDS = 10.0
SEARCH_SECONDS = 120.0
CONFIRM_SECONDS = 10.0  # of further boards after a failure, to see what the method behaves like


def crosscheck(
    instances: Problem | Iterable[Problem] | type[Problem],
    methods: MethodLike | Sequence[MethodLike] = (),
    *,
    rules: Iterable[str] = (),
    counts: bool = False,
    time_limit: float = DEFAULT_SECONDS,
    memory_limit: float | str = DEFAULT_MEMORY_MB,
    workers: int = 1,
    seed: int = 0,
    shrink_time: float = SHRINK_SECONDS,
) -> Report:
    """Solve each instance by each method, and shrink any disagreement.

    Given a problem's class instead of instances, it searches: every tiny board, then random ones.
    With fewer than two methods, `classic` and `cpsat` join them. `rules` are added to each
    instance's own. With `counts`, the numbers of optimal solutions must be equal too.
    """
    plugins.stop_if_importing()
    limits = Limits.parse(time_limit, memory_limit, workers, seed)
    chosen = listed(methods)
    added = [rules] if isinstance(rules, str) else list(rules)

    def ruled(cases: list[Case[Problem]]) -> list[Case[Problem]]:
        return [Case(c.name, c.instance.with_rules([*c.instance.rules, *added])) for c in cases]

    if isinstance(instances, type) and issubclass(instances, Problem):
        panel = assemble(instances, chosen, limits, counts=counts)
        checker = Checker(panel, shrink_time)
        return checker.report(list(checker.search(ruled(search(instances, panel)))))
    cases = ruled(_numbered(instances))
    checkers = {
        problem: Checker(assemble(problem, chosen, limits, counts=counts), shrink_time)
        for problem in dict.fromkeys(type(case.instance) for case in cases)
    }
    outcomes = tuple(checkers[type(case.instance)].check(case) for case in cases)
    return Report(outcomes, tuple(note for each in checkers.values() for note in each.notes()))


def _numbered(instances: Any) -> list[Case[Problem]]:
    boards = list(instances) if isinstance(instances, Iterable) else [instances]
    for board in boards or [boards]:
        if not isinstance(board, Problem):
            raise InputError(f"expected instances such as Cut.from_grid(...), not {brief(board)}")
        try:
            hash(board)
        except TypeError as error:
            raise InputError(f"an instance must be hashable, so use tuples: {error}") from None
    return [Case(f"#{i}", board) for i, board in enumerate(boards, start=1)]


class Checker:
    """Checks one instance after another, and keeps what later ones and the last word need."""

    def __init__(self, panel: Panel, shrink_seconds: float = SHRINK_SECONDS) -> None:
        self._panel = panel
        self._shrink_seconds = shrink_seconds
        self._shrinker = Shrinker(panel, shrink_seconds)
        self._trials: list[Trial] = []
        self._stopped: str | None = None
        self._counterexamples: dict[Problem, Counterexample] = {}

    def check(self, case: Case[Problem]) -> Outcome:
        panel = self._panel
        trial = panel.try_on(case.instance)
        judgement, runs = trial.judgement, trial.runs
        light = tuple(run if run.fault else replace(run, witness=None) for run in runs)
        self._trials.append(replace(trial, runs=light))
        named, joined = runs[: panel.named], runs[panel.named :]
        if len(joined) > 2:  # of a whole catalogue, only the methods that apply are shown
            joined = tuple(run for run in joined if run.status != "skipped")
        skips = zip(panel.specs, named, strict=False)
        return Outcome(
            case.name,
            case.instance,
            named + joined,
            judgement.verdict,
            judgement.reason,
            blamed=tuple(dict.fromkeys(runs[i].method for i in judgement.culprits)),
            skipped={spec.label: run.note for spec, run in skips if run.status == "skipped"},
            counterexample=self._counterexample(trial) if judgement.refutes else None,
        )

    def search(self, cases: Iterable[Case[Problem]]) -> Iterator[Outcome]:
        """Check boards in turn, but stop soon after a failure, or when slow methods drag on."""
        spent, allowed = 0.0, SEARCH_SECONDS
        for done, case in enumerate(cases):
            if spent > allowed:
                self._stopped = f"The search stopped after {done} boards; --random N goes on"
                return
            outcome = self.check(case)
            spent += sum(run.wall for run in outcome.runs)
            if outcome.counterexample:
                allowed = min(allowed, spent + CONFIRM_SECONDS)
            yield outcome

    def notes(self) -> Iterator[str]:
        if self._stopped:
            yield self._stopped
        yield from lookalikes(self._panel, self._trials, 3 * self._shrink_seconds)

    def report(self, outcomes: Sequence[Outcome]) -> Report:
        return Report(tuple(outcomes), tuple(self.notes()))

    def _counterexample(self, trial: Trial) -> Counterexample:
        smallest = self._shrinker.shrink(trial)
        if smallest not in self._counterexamples:
            panel = replace(self._panel, keep_witness=True)
            again = (
                panel.try_on(smallest)
                if smallest != trial.instance or not self._panel.keep_witness
                else trial
            )
            if not again.judgement.refutes:  # a method that answers differently each time
                again = trial
            cast = dict.fromkeys([*again.judgement.culprits[:1], *again.judgement.rivals])
            if len(cast) < 2:
                cast |= dict.fromkeys(i for i, run in enumerate(again.runs) if run.proved)
            self._counterexamples[smallest] = Counterexample(
                again.instance,
                tuple(again.runs[i] for i in list(cast)[:2]),
                again.judgement.reason,
                diagnose(panel, again),
            )
        return self._counterexamples[smallest]
