import random

import pytest

from classic.domination import diagram, rows, strips
from problems import Budget, Domination, LimitReached
from tests.oracle import brute_force, known

RULES = [(), ("independent",)]


def random_board(seed, height, width, density, rules=()):
    rng = random.Random(seed)
    blocked = [(r, c) for r in range(height) for c in range(width) if rng.random() < density]
    return Domination.from_grid(height, width, blocked, rules)


def proved(method, board):
    result = method.solve(board, Budget())
    if result.status == "infeasible":
        return None
    assert result.status == "optimal"
    assert board.check(result.witness) == result.value == result.bound
    return result.value


@pytest.mark.parametrize("rules", RULES)
def test_small_boards_match_brute_force(rules):
    shapes = [(1, 1), (1, 2), (1, 7), (6, 1), (2, 2), (2, 5), (5, 2), (3, 3), (3, 4), (4, 3)]
    for seed, shape in enumerate(shapes * 10):
        board = random_board(seed, *shape, seed // 10 * 0.07, rules)
        optimum, solutions = brute_force(board)
        listed = []
        diagram.solutions(board, Budget(), listed.append)
        assert proved(rows, board) == proved(strips, board) == optimum
        assert diagram.count(board, Budget()) == len(listed) == len(solutions)
        assert set(map(frozenset, listed)) == solutions


@pytest.mark.parametrize("rules", RULES)
def test_rows_and_strips_agree(rules):
    for seed in range(60):
        board = random_board(seed, 4 + seed % 6, 3 + seed % 11, seed % 4 * 0.08, rules)
        assert proved(rows, board) == proved(strips, board)


@pytest.mark.parametrize(("method", "largest"), [(rows, 10), (strips, 21)], ids=["rows", "strips"])
@pytest.mark.parametrize(("source", "rules"), [("OEIS A104519", ()), ("OEIS A321684", RULES[1])])
def test_empty_squares(method, largest, source, rules):
    found = [proved(method, Domination.from_grid(n, n, rules=rules)) for n in range(1, largest + 1)]
    assert found == known(source)["terms"][:largest]


def test_published_counts():
    terms = known("OEIS A347632")["terms"]
    boards = [Domination.from_grid(n, n) for n in range(1, len(terms) + 1)]
    assert [diagram.count(board, Budget()) for board in boards] == terms


def test_counts_outgrow_64_bits():
    board = random_board(5, 4, 900, 0.03)
    turned = Domination.from_grid(900, 4, [(899 - c, r) for r, c in board.blocked])
    assert diagram.count(board, Budget()) == diagram.count(turned, Budget()) > 2**64


@pytest.mark.parametrize("shape", [(8, 150), (150, 8), (3, 5000)])
def test_long_boards_do_not_saturate_the_tables(shape):
    board = random_board(1, *shape, 0.01)
    assert proved(strips, board) == proved(rows, board) > 255


def test_reach():
    assert "13" in rows.refusal(Domination.from_grid(14, 14))
    assert rows.refusal(Domination.from_grid(13, 99)) is None
    assert strips.refusal(Domination.from_grid(99, 99)) is None
    assert "61" in diagram.refusal(Domination.from_grid(62, 62), "count")
    assert "piece" in strips.refusal(Domination.from_grid(3, 3, piece="king"))


def test_no_time():
    board = random_board(2, 12, 40, 0.05)
    assert rows.solve(board, Budget(0)).status == "unknown"
    assert strips.solve(board, Budget(0)).status in ("feasible", "unknown")
    with pytest.raises(LimitReached):
        diagram.count(board, Budget(0))


def test_a_wide_board_gets_a_placement_in_no_time():
    board = random_board(3, 90, 70, 0.05)
    result = strips.solve(board, Budget(0))
    assert result.status == "feasible"
    assert result.bound < board.check(result.witness) == result.value
    assert "time" in result.details["note"]
