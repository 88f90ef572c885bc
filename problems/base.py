"""What every problem offers to the rest of the toolkit."""

import dataclasses
from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable
from typing import Any, ClassVar, Self

from problems.errors import InputError, brief, unknown


class Frozen:
    """A frozen dataclass whose cached properties stay behind when it is pickled."""

    def __getstate__(self) -> dict[str, Any]:
        if not dataclasses.is_dataclass(self):
            return self.__dict__
        return {field.name: getattr(self, field.name) for field in dataclasses.fields(self)}


class Problem(Frozen, ABC):
    """An immutable instance of a minimisation or decision problem."""

    name: ClassVar[str]
    known_rules: ClassVar[tuple[str, ...]] = ()
    optimises: ClassVar[bool] = True
    rules: frozenset[str] = frozenset()

    @abstractmethod
    def check(self, witness: Any) -> int | None:
        """The objective of a valid witness (None if there is none); raises InvalidWitness."""

    @property
    def features(self) -> frozenset[str]:
        """What this instance has beyond the basic problem. A method must declare each one."""
        return frozenset()

    def normalise(self, witness: Any) -> Any:
        """The witness in its standard form, valid or not; raises InvalidWitness if it has none."""
        return witness

    def parts(self, witness: Any) -> frozenset[Hashable]:
        """The choices that make up a witness. Witnesses with equal parts are one solution."""
        return frozenset([repr(self.normalise(witness))])

    def with_rules(self, rules: Iterable[str]) -> Self:
        """The same board under other rules."""
        chosen = self.valid_rules(rules)
        return self if chosen == self.rules else self._replace(rules=chosen)

    def _replace(self, **changes: Any) -> Self:
        return dataclasses.replace(self, **changes)  # type: ignore[type-var]

    @classmethod
    def valid_rules(cls, rules: Iterable[str]) -> frozenset[str]:
        if not isinstance(rules, Iterable):
            raise InputError(f"rules must be a list of names, not {brief(rules)}")
        chosen = [rules] if isinstance(rules, str) else list(rules)
        for rule in chosen:
            if rule not in cls.known_rules:
                raise unknown(f"{cls.name} rule", rule, cls.known_rules)
        return frozenset(chosen)
