"""Variables that are functions of others. A *truth* is an expression that is 0 or 1.

All that is added here can be met whatever the other variables are, so it rules out no solution.
"""

import math
from collections.abc import Hashable, Iterable, Sequence
from typing import Any

from ortools.sat.python.cp_model import INT_MAX, CpModel, Domain, FlatIntExpr, LinearExpr

from problems import Budget, LimitReached

Value = Any  # a whole number, or a linear expression


class Terms:
    """It raises LimitReached if the time is up, or if a number would overflow."""

    def __init__(self, model: CpModel, budget: Budget) -> None:
        self.model, self._budget = model, budget
        self._made: dict[Hashable, Value] = {}

    def bounds(self, value: Value) -> tuple[int, int]:
        if isinstance(value, int):
            return value, value
        flat = FlatIntExpr(value)
        domains = zip((variable.domain for variable in flat.vars), flat.coeffs, strict=True)
        ends = [(weight * domain.min(), weight * domain.max()) for domain, weight in domains]
        return flat.offset + sum(map(min, ends)), flat.offset + sum(map(max, ends))

    def new(self, *ends: int) -> Value:
        if self._budget.expired() or max(map(abs, ends)) > INT_MAX // 2:
            raise LimitReached
        return self.model.new_int_var(min(ends), max(ends), "")

    def variable(self, value: Value) -> Value:
        if hasattr(value, "domain"):
            return value
        self.model.add((result := self.new(*self.bounds(value))) == value)
        return result

    def affine(self, value: Value) -> Value:
        """In one variable, which all multiples of this sum share. The solver is slow to see by
        itself that two long sums are one."""
        flat = FlatIntExpr(value + LinearExpr.constant(0))
        if len(flat.vars) < 2:
            return value
        factor = math.gcd(*flat.coeffs) * (1 if flat.coeffs[0] > 0 else -1)
        weights = [each // factor for each in flat.coeffs]
        if (key := _key(total := LinearExpr.weighted_sum(flat.vars, weights))) not in self._made:
            self._made[key] = self.variable(total)
        return factor * self._made[key] + flat.offset

    def within(self, value: Value, domain: Domain) -> Value:
        whole = Domain(*self.bounds(value))
        inside, outside = (whole.intersection_with(d) for d in (domain, domain.complement()))
        if inside.is_empty() or outside.is_empty():
            return int(outside.is_empty())
        if whole.max() - whole.min() == 1:
            return value - whole.min() if inside.min() > whole.min() else whole.max() - value
        if (key := (_key(value), *inside.flattened_intervals())) not in self._made:
            self._made[key] = truth = self.new(0, 1)
            self.model.add_linear_expression_in_domain(value, inside).only_enforce_if(truth)
            self.model.add_linear_expression_in_domain(value, outside).only_enforce_if(~truth)
        return self._made[key]

    def equal(self, left: Value, right: Value) -> Value:
        return self.within(self.affine(left - right), Domain(0, 0))

    def at_most(self, left: Value, right: Value) -> Value:
        return self.within(self.affine(right - left), Domain(0, INT_MAX))

    def any(self, truths: Iterable[Value]) -> Value:
        return self.within(sum(truths), Domain(1, INT_MAX))

    def all(self, truths: Iterable[Value]) -> Value:
        return 1 - self.any(1 - truth for truth in truths)

    def choose(self, truth: Value, then: Value, otherwise: Value) -> Value:
        if isinstance(truth := self.any([truth]), int):
            return then if truth else otherwise
        literal = self.variable(truth)
        result = self.new(*self.bounds(then), *self.bounds(otherwise))
        self.model.add(result == then).only_enforce_if(literal)
        self.model.add(result == otherwise).only_enforce_if(~literal)
        return result

    def max(self, values: Sequence[Value]) -> Value:
        ranges = list(map(self.bounds, values))
        low, high = map(max, zip(*ranges, strict=True))
        rivals = [value for value, ends in zip(values, ranges, strict=True) if ends[1] > low]
        if len(rivals) == 1 and self.bounds(rivals[0])[0] == low:
            return rivals[0]
        if not rivals:
            return low
        values = list(map(self.affine, values))
        if (key := frozenset(map(_key, values))) not in self._made:
            self._made[key] = self.new(low, high)
            self.model.add_max_equality(self._made[key], values)
        return self._made[key]

    def min(self, values: Sequence[Value]) -> Value:
        return -self.max([-value for value in values])

    def floor(self, value: Value, divisor: int) -> Value:
        if divisor == 1:
            return value
        result = self.new(*(end // divisor for end in self.bounds(value)))
        self.model.add_linear_constraint(value - divisor * result, 0, divisor - 1)
        return result


def _key(value: Value) -> Hashable:
    flat = FlatIntExpr(value + LinearExpr.constant(0))
    return tuple(each.index for each in flat.vars), tuple(flat.coeffs), flat.offset
