import random
from itertools import islice, product

import numpy as np
import pytest

from classic.tiling import METHODS, PREFERRED
from classic.tiling.cover import cover
from classic.tiling.learn import LearningSearch, learn
from classic.tiling.matching import matching
from classic.tiling.obstacles import wrong_area, wrong_colours
from classic.tiling.portfolio import portfolio
from classic.tiling.profile import profile
from classic.tiling.region import Region
from classic.turns import finish
from problems import Budget, LimitReached, Tiling
from tests.oracle import brute_force, known

SHAPES = ["O1", "I2", "I3", "L3", "I4", "L4", "O4", "S4", "T4", "P5", "U5", "X5"]


def scattered(rows, columns, seed, pieces="L3", **switches):
    """The region that pieces cover when they are dropped at random until none fits."""
    ways = Tiling.from_grid(1, 1, pieces=pieces, **switches).orientations
    drops = list(product(range(rows), range(columns), sum(ways, ())))
    random.Random(seed).shuffle(drops)
    bare = set(np.ndindex(rows, columns))
    for top, left, way in drops:
        if bare.issuperset(cells := [(top + r, left + c) for r, c in way]):
            bare.difference_update(cells)
    return Tiling.from_grid(rows, columns, bare, pieces=pieces, **switches)


def small_board(seed):
    rng = random.Random(seed)
    names = rng.sample(SHAPES, rng.randint(1, 3))
    switches = {"rotations": rng.random() < 0.8, "reflections": rng.random() < 0.7}
    rows, columns = rng.randint(1, 3 if "O1" in names else 5), rng.randint(1, 4)
    holes = scattered(rows, columns, seed, names, **switches).holes if seed % 4 else ()
    pieces = [f"{name}:{rng.randint(0, 2)}" if rng.random() < 0.3 else name for name in names]
    return Tiling.from_grid(rows, columns, holes, pieces=pieces, **switches)


def tiles(board, method=None):
    method = method or next(each for each in PREFERRED if not each.refusal(board))
    result = method.solve(board, Budget(120))
    if result.status == "optimal":
        board.check(result.witness)
    return result.status == "optimal"


def test_every_task_agrees_with_brute_force():
    for board in map(small_board, range(250)):
        expected = brute_force(board)[1]
        for method in METHODS:
            if not method.refusal(board):
                assert tiles(board, method) == bool(expected)
            if not method.refusal(board, "count"):
                assert method.count(board, Budget()) == len(expected)
            if not method.refusal(board, "solutions"):
                found = []
                method.solutions(board, Budget(), found.append)
                assert len(found) == len(expected)
                assert set(map(board.parts, found)) == expected
        region = Region.of(board)
        assert not (expected and (wrong_area(region) or finish(wrong_colours(region), Budget())))


def test_the_corner_of_a_bounding_box_may_lie_on_a_hole():
    board = Tiling.from_grid(3, 3, [(0, 0), (0, 2), (2, 0), (2, 2)], pieces="X5")
    assert [m.count(board, Budget()) for m in (cover, learn, profile)] == [1, 1, 1]


@pytest.mark.parametrize(
    ("source", "rows", "step"), [("OEIS A046984", 4, 3), ("OEIS A351323", 6, 1)]
)
def test_counts_of_strips(source, rows, step):
    for n, expected in enumerate(known(source)["terms"], start=1):
        assert profile.count(Tiling.from_grid(rows, step * n), Budget()) == expected


def test_counts_of_squares_summed_over_every_hole():
    for n, expected in enumerate(known("OEIS A233807")["terms"][:14], start=1):
        board = Tiling.from_grid(n, n, pieces=["L3", "O1:1"] if n % 3 else "L3")
        assert portfolio.count(board, Budget()) == expected


def test_counts_of_many_words():
    before, count = 1, 1
    for _ in range(499):
        before, count = count, before + count
    assert profile.count(Tiling.from_grid(2, 500, pieces="dominoes"), Budget()) == count


def test_states_of_many_words():
    band = [(r, c) for r, c in np.ndindex(70, 70) if abs(r - c) > 1 and (r, c) != (69, 69)]
    for pieces in ("L3", ["L3", "O1:1"], ["I2:2", "L3", "O4"]):
        board = Tiling.from_grid(70, 70, band, pieces=pieces)
        turned = Tiling.from_grid(70, 70, [(r, 69 - c) for r, c in band], pieces=pieces)
        assert profile.count(board, Budget()) == profile.count(turned, Budget())
    hook = [(r, c) for r, c in np.ndindex(70, 70) if r > 1 and c > 1 and (r, c) != (2, 2)]
    board = Tiling.from_grid(70, 70, hook, pieces=["O4", "I2:2", "O1:1"])
    assert profile.count(board, Budget()) == cover.count(board, Budget())


@pytest.mark.parametrize("method", [cover, profile, portfolio])
def test_pentominoes_on_3_by_20(method):
    expected = 4 * known("standard pentomino")["values"]["3x20"]
    assert method.count(Tiling.from_grid(3, 20, pieces="pentominoes:1"), Budget()) == expected


def test_listing_survives_restarts():
    board = Tiling.from_grid(7, 8, [(0, 0), (3, 3)])
    assert learn.count(board, Budget()) == profile.count(board, Budget()) > 1000


def test_the_deficient_board_theorem():
    for m, n in [(2, 5), (2, 8), (4, 7), (5, 5), (5, 8), (5, 11), (7, 7)]:
        for r, c in product(range(1, m + 1), range(1, n + 1)):
            exceptional = (
                (m == 2 and c % 3 == 0)
                or (m == n == 5 and r * c % 2 == 0)
                or (m == 5 < n and (r, c) in [(3, 2), (3, n - 1)])
            )
            assert tiles(Tiling.from_grid(m, n, [(r - 1, c - 1)])) != exceptional


@pytest.mark.parametrize(
    "board",
    [
        Tiling.from_grid(10, 10),
        Tiling.from_grid(3, 31),
        Tiling.from_grid(10, 21, [(0, 0), (0, 1), *((r, 10) for r in range(10))]),
        Tiling.from_grid(2, 500, [(0, 251)]),
        Tiling.from_grid(5, 500, [(2, 498)]),
        Tiling.from_grid(100, 100, [(0, 2), (1, 1), (1, 2), (2, 1), (2, 0), (0, 1), (50, 50)]),
        Tiling.from_grid(50, 50, pieces="I4"),
        Tiling.from_grid(30, 30, pieces="L4"),
        Tiling.from_grid(10, 10, pieces="tetrominoes:5"),
        Tiling.from_grid(50, 50, [(0, 0), (49, 49)], pieces="dominoes"),
        Tiling.from_grid(6, 6, pieces="L3:99999999999"),
    ],
)
def test_refutations(board):
    assert not tiles(board)


@pytest.mark.parametrize(
    "board",
    [
        Tiling.from_grid(250, 250, [(17, 99)]),
        Tiling.from_grid(200, 200, [(3, 3), (180, 101)], pieces="dominoes"),
        Tiling.from_grid(15, 20, pieces="pentominoes:5"),
        Tiling.from_grid(30, 30, pieces=["L3", "X5:6"]),
        scattered(96, 96, 0),
        scattered(40, 60, 1, "dominoes"),
    ],
)
def test_large_regions(board):
    assert tiles(board)


def test_matching_agrees_with_the_count():
    rng = random.Random(0)
    for _ in range(60):
        cells = list(np.ndindex(8, 9))
        holes = rng.sample(cells[::2], 6) + rng.sample(cells[1::2], 6)
        board = Tiling.from_grid(8, 9, holes, pieces="dominoes")
        assert tiles(board, matching) == bool(profile.count(board, Budget()))


def test_tilings_of_a_large_region_come_one_by_one():
    board = scattered(40, 40, 2)
    found = list(islice(LearningSearch.tilings(board, Budget()), 30))
    for labels in found:
        board.check(labels)
    assert len(set(map(board.parts, found))) == 30


@pytest.mark.parametrize("method", [cover, learn, profile, portfolio])
def test_a_count_is_never_partial(method):
    with pytest.raises(LimitReached):
        method.count(Tiling.from_grid(30, 30), Budget(0.05))


def test_counting_stops_at_the_memory_limit():
    with pytest.raises(LimitReached, match="memory"):
        profile.count(Tiling.from_grid(60, 60), Budget(memory_mb=20))
