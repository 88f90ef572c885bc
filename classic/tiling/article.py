"""The article's divide and conquer, mended."""

from itertools import product

from problems import Budget, Tiling, algorithm
from problems.arguments import Cell


def _out_of_reach(board: Tiling) -> str | None:
    fits = board.k is not None and board.k <= 10
    return None if fits else "it needs a 2^k by 2^k board with one hole, and k up to 10"


@algorithm(reach=_out_of_reach)
def article(board: Tiling, budget: Budget) -> list[list[Cell]]:
    """The article's recursion in plain Python: a tromino at the centre, then the four quarters.

    That tromino covers one cell of each quarter that lacks the hole. Now all four have a hole, and
    are tiled in the same way (Golomb 1954). The article puts its lower-left one a row too high.

    >>> solve(Tiling.deficient(1, hole=(0, 0)), "classic.article").witness.tolist()
    [[0, 1], [1, 1]]
    """

    def tile(top: int, left: int, side: int, hole: Cell) -> list[list[Cell]]:
        if side == 1:
            return []
        budget.require()
        half, central, others = side // 2, [], []
        for lower, right in product((0, 1), repeat=2):
            row, column = top + lower * half, left + right * half
            if row <= hole[0] < row + half and column <= hole[1] < column + half:
                others += tile(row, column, half, hole)
            else:
                inner_corner = top + half - 1 + lower, left + half - 1 + right
                central.append(inner_corner)
                others += tile(row, column, half, inner_corner)
        return [central, *others]

    (hole,) = board.holes
    return tile(0, 0, board.rows, hole)
