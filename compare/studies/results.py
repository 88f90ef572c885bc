"""The runs that a store's plan asks for, judged: a verdict an instance, a flag a method."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import Literal, NamedTuple

import numpy as np

from compare.runs import Run
from compare.studies import database, statistics
from compare.studies.setups import Setup
from compare.studies.statistics import Times
from compare.studies.store import Member, PlannedSuite, Record, Store
from compare.verdicts import EXIT_STATUS, Verdict, judge, worst

Flag = Literal["", "disputed", "refuted"]
RunKey = tuple[int, int, int]  # instance, setup, seed
_ALL_PAIRS_UP_TO = 6  # methods


class Finding(NamedTuple):
    """An instance's verdict across all its runs, in every suite. `suspects` are run ids."""

    verdict: Verdict
    reason: str
    runs: list[Record]
    suspects: dict[int, Flag]

    @property
    def answer(self) -> str:
        """What the runs that stand leave of the optimum."""
        runs = [record.run for record in self.runs if record.id not in self.suspects]
        if proofs := [run for run in runs if run.proved]:
            return proofs[0].answer
        values = [run.checked for run in runs if run.checked is not None]
        bounds = [run.bound for run in runs if run.bound is not None]
        return (
            f"{max(bounds, default='?')}..{min(values, default='?')}" if values or bounds else "?"
        )


@dataclass(frozen=True)
class Entrant:
    name: str
    number: int
    setup: Setup
    flag: Flag

    @property
    def title(self) -> str:
        return f"{self.name} ({self.flag})" if self.flag else self.name


class Results:
    """`records` holds the runs of the plan, and `superseded` all others in the store."""

    def __init__(self, store: Store) -> None:
        plan = store.plan()
        self.title, self.shift = plan.title, plan.shift
        self.setups, self.digests = store.setups(), store.digests()
        self.superseded = store.records()
        wanted = dict.fromkeys(key for suite in plan.suites for key in _keys(suite))
        self.planned = len(wanted)
        self.records = {key: self.superseded.pop(key) for key in wanted if key in self.superseded}
        used = {record.host for record in self.records.values()}
        self.hosts = {number: host for number, host in store.hosts().items() if number in used}
        by_instance: dict[int, list[Record | None]] = defaultdict(list)
        for key in wanted:
            by_instance[key[0]].append(self.records.get(key))
        self.findings = {number: _finding(runs) for number, runs in by_instance.items()}
        self.suspects = {
            run: flag
            for finding in self.findings.values()
            for run, flag in finding.suspects.items()
        }
        flags = self._flags()
        self.suites = [SuiteResults(self, suite, flags) for suite in plan.suites]

    @property
    def verdict(self) -> Verdict:
        return worst(verdict for suite in self.suites for verdict in suite.counted_verdicts())

    @property
    def exit_status(self) -> int:
        return EXIT_STATUS[self.verdict]

    def solved(self, key: RunKey, record: Record) -> bool:
        """A proof counts if it stands, and came within the limit and not in the grace after it."""
        run, limit = record.run, self.setups[key[1]].time_limit
        return run.proved and run.wall <= limit and record.id not in self.suspects

    def summary(self) -> Iterator[str]:
        """The tally of verdicts, and the first failure of each kind in each suite."""
        verdicts = [self.findings[m.instance].verdict for s in self.suites for m in s.members]
        tally = Counter(verdicts)
        parts = [f"{tally[verdict]:,} {verdict}" for verdict in EXIT_STATUS if tally[verdict]]
        yield f"{counted(len(verdicts), 'instance')}: {', '.join(parts) or 'nothing has run'}."
        for suite in self.suites:
            for verdict in ("wrong", "disagree", "error"):
                failed = [m for m in suite.members if self.findings[m.instance].verdict == verdict]
                if first := min(failed, key=lambda member: member.size, default=None):
                    reason = self.findings[first.instance].reason.partition("; ")[0]
                    yield f"{suite.name}, {first.name}: {verdict}: {reason}"

    @cached_property
    def notes(self) -> list[str]:
        """All that a reader must know before trusting the tables."""
        notes = []
        if absent := self.planned - len(self.records):
            left_out = sum(len(suite.members) - len(suite.complete) for suite in self.suites)
            notes.append(
                f"The study is unfinished: {absent:,} of {self.planned:,} runs are missing, so the "
                f"statistics leave out {counted(left_out, 'instance')}."
            )
        if self.superseded:
            notes.append(
                f"Left out: {counted(len(self.superseded), 'superseded run')} from earlier forms "
                f"of this study{self._what_changed()}."
            )
        if len(kinds := sorted({host["processor"] for host in self.hosts.values()})) > 1:
            notes.append(f"The runs were timed on different processors: {'; '.join(kinds)}.")
        for suite in self.suites:
            if copies := len(suite.members) - len({member.instance for member in suite.members}):
                notes.append(
                    f"{suite.name} repeats {counted(copies, 'instance')}. A copy shares the runs "
                    "of its original, and counts in all statistics but the speed ratios."
                )
        return notes

    def _what_changed(self) -> str:
        current = [entrant.setup for suite in self.suites for entrant in suite.entrants]
        changes = {
            change: None
            for old in (self.setups[number] for number in sorted({k[1] for k in self.superseded}))
            for new in current
            if (new.problem, new.method) == (old.problem, old.method) and old not in current
            for change in new.changes_since(old)
        }
        return f" (changed since: {', '.join(changes)})" if changes else ""

    def _flags(self) -> dict[int, Flag]:
        """By setup. A method at fault is flagged under every name, in every suite."""
        if not self.suspects:
            return {}
        names: dict[int, set[tuple[str, ...]]] = defaultdict(set)
        charged: dict[tuple[str, ...], Flag] = {}
        for (_, number, _), record in self.records.items():
            setup, run = self.setups[number], record.run
            known_as = {(setup.problem, setup.method, setup.fingerprint)}
            known_as |= {(setup.problem, run.method, run.identity)} if run.identity else set()
            names[number] |= known_as
            for name in known_as if record.id in self.suspects else ():
                charged[name] = max(charged.get(name, ""), self.suspects[record.id])
        return {number: max(charged.get(name, "") for name in names[number]) for number in names}


class SuiteResults:
    """Its arrays are by entrant, instance and seed, over the instances that have all their runs."""

    def __init__(self, results: Results, planned: PlannedSuite, flags: dict[int, Flag]) -> None:
        self.results = results
        self.name, self.members, self.seeds = planned.name, planned.members, planned.seeds
        self.entrants = [
            Entrant(name, number, results.setups[number], flags.get(number, ""))
            for name, number in planned.methods.items()
        ]
        self.problem, self.limit = self.entrants[0].setup.problem, self.entrants[0].setup.time_limit
        self.complete = self.members
        if len(results.records) < results.planned:
            wanted = len(self.entrants) * len(self.seeds)
            self.complete = [m for m in self.members if len(list(self.runs(m))) == wanted]

    def runs(self, member: Member) -> Iterator[tuple[Entrant, RunKey, Record]]:
        for entrant in self.entrants:
            for seed in self.seeds:
                key = (member.instance, entrant.number, seed)
                if record := self.results.records.get(key):
                    yield entrant, key, record

    def records_of(self, entrant: Entrant) -> list[tuple[RunKey, Record]]:
        keys = ((m.instance, entrant.number, seed) for m in self.complete for seed in self.seeds)
        return [(key, self.results.records[key]) for key in keys]

    @cached_property
    def times(self) -> Times:
        """Seconds to build and solve, or infinity."""
        solved = self.results.solved
        times = [
            [
                record.run.wall if solved(key, record) else np.inf
                for key, record in self.records_of(e)
            ]
            for e in self.entrants
        ]
        return np.reshape(times, (len(self.entrants), len(self.complete), len(self.seeds)))

    @cached_property
    def skipped(self) -> np.ndarray:
        """By entrant and instance."""
        skips = [[r.run.status == "skipped" for _, r in self.records_of(e)] for e in self.entrants]
        return np.reshape(skips, self.times.shape).sum(axis=2) > 0

    @cached_property
    def distinct(self) -> np.ndarray:
        """By instance: whether it is the first with its content."""
        _, firsts = np.unique([member.instance for member in self.complete], return_index=True)
        return np.isin(np.arange(len(self.complete)), firsts)

    @cached_property
    def ranked(self) -> list[int]:
        """The positions of the entrants that have no flag, best PAR2 first."""
        sound = [i for i, entrant in enumerate(self.entrants) if not entrant.flag]
        if not self.complete:
            return sound
        return sorted(sound, key=lambda i: statistics.par2(self.times[i], self.limit))

    @property
    def flagged(self) -> list[int]:
        return [i for i, entrant in enumerate(self.entrants) if entrant.flag]

    @property
    def pairs(self) -> list[tuple[int, int]]:
        """All pairs of a few methods, the better one first; of many, the best against each."""
        if len(self.ranked) <= _ALL_PAIRS_UP_TO:
            return list(combinations(self.ranked, 2))
        return [(self.ranked[0], other) for other in self.ranked[1:]]

    def counted_verdicts(self) -> Iterator[Verdict]:
        """As in a check: a skipped instance counts only if it shows a failure."""
        skips: Counter[str] = Counter()
        for member in self.members:
            finding = self.results.findings[member.instance]
            skipping = set()
            if any(record.run.status == "skipped" for record in finding.runs):
                skipping = {e.name for e, _, r in self.runs(member) if r.run.status == "skipped"}
                skips.update(skipping)
            if not skipping or finding.verdict not in ("agree", "inconclusive"):
                yield finding.verdict
        if len(self.members) in skips.values() or len(self.complete) < len(self.members):
            yield "inconclusive"


def read_results(db: database.PathLike) -> Results:
    with database.reading(db) as connection:
        return Results(Store(connection))


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def _keys(suite: PlannedSuite) -> list[RunKey]:
    setups, seeds = suite.methods.values(), suite.seeds
    return [(m.instance, setup, seed) for m in suite.members for setup in setups for seed in seeds]


def _finding(planned: Sequence[Record | None]) -> Finding:
    records = [record for record in planned if record]
    runs = [record.run for record in records]
    judgement = judge(runs, range(len(runs)))
    verdict, reason = judgement.verdict, "; ".join(dict.fromkeys(judgement.reason.split("; ")))
    if len(records) < len(planned) and verdict in ("agree", "inconclusive"):
        verdict, reason = "inconclusive", f"{counted(len(planned) - len(records), 'run')} missing"
    suspects: dict[int, Flag] = {}
    if judgement.refutes:
        suspects = {records[i].id: "refuted" for i in judgement.culprits}
        standing = [record for record in records if record.id not in suspects]
        others = [record.run for record in standing]
        suspects |= {r.id: "disputed" for r in standing if _disputed(r.run, others)}
    return Finding(verdict, reason, records, suspects)


def _disputed(run: Run, others: Sequence[Run]) -> bool:
    """Another run excludes its claim and no witness settles it, nor does a second method's proof
    back it. Only a claimed solution that was not shown can start this, so it is never backed."""
    low, high = run.interval
    if any(other.interval[0] > high for other in others):
        return True
    backers = {other.identity for other in others if other.interval[0] >= low}
    return any(other.interval[1] < low for other in others) and len(backers) < 2
