"""The runs that a store's plan asks for, judged: a verdict an instance, a flag a method."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import Literal, NamedTuple

import numpy as np

from compare.runs import Run
from compare.studies.report import statistics
from compare.studies.report.statistics import Times
from compare.studies.store import database
from compare.studies.store.bulk import in_bulk
from compare.studies.store.records import Design, Member, PlannedSuite, Record, RunKey, Store
from compare.studies.store.setups import Setup
from compare.verdicts import (
    EXIT_STATUS,
    Judgement,
    Verdict,
    counts_towards_whole,
    judge,
    only_engine,
    shared_engine_notes,
    worst,
)
from problems.errors import counted

Flag = Literal["", "disputed", "refuted"]
_Judged = dict[tuple[int, ...], Judgement]  # by the ids of the claims, which records share
ENDINGS = ("solved", "time-out", "gave up", "memory", "crashed", "skipped", "disputed", "wrong")
_BY_STATUS = {"timeout": "time-out", "memout": "memory", "crashed": "crashed", "skipped": "skipped"}
_NEAR_LIMIT = 0.9  # a method that watches the clock stops a little early
_ALL_PAIRS_UP_TO = 6  # methods


class Finding(NamedTuple):
    """An instance's verdict across all its runs, in every suite. `suspects` are run ids."""

    verdict: Verdict
    reason: str
    runs: list[Record]
    judgement: Judgement  # of the distinct claims
    suspects: dict[int, Flag]

    @property
    def blamed(self) -> set[int]:
        culprits = [_claims(self.runs)[i] for i in self.judgement.culprits]
        return {record.id for record in self.runs if record.claim in culprits}

    def rival(self, suspect: Record) -> Record | None:
        claims = _claims(self.runs)
        rival = self.judgement.rival(claims, claims.index(suspect.claim))
        return None if rival is None else next(r for r in self.runs if r.claim is claims[rival])

    @property
    def standing(self) -> list[Run]:
        """The claims that are neither refuted nor disputed."""
        return _claims([record for record in self.runs if record.id not in self.suspects])

    @property
    def proof(self) -> Run | None:
        return next((run for run in self.standing if run.proved), None)

    @property
    def answer(self) -> int | str:
        """The optimum, or else the best checked value and the best bound, each by its name."""
        if proof := self.proof:
            return proof.answer if proof.value is None else proof.value
        solved = [record.claim for record in self.runs if record.claim.checked is not None]
        bounded = [run for run in self.standing if run.bound is not None]
        parts = []
        if solved:
            parts.append(f"best {min(solved, key=lambda run: run.cost).checked:,}")
        if bounded:
            parts.append(f"bound {max(bounded, key=lambda run: run.interval[0]).bound:,}")
        return ", ".join(parts if solved else ["none found", *parts])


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
    """`records` holds the runs of the plan, and `superseded` all others in the store.

    A kept run has the key that was planned, and its own `setup` is an earlier one.
    """

    @in_bulk()
    def __init__(self, store: Store) -> None:
        plan = store.plan()
        self.title, self.shift = plan.title, plan.shift
        self.setups, self.digests = store.setups(), store.digests()
        self.superseded = store.records()
        wanted = dict.fromkeys(key for suite in plan.suites for key in _keys(suite))
        self.planned = len(wanted)
        ids = store.run_ids()
        keys = {run: key for key, run in ids.items()}
        self.records = {
            k: self.superseded.pop(keys[r]) for k in wanted if (r := plan.run_for(k, ids))
        }
        used = {record.host for record in self.records.values()}
        self.all_hosts = store.hosts()
        self.hosts = {number: host for number, host in self.all_hosts.items() if number in used}
        by_instance: dict[int, list[Record | None]] = defaultdict(list)
        for key in wanted:
            by_instance[key[0]].append(self.records.get(key))
        judged: _Judged = {}
        self.findings = {number: _finding(runs, judged) for number, runs in by_instance.items()}
        self.suspects = {
            run: flag
            for finding in self.findings.values()
            for run, flag in finding.suspects.items()
        }
        flags = self._flags()
        self.suites = [
            SuiteResults(self, suite, plan.designs.get(suite.name, Design()), flags)
            for suite in plan.suites
        ]

    @property
    def verdict(self) -> Verdict:
        return worst(verdict for suite in self.suites for verdict in suite.counted_verdicts())

    @property
    def exit_status(self) -> int:
        return EXIT_STATUS[self.verdict]

    def ending(self, record: Record, limit: float) -> str:
        """One of ENDINGS. A proof counts if it came within the limit, not in the grace after it."""
        status, wall = record.claim.status, record.wall
        if record.id in self.suspects:
            return "wrong" if self.suspects[record.id] == "refuted" else "disputed"
        if wall <= limit and record.claim in self._proofs:
            return "solved"
        return _BY_STATUS.get(status, "time-out" if wall >= _NEAR_LIMIT * limit else "gave up")

    @cached_property
    def _proofs(self) -> set[Run]:
        return {run for run in _claims(list(self.records.values())) if run.proved}

    def summary(self) -> Iterator[str]:
        """The tally of verdicts, and the first failure of each kind in each suite."""
        verdicts = [self.findings[m.instance].verdict for s in self.suites for m in s.members]
        tally = Counter(verdicts)
        parts = [f"{tally[verdict]:,} {verdict}" for verdict in EXIT_STATUS if tally[verdict]]
        line = f"{counted(len(verdicts), 'instance')}: {', '.join(parts) or 'nothing has run'}."
        if partly := sum(suite.partly_proved for suite in self.suites):
            verb = "was" if partly == 1 else "were"
            line += f" Of the inconclusive, {partly:,} {verb} proved, but not in every run."
        yield line
        for suite in self.suites:
            for verdict in ("wrong", "disagree", "error"):
                failed = [m for m in suite.members if self.findings[m.instance].verdict == verdict]
                if first := min(failed, key=lambda member: member.size, default=None):
                    reason = self.findings[first.instance].reason.partition("\n")[0]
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
        notes += self._kept_notes()
        if self.superseded:
            notes.append(
                f"Left out: {counted(len(self.superseded), 'superseded run')} from earlier forms "
                f"of this study{self._what_changed()}."
            )
        if len(kinds := sorted({host["processor"] for host in self.hosts.values()})) > 1:
            notes.append(f"The runs were timed on different processors: {'; '.join(kinds)}.")
        agreed = (finding for finding in self.findings.values() if finding.verdict == "agree")
        engines = (only_engine(record.claim for record in finding.runs) for finding in agreed)
        notes += [f"{note}." for note in shared_engine_notes(engines)]
        for suite in self.suites:
            if copies := len(suite.members) - len({member.instance for member in suite.members}):
                notes.append(
                    f"{suite.name} repeats {counted(copies, 'instance')}. A copy shares the runs "
                    "of its original, and counts in all statistics but the speed ratios."
                )
        return notes

    @cached_property
    def kept(self) -> dict[int, Counter[int]]:
        """For a planned setup, how many of its runs come from each earlier one."""
        kept: dict[int, Counter[int]] = defaultdict(Counter)
        for (_, number, _), record in self.records.items():
            if record.setup != number:
                kept[number][record.setup] += 1
        return dict(kept)

    def _kept_notes(self) -> Iterator[str]:
        by_reason: dict[str, Counter[str]] = defaultdict(Counter)
        entrants = {entrant.number: entrant for suite in self.suites for entrant in suite.entrants}
        for number, entrant in entrants.items():
            for earlier, runs in self.kept.get(number, {}).items():
                reason = ", ".join(entrant.setup.changes_since(self.setups[earlier]))
                by_reason[reason][entrant.name] += runs
        for reason, methods in by_reason.items():
            yield (
                f"Kept on request: {counted(methods.total(), 'run')} of {', '.join(methods)}, "
                f"made with earlier code (changed since: {reason})."
            )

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
            setup, run = self.setups[number], record.claim
            known_as = {(setup.problem, setup.method, setup.fingerprint)}
            known_as |= {(setup.problem, run.method, run.identity)} if run.identity else set()
            names[number] |= known_as
            for name in known_as if record.id in self.suspects else ():
                charged[name] = max(charged.get(name, ""), self.suspects[record.id])
        return {number: max(charged.get(name, "") for name in names[number]) for number in names}


class SuiteResults:
    """Its arrays are by entrant, instance and seed, over the instances that have all their runs."""

    def __init__(
        self, results: Results, planned: PlannedSuite, design: Design, flags: dict[int, Flag]
    ) -> None:
        self.results, self.design = results, design
        self.name, self.members, self.seeds = planned.name, planned.members, planned.seeds
        self.entrants = [
            Entrant(name, number, results.setups[number], flags.get(number, ""))
            for name, number in planned.methods.items()
        ]
        self.problem, self.limit = self.entrants[0].setup.problem, self.entrants[0].setup.time_limit
        self.sense = self.entrants[0].setup.sense
        self.complete = self.members
        if len(results.records) < results.planned:
            wanted = len(self.entrants) * len(self.seeds)
            self.complete = [m for m in self.members if len(list(self.runs(m))) == wanted]

    def position(self, name: str) -> int:
        return [entrant.name for entrant in self.entrants].index(name)

    def runs(self, member: Member) -> Iterator[tuple[Entrant, RunKey, Record]]:
        for entrant in self.entrants:
            for seed in self.seeds:
                key = (member.instance, entrant.number, seed)
                if record := self.results.records.get(key):
                    yield entrant, key, record

    @cached_property
    def records(self) -> list[list[Record]]:
        """For each entrant, by instance and then seed."""
        found, seeds = self.results.records, self.seeds
        return [
            [found[m.instance, entrant.number, seed] for m in self.complete for seed in seeds]
            for entrant in self.entrants
        ]

    @cached_property
    def endings(self) -> np.ndarray:
        ending, limit = self.results.ending, self.limit
        endings = np.array([[ending(r, limit) for r in each] for each in self.records], dtype=str)
        return endings.reshape(len(self.entrants), len(self.complete), len(self.seeds))

    @cached_property
    def times(self) -> Times:
        """Seconds to build and solve, or infinity."""
        walls = np.reshape([[r.wall for r in each] for each in self.records], self.endings.shape)
        return np.where(self.endings == "solved", walls, np.inf)

    @cached_property
    def skipped(self) -> np.ndarray:
        """By entrant and instance."""
        return (self.endings == "skipped").sum(axis=2) > 0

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
    def titles(self) -> list[str]:
        """The best first, and the flagged last."""
        return [self.entrants[i].title for i in (*self.ranked, *self.flagged)]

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

    @cached_property
    def partly_proved(self) -> int:
        """How many inconclusive instances have a run with a proof, and a run without one."""
        findings = (self.results.findings[member.instance] for member in self.members)
        return sum(
            len({run.proved for run in finding.standing if run.status != "skipped"}) == 2
            for finding in findings
            if finding.verdict == "inconclusive"
        )

    @property
    def pairs(self) -> list[tuple[int, int]]:
        """All pairs of a few methods, the better one first; of many, the best against each."""
        if len(self.ranked) <= _ALL_PAIRS_UP_TO:
            return list(combinations(self.ranked, 2))
        return [(self.ranked[0], other) for other in self.ranked[1:]]

    def counted_verdicts(self) -> Iterator[Verdict]:
        skipped = {self.complete[p] for p in np.flatnonzero(self.skipped.sum(axis=0))}
        for member in self.members:
            verdict = self.results.findings[member.instance].verdict
            if counts_towards_whole(verdict, member in skipped):
                yield verdict
        if len(self.complete) < len(self.members) or self.skipped.all(axis=1).any():
            yield "inconclusive"


def read_results(db: database.PathLike) -> Results:
    with database.reading(db) as connection:
        return Results(Store(connection))


def _keys(suite: PlannedSuite) -> list[RunKey]:
    setups, seeds = suite.methods.values(), suite.seeds
    return [(m.instance, setup, seed) for m in suite.members for setup in setups for seed in seeds]


def _finding(planned: Sequence[Record | None], judged: _Judged) -> Finding:
    records = [record for record in planned if record]
    claims = _claims(records)
    if (said := tuple(map(id, claims))) not in judged:
        judged[said] = judge(claims, range(len(claims)))
    judgement = judged[said]
    verdict, reason = judgement.verdict, judgement.reason
    if len(records) < len(planned) and verdict in ("agree", "inconclusive"):
        verdict, reason = "inconclusive", f"{counted(len(planned) - len(records), 'run')} missing"
    if not judgement.refutes:
        return Finding(verdict, reason, records, judgement, {})
    flags: dict[int, Flag] = {id(claims[i]): "refuted" for i in judgement.refuted}
    flags |= {id(claims[i]): "disputed" for i in judgement.disputed}
    suspects = {
        record.id: flags[id(record.claim)] for record in records if id(record.claim) in flags
    }
    return Finding(verdict, reason, records, judgement, suspects)


def _claims(records: Sequence[Record]) -> list[Run]:
    """The distinct ones: records that said the same share one object."""
    return list({id(record.claim): record.claim for record in records}.values())
