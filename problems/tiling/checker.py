"""The judge of tilings."""

from collections import Counter

import numpy as np
from numpy.typing import NDArray

from problems.arguments import Cell
from problems.errors import InvalidWitness, Malformed, listing
from problems.limits import MAX_CELLS, MAX_PIECE_CELLS
from problems.tiling.board import TilingBoard
from problems.tiling.labels import Labels, pieces_of
from problems.tiling.pieces import at_origin

_BAND_CELLS = 2**17  # the temporaries of one band stay in the processor's cache


def check(board: TilingBoard, labels: Labels) -> None:
    _require_cover(board, labels)
    if not board.features:
        if _all_elbows(labels, (labels.size - len(board.holes)) // 3, len(board.holes)):
            return
        if labels.size > MAX_CELLS:
            _name_faults_in_huge_board(labels)
            return
    kind_of = {way: kind for kind, ways in enumerate(board.orientations) for way in ways}
    used: Counter[int] = Counter()
    for label, cells in pieces_of(labels).items():
        kind = kind_of.get(at_origin(cells))
        if kind is None:
            wanted = "one of the pieces, laid as allowed" if board.features else "an L-tromino"
            raise InvalidWitness(f"piece {label} on {listing(cells)} is not {wanted}")
        used[kind] += 1
    for kind, piece in enumerate(board.pieces):
        if piece.uses is not None and used[kind] != piece.uses:
            raise InvalidWitness(
                f"the piece of shape {listing(piece.cells)} is used {used[kind]} times, "
                f"not {piece.uses}"
            )


def _require_cover(board: TilingBoard, labels: Labels) -> None:
    if covered := sorted(hole for hole in board.holes if labels[hole]):
        if all(labels[hole] < 0 for hole in covered):
            raise Malformed(f"holes are labelled 0, but {listing(covered)} is negative")
        raise InvalidWitness(f"a piece covers the hole {listing(covered)}")
    if np.count_nonzero(labels) != labels.size - len(board.holes):
        bare = _cells((labels == 0) & board.mask(), MAX_PIECE_CELLS + 1)
        if any(at_origin(bare) in ways for ways in board.orientations):
            raise Malformed(f"no piece covers {listing(bare)}: pieces are numbered from 1, not 0")
        raise InvalidWitness(f"no piece covers {listing(bare)}")
    if labels.min() < 0:
        raise InvalidWitness(f"labels count from 1, but {listing(_cells(labels < 0))} is negative")


def _all_elbows(labels: Labels, pieces: int, holes: int) -> bool:
    """Whether labels 1..pieces each fill three cells of some 2x2 window.

    If so they account for every cell, so each is exactly one L-tromino. False proves nothing,
    since labels may have gaps.
    """
    if 3 * pieces + holes != labels.size or labels.max() > pieces:
        return False
    seen = np.zeros(pieces + 1, dtype=bool)
    height = max(1, _BAND_CELLS // labels.shape[1])
    for top in range(0, labels.shape[0] - 1, height):
        seen[_elbows(labels[top : top + height + 1])] = True
    return bool(seen[1:].all())


def _elbows(band: Labels) -> Labels:
    """For each 2x2 window, the label that fills three of its cells, or 0."""
    a, b, c, d = band[:-1, :-1], band[:-1, 1:], band[1:, :-1], band[1:, 1:]
    return np.maximum(
        a * ((a == d) & ((a == b) | (a == c))), b * ((b == c) & ((a == b) | (b == d)))
    )


def _name_faults_in_huge_board(labels: Labels) -> None:
    """The full test of L-trominoes, in arrays: Python objects for every cell would not fit."""
    names, sizes = np.unique(labels, return_counts=True)
    faulty = names[(names > 0) & ((sizes != 3) | ~np.isin(names, _elbows(labels)))]
    if faulty.size:
        cells = listing(_cells(labels == faulty[0]))
        raise InvalidWitness(f"piece {faulty[0]} on {cells} is not an L-tromino")


def _cells(where: NDArray[np.bool_], most: int = 16) -> list[Cell]:
    return [divmod(int(index), where.shape[1]) for index in np.flatnonzero(where)[:most]]
