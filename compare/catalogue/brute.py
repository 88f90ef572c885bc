"""`brute`: for a problem that can list its candidate witnesses, try them all."""

import copy
import math
from collections.abc import Hashable, Iterator
from typing import Any

from problems import Budget, InvalidWitness, LimitReached, Method, Problem, Result, algorithm
from problems.contract.laziness import evaluated
from problems.hooks import normalised, objective_of, parts_of, sense_of


def method(problem: type[Problem]) -> Method:
    everything = (*problem.known_rules, *problem.known_features)
    return algorithm(brute, supports=everything, solutions=_optima)


def brute(instance: Any, budget: Budget) -> Result:
    """Check everything that all_witnesses() yields."""
    least, best = math.inf, None
    try:
        for cost, witness in _valid(instance, budget):
            if cost < least:
                least, best = cost, copy.deepcopy(witness)  # the generator may go on to change it
            if not instance.optimises:
                break
    except LimitReached:
        return Result("unknown" if best is None else "feasible", witness=best)
    return Result("infeasible" if best is None else "optimal", witness=best)


def _optima(instance: Any, budget: Budget) -> list[Any]:
    least = math.inf
    optima: dict[Hashable, Any] = {}
    for cost, witness in _valid(instance, budget):
        if cost < least:
            least, optima = cost, {}
        if cost == least:
            optima[parts_of(instance, witness)] = copy.deepcopy(witness)
    return list(optima.values())


def _valid(instance: Any, budget: Budget) -> Iterator[tuple[int, Any]]:
    sense = sense_of(instance)
    for candidate in instance.all_witnesses():
        budget.require()
        try:
            witness = normalised(instance, evaluated(candidate))
            cost = sense * objective_of(instance, witness)
        except InvalidWitness:
            continue
        yield cost, witness
