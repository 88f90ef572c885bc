"""google/or-tools 2396 and 1399: the loop over a roster's windows stops one short, so the last run
may be too long.
"""

from dataclasses import dataclass

from solvetwice import InvalidWitness, Problem, cpsat


@dataclass(frozen=True)
class Roster(Problem):
    cost: tuple[tuple[int, ...], ...]  # for each worker and day
    demand: tuple[int, ...]  # for each day
    longest: int  # the most days in a row

    def __post_init__(self):
        if (
            not self.cost
            or self.longest < 1
            or any(len(row) != len(self.demand) for row in self.cost)
        ):
            raise ValueError("a cost for each worker and day is needed")

    def check(self, works):
        if any(sum(row[day] for row in works) < need for day, need in enumerate(self.demand)):
            raise InvalidWitness("a day is short of staff")
        for worker, row in enumerate(works):
            if "1" * (self.longest + 1) in "".join(str(int(x)) for x in row):
                raise InvalidWitness(f"worker {worker} works too many days in a row")
        return sum(
            c * x
            for costs, row in zip(self.cost, works, strict=False)
            for c, x in zip(costs, row, strict=False)
        )


@cpsat
def reference(roster: Roster, model):
    days = len(roster.demand)
    works = [
        [model.new_bool_var(f"works{w}_{d}") for d in range(days)] for w in range(len(roster.cost))
    ]
    for day, need in enumerate(roster.demand):
        model.add(sum(row[day] for row in works) >= need)
    for row in works:
        for first in range(days - roster.longest):
            model.add_bool_or(~x for x in row[first : first + roster.longest + 1])
    model.minimize(
        sum(
            c * x
            for costs, row in zip(roster.cost, works, strict=False)
            for c, x in zip(costs, row, strict=False)
        )
    )
    return lambda solver: [[solver.value(x) for x in row] for row in works]


@cpsat
def wrong(roster: Roster, model):
    days = len(roster.demand)
    works = [
        [model.new_bool_var(f"works{w}_{d}") for d in range(days)] for w in range(len(roster.cost))
    ]
    for day, need in enumerate(roster.demand):
        model.add(sum(row[day] for row in works) >= need)
    for row in works:
        for first in range(days - roster.longest - 1):  # slip
            model.add_bool_or(~x for x in row[first : first + roster.longest + 1])
    model.minimize(
        sum(
            c * x
            for costs, row in zip(roster.cost, works, strict=False)
            for c, x in zip(costs, row, strict=False)
        )
    )
    return lambda solver: [[solver.value(x) for x in row] for row in works]


PROBLEM = Roster
SAMPLE = Roster(
    ((2, 3, 1, 4, 2, 6, 5), (4, 1, 3, 2, 5, 2, 3), (3, 5, 4, 6, 1, 3, 2)), (2, 1, 2, 2, 1, 2, 1), 3
)
# two weeks, and at most five days in a row, as in the report
REVEALING = {
    "wrong": Roster(
        ((3, 3, 3, 3, 3, 6, 6, 6, 2, 2, 2, 2, 2, 2), (4,) * 14, (5,) * 14), (2, 1) * 7, 5
    )
}
