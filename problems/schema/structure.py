"""The schema of some samples, inferred once: their columns, axes and regularities."""

import functools
from collections.abc import Callable, Sequence
from typing import Any

from problems.schema.columns import Column, Tree, columns_of
from problems.schema.links import axes_of
from problems.schema.regularities import Regularities
from problems.schema.regularities.evidence import Choice, Regularity


class Schema:
    """`accepts` says whether an instance that its class allows makes sense to the methods too.
    With None, not even the class is asked, and no regularities are sought.

    Doubts are settled on the first sample, so that should be the richest. With `is_of_json`, the
    data are those of `to_json`, and not the fields.
    """

    def __init__(
        self,
        samples: Sequence[Any],
        accepts: Callable[[Any], bool] | None = lambda instance: True,
        is_of_json: bool = False,
    ) -> None:
        self.root, self.is_of_json = columns_of(samples, is_of_json), is_of_json
        self.trees = list(map(self.root.tree, samples))

        @functools.cache
        def fails_anyway() -> bool:
            return accepts is not None and not accepts(samples[0])

        def is_accepted(tree: Tree) -> bool:
            if accepts is None:
                return True
            instance = self.instance(tree)
            return instance is not None and (accepts(instance) or fails_anyway())

        self.axes = axes_of(self.root, self.trees, is_accepted)
        if accepts is not None:
            self.regularities = Regularities(self.root, self.axes, self.trees, is_accepted)

    @functools.cached_property
    def free_lists(self) -> list[Column]:
        """Those that nothing else depends on, such as edges, or the operations of one job."""
        linked = [axis for axis in self.axes if axis.is_linked or axis.key]
        fixed = {column for axis in linked for column in axis.lists}
        lists = (column for column in self.root.everything() if column.kind == "list")
        return [column for column in lists if column not in fixed]

    @property
    def constants(self) -> list[Column]:
        """The columns that no move changes, such as a function, or a list that is always empty."""
        linked = (c for axis in self.axes for c in (*axis.counts, *axis.references, axis.key))
        varied = {*self.regularities.numbers, *linked}
        return [c for c in self.root.everything() if c.kind == "atom" and c not in varied]

    def instance(self, tree: Tree) -> Any:
        """None if its class refuses it."""
        try:
            return self.root.value(tree)
        except Exception:  # a user's class may refuse in any way
            return None

    def regular(self, tree: Tree, choose: Choice, kept: Sequence[Regularity]) -> Any:
        """The instance of a tree that is repaired to keep these regularities, or None."""
        is_repaired = False
        for regularity in (each for each in kept if not each.holds(tree)):
            if regularity.repair is None:
                return None
            regularity.repair(tree, choose)
            is_repaired = True
        is_regular = not is_repaired or all(each.holds(tree) for each in kept)
        return self.instance(tree) if is_regular else None

    def size(self, tree: Tree) -> int:
        """The length of its longest axis; with none, of its longest list; or its first number."""
        lengths = [axis.length(tree) for axis in self.axes if axis.lists or axis.counts]
        lengths = lengths or [axis.length(tree) for axis in self.axes]
        lengths = lengths or [len(field) for field in tree if isinstance(field, list)]
        return max(lengths or [abs(field) for field in tree if type(field) is int][:1] or [1])

    def measures(self, tree: Tree) -> dict[str, list[Any]]:
        """The lengths of its axes and lists, and the values of its numbers, by their names."""
        found = {axis.measure: [axis.length(tree)] for axis in self.axes}
        found |= {f"len({c.name})": list(map(len, c.values(tree))) for c in self.free_lists}
        found |= {column.name: column.values(tree) for column in self.regularities.numbers}
        return {name: values for name, values in found.items() if values}


def size(instance: Any) -> int:
    schema = Schema([instance], accepts=None)
    return schema.size(schema.trees[0])
