"""Every engine, on every solver that is installed, against brute force."""

import random
from dataclasses import replace

import cpmpy as cp
import pytest
from pysat.examples.rc2 import RC2
from pysat.formula import WCNF
from pysat.solvers import SolverNames

from formulations.engines.interface import Progress, Query
from solvetwice import Budget, InputError, LimitReached, Skip, cpmpy_model, maxsat
from tests.formulations.programs import (
    ENGINES,
    Decision,
    Maximum,
    Minimum,
    clauses,
    exported,
    optima,
)

PYSAT = [name for name in vars(SolverNames) if name[0] != "_"]
SOLVERS = [
    ("cpsat", None),
    ("mip", None),
    *(("maxsat", max(getattr(SolverNames, name), key=len)) for name in PYSAT),
    *(("cpmpy", name) for name, solver in cp.SolverLookup.base_solvers() if solver.supported()),
]
MAY_BE_REFUSED = {"cadical103", "cryptominisat5", "ergo", "kissat404", "lingeling", "pysdd"}
ONLY_DECIDE = {"pysat", "pindakaas"}

PROGRAMS = {
    "empty": Minimum(),
    "constant": Minimum(constant=7),
    "constant beside variables": Minimum(((0, 1), (2, 4)), (((0, 1), 3),), (0, 0), 7),
    "negative bounds": Minimum(((-3, 2), (-4, -2)), (((1, 0), 0), ((0, -1), 3)), (2, -1), 20),
    "positive bounds": Minimum(((2, 5), (3, 3)), (((-1, 0), -3),), (3, 1)),
    "unconstrained": Minimum(((0, 1), (-1, 1), (0, 1), (4, 5)), (), (1, 0, 0, 0)),
    "one integer": Minimum(((0, 3),), (((1,), 2),), (1,)),
    "clause": Minimum(((0, 1),) * 3, (((-1, -1, -1), -1),), (2, 2, 3)),
    "infeasible": Minimum(((1, 4),), (((1,), 2), ((-1,), -3)), (1,)),
    "false row": Minimum(((0, 1),), (((0,), -1),), (1,)),
    "false row alone": Minimum(rows=(((), -1),)),
}


@pytest.fixture(params=SOLVERS, ids=lambda pair: "-".join(filter(None, pair)))
def method(request):
    engine, solver = request.param
    try:
        return ENGINES[engine].configure(**{"solver": solver} if solver else {})
    except InputError:
        assert solver in MAY_BE_REFUSED
        pytest.skip("it is refused when it is configured")


def kinds(method):
    return [Decision] if method.given.get("solver") in ONLY_DECIDE else [Minimum, Maximum, Decision]


def require_conformance(method, program):
    (best, witnesses), listed = optima(program), []
    try:
        result = method.solve(program, Budget(60))
        status = "optimal" if witnesses else "infeasible"
        assert (result.status, result.value, result.bound) == (status, best, best), program
        assert result.witness in (witnesses or [None]), program
        method.solutions(program, Budget(60), listed.append)
        assert sorted(listed) == witnesses, program
    except Skip as reason:  # CPMpy needs it to give a weighted sum to PySAT
        assert "pip install pypblib" in str(reason) and len(program.domains) > 1


def test_integer_and_degenerate_models(method):
    for kind in kinds(method):
        for program in PROGRAMS.values():
            require_conformance(method, kind(**vars(program)))


def test_a_solver_that_only_decides_skips_an_objective():
    with pytest.raises(Skip, match="objective"):
        ENGINES["cpmpy"].configure(solver="pysat").solve(PROGRAMS["clause"], Budget(60))


@pytest.fixture(scope="module")
def hard_cover():
    """A set cover, and its optimum."""
    rng, size = random.Random(0), 40
    triples = [rng.sample(range(size), 3) for _ in range(100)]
    rows = tuple((tuple(-(i in triple) for i in range(size)), -1) for triple in triples)
    program = Minimum(((0, 1),) * size, rows, (1,) * size)
    return program, ENGINES["mip"].solve(program, Budget(60)).value


def test_a_time_limit_proves_nothing(method, hard_cover):
    program, best = hard_cover
    program = kinds(method)[0](**vars(program))
    model, _ = method.build(program)
    for seconds in (0, 0.001, 0.01):
        budget = Budget(seconds)
        with budget.runner.paused():  # so that the limit falls within the search
            search = method.load(model, int(program.optimises), budget)
        response = search.solve(Progress())
        assert response.status != "infeasible"
        assert (response.bound or 0) <= best <= (response.value or best)
    with pytest.raises(LimitReached):
        method.count(program, Budget(0))


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("kind", [Minimum, Maximum])
def test_a_constant_objective_can_be_asked_about(engine, kind):
    method, sense = ENGINES[engine], -1 if kind.maximises else 1
    model, _ = method.build(kind(**vars(PROGRAMS["constant beside variables"])))
    assert method.ask(model, Query(sense=sense, optimises=True), Budget(60)).value == 7 * sense
    for cost, status in ((7 * sense, "optimal"), (-7 * sense, "infeasible")):
        held = Query(sense=sense, cost_range=(cost, cost))
        assert method.ask(model, held, Budget(60)).status == status


@maxsat
def deciding(program: Decision, formula):
    return clauses(program, formula)


def test_kissat_decides_but_does_not_count():
    method, program = deciding.configure(solver="kissat404"), Decision(**vars(PROGRAMS["clause"]))
    assert method.solve(program, Budget(60)).witness in optima(program)[1]
    with pytest.raises(Skip, match="only once"):
        method.count(program, Budget(60))


@pytest.mark.parametrize("solver", ["lingeling", "cadical103"])
def test_a_sat_solver_that_cannot_optimise_still_decides_and_counts(solver):
    with pytest.raises(InputError, match=solver):
        ENGINES["maxsat"].configure(solver=solver)

    for program in PROGRAMS.values():
        require_conformance(deciding.configure(solver=solver), Decision(**vars(program)))


def test_cpmpy_keeps_a_generator_and_the_values_of_another_model():
    @cpmpy_model
    def prepared(program, model):
        least, x = cp.intvar(0, 5), cp.intvar(0, 5, shape=2)
        cp.Model(least == 3).solve()
        model += (each >= 1 for each in x)
        model.minimize(cp.sum(x))
        return lambda solver: (*x.value(), least.value())

    assert prepared.solve(Minimum(), Budget(60)).witness == (1, 1, 3)


def test_cpmpy_states_the_constant_that_wcnf_cannot_hold():
    pytest.importorskip("pindakaas")
    text = exported(ENGINES["cpmpy"], Minimum(((0, 1),) * 2, (), (2, -3), 20), "wcnf")
    with RC2(WCNF(from_string=text)) as solver:
        assert solver.compute() and f"c Obj. offset : {17 - solver.cost}\n" in text


def test_cpmpy_exports_the_whole_model_or_says_why_not():
    method, flags = ENGINES["cpmpy"], Minimum(((0, 1),) * 2, (((-1, -1), -1),), (2, -3), 20)
    assert "* Obj. offset : 0\n" in exported(method, replace(flags, constant=0), "opb")
    with pytest.raises(Skip, match="sum of Booleans"):
        exported(method, PROGRAMS["positive bounds"], "opb")
    assert "c1:" in exported(method, flags, "lp")
    with pytest.raises(Skip, match="no place"):
        exported(method, PROGRAMS["false row"], "mps")
