"""A small integer program, its brute force, and one model of it for each engine."""

from dataclasses import dataclass
from itertools import combinations, count, product

import cpmpy as cp

from formulations.blocks.adders import add_sum
from solvetwice import Budget, InvalidWitness, Problem, cpmpy_model, cpsat, maxsat, mip


def dot(weights, values):
    return sum(weight * value for weight, value in zip(weights, values, strict=True) if weight)


@dataclass(frozen=True)
class Minimum(Problem):
    domains: tuple = ()  # the least and the greatest value of each variable
    rows: tuple = ()  # weights, and the most that their sum may be
    costs: tuple = ()
    constant: int = 0

    def check(self, witness):
        is_inside = all(a <= x <= b for x, (a, b) in zip(witness, self.domains, strict=True))
        if not is_inside or any(dot(weights, witness) > most for weights, most in self.rows):
            raise InvalidWitness("a bound or a row is broken")
        return self.constant + dot(self.costs, witness) if self.optimises else None


class Maximum(Minimum):
    maximises = True


class Decision(Minimum):
    optimises = False


def exported(method, instance, form=None):
    return method.exported(instance, Budget(), form and f".{form}").model.decode()


def optima(program):
    """The best value, and every witness that has it."""
    found = {}
    for witness in product(*(range(low, high + 1) for low, high in program.domains)):
        if all(dot(weights, witness) <= most for weights, most in program.rows):
            found.setdefault(program.check(witness), []).append(witness)
    best = (max if program.maximises else min)(found, default=None)
    return best, found.get(best, [])


def fill(program, model, variables):
    for weights, most in program.rows:
        model.add(dot(weights, variables) <= most)
    if program.optimises:
        aim = model.maximize if program.maximises else model.minimize
        aim(program.constant + dot(program.costs, variables))


def linear(program, model):
    variables = [model.new_int_var(low, high, "") for low, high in program.domains]
    fill(program, model, variables)
    return lambda solver: tuple(map(solver.value, variables))


@cpmpy_model
def anywhere(program, model):
    variables = [cp.boolvar() if ends == (0, 1) else cp.intvar(*ends) for ends in program.domains]
    fill(program, model, variables)
    return lambda solver: tuple(int(x.value()) for x in variables)


def clauses(program, formula):
    """A literal for each value of each variable. The objective must not be able to be negative."""
    fresh, base = count(1), program.constant
    choices = [{x: next(fresh) for x in range(low, high + 1)} for low, high in program.domains]
    for choice, cost in zip(choices, program.costs, strict=True):
        formula.append(literal for literal in choice.values())
        formula.extend([-a, -b] for a, b in combinations(choice.values(), 2))
        least = min(cost * x for x in choice)
        base += least
        for x, literal in choice.items():
            formula.append([literal if program.maximises else -literal], weight=cost * x - least)
    always = next(fresh)
    formula.append([always, -always] if program.maximises else [], weight=base)
    for weights, most in program.rows:
        pairs = zip(weights, choices, strict=True)
        terms = [(literal, w * x) for w, choice in pairs for x, literal in choice.items()]
        add_sum(formula, fresh, terms, sum(min(w, 0) for _, w in terms), most)
    return lambda solver: tuple(x for each in choices for x in each if solver.value(each[x]))


ENGINES = {"cpsat": cpsat(linear), "mip": mip(linear), "maxsat": maxsat(clauses), "cpmpy": anywhere}
