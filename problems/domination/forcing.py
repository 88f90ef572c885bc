"""Awkward solutions, which the search builds its boards round."""

from collections import Counter, deque
from functools import cache, partial
from itertools import chain, islice
from random import Random

import problems.boards.patterns as patterns
from problems.boards.graph import Node
from problems.domination.board import DominationBoard
from problems.domination.checker import in_range

SEEDS: list[patterns.Pattern] = [
    *(patterns.clump, patterns.stroke, patterns.motif, patterns.lattice, patterns.line) * 3,
    *(patterns.ring, patterns.block, patterns.diagonal, patterns.comb, patterns.scattered),
    lambda rng, rows, columns: [],
]
# Long paths and cycles, on which a model of connectivity goes wrong.
_WINDING: list[patterns.Pattern] = [patterns.serpentine, patterns.spiral, patterns.ring] * 5
_MOST_GUARDS_WEIGHED = 12  # at a distance there are too many to weigh them all
_LONGEST_DETOUR = 100  # pieces: a longer way round one is not looked for


def seed_cells(board: DominationBoard, rng: Random) -> set[Node]:
    seeds = SEEDS + _WINDING if "connected" in board.rules else SEEDS
    return patterns.placed(rng, *board.shape, rng.choice(seeds)) if board.shape else set()


def awkward_solution(board: DominationBoard, seed: set[Node], rng: Random) -> set[Node]:
    """Pieces that keep as much of the seed as they can. Blocked nodes may leave them invalid."""
    pieces = _minimal_set(board, seed, rng)
    if "connected" not in board.rules:
        return pieces
    pieces = _joined(board, pieces | (seed - board.blocked), rng)
    order = rng.sample(sorted(pieces), len(pieces))
    return _thinned(board, sorted(order, key=lambda piece: piece in seed))


def _minimal_set(board: DominationBoard, seed: set[Node], rng: Random) -> set[Node]:
    """Pieces on a pattern, and others to dominate the rest. Where it can, each of the first keeps
    private nodes, which no other piece dominates: they make it necessary."""
    apart = "independent" in board.rules and rng.random() < 0.7
    pieces: list[Node] = []
    times: Counter[Node] = Counter()
    closed = set(board.blocked)
    reach = cache(partial(_reach, board))

    def add(piece: Node) -> None:
        if piece not in closed:
            pieces.append(piece)
            times.update(reach(piece))
            closed.update(board.successors(piece) if apart else ())

    for v in sorted(seed):
        add(v)
    owned = (own for piece in pieces if (own := [v for v in reach(piece) if times[v] == 1]))
    private = set(chain(*owned) if rng.random() < 0.6 else map(rng.choice, owned))
    thrift = rng.choice([-1, 0, 1])  # prefers pieces that dominate few new nodes, any, or many

    def merit(piece: Node) -> tuple[bool, int, float]:
        new = sum(not times[v] for v in reach(piece))
        return private.isdisjoint(reach(piece)), thrift * new, rng.random()

    for v in (v for v in rng.sample(board.nodes, board.size) if not times[v]):
        around = board.neighbors(v)
        if board.distance > 1 and "directed" not in board.features:
            around = in_range(board, v)
            around = tuple(rng.sample(around, min(len(around), _MOST_GUARDS_WEIGHED)))
        if guards := [u for u in (*_itself(board, v), *around) if u not in closed]:
            add(max(guards, key=merit))
    for piece in reversed(pieces.copy()):
        if all(times[v] > 1 for v in reach(piece)):
            pieces.remove(piece)
            times.subtract(reach(piece))
    return set(pieces)


def _joined(board: DominationBoard, pieces: set[Node], rng: Random) -> set[Node]:
    """The pieces, and their paths in a search tree that goes along pieces wherever it can."""
    if not pieces:
        return pieces
    root = rng.choice(sorted(pieces))
    parent, queue = {root: root}, deque([root])
    while queue:
        node = queue.popleft()
        for onward in _touching(board, node):
            if onward not in parent and onward not in board.blocked:
                parent[onward] = node
                (queue.appendleft if onward in pieces else queue.append)(onward)
    joined = set(pieces)
    for node in pieces.intersection(parent):
        while (node := parent[node]) not in joined:
            joined.add(node)
    return joined


def _thinned(board: DominationBoard, order: list[Node]) -> set[Node]:
    """Remove in turn each piece that neither has a private node nor holds the others together."""
    pieces = set(order)
    reach = {piece: _reach(board, piece) for piece in order}
    times = Counter(chain(*reach.values()))
    for piece in order:
        if all(times[v] > 1 for v in reach[piece]) and _has_detour(board, pieces, piece):
            pieces.remove(piece)
            times.subtract(reach[piece])
    return pieces


def _has_detour(board: DominationBoard, pieces: set[Node], piece: Node) -> bool:
    ends = sorted(pieces.intersection(_touching(board, piece)))
    queue, seen = ends[:1], {piece, *ends[:1]}
    for node in islice(queue, _LONGEST_DETOUR):
        if seen.issuperset(ends):
            break
        onward = sorted(pieces.intersection(_touching(board, node)) - seen)
        seen.update(onward)
        queue += onward
    return seen.issuperset(ends)


def _reach(board: DominationBoard, piece: Node) -> tuple[Node, ...]:
    return *_itself(board, piece), *in_range(board, piece)


def _itself(board: DominationBoard, node: Node) -> tuple[Node, ...]:
    return () if "total" in board.rules else (node,)


def _touching(board: DominationBoard, node: Node) -> tuple[Node, ...]:
    return *board.successors(node), *board.neighbors(node)
