"""An instance of the connected equal-sum cut."""

from dataclasses import dataclass

from problems.cut import checker, families, formats, shrinking
from problems.cut.board import CutBoard
from problems.cut.space import CutSpace
from problems.files.judge import NodesJudge


@dataclass(frozen=True, repr=False)
class Cut(CutBoard):
    """Split the nodes into two non-empty connected parts of equal sum, the root's part smallest.

    The objective is the number of nodes in the root's part, and a witness lists them. Under
    `split-rest` the other part may fall apart. Under `path` the witness is a simple path from
    the root, in walking order. The sums may differ by up to `tolerance`.
    """

    all_of_size = classmethod(families.all_of_size)
    usual_families = families.USUAL
    families = families.FAMILIES
    to_json = formats.to_json
    from_json = classmethod(formats.from_json)  # type: ignore[assignment]
    formats = formats.FORMATS
    judge = NodesJudge(no_solution=0)
    search_space = CutSpace()
    check = checker.check
    smaller = shrinking.smaller
