"""What the tiling models share: their reach, the placements, and counting arguments."""

import math
from collections.abc import Container, Iterable, Iterator, Sequence

import numpy as np

from formulations.solver_types import CpModel, IntVar
from problems import Tiling
from problems.arguments import Cell
from problems.limits import MAX_CELLS
from problems.tiling.pieces import Shape

Placement = tuple[Cell, ...]
Colourings = tuple[tuple[int, int], ...]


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
    """In each connected component, some number of each piece adds up to its area.

    With `chequer` they also add up to its black and its white cells. Clause learning finds
    neither argument. The numbers are not tied to the placements: they only refute.
    """
    uses: dict[Colourings, list[int | None]] = {}  # pieces that count alike share their numbers
    for piece in board.pieces:
        uses.setdefault(_colourings(piece.cells, chequer), []).append(piece.uses)
    unit = math.gcd(*(len(piece.cells) for piece in board.pieces))
    numbers: dict[Colourings, list[IntVar]] = {kind: [] for kind in uses}
    for i, (black, white) in enumerate(components(board)):
        area, laid = black + white, []
        for kind in uses:
            for b, w in kind:
                numbers[kind].append(model.new_int_var(0, area // (b + w), f"number{i, b, w}"))
                laid.append((b, w, numbers[kind][-1]))
        model.add(unit * model.new_int_var(0, area, f"units{i}") == area)
        model.add(sum((b + w) * number for b, w, number in laid) == area)
        if chequer:
            model.add(sum(b * number for b, _, number in laid) == black)
    for kind, wanted in uses.items():
        total, fixed = sum(numbers[kind]), sum(filter(None, wanted))
        model.add(total >= fixed if None in wanted else total == fixed)


def _colourings(shape: Shape, chequer: bool) -> Colourings:
    """The numbers of black and white cells that a piece can cover; all black with no chequer."""
    if not chequer:
        return ((len(shape), 0),)
    odd = sum((r + c) % 2 for r, c in shape)
    return tuple(sorted({(odd, len(shape) - odd), (len(shape) - odd, odd)}))


def components(board: Tiling) -> Iterator[tuple[int, int]]:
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
