"""Families of cut instances. All but `signed` keep to the contest's values, 1 to 10000."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from random import Random

from problems.boards.graph import Grid, Network, Node, random_network
from problems.boards.rectangles import shapes
from problems.cut.board import CutBoard

MOST = 10_000
Kind = type[CutBoard]
Draw = Callable[[Random], int]
Choose = Callable[[Random, Grid], set[Node]]


def _drawn(
    draw: Draw, cls: Kind, rng: Random, rows: int, columns: int, parity: int = 0
) -> CutBoard:
    """Independent values, with one nudged so that the total has the given parity."""
    values = [draw(rng) for _ in range(rows * columns)]
    if sum(values) % 2 != parity:
        i = rng.randrange(len(values))
        values[i] += -1 if values[i] > 1 else 1
    return cls(Grid(rows, columns), tuple(values), (0, 0))


def _planted(choose: Choose, cls: Kind, rng: Random, rows: int, columns: int) -> CutBoard:
    """Wide values, balanced across a chosen part: on a small board, as a rule the only cut."""
    grid = Grid(rows, columns)
    return cls(grid, balanced(rng, grid.nodes, choose(rng, grid), MOST), (0, 0))


def _decoy(choose: Choose, cls: Kind, rng: Random, rows: int, columns: int) -> CutBoard:
    """The heaviest values lie on a part that balances but is no cut, to tempt loose models."""
    grid = Grid(rows, columns)
    part = choose(rng, grid)
    light = min(1, len(part) / max(1, len(grid) - len(part)))
    scale = {node: MOST if node in part else MOST * light for node in grid.nodes}
    values = {node: math.ceil(rng.uniform(0.8, 1) * most) for node, most in scale.items()}
    return cls(grid, _evened(rng, values, part, MOST), (0, 0))


def balanced(rng: Random, nodes: tuple[Node, ...], part: set[Node], most: int) -> tuple[int, ...]:
    return _evened(rng, {node: rng.randint(1, most) for node in nodes}, part, most)


def _evened(rng: Random, values: dict[Node, int], part: set[Node], most: int) -> tuple[int, ...]:
    nodes = list(values)
    excess = sum(value if node in part else -value for node, value in values.items())
    for node in rng.sample(nodes, len(nodes)):
        sign = 1 if node in part else -1
        adjusted = min(most, max(1, values[node] - sign * excess))
        excess += sign * (adjusted - values[node])
        values[node] = adjusted
    return tuple(values.values())


def branch(rng: Random, graph: Grid | Network, depth_first: bool = False) -> set[Node]:
    """One side of an edge of a random spanning tree, so that both sides are connected."""
    parent: dict[Node, Node] = {}
    edges = [(None, graph.nodes[0])]
    while edges:
        if not depth_first:
            i = rng.randrange(len(edges))
            edges[i], edges[-1] = edges[-1], edges[i]
        tail, head = edges.pop()
        if head not in parent:
            parent[head] = tail
            onward = graph.successors(head)
            edges += [(head, node) for node in rng.sample(onward, len(onward))]
    below = dict.fromkeys(parent, 1)
    for node in list(parent)[:0:-1]:
        below[parent[node]] += below[node]
    wanted = len(parent) * rng.uniform(0.2, 0.8)
    branch = {min(list(parent)[1:] or parent, key=lambda node: abs(below[node] - wanted))}
    for node, above in parent.items():
        if above in branch:
            branch.add(node)
    return branch


def tendrils(rng: Random, grid: Grid) -> set[Node]:
    """A thin tree grown from the corner, which tends to split the rest."""
    part, fringe = {(0, 0)}, list(grid.successors((0, 0)))
    wanted = len(grid) * rng.uniform(0.3, 0.6)
    while fringe and len(part) < wanted:
        cell = fringe.pop(rng.randrange(max(0, len(fringe) - 8), len(fringe)))
        if cell not in part and len(part.intersection(grid.successors(cell))) == 1:
            part.add(cell)
            fringe += grid.successors(cell)
    return part


def _island(rng: Random, grid: Grid) -> set[Node]:
    """A part that the other surrounds, where the board has an inside."""
    if min(grid.rows, grid.columns) < 3:
        return branch(rng, grid)
    return {(r + 1, c + 1) for r, c in branch(rng, Grid(grid.rows - 2, grid.columns - 2))}


def _rim(rng: Random, grid: Grid) -> set[Node]:
    """Most of the border, as one thin part: the deepest that a spanning tree gets."""
    bottom, right = grid.rows - 1, grid.columns - 1
    if not bottom or not right:
        return branch(rng, grid)
    rim = [(0, c) for c in range(right)] + [(r, right) for r in range(bottom)]
    rim += [(bottom - r, right - c) for r, c in rim]
    start = rng.randrange(2)
    return set(rim[start : max(start + 1, len(rim) - rng.randint(1, 2))])


def _rings(rng: Random, grid: Grid) -> set[Node]:
    """A ring and a stray cell, so that each side has two components and one hole. That passes
    Euler's formula. Where it does not fit, any scattered cells."""
    ring = set(product(range(3), repeat=2)) - {(1, 1)}
    for stray in ((1, 4), (4, 1)):
        if (stray[0] + 1, stray[1] + 1) in grid:
            return ring | {stray}
    return {(0, 0), *rng.sample(grid.nodes, len(grid) // 3)}


def _crossing(cls: Kind, rng: Random, rows: int, columns: int) -> CutBoard:
    """Residues force top and bottom into one part and left and right into the other: no cut
    exists unless the rest may split."""
    if min(rows, columns) < 3:
        return FAMILIES["odd"](cls, rng, rows, columns)
    modulus = rng.choice([31, 101, 997])
    values = {cell: modulus * rng.randint(1, 9000 // modulus) for cell in Grid(rows, columns).nodes}
    r, c = rows // 2, columns // 2
    for cell, residue in {(0, c): 1, (rows - 1, c): 9, (r, 0): 4, (r, columns - 1): 6}.items():
        values[cell] += residue
    values[r, c] += modulus * (sum(values.values()) % 2)
    return cls(Grid(rows, columns), tuple(values.values()), (0, 0))


def _holes(cls: Kind, rng: Random, rows: int, columns: int) -> CutBoard:
    """Cells go missing only where the eight around them stay, so the board stays in one piece."""
    spots = product(range(1, rows, 2), range(1, columns, 2)) if min(rows, columns) > 1 else ()
    missing = {(r, c) for r, c in spots if rng.random() < 0.5}
    grid = Grid(rows, columns, frozenset(missing))
    return cls(grid, balanced(rng, grid.nodes, branch(rng, grid), 99), (0, 0))


def _graph(cls: Kind, rng: Random, rows: int, columns: int) -> CutBoard:
    network = random_network(rng, rows * columns)
    values = balanced(rng, network.nodes, branch(rng, network), 99)
    return cls(network, values, rng.choice(network.nodes))


def _tolerant(cls: Kind, rng: Random, rows: int, columns: int) -> CutBoard:
    values = tuple(rng.randint(1, 99) for _ in range(rows * columns))
    return cls(Grid(rows, columns), values, (0, 0), rng.randint(1, 20))


FAMILIES: dict[str, Callable[[Kind, Random, int, int], CutBoard]] = {
    "small": partial(_drawn, lambda rng: rng.randint(1, 9)),
    "planted": partial(_planted, branch),
    "snake": partial(_planted, lambda rng, grid: branch(rng, grid, depth_first=True)),
    "tendrils": partial(_planted, tendrils),
    "island": partial(_planted, _island),
    "rim": partial(_planted, _rim),
    "decoy": partial(_decoy, _rings),
    "wide": partial(_drawn, lambda rng: rng.randint(1, MOST)),
    "heavy": partial(_drawn, lambda rng: round(math.exp(rng.uniform(0, math.log(MOST))))),
    "bimodal": partial(_drawn, lambda rng: rng.choice([0, MOST - 10]) + rng.randint(1, 10)),
    "flat": partial(_drawn, lambda rng: MOST - rng.randint(0, 10)),
    "crossing": _crossing,
    "odd": partial(_drawn, lambda rng: rng.randint(1, 99), parity=1),
    "signed": partial(_drawn, lambda rng: rng.randint(-9, 9)),
    "holes": _holes,
    "tolerant": _tolerant,
    "graph": _graph,
}
USUAL = tuple(name for name in FAMILIES if name not in ("signed", "holes", "tolerant", "graph"))


def all_of_size(cls: Kind, cells: int) -> Iterator[CutBoard]:
    """Every grid of this area with values 1 to 3, the squarest and lightest first."""
    for rows, columns in shapes(cells):
        for total in range(cells, 3 * cells + 1):
            for values in _compositions(total, cells):
                yield cls(Grid(rows, columns), values, (0, 0))


def _compositions(total: int, length: int) -> Iterator[tuple[int, ...]]:
    """The tuples of values 1 to 3 with this sum, in lexicographic order."""
    if not length:
        yield ()
        return
    for first in range(max(1, total - 3 * (length - 1)), min(3, total - length + 1) + 1):
        yield from ((first, *rest) for rest in _compositions(total - first, length - 1))
