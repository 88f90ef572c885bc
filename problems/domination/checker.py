"""The judge of placements. It follows the statement of the problem and nothing cleverer."""

from typing import Any

from problems.boards.graph import Node, take_component
from problems.domination.board import DominationBoard
from problems.errors import InvalidWitness, listing

_MANY_NODES = 10_000


def check(board: DominationBoard, witness: Any) -> int:
    pieces = board._distinct(witness)
    if forbidden := [node for node in pieces if node in board.blocked]:
        raise InvalidWitness(f"a piece stands on blocked {listing(forbidden)}")
    if board.size < _MANY_NODES or not dominates_in_arrays(board, pieces):
        _require_domination(board, pieces)
    if "connected" in board.rules and (apart := _apart_from_first(board, pieces)):
        raise InvalidWitness(
            f"the pieces are not connected: nothing joins {listing(apart)} to {pieces[0]!r}"
        )
    if "weights" in board.features:
        return sum(board.weights[piece] for piece in pieces)
    return len(pieces)


def _require_domination(board: DominationBoard, pieces: list[Node]) -> None:
    occupied = set(pieces)
    dominated = set() if "total" in board.rules else set(pieces)
    for piece in pieces:
        dominated.update(in_range(board, piece))
        if "independent" in board.rules and (close := occupied & set(board.successors(piece))):
            raise InvalidWitness(f"the pieces on {piece!r} and {listing(close)} are neighbours")
    if bare := [node for node in board.nodes if node not in dominated]:
        other = "" if occupied.isdisjoint(bare) else "other "
        raise InvalidWitness(f"no {other}piece dominates {listing(bare)}")


def dominates_in_arrays(board: DominationBoard, pieces: list[Node]) -> bool:
    """The same test at distance 1, with no Python object for each node. False proves nothing."""
    occupied = board._graph.flags(pieces)
    reached = board._graph.onward(occupied)
    if "independent" in board.rules and (occupied & reached).any():
        return False
    return bool((reached if "total" in board.rules else reached | occupied).all())


def in_range(board: DominationBoard, piece: Node) -> tuple[Node, ...]:
    """The other nodes that a piece gets to in at most `distance` steps."""
    if board.distance == 1:
        return board.successors(piece)
    steps, queue = {piece: 0}, [piece]
    for node in queue:
        for onward in board.successors(node) if steps[node] < board.distance else ():
            if onward not in steps:
                steps[onward] = steps[node] + 1
                queue.append(onward)
    return tuple(queue[1:])


def _apart_from_first(board: DominationBoard, pieces: list[Node]) -> list[Node]:
    """The pieces outside the first one's connected component. An arc joins in both directions."""
    apart = set(pieces)
    for first in pieces[:1]:
        take_component(first, apart, lambda v: (*board.successors(v), *board.neighbors(v)))
    return [piece for piece in pieces if piece in apart]
