"""An instance of polyomino tiling."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from problems.arguments import sequence
from problems.boards.rectangles import marked_boards, picture_text
from problems.files.instances import sources
from problems.files.source import Source
from problems.tiling import checker, families, formats, labels, printed, shrinking
from problems.tiling.board import TilingBoard
from problems.tiling.pieces import (
    Piece,
    is_name,
)
from problems.tiling.space import TilingSpace


@dataclass(frozen=True, repr=False)
class Tiling(TilingBoard):
    """Cover every cell of a board, and no hole, exactly once with L-trominoes or other pieces.

    A witness is the grid of labels (pieces from 1, holes 0) or a list of pieces, each a list of
    its cells.
    """

    usual_families = families.USUAL
    families = families.FAMILIES
    formats = formats.FORMATS
    search_space = TilingSpace()

    def normalise(self, witness: Any) -> NDArray[np.integer]:
        return labels.label_grid(self, witness)

    def parts(self, witness: Any) -> frozenset[Hashable]:
        return frozenset(labels.pieces_of(self.normalise(witness)).values())

    def check(self, witness: Any) -> None:
        checker.check(self, self.normalise(witness))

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
        return printed.claim(self, output)

    @property
    def _answer_shape(self) -> str:
        return printed.answer_shape(self)

    def parse_witness(self, source: Source) -> Any:
        return formats.parse_labels(source)
