"""The profile DP over the whole board, keeping only frontiers that the strips cannot rule out."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from classic.domination.strips import frontier
from classic.domination.strips.frontier import HOPELESS, ONE_PIECE, STRIP_BYTES, TAG
from classic.domination.strips.profiles import STATES, digit_weights
from classic.domination.strips.seams import CROWDING, Seams
from classic.domination.strips.strip import in_pieces
from classic.domination.strips.tables import UNIT

_BYTE_DIGITS = np.arange(256) // 4 ** np.arange(4)[:, None] % 4  # by place, then byte


class Sweep:
    """Goes through the cells in row-major order, with the tables of some strips as its guide.

    A frontier's score is its pieces so far plus the strips' costs to go: a lower bound on every
    placement through it. That fails only between the two cells of a seam's edge, where a
    multiplier has been counted on one side only, so nothing is dropped there.
    """

    def __init__(self, seams: Seams, edges: list[int]) -> None:
        self.free, self.independent, self.budget = seams.free, seams.independent, seams.budget
        self.edges = edges
        self.strips = list(seams.strips(edges))
        self.budget.require(sum(3 * s.width * int(STATES[s.width]) for s in self.strips))
        self._within = [strip.scratch(strip.width) for strip in self.strips]
        self._weights = [_byte_weights(strip.width) for strip in self.strips]
        crowding = np.zeros(self.free.shape, np.int64)
        for seam in edges[1:-1]:
            crowding[:, seam] = seams.multipliers(seam)[CROWDING]
        self._constants = crowding.sum() - crowding.cumsum().reshape(crowding.shape)
        self._lists = np.empty((2, 0, 3), np.int64)
        self._scores = np.empty(0, np.int64)
        self._lost = HOPELESS
        self.visited = 0  # frontiers, in the latest pass

    def search(self, cutoff: int, beam: int) -> tuple[np.ndarray | None, int]:
        """The best placement found of at most `cutoff` pieces, and a lower bound on the optimum.

        With at most `beam` frontiers at a cell. If that was enough, the search was exact.
        """
        rows, width = self.free.shape
        history = []
        for cell, lines in enumerate(self.layers(cutoff, beam)):
            if cell % width == width - 1:
                self.budget.require(12 * len(lines))
                history.append((frontier.piece_masks(lines), lines[:, TAG].astype(np.uint32)))
                lines[:, TAG] = (lines[:, TAG] & ~(ONE_PIECE - 1)) | np.arange(len(lines))
        bound = min(cutoff + 1, in_pieces(self._lost))
        if not len(lines):
            return None, bound
        state = lines[:, TAG].argmin()
        pieces = np.empty((rows, width), np.bool_)
        for row in reversed(range(rows)):
            masks, ancestors = history[row]
            pieces[row] = frontier.pieces_of(masks[state], width)
            state = ancestors[state]
        return pieces, min(bound, int(pieces.sum()))

    def fits(self, cutoff: int, beam: int) -> bool:
        """Whether a search of that cutoff would be exact with that beam."""
        return all(self._lost == HOPELESS for _ in self.layers(cutoff, beam))

    def layers(self, cutoff: int, beam: int) -> Iterator[np.ndarray]:
        """The list after each cell, until one is empty. Each is overwritten two cells later."""
        rows, width = self.free.shape
        lines = frontier.first_list(width)
        self._lost, self.visited = HOPELESS, 0
        for row in range(rows):
            tables = [s.row_tables(row, w) for s, w in zip(self.strips, self._within, strict=True)]
            for column, free in enumerate(self.free[row].tolist()):
                self.budget.require()
                new = self._list(2 * len(lines) + 1, (row * width + column) % 2)
                lines = new[: frontier.advance(lines, width, column, free, self.independent, new)]
                self.visited += len(lines)
                if column + 1 not in self.edges[:-1]:
                    scores = self._score(lines, tables, row, column)
                    count, lost = frontier.keep_best(lines, scores, cutoff * UNIT, beam)
                    lines, self._lost = lines[:count], min(self._lost, lost)
                yield lines
                if not len(lines):
                    return

    def _score(
        self, lines: np.ndarray, tables: list[list[tuple[np.ndarray, int]]], row: int, column: int
    ) -> np.ndarray:
        width = self.edges[-1]
        scores = self._scores[: len(lines)]
        done = [min(max(column + 1 - a, 0), b - a) for a, b in pairwise(self.edges)]
        base = sum(table[d][1] for table, d in zip(tables, done, strict=True))
        frontier.start_scores(lines, base - int(self._constants[row, column]), scores)
        for start, d, table, weights in zip(self.edges, done, tables, self._weights, strict=False):
            turn = (start - column - 1) % width
            frontier.add_costs_to_go(lines, width, turn, weights[d], table[d][0], scores)
        return scores

    def _list(self, count: int, side: int) -> np.ndarray:
        """One of two lists, used in turn, long enough for that many frontiers."""
        if count > len(self._scores):
            count += count // 2
            self.budget.require(56 * count)
            self._lists = np.empty((2, count, 3), np.int64)
            self._scores = np.empty(count, np.int64)
        return self._lists[side]


def _byte_weights(width: int) -> np.ndarray:
    """For each number of cells done, what each byte of a strip's digits adds to its index."""
    weights = np.zeros((width + 1, 4 * STRIP_BYTES), np.int64)
    for done in range(width + 1):
        weights[done, :width] = digit_weights(width, done)
    return (weights.reshape(-1, STRIP_BYTES, 4) @ _BYTE_DIGITS).astype(np.uint32)
