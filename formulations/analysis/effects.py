"""What a line buys: the solver's work and the root bound, with it and without."""

import math
import time
from collections.abc import Collection
from typing import NamedTuple

from formulations.analysis.lines import Lines
from formulations.analysis.traced import Line, TracedModel, share
from formulations.engines.interface import Progress
from problems import Budget

SEEDS = 5


class Effort(NamedTuple):
    work: tuple[float, ...]  # by seed; NaN if the solver does not tell it
    is_finished: bool  # with every seed; otherwise the work is a lower bound
    root_bound: float | None
    seconds: float  # of CPU time, for all seeds


def efforts(model: Lines, budget: Budget, lines: Collection[Line]) -> dict[Line | None, Effort]:
    """Without each line's constraints; under None, of the whole model. Domains always stay."""
    whole = model.model
    models: dict[Line | None, TracedModel] = {None: whole}
    for line, groups in whole.lines().items():
        if line in lines and (gone := [each for each in groups if each.kind == "constraint"]):
            models[line] = whole.without(gone)
    return {
        key: _effort(each, share(budget, len(models) - done))
        for done, (key, each) in enumerate(models.items())
    }


def _effort(model: TracedModel, budget: Budget) -> Effort:
    engine, query = model.engine, model.given(optimises=True).query
    root = engine.examine(engine.changed(model.model, query), query.sense, share(budget, 4), False)
    started, runs = time.process_time(), []
    for seed in range(SEEDS):
        seeded = share(budget, 1.1 * (SEEDS - seed))
        seeded.seed = (budget.seed + seed) % 2**31
        search = engine.load(engine.changed(model.model, query), query.sense, seeded)
        try:
            status = search.solve(Progress()).status
        finally:
            details = search.close()
        work = details.get("work", details.get("deterministic_time", math.nan))
        runs.append((work, status in ("optimal", "infeasible")))
    works, ended = zip(*runs, strict=True)
    return Effort(works, all(ended), root.get("root_bound"), time.process_time() - started)
