"""What a user would write in place of the search from a sample: a generator for each problem.

Each takes `number(low, high)` and the ranges of sizes and values. With Hypothesis's draws and wide
ranges it is a strategy. With random draws and the sample's ranges it gives plain random instances.
"""

from itertools import combinations


def table(number, rows, columns, values):
    return tuple(tuple(number(*values) for _ in range(columns)) for _ in range(rows))


def square(number, side, values):
    rows = table(number, side, side, values)
    return tuple(tuple(0 if i == j else rows[i][j] for j in range(side)) for i in range(side))


def edges(number, nodes):
    return tuple(pair for pair in combinations(range(nodes), 2) if number(0, 1))


def packing(problem, number, sizes, values):
    capacity = number(1, values[1]) if sizes[0] < sizes[1] else 100
    items = (number(max(1, values[0]), min(values[1], capacity)) for _ in range(number(*sizes)))
    return problem(tuple(items), capacity)


def shop(problem, number, sizes, values):
    tasks, machines = number(*sizes), number(1, 4) if sizes[0] < sizes[1] else 2

    def modes():
        able = [m for m in range(machines) if number(0, 3)] or [0]
        return tuple((m, number(max(1, values[0]), values[1])) for m in able)

    return problem(tuple(modes() for _ in range(tasks)), square(number, tasks, values), machines)


def colouring(problem, number, sizes, values):
    nodes = number(*sizes)
    return problem(nodes, edges(number, nodes))


def colouring_with_cliques(problem, number, sizes, values):
    pairs = edges(number, nodes := number(*sizes))
    cliques = [*pairs, *((v,) for v in range(nodes) if sizes[0] < sizes[1])]
    return problem(nodes, pairs, tuple(clique for clique in cliques if not number(0, 5)))


def job_shop(problem, number, sizes, values):
    def job():
        if sizes[0] < sizes[1]:
            return tuple((number(0, 2), number(*values)) for _ in range(number(1, 4)))
        return tuple((m, number(*values)) for m in sorted(range(3), key=lambda _: number(0, 99)))

    return problem(tuple(job() for _ in range(number(*sizes))))


def roster(problem, number, sizes, values):
    workers, days = number(1, 4) if sizes[0] < sizes[1] else 3, number(*sizes)
    demand = tuple(number(min(1, values[0]), min(2, workers)) for _ in range(days))
    return problem(table(number, workers, days, values), demand, number(min(sizes[0], 3), 3))


def steiner(problem, number, sizes, values):
    nodes = number(*sizes)
    roads = tuple((u, v, number(*values)) for u, v in edges(number, nodes))
    return problem(nodes, roads, (0, *(v for v in range(1, nodes) if number(0, 1))))


def routing(problem, number, sizes, values):
    nodes = number(*sizes)
    capacity = number(1, 15) if sizes[0] < sizes[1] else 13
    demand = (0, *(number(min(values[0], 3), min(9, capacity)) for _ in range(1, nodes)))
    return problem(square(number, nodes, values), demand, capacity, number(min(sizes[0], 5), 5))


def tour(problem, number, sizes, values):
    return problem(square(number, number(*sizes), values))


# By file: the generator, a strategy's sizes and values, and the sample's size and values.
GENERATORS = {
    "bin_packing": (packing, (1, 9), (1, 100), 8, (10, 70)),
    "ghost_arcs": (shop, (1, 5), (0, 9), 4, (1, 6)),
    "graph_colouring": (colouring, (1, 10), (0, 0), 13, (0, 0)),
    "idle_machine": (shop, (1, 5), (0, 9), 4, (1, 6)),
    "job_shop": (job_shop, (1, 4), (0, 9), 4, (1, 9)),
    "last_window": (roster, (1, 10), (0, 9), 7, (1, 6)),
    "negative_edges": (steiner, (2, 7), (-9, 9), 6, (1, 6)),
    "shared_colour": (colouring_with_cliques, (1, 9), (0, 0), 11, (0, 0)),
    "vehicle_routing": (routing, (2, 8), (0, 50), 7, (9, 51)),
    "zero_arcs": (tour, (2, 7), (0, 9), 5, (2, 9)),
}
