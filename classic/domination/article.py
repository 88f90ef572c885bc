"""The article's dynamic programme over rows, mended."""

from problems import Budget, Domination, algorithm
from problems.arguments import Cell


def _out_of_reach(board: Domination) -> str | None:
    return None if board.shape and max(board.shape) <= 9 else "it takes boards of up to 9x9"


@algorithm(reach=_out_of_reach)
def article(board: Domination, budget: Budget) -> list[Cell] | None:
    """The article's DP in plain Python: the fewest pieces that lead to each state of a row.

    A state is two bit masks: the row's pieces, and its cells that are dominated so far. The next
    row must dominate the others. The article also forbids adjacent pieces, which can cost more.

    >>> solve(Domination.from_grid(2, 2, blocked=[(0, 0), (0, 1)]), "classic.article").value
    2
    """
    assert board.shape is not None
    rows, columns = board.shape
    whole_row = 2**columns - 1
    fewest: dict[tuple[int, int], list[Cell]] = {(0, whole_row): []}
    for r in range(rows):
        cells = [[(r, c) for c in range(columns) if (mask >> c) & 1] for mask in range(2**columns)]
        choices = [mask for mask in range(2**columns) if board.blocked.isdisjoint(cells[mask])]
        before, fewest = fewest, {}
        for (above, dominated), placed in before.items():
            budget.require()
            for pieces in choices:
                if dominated | pieces == whole_row:
                    state = pieces, (above | pieces | (pieces << 1) | (pieces >> 1)) & whole_row
                    if state not in fewest or len(placed) + len(cells[pieces]) < len(fewest[state]):
                        fewest[state] = placed + cells[pieces]
    finished = [placed for (_, dominated), placed in fewest.items() if dominated == whole_row]
    return min(finished, key=len, default=None)
