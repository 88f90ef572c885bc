"""The boards on which to look for a counterexample to a tiling method.

Lay some pieces and make a hole of every cell that they leave bare: few other tilings are left.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from random import Random
from typing import Any

import problems.boards.patterns as patterns
from problems.arguments import Cell
from problems.boards.graph import Grid
from problems.boards.patterns import everywhere, nearly_symmetric, placed
from problems.boards.rectangles import thinnings
from problems.boards.space import Generator, Space, Vary, usual
from problems.tiling import families
from problems.tiling.board import TilingBoard
from problems.tiling.labels import pieces_of
from problems.tiling.pieces import Piece, Shape, at_origin, gather, orientations

_PIECE_SETS = ("dominoes", "trominoes", "I3", "T4", "L4", "S4", "O4", "tetrominoes", "P5")
_MOST_JIGSAW_CELLS = 24
_WALLS: list[patterns.Pattern] = [
    *(patterns.line, patterns.block, patterns.ring, patterns.diagonal, patterns.clump),
    *[lambda rng, rows, columns: []] * 8,
]


class TilingSpace(Space):
    contest_sides = range(2, 1025)

    def generators(self, problem: Any) -> Sequence[Generator]:
        return [
            Generator("forced", _forced, forcing=True, share=3),
            Generator("nearly", _nearly, forcing=True, share=1.5),
            Generator("empty", _empty, share=0.5),
            Generator("sparse", _sparse),
            Generator("symmetric", _symmetric),
            Generator("deficient", _deficient, forcing=True),
            usual(families.USUAL),
        ]

    def with_features(
        self, board: TilingBoard, features: frozenset[str], rng: Random
    ) -> TilingBoard:
        if "polyominoes" not in features:
            return board
        rotations, reflections = rng.random() < 0.6, rng.random() < 0.5
        if rng.random() < 0.3:
            names = rng.sample(sorted(_PIECE_SETS), 2)
        else:
            names = [rng.choice(["dominoes", *_PIECE_SETS])]
        pieces = gather(names, rotations, reflections)
        return board._replace(pieces=pieces, rotations=rotations, reflections=reflections)

    def with_solutions(
        self, problem: Any, rng: Random, rows: int, columns: int, vary: Vary
    ) -> tuple[Any, Sequence[Any]]:
        board = _empty(problem, rng, rows, columns, vary)
        laid = _laid(board, rng, dense=True)
        return _round(board, laid), [laid]

    def towards_forcing(self, board: Any, witness: Any) -> Iterator[tuple[Any, Any]]:
        laid = list(pieces_of(witness).values())
        for kept in thinnings(len(laid)):
            gone = {cell for i, piece in enumerate(laid) if i not in kept for cell in piece}
            yield board._replace(holes=board.holes | gone), [laid[i] for i in kept]


def _laid(
    board: TilingBoard, rng: Random, dense: bool, strangers: Sequence[Shape] = ()
) -> list[Shape]:
    """Pieces in some of their orientations, packed from one corner or dropped anywhere."""
    ways = [way for each in board.orientations for way in each]
    ways = rng.choice([ways, ways, ways, rng.sample(ways, rng.randint(1, len(ways)))])
    bare = set(board.cells) - placed(rng, *board.shape, rng.choice(_WALLS))
    grid = Grid(*board.shape)
    flip, mirror, by_column = (rng.choice([-1, 1]) for _ in range(3))
    order = sorted(bare, key=lambda v: (flip * v[0], mirror * v[1])[::by_column])
    if not dense:
        order = rng.sample(order, round(len(order) * rng.choice([0.05, 0.2, 0.5, 1])))
    laid, apart = [], not dense and rng.random() < 0.3  # pieces that never touch have no rivals
    for turn, (r, c) in enumerate([*rng.choices(board.cells, k=bool(strangers)), *order]):
        choices = strangers if strangers and not turn else ways
        covers = [(way, pivot) for way in choices for pivot in way] if (r, c) in bare else []
        for way, (top, left) in rng.sample(covers, len(covers)):
            piece = tuple((r + down - top, c + right - left) for down, right in way)
            if bare.issuperset(piece):
                bare.difference_update(piece)
                bare.difference_update(u for v in piece if apart for u in grid.successors(v))
                laid.append(piece)
                break
    return laid


def _round(board: TilingBoard, laid: Sequence[Shape]) -> TilingBoard:
    covered = {cell for piece in laid for cell in piece}
    return board._replace(holes=frozenset(everywhere(*board.shape)) - covered)


def _empty(cls: type[TilingBoard], rng: Random, rows: int, columns: int, vary: Vary) -> Any:
    return vary(cls(rows, columns))


def _forced(cls: type[TilingBoard], rng: Random, rows: int, columns: int, vary: Vary) -> Any:
    """Other pieces than the L-tromino may get a number of uses: the right one, or one too many."""
    board = _empty(cls, rng, rows, columns, vary)
    if board.features and board.size <= _MOST_JIGSAW_CELLS and rng.random() < 0.4:
        return _jigsaw(board, rng)
    laid = _laid(board, rng, dense=rng.random() < 0.5)
    if board.features and rng.random() < 0.3 and all(p.uses is None for p in board.pieces):
        times, (first, *others) = Counter(map(at_origin, laid)), board.pieces
        uses = sum(times[way] for way in board.orientations[0]) + rng.choice([0, 0, 1])
        board = board._replace(pieces=(Piece(first.cells, uses), *others))
    return _round(board, laid)


def _jigsaw(board: TilingBoard, rng: Random) -> TilingBoard:
    """The whole rectangle, cut into pieces that are each to be used once."""
    bare, pieces = set(board.cells), []
    for start in board.cells:
        cells = [start] if start in bare else []
        for _ in range(rng.randint(4, 14) if cells else 0):
            (r, c), (down, right) = rng.choice(cells), rng.choice([(0, 1), (1, 0), (0, -1)])
            if len(cells) < 5 and (cell := (r + down, c + right)) in bare and cell not in cells:
                cells.append(cell)
        bare.difference_update(cells)
        pieces += [Piece(tuple(cells), 1)] if cells else []
    rng.shuffle(pieces)
    return board._replace(pieces=gather(pieces, board.rotations, board.reflections))


def _nearly(cls: type[TilingBoard], rng: Random, rows: int, columns: int, vary: Vary) -> Any:
    """One piece has another shape or a forbidden orientation, or a cell or two is changed."""
    board, dense = _empty(cls, rng, rows, columns, vary), rng.random() < 0.3
    if rng.random() < 0.4:
        shape = rng.choice(board.pieces).cells
        window = everywhere(rng.randint(2, 3), max(3, len(shape)))
        shape = rng.choice([shape, at_origin(rng.sample(window, len(shape)))])
        return _round(board, _laid(board, rng, dense, orientations(shape, True, True)))
    board = _round(board, _laid(board, rng, dense))
    groups: list[Sequence[Cell]] = [board.cells, sorted(board.holes)]
    changed = {rng.choice(cells) for cells in rng.sample(groups, rng.choice([1, 2, 2])) if cells}
    return board._replace(holes=board.holes ^ changed)


def _sparse(cls: type[TilingBoard], rng: Random, rows: int, columns: int, vary: Vary) -> Any:
    """As few holes as leave a multiple of three cells, or three more; corners are likelier."""
    cells = everywhere(rows, columns)
    corners = sorted({(r, c) for r in (0, rows - 1) for c in (0, columns - 1)})
    spots = rng.choice([cells, cells, corners])
    holes = rng.sample(spots, min(len(spots), len(cells) % 3 + rng.choice([0, 3])))
    return vary(cls(rows, columns, frozenset(holes)))


def _symmetric(cls: type[TilingBoard], rng: Random, rows: int, columns: int, vary: Vary) -> Any:
    cells = everywhere(rows, columns)
    for _ in range(6):
        holes = nearly_symmetric(rng, rows, columns, set(rng.choices(cells, k=rng.randint(1, 3))))
        if (len(cells) - len(holes)) % 3 == 0:
            break
    return vary(cls(rows, columns, frozenset(holes)))


def _deficient(cls: type[TilingBoard], rng: Random, rows: int, columns: int, vary: Vary) -> Any:
    """The article's board, about as large as the one asked for."""
    k = min((rows * columns).bit_length() // 2, max(rows, columns).bit_length() - 1)
    return vary(cls.deficient(k, (rng.randrange(2**k), rng.randrange(2**k))))
