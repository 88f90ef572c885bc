"""Refuting a model with no second one: a looser model's solution that the checker accepts."""

from collections import Counter
from collections.abc import Iterator, Sequence, Sized
from random import Random
from typing import Any

from formulations.analysis.checked import CheckedModel, Follows
from formulations.analysis.traced import Group, TracedModel, share
from formulations.engines.formulation import Formulation
from formulations.engines.interface import Response
from problems import Budget, Problem
from problems.limits import MAX_TOTAL
from problems.schema import leaves
from problems.schema.fields import data_of

Lines = tuple[Group, ...]  # that are dropped together

_PARTS = 6.5  # of the time that is left, of which one solve gets one
_DRAWS, _THOROUGH_DRAWS = 2, 12  # for a line that is needed, but may be too strict
_LEAST_CHANCE = 0.1

# How often a line's removal has let in an invalid solution. A search tries such lines less often.
needed: Counter[Lines] = Counter()


def promise(lines: Lines) -> float:
    return max(_LEAST_CHANCE, 8 / (8 + needed[lines]))


def better_solution(
    method: Formulation,
    instance: Problem,
    budget: Budget,
    follows: Follows,
    hints: Sequence[Any],
    thorough: bool,
) -> Any:
    """A valid witness that beats the model's optimum, or None. `hints` are tried first."""
    checked = CheckedModel(method, instance, follows)
    best = checked.traced.given(optimises=True).solve(share(budget, 2))
    if best.status != "infeasible" and (best.status != "optimal" or best.value is None):
        return None
    bar, own = MAX_TOTAL if best.value is None else best.value, checked.witness(best)
    better = checked.traced.given(cost_range=None if best.value is None else (-MAX_TOTAL, bar - 1))

    def is_better(witness: Any) -> bool:
        cost = checked.cost(witness)
        return cost is not None and cost < bar and not is_deformed(witness, own, instance)

    for witness in filter(is_better, hints):
        return witness
    rng = Random(0 if thorough else needed.total())
    for lines, response in _loosened(better, budget, rng, thorough):
        if is_better(witness := checked.witness(response)):
            return witness
        needed[lines] += 1
    return None


def is_deformed(witness: Any, own: Any, instance: Problem) -> bool:
    """Few checkers look for what no solver would give: an entry too few, or a negative amount."""

    def has_negative(value: Any) -> bool:
        return any(isinstance(atom, int) and atom < 0 for _, atom in leaves(value))

    if has_negative(witness) and not has_negative([own, instance]):
        return True
    lengths = [len(f) if isinstance(f, Sized) else f for f in data_of(instance).values()]
    has_entry_for_each = isinstance(own, Sized) and len(own) in lengths
    return has_entry_for_each and isinstance(witness, Sized) and len(witness) != len(own)


def _loosened(
    model: TracedModel, budget: Budget, rng: Random, thorough: bool
) -> Iterator[tuple[Lines, Response]]:
    """Solutions without one line or all bounds of a kind; then without only a part of that."""
    singles = model.split()
    bounds = [
        tuple(g for g in model.groups if g.kind == end) for end in ("upper bound", "lower bound")
    ]
    choices = dict.fromkeys([*((group,) for group in model.groups), *filter(None, bounds)])
    for lines in sorted(choices, key=needed.__getitem__):
        if not thorough and rng.random() > promise(lines):
            continue
        if not (
            first := model.without(lines).given(optimises=True).attempt(budget, _PARTS)
        ).is_solved:
            continue
        yield lines, first
        members = [each for each in singles.groups if each._replace(member=None) in lines]
        for draw in range(_THOROUGH_DRAWS if thorough else _DRAWS):
            gone = rng.sample(members, [1, len(members), rng.randint(1, len(members))][draw % 3])
            drawn = singles.without(gone).drawn(first.solver.read, rng)
            if (response := drawn.attempt(budget, _PARTS)).is_solved:
                yield lines, response
