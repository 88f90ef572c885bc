import pickle
import re
from hashlib import sha256

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from problems import Cut, Domination, InputError, Piece, Tiling, generate, sweep
from problems.instance_json import json_text
from tests.oracle import brute_force

VALUES = [[1, 2, 3], [4, 5, 6]]
EVERY_FAMILY = [(p, family) for p in (Tiling, Cut, Domination) for family in p.families]


@pytest.mark.parametrize("convert", [np.array, pd.DataFrame, lambda v: np.array(v, dtype=float)])
def test_arrays_and_frames_make_the_same_instances_as_lists(convert):
    assert Cut.from_grid(convert(VALUES)) == Cut.from_grid(VALUES)
    assert Domination.from_grid(2, 3, convert([[0, 1]])) == Domination.from_grid(2, 3, [(0, 1)])


def test_a_boolean_mask_marks_cells():
    assert Tiling.from_grid(2, 2, np.array([[False, True], [False, False]])).holes == {(0, 1)}


def weighted_path(*weights):
    graph = nx.path_graph(len(weights))
    nx.set_node_attributes(graph, dict(enumerate(weights)), "weight")
    return graph


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: Cut.from_grid([[1, 2], [3]]), "row 1 of the grid has 1 entries"),
        (lambda: Cut.from_grid([[1, 1.5]]), "cell (0, 1) must be a whole number, not 1.5"),
        (lambda: Cut.from_grid(pd.DataFrame([[1, np.nan]])), "not nan"),
        (lambda: Cut.from_grid([[1, np.inf]]), "not inf"),
        (lambda: Cut.from_grid([[1, "2"]]), "not '2'"),
        (lambda: Cut.from_grid([[1, True]]), "not True"),
        (lambda: Cut.from_grid([1, 2]), "row 0 of the grid must be a list"),
        (lambda: Cut.from_grid([]), "at least one row"),
        (lambda: Cut.from_grid([[2**52, 2**52]]), "below 2^53"),
        (lambda: Cut.from_grid(VALUES, ["paths"]), "did you mean 'path'"),
        (lambda: Cut.from_grid(VALUES, tolerance=-1), "at least 0"),
        (lambda: Cut.from_graph(nx.path_graph(2)), "node 0 has no attribute 'weight'"),
        (lambda: Cut.from_graph(weighted_path(1, 1), root=7), "the root 7 is not a node"),
        (lambda: Cut.from_graph(weighted_path(1, 1).to_directed()), "undirected"),
        (lambda: Domination.from_grid(0, 3), "rows must be at least 1"),
        (lambda: Domination.from_grid(10**6, 10**6), "the limit is 4,194,304"),
        (lambda: Domination.from_grid(2, 2, [(2, 0)]), "(2, 0) is outside"),
        (lambda: Domination.from_grid(2, 2, [(-1, 0)]), "(-1, 0) is outside"),
        (lambda: Domination.from_grid(2, 2, (0, 1)), "(row, column) pair"),
        (lambda: Domination.from_grid(2, 2, piece="bishop"), "unknown piece"),
        (lambda: Domination.from_grid(3, 2, np.zeros((3, 2), dtype=int)), "must be Boolean"),
        (lambda: Domination.from_grid(4, 4, np.where(np.eye(2))), "np.argwhere"),
        (lambda: Domination(nx.path_graph(2)), "from_grid or from_graph"),
        (lambda: Tiling(2, 2, [(9, 9)]), "Tiling.from_grid"),
        (lambda: Domination.from_graph(nx.Graph()), "no nodes"),
        (lambda: Domination.from_graph([(0, 1)]), "expected a networkx graph"),
        (lambda: Domination.from_graph(nx.path_graph(2), [5]), "5 is not in the graph"),
        (lambda: Domination.from_graph(weighted_path(1, -1), weight="weight"), "negative"),
        (lambda: Tiling.deficient(15, (0, 0)), "the limit is 14"),
        (lambda: Tiling.deficient(10**9, (0, 0)), "the limit is 14"),
        (lambda: Tiling.from_grid(4096, 4096), "the limit is 4,194,304"),
        (lambda: Tiling.from_grid(2, 2, pieces="pentominos"), "did you mean 'pentominoes'"),
        (lambda: Tiling.from_grid(2, 2, pieces=["L3", "trominoes:1"]), "both freely and"),
        (lambda: Piece([(0, 0), (1, 1)]), "one connected shape"),
    ],
)
def test_bad_arguments_are_refused_with_the_cause(make, words):
    with pytest.raises(InputError, match=re.escape(words)):
        make()


def test_an_instance_does_not_follow_later_changes_to_its_graph():
    graph = nx.Graph([("a", "b"), ("b", "b")])
    board = Domination.from_graph(graph)
    graph.add_edge("b", "c")
    assert (board.nodes, board.neighbors("b")) == (("a", "b"), ("a",))
    with pytest.raises(AttributeError):
        board.rules = frozenset({"independent"})


@pytest.mark.parametrize(
    ("name", "free", "fixed"),
    [("dominoes", 1, 2), ("trominoes", 2, 6), ("tetrominoes", 5, 19), ("pentominoes", 12, 63)],
)
def test_named_sets_have_the_published_numbers_of_shapes(name, free, fixed):
    """OEIS A000105 and A001168."""
    board = Tiling.from_grid(1, 1, pieces=name)
    assert (len(board.pieces), sum(map(len, board.orientations))) == (free, fixed)


@pytest.mark.parametrize(("problem", "family"), EVERY_FAMILY)
def test_families_are_seeded_and_their_boards_hash_and_pickle(problem, family):
    boards = generate(problem, 12, size=6, family=family, vary=True)
    assert boards[:5] == generate(problem, 5, size=6, family=family, vary=True)
    assert boards != generate(problem, 12, size=6, family=family, vary=True, seed=1)
    for board in boards:
        board.picture()  # fills the cached properties, which must not be pickled
        assert {board: 1}[pickle.loads(pickle.dumps(board))]


@pytest.mark.parametrize(
    ("problem", "family", "rules", "solvable"),
    [
        *((Cut, family, (), True) for family in ("planted", "snake", "island", "rim", "holes")),
        (Cut, "graph", (), True),
        (Cut, "tendrils", ("split-rest",), True),
        (Cut, "crossing", (), False),
        (Cut, "odd", ("split-rest",), False),
        (Domination, "dense", ("independent",), True),
        (Domination, "directed", (), True),
        (Domination, "infeasible", (), False),
        (Tiling, "planted", (), True),
        (Tiling, "polyominoes", (), True),
        (Tiling, "rooms", (), False),
        (Tiling, "infeasible", (), False),
    ],
)
def test_planted_and_infeasible_families_are_what_they_say(problem, family, rules, solvable):
    size = 5 if problem is Tiling else 3
    for board in generate(problem, 10, size=size, family=family, rules=rules):
        assert (brute_force(board)[0] is not None) == solvable


def test_the_usual_cuts_keep_to_the_contest_values():
    values = [v for cut in generate(Cut, 300, size=9, vary=True) for v in cut.values.values()]
    assert (min(values), max(values)) == (1, 10000)


def test_the_sweep_has_every_tiny_board_smallest_first():
    boards = list(sweep(Domination, 4))
    assert len(set(boards)) == 2 + 2 * 4 + 2 * 8 + 3 * 16
    assert [board.size for board in boards] == sorted(board.size for board in boards)


@pytest.mark.parametrize(
    ("problem", "digest"),
    [(Tiling, "0361e5a2d342"), (Cut, "b937f1c47d93"), (Domination, "9738e0e650dd")],
)
def test_released_families_keep_their_boards(problem, digest):
    """Study files name boards by family and seed. A new kind of board needs a new family."""
    assert digest_of(problem, [f for f in (None, *problem.families) if f != "plain"]) == digest


def test_the_family_of_plain_graphs_keeps_its_boards():
    assert digest_of(Domination, ["plain"]) == "6b1aaa2a23a9"


def digest_of(problem, families):
    boards = [b for f in families for b in generate(problem, 14, size=7, family=f, vary=True)]
    return sha256("".join(map(json_text, boards)).encode()).hexdigest()[:12]
