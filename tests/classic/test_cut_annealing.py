"""Annealing for large cuts. The checker judges every cut, and brute force the small ones."""

import random
from itertools import accumulate, islice

import networkx as nx
import pytest

from classic.cut.annealing import Annealing
from classic.cut.arrays import as_arrays, witness
from classic.cut.frontier import frontier
from classic.cut.subsets import subsets
from problems import Budget, Cut
from solvetwice import solve
from tests.oracle import brute_force


def board(shape, low, high, missing=0.0, **options):
    """Uniform values with an even total, on the largest connected set of the cells left."""
    rng, (rows, columns) = random.Random(high), shape
    graph = nx.grid_2d_graph(rows, columns)
    graph.remove_nodes_from([v for v in graph if rng.random() < missing])
    values = {v: rng.randint(low, high) for v in max(nx.connected_components(graph), key=len)}
    values[max(values)] += sum(values.values()) % 2
    cells = [[values.get((r, c)) for c in range(columns)] for r in range(rows)]
    return Cut.from_grid(cells, **options)


def checked_sizes(cut, pauses, seed=0):
    parts = []
    list(islice(Annealing(cut, as_arrays(cut), seed).improve(parts.append), pauses))
    return [cut.check(witness(cut, part)) for part in parts if len(part) < len(cut.nodes)]


def small_instances(count):
    rng = random.Random(0)
    for seed in range(count):
        options = {"rules": rng.choice([(), ("split-rest",)]), "tolerance": rng.choice([0, 1, 4])}
        low = rng.choice([-3, 0, 1])
        if seed % 2:
            shape = rng.randint(1, 3), rng.randint(2, 4)
            yield board(shape, low, 2 + seed % 7, rng.choice([0, 0, 0.1]), **options)
        else:
            graph = nx.gnm_random_graph(size := rng.randint(2, 11), rng.randint(1, 3 * size), seed)
            values = {v: rng.randint(low, 6) for v in graph}
            yield Cut.from_graph(graph, values, rng.randrange(size), **options)


@pytest.mark.parametrize("shape", [(40, 40), (31, 150)])
def test_uniform_values_come_near_the_bound_from_the_heaviest_cells(shape):
    cut = board(shape, 1, 10_000)
    sums = accumulate(sorted(cut.values.values(), reverse=True))
    bound = 1 + sum(2 * each < cut.total for each in sums)
    assert min(checked_sizes(cut, 160)) <= 1.15 * bound


@pytest.mark.parametrize("rules", [(), ("split-rest",)])
@pytest.mark.parametrize("missing", [0, 0.1])
@pytest.mark.parametrize(
    ("low", "high"), [(0, 1), (1, 9), (9000, 10_000), (-5, 9), (-1000, 900), (1, 10**8)]
)
def test_it_finds_a_cut_of_a_large_board(low, high, missing, rules):
    assert checked_sizes(board((40, 40), low, high, missing, rules=rules), 100)


@pytest.mark.parametrize(
    "graph",
    [
        nx.barabasi_albert_graph(1000, 2, 0),
        nx.star_graph(1000),
        nx.triangular_lattice_graph(30, 30),
    ],
)
def test_it_finds_a_cut_of_a_large_graph(graph):
    values = {v: random.Random(i).randint(1, 999) for i, v in enumerate(graph)}
    cut = Cut.from_graph(graph, values, rules=["split-rest"], tolerance=1)
    assert checked_sizes(cut, 100)


def test_whatever_it_finds_is_a_cut():
    assert sum(bool(checked_sizes(cut, 40)) for cut in small_instances(300)) > 150


@pytest.mark.parametrize("method", [subsets, frontier])
def test_the_proofs_stand_with_annealing_between_their_slices(method, monkeypatch):
    monkeypatch.setattr("classic.cut.gap._LARGE", 0)
    monkeypatch.setattr("classic.cut.frontier.solver._STATES_A_GROWTH_ROUND", 10)
    for cut in small_instances(60):
        assert method.solve(cut, Budget()).value == brute_force(cut)[0]


def test_a_cut_that_meets_the_bound_is_proved():
    run = solve(Cut.from_grid([[1] * 100] * 100), "classic")
    assert (run.status, run.value) == ("optimal", 5000)
