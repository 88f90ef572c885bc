"""Users' own methods, as they really write and rewrite them."""

import importlib
import sys

import networkx as nx
import pytest

from compare import crosscheck, solutions, solve
from formulations import cpsat
from problems import Domination, InputError, InvalidWitness, Result, Tiling, algorithm

ROW = Domination.from_grid(1, 3)


def test_a_worker_follows_edits_the_folder_and_the_environment(tmp_path, write, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    write("edited.py", "def answer(): return 1")
    edited = importlib.import_module("edited")

    def mine(board):
        return edited.answer()

    assert solve(ROW, mine).value == 1
    write("edited.py", "import os\ndef answer(): return len(os.listdir(os.environ['WHERE']))")
    importlib.reload(edited)
    (tmp_path / "two").mkdir()
    for name in ("two/a", "two/b"):
        write(name, "")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("WHERE", "two")
    assert solve(ROW, mine).value == 2


def test_an_unguarded_script_is_a_plugin_too(write):
    source = """
from compare import crosscheck
from problems import Domination
def mine(board): return [(0, 0)]
crosscheck(Domination.from_grid(1, 3), mine).raise_on_failure()
"""
    assert crosscheck(ROW, f"{write('script.py', source)}:mine").verdict == "wrong"


def test_witnesses_are_made_of_the_users_own_labels():
    labels = [object(), object(), object()]
    board = Domination.from_graph(nx.path_graph(labels))
    assert solve(board, "cpsat").witness == [labels[1]]
    assert list(solutions(board, "cpsat")) == [[labels[1]]]


@pytest.mark.parametrize("listed", [[[(0, 0), (0, 2)]], [[(0, 1)], [(0, 1)]], [[(0, 0)]]])
def test_listed_solutions_must_be_valid_optimal_and_distinct(listed):
    mine = algorithm(lambda board: [(0, 1)], solutions=lambda board: listed)
    assert crosscheck(ROW, mine, counts=True, shrink_time=0).verdict == "wrong"


def test_a_named_method_that_cannot_count_does_not_agree_on_counts():
    assert crosscheck(ROW, lambda board: 1, counts=True).verdict == "inconclusive"


def test_a_bad_decoder_is_not_taken_for_a_loose_model_or_another_rule():
    @cpsat
    def off_by_one(board: Domination, model):
        model.minimize(model.new_int_var(1, 1, ""))
        return lambda solver: [(1, 2)]

    report = crosscheck(ROW, off_by_one)
    assert report.counterexamples[0].diagnosis.startswith("bad decoder")
    assert not report.notes


def test_answers_that_contradict_themselves():
    with pytest.raises(InvalidWitness, match="its own valid witness"):
        solve(ROW, lambda board: Result("infeasible", witness=[(0, 1)]))
    assert solve(Tiling.from_grid(1, 1), lambda board: False).status == "crashed"


def test_a_misspelt_rule_is_refused_where_it_is_declared():
    def mine(board: Domination):
        return 1

    with pytest.raises(InputError, match="did you mean 'independent'"):
        algorithm(mine, supports=("independant",))


def test_the_default_search_reaches_larger_tilings():
    def wraps(board: Tiling, budget):
        from classic.tiling.divide import divide

        labels = divide(board, budget)
        return labels - 16 * (labels > 16)

    method = algorithm(wraps, reach=lambda board: "not 2^k" if board.k is None else None)
    assert crosscheck(Tiling, [method, "classic"]).counterexamples[0].cells == 64
