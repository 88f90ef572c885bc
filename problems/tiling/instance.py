"""An instance of polyomino tiling."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from problems.arguments import Cell, cells_within, integer, sequence
from problems.base import Problem
from problems.errors import InputError, brief
from problems.files import sources
from problems.limits import MAX_CELLS, MAX_K, require_at_most
from problems.picture import ABSENT, Picture
from problems.reading.source import Source
from problems.rectangles import marked_boards, picture_text
from problems.tiling import checker, families, formats, labels, shrinking
from problems.tiling.pieces import (
    L_TROMINO,
    L_TROMINO_WAYS,
    Piece,
    Shape,
    gather,
    is_name,
    orientations,
)


@dataclass(frozen=True, repr=False)
class Tiling(Problem):
    """Cover every cell of a board, and no hole, exactly once with L-trominoes or other pieces.

    A witness is the grid of labels (pieces from 1, holes 0) or a list of pieces, each a list of
    its cells.
    """

    name = "tiling"
    known_features = ("polyominoes",)
    optimises = False
    larger_boards = (("deficient", 8), ("planted", 10), ("deficient", 16), ("deficient", 32))
    usual_families = families.USUAL
    families = families.FAMILIES
    formats = formats.FORMATS

    rows: int
    columns: int
    holes: frozenset[Cell] = frozenset()
    pieces: tuple[Piece, ...] = L_TROMINO
    rotations: bool = True
    reflections: bool = True
    rules: frozenset[str] = frozenset()

    def __post_init__(self) -> None:
        if not isinstance(self.holes, frozenset) or min(self.rows, self.columns) < 1:
            raise InputError("make a Tiling with Tiling.from_grid or Tiling.deficient")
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

    def __repr__(self) -> str:
        return self._described(f"{self.rows}x{self.columns}")

    def with_options(
        self,
        *,
        piece: str | Sequence[str] | None = None,
        rotations: bool | None = None,
        reflections: bool | None = None,
        **others: Any,
    ) -> Self:
        """Each `piece` is a name, or the path of a file of drawings."""
        super().with_options(**others)
        pieces: list[str | Piece] = list(self.pieces) if piece is None else []
        for word in [piece] if isinstance(piece, str) else sequence(piece or (), "the pieces"):
            if isinstance(word, str) and not is_name(word) and Path(word).exists():
                pieces += [drawn for text in sources(word) for drawn in formats.parse_pieces(text)]
            else:
                pieces.append(word)
        return self.from_grid(
            *self.shape,
            self.holes,
            pieces=pieces,
            rotations=self.rotations if rotations is None else rotations,
            reflections=self.reflections if reflections is None else reflections,
        )

    @property
    def size(self) -> int:
        return self.rows * self.columns

    @property
    def complexity(self) -> tuple[int, ...]:
        return self.size, len(self.pieces), len(self.holes)

    def smaller(self, witnesses: Sequence[Any]) -> Iterator[Any]:
        return shrinking.smaller(self)

    @classmethod
    def all_of_size(cls, cells: int) -> Iterator[Self]:
        return (cls.from_grid(*board) for board in marked_boards(cells))

    @classmethod
    def detect_format(cls, source: Source) -> str:
        return formats.detect(source)

    @classmethod
    def parse(cls, source: Source, format: str, forced: bool) -> Sequence[Any]:
        return [formats.parse(cls, source, format)]

    def to_json(self) -> dict[str, Any]:
        return formats.to_json(self)

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Any:
        return formats.from_json(cls, data)

    def judge_input(self) -> str | None:
        return formats.judge_input(self)

    def plain_text(self) -> str | None:
        return None if self.features else picture_text(self.rows, self.columns, self.holes)

    def judge_lines(self, value: int | None, witness: Any, format: str) -> Iterable[str] | None:
        return None if witness is None else (" ".join(map(str, row.tolist())) for row in witness)

    def judge_claim(self, output: str) -> Any:
        return None if output.strip() == str(self.judge_no) else formats.labels_from_text(output)

    def parse_witness(self, source: Source) -> Any:
        return formats.parse_labels(source)

    def picture(self, witness: Any = None) -> Picture:
        laid = np.zeros(self.shape, dtype=np.int32) if witness is None else witness
        holes = ~self.mask() & (laid == 0)
        bare = ~holes & (laid <= 0)
        texts = np.full(self.shape, " ")
        texts[holes], texts[bare] = "#", "." if witness is None else "?"
        legend = ["# hole"] * bool(holes.any()) + ["? bare"] * bool((texts == "?").any())
        groups = np.where(holes, ABSENT, np.maximum(laid, 0).astype(np.int64, copy=False))
        return Picture(groups, texts, walls=True, legend=", ".join(legend))
