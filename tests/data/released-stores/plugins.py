from itertools import combinations

from solvetwice import Domination


def _first(board, sizes):
    for size in sizes:
        for chosen in combinations(board.allowed, size):
            if all(v in chosen or set(board.neighbors(v)) & set(chosen) for v in board.nodes):
                return chosen


def brute(board: Domination, *, flavour=0):
    return _first(board, range(board.size + 1))


def lavish(board: Domination):
    return _first(board, range(4, board.size + 1))
