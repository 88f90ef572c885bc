"""Smaller tiling instances."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Any

from problems.boards.rectangles import crops, moved, thinnings
from problems.tiling.board import TilingBoard

MAX_CROPPED_K = 11  # larger boards are within the limits only as 2^k squares


def smaller(board: TilingBoard, witnesses: Sequence[Any]) -> Iterator[Any]:
    if board.k:
        # Programs for the article's board take nothing but another one.
        ((r, c),) = board.holes
        for side in (2**k for k in range(board.k)):
            for hole in {(r % side, c % side), (r * side // board.rows, c * side // board.rows)}:
                yield board._replace(rows=side, columns=side, holes=frozenset([hole]))
        if board.k > MAX_CROPPED_K:
            return
    for rows, columns in crops(board.rows, board.columns):
        holes = frozenset(moved(board.holes, rows, columns))
        yield board._replace(rows=len(rows), columns=len(columns), holes=holes)
    ordered = sorted(board.holes)
    for kept in [[], *thinnings(len(ordered))]:
        yield board._replace(holes=frozenset(ordered[i] for i in kept))
    for fewer in combinations(board.pieces, len(board.pieces) - 1):
        if fewer:
            yield board._replace(pieces=fewer)
