"""Smaller cuts. Most changes unbalance a board, so each is also offered rebalanced."""

from bisect import bisect
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Any

from problems.boards.graph import Grid, Network, Node
from problems.boards.rectangles import Kept, crops, moved, thinnings
from problems.cut.board import CutBoard
from problems.cut.families import MOST
from problems.cut.forcing import lightest
from problems.cut.formats import grid_of
from problems.cut.shapes import components

Part = frozenset[Node]


def smaller(cut: CutBoard, witnesses: Sequence[Any]) -> Iterator[Any]:
    """`witnesses` are those that methods have offered on this board, valid or not."""
    parts = list(dict.fromkeys(map(cut.parts, witnesses)))
    for part in parts:
        yield from lightest(cut, part)
    if isinstance(cut._graph, Network):
        yield from _subgraphs(cut, cut._graph, parts)
    else:
        yield from _subgrids(cut, cut._graph, parts)
    if cut.tolerance:
        yield from (cut._replace(tolerance=less) for less in (0, cut.tolerance // 2))
    yield from _lighter(cut, parts)


def _subgrids(cut: CutBoard, grid: Grid, parts: Sequence[Part]) -> Iterator[CutBoard]:
    """Boards that force what is left of a part come first: they keep a failure that is one of
    shape, and are solved at once."""
    for cropped, rows, columns in _crops(cut, grid):
        for part in parts:
            left = frozenset(moved(part, rows, columns))
            if _connected_sides(cropped, left) == _connected_sides(cut, part):
                yield from lightest(cropped, left)[1:2]
    for cropped, rows, columns in _crops(cut, grid):
        for part in parts:
            yield _rebalanced(cropped, frozenset(moved(part, rows, columns)))
        yield _merged(cut, cropped, rows, columns)
        yield cropped


def _crops(cut: CutBoard, grid: Grid) -> Iterator[tuple[CutBoard, Kept, Kept]]:
    values = grid_of(cut)
    for rows, columns in crops(grid.rows, grid.columns):
        kept = [[values[r][c] for c in columns] for r in rows]
        if any(value is not None for row in kept for value in row):
            yield cut.from_grid(kept, cut.rules, tolerance=cut.tolerance), rows, columns


def _connected_sides(cut: CutBoard, part: Part) -> list[bool]:
    """For each side, whether it is connected."""
    assert isinstance(cut._graph, Grid)
    sides = set(part), set(cut.nodes) - part
    return sorted(len(components(cut._graph, side)) == 1 for side in sides)


def _merged(cut: CutBoard, cropped: CutBoard, rows: Kept, columns: Kept) -> CutBoard:
    """Dropped cells pour into the kept ones before them, which keeps the total."""
    values = dict.fromkeys(cropped.nodes, 0)
    for (r, c), value in cut.values.items():
        cell = (max(0, bisect(rows, r) - 1), max(0, bisect(columns, c) - 1))
        if cell in values:
            values[cell] += value
    # Larger values than the board had may be out of range for the program under test.
    fits = max(values.values()) <= max(MOST, *cut.values.values())
    return cropped._replace(_values=tuple(values.values())) if fits else cropped


def _subgraphs(cut: CutBoard, network: Network, parts: Sequence[Part]) -> Iterator[CutBoard]:
    for kept in thinnings(len(network)):
        less = network.induced(kept)
        if cut.root in less:
            cropped = cut._replace(_graph=less, _values=tuple(cut._values[i] for i in kept))
            yield from (_rebalanced(cropped, part) for part in parts)
            yield cropped
    yield from (cut._replace(_graph=less) for less in network.with_fewer_arcs())


def _lighter(cut: CutBoard, parts: Sequence[Part]) -> Iterator[CutBoard]:
    def offers(values: dict[Node, int]) -> Iterator[CutBoard]:
        changed = cut._replace(_values=tuple(values.values()))
        yield from (_rebalanced(changed, part) for part in parts)
        yield changed

    for divisor in (max(map(abs, cut._values)) or 1, 1000, 100, 10, 3, 2):
        yield from offers({node: _scaled(value, divisor) for node, value in cut.values.items()})
    for node, value in cut.values.items():
        for less in dict.fromkeys([1, value // 2, value - 1, value - 2] if value > 1 else [1]):
            if less > 0 and less != value:
                yield from offers({**cut.values, node: less})
    # Equal steps on two cells keep the balance of every cut that parts them.
    for first, second in combinations(cut.nodes, 2):
        step = min(cut.values[first], cut.values[second]) - 1
        for by in {step, step // 2} if step > 0 else ():
            lowered = {node: cut.values[node] - by for node in (first, second)}
            yield cut._replace(_values=tuple({**cut.values, **lowered}.values()))


def _scaled(value: int, divisor: int) -> int:
    return max(1, value // divisor) if value > 0 else -(-value // divisor)


def _rebalanced(cut: CutBoard, part: Part) -> CutBoard:
    """The board with both sides of `part` made equal, by lowering the heavier as far as it goes."""
    values = dict(cut.values)
    excess = sum(value if node in part else -value for node, value in values.items())
    heavy = [node for node in values if (node in part) == (excess > 0)]
    light = [node for node in values if (node in part) != (excess > 0)]
    excess = abs(excess)
    for node in sorted(heavy, key=values.__getitem__, reverse=True):
        step = max(0, min(excess, values[node] - 1))
        values[node] -= step
        excess -= step
    if light:
        values[min(light, key=values.__getitem__)] += excess
    return cut._replace(_values=tuple(values.values()))
