"""An instance of polyomino tiling."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from problems.arguments import sequence
from problems.files.loading import sources
from problems.tiling import checker, families, formats, labels, shrinking
from problems.tiling.board import TilingBoard
from problems.tiling.pieces import Piece, is_name
from problems.tiling.printed import TilingJudge
from problems.tiling.space import TilingSpace


@dataclass(frozen=True, repr=False)
class Tiling(TilingBoard):
    """Cover every cell of a board, and no hole, exactly once with L-trominoes or other pieces.

    A witness is the grid of labels (pieces from 1, holes 0) or a list of pieces, each a list of
    its cells.
    """

    usual_families = families.USUAL
    families = families.FAMILIES
    to_json = formats.to_json
    from_json = classmethod(formats.from_json)  # type: ignore[assignment]
    formats = formats.FORMATS
    judge = TilingJudge()
    search_space = TilingSpace()
    normalise = labels.label_grid
    smaller = shrinking.smaller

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
