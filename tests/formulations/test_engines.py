"""What every engine must do alike, and what is special to MaxSAT and CPMpy."""

import json
from dataclasses import replace
from itertools import count, product

import cpmpy as cp
import pytest
from pysat.examples.rc2 import RC2
from pysat.formula import CNF, WCNF
from pysat.solvers import Solver

from compare import catalogue
from formulations.blocks.adders import add_sum
from formulations.engines import formulation
from formulations.engines.cpsat.session import Session
from formulations.engines.interface import InvalidModel
from solvetwice import (
    Budget,
    Domination,
    InputError,
    LimitReached,
    Result,
    Skip,
    Tiling,
    cpmpy_model,
    cpsat,
    crosscheck,
    maxsat,
    mip,
    solve,
)
from tests.formulations.knapsacks import MODELS, Knapsack, knapsack, linear, profits
from tests.formulations.programs import exported
from tests.oracle import known

each_engine = pytest.mark.parametrize("method", MODELS.values(), ids=MODELS)


@cpmpy_model
def covering(board: Domination, model):
    piece = {v: cp.boolvar() for v in board.allowed}
    for v in board.nodes:
        model += cp.any([piece[u] for u in (v, *board.neighbors(v)) if u in piece])
    model.minimize(cp.sum(piece.values()))
    return lambda solver: [v for v in piece if solver.value(piece[v])]


def catalogued(name, problem=Domination):
    return catalogue.methods(problem)[name]


COVERS = {
    **{name: catalogued(f"{name}.cover") for name in ("cpsat", "mip", "maxsat")},
    **{name: covering.configure(solver=name) for name in ("ortools", "exact", "pumpkin")},
}
each_cover = pytest.mark.parametrize("method", COVERS.values(), ids=COVERS)


@each_engine
def test_it_maximises_and_counts_as_brute_force_does(method):
    for seed, size in product(range(4), (0, 1, 4, 7)):
        sack = knapsack(seed, size, spread=3)
        truth, result = profits(sack), method.solve(sack, Budget(60))
        assert (result.status, result.value, result.bound) == ("optimal", truth[0], truth[0])
        assert sack.check(result.witness) == truth[0]
        assert method.count(sack, Budget(60)) == truth.count(truth[0])
    assert method.solve(Knapsack(((1, 1),), -1), Budget(60)).status == "infeasible"


@each_engine
@pytest.mark.parametrize("seconds", [0, 0.05])
def test_a_maximum_is_bracketed_at_a_time_limit(method, seconds):
    sack, budget = knapsack(1, 40, spread=1000), Budget(60)
    optimum = MODELS["cpsat"].solve(sack, budget).value
    result = method.solve(sack, short := Budget(seconds))
    for _, value, bound in (
        *budget.runner.trace,
        *short.runner.trace,
        (0, result.value, result.bound),
    ):
        assert (value or 0) <= optimum <= (optimum if bound is None else bound)
    assert result.status != "infeasible"
    assert result.value == (result.witness and sack.check(result.witness)) or not result.witness


@each_cover
def test_a_time_limit_proves_nothing(method):
    board, optimum = Domination.from_grid(18, 18), known("OEIS A104519")["terms"][17]
    result = method.solve(board, Budget(0.4))
    assert result.status in ("feasible", "unknown") and (result.bound or 0) <= optimum
    assert result.witness is None or result.value == board.check(result.witness)
    with pytest.raises(LimitReached):
        method.count(board, Budget(0.05))


@pytest.mark.parametrize("name", ["cpsat", "mip", "ortools"])
def test_a_model_of_the_other_sense_is_told_so(name):
    class Frugal(Knapsack):
        maximises = False

    with pytest.raises(InvalidModel, match=r"the model maximises, but knapsack.*maximises = True"):
        MODELS[name].build(Frugal(((1, 1),), 1))

    class Crowded(Domination):
        maximizes = True

    with pytest.raises(InvalidModel, match=r"the model minimises, but domination maximises"):
        COVERS[name].build(Crowded.from_grid(1, 2))


@each_cover
def test_measures(method):
    board = Domination.from_grid(4, 4)
    measured = method.measures(board, Budget(60), solvable=True)
    soft = 16 * (method.side == "maxsat")
    assert [measured[key] for key in ("variables", "constraints")] == [16, 16 + soft]
    assert measured["nonzeros"] == 16 + 2 * 24 + soft
    assert measured.get("root_bound", 4) == 4
    assert ("nodes" in method.solve(board, Budget(60)).details) == (method.engine != "pumpkin")


@pytest.mark.parametrize(("name", "bound"), [("mip", 31.57), ("cpsat", 32), ("ortools", 32)])
def test_the_root_bound_is_that_of_the_linear_relaxation(name, bound):
    measured = COVERS[name].measures(Domination.from_grid(12, 12), Budget(60), solvable=False)
    assert measured["root_bound"] == pytest.approx(bound, abs=0.005)


@pytest.mark.parametrize("name", ["mip", "cpsat", "ortools"])
def test_the_root_bound_of_a_maximum_is_above_it(name):
    sack = Knapsack(((2, 6), (2, 6)), 3)
    assert 6 <= MODELS[name].measures(sack, Budget(60), solvable=False)["root_bound"] <= 9


def test_follow_up_searches_can_be_switched_off(monkeypatch):
    calls, real = [], Session.solve

    def counted(*arguments, **keywords):
        calls.append(keywords)
        return real(*arguments, **keywords)

    monkeypatch.setattr(Session, "solve", counted)
    board, brief = Domination.from_grid(18, 18), {"max_deterministic_time": 0.01}
    COVERS["cpsat"].configure(**brief, follow_up=False).solve(board, Budget(60))
    assert len(calls) == 1
    COVERS["cpsat"].configure(**brief).solve(board, Budget(60))
    assert len(calls) > 2
    assert COVERS["maxsat"].configure(follow_up=False).solve(board, Budget(0.2)).witness is None


@pytest.mark.parametrize(
    ("name", "settings", "message"),
    [
        ("mip", {"limits/gaps": 1}, "limits/gaps"),
        ("mip", {"limits/gap": -1}, "out of range"),
        ("mip", {"threads": 2}, "threads"),
        ("maxsat", {"solver": "glucos4"}, "glucose4"),
        ("maxsat", {"exhaust": "much"}, "exhaust"),
        ("maxsat", {"follow_up": 3}, "true or false"),
        ("ortools", {"solver": "exakt"}, "exact"),
        ("ortools", {"solver": "hexaly"}, "pip install"),
        ("ortools", {"no_such": 1}, "no_such"),
        ("pumpkin", {"no_such": 1}, "no_such"),
    ],
)
def test_a_bad_parameter_is_named(name, settings, message):
    with pytest.raises(InputError, match=message):
        COVERS[name].configure(**settings)


@pytest.mark.parametrize(
    ("name", "settings"), [("mip", {"limits/gap": 5}), ("ortools", {"relative_gap_limit": 5})]
)
def test_a_gap_limit_is_no_proof(name, settings):
    result = COVERS[name].configure(**settings).solve(Domination.from_grid(12, 12), Budget(60))
    assert result.status == "feasible" and result.bound <= 35 <= result.value


def test_an_engine_that_is_not_installed(monkeypatch, cli):
    monkeypatch.setattr(formulation, "_is_installed", lambda module: module == "ortools")
    assert "pip install python-sat" in COVERS["maxsat"].refusal(Domination.from_grid(1, 1))
    assert "pip install cpmpy" in covering.configure(solver="exact").missing
    assert "not installed: pip install python-sat" in cli("methods", "cut").stdout
    listed = map(json.loads, cli("methods", "cut", "--json").stdout.splitlines())
    assert {each["install"] for each in listed} == {None, "pip install python-sat"}


def test_one_model_on_two_solvers_is_no_second_opinion():
    report = crosscheck(knapsack(0, 4), [MODELS["exact"], MODELS["pumpkin"]])
    assert [run.proved for run in report.outcomes[0].runs[:2]] == [True, True]
    assert {run.method for run in report.outcomes[0].runs[2:]} <= {"brute"}
    assert report.verdict == ("agree" if report.outcomes[0].runs[2:] else "inconclusive")


def test_cpmpy_on_or_tools_shares_its_engine_with_cpsat():
    board = Domination.from_grid(3, 3)
    assert crosscheck(board, [covering, "cpsat"]).outcomes[0].referee is not None
    assert crosscheck(board, [COVERS["exact"], "cpsat"]).outcomes[0].referee is None


def test_exported_formulas_read_back():
    text = exported(COVERS["maxsat"], Domination.from_grid(4, 4))
    with RC2(WCNF(from_string=text)) as solver:
        assert solver.compute() and solver.cost == 4
    for board, solvable in ((Tiling.from_grid(2, 3), True), (Tiling.from_grid(3, 3), False)):
        clauses = CNF(from_string=exported(catalogued("maxsat.placements", Tiling), board, "cnf"))
        assert Solver(bootstrap_with=clauses).solve() == solvable
    with pytest.raises(Skip, match="wcnf"):
        exported(COVERS["maxsat"], Domination.from_grid(1, 1), "cnf")
    assert exported(covering, Domination.from_grid(4, 4), "opb").count(">= 1") == 16


def test_adders_accept_just_the_sums_in_range():
    weights = [3, -5, 0, 6, 1]
    for least, most in [(4, 4), (-5, -2), (2, 7), (11, 12), (-9, -6), (3, 2)]:
        formula = WCNF()
        add_sum(formula, count(6), list(enumerate(weights, start=1)), least, most)
        solver = Solver(name="cadical195")
        for clause in formula.hard:
            solver.add_clause(clause)
        for bits in product((0, 1), repeat=5):
            total = sum(weight * bit for weight, bit in zip(weights, bits, strict=True))
            literals = [i if bit else -i for i, bit in enumerate(bits, start=1)]
            assert solver.solve(literals) == (least <= total <= most)


@pytest.mark.parametrize(
    ("clause", "weight", "message"),
    [
        ([0, 1], None, "other than 0"),
        ([1.0], None, "whole"),
        ([1], -1, "weight"),
        ([1], 0.5, "0.5"),
    ],
)
def test_a_malformed_formula_is_an_error(clause, weight, message):
    @maxsat
    def malformed(board, formula):
        formula.append(clause, weight)
        return lambda solver: []

    with pytest.raises(InvalidModel, match=message):
        malformed.build(Domination.from_grid(1, 1))


def test_statistics_are_gathered_off_the_clock_and_change_no_answer():
    def reporting(sack: Knapsack, budget):
        with budget.building():
            while budget.elapsed() < 0.01:
                pass
        witness = []

        def improving():
            witness.append(0)
            return budget.elapsed()

        return Result("feasible", witness=witness, details={"at": improving, "bad": lambda: 1 / 0})

    run = solve(Knapsack(((1, 1),), 1), reporting, witness=False)
    assert (run.value, run.details["bad"]) == (0, None) and "ZeroDivisionError" in run.note
    assert 0 < run.seconds["build"] <= run.details["at"]


def test_parameters_may_be_declared():
    sack, truth = knapsack(0, 6), profits(knapsack(0, 6))[0]
    declared = [
        mip(parameters={"presolving/maxrounds": 0})(linear),
        cpsat(parameters={"follow_up": False})(linear),
        replace(MODELS["maxsat"], parameters={"solver": "cadical195", "adapt": False}),
    ]
    for method in declared:
        result = method.configure().solve(sack, Budget(60))
        assert result.value == truth
        assert method.declared.items() <= result.details["parameters"].items()
