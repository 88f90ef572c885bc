from itertools import combinations

import networkx as nx
import pytest
from ortools.sat.python import cp_model

from formulations import add_connected
from problems import InputError

ENCODINGS = ["tree", "flow"]


def accepts(graph, subset, encoding, root=None, literal=lambda model, on: on):
    model = cp_model.CpModel()
    chosen = {v: literal(model, v in subset) for v in graph.nodes}
    add_connected(model, graph, chosen, root=root, encoding=encoding)
    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1
    status = solver.solve(model)
    assert status in (cp_model.OPTIMAL, cp_model.INFEASIBLE)
    return status == cp_model.OPTIMAL


def negated(model, on):
    off = model.new_bool_var("off")
    model.add(off == int(not on))
    return ~off


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("root", [None, 0])
def test_exactly_the_connected_subsets_are_accepted(encoding, root):
    graph = nx.Graph([(0, 1), (1, 2), (2, 3), (3, 4), (4, 2), (4, 4)])
    graph.add_node("alone")
    for size in range(len(graph) + 1):
        for subset in combinations(graph, size):
            connected = not subset or nx.is_connected(graph.subgraph(subset))
            expected = connected and (root is None or root in subset)
            assert accepts(graph, subset, encoding, root, negated) == expected, subset


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_plain_bools_long_paths_and_directed_graphs(encoding):
    graph = nx.path_graph(9, create_using=nx.DiGraph)
    assert accepts(graph, range(9), encoding, root=8)
    assert accepts(graph, range(9), encoding)
    assert not accepts(graph, [0, 2], encoding)
    assert accepts(nx.Graph(), [], encoding)


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_a_node_without_a_literal_is_no_bridge(encoding):
    model = cp_model.CpModel()
    add_connected(model, nx.path_graph(3), {0: True, 2: True}, encoding=encoding)
    assert cp_model.CpSolver().solve(model) == cp_model.INFEASIBLE


@pytest.mark.parametrize(
    ("chosen", "arguments", "message"),
    [
        ({0: True}, {"encoding": "flwo"}, "did you mean 'flow'"),
        ({0: True}, {"root": 1}, "root 1 has no literal"),
        ({7: True}, {}, "not in the graph: 7"),
    ],
)
def test_mistakes_are_named(chosen, arguments, message):
    with pytest.raises(InputError, match=message):
        add_connected(cp_model.CpModel(), nx.path_graph(3), chosen, **arguments)
