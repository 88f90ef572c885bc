"""A board as an array, turned so that its rows are the short side."""

from itertools import chain

import numpy as np

from problems import Domination


def refusal(board: Domination, widest: int | None = None) -> str | None:
    """Why a method for boards, up to that width, cannot take this instance."""
    if board.shape is None:
        return "it needs a board, not a graph"
    if widest is not None and min(board.shape) > widest:
        return f"it takes boards whose shorter side is at most {widest}"
    return None


def free_cells(board: Domination) -> np.ndarray:
    """True where a piece may stand. There are at least as many rows as columns."""
    assert board.shape is not None
    free = np.ones(board.shape, np.bool_)
    blocked = np.fromiter(chain.from_iterable(board.blocked), np.intp, 2 * len(board.blocked))
    free[blocked[::2], blocked[1::2]] = False
    return np.ascontiguousarray(free.T) if _is_turned(board) else free


def witness(board: Domination, pieces: np.ndarray) -> list[tuple[int, int]]:
    """The board's cells that are marked in an array shaped like `free_cells`."""
    rows, columns = (pieces.T if _is_turned(board) else pieces).nonzero()
    return list(zip(rows.tolist(), columns.tolist(), strict=True))


def _is_turned(board: Domination) -> bool:
    assert board.shape is not None
    return board.shape[0] < board.shape[1]
