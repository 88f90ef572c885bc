"""Running a decoder backwards: from a witness to the values of a model's variables."""

import math
from collections.abc import Container, Hashable, Mapping
from typing import Any

from formulations.engines.formulation import Formulation
from formulations.engines.interface import Decoder
from problems import Problem
from problems.hooks import parts_of


class Decoding:
    """A model's decoder, run on values that come from no solver."""

    def __init__(
        self, method: Formulation, model: Any, decode: Decoder, ranged: Container[int] = ()
    ) -> None:
        self._method, self._model, self._decode = method, model, decode
        self.ranged = ranged  # the variables whose domains the modeller chose
        self.domains: dict[int, tuple[float, float]] = {}  # of the variables read so far

    def lowest(self, index: int) -> int:
        if index not in self.domains:
            self.domains[index] = self._method.domain(self._model, index)
        low = self.domains[index][0]
        return int(low) if math.isfinite(low) else 0

    def witness(self, values: Mapping[int, int]) -> tuple[Any, dict[int, int]]:
        """The witness, or None, and what was read for it. Other variables are at their lowest."""
        solution = self._method.solution(self._model, lambda i: values.get(i, self.lowest(i)))
        try:
            return self._decode(solution), solution.read
        except Exception:  # the user's decoder owes nothing on values that are no solution
            return None, solution.read


class Encoding:
    """Learns which parts of the witness each Boolean switches, by changing one at a time.

    That finds the usual encodings. Each result is decoded again, so for others there is None.
    """

    def __init__(self, decoding: Decoding, instance: Problem) -> None:
        self._decoding, self._instance = decoding, instance
        self._base = self._decoded({})
        self._switched: dict[int, frozenset[Hashable]] = {}
        for index, (low, high) in sorted(decoding.domains.items()):
            # Of many values several may mean the same, and fixing one would mislead.
            parts = self._decoded({index: int(high)}) if high - low == 1 else None
            if self._base is not None and parts is not None and parts != self._base:
                self._switched[index] = parts ^ self._base

    @property
    def variables(self) -> list[int]:
        """Those that the decoder reads."""
        return sorted(self._decoding.domains)

    def values_for(self, witness: Any) -> dict[int, int] | None:
        """Values of the variables that the decoder reads, which it turns into this witness."""
        if self._base is None:
            return None
        target = parts_of(self._instance, witness)
        wanted, lowest = target ^ self._base, self._decoding.lowest
        values = {i: lowest(i) + (parts <= wanted) for i, parts in self._switched.items()}
        return values if values and self._decoded(values) == target else None

    def _decoded(self, values: dict[int, int]) -> frozenset[Hashable] | None:
        witness, _ = self._decoding.witness(values)
        try:
            return None if witness is None else parts_of(self._instance, witness)
        except Exception:  # nor does the problem, on what is no witness
            return None
