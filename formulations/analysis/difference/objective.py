"""An objective as a cost with whole weights, whatever its sense, scale and offset."""

import math
from fractions import Fraction
from typing import NamedTuple

from ortools.sat.python.cp_model import CpModel, LinearExpr

from formulations.analysis.cpsat.parts import Copy, Part
from formulations.analysis.cpsat.terms import Value
from formulations.analysis.traced import TracedModel
from formulations.engines.interface import Response

NOISE = 1e-14  # relative: floats that differ by less stand for one number
_DENOMINATOR, _SCALE = 10**6, 10**9


class Objective(NamedTuple):
    """By the ids of variables. `weights` are those of the cost, rounded unless `is_exact`."""

    coefficients: dict[int, float]
    offset: float
    sense: int
    weights: dict[int, int]
    is_exact: bool

    @classmethod
    def of(cls, part: Part) -> "Objective":
        proto = part.traced.model.proto
        if proto.has_floating_point_objective():
            body = proto.floating_point_objective
            sense, sign = -1 if body.maximize else 1, 1
        elif proto.has_objective():
            body = proto.objective
            sense = sign = -1 if body.scaling_factor < 0 else 1
        else:
            return cls({}, 0.0, 1, {}, True)
        terms = {part.ids[i]: sign * c for i, c in zip(body.vars, body.coeffs, strict=True) if c}
        weights, is_exact = _whole([sense * each for each in terms.values()])
        return cls(
            terms, sign * body.offset, sense, dict(zip(terms, weights, strict=True)), is_exact
        )

    def is_multiple_of(self, other: "Objective") -> bool:
        if (self.is_exact and other.is_exact) or self.weights.keys() != other.weights.keys():
            return self.weights == other.weights
        ratios = [each / other.coefficients[n] for n, each in self.coefficients.items()]
        is_one_ratio = all(math.isclose(each, ratios[0], rel_tol=NOISE) for each in ratios)
        return is_one_ratio and ratios[0] * self.sense * other.sense > 0

    def cost(self, model: CpModel, copy: Copy) -> Value:
        variables = [model.get_int_var_from_proto_index(copy[n]) for n in self.weights]
        return LinearExpr.weighted_sum(variables, list(self.weights.values()))

    def optimising(self, part: Part) -> TracedModel:
        model = part.traced.model.clone()
        model.minimize(self.cost(model, part.index_of))
        return TracedModel(part.traced.engine, model, {}).given(sense=1, optimises=True)

    def value(self, copy: Copy, response: Response) -> float:
        """As the model's author wrote it."""
        terms = (c * response.solver.at(copy[n]) for n, c in self.coefficients.items())
        return sum(terms) + (int(self.offset) if self.offset.is_integer() else self.offset)


def _whole(numbers: list[float]) -> tuple[list[int], bool]:
    """In the same proportions, if they are whole numbers or simple fractions, as 0.1 is."""
    if any(isinstance(each, float) for each in numbers):
        fractions = [Fraction(each).limit_denominator(_DENOMINATOR) for each in numbers]
        scale = math.lcm(*(each.denominator for each in fractions))
        pairs = zip(fractions, numbers, strict=True)
        if scale > _SCALE or not all(math.isclose(*pair, rel_tol=NOISE) for pair in pairs):
            largest = max(map(abs, numbers))
            return [round(each / largest * _SCALE) for each in numbers], False
        numbers = [each * scale for each in fractions]  # type: ignore[misc]
    divisor = math.gcd(*map(int, numbers))
    return [int(each) // divisor for each in numbers], True
