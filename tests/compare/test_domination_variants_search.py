"""Total, connected and distance-k domination in files, plug-ins, the search and the shrinker."""

import json
from itertools import combinations, islice
from random import Random

import networkx as nx
import pytest

from compare.search.sources.grids import Grids
from problems.instance_json import json_text
from solvetwice import Budget, Domination, InputError, crosscheck, read, solve
from tests.compare import subtle
from tests.compare.variant_mistakes import variants

BOARD = Domination.from_grid(2, 3)


@pytest.mark.parametrize("board", [BOARD, Domination.from_graph(nx.path_graph(3))])
def test_only_a_distance_above_one_is_written(board, write):
    assert "distance" not in json.loads(json_text(board.with_options(distance=1)))
    far = board.with_options(distance=2).with_rules(["total", "connected"])
    assert read(Domination, write("far.json", json_text(far))) == [far]


@pytest.mark.parametrize("distance", [0, -1, 1.5, "2", True, [2, 3]])
def test_a_bad_distance_is_named(distance):
    with pytest.raises(InputError, match="the distance must be"):
        BOARD.with_options(distance=distance)
    with pytest.raises(InputError, match="the distance must be"):
        Domination.from_grid(2, 3, distance=distance)


@pytest.mark.parametrize("method", [subtle.domination, "published", "classic.strips"])
def test_a_method_that_does_not_declare_a_variant_is_skipped(method):
    boards = [BOARD.with_rules([rule]) for rule in ("total", "connected")]
    for board in (*boards, BOARD.with_options(distance=2)):
        assert solve(board, method).status == "skipped"


@pytest.mark.parametrize(
    ("mistake", "rules", "distance", "side"),
    [
        ("two-partners", ["total"], 1, 8),
        ("shallow", ["connected"], 1, 9),
        ("no-cycle", ["connected"], 1, 7),
        ("enough-edges", ["connected"], 1, 6),
        ("there-and-back", ["total"], 2, 5),
        ("adjacent-partner", ["total"], 2, 5),
        ("three-steps", [], 4, 7),
    ],
)
def test_a_forcing_board_refutes_each_mistake(mistake, rules, distance, side):
    forced = Domination.search_space.generators(Domination)[0]
    wrong = variants.configure(mistake=mistake, max_deterministic_time=0.05)

    def vary(board):
        return board.with_rules(rules).with_options(distance=distance)

    boards = (forced.draw(Domination, Random(seed), side, side, vary) for seed in range(200))
    results = ((board, wrong.solve(board, Budget())) for board in boards)
    proofs = (each for each in results if each[1].status in ("optimal", "infeasible"))
    assert any(result.value != solve(board, "classic").value for board, result in proofs)


def test_the_search_draws_boards_under_every_variant():
    """Some have no solution to build a board round, such as one cell under `total`."""
    words = (*Domination.known_rules, *Domination.known_features)
    every = [frozenset(each) for size in range(4) for each in combinations(words, size)]
    variants = [frozenset(["total"]), *every]
    grids = Grids(Domination, [Domination.search_space], variants, longest_side=6)
    drawn = [step.instance for step in islice(grids.steps(), 3000)]
    possible = {each for each in every if not each >= {"directed", "piece"}}
    assert {board.rules | board.features for board in drawn} == possible


def test_a_counterexample_shrinks_in_size_and_in_distance():
    board = Domination.from_grid(3, 7, [(r, 3) for r in range(3)], distance=5)
    assert crosscheck(board, [variants, "classic"]).verdict == "agree"
    report = crosscheck(board, [variants.configure(mistake="blocks-obstruct"), "classic"])
    smallest = report.counterexamples[0].instance
    assert (smallest.size, smallest.distance) == (3, 2)
