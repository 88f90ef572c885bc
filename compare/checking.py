"""Cross-checking: run, judge, shrink, explain."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import Any

from compare import catalogue
from compare.diagnosing import diagnose, lookalikes
from compare.outcomes import Counterexample, Outcome, Report
from compare.runs import DEFAULT_MEMORY_MB, DEFAULT_SECONDS, Limits
from compare.shrinking import Shrinker
from compare.specs import Command, MethodLike, Spec, listed
from compare.trials import Panel, Trial
from compare.workers.pool import prepare
from problems import InputError, Problem, sweep
from problems.errors import brief
from problems.files import Case
from problems.generating import random_cases

SHRINK_SECONDS = 10.0
SEARCH_CELLS, SEARCH_BOARDS, SEARCH_SIZE = 4, 200, 6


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
    limits = Limits.parse(time_limit, memory_limit, workers, seed)
    chosen = listed(methods)
    if isinstance(instances, type) and issubclass(instances, Problem):
        panels = {instances: assemble(instances, chosen, limits, counts=counts)}
        cases = search(instances, panels[instances])
    else:
        cases = _numbered(instances)
        problems = dict.fromkeys(type(case.instance) for case in cases)
        panels = {each: assemble(each, chosen, limits, counts=counts) for each in problems}
    checkers = {problem: Checker(panel, shrink_time) for problem, panel in panels.items()}
    added = [rules] if isinstance(rules, str) else list(rules)
    outcomes = []
    for case in cases:
        board = case.instance.with_rules([*case.instance.rules, *added])
        outcomes.append(checkers[type(board)].check(Case(case.name, board)))
    return Report(tuple(outcomes), tuple(n for each in checkers.values() for n in each.notes()))


def _numbered(instances: Any) -> list[Case[Problem]]:
    boards = list(instances) if isinstance(instances, Iterable) else [instances]
    for board in boards or [boards]:
        if not isinstance(board, Problem):
            raise InputError(f"expected instances such as Cut.from_grid(...), not {brief(board)}")
    return [Case(f"#{i}", board) for i, board in enumerate(boards, start=1)]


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
    else:
        joining = ["classic", "cpsat"] if len(named) < 2 and catalogue.is_built_in(problem) else []
    others = [prepare(name, problem) for name in joining if name not in [s.label for s in named]]
    if not named and not others:
        raise InputError(f"{problem.name} has no catalogue: name the methods to compare")
    return Panel((*named, *others), limits, len(named), counts)


def search(
    problem: type[Problem], panel: Panel, *, size: int | None = None, family: str | None = None
) -> list[Case[Problem]]:
    """The default search for a counterexample: the sweep, then random boards, smallest first."""
    boards = drawn(problem, panel, SEARCH_BOARDS, size=size, family=family)
    tiny = [] if family else _readable(panel, swept(problem, SEARCH_CELLS))
    return [*tiny, *sorted(boards, key=lambda case: case.instance.size)]


def swept(problem: type[Problem], cells: int) -> list[Case[Problem]]:
    return [Case(f"sweep-{i}", board) for i, board in enumerate(sweep(problem, cells))]


def drawn(
    problem: type[Problem], panel: Panel, count: int, *, size: int | None, family: str | None
) -> list[Case[Problem]]:
    """`count` random boards; for a program, ones that its format can express, if there are such."""
    side = SEARCH_SIZE if size is None else size
    endless = random_cases(problem, size=side, family=family, seed=panel.limits.seed, vary=True)
    first = list(islice(endless, count))
    found = list(islice(_readable(panel, chain(first, islice(endless, 50 * count))), count))
    return found if len(found) == count else first


def _readable(panel: Panel, cases: Iterable[Case[Problem]]) -> Iterator[Case[Problem]]:
    has_program = any(isinstance(spec, Command) for spec in panel.specs)
    return (case for case in cases if not has_program or case.instance.judge_input())


class Checker:
    """Checks one instance after another, and keeps what later ones and the last word need."""

    def __init__(self, panel: Panel, shrink_seconds: float = SHRINK_SECONDS) -> None:
        self._panel = panel
        self._shrink_seconds = shrink_seconds
        self._shrinker = Shrinker(panel, shrink_seconds)
        self._trials: list[Trial] = []
        self._counterexamples: dict[Problem, Counterexample] = {}

    def check(self, case: Case[Problem]) -> Outcome:
        panel = self._panel
        trial = panel.try_on(case.instance)
        judgement, runs = trial.judgement, trial.runs
        self._trials.append(replace(trial, runs=tuple(replace(run, witness=None) for run in runs)))
        # Of a whole catalogue, only the methods that apply are shown.
        crowd = len(runs) - panel.named > 2
        return Outcome(
            case.name,
            case.instance,
            tuple(
                r
                for i, r in enumerate(runs)
                if i < panel.named or r.status != "skipped" or not crowd
            ),
            judgement.verdict,
            judgement.reason,
            tuple(dict.fromkeys(runs[i].method for i in judgement.culprits)),
            tuple(panel.specs[i].label for i in range(panel.named) if runs[i].status == "skipped"),
            self._counterexample(trial) if judgement.refutes else None,
        )

    def notes(self) -> Iterator[str]:
        return lookalikes(self._panel, self._trials, 3 * self._shrink_seconds)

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


def _told_apart(specs: list[Spec]) -> list[Spec]:
    """Two functions may share a name; their results must not."""
    labels = [spec.label for spec in specs]
    return [
        replace(spec, name=f"{spec.name}#{earlier + 1}")
        if (earlier := labels[:i].count(spec.label))
        else spec
        for i, spec in enumerate(specs)
    ]
