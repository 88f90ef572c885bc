"""Sets of cells that random boards hardly ever have as their optimum."""

from collections.abc import Callable, Iterable
from itertools import product
from random import Random

from problems.arguments import Cell
from problems.boards.rectangles import motions

Cells = set[Cell]
Pattern = Callable[[Random, int, int], Iterable[Cell]]


def placed(rng: Random, rows: int, columns: int, pattern: Pattern) -> Cells:
    """The pattern, turned and mirrored at random, on the whole board or in a part of it."""
    height, width = (_part(rng, side) for side in (rows, columns))
    top, left = (
        rng.choice([0, gap, rng.randint(0, gap)]) for gap in (rows - height, columns - width)
    )
    if rng.random() < 0.5:
        cells = list(pattern(rng, height, width))
    else:
        cells = [(r, c) for c, r in pattern(rng, width, height)]
    flip, mirror = rng.random() < 0.5, rng.random() < 0.5
    return {
        (top + (height - 1 - r if flip else r), left + (width - 1 - c if mirror else c))
        for r, c in cells
    }


def _part(rng: Random, side: int) -> int:
    return max(1, rng.choice([side, side, side, side - 1, side - 2, rng.randint(1, side)]))


def everywhere(rows: int, columns: int) -> list[Cell]:
    return list(product(range(rows), range(columns)))


def block(rng: Random, rows: int, columns: int) -> list[Cell]:
    return everywhere(rng.randint(1, rows), rng.randint(1, columns))


def line(rng: Random, rows: int, columns: int) -> list[Cell]:
    row = rng.randrange(rows)
    return [(row, c) for c in range(columns)]


def stroke(rng: Random, rows: int, columns: int) -> list[Cell]:
    """A short line, off the border if there is space."""
    length = min(columns, rng.randint(2, 5))
    row, start = _inner_offset(rng, rows - 1), _inner_offset(rng, columns - length)
    return [(row, start + c) for c in range(length)]


def staircase(rng: Random, rows: int, columns: int) -> list[Cell]:
    lengths = sorted(rng.randint(0, columns) for _ in range(rows))
    return [(r, c) for r, length in enumerate(lengths) for c in range(length)]


def diagonal(rng: Random, rows: int, columns: int) -> list[Cell]:
    thickness = rng.randint(1, 2)
    return [(r, c) for r, c in everywhere(rows, columns) if 0 <= c - r < thickness]


def ring(rng: Random, rows: int, columns: int) -> list[Cell]:
    """Closed, or with one gap."""
    rim = [
        (r, c) for r, c in everywhere(rows, columns) if r in (0, rows - 1) or c in (0, columns - 1)
    ]
    return rng.sample(rim, len(rim) - rng.randrange(2))


def comb(rng: Random, rows: int, columns: int) -> list[Cell]:
    period, offset = rng.choice([2, 2, 3]), rng.randrange(2)
    ragged = rng.random() < 0.3
    teeth = {c: rng.randint(1, rows) if ragged else rows for c in range(offset, columns, period)}
    return [(r, c) for r, c in everywhere(rows, columns) if r == 0 or r < teeth.get(c, 0)]


def serpentine(rng: Random, rows: int, columns: int) -> list[Cell]:
    """One winding path, in walking order."""
    path = []
    for lap, r in enumerate(range(0, rows, 2)):
        across = range(columns)[:: -1 if lap % 2 else 1]
        path += [(r, c) for c in across] + [(r + 1, across[-1])]
    return path[:-1]


def spiral(rng: Random, rows: int, columns: int) -> list[Cell]:
    """A path that winds inwards and never touches itself, in walking order."""
    path, taken = [(0, 0)], {(0, 0)}
    down, right, turns = 0, 1, 0
    while turns < 2:
        r, c = path[-1][0] + down, path[-1][1] + right
        beside = {(r, c), (r + down, c + right), (r + right, c + down), (r - right, c - down)}
        if 0 <= r < rows and 0 <= c < columns and taken.isdisjoint(beside):
            path.append((r, c))
            taken.add((r, c))
            turns = 0
        else:
            down, right, turns = right, -down, turns + 1
    return path


def lattice(rng: Random, rows: int, columns: int) -> list[Cell]:
    """Stripes, chequers and diagonals; with period 5, the sparsest dominating sets too."""
    period = rng.choice([2, 3, 3, 4, 5, 5])
    slope, offset = rng.randrange(period), rng.randrange(period)
    thickness = rng.choice([1, 1, 1, 2]) if period > 2 else 1
    cells = everywhere(rows, columns)
    return [(r, c) for r, c in cells if (r + slope * c + offset) % period < thickness]


def clump(rng: Random, rows: int, columns: int) -> list[Cell]:
    """A few cells close together, anywhere."""
    top, left = rng.randrange(rows), rng.randrange(columns)
    window = product(
        range(top, min(rows, top + rng.randint(1, 4))), range(left, min(columns, left + 4))
    )
    density = rng.uniform(0.4, 1)
    return [cell for cell in window if rng.random() < density]


def motif(rng: Random, rows: int, columns: int) -> list[Cell]:
    """A small symmetric figure, such as a cross or a diamond, off the border if there is space."""
    height, width = min(rows, rng.choice([2, 3, 3])), min(columns, rng.choice([2, 3, 3, 3]))
    cells = set(rng.choices(everywhere(height, width), k=rng.randint(1, 2)))
    for move in motions(height, width):
        cells |= set(map(move, cells))
    top, left = _inner_offset(rng, rows - height), _inner_offset(rng, columns - width)
    return [(top + r, left + c) for r, c in sorted(cells)]


def _inner_offset(rng: Random, spare: int) -> int:
    return rng.randint(1, spare - 1) if spare > 1 else rng.randint(0, spare)


def scattered(rng: Random, rows: int, columns: int) -> list[Cell]:
    density = rng.random()
    return [cell for cell in everywhere(rows, columns) if rng.random() < density]


def nearly_symmetric(rng: Random, rows: int, columns: int, cells: Cells) -> Cells:
    """The cells with their images under some symmetries; then, as a rule, a few changed.

    Symmetry breaking goes wrong on a board that has fewer symmetries than it seems to have.
    """
    moves = list(motions(rows, columns))
    for move in rng.sample(moves, rng.choice([1, 1, 2])) * 3:
        cells = cells | set(map(move, cells))
    board = everywhere(rows, columns)
    if rng.random() < 0.4:  # two cells trade rows, which keeps the count of each row and column
        pairs = (rng.choices(sorted(cells), k=2) for _ in range(10) if cells)
        for (r, c), (s, d) in pairs:
            if cells.isdisjoint([(r, d), (s, c)]):
                return cells ^ {(r, c), (s, d), (r, d), (s, c)}
    return cells ^ set(rng.sample(board, min(len(board), rng.choice([0, 0, 1, 2]))))
