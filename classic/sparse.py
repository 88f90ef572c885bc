"""Lists of integers packed into two arrays, and the graph walks that they serve."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from classic.jit import inline, kernel, subroutine

Indices = NDArray[np.int32]
Integers = NDArray[np.int64]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]


class Lists(NamedTuple):
    """List i is items[start[i]:start[i + 1]]."""

    start: Integers
    items: Indices

    def of(self, owner: int) -> Indices:
        return self.items[self.start[owner] : self.start[owner + 1]]

    def lengths(self) -> Integers:
        return np.diff(self.start)

    def owners(self) -> Indices:
        """For each entry of `items`, the list that it is in."""
        return np.repeat(np.arange(len(self.start) - 1, dtype=np.int32), self.lengths())

    def select(self, owners: NDArray[np.integer]) -> "Lists":
        """Only these lists, in this order."""
        first = self.start[owners]
        lengths = self.start[owners + 1] - first
        start = np.append(0, np.cumsum(lengths))
        moved_by = np.repeat(first - start[:-1], lengths)
        return Lists(start, self.items[np.arange(start[-1]) + moved_by])

    def inverse(self, count: int) -> "Lists":
        """For each item below `count`, the lists that hold it, in rising order."""
        return group(self.items, self.owners(), count)


@inline
def listed(lists: Lists, owner: int) -> Indices:
    """`Lists.of` for kernels, which cannot call methods."""
    return lists.items[lists.start[owner] : lists.start[owner + 1]]


@subroutine
def first_at_least(ordered: NDArray[np.integer], value: int) -> int:
    """The position of the first entry that is at least `value`, or else of the last."""
    low, span = 0, len(ordered)
    while span > 1:
        half = span >> 1
        low += half * (ordered[low + half - 1] < value)
        span -= half
    return low


def group(owners: NDArray[np.integer], items: NDArray[np.integer], count: int) -> Lists:
    """`count` lists, with each item in its owner's, in the order given."""
    start, packed = np.zeros(count + 2, np.int64), np.empty(len(items), np.int32)
    _counting_sort(
        np.ascontiguousarray(owners, np.int32), np.ascontiguousarray(items, np.int32), start, packed
    )
    return Lists(start[:-1], packed)


@kernel
def _counting_sort(owners: Indices, items: Indices, start: Integers, packed: Indices) -> None:
    for owner in owners:
        start[owner + 2] += 1
    for i in range(2, len(start)):
        start[i] += start[i - 1]
    for i in range(len(items)):
        packed[start[owners[i] + 1]] = items[i]
        start[owners[i] + 1] += 1


def components(links: Lists, roots: NDArray[np.integer]) -> Lists:
    """The components that hold `roots`, each in breadth-first order from its first root."""
    count = len(links.start) - 1
    start, order = np.zeros(count + 1, np.int64), np.empty(count, np.int32)
    seen = np.zeros(count, np.bool_)
    found = _breadth_first(links, np.ascontiguousarray(roots, np.int32), seen, start, order)
    return Lists(start[: found + 1], order[: start[found]])


@kernel
def _breadth_first(
    links: Lists, roots: Indices, seen: Flags, start: Integers, order: Indices
) -> int:
    found = 0
    for root in roots:
        if not seen[root]:
            count = flood(links.start, links.items, seen, order[start[found] :], root)
            start[found + 1] = start[found] + count
            found += 1
    return found


@subroutine
def flood(start: Integers, items: np.ndarray, seen: Flags, queue: np.ndarray, first: int) -> int:
    """Mark, queue and count the nodes that `first` reaches through those not yet seen."""
    seen[first], queue[0] = True, first
    head, tail = 0, 1
    while head < tail:
        for i in range(start[queue[head]], start[queue[head] + 1]):
            if not seen[items[i]]:
                seen[items[i]], queue[tail] = True, items[i]
                tail += 1
        head += 1
    return tail
