"""Two stores side by side: what an upgrade or an edit did to each method, and whether it passes."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from compare.runs import Run
from compare.studies.analysis.results import MethodResults, Results, SuiteResults
from compare.studies.analysis.statistics import RESOLUTION, Pair
from compare.verdicts import contradiction
from problems import InputError
from problems.errors import counted

_NOISE_SECONDS = 0.01  # below this, a time says more about the machine than about the method


class Conflict(NamedTuple):
    """An instance, and answers that exclude each other."""

    instance: str
    before: str
    now: str


class Unsolved(NamedTuple):
    """An instance that was solved with every seed, and now with none.

    `margin` is the slowdown that would explain that; it is infinite unless time ran out.
    """

    instance: str
    margin: float


class Change(NamedTuple):
    """A method in both stores, or in just one. `times` has the new and the old."""

    suite: str
    new: MethodResults | None
    old: MethodResults | None
    differences: str
    times: Pair | None = None
    conflicts: Sequence[Conflict] = ()
    unsolved: Sequence[Unsolved] = ()

    @property
    def is_flagged(self) -> bool:
        return any(method and method.flag for method in (self.new, self.old))

    @property
    def title(self) -> str:
        if self.new and self.old and self.old.flag and not self.new.flag:
            return f"{self.new.title} (was {self.old.flag})"
        return next(method.title for method in (self.new, self.old) if method)

    @property
    def least_slowdown(self) -> float:
        """That the data support: the near end of its interval, or what every instance shows.

        Instances that neither side solved, or that both solved in no time, tell nothing.
        """
        if not (self.times and self.new) or self.is_flagged:
            return 0.0
        noise = _NOISE_SECONDS if self.new.measure.is_seconds else 0.0
        new, old, limit = self.times.first, self.times.second, self.times.limit
        telling = (np.isfinite(np.minimum(new, old)) & (np.maximum(new, old) > noise)).any(axis=1)
        if not telling.any():
            return 0.0
        on_average, on_each = (
            Pair(np.maximum(old[telling], floor), new[telling], limit)
            for floor in (noise, 5 * noise)  # a few instances cannot average the noise out
        )
        return max(on_average.interval[0] or 0.0, np.exp(on_each.logs.min()))

    def failures(self, max_slowdown: float | None) -> Iterator[str]:
        if self.conflicts:
            name, before, now = self.conflicts[0]
            count = counted(len(self.conflicts), "instance")
            yield f"its answer changed on {count}: {name} was {before}, and is {now}"
        if max_slowdown is None:
            return
        if lost := [each.instance for each in self.unsolved if each.margin > max_slowdown]:
            yield f"it no longer solves {counted(len(lost), 'instance')}, such as {lost[0]}"
        if (slowdown := self.least_slowdown) > max_slowdown:
            yield f"it is at least {slowdown:.3g} times as slow, and {max_slowdown:g} is allowed"


def compare(new: Results, old: Results) -> list[Change]:
    """Methods are matched by name, and runs by seed."""
    changes = []
    for suite in new.suites:
        # Of several suites that would do, the one with the same name is tried first.
        earlier = sorted(old.suites, key=lambda other: other.name != suite.name)
        shared = [(other, pairs) for other in earlier if (pairs := _same_instances(suite, other))]
        for name in suite.methods:
            matches = (_matched(name, suite, *each) for each in shared if name in each[0].methods)
            changes.append(next(filter(None, matches), None) or _newcomer(name, suite, shared))
    if not any(change.times or change.conflicts or change.unsolved for change in changes):
        raise InputError("the two stores have no run of the same method, instance and seed")
    present = {(suite.setup.problem, name) for suite in new.suites for name in suite.methods}
    return changes + [
        Change(suite.name, None, method, "not in the new store")
        for suite in old.suites
        for name, method in suite.methods.items()
        if (suite.setup.problem, name) not in present
    ]


def _same_instances(suite: SuiteResults, other: SuiteResults) -> dict[int, int]:
    """Positions in one suite and the other. An edit of a parser changes an instance's content, so
    where no content matches, the names of the suite and the instance do."""
    by_content = {digest: p for p, digest in enumerate(other.digests)}
    by_name = {(other.name, member.name): p for p, member in enumerate(other.complete)}
    pairs = {
        p: by_content.get(suite.digests[p], by_name.get((suite.name, member.name)))
        for p, member in enumerate(suite.complete)
        if suite.distinct[p]
    }
    return {p: q for p, q in pairs.items() if q is not None}


def _matched(
    name: str, suite: SuiteResults, other: SuiteResults, pairs: dict[int, int]
) -> Change | None:
    new, old = suite.methods[name], other.methods[name]
    if not (seeds := [seed for seed in suite.seeds if seed in other.seeds]):
        return None
    unsolved = [
        Unsolved(suite.complete[p].name, _margin(new.endings[p], old.seconds[q], suite))
        for p, q in pairs.items()
        if old.solved[q].all() and not new.solved[p].any()
    ]
    times = None
    if taken := {p: q for p, q in pairs.items() if not (new.skipped[p] or old.skipped[q])}:
        first = new.times[np.ix_(list(taken), list(map(suite.seeds.index, seeds)))]
        second = old.times[np.ix_(list(taken.values()), list(map(other.seeds.index, seeds)))]
        # Work has no limit of its own: it is the most that a run did.
        limit = (min if suite.measure.is_seconds else max)(suite.limit, other.limit)
        first[first > limit] = second[second > limit] = np.inf
        times = Pair(first, second, limit)
    differences = suite.setups[name].changes_since(other.setups[name])
    if edited := sum(suite.digests[p] != other.digests[q] for p, q in pairs.items()):
        differences.append(f"the content of {counted(edited, 'instance')}")
    if new.kept or old.kept:
        differences.append("runs kept from earlier code")
    if suite.results.processors != other.results.processors:
        differences.append("the processor")
    conflicts = _conflicts(suite, new, {p: old.claims[q] for p, q in pairs.items()})
    said = ", ".join(differences) or "nothing"
    return Change(suite.name, new, old, said, times, conflicts, unsolved)


def _newcomer(
    name: str, suite: SuiteResults, shared: list[tuple[SuiteResults, dict[int, int]]]
) -> Change:
    """It may be an old method under a new name, so it is held to the answers that stood."""
    stood = {
        p: other.finding_of(other.complete[q]).standing
        for other, pairs in reversed(shared)
        for p, q in pairs.items()
    }
    method, said = suite.methods[name], "no such runs in the old store"
    return Change(suite.name, method, None, said, conflicts=_conflicts(suite, method, stood))


def _conflicts(
    suite: SuiteResults, method: MethodResults, before: Mapping[int, Iterable[Run]]
) -> list[Conflict]:
    found = ((p, contradiction(claims, method.claims[p])) for p, claims in before.items())
    return [Conflict(suite.complete[p].name, r[0].caption, r[1].caption) for p, r in found if r]


def _margin(endings: np.ndarray, seconds_before: np.ndarray, suite: SuiteResults) -> float:
    is_timed_out = (endings == "time-out").all()
    return (
        suite.setup.time_limit / max(seconds_before.max(), RESOLUTION) if is_timed_out else np.inf
    )
