"""Own problems' fields as people write them: JSON, identity, size and shrinking."""

import datetime
import enum
import json
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, make_dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Any, NamedTuple

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.typing import NDArray

from problems.instance_json import from_document, json_text
from problems.schema import Schema, identity
from problems.schema.shrinking import PASSES, candidates
from solvetwice import InputError, Problem


class Job(NamedTuple):
    name: str
    length: int


@dataclass(frozen=True)
class Site:
    cost: int
    tags: frozenset[str] = frozenset()


class Shift(enum.Enum):
    DAY = "d"
    NIGHT = "n"


class Base(Problem):
    def check(self, witness):
        return 0


def problem(**hints):
    return make_dataclass("Own", hints.items(), bases=(Base,), frozen=True)


def own(**fields):
    return problem(**dict.fromkeys(fields, Any))(**fields)


def weighted(graph):
    nx.set_edge_attributes(graph, {e: 3 + i for i, e in enumerate(graph.edges)}, "weight")
    return graph


def back(instance):
    return from_document(type(instance), json.loads(json_text(instance)))


FIELDS = [
    (list[int], [3, 1], [3, 1]),
    (list[list[int]], [[1], [2, 3]], [[1], [2, 3]]),
    (Sequence[tuple[int, int]], ((0, 1),), [[0, 1]]),
    (set[tuple[int, int]], {(1, 0), (0, 1)}, [[0, 1], [1, 0]]),
    (dict[str, int], {"1": 1}, {"1": 1}),
    (dict[int, list[int]], {1: [2]}, {"1": [2]}),
    (Mapping[tuple[int, str], Fraction], {(0, "a"): Fraction(1, 3)}, {"(0, 'a')": "1/3"}),
    (tuple[Job, ...], (Job("a", 1),), [["a", 1]]),
    (list[Site], [Site(1, frozenset("x"))], [{"cost": 1, "tags": ["x"]}]),
    (list[int | None] | None, [None, 1], [None, 1]),
    (int | list[int], [1], [1]),
    (np.ndarray, np.eye(2, dtype=int), [[1, 0], [0, 1]]),
    (NDArray[np.float64], np.array([0.5]), [0.5]),
    (Decimal, Decimal("0.10"), "0.10"),
    (datetime.date, datetime.date(2020, 2, 29), "2020-02-29"),
    (Shift, Shift.DAY, "Shift.DAY"),
    (nx.Graph, nx.path_graph(2), {"nodes": [0, 1], "edges": [[0, 1]], "directed": False}),
]
AWKWARD = [
    np.zeros((0, 2), np.int8),
    np.array([[True], [False]]),
    {1: "a", "1": "b", (1,): None},
    {"$set": [1]},
    defaultdict(list, a=[1]),
    Counter("aab"),
    range(9, 0, -2),
    float("inf"),
    [{"weight": 1, "after": {2}}],
    weighted(nx.grid_2d_graph(2, 2)),
    nx.MultiDiGraph([(0, 1), (0, 1)]),
]


@pytest.mark.parametrize(("hint", "value", "plain"), FIELDS)
def test_an_annotated_field_is_written_plainly(hint, value, plain):
    instance = problem(x=hint)(value)
    assert instance.to_json() == {"x": plain}
    assert identity(back(instance).x, exact=True) == identity(value, exact=True)


@pytest.mark.parametrize("hint", [Any, list, dict, tuple[int, ...], int, nx.Graph], ids=str)
@pytest.mark.parametrize("value", [each[1] for each in FIELDS] + AWKWARD)
def test_a_value_comes_back_whatever_its_annotation_says(hint, value):
    found = back(problem(x=hint)(value)).x
    assert type(found) is type(value)
    is_graph = isinstance(value, nx.Graph)
    assert nx.utils.graphs_equal(found, value) if is_graph else np.all(found == value)


HASHABLE = st.recursive(
    st.none() | st.integers() | st.text(max_size=3) | st.fractions(),
    lambda inner: st.tuples(inner, inner) | st.frozensets(inner, max_size=2),
    max_leaves=4,
)
VALUES = st.recursive(
    HASHABLE, lambda inner: st.lists(inner) | st.dictionaries(HASHABLE, inner), max_leaves=6
)


@given(VALUES, VALUES)
def test_json_and_identity_follow_equality(one, other):
    assert back(own(x=one)).x == one
    assert identity(one) == identity(other) or one != other
    assert identity(one, exact=True) != identity(other, exact=True) or one == other


def test_values_that_print_alike_are_told_apart():
    assert identity(nx.star_graph(3)) != identity(nx.path_graph(4))
    assert identity(nx.Graph([(0, 1), (1, 2)])) == identity(nx.Graph([(2, 1), (1, 0)]))
    assert len({identity(np.diag(row)) for row in np.eye(40)}) == 40
    assert identity({1, 9}) == identity({9, 1}) != identity([1, 9]) == identity((1, 9))


@pytest.mark.parametrize("value", [len, object(), [1, {"a": 1j}]])
def test_a_value_with_no_faithful_form_is_refused_by_name(value):
    with pytest.raises(InputError, match="the field 'cost'"):
        problem(n=int, cost=Callable)(1, value).to_json()


@pytest.mark.parametrize(
    ("data", "words"),
    [
        ({"jobs": [["a", "long"]]}, "the field 'jobs': expected a number"),
        ({"jobs": 3}, "the field 'jobs': expected a tuple"),
        ({"jobs": [["a"]]}, "the field 'jobs'"),
        ({"jobs": {"$tuple": 3}}, "the field 'jobs'"),
        ({"job": []}, "did you mean 'jobs'"),
        ({}, "jobs"),
    ],
)
def test_bad_json_names_the_field(data, words):
    with pytest.raises(InputError, match=words):
        problem(jobs=tuple[Job, ...]).from_json(data)


def test_a_field_that_the_class_works_out_is_not_written():
    @dataclass(frozen=True)
    class Totalled(Base):
        xs: list[int]
        total: int = field(init=False)

        def __post_init__(self):
            object.__setattr__(self, "total", sum(self.xs))

    assert Totalled([1, 2]).to_json() == {"xs": [1, 2]}
    assert Totalled.from_json({"xs": [1, 2], "total": 3}).total == 3


PATH = [(0, 1), (1, 2), (2, 3), (3, 4), (0, 4), (1, 3)]
DISTANCES = [[abs(a - b) for b in (0, 3, 7, 12, 20)] for a in (0, 3, 7, 12, 20)]


@pytest.mark.parametrize(
    ("instance", "size"),
    [
        (own(n=5, edges=PATH), 5),
        (own(edges=PATH), 5),
        (own(graph=nx.complete_graph(5)), 5),
        (own(distance=np.array(DISTANCES), capacity=900), 5),
        (own(profit={"a": 1, "b": 2}), 2),
        (own(n=40), 40),
    ],
)
def test_size_counts_things(instance, size):
    assert instance.size == size


def smallest(instance, fails):
    schema = Schema([instance])
    while True:
        changed = (each for shrink in PASSES for each in candidates(schema, shrink, instance))
        lower = (c for c in changed if c.complexity < instance.complexity and fails(c))
        if (step := next(lower, None)) is None:
            return instance
        instance = step


@pytest.mark.parametrize("first", [0, 1])
def test_references_are_renumbered(first):
    edges = [(u + first, v + first) for u, v in PATH]
    graph = own(n=5, edges=edges, weights=[11, 12, 13, 14, 15])
    least = smallest(graph, lambda g: {12, 14} <= {*g.weights} and g.edges)
    assert (least.n, least.edges, least.weights) == (2, [(first, first + 1)], [12, 14])


def test_named_things_go_from_every_field():
    profit = {"map": 5, "rope": 7, "tent": 9, "pan": 4}
    sack = own(profit=profit, weight=dict.fromkeys(profit, 3), apart=[("map", "pan")])
    least = smallest(sack, lambda s: s.apart)
    assert least.profit == least.weight == {"map": 1, "pan": 1}


def test_records_in_dicts_keep_their_keys():
    jobs = [{"length": 40, "due": 90}, {"length": 900, "due": 70}, {"length": 7, "due": 80}]
    least = smallest(own(jobs=jobs), lambda s: any(job["length"] > 99 for job in s.jobs))
    assert least.jobs == [{"length": 100, "due": 1}]


def test_a_graph_and_an_array_shrink():
    graph = smallest(own(g=weighted(nx.wheel_graph(7))), lambda p: any(nx.triangles(p.g).values()))
    assert list(graph.g.edges(data="weight")) == [(0, 1, 1), (0, 2, 1), (1, 2, 1)]
    table = smallest(own(cost=np.arange(1, 21).reshape(4, 5)), lambda p: 14 in p.cost)
    assert table.cost.tolist() == [[14]]


def test_a_sequence_of_letters_shrinks():
    assert smallest(own(word="banana"), lambda p: p.word.count("a") > 1).word == "aa"


def test_a_metric_stays_one():
    least = smallest(own(d=DISTANCES), lambda p: len(p.d) > 2 and max(map(max, p.d)) > 5)
    d = np.array(least.d)
    assert (d == d.T).all() and not d.diagonal().any() and sorted(d[np.triu_indices(3, 1)])[2] == 6
    assert sum(d[np.triu_indices(3, 1)]) == 12


def test_tied_numbers_are_lowered_together():
    packing = own(sizes=(18, 50, 64, 50), capacity=100)
    least = smallest(packing, lambda p: sum(2 * s == p.capacity for s in p.sizes) > 1)
    assert (least.sizes, least.capacity) == ((1, 1), 2)


def test_a_start_stays_before_its_end():
    least = smallest(own(windows=[(2, 9), (4, 30)]), lambda p: True)
    assert least.windows == [(1, 2)]


def test_a_table_that_is_square_by_chance_has_two_axes():
    def accepts(p):
        return len(p.supply) == len(p.cost) and {len(p.demand)} == set(map(len, p.cost))

    instance = own(supply=[5, 9], demand=[7, 3], cost=[[4, 8], [6, 5]])
    axes = Schema([instance], accepts).axes
    assert [[c.name for c in axis.lists] for axis in axes] == [
        ["supply", "cost"],
        ["demand", "cost[*]"],
    ]
