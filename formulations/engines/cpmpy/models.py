"""A CPMpy model whose variables have numbers, and can be given values without a solver."""

import functools
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np

from formulations.engines.interface import Lookup


class Numbering:
    """CPMpy tells variables apart by name. Each is numbered when it is first met."""

    def __init__(self) -> None:
        self.variables: list[Any] = []
        self._indices: dict[str, int] = {}

    def index(self, variable: Any) -> int:
        if variable.name not in self._indices:
            self._indices[variable.name] = len(self.variables)
            self.variables.append(variable)
        return self._indices[variable.name]

    def evaluate(self, expression: Any, lookup: Lookup) -> Any:
        from cpmpy.expressions.utils import argval

        if isinstance(expression, list | tuple | np.ndarray):
            values = [self.evaluate(each, lookup) for each in expression]
            return np.array(values) if isinstance(expression, np.ndarray) else values
        with self.valued(lookup):
            return argval(expression)

    @contextmanager
    def valued(self, lookup: Lookup) -> Iterator[None]:
        """Meanwhile `x.value()`, which is how CPMpy's users read a solution, asks `lookup`.

        The class is changed, since a variable that is in no constraint cannot be found.
        """
        from cpmpy.expressions.variables import _NumVarImpl as Variable

        def value(variable: Any) -> int:
            if variable.name not in self._indices and variable._value is not None:
                return variable._value  # from another model, which the function solved itself
            return (bool if variable.is_bool() else int)(lookup(self.index(variable)))

        before, Variable.value = Variable.value, value
        try:
            yield
        finally:
            Variable.value = before

    @contextmanager
    def bounded(self, domains: Mapping[int, tuple[float, float]]) -> Iterator[None]:
        """Meanwhile these variables have other bounds."""
        before = {index: self.variables[index].get_bounds() for index in domains}
        try:
            self._set_bounds(domains)
            yield
        finally:
            self._set_bounds(before)

    def _set_bounds(self, domains: Mapping[int, tuple[float, float]]) -> None:
        for index, (low, high) in domains.items():
            self.variables[index].lb, self.variables[index].ub = low, high


def magnitude(expression: Any) -> int:
    """The greatest size of any part of an expression or a list, or of a sum's terms together."""
    if isinstance(expression, list | tuple | np.ndarray):
        return max(map(magnitude, expression), default=0)
    if not hasattr(expression, "get_bounds"):
        return abs(int(expression)) if isinstance(expression, int | np.integer) else 0
    if expression.name == "wsum":
        return sum(magnitude(w) * magnitude(x) for w, x in zip(*expression.args, strict=True))
    return max(*map(abs, expression.get_bounds()), magnitude(getattr(expression, "args", ())))


def new_model() -> Any:
    return _model_class()()


@functools.cache
def _model_class() -> type:
    import cpmpy

    class Model(cpmpy.Model):
        def __init__(self) -> None:
            super().__init__()
            self.numbering = Numbering()
            self.has_constant_objective = False

        def add(self, constraints: Any) -> Any:
            """CPMpy would keep a generator, which is empty once it has been read."""
            return super().add(_listed(constraints))

        __add__ = add

        def objective(self, expr: Any, minimize: bool) -> None:
            """CPMpy refuses a plain number, which is what a sum over nothing is."""
            self.has_constant_objective = isinstance(expr, int | np.integer)
            if self.has_constant_objective:
                expr = cpmpy.intvar(expr, expr)
            super().objective(expr, minimize)

    return Model


def _listed(constraints: Any) -> Any:
    is_nested = isinstance(constraints, Iterator | list | tuple)
    return list(map(_listed, constraints)) if is_nested else constraints
