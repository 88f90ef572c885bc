"""Domination of one board in the judge's format, by brute force."""

import sys
from itertools import combinations, product

side, _, *numbers = map(int, sys.stdin.read().split())
cells = list(product(range(1, side + 1), repeat=2))
allowed = sorted(set(cells) - set(zip(numbers[::2], numbers[1::2], strict=True)))
for size in range(len(allowed) + 1):
    for chosen in combinations(allowed, size):
        if all(any(abs(r - y) + abs(c - x) <= 1 for y, x in chosen) for r, c in cells):
            print(size)
            sys.exit()
print(-1)
