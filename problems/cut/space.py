"""The boards on which to look for a counterexample to a cut method."""

import math
from collections.abc import Iterator, Sequence
from itertools import product, takewhile
from random import Random
from typing import Any

from problems.arguments import Cell
from problems.boards.graph import Grid, take_component
from problems.boards.patterns import everywhere
from problems.boards.rectangles import motions
from problems.boards.rectangles import shapes as rectangles
from problems.boards.space import Generator, Space, Vary, usual
from problems.cut import families, shapes
from problems.cut.board import CutBoard
from problems.cut.families import MOST
from problems.cut.forcing import forced, lightest
from problems.cut.formats import grid_of
from problems.errors import counted

_ALL_VALUES_UP_TO = 9  # cells; beyond, boards of values 1 to 3 are too many for what they add


class CutSpace(Space):
    empty_name = "rectangle of ones"

    def generators(self, problem: Any) -> Sequence[Generator]:
        return [
            Generator("forced", _forced, forcing=True, share=4),
            Generator("nearly", _nearly, forcing=True, share=2.5),
            Generator("extreme", _extreme),
            Generator("symmetric", _symmetric, share=1.5),
            usual(families.USUAL),
        ]

    def exhaustive(self, problem: Any, cells: int) -> Iterator[Any]:
        for rows, columns in rectangles(cells):
            ones = _ones(problem, rows, columns)
            for chosen in product((False, True), repeat=cells - 1):
                side = {ones.root, *(v for v, c in zip(ones.nodes[1:], chosen, strict=True) if c)}
                yield from lightest(ones, side)[1:2]
        if cells <= _ALL_VALUES_UP_TO:
            yield from problem.all_of_size(cells)

    def exhaustive_count(self, cells: int) -> int:
        valued = 3**cells if cells <= _ALL_VALUES_UP_TO else 0
        return len(rectangles(cells)) * (2 ** (cells - 1) - 1 + valued)

    def exhaustive_text(self, cells: int) -> str:
        valued = counted(min(cells, _ALL_VALUES_UP_TO), "cell")
        return f"every split of up to {counted(cells, 'cell')}, and values 1 to 3 on up to {valued}"

    def empty(self, problem: Any, rows: int, columns: int) -> CutBoard:
        return _ones(problem, rows, columns)

    def with_features(self, board: CutBoard, features: frozenset[str], rng: Random) -> CutBoard:
        if "missing-cells" in features and board.shape and board.size > 1:
            gone = rng.sample(board.nodes, rng.randint(1, max(1, board.size // 5)))
            values = grid_of(board)
            for r, c in gone:
                values[r][c] = None
            board = board.from_grid(values)
        if "tolerance" in features:
            board = board.with_options(tolerance=rng.choice([1, 1, 2, 3, rng.randint(1, 30)]))
        return board

    def with_solutions(
        self, problem: Any, rng: Random, rows: int, columns: int, vary: Vary
    ) -> tuple[Any, Sequence[Any]]:
        board = vary(_ones(problem, rows, columns))
        part = _root_part(board, _valid_side(board, rng))
        values = families.balanced(rng, board.nodes, set(part), rng.choice([3, 9, 99, MOST]))
        return board._replace(_values=values), [part]

    def towards_forcing(self, board: Any, witness: Any) -> Iterator[tuple[Any, Any]]:
        if board not in (goals := lightest(board, set(witness))):
            yield from ((goal, witness) for goal in reversed(goals))


def _ones(cls: type[CutBoard], rows: int, columns: int) -> CutBoard:
    return cls(Grid(rows, columns), (1,) * (rows * columns), (0, 0))


def _valid_side(board: CutBoard, rng: Random) -> Any:
    assert board.shape
    if "path" in board.rules:
        return shapes.walk(rng, *board.shape)
    if "split-rest" in board.rules and rng.random() < 0.6:
        grid = Grid(*board.shape)
        return shapes.components(grid, shapes.near_split(rng, *board.shape) | {(0, 0)})[0]
    return shapes.split(rng, *board.shape)


def _root_part(board: CutBoard, side: Any) -> list[Cell]:
    """A side of the full rectangle, as a witness on a board that may lack some of its cells."""
    if "path" in board.rules:
        onward = side[side.index(board.root) :] if board.root in side else [board.root]
        return list(takewhile(board.values.__contains__, onward))
    part = {v for v in board.nodes if (v in side) == (board.root in side)}
    return sorted(take_component(board.root, part, board.neighbors))


def _forced(cls: type[CutBoard], rng: Random, rows: int, columns: int, vary: Vary) -> Any:
    board = vary(_ones(cls, rows, columns))
    return forced(board, set(_valid_side(board, rng)), rng)


def _nearly(cls: type[CutBoard], rng: Random, rows: int, columns: int, vary: Vary) -> Any:
    board = vary(_ones(cls, rows, columns))
    walks = [shapes.near_walk, shapes.split] if "path" in board.rules else []
    return forced(board, rng.choice([shapes.near_split, *walks])(rng, rows, columns), rng)


def _extreme(cls: type[CutBoard], rng: Random, rows: int, columns: int, vary: Vary) -> Any:
    """A few distinct values, from the ends of the range and from round numbers."""
    palette = rng.sample([1, 1, 2, 3, 100, 255, 256, 1000, MOST // 2, MOST - 1, MOST, MOST], 3)
    values = rng.choices(palette[: rng.randint(1, 3)], k=rows * columns)
    return vary(cls(Grid(rows, columns), tuple(values), (0, 0)))


def _symmetric(cls: type[CutBoard], rng: Random, rows: int, columns: int, vary: Vary) -> Any:
    """Values that are symmetric, or are but for a change that keeps some of their sums."""
    if rng.random() < 0.6:
        rows = columns = max(3, round(math.sqrt(rows * columns)))
    most, moves = rng.choice([2, 9, 99, 999]), list(motions(rows, columns))
    values = {cell: rng.randint(1, most) for cell in everywhere(rows, columns)}
    move = rng.choice(moves[3:4] * 12 + moves)  # on a square, the fourth alone keeps the root
    values = {cell: values[min(cell, move(cell))] for cell in values}
    for change in [rng.choice([None, _cycle, _cycle, _one_cell])] * rng.randint(1, 3):
        step = rng.randint(1, most)
        for cell in change(rng, rows, columns) if change else ():
            values[cell] += step

    def is_lost_with_its_image(side: set[Cell]) -> tuple[bool, bool]:
        """A symmetry break chooses between the two, as a rule by the cells next to the root."""
        differs = sum(values[cell] - values[move(cell)] for cell in side) != 0
        return differs, ((0, 1) in side) != ((1, 0) in side)

    side = max((shapes.split(rng, rows, columns) for _ in range(12)), key=is_lost_with_its_image)
    excess = sum(value if cell in side else -value for cell, value in values.items())
    lighter = [cell for cell in values if (cell in side) == (excess < 0)]
    if spots := [cell for cell in lighter if move(cell) == cell] or lighter:
        values[rng.choice(spots)] += min(abs(excess), MOST - 4 * most)
    return vary(cls(Grid(rows, columns), tuple(values.values()), (0, 0)))


def _cycle(rng: Random, rows: int, columns: int) -> list[Cell]:
    """Adding to these cells adds as much to each row as to the column of the same number."""
    stops = rng.sample(range(min(rows, columns)), min(rows, columns, 3))
    return list(zip(stops, stops[1:] + stops[:1], strict=True))


def _one_cell(rng: Random, rows: int, columns: int) -> list[Cell]:
    return [(rng.randrange(rows), rng.randrange(columns))]
