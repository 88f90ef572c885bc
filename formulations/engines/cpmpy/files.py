"""A CPMpy model as a file. CPMpy's writers leave out what a format cannot hold, without a word."""

import warnings
from typing import Any

from problems import Skip


def text_of(model: Any, suffix: str) -> str:
    from cpmpy import SolverLookup
    from cpmpy.tools.io import write
    from cpmpy.transformations.get_variables import get_variables_model

    if suffix == ".txt":
        domains = [f"    {v}: {v.lb}..{v.ub}\n" for v in get_variables_model(model)]
        return f"Variables:\n{''.join(domains)}{model}"
    header = None
    if suffix in (".opb", ".wcnf") and model.has_objective():
        header = f"Obj. offset : {_offset(model, suffix)}"  # a comment, in SCIP's words
    if suffix in (".lp", ".mps"):
        scip = SolverLookup.get("scip", model).native_model
        for row in scip.getConss():
            if (kind := row.getConshdlrName()) not in ("linear", "indicator"):
                raise Skip(f"{suffix} has no place for its {kind} constraints")
    with warnings.catch_warnings(action="ignore"):
        return write(model, format=suffix[1:], header=header).rstrip()


def _offset(model: Any, suffix: str) -> int:
    """By how much the model's objective exceeds the file's."""
    from cpmpy.transformations.cse import CSEMap
    from cpmpy.transformations.flatten_model import flatten_objective
    from cpmpy.transformations.get_variables import get_variables
    from cpmpy.transformations.to_cnf import to_cnf_objective

    if suffix == ".wcnf":
        return to_cnf_objective(model.objective_, csemap=CSEMap(), ivarmap={})[2]
    if not all(x.is_bool() for x in get_variables(flatten_objective(model.objective_)[0])):
        raise Skip("its objective is not a plain sum of Booleans, so write it as .wcnf or .lp")
    return model.numbering.evaluate(model.objective_, lambda index: 0)
