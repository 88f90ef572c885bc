"""How long a minimal conflict among 10,000 constraints from 20 lines takes, beside CPMpy's `mus`.

Both get the same model and one core. Building it is not timed; tracing adds to that.
"""

import time
from random import Random
from typing import Any

import cpmpy
from cpmpy.tools.explain import mus

from formulations.analysis.conflicts import refusal
from formulations.analysis.traced import Group, TracedModel
from solvetwice import Budget, cpsat

LINES, EACH, VARIABLES, RUNS = 20, 500, 2000, 3


def precedences(seed: int, cycle: int) -> list[tuple[int, int]]:
    """Pairs that all go upwards, but for one, which closes a cycle of that length."""
    rng = Random(seed)
    pairs = [(i, i + rng.randint(200, 400)) for i in rng.choices(range(1600), k=LINES * EACH)]
    ring = sorted(rng.sample(range(800, 1000), cycle))
    for step, place in enumerate(rng.sample(range(len(pairs)), cycle)):
        pairs[place] = ring[step - 1], ring[step]
    return pairs


def ours(pairs: list[tuple[int, int]]) -> tuple[float, int]:
    engine = cpsat(lambda instance, model: None)
    model = engine.new_model()
    x = [model.new_int_var(0, 100, f"x{i}") for i in range(VARIABLES)]
    groups: dict[Group, dict[int, Any]] = {}
    for row, (a, b) in enumerate(pairs):
        line = groups.setdefault(Group("model.py", row // EACH, "", "constraint"), {})
        line[model.add(x[a] < x[b]).index] = None
    started = time.process_time()
    found = refusal(TracedModel(engine, model, groups).confirming(), Budget(600))
    return time.process_time() - started, len(found.conflict)


def theirs(pairs: list[tuple[int, int]]) -> tuple[float, int]:
    x = cpmpy.intvar(0, 100, shape=VARIABLES)
    constraints = [x[a] < x[b] for a, b in pairs]
    started = time.process_time()
    found = mus(constraints)
    return time.process_time() - started, len(found)


def main() -> None:
    print("| Conflict | `explain`, CPU s | `mus`, CPU s |\n| --- | --- | --- |")
    for cycle in (3, 10):
        runs = [(ours(pairs := precedences(seed, cycle)), theirs(pairs)) for seed in range(RUNS)]
        assert all(size == cycle for run in runs for _, size in run), runs
        medians = (
            sorted(seconds for seconds, _ in side)[RUNS // 2] for side in zip(*runs, strict=True)
        )
        print(
            f"| {cycle} constraints | {' | '.join(f'{each:.1f}' for each in medians)} |", flush=True
        )


if __name__ == "__main__":
    main()
