"""What a line buys: the solver's work and the root bound, with it and without."""

import math
import time
from collections.abc import Callable, Collection
from typing import NamedTuple

from formulations.analysis.roles import Lines, share
from formulations.analysis.traced import Line, TracedModel
from formulations.engines.formulation import Formulation
from formulations.engines.interface import Progress
from problems import Budget, Problem

SEEDS = 5


class Effort(NamedTuple):
    work: tuple[float, ...]  # by seed; NaN if the solver does not tell it
    is_finished: bool  # with every seed; otherwise the work is a lower bound
    root_bound: float | None
    seconds: float  # of CPU time, for all seeds


def efforts(
    method: Formulation,
    instance: Problem,
    budget: Budget,
    follows: Callable[[str], bool],
    wrong: Collection[Line],
    lines: Collection[Line],
) -> dict[Line | None, Effort]:
    """Without each line's constraints; under None, of the whole model. Domains always stay."""
    whole = Lines(method, instance, budget, follows, wrong).model
    models: dict[Line | None, TracedModel] = {None: whole}
    for line, groups in whole.lines().items():
        if line in lines and (gone := [each for each in groups if each.kind == "constraint"]):
            models[line] = whole.without(gone)
    found = {}
    for done, (key, model) in enumerate(models.items()):
        part = budget.within(budget.remaining() / (len(models) - done))
        bound, started, runs = _root_bound(model, share(part, 18)), time.process_time(), []
        for seed in range(SEEDS):
            seeded = part.within(0.9 * part.remaining() / (SEEDS - seed))
            seeded.seed = (budget.seed + seed) % 2**31
            runs.append(_work(model, seeded))
        work, ended = zip(*runs, strict=True)
        found[key] = Effort(work, all(ended), bound, time.process_time() - started)
    return found


def _work(model: TracedModel, budget: Budget) -> tuple[float, bool]:
    """Under the method's own parameters."""
    query = model.given(optimises=True).query
    search = model.engine.load(model.engine.changed(model.model, query), query.sense, budget)
    try:
        status = search.solve(Progress()).status
    finally:
        details = search.close()
    work = details.get("work", details.get("deterministic_time", math.nan))
    return work, status in ("optimal", "infeasible")


def _root_bound(model: TracedModel, budget: Budget) -> float | None:
    query = model.given(optimises=True).query
    changed = model.engine.changed(model.model, query)
    return model.engine.examine(changed, query.sense, budget, False).get("root_bound")
