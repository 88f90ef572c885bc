"""A CP-SAT model of your own, checked against the classic side.

Run it:               python examples/formulation.py
Or search for a bug:  solvetwice check domination -m examples/formulation.py:cover
"""

from solvetwice import Domination, cpsat, crosscheck


@cpsat(parameters={"optimize_with_core": True})
def cover(board: Domination, model):
    piece = {v: model.new_bool_var(f"piece{v}") for v in board.allowed}
    for v in board.nodes:
        model.add_bool_or([piece[u] for u in (v, *board.neighbors(v)) if u in piece])
    model.minimize(sum(piece.values()))
    return lambda solver: {v for v in piece if solver.value(piece[v])}


if __name__ == "__main__":
    boards = [Domination.from_grid(n, n, blocked=[(0, 0)]) for n in range(2, 9)]
    report = crosscheck(boards, ["classic", cover], time_limit=30)
    print(report)
    report.raise_on_failure()
