"""A large tiling as a sweep of small exact covers."""

import math
from collections.abc import Hashable
from itertools import pairwise, product

import numpy as np
from numpy.typing import NDArray

from formulations.engines.cpsat.driver import CpSatMethod
from formulations.engines.cpsat.session import LEAN, Session, new_model
from formulations.tiling.region import add_area, add_exact_cover, lay, too_large
from problems import Result, Tiling
from problems.contract.method import Status

_BLOCK = 12  # the side of the square that one window finishes
_LOOK_AHEAD = 2  # how far round the block the window must also be able to cover
_EFFORT = 2e-4  # deterministic seconds for each cell, after which a window counts as failed

SHUT, OPTIONAL, REQUIRED = range(3)  # what a window may do with a cell
Box = tuple[slice, slice]
Grid = NDArray[np.integer]
Answer = tuple[Status, Grid]  # and the window's pieces, as labels from 1


def _out_of_reach(board: Tiling) -> str | None:
    if any(piece.uses is not None for piece in board.pieces):
        return "a number of uses ties all windows together"
    return too_large(board)


@CpSatMethod.declare(parameters=LEAN, supports=("polyominoes",), reach=_out_of_reach)
def windows(board: Tiling, session: Session, *, area: bool = True, reuse: bool = True) -> Result:
    """Exact cover, block by block; a window that fails is widened, up to the whole board.

    Each window is a small `placements` model. With `reuse`, the windows of one board that pose
    the same question share one solve.
    """
    if area:
        model = new_model()
        add_area(model, board, chequer=True)
        counted = session.solve(model, cp_model_presolve=True, max_deterministic_time=1)
        if counted.status == "infeasible":
            return Result("infeasible")
    sweep = _Sweep(board, session, reuse)
    for block in product(_stretches(board.rows), _stretches(board.columns)):
        if (status := sweep.finish(block)) != "optimal":
            return Result(status)
    return Result("optimal", witness=sweep.witness())


def _stretches(length: int) -> list[slice]:
    """Blocks along one side. The last takes the remainder, since a thin one is hard to fill."""
    ends = [*range(0, max(1, length - _BLOCK + 1), _BLOCK), length]
    return [slice(start, stop) for start, stop in pairwise(ends)]


class _Sweep:
    """A partial tiling, in which every block that was finished stays covered."""

    def __init__(self, board: Tiling, session: Session, reuse: bool) -> None:
        self._session = session
        self._ways = [way for ways in board.orientations for way in ways]
        self._overhang = max(1, *(max(cell) for way in self._ways for cell in way))
        self._cells = board.mask()
        self._labels = np.zeros(board.shape, dtype=np.int64)
        self._last_label = 0
        self._answers: dict[tuple[int, bytes], Answer] | None = {} if reuse else None
        # By a block's surroundings: the cells that it covered, with their labels and their number.
        self._blocks: dict[Hashable, tuple[NDArray[np.bool_], Grid, int]] = {}

    def witness(self) -> Grid:
        """The labels, renumbered without the gaps that lifted pieces left."""
        present = np.bincount(self._labels.ravel()) > 0
        present[0] = False
        return np.cumsum(present, dtype=np.int32)[self._labels]

    def finish(self, block: Box) -> Status:
        """Cover the block, or prove that the board has no tiling, or run out of time."""
        if self._session.exhausted():
            return "unknown"
        status, margin = self._as_before(block), _LOOK_AHEAD
        widest = 2 * max(*self._cells.shape, _LOOK_AHEAD)
        while status == "unknown" and margin <= widest and not self._session.exhausted():
            margin *= 2
            status = self._attempt(block, margin, lift=True)
        return status

    def _as_before(self, block: Box) -> Status:
        """The first attempt. A block with the same surroundings as an earlier one copies it."""
        window = _grown(block, _LOOK_AHEAD + self._overhang)
        labels, before = self._labels[window], self._last_label
        bare = self._cells[window] & (labels == 0)
        place = ((s.start - w.start, s.stop - w.start) for s, w in zip(block, window, strict=True))
        if (surroundings := (len(bare), bare.tobytes(), *place)) in self._blocks:
            kept, pieces, count = self._blocks[surroundings]
            labels[kept] = pieces + before
            self._last_label += count
            return "optimal"
        status = self._attempt(block, _LOOK_AHEAD, lift=False)
        if status == "optimal" and self._answers is not None:
            kept = labels > before
            self._blocks[surroundings] = kept, labels[kept] - before, self._last_label - before
        return status

    def _attempt(self, block: Box, margin: int, lift: bool) -> Status:
        """Cover the block and its margin, and keep the pieces that cover the block.

        With `lift`, the pieces that lie there already are laid afresh.
        """
        window = _grown(block, margin + self._overhang)
        cells, labels = self._cells[window], self._labels[window]
        core, due = _mask(_grown(block, margin), window, cells), _mask(block, window, cells)
        lifted = (labels > 0) & ~np.isin(labels, labels[~core]) if lift else np.zeros_like(cells)
        bare = cells & ((labels == 0) | lifted)
        roles = np.where(core, REQUIRED, OPTIONAL).astype(np.uint8)
        whole = core.shape == self._cells.shape and bool(core.all()) and np.array_equal(bare, cells)
        status, pieces = self._solve(roles * bare, patient=whole)
        if status == "optimal":
            kept = np.isin(pieces, pieces[bare & (due | lifted)])
            labels[lifted] = 0
            labels[kept] = pieces[kept] + self._last_label
            self._last_label += int(pieces.max())
            return status
        # Only a window that no earlier choice constrains says anything about the board.
        if np.array_equal(bare, cells):
            return status
        if lift and self._solve(roles * cells, patient=False)[0] == "infeasible":
            return "infeasible"
        return "unknown"

    def _solve(self, roles: Grid, patient: bool) -> Answer:
        if self._answers is None or patient:
            return self._cover(roles, patient)
        question = (len(roles), roles.tobytes())
        if question not in self._answers:
            self._answers[question] = self._cover(roles, patient)
        return self._answers[question]

    def _cover(self, roles: Grid, patient: bool) -> Answer:
        free = [(r, c) for r, c in np.argwhere(roles != SHUT).tolist()]
        required = {(r, c) for r, c in np.argwhere(roles == REQUIRED).tolist()}
        useful = [p for p in lay(self._ways, free, set(free)) if not required.isdisjoint(p)]
        model = new_model()
        used = add_exact_cover(model, filter(required.__contains__, free), useful)
        effort = math.inf if patient else _EFFORT * roles.size
        response = self._session.solve(model, max_deterministic_time=effort)
        pieces = np.zeros(roles.shape, dtype=np.int64)
        if response.status == "optimal":
            laid = [p for p in used if response.solver.value(used[p])]
            for label, placement in enumerate(laid, start=1):
                for cell in placement:
                    pieces[cell] = label
        return response.status, pieces


def _grown(box: Box, margin: int) -> Box:
    rows, columns = (slice(max(0, side.start - margin), side.stop + margin) for side in box)
    return rows, columns


def _mask(box: Box, window: Box, like: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Which cells of the window are in the box."""
    mask = np.zeros_like(like)
    sides = (slice(s.start - w.start, s.stop - w.start) for s, w in zip(box, window, strict=True))
    mask[tuple(sides)] = True
    return mask
