"""A CP-SAT objective: when its bound counts as a proof, and its bound at the root."""

from formulations.engines.cpsat.session import Session, sense_in
from formulations.engines.formulation import require_sense
from formulations.engines.interface import InvalidModel
from formulations.solver_types import CpModel
from problems import Budget, Problem, Skip
from problems.hooks import sense_of, signed
from problems.limits import MAX_TOTAL

# The whole linear relaxation of the model as it was written, with no cuts.
_ROOT = {
    "stop_after_root_propagation": True,
    "cp_model_presolve": False,
    "cp_model_probing_level": 0,
    "symmetry_level": 0,
    "linearization_level": 2,
    "cut_level": 0,
    "add_lp_constraints_lazily": False,
    "root_lp_iterations": 10**9,
    "num_workers": 1,
}


def require_exact_objective(model: CpModel, instance: Problem) -> None:
    proto = model.proto
    if proto.has_floating_point_objective():
        raise InvalidModel("the objective has floating-point terms: scale them to integers")
    has_objective = proto.has_objective()
    require_sense(instance, has_objective, sense_in(model) if len(proto.objective.vars) else 0)
    variables, objective = proto.variables, proto.objective
    if sense_in(model) != sense_of(instance):  # a constant, which OR-Tools always minimises
        objective.offset, objective.scaling_factor = -objective.offset, sense_of(instance)
    extent = abs(int(objective.offset)) + sum(
        abs(weight) * max(map(abs, variables[index if index >= 0 else ~index].domain), default=0)
        for index, weight in zip(objective.vars, objective.coeffs, strict=True)
    )
    if extent >= MAX_TOTAL:
        raise Skip("its objective could reach 2^53, where CP-SAT's values and bounds are inexact")


def root_bound(model: CpModel, budget: Budget) -> int | None:
    """With the model's own sign. None if the root is infeasible or takes too long."""
    session, seconds = Session(budget, _ROOT, {}), budget.remaining()
    response = session.solve(model)
    # CP-SAT stops when it foresees the limit, and then gives the bound that it had before the LP.
    is_cut_short = session.exhausted() or budget.remaining() < seconds / 2
    return None if is_cut_short else signed(sense_in(model), response.bound)
