"""What a line removes: the solutions that a model has without it, and has not with it.

Two solutions are one if the decoder reads the same values in both. So a line with helper variables
of its own is *implied* only if each solution that breaks it can be mended without changing those
values or raising its cost. To be sure of that, all such solutions are listed.
"""

from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import chain
from random import Random
from typing import Any, NamedTuple

from formulations.analysis.checked import attempted
from formulations.analysis.traced import Line, TracedModel, minimal, share
from formulations.engines.interface import Decoder, Response, Solution
from problems import Budget, LimitReached, Skip

_MOST_LISTED, _BEFORE_DRAWING = 20, 2  # solutions
_BIASES = (-4, 0, 4)  # a solution is drawn with each


class Solved(NamedTuple):
    witness: Any  # None if the decoder fails
    values: dict[int, Any]  # that the decoder reads
    cost: int | None  # the least with these values; None if it was drawn or there is no objective


class Lines:
    def __init__(self, model: TracedModel, decode: Decoder) -> None:
        self.model, self._decode = model, decode
        # Any values show which variables the decoder reads, or some of them.
        self.read = self._read(model.engine.solution(model.model, lambda index: 0), None).values
        self._kept: list[tuple[Any, ...]] = []  # the values and costs that it is known to have

    def removed(self, line: Line, budget: Budget, most: int = _MOST_LISTED) -> Iterator[Solved]:
        """Those that only this line rules out or makes dearer. It ends as `listed` does."""
        broken = breaking(self.model, line, budget)
        for number, cheapest in enumerate(self.listed(broken, budget, most)):
            others = self.drawn(broken, budget) if number == _BEFORE_DRAWING else ()
            yield from (each for each in chain([cheapest], others) if not self.has(each, budget))

    def has(self, solution: Solved, budget: Budget) -> bool:
        """With these values, at no greater cost. It raises LimitReached if it cannot tell."""
        if solution[1:] in self._kept:
            return True
        held = self.model.given(fixed=solution.values, optimises=solution.cost is not None)
        for model in (held, held.confirming()):
            response = _solve(model, budget)
            if response.is_solved and (
                solution.cost is None or (response.value or 0) <= solution.cost
            ):
                if solution.witness is None:  # the decoder may have been stopped half way
                    raise LimitReached
                self._kept.append(solution[1:])
                return True
        if response.status == "feasible":
            raise LimitReached
        return False

    def drawn(self, model: TracedModel, budget: Budget) -> Iterator[Solved]:
        """A few, from brief searches."""
        rng, variables = Random(budget.seed), self.read
        for bias in _BIASES:
            response = model.drawn(variables, rng, bias).solve(share(budget, 3))
            if not response.is_solved:
                return
            yield (found := self._read(response.solver, None))
            variables = found.values

    def listed(
        self, model: TracedModel, budget: Budget, most: int = _MOST_LISTED
    ) -> Iterator[Solved]:
        """Cheapest first. It raises LimitReached unless these are all."""
        excluded: list[dict[int, Any]] = []
        while len(excluded) <= most:
            left = model.given(excluded=excluded, optimises=True)
            if not (response := _solve(left, budget)).is_solved:
                response = _solve(left.confirming(), budget)
            if not response.is_solved:
                return
            yield (found := self._read(response.solver, response.value))
            if response.status != "optimal":
                break
            excluded.append(found.values)
        raise LimitReached

    def implying(self, budget: Budget, line: Line, known: set[Line]) -> set[Line] | None:
        """The `known` lines that imply it, and those that this model adds: all without which it is
        seen to remove a solution, and as few more as will do. None if the time is too short."""

        def removes_without(gone: Collection[Line]) -> bool:
            fewer = Lines(self.model.without_lines(gone), self._decode)
            with suppress(LimitReached):
                drawn = fewer.drawn(fewer.model.without_lines([line]), budget)
                lost = (each for each in drawn if not fewer.has(each, budget))
                return any(lost) or any(fewer.removed(line, budget, most=0))
            return False

        in_time = share(budget, 1.2)  # CP-SAT gives up a little before a limit
        others = self.model.lines().keys() - known - {line}
        spare = {each for each in others if not removes_without([each])}
        found = known | (others - spare)
        more = minimal(sorted(spare), lambda kept, _: not removes_without(spare - {*kept}), budget)
        return (found or None) if in_time.expired() else found | set(more)

    def _read(self, solution: Solution, cost: int | None) -> Solved:
        """The values include those that a decoder reads off the record."""
        engine, model = self.model.engine, self.model.model
        witness = attempted(partial(self._decode, solution))
        if solution.is_complete:
            attempted(partial(self._decode, engine.solution(model, solution.at)))
            return Solved(witness, dict(solution.read), cost)
        everything = range(engine.size(model).variables)
        return Solved(witness, {index: solution.at(index) for index in everything}, cost)


def _solve(model: TracedModel, budget: Budget) -> Response:
    """It raises LimitReached unless there is a solution, or a proof that there is none."""
    budget.require()
    try:
        response = model.solve(budget)
    except Skip:
        if not model.query.excluded:
            raise
        raise LimitReached("the values of continuous variables cannot be listed") from None
    if response.status == "unknown":
        raise LimitReached
    return response


def breaking(model: TracedModel, line: Line, budget: Budget) -> TracedModel:
    """The model with the line negated. A circuit may only seem to be broken."""
    loose, groups = model.without_lines([line]), model.lines()[line]
    rows = [i for group in groups if group.kind == "constraint" for i in model.groups[group]]
    ranges = {i for group in groups if group.kind != "constraint" for i in model.groups[group]}
    if model.engine.side != "cpsat":
        return loose.given(broken=rows, outside=sorted(ranges))
    from ortools.sat.python.cp_model import Domain

    from formulations.analysis.cpsat.logic import Logic
    from formulations.analysis.cpsat.terms import Terms

    proto, copy = (
        model.model.proto,
        model.engine.changed(model.model, loose.given(optimises=True).query),
    )
    values = {i: copy.get_int_var_from_proto_index(i) for i in range(len(proto.variables))}
    if any(proto.constraints[row].has_interval() for row in rows):  # which are now absent
        rows += [
            row
            for row, each in enumerate(proto.constraints)
            if each.has_no_overlap() or each.has_no_overlap_2d() or each.has_cumulative()
        ]
    with suppress(LimitReached):  # a number would overflow, so the line is only dropped
        truths = list(map(Logic(terms := Terms(copy, budget), proto, values).holds, rows))
        for index in sorted(ranges):
            domain = Domain.from_flat_intervals(list(proto.variables[index].domain))
            truths.append(terms.within(values[index], domain))
        copy.add(sum(truths) < len(truths))
        return replace(loose, model=copy)
    return loose
