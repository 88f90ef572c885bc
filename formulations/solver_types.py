"""The solvers' types, for annotations alone: listing the models must not wait for a solver."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ortools.linear_solver.python.model_builder import Model, Variable
    from ortools.sat.python.cp_model import CpModel, CpSolver, IntVar
    from pysat.formula import WCNF
else:
    CpModel = CpSolver = IntVar = Model = Variable = WCNF = Any

__all__ = ["WCNF", "CpModel", "CpSolver", "IntVar", "Model", "Variable"]
