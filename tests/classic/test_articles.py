"""The six short methods, past the sizes at which the conformance test has a brute force."""

import doctest
import random

import numpy as np
import pytest

from compare import catalogue, solve
from problems import Budget, Cut, Domination, LimitReached, Tiling
from problems.hooks import normalised
from tests.oracle import known

SHORT = ["classic.article", "cpsat.basic"]


def method(board, name):
    return next(m for m in catalogue.lookup(type(board), name).values() if not m.refusal(board))


def optimum(board, name):
    result = method(board, name).solve(board, Budget(60))
    assert result.status in ("optimal", "infeasible")
    return board.check(result.witness) or 0 if result.status == "optimal" else None


@pytest.mark.parametrize("name", SHORT)
@pytest.mark.parametrize(
    ("board", "right"),
    [
        (Tiling.deficient(2, (2, 0)), 0),
        (Cut.from_grid([[1, 1], [1, 3]]), 3),
        (Cut.from_grid([[1, 4, 3], [2, 1, 1]]), None),
        (Domination.from_grid(2, 2, [(0, 0), (0, 1)]), 2),
        (Domination.from_grid(7, 7), known("OEIS A104519")["terms"][6]),
    ],
)
def test_they_are_right_where_the_articles_are_wrong(board, right, name):
    assert optimum(board, name) == right


@pytest.mark.parametrize("name", SHORT)
def test_they_agree_with_the_fast_algorithms(name):
    rng = random.Random(0)
    for _ in range(15):
        high = rng.choice([2, 9, 60])
        cut = Cut.from_grid([[rng.randint(1, high) for _ in range(4)] for _ in range(4)])
        rows, columns = rng.randint(1, 7), rng.randint(1, 7)
        blocked = [cell for cell in np.ndindex(rows, columns) if rng.random() < 0.2]
        for board in (cut, Domination.from_grid(rows, columns, blocked)):
            assert optimum(board, name) == optimum(board, "classic")


@pytest.mark.parametrize("name", SHORT)
@pytest.mark.parametrize("problem", catalogue.PROBLEMS.values())
def test_their_examples_hold(problem, name):
    text = catalogue.lookup(problem, name)[name].function.__doc__
    names = {"solve": solve, problem.__name__: problem}
    example = doctest.DocTestParser().get_doctest(text, names, name, None, 0)
    assert doctest.DocTestRunner().run(example) == (0, 1)


def test_the_compiled_recursion_lays_the_same_trominoes_in_the_same_order():
    for hole in np.ndindex(8, 8):
        board = Tiling.deficient(3, hole)
        plain, compiled = (
            normalised(board, method(board, name).solve(board, Budget()).witness)
            for name in ("classic.article", "classic.divide")
        )
        assert np.array_equal(plain, compiled)


def test_the_basic_tiling_model_refutes_a_wrong_area():
    assert optimum(Tiling.from_grid(10, 10), "cpsat.basic") is None


@pytest.mark.parametrize(
    ("largest", "too_large"),
    [
        (Tiling.deficient(10, (0, 0)), Tiling.deficient(11, (0, 0))),
        (Cut.from_grid([[2] * 5] * 5), Cut.from_grid([[2] * 26])),
        (Domination.from_grid(9, 9), Domination.from_grid(1, 10)),
    ],
)
def test_the_articles_watch_their_budget_and_their_reach(largest, too_large):
    article = method(largest, "classic.article")
    assert "up to" in article.refusal(too_large)
    with pytest.raises(LimitReached):
        article.solve(largest, Budget(0))
