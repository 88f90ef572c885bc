"""Running a decoder backwards: from a witness to the values of a model's variables.

From examples of values and their witnesses, it learns which feature of a witness each variable
stands for. It sets the variables from the wanted witness's features, and confirms by decoding.
"""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import count, islice, takewhile
from random import Random
from typing import Any, NamedTuple

import numpy as np

from formulations.analysis.checked import PATIENCE, CheckedModel, attempted
from formulations.analysis.features import VIEWS, Features, View, positions
from formulations.analysis.traced import Group, TracedModel, share
from formulations.engines.interface import Solution
from problems import Budget
from problems.hooks import parts_of

_BATCHES = (40, 60, 100, 200)  # of drawn solutions
_ENOUGH = 4  # examples in which a variable has another value than its usual one
_LEAST_FIT = 0.2  # the share of a variable's variance that its feature must explain
_LOOSE, _INVALID = 1e-2, 1e-5  # the weights of examples from a loosened model


class Encoded(NamedTuple):
    values: dict[int, int]  # they may lie outside the domains
    is_only: bool  # in every example from the model itself, the witness fixed these variables
    order: Sequence[tuple[int, int, bool]] = ()  # in place of values, if the decoder only sorts

    def held(self, model: TracedModel) -> TracedModel:
        return model.given(fixed=self.values, ordered=self.order)


class _Example(NamedTuple):
    values: Mapping[int, float]  # of the variables that were read
    witness: Any
    weight: float = 1.0


class Encoding:
    """The first examples need no solver: one variable at a time is raised from its lowest."""

    def __init__(self, checked: CheckedModel) -> None:
        traced, instance = checked.traced, checked.instance
        self._traced, self._decode, self._value = traced, checked.decode, checked.cost
        self._views: list[View] = [lambda witness: Counter(parts_of(instance, witness)), *VIEWS]
        self.lowest: dict[int, int] = {}  # of the variables that the decoder reads
        self._seconds = PATIENCE
        base = self._decoded({})
        self._seconds = 0.01 + 1e-4 * traced.engine.size(traced.model).variables  # it has warmed up
        raised = [] if base.witness is None else list(self.lowest.items())
        self._raised = [base, *(self._decoded({index: low + 1}) for index, low in raised)]
        self._fits: dict[View, _Fit] = {}

    def of(self, witness: Any, budget: Budget | None = None) -> Encoded | None:
        """With a budget, solutions are drawn as examples if the first ones do not settle it."""
        if budget and (order := self._order(witness, budget)):
            return Encoded({}, True, order)
        found = self._confirmed(witness, self._raised, self._fits)
        if budget is None or (found and found.is_only):
            return found
        examples: list[_Example] = []
        drawn = self._drawn(budget)
        for size in _BATCHES:
            examples += islice(drawn, size)
            found = self._confirmed(witness, examples, {}) or found
            if budget.expired() or (found and found.is_only):
                break
        return found or self._repaired(witness, examples, budget)

    def accepts(self, witness: Any, budget: Budget) -> bool | None:
        """By the first examples alone; None if they cannot tell."""
        encoded = self.of(witness)
        status = encoded.held(self._traced).solve(budget).status if encoded else "unknown"
        return None if status == "unknown" else status != "infeasible"

    def _order(self, witness: Any, budget: Budget) -> list[tuple[int, int, bool]]:
        """If the decoder only compares values, as in sorting by start time: each variable with the
        next one that it must not pass, and whether it must not even equal that one."""
        variables, rng, examples = list(self.lowest), Random(0), []
        ranges = (self._traced.engine.domain(self._traced.model, i) for i in variables)
        if len(variables) < 2 or any(high - low <= 1 for low, high in ranges):
            return []

        def gives(wanted: Any, values: Mapping[int, int]) -> bool:
            return self.is_same(self._decoded(values).witness, wanted)

        for _ in takewhile(lambda _: not budget.expired(), range(_BATCHES[-1])):
            ranks = dict(zip(rng.sample(variables, len(variables)), count()))
            examples.append(self._decoded({i: 1000 * rank for i, rank in ranks.items()}))
            if not gives(examples[-1].witness, ranks):
                return []
        fitted = _Fit(positions, examples).values(attempted(partial(positions, witness)) or {})
        ranked = sorted(variables, key=lambda index: fitted.get(index, 0))
        place, order = dict(zip(ranked, count(0, 2))), []
        for rank, a in enumerate(ranked if gives(witness, place) else ()):
            barriers = (
                b for b in ranked[rank + 1 :] if not gives(witness, place | {a: place[b] + 1})
            )
            order += [
                (a, b, not gives(witness, place | {a: place[b]})) for b in islice(barriers, 1)
            ]
        return order

    def _repaired(
        self, witness: Any, examples: Sequence[_Example], budget: Budget
    ) -> Encoded | None:
        """Where no variable stands for just one feature, as when empty groups are left out, the
        fitted values are changed one at a time, while that brings the witness nearer."""

        def distance(view: View, values: Mapping[int, int]) -> float:
            wanted, found = view(witness), attempted(partial(view, self._decoded(values).witness))
            return math.inf if found is None else len(wanted.items() ^ found.items())

        for view in (each for each in self._views if attempted(partial(each, witness))):
            values = self.lowest | _Fit(view, examples).values(view(witness))
            before, gap = math.inf, distance(view, values)
            while 0 < gap < before:
                before = gap
                for index in takewhile(lambda _: not budget.expired(), list(values)):
                    flipped = {**values, index: int(not values[index])}
                    if (new := distance(view, flipped)) < gap:
                        values, gap = flipped, new
            if self.is_same(self._decoded(values).witness, witness):
                return Encoded(values, False)
        return None

    def _confirmed(
        self, witness: Any, examples: Sequence[_Example], fits: "dict[View, _Fit]"
    ) -> Encoded | None:
        """A decoder may list the same members in another order, or start a tour elsewhere."""
        alike = inexact = None
        for view in self._views:
            if (wanted := attempted(partial(view, witness))) is None:
                continue
            fit = fits[view] = fits.get(view) or _Fit(view, examples)
            decoded = self._decoded(values := fit.values(wanted))
            values = {i: values[i] for i in decoded.values if i in values}
            if not values or attempted(partial(view, decoded.witness)) != wanted:
                continue
            is_same = self.is_same(decoded.witness, witness)
            is_only = fit.is_exact and len(values) == len(decoded.values)
            if is_same and is_only:
                return Encoded(values, True)
            if is_same:
                inexact = inexact or Encoded(values, False)
            elif is_only and self._value(decoded.witness) == self._value(witness):
                alike = alike or Encoded(values, True)
        return inexact or alike

    def is_same(self, one: Any, other: Any) -> bool:
        return bool(attempted(lambda: self._views[0](one) == self._views[0](other)))

    def _decoded(self, values: Mapping[int, int]) -> _Example:
        engine, model = self._traced.engine, self._traced.model

        def lookup(index: int) -> int:
            if index not in self.lowest:
                low = engine.domain(model, index)[0]
                self.lowest[index] = int(low) if math.isfinite(low) else 0
            return values.get(index, self.lowest[index])

        return self._read(engine.solution(model, lookup))

    def _read(self, solution: Solution) -> _Example:
        return _Example(solution.read, attempted(lambda: self._decode(solution), self._seconds))

    def _drawn(self, budget: Budget) -> Iterator[_Example]:
        """Also from the model without some lines, which may forbid just what is wanted. Those
        lines stay out for as long as that shows rare values."""
        rng, seen = Random(0), {index: Counter[float]() for index in self.lowest}
        lines = [group for group in self._traced.groups if group.kind == "constraint"]
        gone: list[Group] = []
        is_fruitful = False
        for draw in range(2 * sum(_BATCHES)):
            if budget.expired():
                return
            if not is_fruitful:
                number = [0, 1, 0, rng.randint(1, 1 + len(lines))][draw % 4]
                gone = rng.sample(lines, min(number, len(lines)))
            bias = rng.choice([0, 4, 8])  # towards few choices
            costs = {index: rng.randint(-9, 9) + bias for index in seen}
            usual = {
                i: value
                for i, each in seen.items()
                for value, times in each.most_common(1)
                if each.total() - times < _ENOUGH
            }
            costs |= {i: 30 if value else -30 for i, value in usual.items() if rng.random() < 0.5}
            is_fruitful = False
            model = self._traced.without(gone).given(costs=costs)
            if (response := model.solve(share(budget, 10))).is_solved:
                values, witness, *_ = self._read(response.solver)
                for index in values:
                    seen.setdefault(index, Counter())
                is_junk = witness is None or (gone and self._value(witness) is None)
                for index, value in () if is_junk else values.items():
                    seen[index][value] += 1
                    is_fruitful |= bool(gone) and value != usual.get(index, value)
                yield _Example(values, witness, _INVALID if is_junk else _LOOSE if gone else 1.0)


class _Fit:
    """Each variable as a linear function of the one feature that goes best with it."""

    def __init__(self, view: View, examples: Sequence[_Example]) -> None:
        viewed = [(each, attempted(partial(view, each.witness))) for each in examples]
        usable = [(e, seen) for e, seen in viewed if seen is not None and e.witness is not None]
        variables, x = _table([each.values for each, _ in usable], math.nan)
        features, f = _table([{None: 0, **seen} for _, seen in usable], 0)
        self._terms: dict[int, tuple[Any, float, float]] = {}
        self.is_exact = False
        if not variables:
            return
        weights = ~np.isnan(x) * np.array([[each.weight] for each, _ in usable])
        weights /= weights.sum(axis=0)
        mean_x, mean_f = (weights * np.nan_to_num(x)).sum(axis=0), weights.T @ f
        spread = np.nan_to_num(x - mean_x)
        variance_x, variance_f = (weights * spread**2).sum(axis=0), weights.T @ f**2 - mean_f**2
        covariance = (weights * spread).T @ f
        slopes = covariance / np.where(variance_f > 1e-12, variance_f, math.inf)
        explained = (slopes * covariance / np.maximum(variance_x, 1e-12)[:, None]).round(9)
        is_binding = np.array([each.weight == 1 for each, _ in usable])
        self.is_exact = bool(is_binding.any())
        for i, best in enumerate(explained.argmax(axis=1)):
            if explained[i, best] >= _LEAST_FIT or variance_x[i] < 1e-12:
                offset = mean_x[i] - (slope := slopes[i, best]) * mean_f[i, best]
                self._terms[variables[i]] = features[best], slope, offset
                misses = abs((offset + slope * f[:, best]).round() - x[:, i]) > 1e-6
                self.is_exact &= not misses[is_binding].any()

    def values(self, wanted: Features) -> dict[int, int]:
        terms = self._terms.items()
        return {i: round(offset + slope * wanted.get(key, 0)) for i, (key, slope, offset) in terms}


def _table(rows: Sequence[Mapping[Any, float]], missing: float) -> tuple[list[Any], Any]:
    """The keys, and an array with a column for each."""
    columns = {key: i for i, key in enumerate(dict.fromkeys(key for row in rows for key in row))}
    table = np.full((len(rows), len(columns)), missing, dtype=float)
    for cells, row in zip(table, rows, strict=True):
        cells[[columns[key] for key in row]] = list(row.values())
    return list(columns), table
