"""Published values, and boards large enough for each shortcut to act."""

import random

import networkx as nx
import pytest

from formulations.cut import circuit, flow, lazy, path, tree
from formulations.domination import assignment, automaton, cover
from formulations.tiling import directions, dyadic, elbows, placements, windows
from problems import Budget, Cut, Domination, Tiling, generate
from tests.oracle import known


def solve(method, instance, **settings):
    result = method.configure(**settings).solve(instance, Budget(60))
    if result.witness is not None:
        assert instance.check(result.witness) == result.value
    return result


@pytest.mark.parametrize(
    ("methods", "instance", "source", "index"),
    [
        ([placements, directions, elbows], Tiling.from_grid(6, 6), "OEIS A351323", 5),
        ([circuit, tree, flow], Cut.from_grid([[1] * 4] * 4), "OEIS A348456", 1),
        ([circuit], Cut.from_grid([[1, 1], [1, 1]]), "OEIS A348456", 0),
        ([cover], Domination.from_grid(6, 6), "OEIS A347632", 5),
        ([assignment, automaton], Domination.from_grid(5, 5), "OEIS A347632", 4),
    ],
)
def test_published_counts(methods, instance, source, index):
    for method in methods:
        if "symmetry" in method.options:
            method = method.configure(symmetry=True)
        assert method.count(instance, Budget()) == known(source)["terms"][index]


@pytest.mark.parametrize(
    ("source", "side", "board"),
    [
        ("OEIS A104519", 9, {}),
        ("OEIS A321684", 9, {"rules": ["independent"]}),
        ("OEIS A075458", 6, {"piece": "queen"}),
        ("OEIS A006075", 8, {"piece": "knight"}),
    ],
)
@pytest.mark.parametrize("symmetry", [False, True])
def test_published_domination_numbers(source, side, board, symmetry):
    result = solve(cover, Domination.from_grid(side, side, **board), symmetry=symmetry)
    assert (result.status, result.value) == ("optimal", known(source)["terms"][side - 1])


@pytest.mark.parametrize(
    ("source", "side"),
    [
        ("OEIS A302488", 10),
        ("OEIS A302401", 7),
        ("OEIS A303003", 5),
        ("OEIS A369692", 6),
        ("OEIS A381091", 5),
        ("OEIS A382047", 6),
    ],
)
def test_published_total_and_connected_domination_numbers(source, side):
    entry = known(source)
    result = solve(cover, Domination.from_grid(side, side, **entry["board"]), symmetry=side % 2 > 0)
    assert (result.status, result.value) == ("optimal", entry["terms"][side - entry["first"]])


@pytest.mark.parametrize(("source", "side"), [("OEIS A303142", 6), ("OEIS A381730", 4)])
def test_published_counts_of_total_and_connected_dominating_sets(source, side):
    entry = known(source)
    board = Domination.from_grid(side, side, **entry["board"])
    assert cover.count(board, Budget()) == entry["terms"][side - entry["first"]]


def test_published_counts_at_each_distance():
    paths = [Domination.from_graph(nx.path_graph(10), distance=k) for k in range(1, 11)]
    assert [cover.count(path, Budget()) for path in paths] == known("SageMath")["terms"]


def test_the_walks_through_one_part_count_once():
    graph = nx.complete_graph(12)  # 9! walks through each part
    weights = {v: 1 if v < 10 else 5 for v in graph}
    graph.remove_edges_from((v, heavy) for v in range(10) for heavy in (10, 11))
    assert path.count(Cut.from_graph(graph, weights, rules=["path"]), Budget(60)) == 1


@pytest.mark.parametrize("rules", [["path"], ["path", "split-rest"]])
@pytest.mark.parametrize("family", ["small", "snake", "signed", "holes", "tolerant", "graph"])
def test_the_length_of_a_path_changes_no_solution(family, rules):
    for board in generate(Cut, 3, size=4, family=family, rules=rules):
        with_length, without = [], []
        path.solutions(board, Budget(60), with_length.append)
        path.configure(length=False).solutions(board, Budget(60), without.append)
        assert set(map(board.parts, with_length)) == set(map(board.parts, without))


def test_a_path_is_proved_among_large_values():
    (board,) = generate(Cut, size=7, family="planted", seed=1, rules=["path"])
    result = solve(path, board, max_deterministic_time=10)
    assert (result.status, result.value) == ("optimal", 22)  # as by `classic`


def test_pentominoes():
    board = Tiling.from_grid(3, 20, pieces="pentominoes:1")
    assert solve(placements, board).status == "optimal"


def test_petersen():
    assert solve(cover, Domination.from_graph(nx.petersen_graph())).value == 3


@pytest.mark.parametrize("method", [placements, windows])
@pytest.mark.parametrize(
    "board",
    [
        Tiling.from_grid(10, 10),
        Tiling.from_grid(3, 31),
        Tiling.from_grid(10, 19, [(r, 10) for r in range(10)]),
        Tiling.from_grid(14, 14, [(0, 0), (13, 13)], pieces="dominoes"),
        Tiling.from_grid(10, 10, pieces="T4"),
        Tiling.from_grid(11, 11, pieces="tetrominoes"),
    ],
)
def test_untileable_boards_are_refuted(method, board):
    assert solve(method, board).status == "infeasible"


def test_symmetry_breaking_keeps_a_tiling():
    for pieces in (["X5:1", "O1"], ["L3:1", "dominoes"], ["S4:1", "O1"]):
        assert solve(placements, Tiling.from_grid(3, 3, pieces=pieces)).status == "optimal"


def test_the_dyadic_model_tiles_a_deficient_board_and_no_other():
    assert solve(dyadic, Tiling.deficient(4, (9, 2))).status == "optimal"
    assert dyadic.refusal(Tiling.from_grid(6, 6))
    assert dyadic.refusal(Tiling.deficient(2, (0, 0)), "count")


@pytest.mark.parametrize("reuse", [False, True])
def test_windows_tile_boards_of_many_blocks(reuse):
    boards = [Tiling.deficient(5, (17, 30)), Tiling.from_grid(5, 50, [(0, 0)])]
    boards += generate(Tiling, 1, size=37, family="planted")
    boards += generate(Tiling, 2, size=26, family="polyominoes")
    for board in boards:
        assert solve(windows, board, reuse=reuse).status == "optimal"


def test_windows_undo_a_choice_that_fails_far_away():
    # The room can be tiled with or without the corridor's first cell; only its far end says which.
    for length in (59, 60):
        board = Tiling.from_grid(2, length, [(1, c) for c in range(4, length)], pieces=["I2", "L3"])
        assert solve(windows, board).status == "optimal"


def test_windows_refute_a_local_obstruction_and_stop_at_a_limit():
    dead_end = [(0, 29), (1, 29), (0, 31), (1, 31), (2, 29), (2, 31)]
    assert solve(windows, Tiling.from_grid(36, 36, dead_end)).status == "infeasible"
    board = Tiling.deficient(5, (0, 0))
    assert windows.solve(board, Budget(0)).status == "unknown"
    assert solve(windows, board, max_deterministic_time=0).status == "unknown"


@pytest.mark.parametrize("family", ["bimodal", "flat", "crossing", "signed", "island"])
def test_cut_models_agree_where_remainders_and_planarity_act(family):
    for board in generate(Cut, 2, size=4, family=family):
        plain = solve(flow, board, remainders=False, border=False, chequer=False)
        for method in (tree, circuit, lazy):
            result = solve(method, board)
            assert (result.status, result.value) == (plain.status, plain.value)


def test_a_crossing_forced_by_residues_is_refuted():
    (board,) = generate(Cut, size=9, family="crossing")
    assert solve(circuit, board).status == "infeasible"


def test_values_near_the_limit_stay_exact():
    big = 2**48
    grid = [[big + random.Random(r).randrange(9)] * 4 for r in range(4)]
    for method in (tree, flow, circuit, lazy):
        assert solve(method, Cut.from_grid(grid)).value == 8
    board = Domination.from_grid(1, 2, weights=[[2**52 - 1, 2**52 - 2]])
    assert solve(cover, board).bound == 2**52 - 2


def test_lazy_separators_keep_their_bound_at_a_limit():
    (board,) = generate(Cut, size=9, family="wide")
    result = solve(lazy, board, max_deterministic_time=0.02)
    assert result.status in ("feasible", "unknown")
    assert result.bound >= 1
