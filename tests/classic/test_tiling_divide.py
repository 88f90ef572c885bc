import numpy as np
import pytest

from classic.tiling import METHODS, PUBLISHED
from classic.tiling.divide import divide, stamp
from problems import Budget, InvalidWitness, LimitReached, Tiling


def labels(method, k, hole):
    return method.solve(Tiling.deficient(k, hole), Budget()).witness


@pytest.mark.parametrize("k", range(5))
def test_every_hole_is_tiled(k):
    for hole in np.ndindex(2**k, 2**k):
        Tiling.deficient(k, hole).check(labels(divide, k, hole))


def test_labels_follow_the_order_of_the_recursion():
    expected = [[0, 2, 3, 3], [2, 2, 1, 3], [4, 1, 1, 5], [4, 4, 5, 5]]
    assert labels(divide, 2, (0, 0)).tolist() == expected


@pytest.mark.parametrize("k", [0, 3, 6, 7, 8, 10])
def test_stamping_gives_the_labels_of_the_recursion(k):
    last = 2**k - 1
    random = np.random.default_rng(k).integers(2**k, size=(6, 2)).tolist()
    for hole in [(0, 0), (0, last), (last, last), (last // 2, last - last // 2), *random]:
        assert np.array_equal(labels(stamp, k, hole), labels(divide, k, hole))


def test_the_published_program_leaves_two_cells_bare():
    result = PUBLISHED.solve(Tiling.deficient(2, (2, 0)), Budget())
    assert result.status == "optimal"
    assert np.count_nonzero(result.witness[Tiling.deficient(2, (2, 0)).mask()] == 0) == 2
    assert PUBLISHED not in METHODS


def test_the_published_program_fails_on_every_hole_of_16_by_16():
    Tiling.deficient(2, (0, 0)).check(labels(PUBLISHED, 2, (0, 0)))
    for hole in np.ndindex(16, 16):
        with pytest.raises(InvalidWitness):
            Tiling.deficient(4, hole).check(labels(PUBLISHED, 4, hole))


@pytest.mark.parametrize("method", [divide, stamp])
def test_limits_and_reach(method):
    assert method.refusal(Tiling.from_grid(5, 5, [(0, 0)]))
    assert method.refusal(Tiling.from_grid(4, 4, [(0, 0)], pieces="I3"))
    with pytest.raises(LimitReached, match="memory"):
        method.solve(Tiling.deficient(14, (0, 0)), Budget(memory_mb=100))
