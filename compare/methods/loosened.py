"""A model's own rival: the solutions of looser models that the checker accepts."""

import pickle
from collections.abc import Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from typing import Any, Self

from compare.methods.plugins.user_code import is_users_file
from compare.methods.specs import Spec
from formulations.analysis.loosening import better_solution
from formulations.engines.formulation import Formulation
from problems import Budget, Method, Problem, Result, Skip, algorithm


@dataclass(frozen=True, kw_only=True)
class Loosened(Spec):
    """It proves nothing. Unless `thorough`, it passes over most lines that seem to be needed."""

    is_plugin = True

    model: Spec
    hints: bytes = pickle.dumps(())  # witnesses to try first, which need not be hashable
    thorough: bool = True

    @classmethod
    def of(cls, model: Spec, hints: Sequence[Any] = (), thorough: bool = True) -> Self:
        name = f"{model.label}, loosened"
        with suppress(Exception):  # a witness may be of a class that only cloudpickle can send
            return cls(name=name, model=model, hints=pickle.dumps(hints), thorough=thorough)
        return cls(name=name, model=model, thorough=thorough)

    def at_work(self) -> AbstractContextManager[None]:
        return self.model.at_work()

    def load(self, problem: type[Problem]) -> dict[str, Method]:
        (model, *_), hints = self.model.load(problem).values(), pickle.loads(self.hints)
        model = model.configure(**dict(self.model.settings))

        def loosened(instance: Problem, budget: Budget) -> Result:
            if not isinstance(model, Formulation):
                raise Skip("it does not build one single model")
            witness = better_solution(model, instance, budget, is_users_file, hints, self.thorough)
            return Result("unknown" if witness is None else "feasible", witness=witness)

        everything = (*problem.known_rules, *problem.known_features)
        return {self.name: algorithm(loosened, supports=everything)}
