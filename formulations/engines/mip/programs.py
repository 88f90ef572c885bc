"""Mixed-integer programs as data: their rows, their relaxation, and the values of expressions."""

import math
from collections.abc import Iterator, Mapping, Sequence
from numbers import Real
from typing import Any

from formulations.engines.interface import Lookup
from formulations.solver_types import Model
from problems import Budget, Skip

NOISE = 1e-6  # relative, in a sum of continuous variables


def costs(model: Model) -> dict[int, float]:
    weights = map(model.helper.var_objective_coefficient, range(model.num_variables))
    return {index: weight for index, weight in enumerate(weights) if weight}


def rows(model: Model) -> Iterator[tuple[Any, tuple[int, int] | None]]:
    """Each linear constraint, and the variable and value under which it holds, if any."""
    proto = model.export_to_proto()
    for row in proto.constraint:
        yield row, None
    for general in proto.general_constraint:
        indicator = general.indicator_constraint
        yield indicator.constraint, (indicator.var_index, indicator.var_value)


def loadable(model: Model) -> Any:
    """`add(False)` makes a range that is empty, which OR-Tools' older interface refuses."""
    proto = model.export_to_proto()
    for variable in proto.variable:
        if variable.lower_bound > variable.upper_bound:
            variable.upper_bound = variable.lower_bound
            proto.constraint.add(lower_bound=1, upper_bound=1)
    indicators = (general.indicator_constraint.constraint for general in proto.general_constraint)
    for row in (*proto.constraint, *indicators):
        if row.lower_bound > row.upper_bound:
            row.Clear()
            row.lower_bound = row.upper_bound = 1
    return proto


def evaluate(expression: Any, lookup: Lookup) -> Any:
    if isinstance(expression, Real):
        return expression
    if (index := getattr(expression, "index", None)) is not None:
        return lookup(index)
    from ortools.linear_solver.python.model_builder import FlatExpr

    flat = FlatExpr(expression)
    terms = zip(flat.vars, flat.coeffs, strict=True)
    return denoised(flat.offset + sum(weight * lookup(v.index) for v, weight in terms))


def forbid(model: Model, values: Mapping[int, Any]) -> None:
    """At least one of these variables must take another value."""
    changes = []
    for index, value in values.items():
        variable = model.var_from_index(index)
        if not variable.is_integral:
            raise Skip("its decoder reads a continuous variable, so it cannot count")
        if (variable.lower_bound, variable.upper_bound) == (0, 1):
            changes.append(1 - variable if value else variable)
            continue
        for other in (variable <= value - 1, variable >= value + 1):
            changes.append(model.new_bool_var(""))
            model.add_enforced(other, changes[-1], True)
    model.add(sum(changes) >= 1)


def denoised(number: float) -> float:
    """A number that is all but whole becomes an int."""
    return round(number) if math.isclose(number, round(number), abs_tol=NOISE) else number


def holds(model: Model, values: Sequence[float]) -> bool:
    """Exactly, in each row that is whole throughout. The others are allowed their noise."""
    is_integral = model.helper.var_is_integral
    for row, condition in rows(model):
        if condition and values[condition[0]] != condition[1]:
            continue
        terms = [w * values[i] for i, w in zip(row.var_index, row.coefficient, strict=True)]
        if row.lower_bound <= (total := sum(terms)) <= row.upper_bound:
            continue
        is_whole = all(map(is_integral, row.var_index)) and all(
            map(float.is_integer, row.coefficient)
        )
        excess = max(row.lower_bound - total, total - row.upper_bound)
        if excess > (1e-9 if is_whole else NOISE * max([1.0, *map(abs, terms)])):
            return False
    return True


def magnitude(model: Model, values: Sequence[float] | None) -> float:
    """The largest coefficient, or sum of terms in size, at these values or else at the least ones.

    Wide bounds do no harm, so what counts of a bound is how far it keeps a value from zero.
    """
    variables = model.export_to_proto().variable
    sizes = [abs(value) for value in values] if values else list(map(_least_size, variables))
    objective = costs(model)
    sums: list[tuple[Any, Any, float]] = [(objective, objective.values(), 0)]
    sums += [(row.var_index, row.coefficient, _least_size(row)) for row, _ in rows(model)]
    largest = max(sizes, default=0.0)
    for indices, weights, least in sums:
        total = sum(abs(weight) * sizes[i] for i, weight in zip(indices, weights, strict=True))
        largest = max(largest, total, least, *map(abs, weights))
    return largest


def _least_size(bounded: Any) -> float:
    low, high = bounded.lower_bound, bounded.upper_bound
    return max(low, -high, 0) if low <= high else 0


def relaxation(model: Model, budget: Budget) -> float | None:
    """The optimum without integrality and indicator constraints, if there is one in time."""
    from ortools.linear_solver import linear_solver_pb2 as messages
    from ortools.linear_solver.pywraplp import Solver

    request = messages.MPModelRequest(model=model.export_to_proto())
    request.solver_type = request.GLOP_LINEAR_PROGRAMMING
    request.model.ClearField("general_constraint")
    for variable in request.model.variable:
        variable.is_integer = False
    if math.isfinite(seconds := budget.remaining()):
        request.solver_time_limit_seconds = max(seconds, 1e-3)
    response = messages.MPSolutionResponse()
    Solver.SolveWithProto(request, response)
    is_solved = response.status == messages.MPSOLVER_OPTIMAL
    return round(response.objective_value, 6) if is_solved else None
