"""A problem of your own: a class with a checker, a model and one instance.

The model is right on the sample. The search finds an instance on which it is not, and the line.
"""

from dataclasses import dataclass
from itertools import permutations

from solvetwice import InvalidWitness, Problem, cpsat, crosscheck


@dataclass(frozen=True)
class Knapsack(Problem):
    items: list[tuple[int, int]]  # weight and profit
    conflicts: list[tuple[int, int]]
    capacity: int
    maximises = True

    def check(self, take):
        taken = [item for item, is_taken in zip(self.items, take, strict=True) if is_taken]
        if sum(weight for weight, _ in taken) > self.capacity:
            raise InvalidWitness("too heavy")
        if any(take[a] and take[b] for a, b in self.conflicts):
            raise InvalidWitness("two items conflict")
        return sum(profit for _, profit in taken)


@cpsat
def dominance(sack: Knapsack, model):
    take = [model.new_bool_var(f"take{i}") for i in range(len(sack.items))]
    offers = list(zip(take, sack.items, strict=True))
    model.add(sum(x * weight for x, (weight, _) in offers) <= sack.capacity)
    for a, b in sack.conflicts:
        model.add_at_most_one(take[a], take[b])
    for (x, better), (y, worse) in permutations(offers, 2):
        if better[0] <= worse[0] and better[1] > worse[1]:
            model.add_implication(y, x)  # a lighter item with more profit is surely taken first
    model.maximize(sum(x * profit for x, (_, profit) in offers))
    return lambda solver: [solver.value(x) for x in take]


if __name__ == "__main__":
    sample = Knapsack([(4, 17), (9, 31), (3, 12), (7, 25), (5, 19)], [(0, 2), (1, 4)], 15)
    print(crosscheck(sample, dominance, search_time=30))
