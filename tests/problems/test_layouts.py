"""The ways in which people lay out their data, and that variants and shrunk instances keep them.

For each: a sample, what the methods would crash without, and what they may silently rely on.
"""

import dataclasses
from datetime import date, datetime, timedelta
from decimal import Decimal
from itertools import chain, islice, pairwise
from random import Random

import networkx as nx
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


@dataclasses.dataclass(frozen=True)
class Booking:
    id: int
    arrive: date
    leave: date
    price: Decimal
    room: str | None = None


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
        lambda p: p.parent[0] == -1 and all(0 <= v <= i for i, v in enumerate(p.parent[1:])),
    ),
    "price breaks": (
        {"tiers": [[(0, 10), (10, 8), (25, 7)], [(0, 11), (15, 6)], [(0, 9), (8, 8), (20, 5)]]},
        lambda p: all(row[0][0] == 0 for row in p.tiers),
        lambda p: all(a[0] <= b[0] for row in p.tiers for a, b in pairwise(row)),
    ),
    "a project between two dummies": (
        {"time": [0, 3, 4, 2, 5, 1, 0], "successors": [[2, 3, 4], [5], [6], [6], [7], [7], []]},
        lambda p: alike(p.time, p.successors) and below(len(p.time) + 1, p.successors),
        lambda p: p.time[0] == p.time[-1] == 0 and all(p.successors[:-1]),
    ),
    "two sparse dicts": (
        {
            "supply": {"x": 30, "y": 25},
            "demand": {"p": 18, "q": 12, "r": 15},
            "unit": {("x", "p"): 4, ("x", "q"): 2, ("y", "q"): 9, ("y", "r"): 3},
            "fixed": {("x", "p"): 20, ("x", "q"): 15, ("y", "q"): 40, ("y", "r"): 25},
        },
        lambda p: p.unit.keys() == p.fixed.keys(),
        lambda p: all(u in p.supply and v in p.demand for u, v in p.unit),
    ),
    "two attributes on each edge": (
        {
            "roads": nx.DiGraph(
                (*ends, {"cost": 1 + i % 4, "time": 1 + i % 3}) for i, ends in enumerate(NAMED)
            ),
            "source": "a",
            "target": "f",
        },
        lambda p: p.source in p.roads and p.target in p.roads,
        lambda p: p.source != p.target and simple(p.roads.edges),
    ),
    "weeks in months": (
        {"demand": COSTS, "months": [[0, 1, 2], [3, 4], [5, 6, 7]], "capacity": [70, 42, 88]},
        lambda p: alike(p.months, p.capacity) and below(len(p.demand), p.months),
        lambda p: [*chain(*p.months)] == [*range(len(p.demand))],
    ),
    "a sparse matrix by rows": (
        {"starts": [0, 2, 5, 7, 9], "columns": [0, 1, 1, 2, 5, 0, 3, 2, 4], "cost": COSTS[:6]},
        lambda p: below(len(p.cost), [p.columns]),
        lambda p: p.starts == sorted(p.starts) and p.starts[-1] == len(p.columns),
    ),
    "a count of a short row": (
        {"n": 4, "num_shifts": 2, "wishes": [[[0, 1], [1, 0], [0, 0]]] * 4},
        lambda p: {len(day) for nurse in p.wishes for day in nurse} == {p.num_shifts},
        lambda p: len(p.wishes) == p.n,
    ),
    "named shifts over hours": (
        {
            "required": COSTS,
            "shifts": [
                {"name": name, "first": first, "last": last}
                for name, first, last in [("a", 0, 3), ("b", 2, 5), ("c", 4, 7), ("d", 1, 6)]
            ],
        },
        lambda p: all(max(s["first"], s["last"]) < len(p.required) for s in p.shifts),
        lambda p: all(s["first"] <= s["last"] for s in p.shifts),
    ),
    "clues, and 0 for none": (
        {"grid": [[0, 5, 0, 0, 1], [2, 0, 0, 3, 0], [0] * 5, [0, 4, 0, 0, 0], [0, 0, 2, 0, 0]]},
        lambda p: below(len(p.grid) + 1, p.grid) and alike(p.grid, *p.grid),
        lambda p: True,
    ),
    "bookings": (
        {
            "rooms": ["sea", "garden"],
            "bookings": [
                Booking(101, date(2026, 5, 1), date(2026, 5, 5), Decimal("40.50")),
                Booking(102, date(2026, 5, 3), date(2026, 5, 8), Decimal("52"), "sea"),
                Booking(103, date(2026, 5, 2), date(2026, 5, 4), Decimal("23.25")),
                Booking(104, date(2026, 5, 6), date(2026, 5, 9), Decimal("38"), "garden"),
            ],
        },
        lambda p: all(each.room in (None, *p.rooms) for each in p.bookings),
        lambda p: (
            distinct([[b.id for b in p.bookings]]) and all(b.arrive < b.leave for b in p.bookings)
        ),
    ),
}


def problem_with(fields):
    return dataclasses.make_dataclass(
        "Own", fields, bases=(Problem,), frozen=True, namespace={"check": lambda *_: 0}
    )


@pytest.mark.parametrize(
    ("origin", "unit"),
    [
        (date(2026, 5, 1), timedelta(days=1)),
        (datetime(2026, 5, 1, 8), timedelta(minutes=15)),
        (timedelta(), timedelta(minutes=20)),
        (Decimal("0.00"), Decimal("0.25")),
    ],
)
def test_dates_and_decimals_are_varied_until_they_tie(origin, unit):
    fields = {
        "start": [origin + n * unit for n in (1, 6, 3)],
        "end": [origin + n * unit for n in (4, 9, 8)],
    }
    sample = problem_with(fields)(**fields)
    schema = Schema([sample])
    assert schema.instance(schema.trees[0]) == sample
    neighbours, rng = Neighbours(schema, type(sample)), Random(0)
    found = [neighbours.changed(schema.trees[0], rng)[1] for _ in range(60)]
    assert all(a < b for each in found for a, b in zip(each.start, each.end, strict=True))
    assert any({*each.start} & {*each.end} for each in found)


def test_the_keys_of_a_dict_are_varied_if_they_are_amounts():
    own = problem_with(["width", "orders"])
    schema = Schema([own(100, {45: 2, 36: 3, 31: 2, 14: 2})])
    neighbours, rng = Neighbours(schema, own), Random(0)
    found = [neighbours.changed(schema.trees[0], rng)[1] for _ in range(200)]
    assert any(each.width % width == 0 < width - 1 for each in found for width in each.orders)
    assert min(min(each.orders, default=9) for each in found) < 5


def test_a_sudoku_keeps_its_boxes():
    own = problem_with(["grid"])
    sample = own([[0, 4, 0, 0], [2, 0, 0, 3], [0, 0, 0, 0], [0, 2, 1, 0]])
    schema = Schema([sample], lambda p: len(p.grid) in (1, 4, 9) and alike(p.grid, *p.grid))
    neighbours, rng = Neighbours(schema, own), Random(0)
    assert {len(neighbours.changed(schema.trees[0], rng)[1].grid) for _ in range(50)} <= {1, 4, 9}


@pytest.mark.parametrize("name", LAYOUTS)
def test_a_layout_is_kept_at_every_size(name):
    fields, is_needed, is_relied_on = LAYOUTS[name]
    own = problem_with(fields)
    schema = Schema([own(**fields)], is_needed)
    neighbours, rng, pool = Neighbours(schema, own), Random(0), list(schema.trees)
    is_large = schema.size(schema.trees[0]) > 3
    found = [neighbours.cut_down(schema.trees[0], rng, 3)[1]] if is_large else []
    for _ in range(100):
        if variant := neighbours.changed(rng.choice(pool), rng):
            pool += [variant[0]] if schema.size(variant[0]) < 12 else []
            found.append(variant[1])
    found += [each for p in PASSES for each in islice(candidates(schema, p, own(**fields)), 10)]
    assert [each for each in found if not (is_needed(each) and is_relied_on(each))] == []
    assert len({schema.size(tree) for tree in pool}) > 2
