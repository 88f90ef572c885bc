"""No engine passes on a false proof, however large the numbers."""

import random

import pytest

from formulations.engines.cpsat.magnitude import magnitude
from formulations.engines.cpsat.session import new_model
from formulations.engines.interface import Query
from solvetwice import Budget, Skip
from tests.formulations.programs import ENGINES, Decision, Maximum, Minimum, dot, exported, optima

WEIGHTS = (11314469622, 76652892321, 44866127734, 76494857555, 48640633202, 18098723283)
SACK = Maximum(  # CP-SAT's presolve proves 22
    ((0, 1),) * 8, (((*WEIGHTS, 81157744746, 77945995163), 144122595763),), (6, 9, 7, 6, 6, 5, 6, 1)
)
EXACT = {
    "cpsat": ENGINES["cpsat"],
    "asked for": ENGINES["cpsat"].configure(cp_model_presolve=True, num_workers=2),
    "cores": ENGINES["cpsat"].configure(optimize_with_core=True),
    "maxsat": ENGINES["maxsat"],
    **{name: ENGINES["cpmpy"].configure(solver=name) for name in ("ortools", "exact")},
}
LIMITED = {"mip": ENGINES["mip"], "scip": ENGINES["cpmpy"].configure(solver="scip")}


def sacks(scale, number):
    rng = random.Random(scale)
    for _ in range(number):
        weights = tuple(rng.randint(scale // 10, scale) for _ in range(6))
        capacity = dot(weights, [rng.randrange(2) for _ in weights]) - rng.randrange(2)
        profits = tuple(rng.randint(1, rng.choice((9, scale))) for _ in weights)
        yield Maximum(((0, 1),) * 6, ((weights, capacity),), profits)


@pytest.mark.parametrize("method", EXACT.values(), ids=EXACT)
def test_an_exact_engine_is_right_at_any_magnitude(method):
    for program in (SACK, *sacks(10**8, 2), *sacks(10**11, 2), *sacks(10**14, 2)):
        (best, witnesses), result = optima(program), method.solve(program, Budget(60))
        assert (result.value, result.bound) == (best, best)
        assert method.count(program, Budget(60)) == len(witnesses)
    asked = method.ask(method.build(SACK)[0], Query(sense=-1, optimises=True), Budget(60))
    assert asked.value == -24


@pytest.mark.parametrize("method", LIMITED.values(), ids=LIMITED)
def test_the_others_prove_nothing_beyond_their_limit(method):
    for program in sacks(10**5, 3):
        assert method.solve(program, Budget(60)).bound == optima(program)[0]
    large = Minimum(((0, 1),) * 2, (((-(10**8), -(10**8) - 9), -(10**7)),), (1, 2))
    result = method.solve(large, Budget(60))
    assert (result.status, result.value, result.bound) == ("feasible", 1, None)
    assert "proofs count only up to" in result.details["note"]
    impossible = Decision(((0, 1),) * 2, (((10**8 + 1, 10**8), -(10**8)),))
    assert method.solve(impossible, Budget(60)).status == "unknown"
    with pytest.raises(Skip, match="proofs count only up to"):
        method.count(large, Budget(60))


def test_pumpkin_skips_what_could_overflow():
    method = ENGINES["cpmpy"].configure(solver="pumpkin")
    for program in sacks(10**7, 5):
        assert method.solve(program, Budget(60)).bound == optima(program)[0]
    with pytest.raises(Skip, match="32 bits"):
        method.solve(next(sacks(10**9, 1)), Budget(60))


@pytest.mark.parametrize("name", LIMITED)
def test_one_unit_in_two_million_is_told_apart(name):
    sack = Maximum(((0, 1),) * 2, (((1_000_000, 1_000_001), 2_000_000),), (1, 1))
    assert LIMITED[name].solve(sack, Budget(60)).bound == 1


def test_wide_bounds_alone_cost_mip_no_proof():
    program = Minimum(((-(10**12), 10**12),), (((-2,), -5),), (1,))
    assert ENGINES["mip"].solve(program, Budget(60)).bound == 3


def test_the_parameters_of_a_run_and_of_an_export_show_the_safeguard():
    method = ENGINES["cpsat"]
    assert method.solve(SACK, Budget(60)).details["parameters"]["cp_model_presolve"] is False
    assert "cp_model_presolve: false" in exported(method, SACK)
    assert "cp_model_presolve" not in exported(method, next(sacks(10**8, 1)))


@pytest.mark.parametrize(
    ("add", "expected"),
    [
        (lambda model, x: model.add(3 * x - 2 * model.new_bool_var("") <= 10**15), 152),
        (lambda model, x: model.new_int_var(0, 999, " coeffs: 77777"), 999),
        (lambda model, x: model.maximize(-7 * x), 350),
        (lambda model, x: model.add_element(x, [100, 200], x), 400),
        (lambda model, x: model.add_max_equality(x, [4 * x, 9]), 259),
        (
            lambda model, x: model.add_cumulative(
                [model.new_fixed_size_interval_var(x, 1, "")] * 2, [600, 700], 800
            ),
            2100,
        ),
    ],
)
def test_the_magnitude_of_each_kind_of_constraint(add, expected):
    model = new_model()
    add(model, model.new_int_var(-50, 20, "x"))
    assert magnitude(model) == magnitude(model, threshold=expected) == expected
    model.name = "named"
    assert magnitude(model) == expected
