"""Superseded solutions of an own problem whose checker may have changed since they passed it."""

from dataclasses import dataclass, field
from typing import Any

from compare.studies.analysis.results import Results
from compare.studies.plan.study import Study
from compare.studies.store.records import Store
from compare.workers import pool
from compare.workers.jobs import Emit, Solve
from problems import Budget, Method, Problem, Result
from problems.instance_json import witness_from_json


@dataclass(frozen=True)
class _Recheck(Solve):
    """The stored witness stands in for the method's answer."""

    stored: dict[str, Any] = field(kw_only=True)

    def perform(self, method: Method, instance: Problem, budget: Budget, emit: Emit) -> Result:
        return Result("feasible", witness=witness_from_json(instance, self.stored))


def with_rechecked_solutions(study: Study, store: Store) -> Results:
    """Those that would refute a run go through today's checker, and count if they pass."""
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
