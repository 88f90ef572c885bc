"""Smaller domination instances."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from problems.boards.graph import Grid, Network
from problems.boards.rectangles import crops, moved, thinnings
from problems.domination.board import DominationBoard
from problems.domination.checker import in_range


def smaller(board: DominationBoard, witnesses: Sequence[Any]) -> Iterator[Any]:
    if isinstance(board._graph, Network):
        yield from _subgraphs(board, board._graph)
    else:
        yield from _subgrids(board, board._graph)
    blocked = [node for node in board.nodes if node in board.blocked]
    for kept in [[], *thinnings(len(blocked))]:
        yield board._replace(blocked=frozenset(blocked[i] for i in kept))
    for less in sorted({1, 2, board.distance // 2, board.distance - 1}):
        if 0 < less < board.distance:
            yield board.with_options(distance=less)
    if weights := board._weights:
        yield board._replace(_weights=None)
        yield board._replace(_weights=tuple((weight + 1) // 2 for weight in weights))
        for i, weight in enumerate(weights):
            for less in {1, weight // 2, weight - 1} if weight > 1 else ():
                yield board._replace(_weights=(*weights[:i], less, *weights[i + 1 :]))


def _subgrids(board: DominationBoard, grid: Grid) -> Iterator[DominationBoard]:
    for rows, columns in crops(grid.rows, grid.columns):
        cropped = board._replace(
            _graph=Grid(len(rows), len(columns), piece=grid.piece),
            blocked=frozenset(moved(board.blocked, rows, columns)),
            _weights=board._weights and tuple(board.weights[r, c] for r in rows for c in columns),
        )
        yield cropped
        yield _made_solvable(cropped)


def _made_solvable(board: DominationBoard) -> DominationBoard:
    """A crop takes some cells' only guards away. Freeing those cells disturbs little else.

    Under `total` a cell cannot guard itself, so one of its neighbours is freed.
    """
    total = "total" in board.rules
    needy = board.nodes if total else board.blocked
    helpless = {v for v in needy if board.blocked.issuperset(in_range(board, v))}
    freed = {u for v in helpless for u in board.neighbors(v)[:1]} if total else helpless
    return board._replace(blocked=board.blocked - freed)


def _subgraphs(board: DominationBoard, network: Network) -> Iterator[DominationBoard]:
    """Nodes that are numbered from 1 stay so, since a program is sent them that way."""
    is_numbered = network.is_numbered
    for less in _minors(network):
        labels = network.nodes[: len(less)] if is_numbered else less.nodes
        renamed = zip(less.nodes, labels, strict=True)
        yield board._replace(
            _graph=replace(less, nodes=labels),
            blocked=frozenset(new for old, new in renamed if old in board.blocked),
            _weights=board._weights and tuple(board.weights[node] for node in less.nodes),
        )
    yield from (board._replace(_graph=less) for less in network.with_fewer_arcs())


def _minors(network: Network) -> Iterator[Network]:
    """Without some nodes, or with an edge contracted, which shortens a path and keeps it whole."""
    yield from map(network.induced, thinnings(len(network)))
    for u, v in network.arcs:
        yield network.induced([i for i in range(len(network)) if i != v], merged=[(u, v)])
