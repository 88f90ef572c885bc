"""A pseudo-Boolean constraint as clauses, by binary adders. PySAT's own need PBLib."""

from collections.abc import Iterator, Sequence
from itertools import product

from formulations.solver_types import WCNF


def add_sum(
    formula: WCNF, fresh: Iterator[int], terms: Sequence[tuple[int, int]], least: int, most: int
) -> None:
    """The weights of the true literals add up to between `least` and `most`."""
    total = most - sum(weight for _, weight in terms if weight < 0)
    if least > most or total < 0:
        formula.append([])
        return
    positive = [(literal if weight > 0 else -literal, abs(weight)) for literal, weight in terms]
    slack, power = most - least, 1
    while slack:  # free literals that can make up any shortfall from 0 to `most - least`
        positive.append((next(fresh), min(power, slack)))
        slack, power = slack - min(power, slack), 2 * power

    carries: list[int] = []
    for bit in range(max(total, sum(weight for _, weight in positive)).bit_length() + 1):
        column = [literal for literal, weight in positive if (weight >> bit) & 1] + carries
        carries = []
        while len(column) > 1:
            digit, carry = next(fresh), next(fresh)
            _add_adder(formula, column[:3], digit, carry)
            column = [*column[3:], digit]
            carries.append(carry)
        formula.extend([column] if (total >> bit) & 1 else [[-digit] for digit in column])
    formula.extend([-carry] for carry in carries)


def _add_adder(formula: WCNF, inputs: list[int], digit: int, carry: int) -> None:
    for truths in product((False, True), repeat=len(inputs)):
        unless = [-each if true else each for each, true in zip(inputs, truths, strict=True)]
        formula.append([*unless, digit if sum(truths) % 2 else -digit])
        formula.append([*unless, carry if sum(truths) > 1 else -carry])
