"""From a study to the runs that its store still lacks, in an order that is fair to every method."""

import json
import logging
import random
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from compare import catalogue
from compare.studies.plan.reuse import History, Named
from compare.studies.plan.study import Study, Suite
from compare.studies.store.bulk import in_bulk
from compare.studies.store.records import Member, Plan, PlannedSuite, RunKey, Store
from compare.studies.store.schema import storable
from compare.studies.store.setups import Setup
from compare.workers.jobs import Solve
from problems import InputError, Problem
from problems.hooks import sense_of, size_of
from problems.instance_json import json_text

MAX_WITNESS_CELLS = 2**20  # on a larger instance the witness is checked, but not stored

log = logging.getLogger("solvetwice")


class PlannedRun(NamedTuple):
    key: RunKey
    job: Solve
    setup: Setup


@in_bulk()
def register(study: Study, store: Store, keep: Iterable[Named] = ()) -> list[PlannedRun]:
    """Make this study the one that the store is about, and give the runs that it lacks."""
    plan, stored = _plan(study, store), store.keys()
    history = History(plan, store)
    plan = replace(plan, kept=history.kept(keep))
    store.set_plan(plan)
    tasks = _missing(study, plan, stored, store.setups())
    for line in history.repeats((task.key for task in tasks), stored):
        log.warning("%s", line)
    return tasks


def _plan(study: Study, store: Store) -> Plan:
    suites = []
    for suite in study.suites:
        ids = store.add_instances((b.name, _lasting_text(b.instance)) for b in suite.boards)
        members = [
            Member(storable(board.name) or "", board.group, size_of(board.instance), number)
            for board, number in zip(suite.boards, ids, strict=True)
        ]
        methods = {
            name: store.add_setup(Setup.of(suite.problem, spec, suite.limits))
            for name, spec in suite.methods.items()
        }
        suites.append(PlannedSuite(suite.name, members, methods, suite.seeds))
    designs = {suite.name: suite.design for suite in study.suites}
    return Plan(study.title, study.shift, suites, designs)


def _missing(
    study: Study, plan: Plan, stored: set[RunKey], setups: dict[int, Setup]
) -> list[PlannedRun]:
    """An instance's runs stay together, so that drift meets all of them alike.

    The instances of all suites are shuffled, so that the time taken so far predicts the rest.
    """
    places = [(s, i) for s, suite in enumerate(plan.suites) for i in range(len(suite.members))]
    random.Random(0).shuffle(places)
    turns = [0] * len(plan.suites)
    tasks: dict[RunKey, PlannedRun] = {}  # equal instances share their runs, across suites too
    for s, i in places:
        suite, planned = study.suites[s], plan.suites[s]
        for name, seed in _rotated(suite, turns[s]):
            key = (planned.members[i].instance, planned.methods[name], seed)
            if key not in tasks and not plan.stored_as(key, stored):
                tasks[key] = PlannedRun(key, job(suite, i, name, seed), setups[key[1]])
        turns[s] += len(suite.seeds)
    return list(tasks.values())


def job(suite: Suite, position: int, name: str, seed: int) -> Solve:
    instance = suite.boards[position].instance
    keep = size_of(instance) <= MAX_WITNESS_CELLS
    return Solve(suite.methods[name], instance, replace(suite.limits, seed=seed), keep_witness=keep)


def _lasting_text(instance: Problem) -> str:
    """An instance is known by its text, so that must be the same the next time."""
    text = json_text(instance)
    if " object at 0x" in text:
        raise InputError(f"to be stored, the nodes of {instance!r} need a __str__ or a __repr__")
    # Equal data under another checker or sense is another instance, and is judged apart.
    marks: dict[str, str | bool] = {}
    if catalogue.changes_checker(type(instance)):
        marks["checker"] = type(instance).__qualname__
    if sense_of(instance) < 0:
        marks["maximises"] = True
    return json.dumps({**json.loads(text), **marks}) + "\n" if marks else text


def _rotated(suite: Suite, turn: int) -> Iterator[tuple[str, int]]:
    """Each round starts with the next method, so that each comes in each place equally often."""
    names = list(suite.methods)
    for first, seed in enumerate(suite.seeds, start=turn):
        for place in range(len(names)):
            yield names[(first + place) % len(names)], seed
