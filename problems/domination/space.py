"""The boards on which to look for a counterexample to a domination method.

Block every cell outside a minimal dominating set, and that set is the only solution.
"""

from collections.abc import Iterator, Sequence
from random import Random
from typing import Any

import problems.boards.patterns as patterns
from problems.boards.graph import MOVES, Grid, random_network
from problems.boards.patterns import nearly_symmetric, placed
from problems.boards.rectangles import thinnings
from problems.boards.space import Generator, Space, Vary, usual
from problems.domination import families
from problems.domination.board import DominationBoard
from problems.domination.forcing import SEEDS, awkward_solution, seed_cells
from problems.domination.unblocked import EmptyBoards, PlainGraphs

_MOST_SLIDING = 150  # cells for a queen or a rook, whose neighbourhoods grow with the board
_MOST_FAR_REACHING = 700  # cells for a distance above 2, for the same reason
_SOLUTIONS_A_PROBE = 12


class DominationSpace(Space):
    narrower = (PlainGraphs(), EmptyBoards())

    def example(self, problem: Any) -> Any:
        return problem.from_grid(2, 2, [(0, 0)])

    def generators(self, problem: Any) -> Sequence[Generator]:
        return [
            Generator("forced", _forced, forcing=True, share=3),
            Generator("loosened", _loosened, share=2),
            Generator("empty", _empty, share=0.5),
            Generator("sparse", _sparse),
            Generator("symmetric", _symmetric, share=1.5),
            usual(families.USUAL),
        ]

    def with_features(
        self, board: DominationBoard, features: frozenset[str], rng: Random
    ) -> DominationBoard:
        if "directed" in features and not ("piece" in features and rng.random() < 0.5):
            blocked = frozenset(i for i, v in enumerate(board.nodes) if v in board.blocked)
            board = board._replace(_graph=random_network(rng, board.size, True), blocked=blocked)
        elif "piece" in features and board.shape:
            is_small = board.size < _MOST_SLIDING
            pieces = [piece for piece, (_, slides) in MOVES.items() if is_small or not slides]
            board = board.with_options(piece=rng.choice(pieces))
        if "weights" in features:
            palette: Sequence[int] = rng.choice(
                [range(1, 4), range(10), (1, 100), (1, 9999, 10_000)]
            )
            board = board._replace(_weights=tuple(rng.choices(palette, k=board.size)))
        if "distance" in features:
            far = [3, 3, 4, rng.randint(5, 12)] if board.size < _MOST_FAR_REACHING else []
            board = board.with_options(distance=rng.choice([2, 2, 2, *far]))
        return board

    def with_solutions(
        self, problem: Any, rng: Random, rows: int, columns: int, vary: Vary
    ) -> tuple[Any, Sequence[Any]]:
        board = rng.choice([_empty, _empty, _sparse, _loosened])(problem, rng, rows, columns, vary)
        return board, [
            sorted(awkward_solution(board, seed_cells(board, rng), rng))
            for _ in range(_SOLUTIONS_A_PROBE)
        ]

    def towards_forcing(self, board: Any, witness: Any) -> Iterator[tuple[Any, Any]]:
        spare = [v for v in board.allowed if v not in witness]
        for kept in [[], *thinnings(len(spare))] if spare else ():
            closed = set(spare).difference(spare[i] for i in kept)
            yield board._replace(blocked=board.blocked | closed), witness


def _empty(cls: type[DominationBoard], rng: Random, rows: int, columns: int, vary: Vary) -> Any:
    return vary(cls(Grid(rows, columns)))


def _forced(cls: type[DominationBoard], rng: Random, rows: int, columns: int, vary: Vary) -> Any:
    """Now and then a piece's own cell is blocked too, so that one node lacks a guard."""
    board = _empty(cls, rng, rows, columns, vary)
    seed = seed_cells(board, rng)
    pieces = sorted(awkward_solution(board, seed, rng))
    kept = len(pieces) - (rng.random() < 0.15)
    allowed = rng.sample(pieces, max(0, kept))  # under `total` there may be no pieces at all
    allowed += rng.choices(board.nodes, k=rng.choice([0, 0, 0, 1, 2, 4]))
    if 0 < len(seed) < board.size / 3:  # a dominance rule asks for free cells round the pattern
        share = rng.choice([0, 0, 0.6, 1])
        centres = rng.choice([sorted(seed), rng.sample(sorted(seed), 1)])
        allowed += [u for v in centres for u in board.successors(v) if rng.random() < share]
    return board._replace(blocked=frozenset(board.nodes).difference(allowed))


def _loosened(cls: type[DominationBoard], rng: Random, rows: int, columns: int, vary: Vary) -> Any:
    """A forcing board with some cells free again, for rules that look at free cells. With weights,
    a high cost may keep the pieces off them instead."""
    board = _empty(cls, rng, rows, columns, vary)
    pieces, share = awkward_solution(board, seed_cells(board, rng), rng), rng.uniform(0.3, 0.9)
    closed = frozenset(v for v in board.nodes if v not in pieces and rng.random() < share)
    if board._weights and rng.random() < 0.5:
        cost = sum(board.weights[v] for v in pieces) + 1
        weights = tuple(cost if v in closed else w for v, w in board.weights.items())
        return board._replace(_weights=weights)
    return board._replace(blocked=closed)


def _sparse(cls: type[DominationBoard], rng: Random, rows: int, columns: int, vary: Vary) -> Any:
    """A few blocked cells, or one pattern of them."""
    cells = set(rng.choices(patterns.everywhere(rows, columns), k=rng.randint(1, 3)))
    if rng.random() < 0.5:
        cells = placed(rng, rows, columns, rng.choice(SEEDS))
    return vary(cls(Grid(rows, columns), frozenset(cells)))


def _symmetric(cls: type[DominationBoard], rng: Random, rows: int, columns: int, vary: Vary) -> Any:
    share = rng.uniform(0, 0.35)
    cells = {cell for cell in patterns.everywhere(rows, columns) if rng.random() < share}
    return vary(cls(Grid(rows, columns), frozenset(nearly_symmetric(rng, rows, columns, cells))))
