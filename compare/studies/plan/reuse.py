"""Which stored runs still count, which are kept on request, and why the others are repeated."""

import logging
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from compare.methods.specs import Spec
from compare.studies.plan.methods import labels
from compare.studies.plan.study import Study
from compare.studies.store.naming import Named, Names, chosen
from compare.studies.store.records import Plan, RunKey, Store
from compare.studies.store.setups import Setup, by_change
from compare.workers.inputs import changed
from problems import InputError
from problems.errors import counted

_RESUMING = "Resuming %s. An edit would not show, since %s: after one, add --redo NAME."

log = logging.getLogger("solvetwice")


class Wishes(NamedTuple):
    """The methods whose runs the user wants kept, and those to be run again."""

    keep: set[Named]
    redo: set[Named]

    @classmethod
    def of(cls, study: Study, keep: Names, redo: Names) -> "Wishes":
        suites = {name: labels(suite.methods) for name, suite in study.suites.items()}
        to_keep, to_redo = chosen(keep or (), suites, "keep"), chosen(redo or (), suites, "redo")
        if to_keep and to_keep <= to_redo:
            raise InputError(f"{min(to_keep)[1]} cannot be both kept and redone")
        return cls(to_keep - to_redo, to_redo)


class Setups:
    """A store's setups, as a new bench finds them. `latest_first` is by when each was benched."""

    def __init__(self, store: Store, stored: dict[RunKey, int]) -> None:
        self._store, self._known, last = store, store.setups(), store.plan()
        self.latest_first = list(
            dict.fromkeys([*last.names, *last.earlier, *reversed(self._known)])
        )
        is_finished = all(last.run_for(key, stored) for key in last.run_keys())
        self._interrupted = {} if is_finished else last.names
        self._added: dict[int, Setup] = {}

    def number(self, setup: Setup, spec: Spec, redo: bool) -> int:
        """Of the latest equal setup whose inputs are known to be the same, or else of a new one."""
        if added := next((n for n, other in self._added.items() if other == setup), None):
            return added
        equal = [] if redo else [n for n in self.latest_first if self._known[n] == setup]
        for number in equal:
            old = self._known[number]
            if changed(old.inputs, spec) or (old.unknown and number not in self._interrupted):
                continue
            if old.unknown:
                log.warning(_RESUMING, spec.label, old.unknown)
            return number
        if equal:  # so that it can say what has changed, before it has any run
            setup = replace(setup, inputs=changed(self._known[equal[0]].inputs, spec))
        self._added[number := self._store.add_setup(setup)] = setup
        return number


def kept(plan: Plan, setups: dict[int, Setup], keep: Container[Named]) -> dict[int, list[int]]:
    """For the setup of each method to keep, the earlier ones that differ only in code."""
    earlier = defaultdict(list)
    for number in plan.earlier:
        earlier[setups[number].conditions].append(number)
    namesakes = Counter(setups[number].conditions for number in plan.names)
    found = {}
    for suite in plan.suites:
        for name, number in suite.methods.items():
            setup = setups[number]
            if (suite.name, name) in keep and setup.conditions in earlier:
                if namesakes[setup.conditions] > 1:
                    raise InputError(
                        f"cannot keep the runs of {name}: several functions are called "
                        f"{setup.method}, so it is not known whose they are"
                    )
                found[number] = earlier[setup.conditions]
    return found


def repeats(
    plan: Plan, setups: dict[int, Setup], to_do: Iterable[RunKey], stored: Container[RunKey]
) -> Iterator[str]:
    """Lines that say which methods will run again where they have a stored run, and why."""
    earlier = defaultdict(list)
    for number in plan.earlier:
        earlier[setups[number].problem, setups[number].method].append(number)
    replaced = []
    for instance, new, seed in sorted(to_do):
        alike = earlier[setups[new].problem, setups[new].method]
        if old := next((n for n in alike if (instance, n, seed) in stored), None):
            replaced.append((plan.names[new], new, old))
    for change, methods in by_change(replaced, setups).items():
        yield f"To run again (changed: {change}):" if change else "To run again:"
        yield from (f"  {name}: {counted(runs, 'run')}" for name, runs in methods.items())
    pairs = [(setups[new], setups[old]) for new, old in {each[1:] for each in replaced}]
    if any(new.conditions == old.conditions and new.changes_since(old) for new, old in pairs):
        yield (
            "If a change of code cannot affect a method, stop now and add --keep NAME "
            "(in Python, keep=) to count its stored runs."
        )
