"""PyJobShop/PyJobShop 178; google/or-tools 2696: a circuit for each machine, with no way to leave a
machine idle.
"""

from dataclasses import dataclass
from itertools import pairwise, permutations

from solvetwice import InvalidWitness, Problem, cpsat


@dataclass(frozen=True)
class Shop(Problem):
    modes: tuple[
        tuple[tuple[int, int], ...], ...
    ]  # for each task, its choices of machine and duration
    setup: tuple[tuple[int, ...], ...]  # between two tasks that follow each other on a machine
    machines: int

    def __post_init__(self):
        n = len(self.modes)
        if (
            not n
            or len(self.setup) != n
            or any(len(row) != n or min(row) < 0 for row in self.setup)
        ):
            raise ValueError("a setup time for each pair of tasks is needed")
        for task in self.modes:
            if (
                not task
                or len(dict(task)) < len(task)
                or any(not 0 <= m < self.machines or d < 1 for m, d in task)
            ):
                raise ValueError("a task needs distinct machines and positive durations")

    def check(self, plan):  # for each task, its machine and start
        if len(plan) != len(self.modes) or any(
            m not in dict(task) or s < 0 for (m, s), task in zip(plan, self.modes, strict=False)
        ):
            raise InvalidWitness("a task is not on one of its machines")
        end = [s + dict(task)[m] for (m, s), task in zip(plan, self.modes, strict=False)]
        for a, b in pairwise(sorted(range(len(plan)), key=lambda t: tuple(plan[t]))):
            if plan[a][0] == plan[b][0] and end[a] + self.setup[a][b] > plan[b][1]:
                raise InvalidWitness(f"task {b} starts before the setup after task {a} is over")
        return max(end)


@cpsat
def reference(shop: Shop, model):
    tasks, time = range(len(shop.modes)), [dict(task) for task in shop.modes]
    horizon = sum(max(time[t].values()) + max(shop.setup[t]) for t in tasks)
    start = [model.new_int_var(0, horizon, f"start{t}") for t in tasks]
    on = {(t, m): model.new_bool_var(f"on{t}_{m}") for t in tasks for m in time[t]}
    makespan = model.new_int_var(0, horizon, "makespan")
    for t in tasks:
        model.add_exactly_one(on[t, m] for m in time[t])
        model.add(makespan >= start[t] + sum(d * on[t, m] for m, d in time[t].items()))
    for m in range(shop.machines):
        here, arcs = [t for t in tasks if m in time[t]], []
        for t in here:
            arcs += [
                (0, t + 1, model.new_bool_var("first")),
                (t + 1, 0, model.new_bool_var("last")),
            ]
            arcs.append((t + 1, t + 1, ~on[t, m]))
        for a, b in permutations(here, 2):
            arcs.append((a + 1, b + 1, follows := model.new_bool_var("follows")))
            model.add(start[b] >= start[a] + time[a][m] + shop.setup[a][b]).only_enforce_if(follows)
        if here:
            model.add_circuit([*arcs, (0, 0, model.new_bool_var("idle"))])
    model.minimize(makespan)
    return lambda solver: [(m, solver.value(start[t])) for t, m in on if solver.value(on[t, m])]


@cpsat
def wrong(shop: Shop, model):
    tasks, time = range(len(shop.modes)), [dict(task) for task in shop.modes]
    horizon = sum(max(time[t].values()) + max(shop.setup[t]) for t in tasks)
    start = [model.new_int_var(0, horizon, f"start{t}") for t in tasks]
    on = {(t, m): model.new_bool_var(f"on{t}_{m}") for t in tasks for m in time[t]}
    makespan = model.new_int_var(0, horizon, "makespan")
    for t in tasks:
        model.add_exactly_one(on[t, m] for m in time[t])
        model.add(makespan >= start[t] + sum(d * on[t, m] for m, d in time[t].items()))
    for m in range(shop.machines):
        here, arcs = [t for t in tasks if m in time[t]], []
        for t in here:
            arcs += [
                (0, t + 1, model.new_bool_var("first")),
                (t + 1, 0, model.new_bool_var("last")),
            ]
            arcs.append((t + 1, t + 1, ~on[t, m]))
        for a, b in permutations(here, 2):
            arcs.append((a + 1, b + 1, follows := model.new_bool_var("follows")))
            model.add(start[b] >= start[a] + time[a][m] + shop.setup[a][b]).only_enforce_if(follows)
        if here:
            model.add_circuit(arcs)  # slip
    model.minimize(makespan)
    return lambda solver: [(m, solver.value(start[t])) for t, m in on if solver.value(on[t, m])]


PROBLEM = Shop
SETUP = ((0, 1, 2, 1), (2, 0, 1, 3), (1, 2, 0, 1), (3, 1, 2, 0))
SAMPLE = Shop((((0, 4), (1, 5)), ((0, 3), (1, 3)), ((0, 6), (1, 4)), ((0, 2), (1, 3))), SETUP, 2)
# four tasks and six machines, as in the report
REVEALING = {
    "wrong": Shop(tuple(tuple((m, 2 + (t + m) % 4) for m in range(6)) for t in range(4)), SETUP, 6)
}
