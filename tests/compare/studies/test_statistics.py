"""Each expected figure is worked out in the comment beside it."""

from math import inf, sqrt

import numpy as np
from pytest import approx

from compare.studies.analysis import statistics


def by_instance(*times):
    return np.array(times, dtype=float).reshape(len(times), -1)


def test_par2():
    assert statistics.par2(np.array([1, 3, inf, inf]), 10) == 11  # (1 + 3 + 20 + 20) / 4


def test_shifted_geometric_mean():
    mean = statistics.shifted_geometric_mean
    assert mean(np.array([1, 3, inf]), 7, 1) == approx(3)  # (2 * 4 * 8) ** (1/3) - 1
    assert mean(np.array([0, 30]), 60, 10) == approx(10)  # sqrt(10 * 40) - 10
    assert mean(np.array([inf, inf]), 7, 1) == approx(7)


def test_virtual_best():
    times = np.array([[1, inf, inf], [2, 5, inf]])
    assert statistics.virtual_best(times).tolist() == [1, 5, inf]
    assert statistics.virtual_best(times[:0]).tolist() == [inf] * 3


def test_profile():
    ratios = statistics.performance_ratios(np.array([[1, 6, inf, inf], [2, 2, 5, inf], [inf] * 4]))
    assert ratios.tolist() == [[1, 3, inf, inf], [2, 1, 1, inf], [inf] * 4]
    steps = [[part.tolist() for part in statistics.profile(each)] for each in ratios]
    # The instance that nobody solved stays in the denominator.
    assert steps == [[[1, 3], [0.25, 0.5]], [[1, 2], [0.5, 0.75]], [[1], [0]]]


def test_times_below_the_resolution_tie():
    assert statistics.performance_ratios(np.array([[0.0], [5e-5]])).tolist() == [[1], [1]]


def test_a_ratio_of_two_instances():
    # Ratios 2 and 8: the standard error is ln 2, and tables give t = 12.706 for one degree.
    pair = statistics.Pair(by_instance(1, 1), by_instance(2, 8), 10)
    assert (pair.ratio, *pair.interval) == approx((4, 4 / 2**12.706, 4 * 2**12.706), rel=1e-3)
    assert (len(pair.logs), pair.reading) == (2, "about")


def test_seeds_are_averaged_first():
    pair = statistics.Pair(by_instance([1, 4]), by_instance([4, 9]), 10)  # 6 / 2
    assert (pair.ratio, pair.interval) == (approx(3), [None, None])


def test_time_outs_enter_at_the_limit():
    quick, slow = by_instance(1, 2), by_instance(4, inf)
    pair = statistics.Pair(quick, slow, 10)
    assert (pair.ratio, pair.unsolved, pair.reading) == (approx(sqrt(4 * 5)), (0, 1), "at least")
    assert statistics.Pair(slow, quick, 10).reading == "at most"
    assert statistics.Pair(slow, slow, 10).reading == "unclear"


def test_the_interval_of_many_instances_is_the_normal_one():
    # 2,500 log ratios of -1 and 1: their mean has a standard error of 1/50.
    pair = statistics.Pair(np.ones((2500, 1)), by_instance(*np.exp([-1, 1] * 1250)), 10)
    assert np.log(pair.interval) == approx([-1.96 / 50, 1.96 / 50], rel=0.1)
