"""Own problems with the fields and witnesses that people write, through every command."""

import json
import shlex
from dataclasses import dataclass, make_dataclass
from itertools import combinations, permutations

import networkx as nx
import numpy as np
import pytest

from problems.instance_json import from_document, json_text
from solvetwice import (
    Domination,
    InvalidWitness,
    Problem,
    bench,
    count,
    cpsat,
    crosscheck,
    load_results,
)

HEAD = """
from collections import namedtuple
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
import numpy as np
from solvetwice import InvalidWitness, Problem
"""


def test_equal_sets_are_one_solution_and_large_arrays_are_many():
    @dataclass(frozen=True)
    class Pick(Problem):
        numbers: list[int]

        def check(self, chosen):
            return sum(chosen)

        def all_witnesses(self):
            return ({a, b} for a, b in permutations(self.numbers, 2))

    @dataclass(frozen=True)
    class Diagonal(Problem):
        n: int
        optimises = False

        def check(self, matrix):
            return None

        def all_witnesses(self):
            return map(np.diag, np.eye(self.n, dtype=int))

    @cpsat
    def one(diagonal, model):
        x = [model.new_bool_var("") for _ in range(diagonal.n)]
        model.add_exactly_one(x)
        return lambda solver: np.diag([solver.value(each) for each in x])

    assert count(Pick([1, 9, 20]), "brute") == 1
    assert count(Diagonal(40), ["brute", one]) == 40


@dataclass(frozen=True)
class Cover(Problem):
    graph: nx.Graph

    def check(self, chosen):
        if any(u not in chosen and v not in chosen for u, v in self.graph.edges):
            raise InvalidWitness("an edge is bare")
        return len(chosen)

    def all_witnesses(self):
        return (each for size in range(5) for each in combinations(self.graph, size))


def hub(cover):
    return [max(cover.graph, key=cover.graph.degree)]


def test_two_graphs_that_print_alike_are_two_instances(tmp_path):
    covers = {"star": Cover(nx.star_graph(3)), "path": Cover(nx.path_graph(4))}
    suite = {"problem": Cover, "instances": covers, "methods": [hub, "brute"]}
    done = bench({"suite": [suite]}, tmp_path / "s.db")
    assert (done.ran, done.verdict) == (4, "wrong")
    assert set(load_results(tmp_path / "s.db")["size"]) == {4}
    (found,) = crosscheck(covers.values(), hub).counterexamples
    assert "Cover.from_json({'graph': {'nodes': [0, 1, 2, 3]" in found.title
    assert eval(found.replay).verdict == "wrong"


NAMES = "size name features parts rules packed shape families complexity smaller picture formats"


@pytest.mark.parametrize("name", [*NAMES.split(), "version", "problem", "normalise", "value"])
def test_a_field_may_have_any_name(name, tmp_path):
    members = {"check": lambda self, w: w[0], "all_witnesses": lambda self: [[1], [2]]}
    fields = [(name, tuple[int, ...]), ("n", int)]
    problem = make_dataclass("Own", fields, bases=(Problem,), namespace=members, frozen=True)
    instance = problem((4, 5), 7)
    assert from_document(problem, json.loads(json_text(instance))) == instance
    assert "(4, 5)" in str(instance)
    assert crosscheck(instance, lambda own: [1]).verdict == "agree"
    assert count(instance, "brute") == 1
    report = crosscheck(instance, lambda own: [2])
    assert "Counterexample: Own(" in str(report) and report.counterexamples[0].to_json()
    if name in ("size", "name", "rules"):
        suite = {"problem": problem, "instances": [instance], "methods": ["brute", lambda o: [2]]}
        assert bench({"suite": [suite]}, tmp_path / "s.db").verdict == "wrong"


def test_a_large_counterexample_is_shown_where_the_answers_differ():
    @dataclass(frozen=True)
    class Costs(Problem):
        costs: list[int]

        def check(self, taken):
            return sum(self.costs[i] for i in taken)

    def dear(costs):
        return [*range(2000), 2999]

    report = crosscheck(Costs([7] * 3000), [dear, lambda costs: list(range(2000))], shrink_time=0)
    assert len(str(report)) < 2500 and "1999, 2999]" in str(report)
    board = Domination.from_grid(90, 2)
    assert len(str(crosscheck(board, lambda b: b.nodes[1:], shrink_time=0)).splitlines()) < 60


def test_a_counterexample_with_dicts_and_fractions_is_reproduced(cli, write):
    source = """
@dataclass(frozen=True)
class Sack(Problem):
    profit: dict[str, Fraction]
    maximises = True
    def check(self, taken): return int(6 * sum(self.profit[key] for key in taken))
    def all_witnesses(self): return [[], list(self.profit)]
def none(sack): return []
"""
    write("sack.py", HEAD + source)
    write("a.json", '{"profit": {"a": "1/3", "b": 2.5}}')
    result = cli("check", "sack.py:Sack", "a.json", "-m", "sack.py:none")
    assert result.exit_code == 1 and "Sack(profit={'a': Fraction(1, 3)})" in result.stdout
    again = cli(*shlex.split(result.stdout.partition("To reproduce:")[2].splitlines()[1])[1:])
    assert again.exit_code == 1 and "Sack(profit={'a': Fraction(1, 3)})" in again.stdout


@pytest.mark.parametrize(
    ("witness", "is_valid", "survives_bare"),
    [
        ("[(0, 1)]", "w[0] in self.edges", True),
        ("{0: 0, 1: 1}", "w.get(0) == 0", True),
        ("{(0, 1): 2}", "w.get((0, 1)) == 2", True),
        ("{3, 4}", "w <= {3, 4}", True),
        ("[(7, 7), (8, 8)]", "len(set(w)) == 2", True),
        ("[[5], [6, 7]]", "[0] + w[0] == [0, 5]", True),
        ("np.eye(2, dtype=int)", "w.trace() == 2", True),
        ("[Slot(1, Fraction(1, 2))]", "w[0].share * 2 == 1", False),
    ],
)
def test_verify_takes_what_solve_prints(cli, write, witness, is_valid, survives_bare):
    source = f"""
Slot = namedtuple("Slot", "day share")
@dataclass(frozen=True)
class Own(Problem):
    edges: tuple[tuple[int, int], ...]
    def check(self, w):
        if not ({is_valid}):
            raise InvalidWitness("no")
        return 1
    def all_witnesses(self): return [{witness}]
"""
    write("own.py", HEAD + source)
    arguments = ["own.py:Own", write("a.json", '{"edges": [[0, 1]]}')]
    printed = cli("solve", *arguments, "-m", "brute", "--json").stdout
    assert cli("verify", *arguments, stdin=printed).exit_code == 0
    bare = json.dumps(json.loads(printed)["witness"])
    assert cli("verify", *arguments, stdin=bare).exit_code == (0 if survives_bare else 2)
    if "edges" in is_valid:
        edited = json.dumps({**json.loads(printed), "witness": [[1, 2]]})
        assert cli("verify", *arguments, stdin=edited).exit_code == 1
