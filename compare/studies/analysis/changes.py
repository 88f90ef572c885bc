"""Two stores side by side: what an upgrade or an edit did to each method."""

from typing import NamedTuple

import numpy as np

from compare.studies.analysis.results import Results
from compare.studies.analysis.statistics import Pair
from compare.studies.analysis.suites import MethodResults, SuiteResults
from compare.verdicts import contradict
from problems import InputError


class Change(NamedTuple):
    """A method in both stores, or in just one.

    `times` has the new and the old, under the lower of the two limits. `conflicts` counts the
    instances on which its answers exclude each other.
    """

    suite: str
    new: MethodResults | None
    old: MethodResults | None
    differences: str
    times: Pair | None = None
    conflicts: int | None = None

    @property
    def is_flagged(self) -> bool:
        return any(method and method.flag for method in (self.new, self.old))

    @property
    def title(self) -> str:
        if self.new and self.old and self.old.flag and not self.new.flag:
            return f"{self.new.title} (was {self.old.flag})"
        return next(method.title for method in (self.new, self.old) if method)


def compare(new: Results, old: Results) -> list[Change]:
    """Methods are matched by name, instances by content, and runs by seed."""
    changes = []
    for suite in new.suites:
        # Of several suites that would do, the one with the same name is tried first.
        earlier = sorted(old.suites, key=lambda other: other.name != suite.name)
        for name, method in suite.methods.items():
            matches = (_matched(name, suite, other) for other in earlier if name in other.methods)
            alone = Change(suite.name, method, None, "no such runs in the old store")
            changes.append(next(filter(None, matches), alone))
    if not any(change.times for change in changes):
        raise InputError("the two stores have no run of the same method, instance and seed")
    present = {(suite.setup.problem, name) for suite in new.suites for name in suite.methods}
    return changes + [
        Change(suite.name, None, method, "not in the new store")
        for suite in old.suites
        for name, method in suite.methods.items()
        if (suite.setup.problem, name) not in present
    ]


def _matched(name: str, suite: SuiteResults, other: SuiteResults) -> Change | None:
    new, old = suite.methods[name], other.methods[name]
    now, before = _taken(suite, new), _taken(other, old)
    shared = [digest for digest in now if digest in before]
    seeds = [seed for seed in suite.seeds if seed in other.seeds]
    if not (shared and seeds):
        return None
    limit = min(suite.limit, other.limit)
    new_rows, old_rows = [now[digest] for digest in shared], [before[digest] for digest in shared]
    first = new.times[np.ix_(new_rows, list(map(suite.seeds.index, seeds)))]
    second = old.times[np.ix_(old_rows, list(map(other.seeds.index, seeds)))]
    for times in (first, second):
        times[times > limit] = np.inf
    conflicts = sum(map(contradict, new.claims[new_rows], old.claims[old_rows]))
    differences = suite.setups[name].changes_since(other.setups[name])
    if new.kept or old.kept:
        differences.append("runs kept from earlier code")
    if suite.results.processors != other.results.processors:
        differences.append("the processor")
    said = ", ".join(differences) or "nothing"
    return Change(suite.name, new, old, said, Pair(first, second, limit), conflicts)


def _taken(suite: SuiteResults, method: MethodResults) -> dict[str, int]:
    """The position of each instance that the method did not skip, by its digest."""
    digests = suite.results.digests
    return {digests[m.instance]: p for p, m in enumerate(suite.complete) if not method.skipped[p]}
