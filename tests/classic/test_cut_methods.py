"""Every classic cut method against brute force, under every rule and feature."""

import random

import networkx as nx
import pytest

from classic.cut import PREFERRED
from classic.cut.arrays import as_arrays
from classic.cut.dfs import dfs
from classic.cut.frontier import frontier, simpath
from classic.cut.subsets import search, subsets, walks
from problems import Budget, Cut
from tests.oracle import brute_force

METHODS = (dfs, subsets, frontier, simpath)
RULES = [(), ("split-rest",), ("path",), ("path", "split-rest")]
RANGES = [(1, 1), (1, 3), (1, 9), (0, 2), (-3, 3), (-5, 1), (0, 0)]


def small_instance(rng, rules):
    low, high = rng.choice(RANGES)
    scale = rng.choice([1, 1, 1, 70, 2**45])
    tolerance = scale * rng.choice([0, 0, 0, 1, 2, 5, 100])
    if rng.random() < 0.4:
        graph = nx.gnp_random_graph(rng.randint(1, 8), rng.uniform(0.2, 0.8), rng.randrange(10**6))
        values = {v: scale * rng.randint(low, high) for v in graph}
        return Cut.from_graph(graph, values, rng.choice(list(graph)), rules, tolerance=tolerance)
    rows, columns = rng.choice([(1, 1), (1, 2), (1, 7), (6, 1), (2, 2), (2, 4), (4, 2), (3, 3)])
    grid = [[scale * rng.randint(low, high) for _ in range(columns)] for _ in range(rows)]
    if rows * columns > 1 and rng.random() < 0.3:
        grid[rng.randrange(rows)][rng.randrange(columns)] = None
    return Cut.from_grid(grid, rules, tolerance=tolerance)


@pytest.mark.parametrize("rules", RULES, ids=str)
def test_optimum_count_and_solutions_match_brute_force(rules):
    rng = random.Random(str(rules))
    for _ in range(200):
        cut = small_instance(rng, rules)
        optimum, parts = brute_force(cut)
        for task in ("solve", "count", "solutions"):
            assert any(method.refusal(cut, task) is None for method in PREFERRED)
        for method in (*METHODS, frontier.configure(search=False)):
            if method.refusal(cut) is None:
                result = method.solve(cut, Budget())
                assert result.status == ("optimal" if parts else "infeasible"), (method.name, cut)
                assert result.value == optimum
                assert not parts or cut.check(result.witness) == optimum
            if method.refusal(cut, "count") is None:
                assert method.count(cut, Budget()) == len(parts)
            if method.refusal(cut, "solutions") is None:
                listed = []
                method.solutions(cut, Budget(), listed.append)
                assert [cut.check(witness) for witness in listed] == [optimum] * len(parts)
                assert set(map(frozenset, listed)) == parts


@pytest.mark.parametrize(
    ("grid", "published", "stated"),
    [
        ([[10, 1, 52], [20, 30, 1], [1, 2, 3]], 3, 3),
        ([[1, 1, 1, 1], [1, 30, 80, 2], [1, 1, 1, 100]], 10, 10),
        ([[1, 1], [1, 3]], None, 3),
        ([[1, 4, 3], [2, 1, 1]], 3, None),
    ],
)
def test_the_article_solves_path_with_split_rest(grid, published, stated):
    assert dfs.solve(Cut.from_grid(grid, ["path", "split-rest"]), Budget()).value == published
    for method in PREFERRED:
        assert method.solve(Cut.from_grid(grid), Budget()).value == stated


def test_dfs_skips_what_it_cannot_answer():
    assert "path" in dfs.refusal(Cut.from_grid([[1, 1]]))
    assert "positive" in dfs.refusal(Cut.from_grid([[1, 0, 1]], ["path"]))


@pytest.mark.parametrize("rules", RULES[2:], ids=str)
def test_subsets_and_dfs_agree_on_paths_long_enough_to_prune(rules):
    rng = random.Random(str(rules))
    for _ in range(60):
        high = rng.choice([3, 30, 3000])
        grid = [[rng.randint(1, high) for _ in range(5)] for _ in range(5)]
        cut = Cut.from_grid(grid, rules, tolerance=rng.choice([1, 4]))
        assert subsets.solve(cut, Budget()).value == dfs.solve(cut, Budget()).value


@pytest.mark.parametrize("method", METHODS, ids=lambda method: method.name)
def test_with_no_time_a_method_claims_nothing_but_a_bound(method):
    result = method.solve(Cut.from_grid([[1] * 6] * 6, method.requires), Budget(0))
    assert result.status == "unknown"
    assert result.bound in (None, 18)


@pytest.mark.parametrize("method", METHODS, ids=lambda method: method.name)
def test_a_part_can_be_deeper_than_the_stack(method):
    assert method.solve(Cut.from_grid([[1] * 3000], method.requires), Budget()).value == 1500


@pytest.mark.parametrize("rules", RULES[2:], ids=str)
def test_the_bound_from_walks_loses_no_path(rules, monkeypatch):
    rng = random.Random(str(rules))
    for _ in range(40):
        low = rng.choice([1, -5, -20])
        grid = [[rng.randint(low, 20) for _ in range(5)] for _ in range(4)]
        cut = Cut.from_grid(grid, rules, tolerance=rng.choice([1, 6]))
        expected = subsets.solve(cut, Budget()).value, subsets.count(cut, Budget())
        with monkeypatch.context() as patch:  # a board this small ends before the bound is tuned
            patch.setattr(search, "NO_WALKS", walks.tuned_walks(as_arrays(cut), 20))
            assert (subsets.solve(cut, Budget()).value, subsets.count(cut, Budget())) == expected
