"""Users' own methods, as they really write and rewrite them."""

import importlib
import shutil
import sys
from dataclasses import dataclass

import networkx as nx
import numpy as np
import pytest

from compare import crosscheck, solutions, solve
from compare.methods import specs
from formulations import cpsat
from problems import Domination, InputError, InvalidWitness, Problem, Result, Tiling, algorithm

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


LATE_IMPORT = "def mine(board):\n    from kit import outer\n    return outer.ANSWER\n"


def plugin_with_kit(folder, answer):
    (folder / "kit").mkdir(parents=True, exist_ok=True)
    (folder / "kit" / "outer.py").write_text("from .inner import ANSWER")
    (folder / "kit" / "inner.py").write_text(f"ANSWER = {answer}")
    (folder / "mine.py").write_text(LATE_IMPORT)
    return f"{folder / 'mine.py'}:mine"


def test_each_plugin_has_its_own_helpers_even_if_it_imports_them_late(tmp_path):
    right, wrong = plugin_with_kit(tmp_path / "a", 1), plugin_with_kit(tmp_path / "b", 2)
    assert [solve(ROW, name).value for name in (right, wrong, right)] == [1, 2, 1]


def test_late_helpers_are_part_of_a_plugin_and_travel_with_it(tmp_path):
    first, second = (specs.parse(plugin_with_kit(tmp_path / "a", n)) for n in (1, 2))
    assert first.fingerprint != second.fingerprint
    shutil.rmtree(tmp_path / "a")
    assert solve(ROW, first).value == 1


def test_a_functions_fingerprint_follows_all_that_it_uses(tmp_path, python, write):
    sources = [
        "VALUE = {}\ndef mine(board): return VALUE",
        "import kit.inner\ndef mine(board): return kit.inner.ANSWER",
        "class A: value = {}\ndef mine(board): return A.value",
        "class A:\n @staticmethod\n def f(): return {}\ndef mine(board): return A.f()",
        "class A:\n def f(self): return {}\nclass B(A): pass\ndef mine(board): return B().f()",
    ]

    def fingerprints(answer):
        plugin_with_kit(tmp_path, answer)
        parts = [f"{each.format(answer)}\nprint(specs.parse(mine).fingerprint)" for each in sources]
        script = write("script.py", "\n".join(["from compare.methods import specs", *parts]))
        return python("-B", script).stdout.split()

    for source, first, again, edited in zip(sources, *map(fingerprints, (1, 1, 2)), strict=True):
        assert first == again != edited, source


def test_a_functions_modules_travel_with_it(tmp_path, python, write):
    plugin_with_kit(tmp_path, 1)
    script = """
import shutil
from compare import solve
from compare.methods import specs
from kit import inner
from problems import Domination
spec = specs.parse(lambda board: inner.ANSWER)
shutil.rmtree("kit")
print(solve(Domination.from_grid(1, 1), spec).value)
"""
    assert python(write("script.py", script)).stdout == "1\n"


def test_nothing_that_a_method_does_to_its_instance_reaches_the_checker():
    @dataclass(frozen=True)
    class Nested(Problem):
        rows: tuple
        table: dict
        graph: nx.Graph

        def check(self, witness):
            return self.rows[0][0] + int(self.table["a"][0]) + len(self.graph)

    def meddler(nested):
        nested.rows[0][0] = nested.table["a"][0] = 0
        nested.graph.clear()
        return ["anything"]

    assert solve(Nested(([1],), {"a": np.array([10])}, nx.path_graph(100)), meddler).value == 111
