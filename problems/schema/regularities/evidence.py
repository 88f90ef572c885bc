"""A regularity, and the samples in which to look for one."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from problems.schema.axes import Axis
from problems.schema.columns import Column, Place, Tree

Choice = Callable[[Any, Any], Any]  # min or max
Pair = tuple[Any, Any]

BY_CHANCE = 0.05  # what random data have more often than this is no evidence
_MANY_SAMPLES = 10  # what they all have is no chance, and their ranges are their generator's


class Regularity(NamedTuple):
    """`text` completes "it relies on". `repair` restores it after a change, where that is easy.

    One that is not `sure` may well hold by chance.
    """

    text: str
    holds: Callable[[Tree], bool]
    sure: bool = True
    repair: Callable[[Tree, Choice], None] | None = None
    is_tidy: bool = False  # so that a shrunk instance keeps it, even if it is not sure
    is_plain: bool = False  # so not worth stating
    breach: str = ""  # what an instance without it has


class Evidence:
    """The samples' trees, and which things each value in them is about."""

    def __init__(self, root: Column, axes: Sequence[Axis], trees: Sequence[Tree]) -> None:
        self.columns, self.axes, self.trees = list(root.everything()), axes, trees
        self.axis_of = {c: axis for axis in axes for c in (*axis.lists, *axis.references)}
        # Lists of references, such as edges, and the lists that run along them.
        self.weighted = {c for axis in axes for each in axis.along.values() for c in each.lists}
        self.are_many = len(trees) >= _MANY_SAMPLES
        self.ends = {c: ends for c in self.columns if len(ends := self._indexers(c)) == 2}

    def values(self, column: Column) -> list[Any]:
        return [value for tree in self.trees for value in column.values(tree)]

    def indices(self, column: Column) -> list[Any]:
        """Equal for two columns that have a value for the same things."""
        return [self.axis_of.get(each, each) for each in column.lineage if each.kind == "list"]

    def pairs(self, column: Column, tree: Tree) -> list[tuple[Pair, Place]]:
        """Its places with their two things, if it is about pairs of things of one kind."""
        if column not in self.ends:
            return []
        places, labels = column.places(tree), self.axis_of[self.ends[column][0]].labels(tree)

        def things(end: Column) -> list[Any]:
            if end.kind == "atom":
                return [end.beside(tree, place.path) for place in places]
            depth, by_position = len(end.lineage) + 1, dict(enumerate(labels))
            return [by_position.get(place.path[depth]) for place in places]

        return list(zip(zip(*map(things, self.ends[column]), strict=True), places, strict=True))

    def _indexers(self, column: Column) -> list[Column]:
        """The lists and references that say which things of its last axis a value is about."""
        along = self.axis_of[column].along if column in self.axis_of else {}
        if column in along and column.step == "*":  # the ends are in lists of their own
            return [each for each in along if along[each] is along[column]]
        references = self.axis_of[column].references if column in self.axis_of else []
        twins = [each for each in references if each.parent is column.parent and each.nearest_list]
        if column in twins and len(twins) == 2:  # two fields of a record, such as from and to
            return twins
        found: list[Any] = []
        for member in (each for each in column.lineage if each.step == "*"):
            if member.parent in self.axis_of and member.parent not in self.weighted:
                found.append(member.parent)
            else:
                inside = (c for c in (member, *member.everything()) if c.kind == "atom")
                found += [
                    c for c in inside if c.nearest_list is member.parent and c in self.axis_of
                ]
        if column.kind == "atom" and column in self.axis_of and column not in found:
            found.append(column)
        return [each for each in found if self.axis_of[each] is self.axis_of[found[-1]]]
