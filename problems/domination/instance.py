"""An instance of minimum domination with blocked cells."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self

from problems.boards.rectangles import marked_boards
from problems.domination import checker, families, formats, shrinking
from problems.domination.board import DominationBoard
from problems.domination.space import DominationSpace
from problems.files.source import Source


@dataclass(frozen=True, repr=False)
class Domination(DominationBoard):
    """Place the fewest pieces so that every node holds one or is next to one.

    Blocked nodes hold none, yet must be dominated. With weights, the objective is the total
    weight of the occupied nodes. Under `independent` no two pieces are neighbours, under
    `total` no piece dominates its own node, and under `connected` the pieces induce a connected
    subgraph. With a `distance`, a piece dominates all within so many steps. A witness lists the
    occupied nodes.
    """

    search_size = 5  # an untuned model takes seconds on 6x6
    usual_families = families.USUAL
    families = families.FAMILIES
    formats = formats.FORMATS
    search_space = DominationSpace()
    judge_cases_repeat = True

    def check(self, witness: Any) -> int:
        return checker.check(self, self._distinct(witness))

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
        return formats.parse(cls, source, format)

    def to_json(self) -> dict[str, Any]:
        return formats.to_json(self)

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Any:
        return formats.from_json(cls, data)

    def judge_input(self) -> str | None:
        return formats.judge_input(self)

    def plain_text(self) -> str | None:
        return formats.plain_text(self)

    def _text_in(self, format: str) -> str | None:
        return formats.pace_input(self) if format == "pace" else super()._text_in(format)

    def judge_lines(self, value: int | None, witness: Any, format: str) -> Iterable[str] | None:
        if format != "pace":
            return [str(value)]
        return None if witness is None else map(str, [value, *witness])
