"""Capacitated facility location with one site for each customer. The data are numpy arrays."""

from dataclasses import dataclass

import numpy as np

from solvetwice import InvalidWitness, Problem, mip


@dataclass(frozen=True)
class FacilityLocation(Problem):
    """Open sites and assign the customers to them at the least cost."""

    rent: np.ndarray  # for each site
    capacity: np.ndarray  # for each site
    demand: np.ndarray  # for each customer
    cost: np.ndarray  # cost[site, customer] of serving the whole demand

    def check(self, plan):
        opened, site_of = plan
        if len(site_of) != len(self.demand):
            raise InvalidWitness("every customer needs one site")
        load = dict.fromkeys(opened, 0)
        for j, i in enumerate(site_of):
            if i not in load:
                raise InvalidWitness(f"customer {j} goes to a closed site")
            load[i] += self.demand[j]
        for i in load:
            if not 0 <= i < len(self.rent) or load[i] > self.capacity[i]:
                raise InvalidWitness(f"site {i} is unknown or overloaded")
        transport = sum(int(self.cost[i, j]) for j, i in enumerate(site_of))
        return transport + sum(int(self.rent[i]) for i in load)


PROBLEM = FacilityLocation


def assignment(data, model):
    """Each customer goes to one open site."""
    sites, customers = range(len(data.rent)), range(len(data.demand))
    opened = [model.new_bool_var(f"open{i}") for i in sites]
    serve = [[model.new_bool_var(f"serve{i}_{j}") for j in customers] for i in sites]
    for j in customers:
        model.add(sum(serve[i][j] for i in sites) == 1)
        for i in sites:
            model.add(serve[i][j] <= opened[i])
    return opened, serve


def dot(numbers, variables):
    return sum(int(a) * x for a, x in zip(numbers, variables, strict=True))


def limit_loads(data, model, opened, serve):
    for i, row in enumerate(serve):
        model.add(dot(data.demand, row) <= int(data.capacity[i]) * opened[i])


def transport(cost, serve):
    return sum(dot(cost[i], row) for i, row in enumerate(serve))


def decoder(opened, serve):
    def decode(solver):
        site_of = [
            next(i for i, x in enumerate(column) if solver.value(x) > 0.5)
            for column in zip(*serve, strict=True)
        ]
        return [i for i, y in enumerate(opened) if solver.value(y) > 0.5], site_of

    return decode


@mip
def reference(data: FacilityLocation, model):
    """The textbook model."""
    opened, serve = assignment(data, model)
    limit_loads(data, model, opened, serve)
    model.minimize(dot(data.rent, opened) + transport(data.cost, serve))
    return decoder(opened, serve)


@mip
def right_fancy(data: FacilityLocation, model):
    """Adds a least number of sites, keeps big customers apart, and closes idle sites."""
    opened, serve = assignment(data, model)
    limit_loads(data, model, opened, serve)
    room = np.cumsum([0, *sorted(data.capacity, reverse=True)])
    model.add(sum(opened) >= int(np.searchsorted(room, data.demand.sum())))
    for i, row in enumerate(serve):
        big = np.flatnonzero(2 * data.demand > data.capacity[i])
        model.add(sum(row[j] for j in big) <= opened[i])
        if data.rent[i] >= 0:
            model.add(opened[i] <= sum(row))
    model.minimize(dot(data.rent, opened) + transport(data.cost, serve))
    return decoder(opened, serve)


# Right on 60 of 60 (100%) ordinary random instances.
@mip
def wrong_a(data: FacilityLocation, model):
    """Too tight: the least number of sites is one too high when the division is exact."""
    opened, serve = assignment(data, model)
    limit_loads(data, model, opened, serve)
    needed = int(data.demand.sum()) // int(data.capacity.max()) + 1  # slip
    model.add(sum(opened) >= needed)
    model.minimize(dot(data.rent, opened) + transport(data.cost, serve))
    return decoder(opened, serve)


# Right on 60 of 60 (100%) ordinary random instances.
@mip
def wrong_b(data: FacilityLocation, model):
    """Too tight: closes a site if another is cheaper and as large, though both may be needed."""
    opened, serve = assignment(data, model)
    limit_loads(data, model, opened, serve)
    for i, y in enumerate(opened):
        nearer = (data.cost <= data.cost[i]).all(axis=1)
        if (nearer & (data.rent < data.rent[i]) & (data.capacity >= data.capacity[i])).any():
            model.add(y == 0)  # slip
    model.minimize(dot(data.rent, opened) + transport(data.cost, serve))
    return decoder(opened, serve)


# Right on 60 of 60 (100%) ordinary random instances.
@mip
def wrong_c(data: FacilityLocation, model):
    """Too loose: skips the load limit of a site with room for all but the smallest customer."""
    opened, serve = assignment(data, model)
    running_load = np.cumsum(np.sort(data.demand)[::-1])
    for i, row in enumerate(serve):
        fitting = np.searchsorted(running_load, data.capacity[i], side="right")
        if fitting < len(row) - 1:  # slip
            model.add(dot(data.demand, row) <= int(data.capacity[i]) * opened[i])
    model.minimize(dot(data.rent, opened) + transport(data.cost, serve))
    return decoder(opened, serve)


SAMPLE = FacilityLocation(
    rent=np.array([210, 165, 280, 190, 245]),
    capacity=np.array([68, 52, 87, 59, 74]),
    demand=np.array([14, 22, 9, 17, 25, 11, 19, 8, 16, 21]),
    cost=np.array(
        [
            [24, 61, 38, 77, 45, 19, 83, 52, 30, 66],
            [58, 27, 71, 33, 80, 49, 22, 64, 75, 41],
            [43, 50, 16, 59, 28, 72, 47, 35, 68, 23],
            [79, 36, 55, 21, 63, 40, 69, 18, 44, 85],
            [31, 74, 62, 48, 37, 57, 29, 81, 26, 53],
        ]
    ),
)

REVEALING = {
    "wrong_a": FacilityLocation(
        rent=np.array([200, 180]),
        capacity=np.array([50, 40]),
        demand=np.array([20, 12, 18]),
        cost=np.array([[30, 45, 25], [50, 20, 60]]),
    ),
    "wrong_b": FacilityLocation(
        rent=np.array([150, 170, 290]),
        capacity=np.array([45, 40, 42]),
        demand=np.array([24, 19, 21]),
        cost=np.array([[20, 30, 25], [28, 35, 40], [70, 22, 65]]),
    ),
    "wrong_c": FacilityLocation(
        rent=np.array([160, 220]),
        capacity=np.array([50, 70]),
        demand=np.array([25, 9, 21]),
        cost=np.array([[30, 45, 25], [50, 20, 60]]),
    ),
}
