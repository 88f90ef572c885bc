"""Models as files that other tools read."""

from typing import Any

from formulations.driver import Formulation
from formulations.mip import MipMethod
from formulations.session import parameter_text
from problems import Budget, Method, Problem, Skip

_TEXT, _BINARY = (None, ".pbtxt", ".txt", ".textproto"), (".pb", ".bin")


def export(method: Method, instance: Problem, suffix: str | None, budget: Budget) -> dict[str, Any]:
    """The `model` as bytes in the format that the suffix names, and any `parameters` as text."""
    if isinstance(method, MipMethod):
        if suffix not in (None, ".mps", ".lp"):
            raise Skip("a MIP model is written as .mps or .lp")
        return {"model": method.export(instance, (suffix or ".lp")[1:]).encode()}
    if not isinstance(method, Formulation):
        raise Skip("it does not build one single model; name a method that does, with -m")
    if suffix not in _TEXT + _BINARY:
        raise Skip("a CP-SAT model is written as .pbtxt or .pb")
    text = str(method.build(instance)[0].proto)
    parameters = parameter_text(method.session(budget).parameters())
    if suffix in _TEXT:
        comments = "".join(f"# {line}\n" for line in parameters.splitlines())
        return {"model": f"# parameters\n{comments}{text}\n".encode(), "parameters": parameters}

    from google.protobuf import text_format
    from ortools.sat.cp_model_pb2 import CpModelProto

    binary = text_format.Parse(text, CpModelProto()).SerializeToString()
    return {"model": binary, "parameters": parameters}
