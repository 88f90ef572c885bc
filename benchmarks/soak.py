"""Cross-check the two sides on fresh boards: python -m benchmarks.soak [BOARDS] [SEED]

BOARDS of every family under every rule, large enough for the fast methods to prune. The classic
side also gets each board transposed and mirrored, and must find the same optimum.
"""

import sys
from collections import Counter
from itertools import combinations

import numpy as np

from compare.verdicts import judge
from problems.instance_json import json_text
from solvetwice import Cut, Domination, Tiling, generate, solve

SIZES = {Tiling: 24, Cut: 9, Domination: 22}
CLASSIC_SECONDS, CPSAT_SECONDS = 2, 0.25


def turned(board):
    """The board transposed and mirrored, as far as those have the same optimum."""
    if board.shape is None or (isinstance(board, Tiling) and board.features):
        return []
    data = board.to_json()
    if isinstance(board, Cut):  # a mirror would move the root
        values = np.array(data["grid"], dtype=object).T
        return [Cut.from_grid(values, board.rules, tolerance=board.tolerance)]
    marked = np.zeros(board.shape, dtype=bool)
    for cell in board.holes if isinstance(board, Tiling) else board.blocked:
        marked[cell] = True
    boards = []
    for turn in (np.transpose, np.fliplr):
        extra = {key: data[key] for key in ("piece", "weights", "distance") if data.get(key)}
        if "weights" in extra:
            extra["weights"] = turn(extra["weights"])
        boards.append(board.from_grid(*turn(marked).shape, turn(marked), board.rules, **extra))
    return boards


def main(count=10, seed=1):
    tally = Counter()
    for problem, size in SIZES.items():
        known = problem.known_rules
        for rules in (each for n in range(len(known) + 1) for each in combinations(known, n)):
            for family in problem.families:
                # Paths, connectivity, sliding pieces and expanders are out of reach at full size.
                side = 6 if "path" in rules else 9 if "connected" in rules else size
                side = min(side, 9) if family in ("chess", "graph", "directed") else side
                options = {"size": side, "family": family, "seed": seed, "rules": rules}
                boards = generate(problem, count, vary=True, **options)
                if problem is Domination:
                    boards += [board.with_options(distance=2) for board in boards[::4]]
                for board in boards:
                    views = [board, *turned(board)]
                    runs = [solve(view, "classic", time_limit=CLASSIC_SECONDS) for view in views]
                    judgement = judge([*runs, solve(board, "cpsat", time_limit=CPSAT_SECONDS)])
                    tally[judgement.verdict] += 1
                    if judgement.verdict not in ("agree", "inconclusive"):
                        print(judgement.reason, json_text(board), sep="\n")
            print(f"through {problem.name} {' '.join(rules)}: {dict(tally)}", flush=True)
    sys.exit(bool(set(tally) - {"agree", "inconclusive"}))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
