"""Write the instances, and their optima by Held and Karp's dynamic program.

It shares no code with the study, its parser included, so a misread file would show.
"""

import math
import random
from pathlib import Path

import numpy as np

FOLDER = Path(__file__).parent
SIZES = range(8, 23, 2)


def points(family: str, cities: int) -> list[tuple[int, int]]:
    rng = random.Random(f"{family}{cities}")
    if family == "uniform":
        return [(rng.randrange(1000), rng.randrange(1000)) for _ in range(cities)]
    centres = [(rng.randrange(850), rng.randrange(850)) for _ in range(4)]
    around = (centres[city % 4] for city in range(cities))
    return [(x + rng.randrange(150), y + rng.randrange(150)) for x, y in around]


def optimum(cities: list[tuple[int, int]]) -> int:
    """`best[S, j]` is the shortest path from the last city through the set S that ends in j."""
    distance = np.array([[round(math.dist(a, b)) for b in cities] for a in cities], np.int32)
    others = len(cities) - 1
    sets = np.arange(2**others)
    best = np.full((len(sets), others), 2**30, np.int32)
    best[2 ** np.arange(others), np.arange(others)] = distance[-1, :-1]
    for size in range(2, others + 1):
        layer = sets[np.bitwise_count(sets) == size]
        for j in range(others):
            ending = layer[layer & 2**j > 0]
            best[ending, j] = (best[ending - 2**j] + distance[:-1, j]).min(axis=1)
    return int((best[-1] + distance[:-1, -1]).min())


def tsplib_text(name: str, cities: list[tuple[int, int]]) -> str:
    head = [f"NAME: {name}", "TYPE: TSP", f"DIMENSION: {len(cities)}", "EDGE_WEIGHT_TYPE: EUC_2D"]
    rows = [f"{number} {x} {y}" for number, (x, y) in enumerate(cities, start=1)]
    return "\n".join([*head, "NODE_COORD_SECTION", *rows, "EOF", ""])


if __name__ == "__main__":
    lines = ["instance,optimum"]
    for family in ("uniform", "clustered"):
        for size in SIZES:
            name, cities = f"{family}{size}", points(family, size)
            (FOLDER / "instances" / f"{name}.tsp").write_text(tsplib_text(name, cities))
            lines.append(f"{name},{optimum(cities)}")
    (FOLDER / "optima.csv").write_text("\n".join(lines) + "\n")
