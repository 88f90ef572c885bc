"""What the toolkit asks of an instance of any problem.

General code calls these and not the instance's attributes, which may be fields of the same name.
"""

from collections.abc import Callable, Hashable, Mapping
from contextlib import suppress
from numbers import Number
from typing import Any

from problems.arguments import integer
from problems.boards.board import Board
from problems.boards.graph import Network
from problems.boards.graph_problem import GraphProblem
from problems.errors import InputError, MethodFailed, brief
from problems.problem import Problem, hook
from problems.schema import Schema, data_fields, identity


def rules_of(instance: Problem) -> frozenset[str]:
    return hook(instance, "rules")


def features_of(instance: Problem) -> frozenset[str]:
    return hook(instance, "features")


def size_of(instance: Problem) -> int:
    return hook(instance, "size")


def size_name_of(instance: Problem) -> str:
    """What its size counts, for the axis of a figure. Another field may equal it by chance."""
    if isinstance(instance, Board):
        return "cells" if instance.shape else "nodes"
    size, schema = size_of(instance), Schema([instance])
    fields = ((name, getattr(instance, name)) for name in data_fields(instance))
    counts = [name for name, value in fields if type(value) is int and value == size]
    axes = [axis.name for axis in schema.axes if axis.length(schema.trees[0]) == size]
    return next(iter([*counts, *(f"length of {name}" for name in axes)]), "size")


def complexity_of(instance: Problem) -> tuple[float, ...]:
    return hook(instance, "complexity")


def key_of(instance: Problem) -> Hashable:
    """Equal for equal instances, whatever their fields hold."""
    is_ours = type(instance).__module__.startswith("problems.")
    return instance if is_ours else identity(instance)


def expression_of(instance: Problem) -> str:
    """Python that makes the instance, since a repr may leave out a graph or most of an array."""
    shown, rules = repr(instance), sorted(rules_of(instance))
    if not any(sign in shown for sign in ("<", "...", "array(")):
        return shown
    with suppress(InputError):
        shown = f"{type(instance).__name__}.from_json({instance.to_json()})"
        return f"{shown}.with_rules({rules})" if rules else shown
    return shown


def noun_of(problem: type[Problem]) -> str:
    return "board" if issubclass(problem, Board) else "instance"


def own_moves(instance: Problem) -> bool:
    """Whether its class says how to shrink it."""
    return hook(instance, "smaller").__func__ is not Problem.smaller


def families_of(problem: type[Problem]) -> Mapping[str, Callable[..., Any]]:
    return hook(problem, "families")


def usual_families_of(problem: type[Problem]) -> list[str]:
    """Those that take turns where none is named."""
    return list(problem.usual_families if issubclass(problem, Board) else families_of(problem))


def parts_of(instance: Problem, witness: Any) -> frozenset[Hashable]:
    return hook(instance, "parts")(witness)


def normalised(instance: Problem, witness: Any) -> Any:
    """The witness in its standard form, valid or not; raises InvalidWitness if it has none."""
    return instance.normalise(witness) if isinstance(instance, Board) else witness


def packed(instance: Problem, witness: Any) -> Any:
    """A standard witness on its way to another process, where a graph's labels would be copies."""
    if isinstance(instance, GraphProblem) and isinstance(instance._graph, Network):
        return list(map(instance._graph.position.__getitem__, witness))
    return witness


def unpacked(instance: Problem, sent: Any) -> Any:
    if isinstance(instance, GraphProblem) and isinstance(instance._graph, Network):
        return [instance.nodes[i] for i in sent]
    return sent


def objective_of(instance: Problem, witness: Any) -> int:
    """What `check` returns, as an int; 0 in a decision problem."""
    objective = instance.check(witness)
    if not instance.optimises:
        return 0
    try:
        return integer(objective, "what check() returns")
    except InputError as error:
        advice = "if there is no objective, put `optimises = False` in the class"
        if isinstance(objective, Number) and not isinstance(objective, bool):
            advice = "scale the data so that it is, for instance from euros to cents"
        raise MethodFailed(f"{error}; {advice}") from None


def sense_of(problem: Problem | type[Problem]) -> int:
    """-1 if it maximises, and otherwise 1. An objective times this is a cost: less is better."""
    return -1 if problem.optimises and problem.maximises is True else 1


def signed(sense: int, number: int | None) -> int | None:
    """An objective as a cost, or a cost as an objective."""
    return None if number is None else sense * number


def require_problem(problem: Any) -> None:
    if not (isinstance(problem, type) and issubclass(problem, Problem)):
        raise InputError(f"the problem is a class such as Cut or Tiling, not {brief(problem)}")
