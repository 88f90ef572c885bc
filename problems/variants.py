"""Rules and options laid over instances, by a caller, a command or a study file."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar

from problems.hooks import rules_of
from problems.problem import Problem

P = TypeVar("P", bound=Problem)


@dataclass(frozen=True)
class Variant:
    """`rules` are added to an instance's own, and `options` replace its own."""

    rules: Iterable[str] = ()
    options: Mapping[str, Any] = field(default_factory=dict)

    def checked(self, problem: type[Problem]) -> "Variant":
        """The same variant with its rules as a set; raises InputError for an unknown one."""
        return Variant(problem.valid_rules(self.rules), self.options)

    def of(self, instance: P) -> P:
        if self.rules:
            instance = instance.with_rules(rules_of(instance) | instance.valid_rules(self.rules))
        return instance.with_options(**self.options) if self.options else instance
