"""The heaviest clique of a networkx graph whose nodes have a positive "weight"."""

from dataclasses import dataclass
from itertools import combinations

import networkx as nx

from solvetwice import InvalidWitness, Problem, cpsat


@dataclass(frozen=True)
class WeightedClique(Problem):
    """Choose nodes that are all joined to each other, with the greatest total weight."""

    graph: nx.Graph
    maximises = True

    def weight(self, nodes):
        return sum(self.graph.nodes[v]["weight"] for v in nodes)

    def check(self, clique):
        if len(set(clique)) != len(clique) or any(v not in self.graph for v in clique):
            raise InvalidWitness("a node is repeated or unknown")
        for u, v in combinations(clique, 2):
            if not self.graph.has_edge(u, v):
                raise InvalidWitness(f"{u} and {v} are not joined")
        return self.weight(clique)


PROBLEM = WeightedClique


def choices(data, model):
    """One variable for each node, and the objective."""
    take = {v: model.new_bool_var(f"take {v}") for v in data.graph}
    model.maximize(sum(data.weight([v]) * x for v, x in take.items()))
    return take


def forbid_gaps(graph, model, take):
    for u, v in combinations(graph, 2):
        if not graph.has_edge(u, v):
            model.add_at_most_one(take[u], take[v])


def greedy_clique(data):
    clique = []
    for v in sorted(data.graph, key=lambda v: -data.weight([v])):
        if all(data.graph.has_edge(u, v) for u in clique):
            clique.append(v)
    return clique


def decoder(take):
    return lambda solver: [v for v, x in take.items() if solver.value(x)]


@cpsat
def reference(data: WeightedClique, model):
    """At most one of any two nodes that are not joined."""
    take = choices(data, model)
    forbid_gaps(data.graph, model, take)
    return decoder(take)


@cpsat
def right_fancy(data: WeightedClique, model):
    """Adds colour classes, and drops nodes that are dominated or have light surroundings."""
    graph, take = data.graph, choices(data, model)
    forbid_gaps(graph, model, take)
    colour = nx.greedy_color(graph)
    for c in set(colour.values()):
        model.add_at_most_one(take[v] for v in graph if colour[v] == c)
    known = data.weight(greedy_clique(data))
    rank = {v: (data.weight([v]), i) for i, v in enumerate(graph)}
    for v in graph:
        beaten = any(
            rank[u] > rank[v] and set(graph[v]) <= set(graph[u]) for u in nx.non_neighbors(graph, v)
        )
        if beaten or data.weight({v, *graph[v]}) < known:
            model.add(take[v] == 0)
    return decoder(take)


# Right on 60 of 60 (100%) ordinary random instances.
@cpsat
def wrong_a(data: WeightedClique, model):
    """Too tight: drops nodes of low degree, as if the heaviest clique were also the largest."""
    graph, take = data.graph, choices(data, model)
    forbid_gaps(graph, model, take)
    known = greedy_clique(data)
    for v in graph:
        if graph.degree(v) + 1 < len(known):  # slip
            model.add(take[v] == 0)
    return decoder(take)


# Right on 60 of 60 (100%) ordinary random instances.
@cpsat
def wrong_b(data: WeightedClique, model):
    """Too loose: looks for missing edges only within each connected part of the graph."""
    graph, take = data.graph, choices(data, model)
    for v in graph:
        steps = nx.single_source_shortest_path_length(graph, v)
        strangers = [u for u in steps if steps[u] > 1]  # slip
        model.add_bool_and([~take[u] for u in strangers]).only_enforce_if(take[v])
    return decoder(take)


# Right on 60 of 60 (100%) ordinary random instances.
@cpsat
def wrong_c(data: WeightedClique, model):
    """Too tight: drops both of two nodes that have the same neighbours and the same weight."""
    graph, take = data.graph, choices(data, model)
    forbid_gaps(graph, model, take)
    for v in graph:
        rivals = [u for u in nx.non_neighbors(graph, v) if set(graph[v]) <= set(graph[u])]
        if any(data.weight([u]) >= data.weight([v]) for u in rivals):  # slip
            model.add(take[v] == 0)
    return decoder(take)


def from_edges(weights, edges):
    graph = nx.Graph()
    graph.add_nodes_from((v, {"weight": weight}) for v, weight in weights.items())
    graph.add_edges_from(tuple(edge) for edge in edges.split())
    return WeightedClique(graph)


SAMPLE = from_edges(
    dict(zip("abcdefghijkl", (12, 7, 18, 9, 14, 5, 16, 11, 8, 19, 6, 13), strict=True)),
    "ab ac ae ag ah ak bc bd bf bi bl cd ce ch ck de df dg dj "
    "eg eh el fg fi fj fk gi gl hi hk hl ij jk jl",
)

REVEALING = {
    "wrong_a": from_edges(
        {"a": 15, "b": 3, "c": 4, "d": 13, "e": 14, "f": 2}, "ab ac af bc bf cf cd de"
    ),
    "wrong_b": from_edges({"a": 9, "b": 6, "c": 11, "d": 7, "e": 12}, "ab bc de"),
    "wrong_c": from_edges({"a": 10, "b": 7, "c": 10, "d": 4}, "ab bc bd"),
}
