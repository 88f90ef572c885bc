"""The quick ways through large input give what the plain ways do."""

import json
import random

import networkx as nx
import numpy as np
import pytest

from problems import Domination, InputError, InvalidWitness, Tiling, generate, read
from problems.domination import checker
from problems.files import source
from problems.files.graphs import rows
from solvetwice import solve


def test_the_check_in_arrays_is_the_plain_check():
    rng, verdicts = random.Random(0), set()
    for family in ("empty", "chess", "graph", "directed", "plain"):
        for board in generate(Domination, 150, size=6, family=family, vary=True):
            rules = rng.choice([[], ["total"], ["independent"]])
            board = board._replace(blocked=frozenset()).with_rules(rules)
            pieces = rng.sample(board.nodes, rng.randint(0, board.size))
            try:
                is_valid = board.check(pieces) == len(pieces)
            except InvalidWitness:
                is_valid = False
            assert checker.dominates_in_arrays(board, pieces) == is_valid
            verdicts.add(is_valid)
    assert verdicts == {True, False}


@pytest.mark.parametrize("stranger", [(0, 200), (-1, 0), (0, 0, 0), (0.5, 1), "ab", None])
def test_one_stranger_in_a_long_witness_is_seen(stranger):
    board = Domination.from_grid(200, 200)
    with pytest.raises(InvalidWitness, match="not part"):
        board.check([*board.nodes, stranger])


EDGES = [(u + 1, v + 1) for u, v in nx.gnm_random_graph(40, 90, seed=1).edges]
FILES = {
    "a.gr": ("c hello\np ds 45 90\n", "{} {}"),
    "spaced.gr": ("p ds 45 90\n", "c 1 2\n\n {}  {} "),
    "a.col": ("p edge 40 90\nn 3 7\n", "e {} {}"),
    "a.edges": ("", "{} {}"),
    "counts.edges": ("40 90\n", "{} {}"),
    "a.csv": ("source,target\n", "{},{}"),
    "turned.csv": ("target,source\n", "{},{}"),
    "snap.txt": ("# Directed graph\n# Nodes: 44 Edges: 90\n# FromNodeId\tToNodeId\n", "{}\t{}"),
    "out.konect": ("% bip unweighted\n% 90 40 40\n", "{} {}"),
}


@pytest.mark.parametrize("last", ["", "0 3", "7 99", "007 1", "5", "1 2 3", "x y", "# end"])
@pytest.mark.parametrize("name", FILES)
def test_reading_in_bulk_changes_nothing(name, last, write, monkeypatch, caplog):
    top, line = FILES[name]
    path = write(name, top + "".join(line.format(*edge) + "\n" for edge in EDGES) + last)

    def outcome():
        caplog.clear()
        try:
            return read(Domination, path), caplog.messages
        except InputError as error:
            return str(error)

    plainly = outcome()
    monkeypatch.setattr(rows, "_TOP_CHARACTERS", 150)
    monkeypatch.setattr(source, "_CHUNK", 40)
    assert outcome() == plainly


def test_a_large_tiling_is_streamed_as_the_same_json(cli, write):
    board = write("a.txt", "9\n3 5\n")
    printed = json.loads(cli("solve", "tiling", board, "--json").stdout)
    assert np.array_equal(printed["witness"], solve(read(Tiling, board)[0]).witness)
    line = cli("check", "tiling", board, "-m", "classic.divide", "-m", "classic.stamp", "--json")
    assert [run["witness"] for run in json.loads(line.stdout)["runs"]] == [printed["witness"]] * 2


def test_a_large_tilings_record_is_plain_json_in_python():
    run = solve(Tiling.deficient(9, (2, 4)))
    assert json.loads(json.dumps(run.to_json("a")))["witness"] == run.witness.tolist()
