"""Random plain graphs, rich in the structures that reduction rules look for."""

from collections.abc import Callable
from itertools import combinations
from random import Random

from problems.boards.graph import Network

Edges = list[tuple[int, int]]
_ADDED = ("lone", "leaf", "twin", "adjacent twin", "adjacent twin", "middle")
_MOST_DENSE = 40  # nodes in a graph with no limit on its bandwidth


def numbered(rng: Random, size: int, edges: Edges) -> Network:
    """With the labels 1 to `size`, dealt out at random half of the time."""
    at = rng.sample(range(size), size) if rng.random() < 0.5 else range(size)
    return Network.build(range(1, size + 1), ((at[u], at[v]) for u, v in edges))


def random_graph(rng: Random, size: int, width: int) -> Network:
    """It may be disconnected. A small `width` keeps a large one easy to solve."""
    core = max(1, size - rng.choice([0, 1, 2, size // 4, size // 3, size // 2]))
    kinds = rng.sample(_ADDED, rng.choice([1, 1, 2, len(_ADDED)]))  # few kinds, so each is common
    edges = rng.choice(_CORES)(rng, core, width)
    for node in range(core, size):
        edges = _with_node(rng, edges, node, rng.choice(kinds))
    return numbered(rng, size, edges)


def forcing_graph(rng: Random, size: int) -> Network:
    """Some nodes have two leaves each and dominate the rest, so they are the only optimum."""
    centres = rng.randint(1, max(1, size // 4))
    leaves = range(centres, min(size, 3 * centres))
    others = range(leaves.stop, size)
    edges = [(leaf % centres, leaf) for leaf in leaves]
    edges += [(rng.randrange(centres), node) for node in others]
    inner = [*range(centres), *others]
    edges += [(rng.choice(inner), rng.choice(inner)) for _ in range(rng.randint(0, 2 * size))]
    return numbered(rng, size, edges)


def _tree(rng: Random, size: int, width: int) -> Edges:
    reach = rng.choice([1, 2, width, size])
    return [(rng.randrange(max(0, v - reach), v), v) for v in range(1, size)]


def _sparse(rng: Random, size: int, width: int) -> Edges:
    """A tree with a few more edges, on which most nodes have a low degree."""
    ends = (rng.randrange(size) for _ in range(1 + size // 6))
    return _tree(rng, size, width) + [(max(0, v - rng.randint(2, 2 + width)), v) for v in ends]


def _binomial(rng: Random, size: int, width: int) -> Edges:
    reach = size if size <= _MOST_DENSE else width
    chance = rng.choice([rng.uniform(1, 3) / reach, rng.random()])
    pairs = ((u, v) for v in range(size) for u in range(max(0, v - reach), v))
    return [pair for pair in pairs if rng.random() < chance]


def _lattice(rng: Random, size: int, width: int) -> Edges:
    edges = [(v - 1, v) for v in range(size) if v % width]
    edges += [(v - width, v) for v in range(width, size)]
    kept = rng.choice([1, 0.9, 0.7])
    return [edge for edge in edges if rng.random() < kept]


def _circulant(rng: Random, size: int, width: int) -> Edges:
    steps = {1, rng.randint(1, width)}
    return [(v, (v + step) % size) for v in range(size) for step in steps]


def _cliques(rng: Random, size: int, width: int) -> Edges:
    """An interval graph."""
    starts = (v for v in range(size) if rng.random() < 0.5)
    spans = (range(v, min(size, v + rng.randint(2, width + 2))) for v in starts)
    return [pair for span in spans for pair in combinations(span, 2)]


_CORES: list[Callable[[Random, int, int], Edges]] = [
    _tree,
    _tree,
    _sparse,
    _binomial,
    _binomial,
    _lattice,
    _circulant,
    _cliques,
]


def _with_node(rng: Random, edges: Edges, node: int, kind: str) -> Edges:
    """The new node is lone, a leaf, a twin with or without an edge, or the middle of an edge."""
    old = rng.randrange(node)
    if kind == "middle" and edges:
        u, v = edges.pop(rng.randrange(len(edges)))
        return [*edges, (u, node), (node, v)]
    neighbours = [u + v - old for u, v in edges if old in (u, v)] if "twin" in kind else []
    if kind in ("leaf", "adjacent twin"):
        neighbours.append(old)
    return edges + [(neighbour, node) for neighbour in neighbours]
