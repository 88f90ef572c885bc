"""Families of tiling instances."""

from collections.abc import Callable
from functools import partial
from itertools import product
from random import Random

from problems.arguments import Cell
from problems.tiling.board import TilingBoard

Kind = type[TilingBoard]


def _deficient(cls: Kind, rng: Random, rows: int, columns: int) -> TilingBoard:
    k = max(rows, columns).bit_length() - 1
    return cls.deficient(k, (rng.randrange(2**k), rng.randrange(2**k)))


def _holed(
    cls: Kind, rng: Random, rows: int, columns: int, share: float, surplus: int = 0
) -> TilingBoard:
    """Random holes, as many as leave `surplus` cells over a multiple of three."""
    area = rows * columns
    count = round(area * share)
    count = min(area, count + (area - count - surplus) % 3)
    holes = [divmod(index, columns) for index in rng.sample(range(area), count)]
    return cls.from_grid(rows, columns, holes)


def _packed(board: TilingBoard, rng: Random) -> list[Cell]:
    """The cells left bare when pieces are laid at random in reading order, wherever they fit."""
    ways = [way for ways in board.orientations for way in ways]
    bare = set(board.cells)
    for r, c in board.cells:
        for way in rng.sample(ways, len(ways)) if (r, c) in bare else ():
            cells = {(r + down - way[0][0], c + right - way[0][1]) for down, right in way}
            if cells <= bare:
                bare -= cells
                break
    return sorted(bare)


def _planted(cls: Kind, rng: Random, rows: int, columns: int) -> TilingBoard:
    return cls.from_grid(rows, columns, _packed(cls.from_grid(rows, columns), rng))


def _rooms(cls: Kind, rng: Random, rows: int, columns: int) -> TilingBoard:
    """Two rooms parted by a wall, whose areas are multiples of three only when added up."""
    if columns < 3:
        return _holed(cls, rng, rows, columns, share=0, surplus=1)
    wall = rng.randrange(1, columns - 1)
    holes = list(product(range(rows), [wall]))
    for surplus, room in ((1, range(wall)), (2, range(wall + 1, columns))):
        cells = list(product(range(rows), room))
        holes += rng.sample(cells, min(len(cells), (len(cells) - surplus) % 3))
    return cls.from_grid(rows, columns, holes)


def _polyominoes(cls: Kind, rng: Random, rows: int, columns: int) -> TilingBoard:
    board = cls.from_grid(
        rows,
        columns,
        pieces=rng.sample(["I2", "I3", "L3", "L4", "S4", "T4", "O4", "P5", "X5"], 2),
        rotations=rng.random() < 0.8,
        reflections=rng.random() < 0.6,
    )
    return board._replace(holes=frozenset(_packed(board, rng)))


FAMILIES: dict[str, Callable[[Kind, Random, int, int], TilingBoard]] = {
    "deficient": _deficient,
    "planted": _planted,
    "rectangle": partial(_holed, share=0),
    "random": partial(_holed, share=0.06),
    "rooms": _rooms,
    "infeasible": partial(_holed, share=0.03, surplus=1),
    "polyominoes": _polyominoes,
}
USUAL = tuple(name for name in FAMILIES if name != "polyominoes")
