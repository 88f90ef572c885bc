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
        from cpmpy.transformations.get_variables import get_variables

        if isinstance(expression, list | tuple | np.ndarray):
            values = [self.evaluate(each, lookup) for each in expression]
            return np.array(values) if isinstance(expression, np.ndarray) else values
        with self.valued(get_variables(expression), lookup):
            return argval(expression)

    @contextmanager
    def valued(self, variables: list[Any], lookup: Lookup) -> Iterator[None]:
        """Meanwhile `x.value()`, which is how CPMpy's users read a solution, asks `lookup`."""

        def value_of(variable: Any) -> int:
            return (bool if variable.is_bool() else int)(lookup(self.index(variable)))

        fresh = [variable for variable in variables if "value" not in vars(variable)]
        for variable in fresh:
            variable.value = functools.partial(value_of, variable)
        try:
            yield
        finally:
            for variable in fresh:
                del variable.value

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

        def objective(self, expr: Any, minimize: bool) -> None:
            """CPMpy refuses a plain number, which is what a sum over nothing is."""
            self.has_constant_objective = isinstance(expr, int | np.integer)
            if self.has_constant_objective:
                expr = cpmpy.intvar(expr, expr)
            super().objective(expr, minimize)

    return Model
