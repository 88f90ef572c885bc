"""An instance of minimum domination with blocked cells."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self

from problems.boards.rectangles import marked_boards
from problems.domination import checker, families, formats, shrinking
from problems.domination.board import DominationBoard
from problems.domination.space import DominationSpace
from problems.files.judge import NodesJudge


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
    to_json = formats.to_json
    from_json = classmethod(formats.from_json)  # type: ignore[assignment]
    formats = formats.FORMATS
    judge = NodesJudge(cases_repeat=True)
    search_space = DominationSpace()

    def check(self, witness: Any) -> int:
        return checker.check(self, self._distinct(witness))

    def smaller(self, witnesses: Sequence[Any]) -> Iterator[Any]:
        return shrinking.smaller(self)

    @classmethod
    def all_of_size(cls, cells: int) -> Iterator[Self]:
        return (cls.from_grid(*board) for board in marked_boards(cells))
