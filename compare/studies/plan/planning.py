"""From a study to the runs that its store still lacks, in an order that is fair to every method.

It decides which stored runs still count and which are kept on request, and says why others are not.
"""

import json
import logging
import random
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from compare import catalogue
from compare.methods.specs import Spec
from compare.studies.plan.software import setup_of
from compare.studies.plan.study import Study, Suite
from compare.studies.store.naming import Named
from compare.studies.store.records import Member, Plan, PlannedSuite, RunKey, Store
from compare.studies.store.schema import storable
from compare.studies.store.setups import Setup, by_change
from compare.workers.inputs import changed
from compare.workers.jobs import Solve
from problems import InputError, Problem
from problems.errors import counted
from problems.hooks import sense_of, size_name_of, size_of
from problems.instance_json import json_text

MAX_WITNESS_CELLS = 2**20  # on a larger instance the witness is checked, but not stored

log = logging.getLogger("solvetwice")
_RESUMING = "Resuming %s. An edit would not show, since %s: after one, add --redo NAME."


class PlannedRun(NamedTuple):
    key: RunKey
    job: Solve
    setup: Setup


class _Setups:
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


def register(study: Study, store: Store) -> list[PlannedRun]:
    """Make this study the one that the store is about, and give the runs that it lacks."""
    known = _Setups(store, stored := store.run_ids())
    suites = [_planned(name, study, store, known) for name in study.suites]
    designs = {name: suite.design for name, suite in study.suites.items()}
    plan = Plan(study.title, study.shift, suites, designs, measure=study.measure)
    setups = store.setups()
    plan.earlier = [number for number in known.latest_first if number not in plan.names]
    plan.kept = _kept(plan, setups, study.keep)
    store.set_plan(plan)
    tasks = _missing(study, plan, stored, setups)
    for line in _repeats(plan, setups, (task.key for task in tasks), stored):
        log.warning("%s", line)
    return tasks


def _planned(name: str, study: Study, store: Store, known: _Setups) -> PlannedSuite:
    suite = study.suites[name]
    ids = store.add_instances((each.name, _stored_text(each.instance)) for each in suite.instances)
    members = [
        Member(storable(each.name) or "", each.group, size_of(each.instance), number)
        for each, number in zip(suite.instances, ids, strict=True)
    ]
    methods = {
        method: known.number(
            setup_of(suite.problem, spec, suite.limits), spec, (name, method) in study.redo
        )
        for method, spec in suite.methods.items()
    }
    best_known = {storable(key) or "": bounds for key, bounds in suite.best_known.items()}
    by_size = {m.size: each.instance for m, each in zip(members, suite.instances, strict=True)}
    size_names = {size_name_of(by_size[size]) for size in (min(by_size), max(by_size))}
    size_name = size_names.pop() if len(size_names) == 1 else "size"
    return PlannedSuite(name, members, methods, suite.seeds, size_name, best_known, suite.switches)


def _missing(
    study: Study, plan: Plan, stored: dict[RunKey, int], setups: dict[int, Setup]
) -> list[PlannedRun]:
    """An instance's runs stay together, so that drift meets all of them alike.

    The instances of all suites are shuffled, so that the time taken so far predicts the rest.
    """
    places = [(planned, i) for planned in plan.suites for i in range(len(planned.members))]
    random.Random(0).shuffle(places)
    turns = dict.fromkeys(study.suites, 0)
    tasks: dict[RunKey, PlannedRun] = {}  # equal instances share their runs, across suites too
    for planned, i in places:
        suite = study.suites[planned.name]
        for name, seed in _rotated(suite, turns[planned.name]):
            key = (planned.members[i].instance, planned.methods[name], seed)
            if key not in tasks and not plan.run_for(key, stored):
                instance, limits = suite.instances[i].instance, replace(suite.limits, seed=seed)
                keep_witness = planned.members[i].size <= MAX_WITNESS_CELLS
                job = Solve(suite.methods[name], instance, limits, keep_witness)
                tasks[key] = PlannedRun(key, job, setups[key[1]])
        turns[planned.name] += len(suite.seeds)
    return list(tasks.values())


def _stored_text(instance: Problem) -> str:
    """Equal data under another checker or sense is another instance, and is judged apart."""
    marks: dict[str, str | bool] = {}
    if catalogue.changes_checker(type(instance)):
        marks["checker"] = type(instance).__qualname__
    if sense_of(instance) < 0:
        marks["maximises"] = True
    text = json_text(instance)
    return json.dumps({**json.loads(text), **marks}) + "\n" if marks else text


def _rotated(suite: Suite, turn: int) -> Iterator[tuple[str, int]]:
    """Each round starts with the next method, so that each comes in each place equally often."""
    names = list(suite.methods)
    for first, seed in enumerate(suite.seeds, start=turn):
        for place in range(len(names)):
            yield names[(first + place) % len(names)], seed


def _kept(plan: Plan, setups: dict[int, Setup], keep: Container[Named]) -> dict[int, list[int]]:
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


def _repeats(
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
