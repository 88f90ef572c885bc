"""Capacitated lot sizing for one product, with a smallest batch. The data are plain tuples."""

from dataclasses import dataclass

from solvetwice import InvalidWitness, Problem, cpsat


@dataclass(frozen=True)
class LotSizing(Problem):
    """Choose how much to make each week, so that all demand is met on time at the least cost."""

    demand: tuple[int, ...]
    capacity: tuple[int, ...]
    unit_cost: tuple[int, ...]
    setup_cost: int  # for each week in which anything is made
    holding_cost: int  # for each unit in stock at the end of a week
    min_batch: int
    opening_stock: int

    def check(self, make):
        if len(make) != len(self.demand):
            raise InvalidWitness("every week needs an amount")
        stock, cost = self.opening_stock, 0
        for t, amount in enumerate(make):
            if amount and not self.min_batch <= amount <= self.capacity[t]:
                raise InvalidWitness(f"week {t} cannot make {amount}")
            stock += amount - self.demand[t]
            if stock < 0:
                raise InvalidWitness(f"week {t} runs short")
            cost += self.unit_cost[t] * amount + self.holding_cost * stock
            cost += self.setup_cost if amount else 0
        return cost


PROBLEM = LotSizing


def flows(data, model, most):
    """Amounts, setups and stocks, with at most most[t] made in week t."""
    make, setup, stock = [], [], []
    room = data.opening_stock + sum(data.capacity)
    for t, demand in enumerate(data.demand):
        make.append(model.new_int_var(0, data.capacity[t], f"make{t}"))
        setup.append(model.new_bool_var(f"setup{t}"))
        stock.append(model.new_int_var(0, room, f"stock{t}"))
        model.add(make[t] <= most[t] * setup[t])
        model.add(make[t] >= max(1, data.min_batch) * setup[t])
        model.add(stock[t] == (stock[t - 1] if t else data.opening_stock) + make[t] - demand)
    return make, setup, stock


def total_cost(data, make, setup, stock):
    making = sum(data.unit_cost[t] * amount for t, amount in enumerate(make))
    return making + data.setup_cost * sum(setup) + data.holding_cost * sum(stock)


def decoder(make):
    return lambda solver: [solver.value(amount) for amount in make]


@cpsat
def reference(data: LotSizing, model):
    """The stock balance, with the capacity as the big M."""
    make, setup, stock = flows(data, model, data.capacity)
    model.minimize(total_cost(data, make, setup, stock))
    return decoder(make)


@cpsat
def right_fancy(data: LotSizing, model):
    """Has a smaller big M, and says that a week with no setup lives on its stock."""
    most = [
        min(capacity, max(data.min_batch, sum(data.demand[t:])))
        for t, capacity in enumerate(data.capacity)
    ]
    make, setup, stock = flows(data, model, most)
    for t in range(1, len(make)):
        model.add(stock[t - 1] >= data.demand[t] * (1 - setup[t]))
        model.add(stock[t - 1] < sum(data.demand[t:])).only_enforce_if(setup[t])
    model.minimize(total_cost(data, make, setup, stock))
    return decoder(make)


# Right on 60 of 60 (100%) ordinary random instances.
@cpsat
def wrong_a(data: LotSizing, model):
    """Too tight: the big M is the demand still to come, which may be less than one batch."""
    most = [sum(data.demand[t:]) for t in range(len(data.demand))]  # slip
    make, setup, stock = flows(data, model, most)
    model.minimize(total_cost(data, make, setup, stock))
    return decoder(make)


# Right on 60 of 60 (100%) ordinary random instances.
@cpsat
def wrong_b(data: LotSizing, model):
    """Wrong objective: takes the last stock to be zero, and so never charges for it."""
    make, setup, stock = flows(data, model, data.capacity)
    model.minimize(total_cost(data, make, setup, stock[:-1]))  # slip
    return decoder(make)


# Right on 60 of 60 (100%) ordinary random instances.
@cpsat
def wrong_c(data: LotSizing, model):
    """Too tight: asks for a setup a week early when the opening stock runs out exactly."""
    make, setup, stock = flows(data, model, data.capacity)
    for t in range(len(make)):
        if sum(data.demand[: t + 1]) >= data.opening_stock:  # slip
            model.add_bool_or(setup[: t + 1])
            break
    model.minimize(total_cost(data, make, setup, stock))
    return decoder(make)


SAMPLE = LotSizing(
    demand=(42, 65, 31, 58, 74, 27, 49, 61),
    capacity=(120, 140, 110, 150, 130, 100, 140, 120),
    unit_cost=(6, 7, 5, 6, 8, 5, 7, 6),
    setup_cost=180,
    holding_cost=2,
    min_batch=30,
    opening_stock=25,
)

REVEALING = {
    "wrong_a": LotSizing((70, 55, 20), (100, 30, 90), (6, 7, 5), 150, 2, 30, 5),
    "wrong_b": LotSizing((20, 15), (100, 90), (6, 7), 150, 2, 40, 10),
    "wrong_c": LotSizing((35, 50, 40), (120, 110, 130), (6, 5, 7), 150, 2, 30, 35),
}
