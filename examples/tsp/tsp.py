"""The travelling salesman problem, read from TSPLIB files, and three formulations for CP-SAT."""

from dataclasses import dataclass
from itertools import permutations

from vrplib.parse import parse_vrplib

from solvetwice import InvalidWitness, Problem, cpsat


@dataclass(frozen=True)
class Tsp(Problem):
    cities: int
    distance: tuple[tuple[int, ...], ...]

    @classmethod
    def from_text(cls, text):
        exact = parse_vrplib(text)["edge_weight"]  # TSPLIB rounds, and vrplib does not
        return cls(len(exact), tuple(tuple(int(d + 0.5) for d in row) for row in exact))

    def check(self, tour):
        if sorted(tour) != list(range(self.cities)):
            raise InvalidWitness("a tour visits each city once")
        return sum(self.distance[tour[k - 1]][tour[k]] for k in range(self.cities))


def arcs(tsp, model):
    """A Boolean for each arc, with one into and one out of each city, and the objective."""
    used = {arc: model.new_bool_var(f"used{arc}") for arc in permutations(range(tsp.cities), 2)}
    for i in range(tsp.cities):
        model.add_exactly_one(used[i, j] for j in range(tsp.cities) if j != i)
        model.add_exactly_one(used[j, i] for j in range(tsp.cities) if j != i)
    model.minimize(sum(tsp.distance[i][j] * used[i, j] for i, j in used))
    return used


def tour(tsp, used, solver):
    successor = {i: j for i, j in used if solver.value(used[i, j])}
    visited = [0]
    while len(visited) < tsp.cities:
        visited.append(successor[visited[-1]])
    return visited


@cpsat
def order(tsp: Tsp, model):
    """After Miller, Tucker and Zemlin: a city's position is greater than its predecessor's."""
    used, last = arcs(tsp, model), tsp.cities - 1
    position = {i: model.new_int_var(1, last, f"position{i}") for i in range(1, tsp.cities)}
    for i, j in permutations(position, 2):
        model.add(position[i] + 1 <= position[j] + last * (1 - used[i, j]))
    return lambda solver: tour(tsp, used, solver)


@cpsat
def flow(tsp: Tsp, model):
    """After Gavish and Graves: the first city sends one unit of flow to each of the others."""
    used, last = arcs(tsp, model), tsp.cities - 1
    sent = {arc: model.new_int_var(0, last, f"sent{arc}") for arc in used}
    for arc in used:
        model.add(sent[arc] <= last * used[arc])
    for i in range(1, tsp.cities):
        model.add(sum(sent[j, i] - sent[i, j] for j in range(tsp.cities) if j != i) == 1)
    return lambda solver: tour(tsp, used, solver)


@cpsat
def circuit(tsp: Tsp, model):
    """The solver's global constraint rules out subtours."""
    used = arcs(tsp, model)
    model.add_circuit((i, j, used[i, j]) for i, j in used)
    return lambda solver: tour(tsp, used, solver)
