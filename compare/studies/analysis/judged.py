"""The runs that a store's plan asks for, as one table, and judged."""

import functools
import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from typing import Any

from pandas import DataFrame

from compare import verdicts
from compare.runs import Run
from compare.studies.analysis.measures import Measures, measured
from compare.studies.store.measuring import measure_named
from compare.studies.store.records import Plan, Store
from compare.studies.store.setups import Setup
from compare.verdicts import Finding, Flag

_BY_STATUS = {"timeout": "time-out", "memout": "memory", "crashed": "crashed", "skipped": "skipped"}
_NEAR_LIMIT = 0.9  # a method that watches the clock stops a little early


class JudgedRuns:
    """`runs` has a row for each suite, instance, method and seed that has run, in that order.

    Its columns are those of `_planned` and of `Store.runs`, and these:

    - `finding`: what all the runs on its instance show, in every suite;
    - `run_flag`: whether this run is refuted or disputed, and `flag` the same for its method;
    - `ending`: how it ended, as one of `results.ENDINGS`.

    A run that is kept has an earlier `setup` than its `planned_setup`. `earlier` has, by question,
    the superseded run with the best solution: it is a solution whichever code found it.
    """

    def __init__(self, store: Store, measure: str | None) -> None:
        """No `measure` means the study's own. The store must stay open while this is in use."""
        self.store = store
        self.plan, self.setups, self.hosts = store.plan(), store.setups(), store.hosts()
        self.digests, stored = store.digests(), store.runs()
        planned = _planned(self.plan, store)
        self.runs = runs = planned.merge(stored, on=["id", "instance_id", "seed"])
        self.superseded = stored[~stored.id.isin(runs.id)]
        self.missing = planned[planned.id == 0].drop_duplicates(
            ["instance_id", "planned_setup", "seed"]
        )
        questions = self.questions(runs)
        self.earlier = self._earlier_solutions()
        self.findings = self._findings(questions)
        runs["finding"] = [self.findings[question] for question in questions]
        runs["run_flag"] = list(map(Finding.flag, runs.finding, runs.claim))
        self.flags = verdicts.method_flags(
            (number, _aliases(self.setups[number], claim), flag)
            for number, claim, flag in set(
                zip(runs.planned_setup, runs.claim, runs.run_flag, strict=True)
            )
        )
        runs["flag"] = runs.planned_setup.map(self.flags)
        limits = [self.setups[number].time_limit for number in runs.setup]
        runs["ending"] = list(map(_ending, runs.claim, runs.run_flag, runs.seconds, limits))
        self.measure = measure_named(measure or self.plan.measure)
        if self.measure.name == "work":
            numbers = store.numbers()
            runs["work"] = [_work(numbers[number]) for number in runs.id]

    def questions(self, runs: DataFrame, setup: str = "planned_setup") -> list[Hashable]:
        """For each run, what it must share with another for their answers to be compared."""
        checkers = {number: each.checker for number, each in self.setups.items()}
        return list(zip(runs.instance_id, runs[setup].map(checkers), strict=True))

    def doubtful_solutions(self) -> Iterator[tuple[Any, Any]]:
        """Superseded runs whose checker may have changed, each with a run that it would refute."""
        solved = [old for old in self.superseded.itertuples() if old.claim.checked is not None]
        by_instance = self.runs.groupby("instance_id").indices if solved else {}
        claims = self.runs.claim.to_numpy()
        for old in solved:
            rows = by_instance.get(old.instance_id, ())
            refuted = [i for i in rows if claims[i].interval[0] > old.claim.cost]
            if refuted and not self._is_checker_unchanged(old.setup):
                yield old, next(self.runs.iloc[refuted[:1]].itertuples())

    def _is_checker_unchanged(self, number: int) -> bool:
        old = self.setups[number]
        is_current = any(self.setups[n].checker == old.checker for n in self.plan.names)
        return is_current and not old.checker_may_have_inputs

    def _earlier_solutions(self) -> dict[Hashable, Any]:
        trusted = {n for n in set(self.superseded.setup) if self._is_checker_unchanged(n)}
        best: dict[Hashable, Any] = {}
        for old in sorted(self.superseded.itertuples(), key=lambda run: -run.claim.cost):
            checkers = [name for name, passed in self.plan.rechecked.items() if old.id in passed]
            if old.setup in trusted and old.claim.checked is not None:
                checkers.append(self.setups[old.setup].checker)
            best |= {(old.instance_id, checker): old for checker in checkers}
        return {q: old._replace(claim=_as_solution(old.claim)) for q, old in best.items()}

    def _findings(self, questions: list[Hashable]) -> dict[Hashable, Finding]:
        distinct: dict[Hashable, dict[Run, None]] = defaultdict(dict)
        for question, claim in zip(questions, self.runs.claim, strict=True):
            distinct[question][claim] = None
        missing = Counter(self.questions(self.missing))
        known: dict[Hashable, tuple[Run, ...]] = defaultdict(
            tuple, {question: (old.claim,) for question, old in self.earlier.items()}
        )
        for suite in self.plan.suites:
            setup = self.setups[next(iter(suite.methods.values()))]
            for member in suite.members:
                if any(bound is not None for bound in suite.best_known.get(member.name, ())):
                    lower, upper = suite.best_known[member.name]
                    claim = verdicts.published(lower, upper, setup.sense)
                    known[member.instance, setup.checker] += (claim,)
        judged = functools.cache(Finding)  # many instances have the very same claims
        return {q: judged(tuple(distinct[q]), missing[q], known[q]) for q in [*distinct, *missing]}

    @functools.cached_property
    def distinct_runs(self) -> DataFrame:
        """Equal instances share their runs, which this lists once."""
        return self.runs.drop_duplicates("id")

    @functools.cached_property
    def measures(self) -> Measures:
        runs, old = self.distinct_runs, self.superseded
        findings = [*runs.finding, *map(self.findings.get, self.questions(old, "setup"))]
        judged = zip([*runs.id, *old.id], [*runs.claim, *old.claim], findings, strict=True)
        return measured(judged, self.store.numbers())

    def versions(self, setup: int, host: int) -> dict[str, str]:
        """Our own version is no part of a setup, since most releases leave most solvers alone."""
        return {
            "solvetwice": self.hosts[host]["packages"]["solvetwice"],
            **self.setups[setup].software,
        }

    @property
    def processors(self) -> set[str]:
        return {self.hosts[number]["processor"] for number in self.runs.host.unique()}


def _ending(claim: Run, flag: Flag, seconds: float, limit: float) -> str:
    """A proof counts if it came within the limit, and not in the grace after it."""
    if flag:
        return "wrong" if flag == "refuted" else "disputed"
    if seconds <= limit and claim.proved:
        return "solved"
    return _BY_STATUS.get(claim.status, "time-out" if seconds >= _NEAR_LIMIT * limit else "gave up")


def _planned(plan: Plan, store: Store) -> DataFrame:
    """`member` is the instance's position in its suite. The `id` of a missing run is 0."""
    ids = store.run_ids()
    rows = [
        (
            suite.name,
            position,
            *member,
            method,
            setup,
            seed,
            plan.run_for((member.instance, setup, seed), ids),
        )
        for suite in plan.suites
        for position, member in enumerate(suite.members)
        for method, setup in suite.methods.items()
        for seed in suite.seeds
    ]
    of_member = ("member", "instance", "group", "size", "instance_id")
    return DataFrame(rows, columns=["suite", *of_member, "method", "planned_setup", "seed", "id"])


@functools.lru_cache(maxsize=4096)
def _as_solution(claim: Run) -> Run:
    """Of a superseded run, only what the checker saw is believed."""
    value = None if claim.value is None and not claim.checked else claim.checked
    name = f"an earlier run of {claim.method}"
    return Run(name, "feasible", value, checked=claim.checked, sense=claim.sense)


def _work(numbers: dict[str, float]) -> float:
    return numbers.get("work", numbers.get("deterministic_time", math.nan))


def _aliases(setup: Setup, claim: Run) -> set[Hashable]:
    """A method is known by the name that was asked for, and by the one that this selected."""
    asked = (setup.problem, setup.method, setup.fingerprint)
    return {asked, (setup.problem, claim.method, claim.identity)} if claim.identity else {asked}
