"""Gecode/gecode 151: a tour model reads a distance of 0 as "no road". TSPLIB's br17 has such roads
(87 for 39).
"""

from dataclasses import dataclass

from solvetwice import InvalidWitness, Problem, cpsat


@dataclass(frozen=True)
class Tour(Problem):
    distance: tuple[tuple[int, ...], ...]

    def __post_init__(self):
        n = len(self.distance)
        if n < 2 or any(len(row) != n or min(row) < 0 for row in self.distance):
            raise ValueError("a square matrix of distances is needed")

    def check(self, order):
        if sorted(order) != list(range(len(self.distance))):
            raise InvalidWitness("not every city once")
        return sum(self.distance[order[k - 1]][order[k]] for k in range(len(order)))


def walk(solver, arc):
    after = {i: j for (i, j), used in arc.items() if solver.value(used)}
    order = [0]
    while after[order[-1]] != 0:
        order.append(after[order[-1]])
    return order


@cpsat(parameters={"linearization_level": 2})
def reference(tour: Tour, model):
    cities = range(len(tour.distance))
    arc = {(i, j): model.new_bool_var(f"arc{i}_{j}") for i in cities for j in cities if i != j}
    model.add_circuit([(i, j, used) for (i, j), used in arc.items()])
    model.minimize(sum(tour.distance[i][j] * used for (i, j), used in arc.items()))
    return lambda solver: walk(solver, arc)


@cpsat(parameters={"linearization_level": 2})
def wrong(tour: Tour, model):
    cities = range(len(tour.distance))
    arc = {(i, j): model.new_bool_var(f"arc{i}_{j}") for i in cities for j in cities if i != j}
    for i, j in arc:
        if tour.distance[i][j] == 0:
            model.add(arc[i, j] == 0)  # slip
    model.add_circuit([(i, j, used) for (i, j), used in arc.items()])
    model.minimize(sum(tour.distance[i][j] * used for (i, j), used in arc.items()))
    return lambda solver: walk(solver, arc)


PROBLEM = Tour
SAMPLE = Tour(((0, 7, 4, 9, 6), (5, 0, 8, 3, 7), (6, 2, 0, 8, 5), (9, 4, 7, 0, 2), (3, 8, 6, 5, 0)))
BR17 = """
0 3 5 48 48 8 8 5 5 3 3 0 3 5 8 8 5
3 0 3 48 48 8 8 5 5 0 0 3 0 3 8 8 5
5 3 0 72 72 48 48 24 24 3 3 5 3 0 48 48 24
48 48 74 0 0 6 6 12 12 48 48 48 48 74 6 6 12
48 48 74 0 0 6 6 12 12 48 48 48 48 74 6 6 12
8 8 50 6 6 0 0 8 8 8 8 8 8 50 0 0 8
8 8 50 6 6 0 0 8 8 8 8 8 8 50 0 0 8
5 5 26 12 12 8 8 0 0 5 5 5 5 26 8 8 0
5 5 26 12 12 8 8 0 0 5 5 5 5 26 8 8 0
3 0 3 48 48 8 8 5 5 0 0 3 0 3 8 8 5
3 0 3 48 48 8 8 5 5 0 0 3 0 3 8 8 5
0 3 5 48 48 8 8 5 5 3 3 0 3 5 8 8 5
3 0 3 48 48 8 8 5 5 0 0 3 0 3 8 8 5
5 3 0 72 72 48 48 24 24 3 3 5 3 0 48 48 24
8 8 50 6 6 0 0 8 8 8 8 8 8 50 0 0 8
8 8 50 6 6 0 0 8 8 8 8 8 8 50 0 0 8
5 5 26 12 12 8 8 0 0 5 5 5 5 26 8 8 0
"""  # TSPLIB's br17, with a diagonal of 0
REVEALING = {
    "wrong": Tour(tuple(tuple(map(int, row.split())) for row in BR17.strip().splitlines()))
}
