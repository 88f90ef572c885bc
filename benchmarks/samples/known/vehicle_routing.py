"""Capacitated vehicle routing. Node 0 is the depot; at most `vehicles` routes; minimise the
distance.
"""

from dataclasses import dataclass
from itertools import combinations, permutations

from solvetwice import InvalidWitness, Problem, cpsat


@dataclass(frozen=True)
class Routing(Problem):
    distance: tuple[tuple[int, ...], ...]
    demand: tuple[int, ...]  # the depot's is 0
    capacity: int
    vehicles: int

    def __post_init__(self):
        n = len(self.demand)
        if n < 2 or len(self.distance) != n or any(len(row) != n for row in self.distance):
            raise ValueError("need a square matrix, a depot and a customer")
        if (
            self.capacity < 1
            or self.vehicles < 1
            or any(d < 0 for row in self.distance for d in row)
        ):
            raise ValueError("bad fleet or distance")
        if self.demand[0] or any(not 0 <= q <= self.capacity for q in self.demand):
            raise ValueError("bad demand")

    def check(self, routes):
        if sorted(i for route in routes for i in route) != list(range(1, len(self.demand))):
            raise InvalidWitness("each customer must be visited once")
        if len(routes) > self.vehicles or not all(routes):
            raise InvalidWitness("too many routes, or an empty one")
        if any(sum(self.demand[i] for i in route) > self.capacity for route in routes):
            raise InvalidWitness("a vehicle is overloaded")
        return sum(
            self.distance[i][j]
            for route in routes
            for i, j in zip([0, *route], [*route, 0], strict=False)
        )


PROBLEM = Routing


def routes(p, model):
    n = len(p.demand)
    arc = {(i, j): model.new_bool_var(f"arc{i}_{j}") for i, j in permutations(range(n), 2)}
    model.add_multiple_circuit([(i, j, x) for (i, j), x in arc.items()])
    fleet = sum(arc[0, j] for j in range(1, n))
    model.add(fleet <= p.vehicles)
    model.minimize(sum(p.distance[i][j] * x for (i, j), x in arc.items()))

    def decode(solver):
        after = {i: j for (i, j), x in arc.items() if i and solver.value(x)}
        found = [[j] for j in range(1, n) if solver.value(arc[0, j])]
        for route in found:
            while after[route[-1]]:
                route.append(after[route[-1]])
        return found

    return arc, fleet, decode


def loads(p, model, arc):
    load = [model.new_int_var(q, p.capacity, f"load{i}") for i, q in enumerate(p.demand)]
    for (i, j), x in arc.items():
        if i and j:
            model.add(load[j] >= load[i] + p.demand[j]).only_enforce_if(x)


@cpsat
def reference(p: Routing, model):
    arc, _fleet, decode = routes(p, model)
    loads(p, model, arc)
    return decode


@cpsat
def right_fancy(p: Routing, model):
    arc, fleet, decode = routes(p, model)
    n, q, cap, d = len(p.demand), p.demand, p.capacity, p.distance
    load = [model.new_int_var(q[i], cap, f"load{i}") for i in range(n)]
    for i, j in permutations(range(1, n), 2):  # Kara, Laporte and Bektas' lifting
        model.add(
            load[i] - load[j] + cap * arc[i, j] + (cap - q[i] - q[j]) * arc[j, i] <= cap - q[j]
        )
        if q[i] + q[j] > cap:
            model.add(arc[i, j] == 0)
    for i in range(1, n):
        model.add(load[i] <= cap - (cap - q[i]) * arc[0, i])
    model.add(fleet >= -(-sum(q) // cap))
    if all(d[i][j] == d[j][i] for i, j in arc):  # routes can be reversed
        model.add(
            sum(j * arc[0, j] for j in range(1, n)) <= sum(j * arc[j, 0] for j in range(1, n))
        )
    if all(d[i][j] <= d[i][0] + d[0][j] for i, j in permutations(range(1, n), 2)):  # and merged
        model.add(fleet <= max(1, -(-2 * sum(q) // cap)))
    return decode


@cpsat
def wrong_a(p: Routing, model):
    """Too loose: as in the TSP, only sets of up to half the nodes get a capacity inequality."""
    arc, fleet, decode = routes(p, model)
    n = len(p.demand)
    model.add(fleet >= -(-sum(p.demand) // p.capacity))
    for size in range(2, n // 2 + 2):  # slip
        for group in combinations(range(1, n), size):
            needed = -(-sum(p.demand[i] for i in group) // p.capacity)
            if needed > 1:
                model.add(sum(arc[pair] for pair in permutations(group, 2)) <= size - needed)
    return decode


@cpsat
def wrong_b(p: Routing, model):
    """Too tight: merging two half-empty routes pays only under the triangle inequality."""
    arc, fleet, decode = routes(p, model)
    loads(p, model, arc)
    model.add(fleet <= max(1, -(-2 * sum(p.demand) // p.capacity)))  # slip
    return decode


SAMPLE = Routing(
    distance=(
        (0, 51, 30, 26, 21, 35, 48),
        (51, 0, 32, 47, 33, 21, 9),
        (30, 32, 0, 44, 26, 30, 35),
        (26, 47, 44, 0, 18, 26, 40),
        (21, 33, 26, 18, 0, 14, 28),
        (35, 21, 30, 26, 14, 0, 14),
        (48, 9, 35, 40, 28, 14, 0),
    ),
    demand=(0, 3, 6, 3, 9, 6, 6),
    capacity=13,
    vehicles=5,
)

REVEALING = {
    "wrong_a": Routing(
        distance=(
            (0, 10, 11, 12, 13, 14, 15, 10),
            (10, 0, 1, 2, 3, 4, 5, 20),
            (11, 1, 0, 1, 2, 3, 4, 21),
            (12, 2, 1, 0, 1, 2, 3, 22),
            (13, 3, 2, 1, 0, 1, 2, 23),
            (14, 4, 3, 2, 1, 0, 1, 24),
            (15, 5, 4, 3, 2, 1, 0, 25),
            (10, 20, 21, 22, 23, 24, 25, 0),
        ),
        demand=(0, 2, 2, 2, 2, 2, 2, 2),
        capacity=11,
        vehicles=3,
    ),
    "wrong_b": Routing(
        distance=((0, 1, 1), (1, 0, 5), (1, 5, 0)),
        demand=(0, 2, 3),
        capacity=10,
        vehicles=2,
    ),
}
