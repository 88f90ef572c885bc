"""A constraint that keeps one solution of each orbit under a rectangle's symmetries."""

from collections.abc import Mapping
from typing import Any

from formulations.solver_types import CpModel, IntVar
from problems.arguments import Cell
from problems.boards.rectangles import motions


def break_symmetry(
    model: CpModel, shape: tuple[int, int], chosen: Mapping[Cell, IntVar], marks: Mapping[Cell, Any]
) -> None:
    """Keep a choice only if it is lexicographically no less than each of its images.

    `marks` says all that the instance knows of each cell in `chosen`; only the motions that
    preserve it count. They form a group, so the greatest choice of each orbit survives.
    """
    for move in motions(*shape):
        if all(marks.get(move(cell)) == mark for cell, mark in marks.items()):
            tied = model.new_constant(1)
            for cell, ours in chosen.items():
                if move(cell) != cell:
                    theirs, still_tied = chosen[move(cell)], model.new_bool_var(f"tied{cell}")
                    model.add_bool_or([~tied, ours, ~theirs])
                    model.add_bool_or([~tied, ours, still_tied])
                    model.add_bool_or([~tied, ~theirs, still_tied])
                    tied = still_tied
