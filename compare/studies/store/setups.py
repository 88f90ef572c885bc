"""What makes two runs the same experiment: the method's code and settings, limits and software."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

_MOST_NAMED = 5  # of the inputs that have changed


@dataclass(frozen=True)
class Setup:
    """A run is an instance, a setup and a seed. `method` has its settings in it.

    `fingerprint` is the digest of the user's method, and after a plus sign that of their problem.
    `inputs` has what else its runs have loaded and read so far: see `compare.workers.inputs`.
    """

    problem: str
    method: str
    fingerprint: str
    time_limit: float
    memory_mb: float
    workers: int
    software: dict[str, str]
    sense: int = 1  # -1 if the problem maximises
    inputs: dict[str, str] = field(default_factory=dict, compare=False)

    @property
    def unknown(self) -> str:
        """Why its runs may have inputs that are not recorded, if they may."""
        reasons = (name.partition(" ")[2] for name in self.inputs if name.startswith("unknown"))
        return next(reasons, "")

    def having_read(self, inputs: Mapping[str, str]) -> "Setup":
        mixed = (name for name in inputs if self.inputs.get(name, inputs[name]) != inputs[name])
        return replace(self, inputs={**self.inputs, **inputs, **dict.fromkeys(mixed, "mixed")})

    def _inputs_changed_since(self, old: "Setup") -> list[str]:
        differing = (name for name, now in self.inputs.items() if old.inputs.get(name, now) != now)
        names = [Path(name.partition(" ")[2]).name or "a folder" for name in differing]
        return names + ([f"perhaps unseen files, since {old.unknown}"] if old.unknown else [])

    @property
    def conditions(self) -> tuple[Any, ...]:
        """All but the code and the software."""
        return self.problem, self.method, self.time_limit, self.memory_mb, self.workers, self.sense

    @property
    def checker_may_have_inputs(self) -> bool:
        """An own problem's checker may be what read a file, and its digest would not tell."""
        return "+" in self.fingerprint and any(name.startswith("file") for name in self.inputs)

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
        changes += self._inputs_changed_since(old)[:_MOST_NAMED]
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
