"""Two functions on given data, and on other data like them."""

import time
from collections.abc import Sequence
from dataclasses import make_dataclass
from functools import partial
from itertools import islice
from keyword import iskeyword
from typing import Any

from compare.diffs.edit import Edit
from compare.diffs.report import DiffReport
from compare.runs import Limits
from compare.scripts.capture import ScriptFailed
from compare.scripts.jobs import Data
from compare.scripts.script import pickled
from compare.search.checking import SHRINK_SECONDS
from compare.search.shrinking import Descent, Pass
from compare.search.sources.samples import Samples
from compare.verdicts import EXIT_STATUS
from formulations.analysis.difference.comparison import Comparison
from problems import InputError, Problem
from problems.errors import counted
from problems.files.instances import Case
from problems.schema.fields import data_of
from problems.schema.shrinking import PASSES, candidates

_VARIANT_SECONDS, _QUICK_SECONDS = 3.0, 0.25
_RESTART_SHARE, _RESTART_VARIANTS = 0.3, 500


class Search:
    """The data are wrapped as instances, so that they are changed and shrunk as any others are."""

    def __init__(self, edit: Edit, values: Sequence[Any], limits: Limits) -> None:
        self._edit, self._limits = edit, limits
        self._has_fields = all(_has_fields_of(each, values[0]) for each in values)
        fields = values if self._has_fields else [{"data": each} for each in values]
        kind = make_dataclass("Data", fields[0], bases=(Data,), frozen=True, kw_only=True)
        self._given: list[tuple[Problem, Comparison]] = []
        self._notes: list[str] = []
        for sample in (kind(**each) for each in fields):
            try:
                self._given.append((sample, self._thoroughly(sample)))
            except ScriptFailed as failure:
                self._notes.append(f"A sample was passed over: {failure}")
                if len(self._notes) == len(values):
                    raise
        cases = [Case("", sample) for sample, _ in self._given]
        self._source = Samples(cases, lambda each: bool(self._briefly(each)), limits.seed)
        # A step that teaches nothing is a probe, or breaks a regularity of the samples.
        self._variants = (s.instance for s in self._source.steps() if s.learn and not s.is_given)

    def report(self, seconds: float) -> DiffReport:
        instance, found = min(self._given, key=lambda each: _weakness(each[1]))
        if not found.fails:
            instance, found = self._first_failure(seconds) or (instance, found)
        if not found.fails:
            return DiffReport((), tuple(self._notes), found=found)
        smallest = self._shrunk(instance, found)
        if (explained := self._thoroughly(smallest)).fails:
            instance, found = smallest, explained
        data = self._value(instance)
        return DiffReport((), tuple(self._notes), found=found, data=data, instance=instance)

    def _first_failure(self, seconds: float) -> tuple[Problem, Comparison] | None:
        deadline, tried = time.perf_counter() + seconds, []
        for variant in self._variants:
            if (started := time.perf_counter()) > deadline:
                break
            if found := self._briefly(variant):
                if found.fails:
                    return variant, found
                if found.is_feasible and time.perf_counter() - started < _QUICK_SECONDS:
                    self._source.keep(variant)
                tried.append(found.proved)
        others = f"{counted(len(tried), 'other set')} of data ({sum(tried):,} proved)"
        self._notes.append(f"No difference was found on {others}")
        if conditions := self._source.conditions():
            self._notes.append(f"These kept to what the samples have: {'; '.join(conditions)}")
        return None

    def _shrunk(self, instance: Problem, found: Comparison) -> Problem:
        def fails_alike(smaller: Problem) -> bool:
            other = self._briefly(smaller)
            return other is not None and _kind(other) == _kind(found)

        neighbours = self._source.neighbours
        assert neighbours is not None
        passes: list[Pass] = [partial(candidates, neighbours.schema, each) for each in PASSES]
        descent = Descent(instance, fails_alike, SHRINK_SECONDS)
        descent.run(passes)
        descent.allow(_RESTART_SHARE)  # it may have stranded, where far smaller data fail too
        while descent.step_to_first(islice(self._variants, _RESTART_VARIANTS)) is not None:
            descent.run(passes)
        return descent.best

    def _thoroughly(self, instance: Problem) -> Comparison:
        return self._edit.compare(pickled(self._value(instance)), self._limits)

    def _briefly(self, instance: Problem) -> Comparison | None:
        """None if OLD fails on these data, or the variables cannot be matched."""
        data, limits = pickled(self._value(instance)), self._limits.within(_VARIANT_SECONDS)
        try:
            return self._edit.compare(data, limits, is_thorough=False)
        except InputError:
            return None

    def _value(self, instance: Problem) -> Any:
        return data_of(instance) if self._has_fields else data_of(instance)["data"]


def _has_fields_of(value: Any, first: Any) -> bool:
    if not (type(value) is type(first) is dict and value.keys() == first.keys()):
        return False
    return all(isinstance(key, str) and key.isidentifier() and not iskeyword(key) for key in value)


def _kind(found: Comparison) -> tuple[object, ...]:
    """What shrinking must keep."""
    return found.verdict, found.relation, found.misranking is None


def _weakness(found: Comparison) -> tuple[int, bool, bool]:
    """The sample that is first by this speaks for them all."""
    return list(EXIT_STATUS).index(found.verdict), found.proved, found.relation == "same"
