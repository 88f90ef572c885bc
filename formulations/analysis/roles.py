"""What each line does on one instance: what the model admits without it, and the checker's word."""

from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from random import Random
from typing import Any, Literal, NamedTuple

from formulations.analysis.blame import CheckedModel
from formulations.analysis.encoding import attempted
from formulations.analysis.loosening import is_deformed
from formulations.analysis.traced import Line, TracedModel, minimal
from formulations.engines.formulation import Formulation
from formulations.engines.interface import Response
from problems import Budget, InvalidWitness, LimitReached, Problem
from problems.errors import brief
from problems.hooks import sense_of

Role = Literal["needed", "implied", "prunes", "wrong", "unknown"]
_DRAWS = 6
_LONGEST_WITNESS = 120


class Finding(NamedTuple):
    role: Role
    text: str = ""
    better: Any = None  # if `wrong`: a valid witness that beats the model's answer


Judge = Callable[[TracedModel, Line, Budget], Finding]
UNKNOWN = Finding("unknown", "the time was too short")


class Lines:
    """A model of an instance. Lines that are `wrong` are left out, unless they are needed too."""

    def __init__(
        self,
        method: Formulation,
        instance: Problem,
        budget: Budget,
        follows: Callable[[str], bool],
        wrong: Collection[Line],
    ) -> None:
        self._checked, self._instance = CheckedModel(method, instance, follows), instance
        self._rng, self.model = Random(budget.seed), self._checked.traced
        for line in sorted(self.model.lines().keys() & set(wrong)):
            if self.role(self.model, line, share(budget, 4)).role != "needed":
                self.model = self.model.without_lines([line])

    def role(
        self, model: TracedModel, line: Line, budget: Budget, is_hasty: bool = False
    ) -> Finding:
        """If `is_hasty`, it only tells whether the line is implied."""
        found = Finding("implied")
        for is_optimum, response in self._solutions(model, line, budget):
            if response.status == "infeasible":
                break
            if not response.is_solved:
                return UNKNOWN if found.role == "implied" else found
            witness = attempted(partial(self._checked.decode, response.solver))
            if (
                found.role == "prunes"
                and attempted(partial(self._checked.cost, witness)) is not None
            ):
                continue
            held = model.given(fixed=dict(response.solver.read), optimises=is_optimum).solve(budget)
            is_cheaper = is_optimum and held.status == "optimal" and held.value != response.value
            if held.status == "unknown":
                return UNKNOWN if found.role == "implied" else found
            if held.status == "infeasible" or is_cheaper:
                if is_hasty:
                    return Finding("needed")
                found = self._judged(model, witness, response.value if is_optimum else None, budget)
                if found.role != "prunes":
                    break
        return found

    def _solutions(
        self, model: TracedModel, line: Line, budget: Budget
    ) -> Iterator[tuple[bool, Response]]:
        """The optimum without the line; then others, which break it."""
        broken = breaking(model, line, budget) or model.without_lines([line])
        if (first := broken.solve(budget)).is_solved:
            yield True, model.without_lines([line]).given(optimises=True).solve(budget)
        yield False, first
        for _ in range(_DRAWS):
            bias = self._rng.choice([-6, 0, 6])
            costs = {index: self._rng.randint(-9, 9) + bias for index in first.solver.read}
            if (response := broken.given(costs=costs).solve(budget)).is_solved or budget.expired():
                yield False, response

    def _judged(
        self, model: TracedModel, witness: Any, value: int | None, budget: Budget
    ) -> Finding:
        """Of a witness that only the line keeps out. `value` is its cost without the line."""
        shown, sense = brief(witness, _LONGEST_WITNESS), sense_of(self._instance)
        if witness is None:
            return Finding("needed", "it admits a solution that the decoder cannot read")
        if isinstance(cost := attempted(partial(self._cost, witness)), str) or cost is None:
            return Finding("needed", f"it admits {shown}: {cost or 'the checker fails on that'}")
        if value is not None and value < cost:
            return Finding("needed", f"it values {shown} at {sense * value}, not {sense * cost}")
        best = model.given(optimises=True).solve(budget)
        own = attempted(lambda: self._checked.decode(best.solver)) if best.is_solved else None
        if is_deformed(witness, own, self._instance):
            return Finding("unknown", f"the checker accepts {shown}, which may not be well formed")
        if best.status == "infeasible" or (best.bound is not None and cost < best.bound):
            return Finding("wrong", shown, witness)
        return Finding("prunes", shown) if best.status == "optimal" else UNKNOWN

    def _cost(self, witness: Any) -> int | str:
        try:
            return self._checked.cost(witness)
        except InvalidWitness as objection:
            return str(objection)


def roles(
    method: Formulation,
    instance: Problem,
    budget: Budget,
    follows: Callable[[str], bool],
    wrong: Collection[Line],
    skipped: Collection[Line],
) -> dict[Line, Finding]:
    lines = Lines(method, instance, budget, follows, wrong)
    asked = [line for line in lines.model.lines() if line not in wrong and line not in skipped]
    return each_role(lines.model, lines.role, asked, budget)


def each_role(
    model: TracedModel, judge: Judge, lines: list[Line], budget: Budget
) -> dict[Line, Finding]:
    return {
        line: UNKNOWN if budget.expired() else judge(model, line, share(budget, len(lines) - done))
        for done, line in enumerate(lines)
    }


def implying(
    method: Formulation,
    instance: Problem,
    budget: Budget,
    follows: Callable[[str], bool],
    wrong: Collection[Line],
    known: Mapping[Line, set[Line]],
) -> dict[Line, set[Line]]:
    lines = Lines(method, instance, budget, follows, wrong)
    return each_implying(lines.model, partial(lines.role, is_hasty=True), known, budget)


def each_implying(
    model: TracedModel, judge: Judge, known: Mapping[Line, set[Line]], budget: Budget
) -> dict[Line, set[Line]]:
    """For each implied line, the `known` lines that imply it, and those that this model adds:
    all without which it is not implied, and then as few more as will do. It leaves out the
    lines for which the time is too short."""

    def role(line: Line, gone: Collection[Line]) -> Role:
        return (
            "unknown" if budget.expired() else judge(model.without_lines(gone), line, budget).role
        )

    def implied_by(line: Line) -> set[Line]:
        others = model.lines().keys() - known[line] - {line}
        vital = {each for each in others if role(line, [each]) not in ("implied", "unknown")}
        more = minimal(
            sorted(others - vital),
            lambda kept, _: role(line, others - vital - {*kept}) == "implied",
            budget,
        )
        return known[line] | vital | set(more)

    found = ((line, implied_by(line)) for line in known if line in model.lines())
    return {line: others for line, others in found if not budget.expired()}


def breaking(model: TracedModel, line: Line, budget: Budget) -> TracedModel | None:
    """The model with the line negated, or None if that takes too long.

    A circuit may only seem to be broken."""
    loose, groups = model.without_lines([line]), model.lines()[line]
    rows = [i for group in groups if group.kind == "constraint" for i in model.groups[group]]
    ranges = {i for group in groups if group.kind != "constraint" for i in model.groups[group]}
    if model.engine.side != "cpsat":
        return loose.given(broken=rows, outside=sorted(ranges))
    from ortools.sat.python.cp_model import Domain

    from formulations.analysis.difference.logic import Logic
    from formulations.analysis.difference.terms import Terms

    proto, copy = model.model.proto, model.engine.changed(model.model, loose.query)
    values = {i: copy.get_int_var_from_proto_index(i) for i in range(len(proto.variables))}
    if any(proto.constraints[row].has_interval() for row in rows):  # which are now absent
        rows += [
            row
            for row, each in enumerate(proto.constraints)
            if each.has_no_overlap() or each.has_no_overlap_2d() or each.has_cumulative()
        ]
    with suppress(LimitReached):
        truths = list(map(Logic(terms := Terms(copy, budget), proto, values).holds, rows))
        for index in sorted(ranges):
            domain = Domain.from_flat_intervals(list(proto.variables[index].domain))
            truths.append(terms.within(values[index], domain))
        copy.add(sum(truths) < len(truths))
        return replace(loose, model=copy)
    return None


def share(budget: Budget, left: int) -> Budget:
    """For one of so many questions, of which most are quick."""
    return budget.within(min(3 / left, 0.9) * budget.remaining())
