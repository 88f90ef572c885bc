"""From a study to the runs that its store still lacks, in an order that is fair to every method."""

import json
import logging
import random
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from compare import catalogue
from compare.studies.plan import reuse
from compare.studies.plan.software import setup_of
from compare.studies.plan.study import Study, Suite
from compare.studies.store.records import Member, Plan, PlannedSuite, RunKey, Store
from compare.studies.store.schema import storable
from compare.studies.store.setups import Setup
from compare.workers.jobs import Solve
from problems import Problem
from problems.hooks import sense_of, size_name_of, size_of
from problems.instance_json import json_text

MAX_WITNESS_CELLS = 2**20  # on a larger instance the witness is checked, but not stored

log = logging.getLogger("solvetwice")


class PlannedRun(NamedTuple):
    key: RunKey
    job: Solve
    setup: Setup


def register(study: Study, store: Store, wishes: reuse.Wishes) -> list[PlannedRun]:
    """Make this study the one that the store is about, and give the runs that it lacks."""
    known = reuse.Setups(store, stored := store.run_ids())
    suites = [_planned(name, study.suites[name], store, known, wishes) for name in study.suites]
    designs = {name: suite.design for name, suite in study.suites.items()}
    plan, setups = (
        Plan(study.title, study.shift, suites, designs, measure=study.measure),
        store.setups(),
    )
    plan.earlier = [number for number in known.latest_first if number not in plan.names]
    plan.kept = reuse.kept(plan, setups, wishes.keep)
    store.set_plan(plan)
    tasks = _missing(study, plan, stored, setups)
    for line in reuse.repeats(plan, setups, (task.key for task in tasks), stored):
        log.warning("%s", line)
    return tasks


def _planned(
    name: str, suite: Suite, store: Store, known: reuse.Setups, wishes: reuse.Wishes
) -> PlannedSuite:
    ids = store.add_instances((each.name, _stored_text(each.instance)) for each in suite.instances)
    members = [
        Member(storable(each.name) or "", each.group, size_of(each.instance), number)
        for each, number in zip(suite.instances, ids, strict=True)
    ]
    methods = {
        method: known.number(
            setup_of(suite.problem, spec, suite.limits), spec, (name, method) in wishes.redo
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
