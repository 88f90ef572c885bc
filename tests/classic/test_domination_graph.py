import random
from itertools import islice
from math import factorial

import networkx as nx
import numpy as np
import pytest

from classic.domination.graph.methods import branch, portfolio, treewidth
from classic.domination.graph.rooks import rooks
from problems import Budget, Domination, LimitReached
from tests.oracle import brute_force, known


def random_instance(seed, side, nodes):
    """A board or a graph, with any mix of the rule and the features."""
    rng = random.Random(seed)
    rules = ["independent"] * (rng.random() < 0.4)
    density = rng.choice([0, 0, 0.1, 0.3])
    span = rng.choice([None, None, (0, 2), (1, 9), (10**14, 10**14 + 3)])
    if rng.random() < 0.4:
        rows, columns = rng.randint(*side), rng.randint(*side)
        blocked = [cell for cell in np.ndindex(rows, columns) if rng.random() < density]
        weights = span and [[rng.randint(*span) for _ in range(columns)] for _ in range(rows)]
        piece = rng.choice([None, "king", "knight", "queen", "rook"])
        return Domination.from_grid(rows, columns, blocked, rules, piece=piece, weights=weights)
    n = rng.randint(*nodes)
    graph = nx.gnp_random_graph(n, rng.uniform(1, 3.5) / n, seed, directed=rng.random() < 0.3)
    blocked = [v for v in graph if rng.random() < density]
    weight = span and {v: rng.randint(*span) for v in graph}
    return Domination.from_graph(graph, blocked, rules, weight=weight)


def optimum(board, method=portfolio):
    result = method.solve(board, Budget(120))
    if result.status == "infeasible":
        return None
    value = board.check(result.witness)
    assert result.status == "optimal"
    assert {result.value, result.bound} <= {value, None}
    return value


def listed(board, method):
    found = []
    method.solutions(board, Budget(120), found.append)
    distinct = set(map(board.parts, found))
    assert len(distinct) == len(found)
    return distinct


def test_every_task_agrees_with_brute_force():
    for seed in range(250):
        board = random_instance(seed, side=(1, 3), nodes=(1, 10))
        best, expected = brute_force(board)
        for method in (branch, treewidth, rooks, portfolio):
            if not method.refusal(board):
                assert optimum(board, method) == best
                assert method.count(board, Budget()) == len(expected)
            if not method.refusal(board, "solutions"):
                assert listed(board, method) == expected


def test_search_and_dp_agree_where_bounds_prune(monkeypatch):
    monkeypatch.setattr("classic.domination.graph.treewidth._WORTH_PRUNING", 0)
    for seed in range(50):
        board = random_instance(seed, side=(3, 4), nodes=(20, 40))
        assert optimum(board, branch) == optimum(board, treewidth)
        if (count := treewidth.count(board, Budget())) < 300:
            assert branch.count(board, Budget()) == count
            assert listed(board, branch) == listed(board, treewidth)


@pytest.mark.parametrize("method", [branch, treewidth, portfolio])
def test_named_graphs(method):
    graphs = [nx.petersen_graph(), nx.tutte_graph(), nx.karate_club_graph()]
    assert [optimum(Domination.from_graph(graph), method) for graph in graphs] == [3, 13, 4]


@pytest.mark.parametrize(
    ("source", "largest", "options"),
    [
        ("OEIS A075458", 9, {"piece": "queen"}),
        ("OEIS A006075", 10, {"piece": "knight"}),
        ("OEIS A104519", 10, {}),
        ("OEIS A321684", 10, {"rules": ["independent"]}),
    ],
)
def test_published_optima(source, largest, options):
    boards = (Domination.from_grid(n, n, **options) for n in range(1, largest + 1))
    assert list(map(optimum, boards)) == known(source)["terms"][:largest]


def test_published_counts():
    counts = [portfolio.count(Domination.from_grid(n, n), Budget()) for n in range(1, 11)]
    assert counts == known("OEIS A347632")["terms"][:10]


def test_kings():
    assert optimum(Domination.from_grid(40, 31, piece="king")) == 14 * 11


def test_rooks():
    board = Domination.from_grid(8, 8, piece="rook")
    assert rooks.count(board, Budget()) == 2 * 8**8 - factorial(8)
    assert rooks.count(board.with_rules(["independent"]), Budget()) == factorial(8)
    rng = np.random.default_rng(0)
    for shape in [(5, 5), (4, 7), (7, 5)] * 6:
        blocked = np.argwhere(rng.random(shape) < 0.3).tolist()
        weights = rng.integers(20, size=shape)
        for rules in ([], ["independent"]):
            board = Domination.from_grid(*shape, blocked, rules, piece="rook", weights=weights)
            assert optimum(board, rooks) == optimum(board, branch)


def test_counts_outgrow_a_word():
    comb = nx.corona_product(nx.path_graph(100), nx.empty_graph(1))
    board = Domination.from_graph(comb)
    assert portfolio.count(board, Budget()) == 2**100
    first = list(islice(portfolio.enumerator(board, Budget()), 20))
    assert len(set(map(board.parts, first))) == 20
    assert {board.check(each) for each in first} == {100}


def test_deep_and_hub_graphs():
    path, wheel = nx.path_graph(3000), nx.wheel_graph(301)
    assert optimum(Domination.from_graph(path, rules=["independent"]), treewidth) == 1000
    for hub, expected in ((99, 99), (101, 100)):
        board = Domination.from_graph(wheel, weight=dict.fromkeys(wheel, 1) | {0: hub})
        assert optimum(board, treewidth) == expected


@pytest.mark.parametrize("method", [branch, treewidth, portfolio])
@pytest.mark.parametrize("rules", [[], ["independent"]])
def test_a_hard_graph_gets_a_placement_and_a_bound(method, rules):
    method.warm_up()
    board = Domination.from_graph(nx.random_regular_graph(5, 1500, seed=0), rules=rules)
    result = method.solve(board, Budget(0.5))
    assert result.status == "feasible"
    assert 250 <= result.bound < result.value == board.check(result.witness) < 400
    with pytest.raises(LimitReached):
        method.count(board, Budget(0.05))


def test_the_memory_limit_stops_the_dp_cleanly():
    board = Domination.from_grid(17, 17)
    result = treewidth.solve(board, Budget(60, memory_mb=20))
    assert result.status == "feasible"
    assert "memory" in result.details["note"]
    assert result.bound <= 68 <= board.check(result.witness)
