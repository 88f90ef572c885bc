"""Asking a model about single solutions, which is quick on boards that it could never solve.

A rejected solution proves nothing, since a model may drop solutions on purpose. It is a lead: the
board is changed, step by step, until that solution is likely to decide the answer.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from random import Random
from typing import Any, NamedTuple

from formulations.analysis.encoding import Encoding
from formulations.analysis.traced import TracedModel
from formulations.engines.formulation import Formulation
from formulations.engines.interface import Query
from problems import Budget, InvalidWitness, LimitReached, Problem
from problems.hooks import normalised

_RANDOM_OBJECTIVES = 3
_STEPS_TRIED = 12  # from one board, before it is taken as it is


class Lead(NamedTuple):
    """An instance that is worth a run, as plain data, and the solution that may decide it."""

    data: Any
    witness: Any = None


class Probed(NamedTuple):
    solutions: int  # put to the model, or drawn from it
    leads: list[Lead]


class _Built:
    def __init__(self, method: Formulation, board: Problem, budget: Budget) -> None:
        self._method, self._budget = method, budget
        self._model, self._decode = method.build(method.own_copy(board))
        self._encoding = Encoding(TracedModel(method, self._model, {}), self._decode, board)

    def accepts(self, witness: Any) -> bool | None:
        """None if that cannot be told."""
        if (encoded := self._encoding.of(witness)) is None:
            return None
        status = self._method.ask(self._model, Query(encoded.values), self._budget).status
        return None if status == "unknown" else status != "infeasible"

    def any_solutions(self, rng: Random) -> Iterator[Any]:
        for _ in range(_RANDOM_OBJECTIVES if self._encoding.lowest else 0):
            bias = rng.choice([0, 0, 6])  # towards few choices, where a missing demand shows
            costs = {index: rng.randint(-9, 9) + bias for index in sorted(self._encoding.lowest)}
            answer = self._method.ask(self._model, Query(costs=costs), self._budget)
            if answer.is_solved:
                yield self._decode(answer.solver)


def probe(
    method: Formulation,
    board: Problem,
    budget: Budget,
    witnesses: Sequence[Any],
    seed: str | None,
) -> Probed:
    """Put valid witnesses to the model and, given a seed, draw solutions from it."""
    built, asked, leads = _Built(method, board, budget), 0, []

    def follow(witness: Any, valid: bool) -> None:
        def is_misjudged(other: Problem, moved: Any) -> bool:
            if _is_valid(other, moved) != valid or method.refusal(other):
                return False
            budget.require()
            return _Built(method, other, budget).accepts(moved) is (not valid)

        leads.append(Lead(_forcing(board, witness, is_misjudged).to_json()))

    for witness in (each for each in witnesses if _is_valid(board, each)):
        accepted = built.accepts(witness)
        asked += accepted is not None
        if accepted is False:
            follow(witness, valid=True)
            break
    for witness in built.any_solutions(Random(seed)) if seed else ():
        asked += 1
        if not _is_valid(board, witness):
            follow(witness, valid=False)
            break
    return Probed(asked, leads)


def _forcing(board: Any, witness: Any, is_misjudged: Callable[[Problem, Any], bool]) -> Problem:
    """The last board on the way to one that forces the witness, on which the model misjudges it."""
    with suppress(InvalidWitness, LimitReached):
        while True:
            steps = board.search_space.towards_forcing(board, normalised(board, witness))
            kept = (step for step in islice(steps, _STEPS_TRIED) if is_misjudged(*step))
            if (step := next(kept, None)) is None:
                break
            board, witness = step
    return board


def _is_valid(board: Problem, witness: Any) -> bool:
    try:
        board.check(witness)
    except InvalidWitness:
        return False
    return True
