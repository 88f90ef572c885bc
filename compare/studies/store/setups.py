"""What makes two runs the same experiment: the method's code and settings, limits and software."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Setup:
    """A run is an instance, a setup and a seed. `method` has its settings in it.

    `fingerprint` is the digest of the user's method, and after a plus sign that of their problem.
    """

    problem: str
    method: str
    fingerprint: str
    time_limit: float
    memory_mb: float
    workers: int
    software: dict[str, str]
    sense: int = 1  # -1 if the problem maximises

    @property
    def conditions(self) -> tuple[Any, ...]:
        """All but the code and the software."""
        return self.problem, self.method, self.time_limit, self.memory_mb, self.workers, self.sense

    @property
    def checker(self) -> str:
        """Answers are compared only under one. A user's own problem has its digest here."""
        return f"{self.problem} {self.fingerprint.partition('+')[2]}"

    def changes_since(self, old: "Setup") -> list[str]:
        # The digest of a Python object takes in its bytecode, and the classes of ours that it uses.
        basis = ("python", "source of problems")
        is_comparable = all(self.software.get(name) == old.software.get(name) for name in basis)
        doubt = "" if is_comparable else "perhaps "
        changes = []
        if self.fingerprint.partition("+")[0] != old.fingerprint.partition("+")[0]:
            changes.append("plug-in or program" if ":" in self.method else f"{doubt}its function")
        if self.checker != old.checker:
            changes.append(f"{doubt}the problem's class")
        before = old._facts()
        for name, now in self._facts().items():
            if before.get(name, now) != now:
                is_digest = name.startswith("source of")
                changes.append(name if is_digest else f"{name} {before[name]} to {now}")
        return changes or ([] if self == old else ["the packages that it uses"])

    def _facts(self) -> dict[str, Any]:
        return {
            "method": self.method,
            "time limit": f"{self.time_limit:.15g} s",
            "memory limit": f"{self.memory_mb:.15g} MB",
            "workers": self.workers,
            **self.software,
        }


def by_change(
    runs: Iterable[tuple[str, int, int]], setups: Mapping[int, Setup]
) -> dict[str, Counter[str]]:
    """Each run is a method's name, its setup now and an old one. Count them by what changed."""
    found: dict[str, Counter[str]] = defaultdict(Counter)
    for (name, new, old), number in Counter(runs).items():
        found[", ".join(setups[new].changes_since(setups[old]))][name] += number
    return found
