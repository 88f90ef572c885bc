"""The balance, restated in quotients and remainders when the values lie near a lattice."""

import numpy as np

from formulations.solver_types import CpModel, IntVar
from problems import Cut
from problems.boards.graph import Node

_FEWEST_NODES = 16  # below this, plain search is quicker than finding a modulus
_MOST_DIVISIONS = 2**21
_NEAR = 1 / 12  # mean remainder over modulus: random values give 1/4


def add_remainders(
    model: CpModel, cut: Cut, inside: dict[Node, IntVar], least: int, most: int
) -> None:
    """With each value as m * quotient + remainder, the balance splits into two smaller sums.

    This is redundant for any m. But if the remainders are small, their sum has few possible
    values, and bounds reasoning on it sees what it cannot see in the whole sum.
    """
    modulus = _modulus(list(cut.values.values()))
    if modulus is None:
        return
    quotient = {v: (value + modulus // 2) // modulus for v, value in cut.values.items()}
    remainder = {v: value - modulus * quotient[v] for v, value in cut.values.items()}
    lowest = sum(min(0, each) for each in quotient.values())
    multiples = model.new_int_var(lowest, sum(quotient.values()) - lowest, "multiples")
    model.add(sum(quotient[v] * inside[v] for v in inside) == multiples)
    left_over = sum(remainder[v] * inside[v] for v in inside)
    model.add_linear_constraint(modulus * multiples + left_over, least, most)


def _modulus(values: list[int]) -> int | None:
    """The modulus whose multiples the values are nearest to, if they are near."""
    if len(values) < _FEWEST_NODES:
        return None
    sizes = np.abs(np.array(values, dtype=np.int64))
    tries = max(1, _MOST_DIVISIONS // len(values))
    # Past the small moduli, the likely ones are the values and their common divisors.
    likely = np.concatenate([sizes[:tries], np.gcd(sizes[1:], sizes[:-1])[:tries]])
    moduli = np.union1d(np.arange(2, min(sizes.max(), tries) + 1), likely[likely > 1])
    if not moduli.size:
        return None
    over = sizes % moduli[:, None]
    distance = np.minimum(over, moduli[:, None] - over).mean(axis=1) / moduli
    return int(moduli[distance.argmin()]) if distance.min() < _NEAR else None
