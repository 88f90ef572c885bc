"""The data of a tiling instance, and the names of its features and options."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from problems.arguments import Cell, cells_within, integer
from problems.boards.board import Board
from problems.drawing.picture import ABSENT, Picture
from problems.errors import InputError, brief, counted
from problems.limits import MAX_CELLS, MAX_K, require_at_most
from problems.tiling.pieces import L_TROMINO, L_TROMINO_WAYS, Piece, Shape, gather, orientations


@dataclass(frozen=True, repr=False)
class TilingBoard(Board):
    """The data of a `Tiling`, without its checker, files, generators and shrinking."""

    name = "tiling"
    known_features = ("polyominoes",)
    known_options = ("piece", "rotations", "reflections")
    file_options = ("piece",)
    optimises = False

    rows: int
    columns: int
    holes: frozenset[Cell] = frozenset()
    pieces: tuple[Piece, ...] = L_TROMINO
    rotations: bool = True
    reflections: bool = True

    def __post_init__(self) -> None:
        if not isinstance(self.holes, frozenset) or min(self.rows, self.columns) < 1:
            raise InputError("make a Tiling with Tiling.from_grid or Tiling.deficient")
        if self.k is None or self.features:
            require_at_most(self.rows * self.columns, MAX_CELLS, "cells")
        else:
            require_at_most(self.k, MAX_K, "for k")

    @classmethod
    def deficient(cls, k: int, hole: Cell, rules: Iterable[str] = ()) -> Self:
        """A square with one cell missing, to be tiled with L-trominoes.

        Args:
            k: The side is 2^k.
            hole: The missing cell as (row, column), counted from 0.
            rules: Tiling has none, so this must be empty.

        >>> Tiling.deficient(3, hole=(2, 5))
        <8x8 tiling>
        """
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
        """Any region of a rectangle.

        Args:
            rows: Its height.
            columns: Its width.
            holes: Cells to leave bare, as (row, column) pairs or a Boolean mask.
            rules: Tiling has none, so this must be empty.
            pieces: Piece objects, and names such as "dominoes", "T4" or "pentominoes:1", which
                asks for one of each.
            rotations: Whether pieces may be turned.
            reflections: Whether pieces may be flipped.

        >>> Tiling.from_grid(2, 2, pieces="dominoes").check([[1, 1], [2, 2]])
        """
        rows, columns = integer(rows, "rows", least=1), integer(columns, "columns", least=1)
        cls.valid_rules(rules)
        for switch in (rotations, reflections):
            if not isinstance(switch, bool):
                raise InputError(f"rotations and reflections are on or off, not {brief(switch)}")
        holes = cells_within(holes, rows, columns, "hole")
        pieces = gather(pieces, rotations, reflections)
        return cls(rows, columns, holes, pieces, rotations, reflections)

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
    def particulars(self) -> list[str]:
        return [counted(len(self.holes), "hole")]

    @property
    def features(self) -> frozenset[str]:
        classic = self.orientations == L_TROMINO_WAYS and self.pieces[0].uses is None
        return frozenset() if classic else frozenset({"polyominoes"})

    @property
    def size(self) -> int:
        return self.rows * self.columns

    @property
    def complexity(self) -> tuple[int, ...]:
        return self.size, len(self.pieces), len(self.holes)

    def picture(self, witness: Any = None) -> Picture:
        laid = np.zeros(self.shape, dtype=np.int32) if witness is None else witness
        holes = ~self.mask() & (laid == 0)
        bare = ~holes & (laid <= 0)
        texts = np.full(self.shape, " ")
        texts[holes], texts[bare] = "#", "." if witness is None else "?"
        legend = ", ".join(key for key in ("# hole", "? bare") if (texts == key[0]).any())
        groups = np.where(holes, ABSENT, np.maximum(laid, 0).astype(np.int64, copy=False))
        return Picture(groups, texts, walls=True, legend=legend)
