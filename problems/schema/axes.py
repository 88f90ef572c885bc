"""The kinds of thing in an instance, such as items or days, and adding or removing one."""

from collections.abc import Collection, Set
from dataclasses import dataclass, field
from itertools import count
from typing import Any

from problems.schema.columns import Column, Place, Tree, copied


@dataclass(eq=False)
class Axis:
    """Each of `lists` has a member for each thing, and each of `counts` is their number.

    The values of `references` are labels of things: those in the column `key`, or else numbers
    from `first`. An axis may have references alone, as the machines of a job shop have.
    """

    lists: list[Column] = field(default_factory=list)
    counts: list[Column] = field(default_factory=list)
    key: Column | None = None
    references: list[Column] = field(default_factory=list)
    first: int = 0
    # Of the references: those whose member of a list goes with the thing, as an edge does.
    dependent: list[Column] = field(default_factory=list)
    # For those whose list has others running along it, as edges have weights: those lists' axis.
    along: dict[Column, "Axis"] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return [*self.counts, *self.lists, *self.references][0].name

    @property
    def measure(self) -> str:
        """How its length is called."""
        if self.counts or self.lists:
            return self.name if self.counts else f"len({self.name})"
        return f"len(set({self.name}))"

    @property
    def is_linked(self) -> bool:
        return len(self.lists) + len(self.counts) + len(self.references) > 1

    def length(self, tree: Tree) -> int:
        return len(self.labels(tree))

    def labels(self, tree: Tree) -> list[Any]:
        if self.key:
            return self.key.values(tree)
        lengths = [len(each) for column in self.lists[:1] for each in column.values(tree)[:1]]
        lengths += [each for column in self.counts for each in column.values(tree)]
        if lengths or self.lists:
            return list(range(self.first, self.first + max(lengths[:1], default=0)))
        used = [label for column in self.references for label in column.values(tree)]
        if all(type(label) is int for label in used):
            return list(range(self.first, max(used, default=0) + 1))
        return list(dict.fromkeys(used))

    def remove(self, tree: Tree, positions: Collection[int]) -> None:
        """Numbered things close up. A reference that must stay turns to a thing that is left."""
        labels = self.labels(tree)
        kept = [label for i, label in enumerate(labels) if i not in positions]
        renamed = dict(zip(kept, labels if _are_numbered(labels) else kept, strict=False))
        for column in self.dependent:
            assert column.nearest_list is not None
            for place in column.nearest_list.places(tree):
                held = [column.beside(tree, (*place.path, i)) for i in range(len(place.value))]
                gone = {i for i, each in enumerate(held) if not (each is None or each in renamed)}
                self.drop_members(tree, column, place, gone)
        for column in self.lists:
            for place in column.places(tree):
                place.put([each for i, each in enumerate(place.value) if i not in positions])
        for column in filter(None, [self.key, *self.references]):
            for place in column.places(tree):
                place.put(renamed.get(place.value, renamed[kept[-1]]))
        self._count(tree, len(kept))

    def add(self, tree: Tree, like: int) -> None:
        """A twin of the thing at this position: it has the same values and the same relations."""
        labels = self.labels(tree)
        old, new = labels[like], _unused(labels)
        for column in self.lists:
            for members in filter(None, column.values(tree)):  # which may be of unequal length
                members.append(copied(members[like % len(members)]))
        if self.key:
            self.key.places(tree)[-1].put(new)
        for column in self.dependent:
            assert column.nearest_list is not None
            depth = len(column.nearest_list.lineage) + 1
            lists = {place.path: place.value for place in column.nearest_list.places(tree)}
            for place in [each for each in column.places(tree) if each.value == old]:
                members, original = lists[place.path[:depth]], place.path[depth]
                place.put(new)
                self.repeat_member(tree, column, members, original)
                place.put(old)
        self._count(tree, len(labels) + 1)

    def drop_members(self, tree: Tree, reference: Column, place: Place, gone: Set[int]) -> None:
        """From the list at this place, which holds the reference."""
        if gone and reference in self.along:
            self.along[reference].remove(tree, gone)
        else:
            place.put([each for i, each in enumerate(place.value) if i not in gone])

    def repeat_member(self, tree: Tree, reference: Column, members: list[Any], like: int) -> None:
        if reference in self.along:
            self.along[reference].add(tree, like)
        else:
            members.append(copied(members[like]))

    def _count(self, tree: Tree, number: int) -> None:
        for column in self.counts:
            for place in column.places(tree):
                place.put(number)


def _are_numbered(labels: list[Any]) -> bool:
    return type(labels[0]) is int and labels == list(range(labels[0], labels[0] + len(labels)))


def _unused(labels: list[Any]) -> Any:
    if all(type(label) is int for label in labels):
        return max(labels) + 1
    stem = str(labels[0]).rstrip("0123456789")
    return next(name for number in count(len(labels)) if (name := f"{stem}{number}") not in labels)
