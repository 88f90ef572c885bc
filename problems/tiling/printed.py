"""Tilings as contest programs print them: a grid of labels, or the lines of Luogu P1228."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from problems.arguments import Cell
from problems.errors import InputError, counted
from problems.files.cells import fields, numbers
from problems.files.judge import Judge
from problems.files.source import Source
from problems.tiling.board import TilingBoard
from problems.tiling.labels import Labels

# By P1228's number for a shape: the steps from the elbow to the row and the column of its arms.
_ARMS = {1: (-1, -1), 2: (-1, 1), 3: (1, -1), 4: (1, 1)}


class TilingJudge(Judge):
    def answer_shape(self, board: TilingBoard) -> str:
        elbows = "" if board.features else " a line `x y c` for each piece,"
        return f"a {board.rows}x{board.columns} grid of labels,{elbows} or -1 if there is no tiling"

    def claim(self, board: TilingBoard, output: str) -> Any:
        """A witness, valid or not, or None for no tiling."""
        lines = [words for line in output.splitlines() if (words := line.split())]
        cells = board.rows * board.columns
        is_bare = len(board.holes) == cells
        if lines == [[str(self.no_solution)]] and not (is_bare and cells == 1):
            return None
        widths = set(map(len, lines))
        if (len(lines), widths) == (board.rows, {board.columns}):
            return _labels(board, lines)
        if (widths == {3} and not board.features) or (is_bare and not lines):
            return [_elbow(board, *line) for line in _integers(lines).tolist()]
        raise InputError(
            f"it has {counted(len(lines), 'line')} with {counted(sum(map(len, lines)), 'word')}"
        )

    def lines(self, value: int | None, witness: Any, format: str) -> Iterable[str] | None:
        return None if witness is None else (" ".join(map(str, row.tolist())) for row in witness)

    def witness(self, board: TilingBoard, source: Source) -> list[list[int]]:
        width = len(fields(source.lines[0].text)) if source.lines else 0
        return [numbers(source, line, width, f"{width} labels") for line in source.lines]


def _labels(board: TilingBoard, lines: list[list[str]]) -> Labels:
    """If no piece shares a mark with a hole, the holes may have any mark and pieces any number."""
    marks = {lines[r][c] for r, c in board.holes}
    if sum(word in marks for line in lines for word in line) > len(board.holes):
        return _integers(lines)
    for r, c in board.holes:
        lines[r][c] = "0"
    labels, cells = _integers(lines), board.mask()
    if (labels[cells] < 1).any():
        labels[cells] = 1 + np.unique(labels[cells], return_inverse=True)[1]
    return labels


def _elbow(board: TilingBoard, x: int, y: int, shape: int) -> list[Cell]:
    if not (1 <= x <= board.rows and 1 <= y <= board.columns and shape in _ARMS):
        raise InputError(f"`{x} {y} {shape}` is not a row, a column and a shape, counted from 1")
    (r, c), (down, right) = (x - 1, y - 1), _ARMS[shape]
    return [(r, c), (r + down, c), (r, c + right)]


def _integers(lines: list[list[str]]) -> Labels:
    try:
        return np.array(lines, dtype=np.int64)
    except (ValueError, OverflowError):
        raise InputError("it is not made of whole numbers") from None
