"""The schema of some samples, inferred once: their columns, axes and regularities."""

import functools
from collections.abc import Callable, Sequence
from typing import Any

from problems.schema.columns import Tree, columns_of
from problems.schema.links import axes_of
from problems.schema.regularities import Choice, Regularities


class Schema:
    """`accepts` says whether an instance that its class allows makes sense to the methods too.

    Doubts are settled on the first sample, so that should be the richest.
    """

    def __init__(
        self, samples: Sequence[Any], accepts: Callable[[Any], bool] = lambda instance: True
    ) -> None:
        self.root = columns_of(samples)
        self.trees = list(map(self.root.tree, samples))

        def is_accepted(tree: Tree) -> bool:
            return (instance := self.instance(tree)) is not None and accepts(instance)

        self.axes = axes_of(self.root, self.trees, is_accepted)

    @functools.cached_property
    def regularities(self) -> Regularities:
        return Regularities(self.root, self.axes, self.trees)

    def instance(self, tree: Tree) -> Any:
        """None if its class refuses it."""
        try:
            return self.root.value(tree)
        except Exception:  # a user's class may refuse in any way
            return None

    def regular(self, tree: Tree, choose: Choice, like: Tree) -> Any:
        """The instance of a changed tree, which is repaired so as to keep the sure regularities
        of the tree `like`. None if that fails."""
        kept = [each for each in self.regularities.found if each.sure and each.holds(like)]
        for regularity in kept:
            if regularity.repair and not regularity.holds(tree):
                regularity.repair(tree, choose)
        return self.instance(tree) if all(each.holds(tree) for each in kept) else None


def size(instance: Any) -> int:
    """The length of its longest axis; with none, of its longest list; or else its first number."""
    schema = Schema([instance])
    (tree,) = schema.trees
    lengths = [axis.length(tree) for axis in schema.axes if axis.lists or axis.counts]
    lengths = lengths or [axis.length(tree) for axis in schema.axes]
    lengths = lengths or [len(field) for field in tree if isinstance(field, list)]
    return max(lengths or [field for field in tree if type(field) is int][:1] or [1])
