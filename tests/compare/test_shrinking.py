"""Instances beyond the contest boards shrink and draw too."""

import pytest

from compare import crosscheck
from problems import Cut, Domination, Tiling, algorithm, generate, read


def says_no_to(wanted):
    """A method that wrongly finds no solution, but only on instances of one kind."""
    return algorithm(
        lambda board: None,
        supports=("weights", "directed", "piece", "tolerance", "missing-cells", "polyominoes"),
        reach=lambda board: None if wanted(board) else "another kind",
    )


@pytest.mark.parametrize(
    ("problem", "family", "wanted", "cells"),
    [
        (Domination, "graph", lambda board: board.shape is None, 1),
        (Domination, "directed", lambda board: "directed" in board.features, 1),
        (Domination, "weighted", lambda board: "weights" in board.features, 1),
        (Domination, "chess", lambda board: board.piece, 1),
        (Cut, "graph", lambda cut: cut.shape is None, 2),
        (Cut, "tolerant", lambda cut: cut.tolerance, 2),
        (Cut, "holes", lambda cut: "missing-cells" in cut.features, 3),
        (Tiling, "polyominoes", lambda board: board.features, 4),
    ],
)
def test_a_failure_shrinks_within_its_kind(write, problem, family, wanted, cells):
    board = next(b for b in generate(problem, 5, size=4, family=family) if wanted(b))
    report = crosscheck(board, [says_no_to(wanted), "classic"])
    (found,) = report.counterexamples
    assert wanted(found.instance)
    assert found.cells <= cells
    assert read(problem, write("found.txt", found.text)) == [found.instance]
    assert "Counterexample: " in str(report)
