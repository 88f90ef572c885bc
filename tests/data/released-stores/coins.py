from dataclasses import dataclass
from itertools import combinations

from solvetwice import InvalidWitness, Problem, Result


@dataclass(frozen=True)
class Coins(Problem):
    coins: tuple[int, ...]
    target: int

    def check(self, witness):
        if len(set(witness)) < len(witness) or sum(self.coins[i] for i in witness) < self.target:
            raise InvalidWitness("too little")
        return len(witness)


def exact(c: Coins):
    for k in range(len(c.coins) + 1):
        for s in combinations(range(len(c.coins)), k):
            if sum(c.coins[i] for i in s) >= c.target:
                return list(s)
    return Result("infeasible")


def everything(c: Coins):
    return list(range(len(c.coins))) if sum(c.coins) >= c.target else Result("infeasible")
