"""Running a study into its store, and following up what the runs show."""

import logging
from contextlib import ExitStack, closing
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from compare.display.terminal import progress
from compare.methods.plugins.scripts import stop_if_importing
from compare.output import Output
from compare.search.checking import CrossCheck
from compare.search.panel import Panel
from compare.studies.analysis.results import Results
from compare.studies.analysis.suspects import Suspect, panels, suspects
from compare.studies.plan import planning
from compare.studies.plan.study import Study, StudyLike, Suite, read_study
from compare.studies.run import cluster, local
from compare.studies.store import database
from compare.studies.store.naming import Names
from compare.studies.store.records import Store
from compare.verdicts import Verdict
from compare.workers import pool
from compare.workers.jobs import Emit, Solve
from problems import Budget, InputError, Method, Problem, Result
from problems.arguments import integer
from problems.drawing.text import printable
from problems.files.instances import Case
from problems.instance_json import witness_from_json

log = logging.getLogger("solvetwice")


@dataclass(frozen=True)
class Benched:
    """How many runs were done now and how many were found done, and the worst verdict."""

    ran: int
    reused: int
    verdict: Verdict


def bench(
    study: StudyLike,
    db: database.PathLike,
    *,
    jobs: int = 1,
    scheduler: Any = None,
    keep: Names = (),
    redo: Names = (),
) -> Benched:
    """Do the runs of a study that its store still lacks, and commit each as it ends.

    Args:
        study: The path of a TOML file, or a dict of the same shape. In a dict, methods may be
            Python objects and suites may hold `instances`.
        db: The path of the store, which is made if it is missing.
        jobs: How many runs go side by side on this machine.
        scheduler: The address of a Dask scheduler, or a Client, to do the runs there instead.
        keep: The names of methods whose stored runs count although code or software has changed
            since. The report says so.
        redo: The names of methods to run again although nothing is known to have changed.

    >>> bench({"suite": [{"problem": "cut", "sizes": [3], "count": 2}]}, "runs.db")
    Benched(ran=4, reused=0, verdict='agree')
    """
    stop_if_importing()
    results, ran = complete(read_study(study, keep=keep, redo=redo), db, jobs, scheduler)
    return Benched(ran, len(results.distinct_runs) - ran, results.verdict)


def complete(
    study: Study, db: database.PathLike, jobs: int, scheduler: Any, force: bool = False
) -> tuple[Results, int]:
    """The study's results, and how many of its runs had to be done for them."""
    jobs = integer(jobs, "jobs", least=1)
    if scheduler is not None and jobs > 1:
        raise InputError("jobs is for this machine; a cluster does a run on each of its threads")
    Output(study.files, force=True).require(Path(db))  # the store refuses other files itself
    with ExitStack() as stack:
        client = None if scheduler is None else stack.enter_context(cluster.connected(scheduler))
        store = Store(stack.enter_context(database.writing(db, force)))
        tasks = planning.register(study, store)
        runs = local.run(tasks, jobs) if client is None else cluster.run(tasks, client)
        with closing(runs), closing(progress(runs, len(tasks), "runs")) as finished:  # type: ignore[type-var]
            for task, run, host in finished:
                store.add_run(task.key, run, host)
        results = _with_rechecked_solutions(study, store)
        _shrink_failures(study, results)
    return results, len(tasks)


@dataclass(frozen=True)
class _Recheck(Solve):
    """The stored witness stands in for the method's answer."""

    stored: dict[str, Any] = field(kw_only=True)

    def perform(self, method: Method, instance: Problem, budget: Budget, emit: Emit) -> Result:
        return Result("feasible", witness=witness_from_json(instance, self.stored))


def _with_rechecked_solutions(study: Study, store: Store) -> Results:
    """A superseded solution that would refute a run goes through today's checker first."""
    results = Results(store)
    for old, run in results.doubtful_solutions():
        suite, whole = study.suites[run.suite], store.whole_run(old)
        stored = {**whole.details, "witness": whole.witness}
        instance = suite.instances[run.member].instance
        job = _Recheck(suite.methods[run.method], instance, suite.limits, stored=stored)
        if pool.execute(job).checked == old.claim.checked:
            checker = results.setups[run.planned_setup].checker
            results.plan.rechecked.setdefault(checker, []).append(old.id)
    if not results.plan.rechecked:
        return results
    store.set_plan(results.plan)
    return Results(store)


def _shrink_failures(study: Study, results: Results) -> None:
    store = results.store
    stored = store.counterexamples()
    for suspect in suspects(results):
        if suspect.run.id not in stored:
            log.info("%s: shrinking it.", suspect.heading)
            document = _shrunk(suspect, study.suites[suspect.run.suite], store)
            store.add_counterexample(suspect.run.id, document)
            log.info("%s", printable(document["diagnosis"] or document["reason"]))


def _shrunk(suspect: Suspect, suite: Suite, store: Store) -> dict[str, Any]:
    name, _, instance = suite.instances[suspect.run.member]
    specs = tuple(suite.methods[method] for method in suspect.methods)
    check = CrossCheck(Panel(specs, replace(suite.limits, seed=suspect.run.seed), len(specs)))
    found = check.check(Case(name, instance)).counterexample
    if found is None:  # it fails only now and then
        return suspect.evidence(store, instance)
    return {**found.to_json(), "shrunk": True, "panels": panels(found.instance, found.runs)}
