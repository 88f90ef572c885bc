"""What the tiling models share: their reach, the placements, and counting arguments."""

from __future__ import annotations

from collections.abc import Container, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from problems import Tiling
from problems.arguments import Cell
from problems.limits import MAX_CELLS
from problems.tiling.pieces import Shape

if TYPE_CHECKING:
    from ortools.sat.python.cp_model import CpModel, IntVar

Placement = tuple[Cell, ...]


def too_large(board: Tiling) -> str | None:
    if board.rows * board.columns > MAX_CELLS:
        return f"it takes boards of up to {MAX_CELLS:,} cells"
    return None


def lay(ways: Sequence[Shape], anchors: Iterable[Cell], free: Container[Cell]) -> list[Placement]:
    """Each way to lay a piece on free cells, with its first cell on an anchor."""
    offsets = [[(r - way[0][0], c - way[0][1]) for r, c in way] for way in ways]
    laid = (tuple([(r + dr, c + dc) for dr, dc in way]) for r, c in anchors for way in offsets)
    return [cells for cells in laid if all(map(free.__contains__, cells))]


def placements_by_piece(board: Tiling) -> list[list[Placement]]:
    free = set(board.cells)
    return [lay(ways, board.cells, free) for ways in board.orientations]


def add_exact_cover(
    model: CpModel, cells: Iterable[Cell], placements: Iterable[Placement]
) -> dict[Placement, IntVar]:
    """A Boolean for each placement: one is true on each of `cells`, at most one on any other."""
    used = {placement: model.new_bool_var(f"piece{placement}") for placement in placements}
    covering: dict[Cell, list[IntVar]] = {}
    for placement, literal in used.items():
        for cell in placement:
            covering.setdefault(cell, []).append(literal)
    for cell in cells:
        model.add_exactly_one(covering.pop(cell, []))
    for literals in covering.values():
        model.add_at_most_one(literals)
    return used


def add_area(model: CpModel, board: Tiling, *, chequer: bool = False) -> None:
    """In each connected room, some number of each piece adds up to the room's area.

    With `chequer` they also add up to its black and its white cells. Clause learning finds
    neither argument. The numbers are not tied to the placements: they only refute.
    """
    kinds = [_colourings(piece.cells) for piece in board.pieces]
    rooms = list(_rooms(board))
    uses: list[list[IntVar]] = [[] for _ in kinds]
    for room, (black, white) in enumerate(rooms):
        laid = []
        for kind, colourings in enumerate(kinds):
            for b, w in colourings if chequer else colourings[:1]:
                number = model.new_int_var(0, (black + white) // (b + w), f"number{room, kind, b}")
                uses[kind].append(number)
                laid.append((b, w, number))
        model.add(sum((b + w) * number for b, w, number in laid) == black + white)
        if chequer:
            model.add(sum(b * number for b, _, number in laid) == black)
    for piece, numbers in zip(board.pieces, uses, strict=True):
        if piece.uses is not None:
            model.add(sum(numbers) == piece.uses)


def _colourings(shape: Shape) -> list[tuple[int, int]]:
    """The numbers of black and white cells that a piece can cover."""
    odd = sum((r + c) % 2 for r, c in shape)
    return sorted({(odd, len(shape) - odd), (len(shape) - odd, odd)})


def _rooms(board: Tiling) -> Iterator[tuple[int, int]]:
    """The numbers of black and white cells in each connected component."""
    width = (board.columns + 1) | 1  # odd, so that the parity of a flat index is its colour
    padded = np.zeros((board.rows + 2, width), dtype=bool)
    padded[1:-1, : board.columns] = board.mask()
    unseen = bytearray(padded.tobytes())
    start = 0
    while (start := unseen.find(1, start)) >= 0:
        colours, stack = [0, 0], [start]
        unseen[start] = 0
        while stack:
            here = stack.pop()
            colours[here % 2] += 1
            for there in (here - width, here + width, here - 1, here + 1):
                if unseen[there]:
                    unseen[there] = 0
                    stack.append(there)
        yield colours[0], colours[1]
