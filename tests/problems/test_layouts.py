"""The ways in which people lay out their data, and that variants and shrunk instances keep them.

For each: a sample, what the methods would crash without, and what they may silently rely on.
"""

import dataclasses
from itertools import chain, islice
from random import Random

import numpy as np
import pytest

from problems import Problem
from problems.schema import Schema
from problems.schema.neighbours import Neighbours
from problems.schema.shrinking import PASSES, candidates

EDGES = [(0, 1), (0, 2), (1, 3), (2, 3), (3, 4), (4, 5), (1, 5), (2, 4)]
NAMED = [("abcdef"[u], "abcdef"[v]) for u, v in EDGES]
COSTS = [14, 23, 37, 11, 19, 28, 31, 16]
TABLE = [[0, 5, 7, 9, 6], [5, 0, 6, 8, 7], [7, 6, 0, 4, 5], [9, 8, 4, 0, 6], [6, 7, 5, 6, 0]]


def alike(*lists):
    return len(set(map(len, lists))) == 1


def below(limit, rows):
    return all(0 <= v < limit for v in chain(*rows))


def simple(pairs):
    pairs = list(map(frozenset, pairs))
    return len(set(pairs)) == len(pairs) and all(len(pair) == 2 for pair in pairs)


def distinct(rows):
    return all(len(set(row)) == len(row) for row in rows)


def weighted(edges, n, first=0):
    return (
        {"edges": edges, "costs": COSTS[: len(edges)], **({"n": n} if n else {})},
        lambda p: alike(p.edges, p.costs) and (not n or below(p.n + first, p.edges)),
        lambda p: simple(p.edges),
    )


LAYOUTS = {
    "costs beside edges": weighted(EDGES, 6),
    "the same with no count": weighted(EDGES, None),
    "as many edges as nodes": weighted(EDGES[:6], 6),
    "fewer edges than nodes": weighted(EDGES[:2] + EDGES[4:6], 6),
    "nodes from 1": weighted([(u + 1, v + 1) for u, v in EDGES], 6, first=1),
    "named nodes": weighted(NAMED, None),
    "an array of edges": weighted(np.array(EDGES), 6),
    "tails and heads": (
        {"n": 6, "tails": [u for u, _ in EDGES], "heads": [v for _, v in EDGES], "costs": COSTS},
        lambda p: alike(p.tails, p.heads, p.costs) and below(p.n, [p.tails, p.heads]),
        lambda p: simple(zip(p.tails, p.heads, strict=True)),
    ),
    "a flow": (
        {"supply": [5, 2, 0, 0, 0, -7], "arcs": EDGES, "cost": COSTS},
        lambda p: alike(p.arcs, p.cost) and below(len(p.supply), p.arcs),
        lambda p: sum(p.supply) == 0 and simple(p.arcs),
    ),
    "a dict beside edges": (
        {"nodes": list("abcdef"), "edges": NAMED, "cost": dict(zip(NAMED, COSTS, strict=True))},
        lambda p: {*p.edges} <= {*p.cost} and {*chain(*p.edges)} <= {*p.nodes},
        lambda p: {*p.edges} == {*p.cost},
    ),
    "lengths beside neighbours": (
        {
            "neighbours": [[1, 2], [0, 2, 3], [0, 1], [1, 4], [3]],
            "lengths": [[7, 9], [7, 12, 15], [9, 12], [15, 6], [6]],
        },
        lambda p: [*map(len, p.neighbours)] == [*map(len, p.lengths)],
        lambda p: all(u in p.neighbours[v] for u, row in enumerate(p.neighbours) for v in row),
    ),
    "jobs of unequal length": (
        {
            "machines": [[0, 1, 2], [2, 0], [1, 2, 0], [1]],
            "times": [[13, 12, 15], [14, 19], [11, 16, 17], [18]],
        },
        lambda p: [*map(len, p.machines)] == [*map(len, p.times)],
        lambda p: distinct(p.machines),
    ),
    "jobs that visit every machine": (
        {
            "machines": [[0, 1, 2, 3], [2, 0, 3, 1], [1, 2, 0, 3]],
            "times": [[13, 12, 15, 4], [14, 19, 3, 8], [11, 16, 17, 2]],
        },
        lambda p: alike(*p.machines, *p.times) and below(len(p.times[0]), p.machines),
        lambda p: distinct(p.machines) and alike(p.machines, p.times),
    ),
    "a depot in the table alone": (
        {"n": 4, "demand": [13, 14, 12, 15], "distance": TABLE, "capacity": 39},
        lambda p: len(p.distance) - 1 == p.n == len(p.demand) and alike(p.distance, *p.distance),
        lambda p: not any(row[i] for i, row in enumerate(p.distance)),
    ),
    "a flat table": (
        {"n": 5, "distance": [*chain(*TABLE)]},
        lambda p: len(p.distance) == p.n**2,
        lambda p: True,
    ),
    "a triangle": (
        {"distance": [[10 + d for d in row[:i]] for i, row in enumerate(TABLE)]},
        lambda p: all(len(row) == i for i, row in enumerate(p.distance)),
        lambda p: True,
    ),
    "clauses": (
        {"n": 5, "clauses": [[1, -2, 3], [3, 2], [-1, 4], [2, -5, -3, 4], [5, 1], [-4, -2, 3]]},
        lambda p: all(0 < abs(literal) <= p.n for literal in chain(*p.clauses)),
        lambda p: True,
    ),
    "parents, and -1 at the root": (
        {"parent": [-1, 0, 0, 1, 1, 2], "cost": COSTS[:6]},
        lambda p: alike(p.parent, p.cost) and max(p.parent) < len(p.cost),
        lambda p: all(-1 <= v < i for i, v in enumerate(p.parent)),
    ),
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_a_layout_is_kept_at_every_size(name):
    fields, is_needed, is_relied_on = LAYOUTS[name]
    own = dataclasses.make_dataclass(
        "Own", fields, bases=(Problem,), frozen=True, namespace={"check": lambda *_: 0}
    )
    schema = Schema([own(**fields)], is_needed)
    neighbours, rng, pool = Neighbours(schema, own), Random(0), list(schema.trees)
    found = [neighbours.cut_down(schema.trees[0], rng, 3)[1]]
    for _ in range(100):
        if variant := neighbours.changed(rng.choice(pool), rng):
            pool += [variant[0]] if schema.size(variant[0]) < 12 else []
            found.append(variant[1])
    found += [each for p in PASSES for each in islice(candidates(schema, p, own(**fields)), 10)]
    assert [each for each in found if not (is_needed(each) and is_relied_on(each))] == []
    assert len({schema.size(tree) for tree in pool}) > 2
