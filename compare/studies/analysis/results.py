"""A study's results, suite by suite, as arrays. They leave out an instance that lacks a run."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
from pandas import DataFrame

from compare import verdicts
from compare.studies.analysis import statistics
from compare.studies.analysis.judged import JudgedRuns
from compare.studies.store.measuring import require_one_engine
from compare.studies.store.naming import Names, chosen
from compare.studies.store.records import Design, Member, PlannedSuite, Store
from compare.verdicts import Finding, Flag, Verdict, counts_towards_whole, worst
from problems import InputError

ENDINGS = ("solved", "time-out", "gave up", "memory", "crashed", "skipped", "disputed", "wrong")
_ALL_PAIRS_UP_TO = 6  # methods


class MethodResults:
    """Its arrays are by instance and seed. `times` is in the report's measure, and has infinity for
    an unsolved run."""

    def __init__(self, name: str, flag: Flag, runs: DataFrame, suite: SuiteResults) -> None:
        self.name, self.flag, self.runs = name, flag, runs
        self.measure, self.limit = suite.measure, suite.limit
        self.title = f"{name} ({flag})" if flag else name
        self.ids, self.claims, self.endings, self.seconds, measured = (
            runs[column].to_numpy().reshape(-1, len(suite.seeds))
            for column in ("id", "claim", "ending", "seconds", self.measure.column)
        )
        self.kept = int((runs.setup != runs.planned_setup).sum())
        self.solved = self.endings == "solved"
        self.skipped = (self.endings == "skipped").any(axis=1)
        self.times = np.where(self.solved, measured.astype(float), np.inf)

    def par2(self, among: Any = slice(None)) -> float:
        return statistics.par2(self.times[among], self.limit)


class Settings(NamedTuple):
    """Those in effect where a method's name selected `ran`."""

    method: str
    ran: str
    engine: str
    switches: dict[str, Any]
    parameters: dict[str, Any]


def _settings(runs: DataFrame, planned: PlannedSuite, store: Store) -> Iterator[Settings]:
    """A run that was killed has no details, so the quickest solved one is asked."""
    taken = runs[runs.ending != "skipped"]
    taken = taken.assign(ran=[claim.method for claim in taken.claim], lost=taken.ending != "solved")
    samples = taken.sort_values(["lost", "seconds"]).drop_duplicates(["method", "ran"])
    order = {name: position for position, name in enumerate(planned.methods)}
    for run in sorted(samples.itertuples(), key=lambda run: (order[run.method], run.ran)):
        given = store.whole_run(run).details.get("parameters")
        parameters = given if isinstance(given, dict) else {}
        parameters = {key: value for key, value in parameters.items() if "seed" not in key}
        switches = planned.switches.get(run.ran, {})
        yield Settings(run.method, run.ran, run.claim.engine, switches, parameters)


class SuiteResults:
    """`findings` go with `members`, and the methods' arrays with the `complete` ones."""

    def __init__(self, results: JudgedRuns, planned: PlannedSuite) -> None:
        self.results, self.measure, self.size_name = results, results.measure, planned.size_name
        self.design = results.plan.designs.get(planned.name, Design()).among(planned.methods)
        self.name, self.members, self.seeds = planned.name, planned.members, planned.seeds
        self.setups = {name: results.setups[number] for name, number in planned.methods.items()}
        self.setup = next(iter(self.setups.values()))  # for the problem and limits, which all share
        self.findings = list(map(self.finding_of, self.members))
        self.runs = runs = results.runs[results.runs.suite == self.name]
        runs = runs[
            runs.groupby("member").id.transform("size") == len(self.setups) * len(self.seeds)
        ]
        self.complete = [self.members[position] for position in runs.member.unique()]
        self.digests = [results.digests[member.instance] for member in self.complete]
        self.settings = list(_settings(self.runs, planned, results.store))
        self.limit = self._limit(runs)
        rows = runs.groupby("method").indices
        self.methods = {
            name: MethodResults(
                name, results.flags.get(number, ""), runs.iloc[rows.get(name, [])], self
            )
            for name, number in planned.methods.items()
        }
        self.flagged = [method for method in self.methods.values() if method.flag]
        sound = [method for method in self.methods.values() if not method.flag]
        self.ranked = sorted(sound, key=MethodResults.par2) if self.complete else sound
        self.titles = [method.title for method in (*self.ranked, *self.flagged)]

    def _limit(self, runs: DataFrame) -> float:
        """What an unsolved run counts as, in the measure."""
        solved = runs[runs.ending == "solved"]
        if self.measure.column == "seconds":
            return self.setup.time_limit
        if self.measure.is_seconds:
            return max([self.setup.time_limit * self.setup.workers, *solved.cpu_seconds])
        require_one_engine({run.method: run.claim.engine for run in solved.itertuples()})
        for name in solved.method[solved.work.isna()]:
            raise InputError(
                f"{name} tells no work; use the measure cpu, or leave it out with report --only"
            )
        return max([statistics.RESOLUTION, *runs.work.dropna()])

    def finding_of(self, member: Member) -> Finding:
        return self.results.findings[member.instance, self.setup.checker]

    @property
    def verdict(self) -> Verdict:
        skipped = np.array([method.skipped for method in self.methods.values()])
        skipped_members = {self.complete[p] for p in np.flatnonzero(skipped.any(axis=0))}
        counted: list[Verdict] = [
            finding.verdict
            for member, finding in zip(self.members, self.findings, strict=True)
            if counts_towards_whole(finding.verdict, member in skipped_members)
        ]
        if len(self.complete) < len(self.members) or skipped.all(axis=1).any():
            counted.append("inconclusive")
        return worst(counted)

    @cached_property
    def times(self) -> statistics.Times:
        """By ranked method, instance and seed."""
        shape = (len(self.ranked), len(self.complete), len(self.seeds))
        return np.reshape([method.times for method in self.ranked], shape)

    @cached_property
    def distinct(self) -> np.ndarray:
        """By instance: whether it is the first with its content."""
        _, firsts = np.unique([member.instance for member in self.complete], return_index=True)
        return np.isin(np.arange(len(self.complete)), firsts)

    @cached_property
    def groups(self) -> dict[str, list[int]]:
        """The positions of each group's instances."""
        positions = defaultdict(list)
        for position, member in enumerate(self.complete):
            positions[member.group].append(position)
        return dict(positions)

    @cached_property
    def held_out(self) -> set[int]:
        """Instances, taken evenly from each group. Their content decides which, and no run does."""
        digests, held = self.results.digests, self.design.held_out_of
        groups = {member.instance: member.group for member in reversed(self.members)}
        ordered = sorted(groups, key=lambda instance: (groups[instance], digests[instance]))
        return {instance for k, instance in enumerate(ordered) if held(k + 1) > held(k)}

    @property
    def pairs(self) -> list[tuple[MethodResults, MethodResults]]:
        """All pairs of a few methods, the better one first; of many, the best against each."""
        if len(self.ranked) <= _ALL_PAIRS_UP_TO:
            return list(combinations(self.ranked, 2))
        return [(self.ranked[0], other) for other in self.ranked[1:]]


class Results(JudgedRuns):
    """In one measure, and for all the methods or some."""

    def __init__(self, store: Store, measure: str | None = "time", only: Names = ()) -> None:
        """The methods that `only` leaves out still judge the others."""
        super().__init__(store, measure)
        self._only = only
        suites = self._narrowed(only) if only else self.plan.suites
        self.suites = [SuiteResults(self, suite) for suite in suites]

    def counterpart(self, old: Store) -> Results:
        """An older store's results, in the same measure and of the same methods, if it has them."""
        shown = {name for suite in self.suites for name in suite.methods} if self._only else set()
        names = {name for suite in old.plan().suites for name in suite.methods}
        return Results(old, self.measure.name, shown & names)

    def _narrowed(self, only: Names) -> list[PlannedSuite]:
        """The suites with only these methods, whose runs alone stay."""
        labels = {
            suite.name: {name: self.setups[number].method for name, number in suite.methods.items()}
            for suite in self.plan.suites
        }
        wanted = chosen(only, labels, "only")
        is_wanted = [each in wanted for each in zip(self.runs.suite, self.runs.method, strict=True)]
        self.runs = self.runs.loc[is_wanted]
        return [
            replace(suite, methods=methods)
            for suite in self.plan.suites
            if (methods := {k: v for k, v in suite.methods.items() if (suite.name, k) in wanted})
        ]

    @property
    def verdict(self) -> Verdict:
        return verdicts.worst(suite.verdict for suite in self.suites)
