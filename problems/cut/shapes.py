"""Awkward ways to split a grid: some that are cuts, and some that only just fail to be."""

from random import Random

import problems.boards.patterns as patterns
from problems.arguments import Cell
from problems.boards.graph import Grid, take_component
from problems.boards.patterns import Cells, everywhere, placed
from problems.cut.families import branch, tendrils


def split(rng: Random, rows: int, columns: int, plump: bool = False) -> Cells:
    """One side of a split whose two sides are connected."""
    grid = Grid(rows, columns)
    side = placed(rng, rows, columns, rng.choice(_PLUMP if plump else _PATTERNS))
    side = max(components(grid, side or {rng.choice(grid.nodes)}), key=len)
    rest = max(components(grid, set(grid.nodes) - side), key=len, default=set())
    side = set(grid.nodes) - rest
    flips = rng.choice([0, 0, 2, len(grid), 3 * len(grid)])
    for cell in rng.choices(grid.nodes, k=0 if plump else flips):
        if _can_change_sides(grid, side, cell):
            side ^= {cell}
    return side


def near_split(rng: Random, rows: int, columns: int) -> Cells:
    """One side of a split in which, as a rule, a side has an island or falls in two."""
    if rng.random() < 0.25:
        return placed(rng, rows, columns, rng.choice([*_PATTERNS, patterns.scattered]))
    grid, side = Grid(rows, columns), split(rng, rows, columns, plump=rng.random() < 0.6)
    small, large = sorted([side, set(grid.nodes) - side], key=len)
    hosts = rng.choice([[large], [large], [small], [large, large]])
    if rng.random() < 0.25:  # an island in each side keeps both Euler characteristics
        side = {
            (r, c) for r, c in grid.nodes if (2 * r < rows if rows > columns else 2 * c < columns)
        }
        hosts = [side, set(grid.nodes) - side]
    for host in hosts:
        # An island with its host all round it passes every local test, and those of the border.
        moat = rng.choice([_RING, _RING, _RING[1::2]])
        inner = [(r, c) for r, c in sorted(host) if all((r + i, c + j) in host for i, j in moat)]
        if not inner or rng.random() < 0.25:
            inner = [v for v in sorted(host) if host.issuperset(grid.successors(v))]
        side = side ^ (_grown(rng, grid, inner) if inner else set(rng.sample(grid.nodes, 1)))
    return side


def walk(rng: Random, rows: int, columns: int) -> list[Cell]:
    """A simple path from the top left cell, in walking order."""
    if rng.random() < 0.3:
        pattern = rng.choice([patterns.serpentine, patterns.spiral])
        path = pattern(rng, rows, columns)
        if rng.random() < 0.5:
            path = [(r, c) for c, r in pattern(rng, columns, rows)]
    else:
        grid, path, untouched = Grid(rows, columns), [(0, 0)], rng.random() < 0.5
        closed = {(0, 0)}
        while onward := [v for v in grid.successors(path[-1]) if v not in closed]:
            rng.shuffle(onward)
            if not untouched:  # keeping to the walls makes it long
                onward.sort(key=lambda v: len(set(grid.successors(v)) - closed))
            path.append(onward[0])
            closed.update(onward if untouched else onward[:1])
    return path[: max(1, rng.choice([len(path), len(path) - 1, rng.randint(1, len(path))]))]


def near_walk(rng: Random, rows: int, columns: int) -> Cells:
    """A path with a spur, or with a cycle apart from it, as a missing subtour constraint allows."""
    extra = rng.choice([patterns.ring, patterns.block, patterns.clump])
    path = walk(rng, rows, columns)
    return set(path[: rng.randint(1, len(path))]) | placed(rng, rows, columns, extra)


def components(grid: Grid, cells: Cells) -> list[Cells]:
    unseen = set(cells)
    starts = (cell for cell in sorted(cells) if cell in unseen)
    return [set(take_component(start, unseen, grid.successors)) for start in starts]


def _grown(rng: Random, grid: Grid, within: list[Cell]) -> Cells:
    """A connected set of any size."""
    allowed, grown = set(within), [rng.choice(within)]
    for _ in range(rng.choice([0, 2, len(within), 4 * len(within), 12 * len(within)])):
        cell = rng.choice(grid.successors(rng.choice(grown)) or grown)
        if cell in allowed and cell not in grown:
            grown.append(cell)
    return set(grown)


def _can_change_sides(grid: Grid, side: Cells, cell: Cell) -> bool:
    """Both sides stay connected if each is one unbroken run in the eight cells round this one."""
    r, c = cell
    around = [(r + down, c + right) for down, right in _RING]
    ring = [v in side if v in grid else None for v in around]
    if len({v in side for v in grid.successors(cell)}) < 2:
        return False
    starts = [kind for kind, before in zip(ring, ring[-1:] + ring, strict=False) if kind != before]
    return starts.count(True) == starts.count(False) == 1


def _few(rng: Random, rows: int, columns: int) -> list[Cell]:
    return everywhere(min(rows, rng.randint(1, 2)), min(columns, rng.randint(1, 3)))


def _corner(rng: Random, rows: int, columns: int) -> list[Cell]:
    return [(0, 0)]


def _inland(rng: Random, rows: int, columns: int) -> list[Cell]:
    """A side that the other surrounds."""
    if min(rows, columns) < 3:
        return []
    return [(r + 1, c + 1) for r, c in split(rng, rows - 2, columns - 2) or [(0, 0)]]


_RING = ((-1, -1), (-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1))
_PLUMP: list[patterns.Pattern] = [
    _few,
    _few,
    _corner,
    patterns.line,
    patterns.staircase,
    patterns.block,
]
_PATTERNS: list[patterns.Pattern] = [
    *(patterns.serpentine, patterns.spiral, patterns.comb) * 2,
    *(patterns.ring, patterns.block, patterns.staircase, patterns.diagonal, patterns.line),
    *(patterns.clump, _few, _inland, _inland, walk),
    lambda rng, rows, columns: branch(rng, Grid(rows, columns)),
    lambda rng, rows, columns: branch(rng, Grid(rows, columns), depth_first=True),
    lambda rng, rows, columns: tendrils(rng, Grid(rows, columns)),
]
