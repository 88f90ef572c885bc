"""A suite's runs as arrays, for the statistics. They leave out an instance that lacks a run."""

from __future__ import annotations

from collections import defaultdict
from functools import cached_property
from itertools import combinations
from typing import TYPE_CHECKING, Any

import numpy as np

from compare.runs import Run
from compare.studies.analysis import statistics
from compare.studies.store.records import Design, PlannedSuite
from compare.verdicts import Flag, Verdict, counts_towards_whole, worst

if TYPE_CHECKING:
    from pandas import DataFrame

    from compare.studies.analysis.results import Results

ENDINGS = ("solved", "time-out", "gave up", "memory", "crashed", "skipped", "disputed", "wrong")
_BY_STATUS = {"timeout": "time-out", "memout": "memory", "crashed": "crashed", "skipped": "skipped"}
_NEAR_LIMIT = 0.9  # a method that watches the clock stops a little early
_ALL_PAIRS_UP_TO = 6  # methods


def ending(claim: Run, flag: Flag, seconds: float, limit: float) -> str:
    """A proof counts if it came within the limit, and not in the grace after it."""
    if flag:
        return "wrong" if flag == "refuted" else "disputed"
    if seconds <= limit and claim.proved:
        return "solved"
    return _BY_STATUS.get(claim.status, "time-out" if seconds >= _NEAR_LIMIT * limit else "gave up")


class MethodResults:
    """Its arrays are by instance and seed. `times` has infinity for an unsolved run."""

    def __init__(self, name: str, flag: Flag, runs: DataFrame, seeds: int, limit: float) -> None:
        self.name, self.flag, self.runs, self.limit = name, flag, runs, limit
        self.title = f"{name} ({flag})" if flag else name
        self.ids, self.claims, self.endings, seconds = (
            runs[column].to_numpy().reshape(-1, seeds)
            for column in ("id", "claim", "ending", "seconds")
        )
        self.kept = int((runs.setup != runs.planned_setup).sum())
        self.solved = self.endings == "solved"
        self.skipped = (self.endings == "skipped").any(axis=1)
        self.times = np.where(self.solved, seconds.astype(float), np.inf)

    def par2(self, among: Any = slice(None)) -> float:
        return statistics.par2(self.times[among], self.limit)


class SuiteResults:
    """`findings` go with `members`, and the methods' arrays with the `complete` ones."""

    def __init__(self, results: Results, planned: PlannedSuite, flags: dict[int, Flag]) -> None:
        self.results, self.design = results, results.plan.designs.get(planned.name, Design())
        self.name, self.members, self.seeds = planned.name, planned.members, planned.seeds
        self.setups = {name: results.setups[number] for name, number in planned.methods.items()}
        self.setup = next(iter(self.setups.values()))  # for the problem and limits, which all share
        self.limit = self.setup.time_limit
        self.findings = [results.findings[m.instance, self.setup.checker] for m in self.members]
        self.runs = runs = results.runs[results.runs.suite == self.name]
        runs = runs[
            runs.groupby("member").id.transform("size") == len(self.setups) * len(self.seeds)
        ]
        self.complete = [self.members[position] for position in runs.member.unique()]
        rows = runs.groupby("method").indices
        self.methods = {
            name: MethodResults(
                name,
                flags.get(number, ""),
                runs.iloc[rows.get(name, [])],
                len(self.seeds),
                self.limit,
            )
            for name, number in planned.methods.items()
        }
        self.flagged = [method for method in self.methods.values() if method.flag]
        sound = [method for method in self.methods.values() if not method.flag]
        self.ranked = sorted(sound, key=MethodResults.par2) if self.complete else sound
        self.titles = [method.title for method in (*self.ranked, *self.flagged)]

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
