"""Project scheduling with shared resources and waiting times. The data are keyed by names."""

from dataclasses import dataclass, field
from graphlib import TopologicalSorter
from itertools import combinations, pairwise

from solvetwice import InvalidWitness, Problem, cpsat


@dataclass
class Task:
    days: int
    needs: dict[str, int]
    after: dict[str, int] = field(default_factory=dict)  # earlier task: days to wait after it


@dataclass(frozen=True)
class Project(Problem):
    """Give each task a start day so that the project ends as early as possible."""

    resources: dict[str, int]
    tasks: dict[str, Task]

    def __post_init__(self):
        if not self.tasks or any(units < 1 for units in self.resources.values()):
            raise ValueError("a project needs a task, and a unit or more of each resource")
        for name, task in self.tasks.items():
            if task.days < 1:
                raise ValueError(f"{name} must last a day or more")
            if any(not 0 < units <= self.resources.get(r, 0) for r, units in task.needs.items()):
                raise ValueError(f"{name} has a need that cannot be met")
            if any(other not in self.tasks or wait < 0 for other, wait in task.after.items()):
                raise ValueError(f"{name} follows an unknown task, or has a negative wait")
        self.in_order()  # a cycle raises a ValueError

    def in_order(self):
        graph = {name: list(task.after) for name, task in self.tasks.items()}
        return list(TopologicalSorter(graph).static_order())

    def check(self, start):
        if set(start) != set(self.tasks) or min(start.values()) < 0:
            raise InvalidWitness("every task needs a start on day 0 or later")
        end = {name: start[name] + task.days for name, task in self.tasks.items()}
        for name, task in self.tasks.items():
            if any(start[name] < end[other] + wait for other, wait in task.after.items()):
                raise InvalidWitness(f"{name} starts too early")
            running = [t for n, t in self.tasks.items() if start[n] <= start[name] < end[n]]
            for resource, units in self.resources.items():
                if sum(t.needs.get(resource, 0) for t in running) > units:
                    raise InvalidWitness(f"too little of {resource} on day {start[name]}")
        return max(end.values())


PROBLEM = Project


def serial_length(project):
    """Long enough to do the tasks one at a time."""
    return sum(t.days + max(t.after.values(), default=0) for t in project.tasks.values())


def schedule(project, model, horizon):
    """The starts, the resource limits and the objective."""
    start, span = {}, {}
    finish = model.new_int_var(0, horizon, "finish")
    for name, task in project.tasks.items():
        start[name] = model.new_int_var(0, horizon - task.days, f"start {name}")
        span[name] = model.new_fixed_size_interval_var(start[name], task.days, name)
        model.add(finish >= start[name] + task.days)
    for resource, units in project.resources.items():
        use = {n: t.needs[resource] for n, t in project.tasks.items() if resource in t.needs}
        model.add_cumulative([span[n] for n in use], list(use.values()), units)
    model.minimize(finish)
    return start, span, finish


def keep_order(project, model, start):
    for name, task in project.tasks.items():
        for other, wait in task.after.items():
            model.add(start[name] >= start[other] + project.tasks[other].days + wait)


def decoder(start):
    return lambda solver: {name: solver.value(day) for name, day in start.items()}


@cpsat
def reference(project: Project, model):
    """One cumulative constraint for each resource."""
    start, _, _ = schedule(project, model, serial_length(project))
    keep_order(project, model, start)
    return decoder(start)


@cpsat
def right_fancy(project: Project, model):
    """Adds work bounds, keeps heavy tasks apart, and orders interchangeable tasks."""
    tasks = project.tasks
    start, span, finish = schedule(project, model, serial_length(project))
    keep_order(project, model, start)
    for resource, units in project.resources.items():
        use = {name: task.needs.get(resource, 0) for name, task in tasks.items()}
        model.add(units * finish >= sum(use[name] * tasks[name].days for name in tasks))
        model.add_no_overlap([span[name] for name in tasks if 2 * use[name] > units])
    for a, b in combinations(tasks, 2):
        if tasks[a] == tasks[b] and all(t.after.get(a) == t.after.get(b) for t in tasks.values()):
            model.add(start[a] <= start[b])
    return decoder(start)


# Right on 60 of 60 (100%) ordinary random instances.
@cpsat
def wrong_a(project: Project, model):
    """Too loose: drops a link that a chain of others implies, and loses its waiting time."""
    start, _, _ = schedule(project, model, serial_length(project))
    earlier = {}
    for name in project.in_order():
        after = project.tasks[name].after
        implied = set().union(*(earlier[other] for other in after))
        earlier[name] = implied | set(after)
        for other, wait in after.items():
            if other not in implied:  # slip
                model.add(start[name] >= start[other] + project.tasks[other].days + wait)
    return decoder(start)


# Right on 60 of 60 (100%) ordinary random instances.
@cpsat
def wrong_b(project: Project, model):
    """Too tight: orders tasks that look alike, though different tasks may follow them."""
    start, _, _ = schedule(project, model, serial_length(project))
    keep_order(project, model, start)
    alike = {}
    for name, task in project.tasks.items():
        key = task.days, frozenset(task.needs.items()), frozenset(task.after.items())  # slip
        alike.setdefault(key, []).append(name)
    for names in alike.values():
        for a, b in pairwise(names):
            model.add(start[a] <= start[b])
    return decoder(start)


# Right on 59 of 60 (98%) ordinary random instances.
@cpsat
def wrong_c(project: Project, model):
    """Too tight: the horizon leaves out the waiting times."""
    horizon = sum(task.days for task in project.tasks.values())  # slip
    start, _, _ = schedule(project, model, horizon)
    keep_order(project, model, start)
    return decoder(start)


SAMPLE = Project(
    resources={"builders": 5, "fitters": 3},
    tasks={
        "dig": Task(3, {"builders": 3}),
        "drains": Task(4, {"builders": 2, "fitters": 1}),
        "slab": Task(2, {"builders": 4}, {"dig": 0}),
        "walls": Task(7, {"builders": 3}, {"slab": 2}),
        "garage": Task(5, {"builders": 3}, {"slab": 1}),
        "roof": Task(4, {"builders": 2, "fitters": 1}, {"walls": 0}),
        "pipes": Task(5, {"fitters": 2}, {"walls": 0, "drains": 0}),
        "wiring": Task(3, {"fitters": 2}, {"walls": 0, "garage": 0}),
        "plaster": Task(4, {"builders": 2}, {"roof": 0, "wiring": 0}),
        "kitchen": Task(2, {"builders": 1, "fitters": 3}, {"plaster": 2, "pipes": 0}),
    },
)

REVEALING = {
    "wrong_a": Project(
        {"builders": 3},
        {
            "slab": Task(2, {"builders": 3}),
            "strip": Task(1, {"builders": 1}, {"slab": 0}),
            "walls": Task(4, {"builders": 2}, {"slab": 3, "strip": 0}),
            "fence": Task(1, {"builders": 1}),
        },
    ),
    "wrong_b": Project(
        {"builders": 3, "fitters": 2},
        {
            "fence": Task(3, {"builders": 2}),
            "trench": Task(3, {"builders": 2}),
            "pipes": Task(4, {"fitters": 1}, {"trench": 0}),
        },
    ),
    "wrong_c": Project(
        {"builders": 3},
        {"slab": Task(2, {"builders": 3}), "walls": Task(5, {"builders": 2}, {"slab": 2})},
    ),
}
