"""An instance of polyomino tiling."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from problems.arguments import Cell, cells_within, integer
from problems.base import Problem
from problems.errors import InputError, brief
from problems.limits import MAX_CELLS, MAX_K, require_at_most
from problems.tiling import checker, labels
from problems.tiling.pieces import L_TROMINO, L_TROMINO_WAYS, Piece, Shape, gather, orientations


@dataclass(frozen=True, repr=False)
class Tiling(Problem):
    """Cover every cell of a board, and no hole, exactly once with L-trominoes or other pieces.

    A witness is the grid of labels (pieces from 1, holes 0) or a list of pieces, each a list of
    its cells.
    """

    name = "tiling"
    optimises = False

    rows: int
    columns: int
    holes: frozenset[Cell] = frozenset()
    pieces: tuple[Piece, ...] = L_TROMINO
    rotations: bool = True
    reflections: bool = True
    rules: frozenset[str] = frozenset()

    def __post_init__(self) -> None:
        if self.k is None or self.features:
            require_at_most(self.rows * self.columns, MAX_CELLS, "cells")
        else:
            require_at_most(self.k, MAX_K, "for k")

    @classmethod
    def deficient(cls, k: int, hole: Cell, rules: Iterable[str] = ()) -> Self:
        """The article's board: 2^k by 2^k with one hole."""
        k = integer(k, "k", least=0)
        require_at_most(k, MAX_K, "for k")
        return cls.from_grid(2**k, 2**k, [hole], rules)

    @classmethod
    def from_grid(
        cls,
        rows: int,
        columns: int,
        holes: Any = (),
        rules: Iterable[str] = (),
        *,
        pieces: str | Piece | Iterable[str | Piece] = "L3",
        rotations: bool = True,
        reflections: bool = True,
    ) -> Self:
        """Any region. `pieces` holds names such as "dominoes", "T4" or "pentominoes:1" (one of
        each), and Piece objects."""
        rows, columns = integer(rows, "rows", least=1), integer(columns, "columns", least=1)
        for switch in (rotations, reflections):
            if not isinstance(switch, bool):
                raise InputError(f"rotations and reflections are on or off, not {brief(switch)}")
        return cls(
            rows,
            columns,
            cells_within(holes, rows, columns, "hole"),
            gather(pieces, rotations, reflections),
            rotations,
            reflections,
            cls.valid_rules(rules),
        )

    @property
    def shape(self) -> tuple[int, int]:
        return self.rows, self.columns

    @property
    def k(self) -> int | None:
        """k if the board is 2^k by 2^k with exactly one hole, otherwise None."""
        deficient = self.rows == self.columns and len(self.holes) == 1
        return self.rows.bit_length() - 1 if deficient and self.rows.bit_count() == 1 else None

    @cached_property
    def cells(self) -> tuple[Cell, ...]:
        """The cells to cover, in row-major order."""
        everywhere = product(range(self.rows), range(self.columns))
        return tuple(cell for cell in everywhere if cell not in self.holes)

    def mask(self) -> NDArray[np.bool_]:
        """A new array that is True on the cells to cover."""
        mask = np.ones(self.shape, dtype=bool)
        if self.holes:
            mask[tuple(np.array(list(self.holes)).T)] = False
        return mask

    @cached_property
    def orientations(self) -> tuple[tuple[Shape, ...], ...]:
        """For each of `pieces`, the distinct ways to lay it, as sorted (row, column) offsets from
        the corner of its bounding box. That corner need not be one of its cells."""
        return tuple(orientations(p.cells, self.rotations, self.reflections) for p in self.pieces)

    @property
    def features(self) -> frozenset[str]:
        classic = self.orientations == L_TROMINO_WAYS and self.pieces[0].uses is None
        return frozenset() if classic else frozenset({"polyominoes"})

    def normalise(self, witness: Any) -> NDArray[np.integer]:
        return labels.label_grid(self, witness)

    def parts(self, witness: Any) -> frozenset[Hashable]:
        return frozenset(labels.pieces_of(self.normalise(witness)).values())

    def check(self, witness: Any) -> None:
        checker.check(self, self.normalise(witness))
