"""An instance of minimum domination with blocked cells."""

from dataclasses import dataclass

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
    check = checker.check
    smaller = shrinking.smaller
