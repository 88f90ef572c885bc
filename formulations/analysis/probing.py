"""Asking a model about single solutions, which is quick on boards that it could never solve.

A rejected solution proves nothing, since a model may drop solutions on purpose. It is a lead: the
board is changed, step by step, until that solution is likely to decide the answer.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import islice
from random import Random
from typing import Any, NamedTuple

from formulations.analysis.checked import CheckedModel
from formulations.analysis.encoding import Encoding
from formulations.engines.formulation import Formulation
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


def probe(
    method: Formulation,
    board: Problem,
    budget: Budget,
    witnesses: Sequence[Any],
    seed: str | None,
) -> Probed:
    """Put valid witnesses to the model and, given a seed, draw solutions from it."""
    checked, asked, leads = CheckedModel(method, board), 0, []
    encoding, rng = Encoding(checked), Random(seed)

    def follow(witness: Any, valid: bool) -> None:
        def is_misjudged(other: Problem, moved: Any) -> bool:
            if _is_valid(other, moved) != valid or method.refusal(other):
                return False
            budget.require()
            return Encoding(CheckedModel(method, other)).accepts(moved, budget) is (not valid)

        leads.append(Lead(_forcing(board, witness, is_misjudged).to_json()))

    for witness in (each for each in witnesses if _is_valid(board, each)):
        accepted = encoding.accepts(witness, budget)
        asked += accepted is not None
        if accepted is False:
            follow(witness, valid=True)
            break
    for _ in range(_RANDOM_OBJECTIVES if seed and encoding.lowest else 0):
        bias = rng.choice([0, 0, 6])  # with few choices, a missing demand shows
        response = checked.traced.drawn(sorted(encoding.lowest), rng, bias).solve(budget)
        asked += response.is_solved
        if response.is_solved and not _is_valid(board, witness := checked.decode(response.solver)):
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
